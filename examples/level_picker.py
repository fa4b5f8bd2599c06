"""Breed a game level for each difficulty, scoring a whole population in two calls."""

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
FULL_HEALTH, POPULATION, PARENTS, GENERATIONS = 30, 200, 20, 25

plan = np.array([list(row) for row in PLAN.split()])
rules = {
    "walls": plan == "#",
    "entrances": np.argwhere(plan == "E"),
    "exits": np.argwhere(plan == "X"),
    "right": -1,  # Each step makes the player hungrier.
    "down": -1,
    "cap": FULL_HEALTH,
}
FEWEST_TURNS = 4
rng = np.random.default_rng(0)


def random_levels():
    return rng.integers(-9, 6, (POPULATION, *plan.shape), np.int8)


def faults(levels, need, left):
    """How far each level is from needing `need`, and from leaving a fresh player `left`."""
    routes = dungeon.best_route_batch(levels, **rules)
    # Clipping keeps NO_ROUTE and UNREACHED from wrapping round.
    needs = routes.start_health.clip(max=2 * FULL_HEALTH)
    ends = dungeon.final_health_batch(levels, FULL_HEALTH, **rules).clip(min=-FULL_HEALTH)
    # A right move is 0 and a down move is 1, so their sum shows a turn. Few turns are dull.
    turns = (routes.moves[:, 1:] + routes.moves[:, :-1] == 1).sum(axis=1)
    return abs(needs - need) + abs(ends - left) + (FEWEST_TURNS - turns).clip(min=0)


def breed(need, left):
    levels = random_levels()
    for _ in range(GENERATIONS):
        scores = faults(levels, need, left)
        best = levels[scores.argsort(kind="stable")[:PARENTS]]
        if scores.min() == 0:
            break
        mothers, fathers = best[rng.integers(PARENTS, size=(2, POPULATION))]
        levels = np.where(rng.random(levels.shape) < 0.5, mothers, fathers)
        levels = np.where(rng.random(levels.shape) < 0.05, random_levels(), levels)
        levels[0] = best[0]
    return best[0]


for difficulty, need, left in ("easy", 2, 28), ("medium", 15, 20), ("hard", 29, 2):
    level = breed(need, left)
    route = dungeon.best_route(level, **rules)
    print(
        f"{difficulty}: needs {route.start_health} by "
        f"{route.moves} from {route.path[0]}, and leaves a fresh player "
        f"{dungeon.final_health(level, FULL_HEALTH, **rules)}"
    )
