"""Plan a rover's battery across real terrain: the USGS raster that matplotlib ships."""

import numpy as np
from matplotlib import cbook

import dungeon

CAPACITY, RESERVE = 5000, 250  # Watt-hours.
STEEPEST = 32  # Metres of rise per cell.

with np.load(cbook.get_sample_data("jacksboro_fault_dem.npz", asfileobj=False)) as file:
    height = file["elevation"].astype(np.int32)


def move_gain(rise):
    """Rolling costs 4, a metre up costs 2, and a metre down gives 1 back."""
    return -4 - np.where(rise > 0, 2 * rise, rise)


# Costs are per move, so moves get cells of their own, between the places that they join.
grid = np.zeros((2 * height.shape[0] - 1, 2 * height.shape[1] - 1), np.int32)
grid[::2, ::2] = height > 700  # High ground is sunny.
grid[1::2, ::2] = move_gain(np.diff(height, axis=0))
grid[::2, 1::2] = move_gain(np.diff(height, axis=1))

walls = np.zeros(grid.shape, bool)
walls[1::2, 1::2] = True
walls[::2, ::2] = np.hypot(*np.gradient(height)) > STEEPEST

rules = {"walls": walls, "floor": RESERVE, "cap": CAPACITY}
route = dungeon.best_route(grid, **rules)
if route is None:
    raise SystemExit("No route, even on a full battery.")

row, column = route.path[route.tightest]
print(f"Leave with at least {route.start_health} of {CAPACITY} Wh.")
print(f"Tightest near ({row // 2}, {column // 2}), with {route.health[route.tightest]} Wh.")
print(f"A full battery can arrive with {dungeon.final_health(grid, CAPACITY, **rules)} Wh.")
