"""What a service can rely on."""

import gc
import inspect
import os
import pickle
import random
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import pytest

import dungeon
from dungeon import GridError
from oracles import simple_table
from support import IS_SANITIZED, output_of, random_grid, smallest_stack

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
    "best_route(cells(10**5, 10**6), start=10**9, right=cells(10**5, 1), exits='right')",
    "min_health(cells(10**6, 10**6, dtype='i8'), floor=-(2**90), down=-(2**63))",
    "min_health(itertools.repeat([1, 2]))",
    "min_health_batch(cells(10**7, 100, 100), threads=2)",
    "final_health_batch(cells(10**7, 100, 100), cells(10**7) * -1, down=-1)",
    "min_cap(cells(10**6, 10**6))",
    "min_cap_batch(cells(10**7, 100, 100))",
    "play_batch(cells(10**7, 10**7), 'RD' * 10**6, cells(10**6) * -1, threads=2)",
    "play_batch([[-1] * 10**5] * 10**5, ['RD' * 10**4] * 10**6, 9)",
    "min_health_batch([[[-1]]] * 10**7, threads=2)",
    "min_health_batch([cells(10**6, 10**6)] * 2, threads=2)",
]


@posix_only
@pytest.mark.slow
def test_ctrl_c_stops_a_call_and_its_threads(backend, np):
    # The work between two checks takes several times as long under the sanitizers.
    allowed = 2 if IS_SANITIZED else 0.2
    code = f"""
        import itertools, signal, threading, time, numpy
        from dungeon import *

        def cells(*shape, dtype="i1"):
            return numpy.broadcast_to(numpy.array(-1, dtype), shape)

        def delay(call):
            signal.setitimer(signal.ITIMER_REAL, 0.15)
            due = time.monotonic() + 0.15
            try:
                call()
            except KeyboardInterrupt:
                return time.monotonic() - due
            return float("inf")

        # A timer's signal takes the same way as SIGINT, and needs no thread to send it.
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for source in {ENDLESS_CALLS!r}:
            call = eval("lambda: " + source)
            # It gets several tries, since machines stall.
            assert any(delay(call) <= {allowed} for _ in range(6)), source
            assert threading.active_count() == 1, source
        print("stopped")
    """
    assert output_of(code) == "stopped"


def test_each_call_can_be_pickled_and_takes_every_argument_by_name(backend):
    grid = [[-3, 5]]
    values = {"grid": grid, "grids": [grid], "start": 8, "moves": "R"}
    for name in filter(str.islower, set(dungeon.__all__) - {"__version__"}):
        call = getattr(dungeon, name)
        assert pickle.loads(pickle.dumps(call)) is call
        if name == "plot":  # No two pictures are equal, and it has tests of its own.
            continue
        parameters = inspect.signature(call).parameters.values()
        required = {p.name: values[p.name] for p in parameters if p.default is p.empty}
        defaults = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
        assert call(**required, **defaults) == call(*required.values())


@pytest.mark.slow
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
    lambda grid: dungeon.reach_table(grid, 5),
    lambda grid: dungeon.best_route(grid, start=5, right=[-1], exits=[(-1, -1), (0, -1)]),
    lambda grid: dungeon.min_health_batch([grid]),
    lambda grid: dungeon.reach_table_batch([grid], [5], threads=2),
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


@pytest.mark.parametrize("later", [1, -(10**6), -(2**70), -(2**200)])
@pytest.mark.parametrize("plane", ["grid", "walls", "right"])
def test_a_value_that_changes_between_the_passes_of_a_route(backend, plane, later):
    class Fickle:
        def __index__(self):
            return next(values, later)

    answered, refusals = 0, []
    for side, steady, start, cap in product([2, 9], range(4), [None, 9], [None, 9]):
        planes = {"grid": [[0] * side] * side, "right": 0}
        planes[plane] = [[0] * (side - (plane == "right")) for _ in range(side)]
        planes[plane][-1][-1], values = Fickle(), iter([0] * steady)
        try:
            route = dungeon.best_route(**planes, start=start, cap=cap)
        except GridError as error:
            refusals.append(str(error))
            continue
        if steady == 0:  # It never changed, so the answer is known.
            planes[plane][-1][-1] = later
            assert route == dungeon.best_route(**planes, start=start, cap=cap)
        assert route is None or route.path[-1] == (side - 1, side - 1)
        answered += 1
    if plane != "walls" or later == 1:  # Any other value is no wall, and is refused.
        assert answered >= 8
        assert all("changed during the call" in message for message in refusals)


def test_a_call_from_inside_a_call(backend):
    class Nested:
        def __index__(self):
            return -dungeon.best_route([[-1] * 20] * 20).start_health

    grid = [[-1] * 140 for _ in range(140)]
    grid[0][0] = Nested()
    assert dungeon.min_health(grid) == 40 + 279


def test_a_thread_with_a_small_stack(compiled):
    if IS_SANITIZED:
        pytest.skip("the sanitizers enlarge every frame")
    code = f"""
        import threading, dungeon

        def work():
            for code in "bid":
                grid = memoryview(bytes(8 * 130**2)).cast(code)[: 130**2].cast("B")
                grid = grid.cast(code, (130, 130))
                for rules in {{}}, dict(right=-1, walls=grid, exits=[(9, 9), (99, 99)]):
                    assert dungeon.best_route(grid, **rules)
                    table = dungeon.health_table(grid, **rules)
                    assert dungeon.min_health(grid, **rules) == table[0][0]
            print("done")

        threading.stack_size({smallest_stack()})
        threading.Thread(target=work).start()
    """
    assert output_of(code) == "done"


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
        for _ in range(20):
            with suppress(GridError):
                assert dungeon.min_health(grid) == 279 * 1000 + 1
    finally:
        stop.set()
        other.join()
    assert dungeon.min_health(grid) == 279 * 1000 + 1


def bytes_leaked_per_round(work, rounds=60):
    """By tracemalloc, which sees Python's allocations whatever PYTHONMALLOC is."""
    # Under xdist, a thread of execnet allocates whenever a message comes.
    not_xdist = tracemalloc.Filter(False, "*execnet*", all_frames=True)

    def held_after(count):
        for _ in range(count):
            work()
        gc.collect()
        traces = tracemalloc.take_snapshot().filter_traces([not_xdist]).traces
        return sum(trace.size for trace in traces)

    def growth():
        held_after(1)  # The first snapshot fills caches of its own.
        return -held_after(10) + held_after(rounds)

    # CPython 3.10 gives a function a cache on its 1,024th call.
    for _ in range(1024 if sys.version_info < (3, 11) else 1):
        work()
    tracemalloc.start(8)
    try:
        with ThreadPoolExecutor(1) as pool:  # Its stack has no frame of execnet.
            return pool.submit(growth).result() / rounds
    finally:
        tracemalloc.stop()


@pytest.mark.native
def test_the_leak_of_one_small_object_is_seen():
    kept = [None] * 2000
    places = iter(range(2000))
    assert bytes_leaked_per_round(lambda: kept.__setitem__(next(places), object())) > 8


@pytest.mark.slow
@pytest.mark.slow_in_python
def test_memory_and_references_stay_flat(backend):
    cell, bad, huge = int("-1234567"), float("0.5"), -(2 ** int("200"))
    grid, spoilt, walls = [[cell, 1], [1, cell]], [[cell, bad]], [[0, 1], [0, 0]]
    view = memoryview(bytes(81)).cast("b", (9, 9))
    stack = memoryview(bytes(40)).cast("b", (40, 1, 1))
    watched = cell, bad, huge, grid, grid[0], spoilt, walls, view, stack

    def work():
        for call in CALLS:
            for given in grid, view, [[huge]], [[-(2**70)]], [range(2)], spoilt:
                with suppress(GridError):
                    call(given)
        dungeon.min_health(grid, walls=walls, down=[grid[0]], entrances=walls)
        dungeon.min_health_batch(stack, floor=cell, cap=-cell, right=huge)
        dungeon.health_table_batch(stack, cap=[None, huge * huge] * 20)
        dungeon.best_route(grid, start=-cell, floor=cell)
        with suppress(GridError):
            dungeon.min_health_batch([grid, view, [range(2)], spoilt, 7], threads=2)

    references = [sys.getrefcount(each) for each in watched]
    assert bytes_leaked_per_round(work) < 8
    assert [sys.getrefcount(each) for each in watched] == references


def test_masked_rows_are_released(backend, np):
    rows = list(np.ma.masked_equal([[1, 0], [1, 1]], 0))
    walls = [[0, 1], [0, 0]]
    assert bytes_leaked_per_round(lambda: dungeon.min_health(rows, walls=walls)) < 40


def peak_growth(setup, work):
    """How many bytes the peak resident memory of a new process grows by during `work`."""
    if sys.platform != "linux" or IS_SANITIZED:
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
    setup = "grids = [[0.0] * 20] * 20, [[-1] * 600] * 30, numpy.full((9, 2000), -1)"
    calls = "(min_health, best_route, health_table)"
    work = f"for each in grids * 200: [call(each) is None for call in {calls}]"
    assert peak_growth(setup, work) < 2**21


@pytest.mark.parametrize("shape", [(8, 10**7), (10**7, 8)])
def test_only_the_short_side_takes_memory(compiled, np, shape):
    setup = f"grid = numpy.broadcast_to(numpy.float32(-1), {shape})"
    assert peak_growth(setup, "min_health(grid); final_health(grid, 10**9)") < 2**21


@pytest.mark.parametrize("side", ["top", "bottom", "left", "right"])
def test_a_side_of_doors_takes_no_memory(compiled, np, side):
    setup = "grid = numpy.broadcast_to(numpy.int8(-1), (8, 10**6))"
    call = f"min_health(each, down=-1, **{{doors: {side!r}}})"
    work = f"[{call} for each in (grid, grid.T) for doors in ('entrances', 'exits')]"
    assert peak_growth(setup, work) < 2**21


def test_broadcast_planes_are_never_expanded(compiled, np):
    setup = "a = numpy.arange(5999, dtype='f4') % 7 - 5"
    work = "min_health(numpy.broadcast_to(0, (6000, 6000)), right=a, down=a[:, None])"
    assert peak_growth(setup, work) < 2**22


def test_a_stack_takes_no_memory_beside_its_result(compiled, np):
    setup = "caps = numpy.arange(10**6) + 9; grids = numpy.full((10**6, 2, 2), -1, 'i1')"
    work = "final_health_batch(grids, caps, cap=caps, down=-1, exits='bottom')"
    assert peak_growth(setup, work) < 8 * 10**6 + 2**21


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
        (lambda grid: dungeon.reach_table(grid, 1), grid),
        (dungeon.best_route, np.broadcast_to(np.int8(0), (1, 10**14))),
        (dungeon.health_table_batch, np.broadcast_to(np.int8(0), (10**7, 10**4, 10**3))),
        (dungeon.min_health_batch, np.broadcast_to(np.int8(0), (10**14, 1, 1))),
    ]:
        with pytest.raises(MemoryError):
            call(given)
