"""`play_batch`, against an oracle that plays each route by itself."""

import pickle
import random
import tracemalloc
from dataclasses import FrozenInstanceError, astuple
from decimal import Decimal

import pytest

need = pytest.importorskip
np = need("numpy")

import dungeon
from dungeon import NO_ROUTE, UNREACHED, GridError, Plays, play_batch
from layouts import DTYPES, LAYOUTS
from oracles import Level, verdict
from support import CLASSIC, LIMITS, natively, random_doors, random_grid, random_walls

BAD = False, False, 0, None, None


def verdicts(plays):
    """A tuple for each play, with None for the marks."""
    members = [np.array(each, object).tolist() for each in astuple(plays)]
    if not isinstance(plays.health, list):
        members[3] = [None if x in (UNREACHED, -np.inf) else x for x in members[3]]
        members[4] = [None if x in (NO_ROUTE, np.inf) else x for x in members[4]]
    return list(zip(*members, strict=True))


def random_text(rng, height, width):
    """Mostly a whole route. It may stop short, go too far, or hold anything."""
    letters = rng.sample("D" * (height - 1) + "R" * (width - 1), height + width - 2)
    luck = rng.random()
    if luck < 0.2:
        del letters[rng.randint(0, len(letters)) :]
    elif luck < 0.4:
        odd = rng.choice(["R", "D", "D", "x", "\0R", "2", "é", "\u0144", "\U00010052"])
        letters.insert(rng.randint(0, len(letters)), odd)
    text = "".join(letters)
    return text.lower() if rng.random() < 0.1 else text


def random_job(rng):
    """Arguments as lists, and the oracle's verdicts."""
    longest = rng.choice([3, 3, 6, 6, 90])
    shape = height, width = rng.randint(1, longest), rng.randint(1, longest)
    count, size = rng.randint(1, 3 if longest > 6 else 9), rng.choice([3, 9, 100])
    floor = rng.choice([1, 0, -7])
    makers = {
        "grids": lambda: random_grid(rng, *shape, -size, size),
        "moves": lambda: random_text(rng, *shape),
        "start": lambda: floor + rng.randint(-1, 4 * size),
        "floor": lambda: floor - rng.randint(0, 1),
        "cap": lambda: rng.choice([None, floor + 4 * size, floor + 5 * size]),
        "finish": lambda: rng.choice([None, floor + rng.randint(-1, 5 * size)]),
        "walls": lambda: random_walls(rng, *shape, 0.5 / (height + width)),
        "right": lambda: random_grid(rng, height, width - 1, -3, 2),
        "down": lambda: random_grid(rng, height - 1, width, -3, 2),
    }
    absent = {name for name in list(makers)[3:] if rng.random() < 0.5} - {"floor"}
    absent |= {"right", "down"} if 1 in shape else set()
    given, each = {}, {}
    for name in (name for name in makers if name not in absent):
        is_own = rng.random() < 0.5 or name == "moves"
        each[name] = [makers[name]() for _ in range(count)]
        given[name] = each[name] if is_own else each[name][0]
        each[name] = each[name] if is_own else each[name][:1] * count
    shared = {}
    if rng.random() < 0.3:
        shared["exits"] = rng.choice(["bottom", "right", random_doors(rng, *shape, 9)])
    if "down" not in given and rng.random() < 0.2:
        shared["down"] = -1
    entrance = (rng.randrange(height), 0) if rng.random() < 0.15 else (0, 0)
    expected = []
    for k in range(count):
        own = {name: values[k] for name, values in each.items()}
        grid, moves, start = own.pop("grids"), own.pop("moves"), own.pop("start")
        expected.append(verdict(Level(grid, **own, **shared), moves, start, entrance))
    return given | shared | {"entrance": entrance}, expected


def test_random_jobs_as_lists_and_as_arrays(backend):
    rng, seen = random.Random(34), set()
    for _ in range(300):
        given, expected = random_job(rng)
        plays = play_batch(**given)
        assert verdicts(plays) == expected, given
        assert {type(each) for each in astuple(plays)} == {list}
        assert {type(each) for each in plays.survived + plays.finished} == {bool}

        for name in {"grids", "walls", "right", "down"} & {*given}:
            if isinstance(given[name], list):
                kind = rng.choice([x for x in DTYPES if x[0] != "u" or name == "walls"])
                kind = "?" if name == "walls" and rng.random() < 0.5 else kind
                given[name] = rng.choice([*LAYOUTS.values()])(np.array(given[name], kind))
        plays = play_batch(**given)
        assert verdicts(plays) == expected, given
        assert [each.dtype for each in astuple(plays)] == ["?", "?"] + ["i8"] * 4
        seen |= {(each[0], each[1], each[4] is None, each[5] >= 0) for each in expected}
    assert len(seen) >= 6


def test_decimals(backend):
    rng = random.Random(35)
    for _ in range(80):
        given, expected = random_job(rng)
        for name in {*given} - {"moves", "walls", "exits", "entrance"}:
            in_units = np.frompyfunc(lambda x: x and x / 100, 1, 1)(given[name])
            given[name] = np.array(in_units).tolist()
        expected = [
            (*x[:3], x[3] and x[3] / 100, x[4] and x[4] / 100, x[5]) for x in expected
        ]
        assert verdicts(play_batch(**given, decimals=2)) == expected
        given["grids"] = np.array(given["grids"], float)
        plays = play_batch(**given, decimals=2)
        assert verdicts(plays) == expected
        assert plays.health.dtype == plays.need.dtype == "f8"


def test_any_magnitude(backend):
    rng = random.Random(36)
    for _ in range(300):
        grid = [[rng.choice([*LIMITS, *[-3, 2] * 200]) for _ in range(3)] for _ in range(3)]
        floor, start, cap = sorted(rng.choice([*LIMITS, *[0, 9] * 50]) for _ in range(3))
        rules = {"floor": floor, "cap": rng.choice([None, cap])}
        rules["finish"] = rng.choice([None, rng.choice(LIMITS)])
        texts = [random_text(rng, 3, 3) for _ in range(4)]
        expected = [verdict(Level(grid, **rules), text, start) for text in texts]
        assert verdicts(play_batch(grid, texts, start, **rules)) == expected


@pytest.mark.parametrize("bits", [51, 52, 53, 57, 62])
def test_large_gains_whose_sum_would_wrap_round(backend, bits):
    for gain in 2**bits, -(2**bits), -(2**bits) - 1:
        row = np.full((1, 200), gain)
        expected = [verdict(Level(row.tolist()), "R" * 199, 9)]
        assert verdicts(play_batch(memoryview(row), "R" * 199, 9)) == expected


def test_a_health_that_an_array_cannot_hold(backend):
    grids = np.array([[[-1, -1]], [[-(2**62), -(2**62)]]])
    with pytest.raises(OverflowError, match=r"^grids\[1\] needs 9223372036854775809"):
        play_batch(grids, "R", 5)
    assert play_batch(memoryview(grids), "R", 5).need == [3, 2**63 + 1]


TEXTS = ["RRDD", "ddrr", "", "RR", "RRR", "R\0D", "Ré", "R" * 40, "D\U0001f600", "RDRD" * 4]


def sliced(make):
    return lambda texts: make(["x", "y" * 20, None, *texts, "z"])[3:-1]


COLUMNS = {
    "tuple": tuple,
    "iterator": iter,
    "NumPy": np.array,
    "NumPy, strided and swapped": lambda texts: np.array(texts, ">U50").repeat(2)[::2],
    "NumPy's strings": lambda texts: list(np.array(texts)),
    "StringDType": lambda texts: np.array(texts, need("numpy", "2").dtypes.StringDType()),
    "objects": lambda texts: np.array(texts, object),
    "xarray": lambda texts: need("xarray").DataArray(texts),
    "pandas": lambda texts: need("pandas").Series(texts),
    "pandas objects": lambda texts: need("pandas").Series(texts, dtype=object),
    "pandas in Python": lambda texts: need("pandas").Series(texts, dtype="string[python]"),
    "pandas categories": lambda texts: need("pandas").Series(texts, dtype="category"),
    "Arrow": sliced(lambda texts: need("pyarrow").array(texts)),
    "Arrow, large": sliced(lambda texts: need("pyarrow").array(texts, "large_string")),
    "Arrow views": sliced(lambda texts: need("pyarrow").array(texts, "string_view")),
    "Arrow chunks": lambda x: need("pyarrow").chunked_array([x[:3], [], x[3:]], "string"),
    "Arrow dictionary": lambda texts: need("pyarrow").array(texts).dictionary_encode(),
    "Polars": sliced(lambda texts: need("polars").Series(texts)),
    "Polars chunks": lambda x: (
        need("polars").Series(x[:3]).append(need("polars").Series(x[3:]))
    ),
    "Polars categories": lambda x: (
        need("polars").Series(x).cast(need("polars").Categorical)
    ),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_every_kind_of_column(backend, kind, monkeypatch):
    monkeypatch.setattr("dungeon._play_batch._PLAYS_PER_PIECE", 4)
    has_nulls = not kind.startswith(("NumPy", "StringDType", "xarray"))
    texts = [*TEXTS, None, "DRDR"] if has_nulls else TEXTS
    expected = [verdict(Level(CLASSIC), text, 8) for text in texts]
    for grids in CLASSIC, [CLASSIC] * len(texts):
        plays = play_batch(grids, moves := COLUMNS[kind](texts), 8)
        assert verdicts(plays) == expected
        assert isinstance(plays.need, list) != hasattr(moves, "__array__")


def test_a_lone_surrogate_gets_a_verdict(backend):
    assert play_batch(CLASSIC, ["R\udc52", "\ud844"], 7).bad_move == [1, 0]


NUMBERS = [[0, 0, 1, 1, -1], [1, -1, 7, 0, 0], [0, 2, 1, 1, 1], [-1] * 5, [0, 0, 0, -1, -1]]
NUMBERS += [[0, -2, -1, -1, -1], [1, 1, 0, 0, 1]]
SPELT = ["RRDD", "D", "Rx", "", "RRR", "Rx", "DDRRD"]


@pytest.mark.parametrize(
    "make",
    [
        list,
        lambda rows: [*np.array(rows)],
        lambda rows: memoryview(np.array(rows, "i2")),
        lambda rows: np.array(rows, "i1"),
        lambda rows: np.asfortranarray(np.array(rows, ">i8")),
        lambda rows: need("pyarrow").array(rows),
        lambda rows: need("polars").Series(rows),
    ],
)
def test_integers(backend, make):
    expected = [verdict(Level(CLASSIC), text, 8) for text in SPELT]
    for grids in CLASSIC, [CLASSIC] * len(SPELT):
        assert verdicts(play_batch(grids, make(NUMBERS), 8)) == expected


def test_large_integers_are_bad_moves(backend):
    for row in np.array([0, 2**32, 1]), np.array([0, 255, 1], "u1"), [0, 2**64 + 1]:
        assert [*play_batch(CLASSIC, row, 8).bad_move] == [1]
        assert [*play_batch(CLASSIC, np.array([row]), 8).bad_move] == [1]


def test_one_plan_for_all(backend):
    grids = np.array([CLASSIC, np.negative(CLASSIC)])
    expected = [verdict(Level(grid), "RRD", 7) for grid in grids.tolist()]
    for plan in "RRD", np.str_("rrd"), [0, 0, 1], np.array([0, 0, 1, -1], "i1"):
        for given in (
            grids,
            grids.tolist(),
            iter(grids),
            need("pyarrow").array(grids.tolist()),
        ):
            assert verdicts(play_batch(given, plan, 7)) == expected


def test_how_many_plays(backend):
    assert play_batch(CLASSIC, "RRDD", 7) == Plays([True], [True], [5], [1], [7], [-1])
    assert play_batch(CLASSIC, "RRDD", [6, 7], cap=[9, 9]).survived == [False, True]
    masks = np.eye(3, dtype=bool)[::-1], np.zeros((3, 3), bool)
    assert play_batch(CLASSIC, "RR", 7, walls=iter(masks)).bad_move == [1, -1]
    assert len(play_batch(CLASSIC, [], 7)) == len(play_batch([], "R", 7)) == 0
    assert play_batch(np.zeros((0, 2, 2)), "R", 7).need.shape == (0,)
    for given in [
        {"grids": [CLASSIC] * 3},
        {"grids": iter([CLASSIC] * 3)},
        {"grids": iter([CLASSIC])},
        {"start": [7] * 3},
        {"walls": np.zeros((3, 3, 3), bool)},
    ]:
        with pytest.raises(ValueError, match="must have the same length"):
            play_batch(**{"grids": CLASSIC, "moves": ["R", "D"], "start": 7} | given)


@pytest.mark.parametrize("shape", [(1, 1), (4, 5)], ids=str)
def test_routes_bring_their_entrances(backend, shape):
    grids = np.random.default_rng(3).integers(-6, 4, (60, *shape))
    doors = {"exits": "bottom", "cap": 5}
    routes = dungeon.best_route_batch(grids, entrances="top", **doors)
    singles = [dungeon.best_route(grid, entrances="top", **doors) for grid in grids]
    assert len(routes) == 60
    assert routes.strings() == [route and route.moves for route in singles]
    expected = [
        (True, True, len(x.path), x.health[-1], x.start_health, -1) if x else (*BAD, 0)
        for x in singles
    ]
    assert 0 < expected.count((*BAD, 0)) < 60
    for given in grids, grids.tolist():
        assert verdicts(play_batch(given, routes, routes.start_health, **doors)) == expected
    with pytest.raises(TypeError, match="entrance does not go with Routes"):
        play_batch(grids, routes, 5, entrance=(0, 1))


def test_play_takes_a_row_of_routes(backend):
    row = np.array([0, 0, 1, -1], "i1")
    assert dungeon.play(CLASSIC, row, 7) == dungeon.play(CLASSIC, "RRD", 7)
    with pytest.raises(ValueError, match=r"^moves\[1\] is 5; a move must be 0 or 1"):
        dungeon.play(CLASSIC, [0, 5], 7)
    with pytest.raises(ValueError, match=r"^moves\[2\] is 0, which leaves the grid"):
        dungeon.play(CLASSIC, [0, 0, 0], 7)


def test_an_entrance_on_a_wall(backend):
    plays = play_batch(CLASSIC, ["", "RR"], 7, walls=np.eye(3, dtype=bool))
    assert verdicts(plays) == [(*BAD, 0)] * 2


class Unread:
    def __index__(self):
        raise AssertionError("this cell is on no route")


def test_only_the_cells_on_the_moves_are_read(backend):
    for odd in None, 0.5, Unread():
        plays = play_batch(
            [[-1, odd], [-2, Decimal(-3)]], ["DR"] * 50, 9, right=[[odd], [0]]
        )
        assert plays.health == [3] * 50
    endless = np.broadcast_to(np.float32(-1), (10**7, 10**7))
    assert play_batch(endless, ["RD", "D" * 300], 999).health.tolist() == [996, 698]
    masked = np.ma.array(CLASSIC, mask=np.eye(3, k=-2))
    assert play_batch(masked, "RRDD", 7).finished.tolist() == [True]
    with pytest.raises(GridError, match=r"^grids\[2\]\[0\] is masked"):
        play_batch(masked, "DD", 7)


def test_a_bad_cell_names_its_grid(backend):
    grids = np.zeros((600, 2, 2))
    grids[[300, 500], 1, 0] = np.nan
    assert play_batch(grids, "RD", 1).finished.all()
    for given in grids, grids.tolist():
        with pytest.raises(GridError, match=r"^grids\[300\]\[1\]\[0\] is nan") as caught:
            play_batch(given, "Dx", 1)
        assert caught.value.index == 300
    with pytest.raises(GridError, match=r"^grids\[1\]\[0\] is nan") as caught:
        play_batch(grids[300], ["R", "D"], 1)
    assert caught.value.index is None


@pytest.mark.parametrize(
    ("given", "error", "pattern"),
    [
        ({"moves": b"RD"}, TypeError, "^moves must be a string.* not bytes"),
        ({"moves": None}, TypeError, "^moves must be a string"),
        ({"moves": {"R", "D"}}, TypeError, "^moves must be a string"),
        ({"moves": ["R", 1.5]}, TypeError, r"^moves\[1\] must be a string"),
        ({"moves": ["R", b"D"]}, TypeError, r"^moves\[1\] must be a string"),
        ({"moves": [[0], [0.0]]}, TypeError, r"^moves\[1\]\[0\] is 0.0"),
        ({"moves": np.array([b"R"])}, TypeError, r"^moves is an array of \|S1"),
        ({"moves": np.zeros((2, 2))}, TypeError, "^moves is an array of float64"),
        ({"moves": np.zeros((1, 1, 1), int)}, ValueError, "^moves has shape"),
        ({"cap": [9, 6]}, ValueError, r"^start is 7; it must be at most cap\[1\], 6"),
        ({"entrance": (3, 0)}, ValueError, r"^entrance has \(3, 0\), which is outside"),
        ({"entrance": "top"}, TypeError, "not a side"),
        ({"exits": (0, 3)}, ValueError, r"^exits has \(0, 3\)"),
        ({"walls": [[0]]}, GridError, "has shape"),
        ({"right": [1, 2]}, GridError, "^right has one axis"),
        ({"threads": 0}, ValueError, "^threads is 0"),
    ],
)
def test_bad_arguments(backend, given, error, pattern):
    with pytest.raises(error, match=pattern):
        play_batch(**{"grids": CLASSIC, "moves": ["R", "D"], "start": 7} | given)


def test_dask_and_labels_that_disagree_are_refused(backend):
    with pytest.raises(TypeError, match="play_batch does not take a Dask array"):
        play_batch(need("dask.array").zeros((2, 2, 2)), "R", 1)
    series = need("pandas").Series
    with pytest.raises(GridError, match="in another order"):
        play_batch(CLASSIC, series({"a": "R", "b": "D"}), series({"b": 7, "a": 8}))


def test_plays_are_a_plain_value(backend):
    for grid in CLASSIC, np.array(CLASSIC):
        plays = play_batch(grid, ["RRDD", "x"], 7)
        assert pickle.loads(pickle.dumps(plays)) == plays != play_batch(grid, ["R", "x"], 7)
        with pytest.raises(FrozenInstanceError):
            plays.need = None


def many_texts(count, side=32):
    rng = random.Random(37)
    return [random_text(rng, side, side) for _ in range(500)] * (count // 500)


def test_threads_share_the_plays(compiled, started_threads):
    grid, texts = random_grid(random.Random(1), 32, 32, -9, 9), many_texts(20_000)
    expected = [verdict(Level(grid), text, 30) for text in texts[:500]] * 40
    assert verdicts(play_batch(grid, texts, 30, threads=2)) == expected
    assert started_threads


@pytest.mark.parametrize("kind", ["tuple", "NumPy", "pandas", "Arrow", "Polars"])
def test_no_python_runs_for_each_play(compiled, kind):
    grid, moves = np.zeros((32, 32)), COLUMNS[kind](many_texts(5000))
    for given in grid, grid.tolist(), np.broadcast_to(grid, (5000, 32, 32)):
        play_batch(given, moves, 1)  # The first call imports.
        assert len(natively(play_batch, given, moves, 1, down=-1, most=2000)) == 5000


def test_a_long_string_takes_no_longer_than_a_short_one(backend):
    """To read all of these would take many minutes."""
    plays = play_batch(CLASSIC, ["R" * 10**8] * 10**4, 7)
    assert plays.bad_move == [2] * 10**4


def test_no_memory_grows_with_the_count_of_plays(compiled):
    def beside_the_result(count):
        texts = many_texts(count)
        tracemalloc.start()
        plays = play_batch(np.zeros((32, 32), "i1"), texts, 1)
        held, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(plays) == count
        return peak - held

    assert beside_the_result(400_000) < beside_the_result(40_000) + 10_000
