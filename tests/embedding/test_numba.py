"""The calls inside `numba.njit`. Each new mix of types is compiled, so there are few."""

import random
from importlib.util import find_spec

import pytest

numba = pytest.importorskip("numba")

import numpy as np

import dungeon
from layouts import LAYOUTS
from oracles import Level
from support import CLASSIC, output_of, run_python

pytestmark = pytest.mark.skipif(not find_spec("dungeon._core"), reason="not built")


@numba.njit(nogil=True)
def plain(grid):
    return dungeon.min_health(grid)


@numba.njit
def both(grid, start, walls, floor, cap, finish, entrances, exits, right, down):
    least = dungeon.min_health(
        grid, walls=walls, floor=floor, cap=cap, finish=finish,
        entrances=entrances, exits=exits, right=right, down=down,
    )  # fmt: skip
    left = dungeon.final_health(
        grid, start, walls=walls, floor=floor, cap=cap, finish=finish,
        entrances=entrances, exits=exits, right=right, down=down,
    )  # fmt: skip
    return least, left


def strided(array):
    """Numba takes any such view as one type."""
    return np.repeat(np.repeat(array, 4, 0), 4, 1)[:-1:4, :-1:4]


def arguments(height=5, width=6, seed=0):
    rng = np.random.default_rng(seed)
    return {
        "grid": rng.integers(-3, 4, (height, width)).astype("f8"),
        "start": int(rng.integers(0, 9)),
        "walls": (rng.random((height, width)) < 0.05).astype("u1"),
        "floor": int(rng.integers(-1, 3)),
        "cap": int(rng.integers(9, 40)),
        "finish": int(rng.integers(0, 9)),
        "entrances": str(rng.choice(["top", "bottom", "left", "right"])),
        "exits": rng.integers(-min(height, width), min(height, width), (3, 2)),
        "right": rng.integers(-1, 2, (rng.choice([1, height]), rng.choice([1, width - 1]))),
        "down": int(rng.integers(-1, 2)),
    }


def expected(grid, start, **rules):
    rules = {name: np.asarray(rule).tolist() for name, rule in rules.items()}
    level = Level(grid.astype(int).tolist(), **rules)
    return level.min_health(level.health_table()), level.final_health(
        level.reach_table(start)
    )


def test_every_rule(compiled):
    rng, answers = random.Random(70), set()
    for seed in range(150):
        given = arguments(rng.randint(2, 20), rng.randint(2, 20), seed)
        answers.add(found := both(**given))
        assert found == expected(**given)
        given |= {
            "walls": None,
            "cap": None,
            "finish": None,
            "entrances": (0, -2),
            "exits": "bottom",
        }
        given |= {"right": np.int8(-1), "down": strided(given["grid"][1:].astype("i2"))}
        assert both(**given) == expected(**given)
    assert (None, None) in answers
    assert len(answers) > 20


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u8", "f4"])
def test_types_and_layouts(compiled, dtype):
    grid = np.random.default_rng(71).integers(-100 * (dtype[0] != "u"), 11, (20, 33))
    level = Level(grid.tolist())
    for name in LAYOUTS if dtype == "i4" else ["window"]:
        if name != "swapped":  # Numba takes no such array.
            assert plain(LAYOUTS[name](grid.astype(dtype))) == level.health_table()[0][0]


def test_a_result_is_optional_only_if_there_may_be_no_route():
    @numba.njit
    def results(grid, cap):
        return (
            dungeon.min_health(grid, floor=2.0, finish=np.uint64(3), down=-1),
            dungeon.min_health(grid, cap=cap if cap > 0 else None),
            dungeon.min_health(grid, exits=(-1, -1)),
            dungeon.final_health(grid, 8),
        )

    assert results(np.array(CLASSIC), 0) == (11, 7, 7, 36)
    assert results(np.array(CLASSIC), 6)[1] is None
    optional = numba.optional(numba.int64)
    [signature] = results.nopython_signatures
    assert tuple(signature.return_type) == (numba.int64, optional, optional, optional)


@pytest.mark.parametrize(
    "bad",
    [
        {"grid": np.full((5, 6), 0.5)},
        {"grid": np.zeros((0, 6)), "walls": np.zeros((0, 6), "u1")},
        {"walls": np.full((5, 6), 2, "u1")},
        {"walls": np.zeros((1, 6), "u1")},
        {"right": np.zeros((5, 6), int)},
        {"right": np.zeros((4, 5), int)},
        {"entrances": "topp"},
        {"exits": np.array([[0, 0], [5, 0]])},
        {"exits": np.array([[0, -7]])},
        {"exits": np.zeros((0, 2), int)},
        {"exits": np.zeros((2, 3), int)},
        {"floor": 99},
        {"start": 99},
    ],
    ids=lambda bad: ", ".join(bad),
)
def test_bad_input(compiled, bad):
    with pytest.raises(ValueError, match=r"must|shape|empty grid"):
        both(**arguments() | bad)


def test_what_does_not_fit(compiled):
    assert plain(np.array([[2 - 2**63]])) == 2**63 - 1
    with pytest.raises(OverflowError):
        plain(np.array([[1 - 2**63]]))
    with pytest.raises(ValueError, match="must be integers"):
        plain(np.ones((2, 2), bool))


def test_options_that_are_no_int64():
    above = numba.njit(lambda grid, floor: dungeon.min_health(grid, floor=floor))
    grid = np.zeros((1, 1))
    assert above(grid, np.uint64(2**63 - 1)) == 2**63 - 1
    for floor, error in (
        (np.uint64(2**63), OverflowError),
        (1e19, OverflowError),
        (0.5, ValueError),
        (np.nan, ValueError),
    ):
        with pytest.raises(error, match="an option"):
            above(grid, floor)
    with pytest.raises(numba.TypingError, match="by keyword"):
        numba.njit(lambda grid: dungeon.min_health(grid, grid))(grid)
    for wrong in np.zeros(3), np.zeros((2, 2), complex):
        with pytest.raises(numba.TypingError):
            plain(wrong)


def test_no_walls_and_optional_arrays(compiled):
    @numba.njit
    def answers(grid, walls, down, has_walls, has_down):
        optional = walls if has_walls else None
        return (
            dungeon.min_health(grid, walls=False),
            dungeon.min_health(grid, walls=optional),
            dungeon.final_health(grid, 20, walls=optional),
            dungeon.min_health(grid, down=down if has_down else None),
        )

    grid, walls, down = np.array(CLASSIC), np.eye(3, k=2, dtype=bool), np.full((1, 3), -2)
    with_moves = expected(grid, 20, down=down)[0]
    for has_walls in False, True:
        both_ways = expected(grid, 20, walls=walls & has_walls)
        assert answers(grid, walls, down, has_walls, True) == (7, *both_ways, with_moves)
    with pytest.raises(TypeError, match="None"):
        answers(grid, walls, down, True, False)
    with pytest.raises(TypeError, match="walls must be"):
        numba.njit(lambda grid: dungeon.min_health(grid, walls=True))(grid)


NO_EXTENSION = 'import sys; sys.modules["dungeon._core"] = None; '
NO_ENTRY_POINT = "import importlib.metadata as m; m.entry_points = m.EntryPoints; "


@pytest.mark.parametrize("is_parallel", [False, pytest.param(True, marks=pytest.mark.long)])
def test_the_cache(tmp_path, is_parallel):
    (tmp_path / "search.py").write_text(f"""if True:
        import numba, numpy, dungeon

        @numba.njit(parallel={is_parallel}, cache=True)
        def total(grids):
            found = 0
            for k in numba.prange(len(grids)):
                found += dungeon.min_health(grids[k], right=-1)
            return found

        print(total(numpy.full((999, 20, 20), -1)), sum(total.stats.cache_hits.values()))
    """)
    code = f"import sys; sys.path.append({str(tmp_path)!r}); import search"
    assert output_of(code) == f"{999 * 59} 0"
    assert output_of(code, DUNGEON_BACKEND="python") == f"{999 * 59} 1"
    assert output_of(NO_ENTRY_POINT + code) == f"{999 * 59} 1"
    result = run_python(NO_EXTENSION + code, DUNGEON_BACKEND="python")
    assert result.returncode == 1
    assert "ImportError: dungeon needs its compiled extension" in result.stderr


def test_without_the_extension():
    code = """
        import sys; sys.modules["dungeon._core"] = None
        import dungeon; assert "numba" not in sys.modules
        import numba, numpy
        print(numba.njit(lambda: 1)())
        numba.njit(lambda grid: dungeon.min_health(grid))(numpy.zeros((1, 1)))
    """
    result = run_python(code, "-Werror::UserWarning", DUNGEON_BACKEND="python")
    assert result.stdout == "1\n"
    assert "dungeon needs its compiled extension" in result.stderr
