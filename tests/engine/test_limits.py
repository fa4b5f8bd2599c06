"""The edges of the engine: where one width ends, and where memory lies awkwardly."""

import os

import pytest

np = pytest.importorskip("numpy")

import dungeon
from support import IS_SANITIZED, check_every_call, natively, output_of, smallest_stack

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
needs_plain_frames = pytest.mark.skipif(
    IS_SANITIZED, reason="the sanitizers enlarge every frame"
)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("bits", [29, 31, 61, 62])
def test_a_need_at_the_top_of_a_lane_does_not_tie_with_the_border(backend, bits, order):
    for loss in 2**bits - 2, 2**bits - 1, 2**bits:
        grid = np.zeros((12, 12), "i8", order)
        grid[-1, -1] = -loss
        route = dungeon.best_route(grid)
        assert (route.start_health, route.moves) == (loss + 1, "D" * 11 + "R" * 11)

        grid[0, 0], grid[-1, -1] = -loss, 0
        route = dungeon.best_route(grid, start=2**63, cap=2**63)
        assert (route.health[-1], route.moves) == (2**63 - loss, "R" * 11 + "D" * 11)


@pytest.mark.parametrize("dtype", ["<i8", ">i8"])
def test_the_least_int64_on_a_route(backend, dtype):
    least = np.array([[-(2**63)]], dtype)
    assert dungeon.best_route(least).health == (1,)
    assert dungeon.best_route([[0, 0]], right=least).health == (2**63 + 1, 1)
    assert dungeon.best_route([[0], [0]], down=least, start=2**64).health == (2**64, 2**63)


@pytest.mark.parametrize("bits", [62, 122, 124])
def test_a_cap_near_the_end_of_a_width_binds(backend, bits):
    for gap in -(2**64), -5, -1, 0, 1, 5, 2**64:
        cap = abs(2**bits + gap)
        for gain in cap - 2, cap - 1, cap + 1:
            check_every_call([[gain, -1]], cap=cap)
            check_every_call([[-gain, 1]], cap=cap)


@pytest.mark.parametrize("call", ["final_health", "reach_table"])
def test_a_nan_is_found_forwards_without_the_fallback(compiled, call):
    grid = np.zeros((70, 70))
    grid[60, 60] = np.nan
    error = natively(getattr(dungeon, call), grid, 5, most=10_000)
    assert str(error).startswith("grid[60][60] is nan")


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "f8"])
@pytest.mark.parametrize("step", [1, -1])
def test_rows_that_share_a_set_of_the_cache(compiled, dtype, step):
    rng = np.random.default_rng(31)
    cells = rng.integers(-100, 60, (66, 210))
    walls = rng.random(cells.shape) < 0.02
    walls[0, 0] = walls[-1, -1] = False
    # A strip reads each row one cell behind the row above it.
    padded = np.zeros((66, 4096 // np.dtype(dtype).itemsize + 1), dtype)
    grid = padded[::step, ::step][:, :210]
    grid[:] = cells
    for rules in {}, {"walls": walls.tolist(), "cap": 9000, "down": -1}:
        check_every_call(cells.tolist(), grid, **rules)


LONG_CALLS = [
    "min_health(cells(0, 32, 10**9))",
    "min_health_batch(cells(0, 10**6, 1100, 1100))",
    "min_health(cells(0, 8, 10**10), entrances='top', exits='bottom', down=-1)",
]


@posix_only
@pytest.mark.parametrize("source", LONG_CALLS)
def test_signals_are_heard_all_through_a_long_call(compiled, source):
    """A call that is deaf runs the handler once, as it returns, and so is not stopped."""
    code = f"""
        import signal, numpy
        from dungeon import *

        def cells(value, *shape):
            return numpy.broadcast_to(numpy.int8(value), shape)

        heard = []

        def hear(*_):
            heard.append(True)
            if len(heard) == 5:
                raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, hear)
        signal.setitimer(signal.ITIMER_REAL, 0.03, 0.03)
        try:
            {source}
        except KeyboardInterrupt:
            print("stopped")
        signal.setitimer(signal.ITIMER_REAL, 0)
    """
    assert output_of(code) == "stopped"


@needs_plain_frames
def test_the_deepest_calls_fit_a_small_stack(compiled):
    code = f"""
        import threading, numpy, dungeon

        def work():
            crowded = numpy.full((200, 4097), -1, "i1")
            print(dungeon.min_health(crowded))
            print(dungeon.min_health_batch(numpy.full((100, 32, 32), -1, "i4")).max())

        threading.stack_size({smallest_stack()})
        threading.Thread(target=work).start()
    """
    assert output_of(code).split() == ["4297", "64"]


@needs_plain_frames
def test_endless_calls_from_inside_a_call(backend):
    code = """
        import sys, dungeon

        sys.setrecursionlimit(200)  # The default takes more stack than Windows gives.

        class Endless:
            def __index__(self):
                return dungeon.min_health([[self]])

        try:
            dungeon.min_health([[Endless()]])
        except RecursionError:
            print("refused")
    """
    assert output_of(code) == "refused"


@pytest.mark.parametrize("cost", [2**30 + 5, 2**61 + 5, 2**118])
def test_a_closed_border_never_beats_a_costly_move(backend, cost):
    grid = np.ones((16, 16), "i4")
    assert dungeon.min_health(grid, right=-cost, down=1) == 15 * cost - 44
    assert dungeon.min_health(grid, right=1, down=-cost) == 15 * cost - 44


def test_a_stack_reports_a_bad_move_to_a_cell_with_no_route(backend):
    grids, right = np.zeros((32, 3, 4), "i4"), np.zeros((32, 3, 3))
    right[4, 0, 0] = 0.5
    walls = np.zeros((3, 4), bool)
    walls[0, 2] = walls[1, 1] = True
    with pytest.raises(dungeon.GridError, match=r"right\[4\]\[0\]\[0\]"):
        dungeon.min_health_batch(grids, walls=walls, right=right)
