"""Plan a rover's battery across real terrain: the USGS raster that matplotlib ships.

Moves go only right and down, which on a map is east and south. A route that is found can be
driven, but one that doubles back round a cliff is never found, and may be cheaper or the
only one. So "no route" here does not mean that none exists.
"""

import numpy as np
from matplotlib import cbook

import dungeon

CAPACITY, RESERVE, ON_ARRIVAL = 5.0, 0.25, 0.6  # kWh.
STEEPEST = 32  # Metres of rise per cell.

with np.load(cbook.get_sample_data("jacksboro_fault_dem.npz", asfileobj=False)) as file:
    height = file["elevation"].astype(np.int32)


def move_gain(rise):
    """In kWh. Rolling costs, and so does a climb, of which a descent gives half back."""
    return -0.004 - 0.001 * np.where(rise > 0, 2 * rise, rise)


sun = (height > 700) * 0.001  # High ground is sunny.
rules = {
    "right": move_gain(np.diff(height, axis=1)),
    "down": move_gain(np.diff(height, axis=0)),
    "walls": np.hypot(*np.gradient(height)) > STEEPEST,
    "floor": RESERVE,
    "cap": CAPACITY,
    "decimals": 3,
}
route = dungeon.best_route(sun, **rules)
if route is None:
    raise SystemExit("No route east and south, even on a full battery.")

print(f"Leave with at least {route.start_health} of {CAPACITY} kWh.")
print(f"Tightest at {route.path[route.tightest]}.")
print(f"A full battery can arrive with {dungeon.final_health(sun, CAPACITY, **rules)} kWh.")

needed = dungeon.min_health(sun, finish=ON_ARRIVAL, **rules)
print(f"To arrive with {ON_ARRIVAL} kWh, leave with {needed}.")

uncapped = {name: rule for name, rule in rules.items() if name != "cap"}
smallest = dungeon.min_cap(sun, finish=ON_ARRIVAL, **uncapped)
print(f"The smallest battery that does so, starting full, holds {smallest} kWh.")

crossing = dungeon.best_route(sun, entrances="left", exits="right", **rules)
print(
    f"From any point of the west edge to any of the east, {crossing.start_health} kWh will "
    f"do: from {crossing.path[0]} to {crossing.path[-1]}."
)
