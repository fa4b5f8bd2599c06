"""The forms of grid that need no NumPy."""

import copy
import ctypes
import mmap
import random
from array import array
from collections import deque
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from operator import index

import pytest

import dungeon
from dungeon import min_health
from support import check_every_call, random_grid, random_moves, random_walls


class Indexed:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


class Row(list):
    pass


class OnlyIndexed:
    def __init__(self, cells):
        self.cells = cells

    def __len__(self):
        return len(self.cells)

    def __getitem__(self, position):
        return self.cells[index(position)]


def each_cell(convert):
    return lambda grid: [[convert(cell) for cell in row] for row in grid]


def each_row(convert):
    return lambda grid: [convert(row) for row in grid]


def as_view(code):
    def convert(grid):
        cells = array(code, [cell for row in grid for cell in row])
        return memoryview(cells.tobytes()).cast(code, (len(grid), len(grid[0])))

    return convert


def as_ctypes(kind):
    def convert(grid):
        return (kind * len(grid[0]) * len(grid))(*map(tuple, grid))

    return convert


FORMS = {
    "tuples": lambda grid: tuple(map(tuple, grid)),
    "deque of deques": lambda grid: deque(map(deque, grid)),
    "list subclasses": lambda grid: Row(map(Row, grid)),
    "bare sequences": each_row(OnlyIndexed),
    "array rows": each_row(lambda row: array("h", row)),
    "view rows": each_row(lambda row: memoryview(array("d", row[::-1]))[::-1]),
    "ctypes rows": each_row(lambda row: (ctypes.c_int * len(row))(*row)),
    "floats": each_cell(float),
    "fractions": each_cell(Fraction),
    "decimals": each_cell(Decimal),
    "__index__": each_cell(Indexed),
    **{f"view of {code}": as_view(code) for code in "bhilqfd"},
    "ctypes long": as_ctypes(ctypes.c_long),
    "ctypes big-endian": as_ctypes(ctypes.c_int32.__ctype_be__),
    "ctypes long double": as_ctypes(ctypes.c_longdouble),
}


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (35, 11)])
@pytest.mark.parametrize("form", FORMS)
def test_forms(backend, form, shape):
    rng = random.Random(3)
    grid, walls = random_grid(rng, *shape, -100, 20), random_walls(rng, *shape)
    check_every_call(grid, FORMS[form](grid))
    given_walls = FORMS[form](each_cell(int)(walls))
    check_every_call(grid, FORMS[form](grid), given_walls, walls=walls)
    check_every_call(grid, grid, given_walls, walls=walls, cap=3000)
    if shape != (1, 1):
        moves = random_moves(rng, *shape)
        forms = {name: FORMS[form](rows) for name, rows in moves.items()}
        check_every_call(grid, forms=forms, **moves)


@pytest.mark.parametrize("shape", [(1, 17000), (17000, 1), (3, 6000), (35, 600), (900, 20)])
@pytest.mark.slow
def test_lists_longer_than_a_block(backend, shape):
    rng = random.Random(4)
    grid = random_grid(rng, *shape)
    check_every_call(grid)
    if min(shape) > 3 and backend != "python":
        walls, moves = random_walls(rng, *shape, 0.02), random_moves(rng, *shape)
        doors = {"entrances": "left", "exits": [(-1, -9), (-3, -1)]}
        check_every_call(grid, list(map(Row, grid)), walls=walls, **moves, **doors)


def test_other_rows(backend):
    Level = IntEnum("Level", {"TRAP": -4})
    assert min_health(iter([[-1, -7, 4], [-3, 2, -6]])) == 9
    assert min_health(range(-3 + i, i) for i in range(2)) == 7
    assert min_health([b"\xff\x00", bytearray(2), [0, Level.TRAP]]) == 1
    assert min_health([[Level.TRAP, -0.0, 1e300, -1e300]]) == 5


def test_inputs_are_not_changed(backend):
    rng = random.Random(5)
    grid, walls = random_grid(rng, 30, 30), random_walls(rng, 30, 30)
    before = copy.deepcopy((grid, walls))
    memory = as_ctypes(ctypes.c_int64)(grid)
    check_every_call(grid, walls=walls)
    check_every_call(grid, memory, walls=walls)
    assert (grid, walls) == before
    assert [list(row) for row in memory] == grid


def test_a_buffer_is_released(backend):
    memory = bytearray(64)
    with memoryview(memory) as whole, whole.cast("b", (8, 8)) as grid:
        check_every_call([[0] * 8] * 8, grid)
    assert min_health([memory] * 400) == 1
    memory.clear()  # This raises while any view of it remains.


def test_a_read_only_mapping(backend, tmp_path):
    path = tmp_path / "grid"
    path.write_bytes(array("i", [-1, -7, 4, -3, 2, -6]))
    with (
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as memory,
    ):
        assert min_health(memoryview(memory).cast("i", (2, 3))) == 9


def test_unusual_forms_of_options_give_the_same_answers(backend, np):
    rows = [[-1, -7, 4], [-3, 2, -6], [5, -9, -2]]
    rules = {"right": [[-1, -2]], "down": [[3, 2, 1]], "cap": 30, "exits": [(2, 1)]}
    for forms in [
        {"right": [-1, -2], "down": (3.0, 2, 1), "cap": 30.0, "exits": {(2, 1)}},
        {"right": np.array([-1, -2]), "down": array("b", [3, 2, 1]), "cap": Decimal(30)},
        {"right": range(-1, -3, -1), "cap": np.float32(30), "exits": np.array([2, -2])},
        {"walls": False, "down": memoryview(array("i", [3, 2, 1]))},
    ]:
        for given in rows, np.array(rows, object), [array("h", row) for row in rows]:
            check_every_call(rows, given, forms=forms, **rules)
    for bad in {"exits": {2, 1}}, {"exits": np.array([True, True])}, {"cap": False}:
        with pytest.raises(TypeError):
            dungeon.min_health(rows, **bad)
