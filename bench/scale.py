"""Memory, growth with size, and a grid that no worker can hold. Linux only."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

import dungeon
from measure import HEADER, Row, cells, duration, in_new_process, race, verdict, within

PEAK_GROWTH = """
    import re, numpy as np, dungeon

    def kilobytes(name):
        return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

    a = np.random.default_rng(0).integers(-100, 11, ({side}, {side}), "{dtype}")
    grid = {view}
    with open("/proc/self/clear_refs", "w") as file:
        file.write("5")  # Resets the peak.
    before = kilobytes("VmRSS")
    dungeon.{call}(grid)
    print((kilobytes("VmHWM") - before) * 1024 / 1e6)
"""
VIEWS = "a", "a.T", "a[::-1, ::-1]", "a[:, ::2]", "a.astype('>i4')", "a.astype(float)"
WORKER_BYTES = 400 * 10**6


def extra_megabytes(call: str, side: int, dtype: str, view: str = "a") -> float:
    return in_new_process(PEAK_GROWTH.format(call=call, side=side, dtype=dtype, view=view))


def memory() -> Iterator[Row]:
    yield HEADER
    most = max(extra_megabytes("min_health", 8000, "int32", view) for view in VIEWS)
    work = f"extra memory, 8000x8000, the worst of {len(VIEWS)} layouts"
    yield work, f"{most:.2f} MB", "the grid: 256 MB", "", verdict("under 2 MB", most < 2)
    route = extra_megabytes("best_route", 20_000, "int8")
    work, goal = "extra memory, `best_route`, 20,000x20,000 int8", "under 64 MB"
    yield work, f"{route:.1f} MB", "the table: 3,200 MB", "", verdict(goal, route < 64)

    grids = cells((25_300, 25_300)), cells((8000, 8000))
    large, small = race(*(partial(dungeon.min_health, grid) for grid in grids))
    work = "25,300x25,300, per 8000x8000 cells"
    yield within(work, large * grids[1].size / grids[0].size, "8000x8000", small, 1.2)


def cluster() -> Iterator[Row]:
    import dask.array as da
    from distributed import Client, LocalCluster

    yield HEADER
    side, chunk = 45_000, 3000
    grid = da.random.default_rng(0).integers(
        -1000, 101, (side, side), np.int32, chunks=chunk
    )
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, memory_limit=WORKER_BYTES, **options
        ) as workers,
        Client(workers) as client,
    ):
        first_workers = set(client.nthreads())
        start = time.perf_counter()
        answer = dungeon.min_health(grid)
        middle = time.perf_counter()
        grid.max().compute()
        ours, read = middle - start, time.perf_counter() - middle
        # The forward pass shares no borders with the backward one.
        ends = [dungeon.final_health(grid, health) for health in (answer - 1, answer)]
        is_sound = ends[0] is None and ends[1] and set(client.nthreads()) == first_workers
    yield (
        f"{grid.nbytes / 1e9:.1f} GB, generated on two workers of {WORKER_BYTES / 1e9} GB",
        duration(ours),
        f"`grid.max()`: {duration(read)}",
        f"{grid.nbytes / (2 * WORKER_BYTES):.1f}x their memory",
        verdict("solved, with no worker lost", bool(is_sound)),
    )
