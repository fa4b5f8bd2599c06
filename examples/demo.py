"""Solve the classic example and a large grid. It needs nothing but the package."""

import random
import time

import dungeon

classic = [[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]
print(f"backend: {dungeon.backend()}")
print(
    f"3x3 min_health: {dungeon.min_health(classic)}, by {dungeon.best_route(classic).moves}"
)

side = 400 if dungeon.backend() == "python" else 4000
mostly_losses = bytes((byte % 111 - 100) % 256 for byte in range(256))
cells = random.Random(0).randbytes(side * side).translate(mostly_losses)
grid = memoryview(cells).cast("b", (side, side))

began = time.perf_counter()
answer = dungeon.min_health(grid)
print(
    f"{side}x{side} min_health: {answer}, in {1000 * (time.perf_counter() - began):.1f} ms"
)
