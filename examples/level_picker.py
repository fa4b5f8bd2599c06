"""Generate many game levels, and choose one for each difficulty."""

import numpy as np

import dungeon

rng = np.random.default_rng(0)
levels = rng.integers(-9, 7, size=(10_000, 8, 8), dtype=np.int8)
walls = rng.random(levels.shape) < 0.1
FULL_HEALTH = 40

needs = dungeon.min_health_batch(levels, walls=walls, cap=FULL_HEALTH)
print(f"{(needs != dungeon.NO_ROUTE).sum()} of {len(levels)} levels can be won")

for difficulty, least, most in ("easy", 1, 8), ("medium", 15, 20), ("hard", 35, 40):
    # NO_ROUTE is above every bound, so a level that cannot be won is never chosen.
    fitting = np.flatnonzero((least <= needs) & (needs <= most))
    chosen = fitting[0]
    route = dungeon.best_route(levels[chosen], walls=walls[chosen], cap=FULL_HEALTH)
    print(f"{difficulty}: {len(fitting)} levels, such as number {chosen}: {route}")
