"""`min_health_batch`."""

import random
from array import array
from itertools import compress, product

import pytest

from dungeon import NO_ROUTE, UNREACHED, GridError, final_health_batch, min_health_batch
from oracles import Level, brute_min_health, searched_min_health, simple_table
from support import CLASSIC, NINE, listed, random_grid, random_moves, random_walls


def expected(grids, walls=None, **rules):
    masks = [None] * len(grids) if walls is None else walls
    pairs = zip(grids, masks, strict=True)
    return [simple_table(grid, mask, **rules)[0][0] for grid, mask in pairs]


def test_grids_of_mixed_shapes(backend):
    rng = random.Random(10)
    shapes = [(rng.randint(1, 20), rng.randint(1, 20)) for _ in range(40)]
    grids = [random_grid(rng, *shape, -9, 9) for shape in shapes]
    walls = [random_walls(rng, *shape) for shape in shapes]
    assert min_health_batch(iter(grids)) == list(map(searched_min_health, grids))
    answers = min_health_batch(grids, walls=walls, floor=0, cap=15)
    assert answers == expected(grids, walls, floor=0, cap=15)
    assert None in answers


def test_a_buffer_without_numpy_gives_a_list(backend):
    cells = array("q", [-1, -2, -(2**63), -1] * 20)
    answers = min_health_batch(memoryview(cells).cast("B").cast("q", (40, 1, 2)))
    assert answers == [4, 2**63 + 2] * 20


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 9), (9, 1), (3, 3), (8, 8), (5, 17), (2, 129)]
)
@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "f4"])
def test_stacks(backend, np, dtype, shape):
    from layouts import LAYOUTS

    rng = random.Random(f"{dtype} {shape}")
    grids = [random_grid(rng, *shape, -9, 6) for _ in range(67)]
    walls = [random_walls(rng, *shape, 0.03) for _ in grids]
    plain, ruled = expected(grids), expected(grids, walls, floor=-2, cap=20)
    stack, masks = np.array(grids, dtype), np.array(walls)
    for count in 1, 15, 16, 17, 32, 33:
        assert min_health_batch(stack[:count]).tolist() == plain[:count]
    for layout in [np.copy] if backend == "python" else LAYOUTS.values():
        answers = min_health_batch(layout(stack))
        assert (answers.dtype, answers.tolist()) == (np.int64, plain)
        for mask in masks, layout(masks.astype("u1")), walls:
            answers = min_health_batch(layout(stack), walls=mask, floor=-2, cap=20)
            assert listed(answers) == ruled


@pytest.mark.parametrize("shape", [(1, 1), (4, 4), (3, 9), (2, 130)])
@pytest.mark.parametrize("count", [1, 4, 35])
def test_planes_are_one_per_grid_or_shared(backend, np, count, shape):
    rng = random.Random(27)
    grids = [random_grid(rng, *shape, -9, 6) for _ in range(count)]
    each = [
        {"walls": random_walls(rng, *shape, 0.02), **random_moves(rng, *shape)}
        for _ in grids
    ]
    names = [name for name, plane in each[0].items() if isinstance(plane, list)]
    for is_shared in product([False, True], repeat=len(names)):
        shared = {name: each[0][name] for name in compress(names, is_shared)}
        doors = {"entrances": "left", "exits": [(0, -1), (-1, -1)]} if is_shared[0] else {}
        answers = []
        for grid, own in zip(grids, each, strict=True):
            rules = {**{name: own[name] for name in names}, **shared}
            needs = simple_table(grid, **rules, **doors)
            answers.append(Level(grid, **doors).min_health(needs))
        lists = {**{name: [own[name] for own in each] for name in names}, **shared}
        arrays = {name: np.array(plane) for name, plane in lists.items()}
        for given, planes in product([grids, np.array(grids, "i2")], [lists, arrays]):
            assert listed(min_health_batch(given, **planes, **doors)) == answers


@pytest.mark.parametrize("doors", [{"entrances": "top"}, {"exits": (2, 1)}], ids=str)
def test_a_stack_with_doors(backend, np, doors):
    grids = np.random.default_rng(35).integers(-9, 5, (40, 4, 4))
    answers = [brute_min_health(grid, **doors) for grid in grids.tolist()]
    assert min_health_batch(grids, **doors).tolist() == answers


@pytest.mark.parametrize("threads", [1, 2])
def test_a_bad_cell_is_named_before_a_later_grid_that_is_no_grid(backend, np, threads):
    with pytest.raises(GridError, match=r"^grids\[1\]\[0\]\[0\] is 0\.5"):
        min_health_batch([NINE, np.array([[0.5]]), 7], threads=threads)


def test_moves_broadcast_over_a_batch(backend, np):
    grids, row = np.random.default_rng(30).integers(-9, 9, (20, 3, 3)), [-3, 2**40]
    answers = expected(grids.tolist(), right=row)
    for given in grids, grids.tolist(), memoryview(grids):
        for right in [row], [[row]], [[row]] * 20:
            for form in right, np.array(right), np.array(right, "f8"):
                assert listed(min_health_batch(given, right=form)) == answers
    assert min_health_batch(grids[:, :, :1], right=[[5]]).tolist() == expected(
        grids[:, :, :1].tolist()
    )


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_move_of_one_axis_is_refused_at_every_size(backend, np, count):
    stack, gains = np.zeros((count, 2, 3), int), [-1, -20, -3][:count]
    forms = list, tuple, iter, np.array, np.float32, lambda gains: array("q", gains)
    for grids, form in product([stack, stack.tolist(), memoryview(stack)], forms):
        with pytest.raises(GridError, match=r"^right has one .*\(k, 1, 1\).*\(1, n - 1\)"):
            min_health_batch(grids, right=form(gains))
        with pytest.raises(GridError, match=r"^down has one .*\(k, 1, 1\).*\(1, n\)"):
            min_health_batch(grids, down=form(gains))
    for_each = min_health_batch(stack, right=np.reshape(gains, (-1, 1, 1)))
    assert for_each.tolist() == [1 - 2 * gain for gain in gains]
    assert min_health_batch(stack, right=[[-1, -20]]).tolist() == [22] * count
    assert min_health_batch([[[-1]]] * count, right=[], down=[]) == [2] * count


def test_options_that_can_be_read_only_once(backend):
    exits, downs = iter([(0, 1), (1, 0)]), ([[-loss]] for loss in range(3))
    assert min_health_batch([NINE] * 3, exits=exits, down=downs) == [5, 6, 7]


def test_a_shared_mask_hides_values_in_every_grid(backend, np):
    grids, walls = np.full((20, 2, 2), -1.0), [[0, 1], [0, 0]]
    grids[:, 0, 1] = np.nan
    for given in grids, np.ma.masked_invalid(grids), grids.tolist():
        for mask in walls, np.array(walls, bool), np.array(walls, "f4"):
            assert (
                listed(min_health_batch(given, walls=mask, right=[[None], [-1]]))
                == [5] * 20
            )
        with pytest.raises(GridError, match=r"^walls\[0\]\[1\] is 2"):
            min_health_batch(given, walls=[[0, 2], [0, 0]])
        with pytest.raises(GridError, match=r"^grids\[0\]\[0\]\[1\] is (nan|masked)"):
            min_health_batch(given, walls=np.zeros((2, 2), bool))
    with pytest.raises(GridError, match=r"^right.* is True"):
        min_health_batch(np.zeros((20, 2, 2)), right=np.ones((20, 2, 1), bool))


def test_bad_planes_are_named_by_their_own_index(backend, np):
    grids, right = np.zeros((40, 2, 3), "i4"), np.zeros((40, 2, 2))
    right[33, 1, 0] = 0.5
    for given in grids, grids.tolist():
        for plane, pattern in [
            (right, r"right\[33\]\[1\]\[0\] is 0\.5"),
            (right.tolist(), r"right\[33\]\[1\]\[0\] is 0\.5"),
            (right[33], r"right\[1\]\[0\] is 0\.5"),
            (right[33].tolist(), r"right\[1\]\[0\] is 0\.5"),
            (right[33:34], r"right\[0\]\[1\]\[0\] is 0\.5"),
            (right[:20], "right"),
            (grids, "right"),
        ]:
            with pytest.raises(GridError, match="^" + pattern):
                min_health_batch(given, right=plane)


def test_huge_values_among_the_rest(backend, np):
    stack = np.random.default_rng(11).integers(-9, 9, (200, 4, 4))
    stack[17] *= 2**40
    stack[90, 0, :2] = 2**63 - 1, -(2**63)
    stack[150, 3] = 0, -(2**63), 2**62, 0
    answers = expected(stack.tolist())
    assert min_health_batch(stack).tolist() == answers
    assert min_health_batch(list(stack)) == answers
    huge = min_health_batch(memoryview(stack), floor=2**70)
    assert huge == [answer - 1 + 2**70 for answer in answers]


@pytest.mark.parametrize("high", [0, 1, -1, -2, 2**15, 2**16, -(2**16), 2**29, -(2**29)])
def test_an_int64_is_not_mistaken_for_one_of_its_halves(backend, np, high):
    grids = np.random.default_rng(11).integers(-9, 6, (9, 3, 8))
    for k, low in enumerate(
        [0, 5, 2**15 - 1, 2**15, 2**16, 2**31, 2**32 - 2**15, 2**32 - 5]
    ):
        changed = grids.copy()
        changed[k, 0, 0] = changed[k, 1, k] = (high << 32) + low
        for rules in {}, {"cap": 30}:
            answers = min_health_batch(changed, **rules)
            assert listed(answers) == expected(changed.tolist(), **rules)
        levels = map(Level, changed.tolist())
        left = [level.final_health(level.reach_table(20)) for level in levels]
        assert final_health_batch(changed, 20).tolist() == [x or UNREACHED for x in left]


def test_a_masked_stack(backend, np):
    stack = np.ma.masked_equal(np.random.default_rng(17).integers(-9, 9, (40, 4, 4)), 0)
    walls = stack.mask.copy()
    answers = listed(min_health_batch(stack, walls=walls))
    assert answers == expected(stack.data.tolist(), walls.tolist())
    stack[30, 1, 2], walls[30, 1, 2] = np.ma.masked, False
    with pytest.raises(GridError, match=r"^grids\[30\]\[1\]\[2\] is masked"):
        min_health_batch(stack, walls=walls)


def test_an_answer_that_no_array_holds(backend, np):
    stack = np.zeros((40, 1, 1), "i8")
    stack[20] = 3 - 2**63
    assert min_health_batch(stack)[20] == NO_ROUTE - 1
    stack[30] = stack[35] = 2 - 2**63
    with pytest.raises(OverflowError, match=r"^grids\[30\].*pass lists"):
        min_health_batch(stack)


def test_an_iterator_may_refill_one_buffer(backend, np):
    def refilled():
        grid = np.empty((9, 9), "i4")
        for loss in range(20):
            grid[:] = -loss
            yield grid

    assert min_health_batch(refilled(), threads=2) == [17 * loss + 1 for loss in range(20)]


def test_empty_batches(backend, np):
    assert min_health_batch([]) == min_health_batch(iter(()), walls=[]) == []
    for empty in np.zeros((0, 3, 3), "i4"), np.array([]):
        answers = min_health_batch(empty)
        assert (answers.shape, answers.dtype) == ((0,), np.int64)


def test_an_error_names_the_first_bad_grid(backend, np):
    stack = np.zeros((200, 2, 5))
    stack[17, 0, 3], stack[18, 0, 0], stack[190, 1, 1] = 1.5, np.nan, 0.5
    for grids in stack, list(stack), stack.tolist(), memoryview(stack):
        with pytest.raises(GridError, match=r"^grids\[17\]\[0\]\[3\] is 1\.5; "):
            min_health_batch(grids)
    with pytest.raises(GridError, match=r"^walls\[17\]\[0\]\[3\] is 3; "):
        min_health_batch(np.zeros_like(stack), walls=(stack == 1.5) * 3)


@pytest.mark.parametrize(
    ("grids", "walls", "error", "pattern"),
    [
        ([NINE, []], None, GridError, r"grids\[1\] is empty"),
        (CLASSIC, None, GridError, r"grids\[0\]\[0\] is -2; a grid must be 2-D"),
        ([NINE, 7], None, TypeError, r"grids\[1\] must be"),
        ([[[0]], [[0]]], [[[0]]], GridError, r"walls\[1\] is missing"),
        ([[[0]]], [[[0]], [[0]]], GridError, r"grids\[1\] is missing"),
        ([NINE], [[[0]]], GridError, r"walls\[0\] has shape \(1, 1\)"),
        (memoryview(b"1234").cast("b", (2, 2)), None, GridError, "a batch must be 3-D"),
        (7, None, TypeError, "grids must be"),
    ],
)
def test_bad_batches(backend, grids, walls, error, pattern):
    with pytest.raises(error, match=pattern):
        min_health_batch(grids, walls=walls)
