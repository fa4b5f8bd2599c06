"""Dask arrays: in this process on every backend, and on a cluster of two workers."""

import os
import random
import tracemalloc
from functools import partial
from importlib.util import find_spec

import pytest

np = pytest.importorskip("numpy")
da = pytest.importorskip("dask.array")

import dask

import dungeon
from dungeon import GridError
from oracles import Level, simple_table
from support import (
    check_every_call,
    listed,
    output_of,
    random_doors,
    random_grid,
    random_moves,
    random_walls,
)

pytestmark = pytest.mark.slow

UNEVEN = (1, 22, 0, 7), (19, 2, 20)
GRID = random_grid(random.Random(14), 30, 41, -9, 7)
WALLS = random_walls(random.Random(15), 30, 41, 0.05)


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def chunked(values, chunks=UNEVEN, dtype=None):
    return da.from_array(np.array(values, dtype), chunks, name=False)


@pytest.mark.parametrize("chunks", [UNEVEN, -1, (7, -1), (-1, 9)])
def test_every_call(backend, chunks):
    grid = chunked(GRID, chunks, "i1")
    check_every_call(GRID, grid)
    check_every_call(GRID, grid, chunked(WALLS, 16), walls=WALLS, floor=-2, cap=60)
    check_every_call(GRID, grid, cap=2)


def cut_at_random(rng, array):
    def sizes(length):
        cuts = sorted(rng.choices(range(length + 1), k=rng.randint(0, 2)))
        return tuple(np.diff([0, *cuts, length]).tolist())

    return da.from_array(array, tuple(map(sizes, array.shape)), name=False, asarray=False)


def random_level(rng):
    """Rules as lists, and the same as arrays, with bad values wherever they are ignored."""
    shape = rng.randint(1, 7), rng.randint(1, 7)
    rules = {"grid": random_grid(rng, *shape, -3, 3), **random_moves(rng, *shape, -2, 1)}
    walls = np.array(random_walls(rng, *shape, rng.choice([0, 0.15])))
    ignored = {"grid": walls, "right": walls[:, 1:] | walls[:, :-1]}
    ignored["down"] = walls[1:] | walls[:-1]
    arrays = {"walls": walls.astype(rng.choice("?dO"))} if walls.any() else {}
    for name, under_walls in ignored.items():
        if not under_walls.size:
            continue
        plain = np.array(rules[name])
        forms = [plain, np.ma.array(plain, mask=under_walls)]
        forms += np.where(under_walls, np.nan, plain), np.where(under_walls, None, plain)
        if name != "grid":
            forms += plain[:1], plain[0], plain[:, :1].astype(float)
        arrays[name] = rng.choice(forms)
        if arrays[name].shape != plain.shape:
            rules[name] = np.broadcast_to(arrays[name], plain.shape).astype(int).tolist()
    for name in "entrances", "exits":
        sides = ["top", "left"] if name == "entrances" else ["bottom", "right"]
        rules[name] = rng.choice([*sides, random_doors(rng, *shape, 3)])
    rules |= {"cap": rng.choice([None, 4, 9]), "floor": rng.choice([1, -2])}
    return rules | ({"walls": walls.tolist()} if walls.any() else {}), arrays


def some_chunked(rng, arrays):
    names = rng.sample(sorted(arrays), rng.randint(1, len(arrays)))
    return arrays | {name: cut_at_random(rng, arrays[name]) for name in names}


@pytest.mark.parametrize("seed", range(8))
def test_doors_and_moves(backend, seed):
    rng = random.Random(f"{backend} {seed}")
    rules, arrays = random_level(rng)
    forms = some_chunked(rng, arrays)
    check_every_call(rules.pop("grid"), forms.pop("grid"), forms=forms, **rules)


def outcome(call, planes):
    try:
        return call(**planes)
    except GridError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(8))
def test_bad_moves_and_walls_are_named_as_in_the_whole_array(backend, seed):
    rng = random.Random(f"{backend} {seed}")
    _, arrays = random_level(rng)
    for name in rng.choices(sorted(arrays), k=3):
        arrays[name] = arrays[name].astype(float)
        arrays[name].flat[rng.randrange(arrays[name].size)] = 0.5
    for call in dungeon.best_route, partial(dungeon.final_health, start=9):
        assert outcome(call, some_chunked(rng, arrays)) == outcome(call, arrays)


def test_moves_that_are_no_numbers(backend):
    for kind, text in ("?", "True"), ("m8[ns]", "1 nanoseconds"), ("U1", "'1'"):
        with pytest.raises(GridError, match=rf"^down\[0\] is {text}; cells must be"):
            dungeon.min_health(chunked(GRID), down=chunked(np.ones(41, kind), 9))


def test_one_gain_for_every_move(backend):
    check_every_call(GRID, chunked(GRID), right=-2, down=2**70, cap=90, exits="bottom")
    assert dungeon.min_health([[0, 0]], right=chunked([-1.0, -2.0], 1).sum()) == 4


def test_only_one_of_the_two_is_chunked(backend):
    check_every_call(GRID, chunked(GRID), walls=WALLS)
    check_every_call(GRID, chunked(GRID), np.array(WALLS), walls=WALLS)
    check_every_call(GRID, GRID, chunked(WALLS), walls=WALLS)


def test_borders_beyond_64_bits(backend):
    grid = [[cell * 2**59 for cell in row] for row in GRID]
    check_every_call(grid, chunked(grid, dtype="i8"))


def test_unknown_chunk_sizes_and_xarray(backend):
    filtered = chunked(GRID, 16)[chunked([True] * 30, 16)]
    check_every_call(GRID, filtered)
    assert np.isnan(filtered.shape[0])
    check_every_call(GRID, pytest.importorskip("xarray").DataArray(chunked(GRID)))


def test_the_grid_is_never_gathered(monkeypatch):
    for name in "compute", "__array__", "__iter__":
        monkeypatch.setattr(da.Array, name, None)
    check_every_call(GRID, chunked(GRID))


def test_errors_are_those_of_the_whole_array(backend):
    grid = np.array(GRID, float)
    grid[5, 40], grid[6, 0], grid[29, 40] = 1.5, np.nan, 0.5
    for call in (
        dungeon.min_health,
        dungeon.best_route,
        partial(dungeon.final_health, start=9),
    ):
        with pytest.raises(GridError, match=r"^grid\[5\]\[40\] is 1\.5; "):
            call(chunked(grid))
    for bad, walls, pattern in [
        (da.zeros(3), None, "must be 2-D"),
        (da.zeros((0, 3)), None, "is empty"),
        (da.zeros((2, 3)), da.zeros((3, 2)), "must match"),
        (da.zeros((2, 2)), [[0, 0], [0]], r"walls\[1\] has length 1"),
    ]:
        with pytest.raises(GridError, match=pattern):
            dungeon.min_health(bad, walls=walls)
    for call in dungeon.health_table, partial(dungeon.reach_table, start=1):
        with pytest.raises(TypeError, match="would be gathered"):
            call(GRID, right=da.zeros(40))
    with pytest.raises(TypeError, match="play does not take a Dask array"):
        dungeon.play(chunked(GRID), "R", 1)
    with pytest.raises(ValueError, match=r"^exits has \(30, 0\)"):
        dungeon.min_health(chunked(GRID), exits=(30, 0))


def test_no_iterator_is_lost_on_the_way_to_dask(backend):
    level = Level(GRID, WALLS, exits=[(20, 20)])
    found = dungeon.min_health(iter(GRID), walls=chunked(WALLS), exits=iter([(20, 20)]))
    assert found == level.min_health(level.health_table())


def test_what_xarray_declares_holds_for_every_chunk(backend):
    xr = pytest.importorskip("xarray")
    filled = chunked(np.where(WALLS, 255, GRID))
    grid = xr.DataArray(filled, dims=("y", "x"), attrs={"_FillValue": 255})
    check_every_call(GRID, grid, grid == 255, walls=WALLS)
    i, j = np.argwhere(WALLS)[0]
    with pytest.raises(GridError, match=rf"^grid\[{i}\]\[{j}\] is masked"):
        dungeon.min_health(grid)
    with pytest.raises(GridError, match="has dims"):
        dungeon.min_health(grid[:, :30], walls=(grid[:, :30] == 255).T)


@pytest.mark.parametrize(
    ("module", "planning"),
    [("dask.array", "True"), ("dask.array", "False"), ("dask_array", "")],
)
def test_each_implementation_of_arrays_is_solved_by_chunks(module, planning):
    if not find_spec(module):
        pytest.skip(f"{module} is not installed")
    code = f"""
        import dask, numpy, dungeon, {module} as da
        dask.config.set(scheduler="synchronous")
        grid, walls = numpy.array({GRID}), numpy.array({WALLS})
        cut, mask = da.from_array(grid, chunks=16), da.from_array(walls, chunks=11)
        stack = grid.reshape(6, 5, 41)
        chunked_stack = da.from_array(stack, chunks=(2, 3, 41))
        halves = cut / 2
        unsized = cut.map_blocks(numpy.negative, chunks=((numpy.nan,) * 2, cut.chunks[1]))
        type(cut).__array__ = type(cut).compute = None

        def answers(grid, walls, stack, halves, unsized):
            yield dungeon.best_route(grid, walls=walls, right=grid[:, 1:])
            yield dungeon.final_health(grid, 99, down=grid[0])
            yield dungeon.min_health_batch(stack).tolist()
            yield dungeon.min_health(unsized)
            try:
                dungeon.min_health(halves)
            except dungeon.GridError as error:
                yield str(error)

        found = list(answers(cut, mask, chunked_stack, halves, unsized))
        print(len(found), found == list(answers(grid, walls, stack, grid / 2, -grid)))
    """
    setting = {"DASK_ARRAY__QUERY_PLANNING": planning} if planning else {}
    assert output_of(code, **setting) == "5 True"


@pytest.mark.parametrize("chunks", [((1, 0, 20, 9), -1, -1), (7, 2, 3)])
@pytest.mark.parametrize("is_huge", [False, True])
def test_batches(backend, monkeypatch, chunks, is_huge):
    if is_huge:
        monkeypatch.setattr("dungeon._dask.batch._MOST_CELLS_JOINED", 1)
    stack, masks = (np.array(each)[:, :20].reshape(30, 4, 5) for each in (GRID, WALLS))
    pairs = zip(stack.tolist(), masks.tolist(), strict=True)
    expected = [simple_table(*pair, cap=20)[0][0] for pair in pairs]
    for grids, walls in [
        (chunked(stack, chunks), chunked(masks, 11)),
        (chunked(stack, chunks), masks.tolist()),
        (stack, chunked(masks, 11)),
    ]:
        answers = dungeon.min_health_batch(grids, walls=walls, cap=20)
        assert (answers.dtype, listed(answers)) == (np.int64, expected)
    stack = stack.astype(float)
    stack[17, 0, 3] = stack[29, 0, 0] = 0.5
    with pytest.raises(GridError, match=r"^grids\[17\]\[0\]\[3\] is 0\.5"):
        dungeon.min_health_batch(chunked(stack, chunks))
    assert dungeon.min_health_batch(da.zeros((0, 2, 2))).shape == (0,)
    with pytest.raises(GridError, match="must be 3-D"):
        dungeon.min_health_batch(da.zeros((2, 2)))


def test_batches_with_moves_and_shared_planes(backend):
    rng = np.random.default_rng(3)
    stack, right = rng.integers(-9, 9, (9, 4, 5)), rng.integers(-3, 2, (9, 4, 4))
    down, walls = rng.integers(-3, 2, (3, 1)), np.eye(4, 5, 2, bool)
    rules = {"walls": walls.tolist(), "down": down.tolist(), "exits": "bottom", "cap": 30}
    levels = map(lambda g, r: Level(g, right=r, **rules), stack.tolist(), right.tolist())
    expected = [level.min_health(level.health_table()) for level in levels]
    for grids, planes in [
        (chunked(stack, (4, 4, 5)), {"right": right}),
        (chunked(stack, 3), {"right": chunked(right, 2), "down": chunked(down[None], 2)}),
        (stack, {"right": chunked(right, 2), "walls": chunked(walls, 2)}),
        (stack.tolist(), {"right": chunked(right, -1)}),
        ([chunked(grid, -1) for grid in stack], {"right": right.tolist()}),
    ]:
        answers = dungeon.min_health_batch(grids, **rules | planes)
        assert isinstance(answers, list) == isinstance(grids, list)
        assert listed(answers) == expected

    grids, right = chunked(stack, (4, 4, 5)), right.astype(float)
    right[8, 1, 2] = 0.5
    for moves, name in (right, r"\[8\]\[1\]\[2\]"), (right[8], r"\[1\]\[2\]"):
        with pytest.raises(GridError, match=f"^right{name} is 0.5"):
            dungeon.min_health_batch(grids, right=moves)
    stack[6, 0, 0] = -(2**63)
    with pytest.raises(OverflowError, match=r"^grids\[6\] needs"):
        dungeon.min_health_batch(chunked(stack, (4, 4, 5)))


@pytest.mark.parametrize("resize", [lambda b: b.repeat(4, -1), lambda b: b[..., 1:]])
def test_a_chunk_that_is_not_its_declared_shape(backend, resize):
    for call, shape in (
        (dungeon.min_health, (200, 200)),
        (dungeon.min_health_batch, (2, 9, 9)),
    ):
        grid = da.full(shape, -1, chunks=100)
        with pytest.raises(GridError, match="but its Dask array says"):
            call(grid.map_blocks(resize, meta=grid._meta))


def test_chunks_that_change_between_passes(backend):
    seen = set()

    def walls_the_second_time(block, block_id=None):
        is_wall = block_id in seen
        seen.add(block_id)
        return np.full(block.shape, is_wall)

    grid = chunked(GRID, 16)
    walls = grid.map_blocks(walls_the_second_time, meta=np.empty((0, 0), bool))
    with pytest.raises(GridError, match="changed during the call"):
        dungeon.best_route(grid, walls=walls)


@pytest.mark.parametrize("start", [{}, {"start": 1000}])
def test_cells_that_change_between_passes(backend, start):
    seen = set()

    def harder_the_second_time(block, block_id=None):
        loss = block_id in seen
        seen.add(block_id)
        return block - 5 * loss

    grid = chunked(GRID, 16).map_blocks(harder_the_second_time, meta=np.empty((0, 0), int))
    with pytest.raises(GridError, match="changed during the call"):
        dungeon.best_route(grid, **start)


def test_an_array_beside_a_dask_one_is_not_copied(compiled):
    grid = da.full((3000, 3000), -1, dtype="i1", chunks=500)
    cells = memoryview(bytes(grid.size)).cast("b", grid.shape)
    tracemalloc.start()
    try:
        assert dungeon.min_health(grid, walls=cells) == 6000
        assert tracemalloc.get_traced_memory()[1] < grid.size / 2
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_on_a_cluster(client):
    stack = np.array(GRID).reshape(30, 1, 41)
    with dask.config.set(scheduler=client):
        rules = {"walls": WALLS, "cap": 60, "entrances": "top", "down": GRID[1:]}
        check_every_call(GRID, chunked(GRID, 21), chunked(WALLS, 16), **rules)
        answers = dungeon.min_health_batch(chunked(stack, 13), walls=[[0] * 41])
    assert answers.tolist() == [simple_table([row])[0][0] for row in GRID]


def test_a_worker_stopped_part_way(client, tmp_path):
    marker, home = tmp_path / "stopped", os.getpid()

    def stop_once(block, block_id=None):
        assert os.getpid() != home
        if block_id == (1, 1) and not marker.exists():
            marker.touch()
            os._exit(1)
        return block

    grid = chunked(GRID, 11).map_blocks(stop_once, meta=np.empty((0, 0), int))
    with dask.config.set(scheduler=client):
        check_every_call(GRID, grid)
    assert marker.exists()
