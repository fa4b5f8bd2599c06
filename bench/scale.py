"""Threads, memory, and a grid that no worker can hold. Linux only."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import dungeon
from measure import (
    HEADER,
    Row,
    cells,
    faster,
    in_new_process,
    race,
    within,
)

PEAK_GROWTH = """
    import re, sys, numpy as np, dungeon

    sys.path.append({folder!r})
    from measure import cells

    def kilobytes(name):
        return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

    {given}
    with open("/proc/self/clear_refs", "w") as file:
        file.write("5")  # Resets the peak.
    before = kilobytes("VmRSS")
    dungeon.{call}
    print((kilobytes("VmHWM") - before) * 1024 / 1e6)
"""
VIEWS = "a", "a.T", "a[::-1, ::-1]", "a[:, ::2]", "a.astype('>i4')", "a.astype(float)"
WORKER_BYTES = 400 * 10**6


def halves_at_once(call: Callable[..., object], given: Any) -> None:
    """Two calls that never wait for each other: what the machine allows two threads."""
    middle = len(given) // 2
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(call, given[:middle])
        call(given[middle:])
        other.result()


def threads() -> Iterator[Row]:
    yield HEADER
    one_grid, batch = dungeon.min_health, dungeon.min_health_batch
    for work, call, given in [
        ("16,000x16,000 int8", one_grid, cells((16000, 16000), "int8")),
        ("500,000 grids of 16x16", batch, cells((500_000, 16, 16))),
        ("a list of 10,000 arrays of 64x64", batch, list(cells((10_000, 64, 64)))),
    ]:
        two, one, halves = race(
            partial(call, given, threads=2),
            partial(call, given),
            partial(halves_at_once, call, given),
            agreeing=2,
        )
        yield faster(f"`threads=2`, {work}", two, "one thread", one)
        yield faster(f"two calls on halves, {work}", halves, "one thread", one)


def extra_memory(work: str, setups: Sequence[str], call: str, peer: str) -> Row:
    """The most megabytes that a call adds to the peak, after any of the set-ups."""
    code = partial(PEAK_GROWTH.format, folder=str(Path(__file__).parent), call=call)
    most = max(in_new_process(code(given=given)) for given in setups)
    return Row((f"extra memory, {work}", f"{most:.2g} MB", peer, "", ""))


def memory() -> Iterator[Row]:
    yield HEADER
    views = [f"a = cells((8000, 8000)); grid = {view}" for view in VIEWS]
    work = f"8000x8000, the worst of {len(VIEWS)} layouts"
    yield extra_memory(work, views, "min_health(grid)", "the grid: 256 MB")
    work, given = "`best_route`, 20,000x20,000 int8", "a = cells((20000, 20000), 'int8')"
    yield extra_memory(work, [given], "best_route(a)", "the table: 3,200 MB")

    grids = cells((25_300, 25_300)), cells((8000, 8000))
    large, small = race(*(partial(dungeon.min_health, grid) for grid in grids))
    work = "25,300x25,300, per 8000x8000 cells"
    yield within(work, large * grids[1].size / grids[0].size, "8000x8000", small)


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
    if not is_sound:
        raise SystemExit("the answer on the cluster is wrong, or a worker was lost")
    work = f"Dask, {grid.nbytes / 1e9:.1f} GB on two workers of {WORKER_BYTES / 1e9} GB"
    yield within(work, ours, "`grid.max()`", read)
