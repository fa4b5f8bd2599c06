"""Dask arrays: in this process on every backend, and on a cluster of two workers."""

import os
import random
import tracemalloc
from functools import partial

import pytest

np = pytest.importorskip("numpy")
da = pytest.importorskip("dask.array")

import dask

import dungeon
from dungeon import GridError
from oracles import simple_table
from support import check_every_call, listed, random_grid, random_walls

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
    with pytest.raises(TypeError, match="would be gathered"):
        dungeon.health_table(chunked(GRID))


@pytest.mark.parametrize("chunks", [((1, 0, 20, 9), -1, -1), (7, 2, 3)])
@pytest.mark.parametrize("is_huge", [False, True])
def test_batches(backend, monkeypatch, chunks, is_huge):
    if is_huge:
        monkeypatch.setattr("dungeon._dask._MOST_CELLS_JOINED", 1)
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
        check_every_call(GRID, chunked(GRID), chunked(WALLS, 16), walls=WALLS, cap=60)
        answers = dungeon.min_health_batch(chunked(stack, 13))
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
