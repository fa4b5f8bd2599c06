"""Every question in a batch, limits for each grid, and columns of grids."""

import pickle
import random
import tracemalloc
from array import array
from functools import partial
from itertools import product

import pytest

np = pytest.importorskip("numpy")

import dungeon
from dungeon import GridError
from layouts import DTYPES, LAYOUTS, whole_range
from oracles import Level, remembered
from support import CLASSIC, NINE, check_container, fields, without

QUESTIONS = "min_health", "final_health", "health_table", "reach_table"
LIMITS = "floor", "cap", "start", "finish"


def batch_call(question, grids, start=None, **options):
    call = getattr(dungeon, f"{question}_batch")
    lacks = {"health_table": ["entrances"], "reach_table": ["exits", "finish"]}
    options = without(options, *lacks.get(question, []))
    is_forwards = question in ("final_health", "reach_table")
    return partial(call, grids, *[start] * is_forwards, **options)


@remembered
def expected(grids, **rules):
    """For each question, the result for each grid. The rules are arrays and integers."""
    results = {question: [] for question in (*QUESTIONS, "safest", "richest")}
    for k, grid in enumerate(grids):
        own = {}
        for name, rule in rules.items():
            if np.ndim(rule) == (1 if name in LIMITS else 3):
                rule = rule[k].item() if rule.dtype == "O" and rule.ndim == 3 else rule[k]
            own[name] = rule.tolist() if hasattr(rule, "tolist") else rule
        level = Level(grid.tolist(), **without(own, "start"))
        needs, reach = level.health_table(), level.reach_table(own["start"])
        found = level.min_health(needs), level.final_health(reach), needs, reach
        found += level.safest_route(needs), level.richest_route(reach, own["start"])
        for question, result in zip(results, found, strict=True):
            results[question].append(result)
    return results


def check_routes(call, routes, shape):
    """With a `shape` it gives `Routes`, and otherwise a list."""
    if shape is None:
        assert [*map(fields, call())] == routes
        return
    if any(route and not -(2**63) <= route[0] < dungeon.NO_ROUTE for route in routes):
        with pytest.raises(OverflowError, match=r"^grids\[\d+\]"):
            call()
        return
    found, cells = call(), shape[1] + shape[2] - 1
    arrays = found.start_health, found.entrance, found.moves, found.paths()
    assert [each.dtype for each in arrays] == ["i8", "i8", "i1", "i8"]
    for route, *row in zip(routes, *(each.tolist() for each in arrays), strict=True):
        start, moves, path = route[:3] if route else (dungeon.NO_ROUTE, "", ())
        moves = [*map("RD".index, moves), *[-1] * cells][: cells - 1]
        path = [*map(list, path), *[[-1, -1]] * cells][:cells]
        assert row == [start, path[0], moves, path]


def check_all(grids, given=None, forms=None, **rules):
    given, options = grids if given is None else given, rules | (forms or {})
    results, as_array = expected(grids, **rules), hasattr(given, "__array__")
    for question in QUESTIONS:
        blank = dungeon.NO_ROUTE if question in QUESTIONS[::2] else dungeon.UNREACHED
        call = batch_call(question, given, **options)
        check_container(call, results[question], as_array, blank)
    for kind, start in ("safest", None), ("richest", options["start"]):
        call = partial(dungeon.best_route_batch, given, **options | {"start": start})
        check_routes(call, results[kind], given.shape if as_array else None)


def every_rule(count, height, width):
    rng = np.random.default_rng(count)
    return {
        "walls": rng.random((count, height, width)) < 0.05,
        "right": rng.integers(-3, 2, (count, height, width - 1)) if width > 1 else 0,
        "down": rng.integers(-3, 2, width)[None],
        "floor": rng.integers(-2, 3, count),
        "cap": rng.integers(20, 60, count),
        "start": rng.integers(-1, 21, count),
        "finish": rng.integers(-3, 25, count),
        "entrances": "left",
        "exits": [(-1, -1), (0, -1), (height // 2, width // 2)],
    }


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 9), (9, 1), (3, 3), (13, 11), (2, 131)], ids=str
)
@pytest.mark.parametrize("count", [1, 9, 32, 67])
def test_every_rule_at_any_count(backend, count, shape):
    grids = np.random.default_rng(50).integers(-4, 5, (count, *shape), "i2")
    rules = every_rule(count, *shape)
    check_all(grids, start=9)
    check_all(grids, start=9, right=-1, down=-2, exits="bottom")
    check_all(grids, **rules)
    lists = {name: rules[name].tolist() for name in ("walls", *LIMITS)}
    check_all(grids, grids.tolist(), lists, **rules)
    check_all(grids, memoryview(grids), without(lists, "walls"), **rules)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_type_and_layout(compiled, layout):
    grids, rules = (
        np.random.default_rng(51).integers(0, 3, (67, 4, 6)),
        every_rule(67, 4, 6),
    )
    for dtype in DTYPES:
        forms = {"walls": LAYOUTS[layout](rules["walls"].astype(dtype))}
        forms["right"] = LAYOUTS[layout](rules["right"].astype(dtype.replace("u", "i")))
        forms["cap"] = rules["cap"].astype(dtype)
        check_all(grids, LAYOUTS[layout](grids.astype(dtype)), forms, **rules)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "i4", "u4", "i8", "f4", "f8"])
def test_values_near_the_ends_of_each_width(backend, dtype):
    rng, (low, high) = random.Random(dtype), whole_range(dtype)
    edges = [
        sign * 2**bits + by
        for bits in (28, 29, 30, 31, 60, 61)
        for sign in (-1, 1)
        for by in (-1, 0, 1)
    ]
    edges = [low, high, *(value for value in edges if low <= value <= high)]
    grids = np.ones((100, 2, 3), dtype)
    for k in rng.sample(range(100), 9):
        grids[k, rng.randrange(2), rng.randrange(3)] = rng.choice(edges)
    whole = np.frompyfunc(int, 1, 1)(grids)
    limits = np.array(
        [rng.choice([9, 9, 9, abs(rng.choice(edges)) + 1]) for _ in grids], "O"
    )
    for rules in (
        {"start": 5},
        {"start": 5, "cap": limits + 5},
        {"start": limits, "down": low},
    ):
        forms = {name: rules[name].tolist() for name in LIMITS if np.ndim(rules.get(name))}
        check_all(whole, memoryview(grids), forms, **rules)
        check_all(whole, grids, forms, **rules)


@pytest.mark.parametrize("dtype", ["i2", "u2", "i4", "u8", "i8", "f4", "f8", ">i4"])
@pytest.mark.parametrize("edge", [2**12, 2**13, 2**14, 2**15, 2**16])
@pytest.mark.slow
def test_the_edges_of_16_bits_under_every_rule(compiled, dtype, edge):
    """Only one grid in a call is near the edge, so that no other sends its group wider."""
    rng, (low, high) = random.Random(edge), whole_range(dtype)
    walls = np.zeros((2, 3), bool)
    walls[1, 0] = True
    for value in [sign * edge + by for sign in (-1, 1) for by in (-2, -1, 0, 1, 2)]:
        grids, moves = np.zeros((2, 9, 2, 3), "i8")
        k, j = rng.randrange(9), rng.randrange(3)
        # Every route crosses that column. One cell makes the need, or else two do.
        grids[k, :, j] = moves[k, :, 1] = np.clip(value, low, high)
        grids[k, 0, j] //= rng.choice([1, 2])
        grids[k, 1, j] -= grids[k, 0, j] * rng.choice([0, 1])
        right = moves[:, :, 1:]
        for cells, rules in [
            (grids, {}),
            (grids, {"cap": edge + rng.randint(0, 2), "walls": walls}),
            (grids, {"finish": edge // 2, "entrances": "top", "exits": "bottom"}),
            (grids * 0, {"right": right, "down": value}),
            (grids, {"right": right, "walls": walls, "floor": -edge}),
        ]:
            forms = {"right": right.astype(dtype)} if "right" in rules else {}
            start = rng.choice([1, edge - 1, edge])
            check_all(cells, cells.astype(dtype), forms, start=start, **rules)


@pytest.mark.slow_in_python
def test_ties_between_routes_are_those_of_the_single_call(backend):
    grids = np.random.default_rng(55).integers(-1, 2, (70, 4, 5), "i1")
    doors = "top", "left", "bottom", "right", [(1, 1), (0, 3), (2, 2), (3, 0)]
    for entrances, exits in product(doors, repeat=2):
        for rules in {}, {"finish": 3, "cap": 4, "right": 1}:
            rules = rules | {"entrances": entrances, "exits": exits, "start": 2}
            check_all(
                grids, np.asfortranarray(grids) if rules.get("cap") else grids, **rules
            )


def test_routes_name_a_bad_grid_and_may_be_empty(backend):
    stack = np.zeros((40, 2, 3))
    empty = dungeon.best_route_batch(stack[:0])
    assert (empty.moves.shape, empty.paths().shape) == ((0, 3), (0, 4, 2))
    with pytest.raises(ValueError, match=r"^start\[39\] is 10; it must be at most cap"):
        dungeon.best_route_batch(stack, start=[1] * 39 + [10], cap=9)
    stack[33, 1, 2] = np.nan
    for grids in stack, stack.tolist():
        with pytest.raises(GridError, match=r"^grids\[33\]\[1\]\[2\] is nan"):
            dungeon.best_route_batch(grids)


def test_routes_take_no_memory_that_grows_with_the_count(compiled):
    def extra(count):
        grids = np.broadcast_to(np.array(NINE), (count, 2, 3))
        tracemalloc.start()
        routes = dungeon.best_route_batch(grids, start=9)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - sum(each.nbytes for each in vars(routes).values())

    assert extra(10_000) < extra(100) + 5000


def test_doors_with_many_repeats(backend):
    grids = np.random.default_rng(56).integers(-9, 5, (3, 3, 3))
    for form in list, np.array:
        exits = form([(2, 1), (-1, -2), (1, 2)] * 500)
        check_all(grids, grids.tolist(), {"exits": exits}, start=9, exits=[(2, 1), (1, 2)])
        with pytest.raises(
            ValueError, match=r"^exits has \(7, 0\), which is outside grids"
        ):
            dungeon.min_health_batch(list(grids), exits=form([(7, 0), (5, 0), (7, 0)]))


def test_one_grid_under_many_starts_and_caps(backend):
    grids = np.broadcast_to(np.array(CLASSIC), (40, 3, 3))
    check_all(grids, start=np.arange(40) // 2, cap=np.arange(40) + 1)


def test_the_forms_of_a_limit(backend):
    pandas = pytest.importorskip("pandas")
    for grids in [NINE] * 9, np.array([NINE] * 9):
        for form in tuple, np.array, pandas.Series, partial(array, "h"), np.float32:
            assert list(dungeon.min_health_batch(grids, floor=form(range(9)))) == [
                *range(8, 17)
            ]
        assert list(dungeon.final_health_batch(grids, range(9, 18))) == [*range(1, 10)]
        odd = [None, 9.0, np.int8(9), 2**300, *[None] * 5]
        assert list(dungeon.min_health_batch(grids, cap=odd)) == [9] * 9
    assert dungeon.min_health_batch(iter([NINE] * 2), cap=[8, None]) == [None, 9]


@pytest.mark.parametrize("text", [b"5", bytearray(b"5"), b"\0\1"])
def test_bytes_are_no_option(backend, text):
    stack = np.zeros((len(text), 2, 3), int)
    for name in *LIMITS, "right", "down", "exits":
        with pytest.raises(TypeError, match=f"^{name} is b"):
            batch_call("final_health", stack, **{"start": 5, name: text})()
        with pytest.raises(TypeError, match=f"^{name} is b"):
            dungeon.final_health(stack[0], **{"start": 5, name: text})


@pytest.mark.parametrize("question", QUESTIONS)
def test_errors_name_the_grid_and_the_place(backend, question):
    def message(grids, error, **options):
        with pytest.raises(error) as caught:
            batch_call(question, grids, **{"start": 5} | options)()
        assert caught.type is error
        return str(caught.value)

    def but(value, others):
        return [value if k == 33 else others for k in range(40)]

    stack = np.zeros((40, 2, 3))
    for grids in stack, stack.tolist(), memoryview(stack), list(stack):
        for form in list, np.array:
            found = message(grids, ValueError, cap=form(but(0, 9)))
            assert found == "cap[33] is 0; it must be at least floor, 1"
            found = message(grids, ValueError, cap=9, floor=form(but(10, 1)))
            assert found == "cap is 9; it must be at least floor[33], 10"
            found = message(grids, ValueError, floor=form(but(0.5, 1)))
            assert (
                found == "floor[33] is 0.5; it must be an integer, unless decimals is given"
            )
            if question in QUESTIONS[1::2]:
                found = message(grids, ValueError, cap=form(but(4, 9)))
                assert found == "start is 5; it must be at most cap[33], 4"
                found = message(grids, ValueError, cap=9, start=form(but(10, 1)))
                assert found == "start[33] is 10; it must be at most cap, 9"
        assert message(grids, TypeError, floor=but(None, 1)).startswith("floor[33] is None")
        assert message(grids, TypeError, cap=np.ones(40, bool)).startswith("cap[0] is True")
        masked = np.ma.masked_equal(but(0, 9), 0)
        assert message(grids, TypeError, cap=masked).startswith("cap[33] is masked")
        assert message(grids, TypeError, cap=np.ones((40, 1))).startswith("cap is array")
        for count in 1, 39, 41:
            for given in grids, iter(stack):
                assert message(given, ValueError, cap=[9] * count).startswith(
                    f"cap has length {count};"
                )

    stack[20, 1, 2] = stack[35, 0, 0] = 0.5
    for grids in stack, stack.tolist():
        assert message(grids, GridError, cap=but(0, 9)).startswith("grids[20][1][2] is 0.5")


@pytest.mark.parametrize("count", [2, 40])
def test_no_route_is_no_health(backend, count):
    stack = np.full((count, 1, 2), -1)
    stack[-1] = -9, 5
    needs = dungeon.min_health_batch(stack, cap=5)
    for grids in stack, stack.tolist():
        for given in needs, list(needs), needs.astype(float):
            with pytest.raises(ValueError, match=rf"^finish\[{count - 1}\] is NO_ROUTE"):
                dungeon.min_health_batch(grids, finish=given)
    for start in needs[-1], needs[-1].astype(float), float(needs[-1]):
        for decimals in None, 2:
            with pytest.raises(ValueError, match=r"^start is NO_ROUTE"):
                dungeon.final_health(stack[-1], start, decimals=decimals)
    assert dungeon.final_health(stack[-1], needs[-1] - 1) == dungeon.NO_ROUTE - 5
    assert dungeon.min_health_batch(stack, cap=needs)[-1] == 10


def index_of(call):
    with pytest.raises(GridError) as caught:
        call()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.args, copy.index) == (caught.value.args, caught.value.index)
    return copy.index


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("threads", [1, 2])
def test_an_error_has_the_index_of_its_grid(backend, question, threads):
    def index(grids, **options):
        return index_of(batch_call(question, grids, 5, threads=threads, **options))

    good, bad = np.zeros((2, 40, 2, 3))
    bad[33, 1, 1] = 0.5
    for form in np.array, list, iter, memoryview, np.ndarray.tolist:
        assert index(form(bad)) == index(good, walls=form(bad)) == 33
        assert index(good, down=form(bad[:, 1:])) == 33
        assert index(form(good), walls=bad[33]) is None
        assert index(form(good), right=[[0.5]]) is None
    assert index(np.ma.masked_equal(bad, 0.5)) == 33
    for second in [], [[1], [1, 2]], [[1], 7], [7], np.zeros(3), np.ones((1, 1), bool):
        assert index([NINE, second]) == 1
    assert index([NINE, CLASSIC], walls=good[0]) == index([NINE] * 2, walls=[good[0]]) == 1
    assert index(good[0]) is index(good, walls=np.zeros((2, 2))) is None
    assert index_of(partial(dungeon.min_health, bad[33])) is None


def test_the_index_of_a_bad_grid_on_dask(backend):
    da, stack = pytest.importorskip("dask.array"), np.zeros((9, 2, 2))
    stack[7, 1, 0] = 0.5
    for grids in da.from_array(stack, (2, 1, 2)), [da.from_array(g, 1) for g in stack]:
        assert index_of(partial(dungeon.min_health_batch, grids)) == 7


def test_a_result_that_no_array_holds(backend):
    stack = np.zeros((40, 1, 2), "i8")
    stack[30, 0, 1] = -(2**63)
    with pytest.raises(OverflowError, match=r"^grids\[30\]\[0\]\[0\] needs"):
        dungeon.health_table_batch(stack)
    stack[30, 0, 1] = 2**63 - 1
    with pytest.raises(OverflowError, match=r"^grids\[30\]\[0\]\[1\] leaves"):
        dungeon.reach_table_batch(stack, 1)
    with pytest.raises(OverflowError, match=r"^grids\[30\] leaves"):
        dungeon.final_health_batch(stack, 1)


def test_tables_are_one_array_only_for_one_array(backend):
    stack = np.array([NINE] * 3)
    table = dungeon.health_table(NINE)
    for given in stack.astype("O"), np.ma.array(stack), stack:
        assert (
            dungeon.health_table_batch(given, walls=[[[0] * 3] * 2] * 3).tolist()
            == [table] * 3
        )
    first, second = dungeon.health_table_batch([stack[0], NINE])
    assert (first.tolist(), second) == (table, table)
    assert dungeon.reach_table_batch(stack[:0], 1).shape == (0, 2, 3)
    assert dungeon.reach_table_batch([], []) == []


def columns_of(grids):
    pa, pl, pd = map(pytest.importorskip, ["pyarrow", "polars", "pandas"])
    column, padded = pa.array(grids), pa.array([grids[-1], *grids, grids[0]])
    large = pa.large_list(pa.large_list(column.type.value_type.value_type))
    return [
        column,
        column.cast(large),
        pa.array(grids, pa.list_view(pa.list_view(large.value_type.value_type))),
        padded[1:-1],
        pa.chunked_array([column[:1], column[1:]]),
        pl.Series(column),
        pl.Series(padded)[1:-1],
        pl.concat([pl.Series(column[:1]), pl.Series(column[1:])], rechunk=False),
        pd.Series(column, dtype=pd.ArrowDtype(column.type)),
    ]


@pytest.mark.parametrize("is_ragged", [False, True])
def test_columns_of_grids(backend, is_ragged):
    rng = np.random.default_rng(52)
    shapes = [rng.integers(1, 5, 2) if is_ragged else (3, 4) for _ in range(20)]
    grids = [rng.integers(-9, 5, shape) for shape in shapes]
    grids[3][0, 0] = -(2**53) - 1
    results, lists = expected(grids, start=12), [grid.tolist() for grid in grids]
    columns = columns_of(lists)
    for column in *columns, columns[0].to_pandas(), np.fromiter(map(list, grids), "O"):
        check_container(batch_call("min_health", column), results["min_health"], True, None)
        call = batch_call("final_health", column, 12)
        check_container(call, results["final_health"], True, dungeon.UNREACHED)
    for column in columns:
        tables = dungeon.health_table_batch(column)
        assert type(tables) is list
        assert [table.tolist() for table in tables] == results["health_table"]
        check_routes(partial(dungeon.best_route_batch, column), results["safest"], None)
    walls = [(grid == 0).tolist() for grid in grids]
    for column in columns_of(walls):
        assert dungeon.min_health_batch(lists, walls=column) == dungeon.min_health_batch(
            lists, walls=walls
        )


@pytest.mark.parametrize("dtype", ["i1", "i8", "f8"])
def test_a_column_of_mixed_shapes_under_every_rule(backend, dtype):
    rng = np.random.default_rng(57)
    shapes = [(2, 3), (3, 2), (5, 4), (1, 17), (4, 5)]
    picks = rng.choice(5, 200, p=[0.4, 0.3, 0.2, 0.08, 0.02])
    grids = [rng.integers(-9, 5, shapes[pick]) for pick in picks]
    grids[7] *= 1 if dtype == "i1" else 10**9
    walls = [rng.random(grid.shape) < 0.1 for grid in grids]
    pa = pytest.importorskip("pyarrow")
    column = pa.array([grid.tolist() for grid in grids]).cast(
        pa.list_(pa.list_(pa.from_numpy_dtype(dtype)))
    )
    limits = without(every_rule(200, 2, 2), "walls", "right", "down", "exits")
    rules = limits | {"right": -1, "exits": [(-1, -1), (0, -2)]}
    results = expected(grids, walls=np.fromiter(walls, "O")[:, None, None], **rules)
    options = rules | {"walls": pa.array([each.tolist() for each in walls])}
    options["cap"] = options["cap"].tolist()
    for question, blank in zip(
        QUESTIONS, (dungeon.NO_ROUTE, dungeon.UNREACHED), strict=False
    ):
        check_container(
            batch_call(question, column, **options), results[question], True, blank
        )
    first = picks.tolist().index(3)
    with pytest.raises(ValueError, match=rf"which is outside grids\[{first}\]"):
        dungeon.min_health_batch(column, exits=(1, 1))
    with pytest.raises(ValueError, match=r"^cap\[199\] is 0"):
        dungeon.min_health_batch(column, cap=np.arange(200)[::-1])
    with pytest.raises(GridError, match=r"^walls\[0\] has shape"):
        dungeon.min_health_batch(
            column, walls=pa.array([each.T.tolist() for each in walls])
        )


@pytest.mark.parametrize(
    ("second", "pattern"),
    [
        ([[1, None], [2**53 + 1, 0]], r"grids\[1\]\[0\]\[1\] is None"),
        ([[1, 2], None], r"grids\[1\]\[1\] is None"),
        ([[1, 2, 3], [4]], r"grids\[1\]\[1\] has length 1"),
        ([[], []], r"grids\[1\] is empty"),
        ([], r"grids\[1\] is empty"),
        (None, r"grids\[1\] must be"),
    ],
)
def test_a_bad_grid_in_a_column(backend, second, pattern):
    for column in columns_of([[[1, 2], [3, 4]], second, [[1, 2], [3, 4]]]):
        with pytest.raises((GridError, TypeError), match=pattern):
            dungeon.min_health_batch(column)


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("bad", [0.5, np.nan, np.inf, True])
@pytest.mark.parametrize("rules", [{}, {"cap": 9}, {"walls": np.eye(2, 3, 2, bool)}])
def test_a_bad_value_in_a_plane_that_a_stack_shares(backend, question, bad, rules):
    zeros = np.zeros((70, 2, 3), int)
    for shape in (1, 1), (2, 1), (2, 2), (1, 2, 2):
        with pytest.raises(GridError, match=r"^right"):
            batch_call(question, zeros, 5, right=np.full(shape, bad), **rules)()
    plane = np.full((2, 3), bad)
    for grids in np.broadcast_to(plane, zeros.shape), np.full(zeros.shape, bad):
        with pytest.raises(GridError, match=r"^grids\[0\]\[0\]\[0\]"):
            batch_call(question, grids, 5, **rules)()


@pytest.mark.parametrize("question", QUESTIONS)
def test_threads_change_nothing(compiled, started_threads, question):
    grids = np.random.default_rng(53).integers(-9, 5, (3000, 40, 40), "i1")
    limits = {"start": np.arange(3000) // 9, "cap": np.arange(3000) + 1}
    alone = batch_call(question, grids, **limits)()
    assert not started_threads
    assert (batch_call(question, grids, threads=2, **limits)() == alone).all()
    assert started_threads.pop()
    blank = dungeon.NO_ROUTE if question in QUESTIONS[::2] else dungeon.UNREACHED
    grids = grids.reshape(30, 400, 400)
    limits = {"start": np.arange(30) * 20, "cap": np.arange(30) * 20 + 1}
    alone = batch_call(question, grids, **limits)()
    started_threads.clear()
    found = batch_call(question, list(grids), threads=2, **limits)()
    assert (np.array([blank if each is None else each for each in found]) == alone).all()
    assert started_threads


def test_threads_change_no_route(compiled, started_threads):
    grids = np.random.default_rng(58).integers(-9, 5, (3000, 40, 40), "i1")
    alone, shared = (dungeon.best_route_batch(grids, threads=count) for count in (1, 2))
    assert started_threads
    assert (alone.paths() == shared.paths()).all()


def test_on_dask(backend):
    da = pytest.importorskip("dask.array")
    grids, rules = (
        np.random.default_rng(54).integers(-4, 5, (20, 3, 4)),
        every_rule(20, 3, 4),
    )
    results, chunked = expected(grids, **rules), da.from_array(grids, (9, 3, 2))
    with pytest.importorskip("dask").config.set(scheduler="synchronous"):
        check_container(
            batch_call("min_health", chunked, **rules),
            results["min_health"],
            True,
            dungeon.NO_ROUTE,
        )
        check_container(
            batch_call("final_health", chunked, **rules),
            results["final_health"],
            True,
            dungeon.UNREACHED,
        )
        with pytest.raises(ValueError, match=r"^cap\[19\] is 0"):
            dungeon.min_health_batch(chunked, cap=range(19, -1, -1))
    for question in QUESTIONS[2:]:
        with pytest.raises(TypeError, match=f"^{question}_batch does not take a Dask"):
            batch_call(question, chunked, 1)()
    with pytest.raises(TypeError, match=r"^best_route_batch does not take a Dask"):
        dungeon.best_route_batch(chunked)


@pytest.mark.parametrize("gain", [2**31, 2**40, -(2**31), -(2**40)])
def test_a_huge_move_beside_a_small_one(backend, gain):
    grids, right = np.zeros((40, 2, 2), "i4"), np.zeros((40, 2, 1), "i8")
    grids[:, 0, 1], grids[:, 1, 0], right[33, 0] = -9, -5, gain
    check_all(grids, start=7, right=right)
    with pytest.raises(GridError, match=r"^right\[33\]\[0\]\[0\] is nan"):
        dungeon.min_health_batch(grids, right=np.where(right, np.nan, 0))
