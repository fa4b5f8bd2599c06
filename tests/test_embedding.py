"""What a service can rely on."""

import gc
import os
import random
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import dungeon
from dungeon import GridError
from oracles import simple_table
from support import NINE, output_of, random_grid

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


@pytest.mark.parametrize("call", ["min_health", "best_route", "min_health_batch"])
def test_other_threads_run_during_a_large_call(compiled, np, call):
    shape = (4000, 64, 64) if call == "min_health_batch" else (4000, 4000)
    grid = np.broadcast_to(np.float16(-1), shape)
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(0.0005):
            ticks.append(None)

    # With so long an interval, the other thread runs only when the GIL is given up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    other = threading.Thread(target=tick)
    other.start()
    try:
        getattr(dungeon, call)(grid)  # A first call imports, which gives up the GIL too.
        ticks.clear()
        deadline = time.monotonic() + 20
        while len(ticks) <= 3 and time.monotonic() < deadline:
            getattr(dungeon, call)(grid)
        assert len(ticks) > 3
    finally:
        stop.set()
        other.join()
        sys.setswitchinterval(interval)


ENDLESS_CALLS = [
    "min_health(cells(10**6, 10**6))",
    "min_health(cells(10**6, 10**6), threads=3)",
    "min_health(cells(10**12, 2))",
    "min_health([[-1] * 10**5] * 10**6)",
    "min_health([[-(2**70)] * 10**5] * 10**6, threads=2)",
    "final_health(cells(10**6, 10**6, dtype='f2'), 10**9, threads=2)",
    "best_route(cells(10**5, 10**6), threads=2)",
    "min_health_batch(cells(10**7, 100, 100), threads=2)",
    "min_health_batch([cells(10**6, 10**6)] * 2, threads=2)",
]


@posix_only
@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_ctrl_c_stops_a_call_and_its_threads(backend, np, call):
    code = f"""
        import signal, threading, time, numpy
        from dungeon import *

        def cells(*shape, dtype="i1"):
            return numpy.broadcast_to(numpy.array(-1, dtype), shape)

        # A timer's signal takes the same way as SIGINT, and needs no thread to send it.
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        delays = []
        while len(delays) < 4 and min(delays, default=1) > 0.2:  # The machine may stall.
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            due = time.monotonic() + 0.3
            try:
                {call}
            except KeyboardInterrupt:
                delays.append(time.monotonic() - due)
        print(min(delays), threading.active_count())
    """
    delay, threads = output_of(code).split()
    assert float(delay) <= 0.2
    assert threads == "1"


@posix_only
def test_a_threaded_call_after_fork(backend):
    code = """
        import os, dungeon
        dungeon._threads.CELLS_PER_THREAD = 1000
        grid = memoryview(b"\\xff" * 400**2).cast("b", (400, 400))
        print(dungeon.min_health([*grid.tolist()], threads=2), flush=True)
        if os.fork():
            assert os.wait()[1] == 0
        else:
            print(dungeon.best_route(grid, threads=2).start_health)
    """
    assert output_of(code, "-W", "error").split() == ["800", "800"]


def test_threads_are_used_and_none_outlives_the_call(backend, small_pieces):
    seen = set()

    class Watched:
        def __index__(self):
            seen.add(threading.get_ident())
            time.sleep(0.002)
            return 0

    before = threading.active_count()
    grid = [[0] * 200 for _ in range(200)]
    for row in grid[::10]:
        row[::50] = [Watched()] * 4
    assert dungeon.min_health(grid, threads=3) == 1
    assert len(seen) > 1
    grid[100][100] = 0.5
    with pytest.raises(GridError, match=r"grid\[100\]\[100\]"):
        dungeon.min_health(grid, threads=3)
    assert threading.active_count() == before


def test_small_work_stays_on_the_calling_thread(backend, monkeypatch):
    monkeypatch.setattr(threading, "Thread", None)
    assert dungeon.min_health([[-1] * 200] * 200, threads=8) == 400
    assert dungeon.min_health_batch([NINE] * 50, threads=8) == [9] * 50


def test_many_threads_call_at_once(backend, np):
    side = 30 if backend == "python" else 300
    grids = [random_grid(random.Random(seed), side, side) for seed in range(4)]
    expected = [simple_table(grid)[0][0] for grid in grids]
    forms = [*grids, *map(np.array, grids)] * 20

    def solve(grid):
        return dungeon.min_health(grid), dungeon.best_route(grid).start_health

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(solve, forms)) == [(each, each) for each in expected] * 40


CALLS = [
    dungeon.min_health,
    dungeon.best_route,
    dungeon.health_table,
    lambda grid: dungeon.final_health(grid, 5),
    lambda grid: dungeon.min_health_batch([grid]),
]
CHANGES = [
    lambda grid: grid.clear(),
    lambda grid: [row.clear() for row in grid],
    lambda grid: [row.extend([0] * 5000) for row in grid],
    lambda grid: grid.__setitem__(slice(None), [None] * len(grid)),
]


@pytest.mark.parametrize("side", [3, 150])
@pytest.mark.parametrize("change", CHANGES)
def test_a_list_changed_by_its_own_cell(backend, change, side):
    class Saboteur:
        def __index__(self):
            change(grid)
            return 0

    for call in CALLS:
        grid = [[0] * side for _ in range(side)]
        grid[1][1] = Saboteur()
        with pytest.raises(GridError):
            call(grid)


def test_a_list_changed_by_another_thread(backend):
    grid = [[-1000.0] * 140 for _ in range(140)]
    stop = threading.Event()

    def churn():
        while not stop.is_set():
            for row in grid[::20]:
                row.clear()
                row.extend([float(-1000) for _ in range(140)])

    other = threading.Thread(target=churn)
    other.start()
    try:
        for _ in range(60):
            with suppress(GridError):
                assert dungeon.min_health(grid) == 279 * 1000 + 1
    finally:
        stop.set()
        other.join()


def test_memory_and_references_stay_flat(backend):
    cell, bad = int("-1234567"), float("0.5")
    grid, spoilt, walls = [[cell, 1], [1, cell]], [[cell, bad]], [[0, 1], [0, 0]]
    view = memoryview(bytes(49)).cast("b", (7, 7))
    stack = memoryview(bytes(40)).cast("b", (40, 1, 1))

    def work(rounds):
        for _ in range(rounds):  # A hundred calls each.
            for _ in range(30):
                dungeon.min_health(grid)
                dungeon.min_health(grid, walls=walls)
                dungeon.min_health(view)
            for call in CALLS[1:4]:
                call(grid)
                call(view)
            dungeon.min_health_batch(stack)
            for call in CALLS[:3]:
                with suppress(GridError):
                    call(spoilt)
        gc.collect()
        watched = cell, bad, grid, grid[0], spoilt, walls, view, stack
        return sys.getallocatedblocks(), [sys.getrefcount(each) for each in watched]

    blocks, references = work(20)
    rounds = 300 if backend == "python" else 10_000
    later_blocks, later_references = work(rounds)
    assert later_references == references
    assert later_blocks - blocks < rounds / 10


def peak_growth(setup, work):
    """How many bytes the peak resident memory of a new process grows by during `work`."""
    if sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""):
        pytest.skip("needs Linux and an allocator that reuses memory")
    code = f"""
        import re, numpy
        from dungeon import *

        def peak():
            return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])

        {setup}
        before = peak()
        {work}
        print(peak() - before)
    """
    return 1024 * int(output_of(code))


def test_native_memory_stays_flat(compiled, np):
    setup = "rows = [[0.0] * 20] * 20; calls = min_health, best_route, health_table"
    work = "for _ in range(5000): [call(rows) for call in calls]"
    assert peak_growth(setup, work) < 2**21


@pytest.mark.parametrize("shape", [(8, 10**7), (10**7, 8)])
def test_only_the_short_side_takes_memory(compiled, np, shape):
    setup = f"grid = numpy.broadcast_to(numpy.float32(-1), {shape})"
    assert peak_growth(setup, "min_health(grid); final_health(grid, 10**9)") < 2**21


def test_the_fallback_too_holds_only_the_short_side(backend):
    grid = memoryview(bytes(150_000)).cast("b", (1, 150_000))
    tracemalloc.start()
    try:
        assert dungeon.final_health(grid, 5) == 5
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_result_too_big_for_memory(backend, np):
    grid = np.broadcast_to(np.int8(0), (10**7, 10**7))
    for call, given in [
        (dungeon.health_table, grid),
        (dungeon.health_table, [[0] * 10**6] * 10**6),
        (dungeon.best_route, np.broadcast_to(np.int8(0), (1, 10**14))),
        (dungeon.min_health_batch, np.broadcast_to(np.int8(0), (10**14, 1, 1))),
    ]:
        with pytest.raises(MemoryError):
            call(given)


def test_a_result_too_big_for_the_container(backend, np, monkeypatch, tmp_path):
    limit = tmp_path / "memory.max"
    limit.write_text("100000000\n")
    monkeypatch.setattr("dungeon._results._CONTAINER_LIMIT", limit)
    with pytest.raises(MemoryError):
        dungeon.health_table(np.broadcast_to(np.int8(0), (4000, 4000)))
