"""`reach_table`, and `best_route` with a start."""

import pytest

from dungeon import UNREACHED, Route, best_route, reach_table
from support import CLASSIC


def test_the_classic_example(backend):
    assert reach_table(CLASSIC, 7) == [[5, 2, 5], [None, None, 6], [None, None, 1]]
    path = (0, 0), (1, 0), (2, 0), (2, 1), (2, 2)
    assert best_route(CLASSIC, start=8) == Route(8, "DDRR", path, (6, 1, 11, 41, 36), 1)
    assert best_route(CLASSIC, start=6) is None
    assert best_route(CLASSIC, start=None) == best_route(CLASSIC)


def test_ties_come_from_above(backend):
    assert best_route([[0] * 3] * 3, start=1).moves == "RRDD"
    # The cap makes a tie of what the two moves bring.
    assert best_route([[0, 1], [3, 0]], start=1, right=9, down=9, cap=5).moves == "RD"


def test_a_start_below_the_floor_reaches_nothing(backend):
    assert reach_table([[9, 9]], 0) == [[None, None]]
    assert best_route([[9, 9]], start=0) is None


def test_a_start_of_zero_is_a_start(backend):
    assert best_route([[3]], start=0, floor=-5).start_health == 0


def test_unreached_is_below_any_health(backend, np):
    table = reach_table(np.array([[-1, -9]]), 5)
    assert (table.dtype, table.tolist(), UNREACHED) == ("i8", [[4, -(2**63)]], -(2**63))


def test_a_health_that_no_array_holds(backend, np):
    grid, floor = np.array([[0, 1, -1, -1]]), -(2**64)
    assert reach_table(grid, 2**63 - 2).max() == 2**63 - 1
    assert reach_table(grid, UNREACHED + 2, floor=floor).min() == UNREACHED + 1
    for start, place in (2**63 - 1, 1), (UNREACHED + 1, 3):
        with pytest.raises(OverflowError, match=rf"grid\[0\]\[{place}\].*pass lists"):
            reach_table(grid, start, floor=floor)
        assert reach_table(grid.tolist(), start, floor=floor)[0][0] == start


@pytest.mark.parametrize("call", [reach_table, best_route])
def test_a_bad_start(backend, call):
    with pytest.raises(ValueError, match="start is 10; it must be at most cap, 9"):
        call(CLASSIC, start=10, cap=9)
    with pytest.raises(ValueError, match=r"start is 1\.5"):
        call(CLASSIC, start=1.5)
    with pytest.raises(TypeError, match="start is True"):
        call(CLASSIC, start=True)


def test_a_table_needs_a_start(backend):
    with pytest.raises(TypeError, match="start is None"):
        reach_table(CLASSIC, None)
