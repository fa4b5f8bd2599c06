"""Generate many game levels on one floor plan, and choose one for each difficulty."""

import numpy as np

import dungeon

PLAN = """
    ..#.....
    E.#..#..
    .....#.X
    .##.....
    E.....#.
    ...#..#.
    .#.#....
    .....X..
"""
FULL_HEALTH = 30

plan = np.array([list(row) for row in PLAN.split()])
rules = {
    "walls": plan == "#",
    "entrances": np.argwhere(plan == "E"),
    "exits": np.argwhere(plan == "X"),
    "right": -1,  # Each step makes the player hungrier.
    "down": -1,
    "cap": FULL_HEALTH,
}
levels = np.random.default_rng(0).integers(-9, 6, size=(2000, *plan.shape), dtype=np.int8)

needs = dungeon.min_health_batch(levels, **rules)
print(f"{(needs != dungeon.NO_ROUTE).sum()} of {len(levels)} levels can be won")

for difficulty, least, most in ("easy", 1, 8), ("medium", 15, 20), ("hard", 27, 30):
    # NO_ROUTE is above every bound, so a level that cannot be won is never chosen.
    fitting = np.flatnonzero((least <= needs) & (needs <= most))
    route = dungeon.best_route(levels[fitting[0]], **rules)
    print(
        f"{difficulty}: {len(fitting)} levels, such as number {fitting[0]}, which needs "
        f"{route.start_health} by {route.moves} from {route.path[0]}"
    )
