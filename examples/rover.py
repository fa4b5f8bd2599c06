"""Plan a rover's battery across real terrain: the USGS raster that matplotlib ships.

Moves go only right and down, which on a map is east and south. A route that is found can be
driven, but one that doubles back round a cliff is never found, and may be cheaper or the
only one. So "no route" here does not mean that none exists.
"""

from bisect import bisect_left

import numpy as np
from matplotlib import cbook

import dungeon

CAPACITY, RESERVE, ON_ARRIVAL = 5000, 250, 600  # Watt-hours.
STEEPEST = 32  # Metres of rise per cell.

with np.load(cbook.get_sample_data("jacksboro_fault_dem.npz", asfileobj=False)) as file:
    height = file["elevation"].astype(np.int32)


def move_gain(rise):
    """Rolling costs 4, a metre up costs 2, and a metre down gives 1 back."""
    return -4 - np.where(rise > 0, 2 * rise, rise)


sun = (height > 700).astype(np.int8)  # High ground is sunny.
rules = {
    "right": move_gain(np.diff(height, axis=1)),
    "down": move_gain(np.diff(height, axis=0)),
    "walls": np.hypot(*np.gradient(height)) > STEEPEST,
    "floor": RESERVE,
    "cap": CAPACITY,
}
route = dungeon.best_route(sun, **rules)
if route is None:
    raise SystemExit("No route east and south, even on a full battery.")

print(f"Leave with at least {route.start_health} of {CAPACITY} Wh.")
print(f"Tightest at {route.path[route.tightest]}.")
print(f"A full battery can arrive with {dungeon.final_health(sun, CAPACITY, **rules)} Wh.")

needed = dungeon.min_health(sun, finish=ON_ARRIVAL, **rules)
print(f"To arrive with {ON_ARRIVAL} Wh, leave with {needed}.")


def is_enough(capacity):
    full = rules | {"cap": capacity, "finish": ON_ARRIVAL}
    return dungeon.final_health(sun, capacity, **full) is not None


smallest = bisect_left(range(CAPACITY), True, lo=RESERVE, key=is_enough)
print(f"The smallest battery that does so, starting full, holds {smallest} Wh.")

crossing = dungeon.best_route(sun, entrances="left", exits="right", **rules)
print(
    f"From any point of the west edge to any of the east, {crossing.start_health} Wh will "
    f"do: from {crossing.path[0]} to {crossing.path[-1]}."
)
