"""What one would write without this package. None of it checks for overflow."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numba import njit

Array: TypeAlias = np.ndarray[Any, Any]
FAR = 2**62


def python_loop(grid: list[list[int]]) -> int:
    width = len(grid[0])
    row: list[Any] = [float("inf")] * (width + 1)
    row[width - 1] = 1
    for cells in reversed(grid):
        for j in range(width - 1, -1, -1):
            row[j] = max(1, min(row[j], row[j + 1]) - cells[j])
    return row[0]


def numpy_diagonals(grid: Array) -> int:
    height, width = grid.shape
    needs = np.full(height + 1, FAR)
    needs[height - 1] = 1
    mirrored = grid[:, ::-1]
    for diagonal in range(height + width - 2, -1, -1):
        top, stop = max(0, diagonal - width + 1), min(height, diagonal + 1)
        ahead = np.minimum(needs[top:stop], needs[top + 1 : stop + 1])
        ahead -= mirrored.diagonal(width - 1 - diagonal)
        np.maximum(ahead, 1, out=needs[top:stop])
    return int(needs[0])


@njit(inline="always")
def _single_row(grid: Array, row: Array) -> int:
    height, width = grid.shape
    row[:] = FAR
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            row[j] = need = max(1, min(row[j], need) - np.int64(grid[i, j]))
    return row[0]


@njit
def numba_loop(grid: Array) -> int:
    return _single_row(grid, np.empty(grid.shape[1], np.int64))


@njit
def numba_batch(grids: Array) -> Array:
    answers, row = np.empty(len(grids), np.int64), np.empty(grids.shape[2], np.int64)
    for index in range(len(grids)):
        answers[index] = _single_row(grids[index], row)
    return answers


@njit
def numba_with_rules(grid: Array, walls: Array, cap: int) -> int:
    height, width = grid.shape
    row = np.full(width, FAR)
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            need = max(1, min(row[j], need) - grid[i, j])
            row[j] = need = FAR if walls[i, j] or need > cap else need
    return row[0]


@njit
def numba_final_health(grid: Array, start: int) -> int:
    height, width = grid.shape
    row = np.full(width, -FAR)
    row[0] = start
    for i in range(height):
        health = -FAR
        for j in range(width):
            health = max(row[j], health) + grid[i, j]
            row[j] = health = -FAR if health < 1 else health
    return row[width - 1]


@njit
def _fill_table(grid: Array, table: Array) -> None:
    height, width = grid.shape
    row = np.full(width, FAR)
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            table[i, j] = row[j] = need = max(1, min(row[j], need) - grid[i, j])


def numba_table(grid: Array) -> Array:
    table = np.empty(grid.shape, np.int64)  # NumPy's own allocation asks for huge pages.
    _fill_table(grid, table)
    return table


@cache
def _c_function(name: str) -> Callable[..., int]:
    with tempfile.TemporaryDirectory() as folder:
        library, source = Path(folder, "peer.so"), Path(__file__).with_name("peer.c")
        compiler = os.environ.get("CC", "cc")
        subprocess.run(
            [compiler, "-O3", "-shared", "-fPIC", source, "-o", library], check=True
        )
        function = ctypes.CDLL(str(library))[name]
    function.restype = ctypes.c_int64
    function.argtypes = [ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p]
    return function


def c_loop(grid: Array) -> int:
    """For a grid in C order."""
    row = np.empty(grid.shape[1], np.int64)
    return _c_function(f"solve_{grid.dtype}")(
        grid.ctypes.data, *grid.shape, row.ctypes.data
    )
