"""Schedule a solar-powered sensor, which each hour either runs its next task or waits.

Row i and column j is the state after i tasks and j waits, so it is hour i + j. A move down
runs a task and a move right waits. Neither can be undone, so every schedule is a route.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import dungeon

BATTERY, RESERVE, IDLE = 900, 100, 8  # Joules.
TASKS = np.array([60, 60, 240, 60, 60, 420, 60, 60, 240, 60, 60, 600])
FIRST_HOUR, MOST_WAITS = 18, 20

hours = FIRST_HOUR + np.arange(len(TASKS) + 1 + MOST_WAITS)
sun = 190 * np.sin((hours - 6) * np.pi / 12).clip(0)
harvest = sliding_window_view(sun, MOST_WAITS + 1)  # harvest[i][j] is sun[i + j].

rules = {"down": -TASKS[:, None], "right": -IDLE, "floor": RESERVE, "cap": BATTERY}
rules["decimals"] = 1  # The harvest is no whole number.


def describe(route):
    starts = [hours[step] % 24 for step, move in enumerate(route.moves) if move == "D"]
    return f"tasks at hours {' '.join(map(str, starts))}, ending with {route.health[-1]} J"


# Every cell of the bottom row has all the tasks done.
safest = dungeon.best_route(harvest, exits="bottom", **rules)
print(f"The least charge at {FIRST_HOUR}:00 is {safest.start_health} J: {describe(safest)}")

richest = dungeon.best_route(harvest, start=800, exits="bottom", **rules)
print(f"From 800 J, the most is left by {describe(richest)}")

eager = dungeon.play(harvest, "D" * len(TASKS), 800, **rules)
if not eager.survived:
    print(f"Never waiting breaks the reserve at task {eager.path[-1][0]}")
