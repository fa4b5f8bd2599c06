"""`threads=`: work that is large enough is shared out, and nothing depends on it."""

import os
import threading
import time
import tracemalloc

import pytest

np = pytest.importorskip("numpy")

import dungeon
from dungeon import GridError
from oracles import array_final_health, is_least_start, remembered, simple_table
from support import NINE, output_of

SHAPE = 2500, 2700  # A thread is started for each two million cells.


@pytest.fixture(scope="module")
def level():
    rng = np.random.default_rng(18)
    walls = rng.integers(0, 50, SHAPE, "i1") == 0
    walls[0, 0] = walls[-1, -1] = False
    return rng.integers(-100, 11, SHAPE, "i2"), {"walls": walls, "floor": 3, "cap": 10**6}


most_left = remembered(array_final_health)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.slow
def test_any_count_of_threads_gives_the_same(compiled, level, order):
    grid, rules = np.asarray(level[0], order=order), level[1]
    answer, route = dungeon.min_health(grid, **rules), dungeon.best_route(grid, **rules)
    table, left = dungeon.health_table(grid, **rules), most_left(level[0], 10**6, **rules)
    assert is_least_start(level[0], answer, **rules)
    assert answer == route.start_health == table[0, 0]
    for threads in 2, 1000, -1:
        assert dungeon.min_health(grid, threads=threads, **rules) == answer
        assert dungeon.best_route(grid, threads=threads, **rules) == route
        assert dungeon.final_health(grid, 10**6, threads=threads, **rules) == left
        assert (dungeon.health_table(grid, threads=threads, **rules) == table).all()


@pytest.mark.parametrize("call", ["min_health", "best_route", "health_table"])
def test_threads_are_used_and_none_outlives_the_call(compiled, started_threads, call):
    grid = np.full(SHAPE, -1, "f4")
    getattr(dungeon, call)(grid, threads=3)
    assert started_threads
    grid[1000, 2000], grid[2000, 100] = 0.5, np.nan
    with pytest.raises(GridError, match=r"^grid\[1000\]\[2000\] is 0\.5"):
        getattr(dungeon, call)(grid, threads=3)
    assert not any(thread.is_alive() for thread in started_threads)


def test_lists_are_read_by_several_threads(compiled, level, started_threads):
    grid = np.tile(level[0][:7], (300, 1))
    rows, right = grid[:7].tolist() * 300, [[-1]] * len(grid)
    expected = dungeon.best_route(grid, right=-1, exits="right")
    assert dungeon.best_route(rows, right=right, exits="right", threads=3) == expected
    assert started_threads


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_on_another_thread_reaches_the_caller(compiled, started_threads, error):
    class Broken:
        def __index__(self):
            if threading.current_thread() in started_threads:
                raise error
            time.sleep(0.001)  # So that the others get a share.
            return 0

    rows = ([[0] * 2699 + [Broken()]] + [[0] * 2700] * 9) * 250
    with pytest.raises(error):
        dungeon.min_health(rows, threads=3)
    assert not any(thread.is_alive() for thread in started_threads)


def test_a_system_with_no_threads_to_spare(compiled, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert dungeon.min_health(np.full(SHAPE, -1, "i1"), threads=3) == sum(SHAPE)


def test_small_work_stays_on_the_calling_thread(backend, started_threads):
    assert dungeon.min_health([[-1] * 200] * 200, threads=8) == 400
    assert dungeon.min_health_batch([NINE] * 50, threads=-1) == [9] * 50
    assert not started_threads


def test_one_thread_is_the_default(compiled, started_threads):
    assert dungeon.min_health(np.full(SHAPE, -1, "i1")) == sum(SHAPE)
    assert not started_threads


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_threaded_call_after_fork(compiled):
    code = """
        import os, dungeon
        grid = memoryview(b"\\xff" * 2600**2).cast("b", (2600, 2600))
        print(dungeon.min_health(grid, threads=2), flush=True)
        if os.fork():
            assert os.wait()[1] == 0
        else:
            print(dungeon.best_route(grid, threads=2).start_health)
    """
    assert output_of(code, "-W", "error").split() == ["5200", "5200"]


@pytest.fixture(scope="module")
def stack():
    """Seven million cells: 11 grids over and over, one of which needs wider lanes."""
    grids = np.random.default_rng(11).integers(-9, 5, (11, 40, 40))
    grids[7] *= 2**40
    answers = [simple_table(grid)[0][0] for grid in grids.tolist()]
    return np.tile(grids, (400, 1, 1)), answers * 400


@pytest.mark.parametrize("threads", [2, 5])
def test_a_stack_is_shared_out(compiled, stack, started_threads, threads):
    grids, answers = stack
    assert dungeon.min_health_batch(grids, threads=threads).tolist() == answers
    assert started_threads


def test_a_list_of_small_arrays_stays_on_the_calling_thread(
    compiled, stack, started_threads
):
    grids, answers = stack
    assert dungeon.min_health_batch(list(grids), threads=3) == answers
    assert not started_threads


def test_an_error_on_a_thread_comes_in_its_turn(compiled, started_threads):
    grids, gone = [np.full((300, 300), -1, "f4") for _ in range(60)], memoryview(b"")
    grids[49][7, 8] = grids[50][0, 0] = 0.5
    gone.release()
    with pytest.raises(GridError, match=r"^grids\[49\]\[7\]\[8\] is 0\.5"):
        dungeon.min_health_batch([*grids, gone], threads=2)
    assert started_threads


def test_arrays_beside_lists_stay_where_ctrl_c_is_heard(compiled, started_threads):
    grids, moves = [np.zeros((300, 300), "i1")] * 60, [[[-1]]] * 60
    assert dungeon.min_health_batch(grids, right=moves, threads=2) == [300] * 60
    assert not started_threads


@pytest.mark.slow
def test_threads_hold_few_tables_beside_the_result(compiled):
    grids, walls = np.zeros((900, 256, 256), "i1"), [np.zeros((256, 256), bool)] * 900
    tracemalloc.start()
    try:
        tables = dungeon.health_table_batch(grids, walls=walls, threads=2)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (tables[-1] == 1).all()
    assert peak < 1.4 * tables.nbytes


def test_a_list_of_large_arrays_is_shared_out(compiled, started_threads):
    grids = [np.full((1100, 1100), -loss, "i2") for loss in range(6)]
    answers = dungeon.min_health_batch([*grids, memoryview(grids[1]), NINE], threads=3)
    assert answers == [2199 * loss + 1 for loss in (*range(6), 1)] + [9]
    assert started_threads
    with pytest.raises(GridError, match=r"^grids\[0\]\[0\]\[0\] is 0\.5"):
        dungeon.min_health_batch([[[0.5]], *grids], walls=[[[0]]], threads=3)


def test_an_iterator_may_refill_one_large_buffer(compiled):
    def refilled():
        grid = np.empty((1100, 1100), "i1")
        for loss in range(9):
            grid[:] = -loss
            yield grid

    answers = dungeon.min_health_batch(refilled(), threads=2)
    assert answers == [2199 * loss + 1 for loss in range(9)]


def test_an_error_names_the_first_bad_grid_whichever_is_met_first(compiled):
    grids = np.zeros((4400, 40, 40), "f4")
    grids[2100, 0, 3], grids[2300, 0, 0], grids[4399, 1, 1] = 1.5, np.nan, 0.5
    for given in grids, list(grids):
        with pytest.raises(GridError, match=r"^grids\[2100\]\[0\]\[3\] is 1\.5; "):
            dungeon.min_health_batch(given, threads=4)


def test_a_mixed_batch_keeps_its_order(compiled):
    """Some are shared out, and some must be solved by themselves."""
    odd = [[[-(2**70)]], [[-(2**200)]], [[-1] * 17_000], [range(-3, 0)], [[-9], [99]]]
    grids = [np.full((300, 300), -loss, "i2") for loss in range(80)]
    answers = [599 * loss + 1 for loss in range(80)]
    for at in 0, 40, 75:
        grids[at : at + 5] = odd
        answers[at : at + 5] = 2**70 + 1, 2**200 + 1, 17_001, 7, 10
    assert dungeon.min_health_batch(grids, threads=2) == answers
    capped = dungeon.min_health_batch(grids[:20], threads=2, cap=9)
    assert capped == [answer if answer <= 9 else None for answer in answers[:20]]
    assert dungeon.min_health_batch(odd, threads=2, floor=2**80)[-1] == 2**80 + 9
