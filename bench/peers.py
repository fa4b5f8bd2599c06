"""What one would write with Numba or NumPy, with no more arguments than it needs.

On a small grid those are much of the cost, so these stand beside the general `loops`.
"""

import platform
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, TypeAlias

import llvmlite.binding as llvm
import numpy as np
from numba import njit

from measure import Array, Call, Walk

FAR = 2**62
UNREACHED = -(2**63)

# Numba turns min and max into branches on x86. Those win while the processor remembers
# the grid from the last call, and lose badly otherwise. So each peer is built with and
# without them, and the faster build counts.
Builds: TypeAlias = list[Callable[..., Any]]


def compiled(function: Any) -> Builds:
    twin = FunctionType(function.__code__, function.__globals__)
    twin.__qualname__ += "_without_branches"  # It names the file of Numba's cache.
    return [njit(cache=True)(each) for each in (function, twin)]


def ready(peer: Builds, *arguments: object) -> Builds:
    """Both builds of a peer, compiled for arguments like these."""
    if platform.machine() not in ("x86_64", "AMD64"):
        return peer[:1]
    for build, has_branches in zip(peer, ("true", "false"), strict=True):
        llvm.set_option("", f"-x86-cmov-converter={has_branches}")
        build(*arguments)
    return peer


def numba(peer: Builds, *arguments: object) -> list[Call]:
    return [partial(build, *arguments) for build in ready(peer, *arguments)]


@compiled
def min_health(grid: Array) -> int:
    height, width = grid.shape
    row = np.full(width, FAR)
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            row[j] = need = max(1, min(row[j], need) - np.int64(grid[i, j]))
    return row[0]


@compiled
def with_rules(grid: Array, walls: Array, cap: int) -> int:
    height, width = grid.shape
    row = np.full(width, FAR)
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            need = max(1, min(row[j], need) - grid[i, j])
            row[j] = need = FAR if walls[i, j] or need > cap else need
    return row[0]


@compiled
def two_sequences(right: Array, down: Array) -> int:
    """The best interleaving of two sequences of gains. It knows that the cells are 0."""
    row = np.ones(len(right) + 1, np.int64)
    for j in range(len(right) - 1, -1, -1):
        row[j] = max(1, row[j + 1] - right[j])
    for gain in down[::-1]:
        row[-1] = need = max(1, row[-1] - gain)
        for j in range(len(right) - 1, -1, -1):
            row[j] = need = max(1, min(row[j] - gain, need - right[j]))
    return row[0]


@compiled
def final_health(grid: Array, start: int) -> int:
    height, width = grid.shape
    row = np.full(width, -FAR)
    row[0] = start
    for i in range(height):
        health = -FAR
        for j in range(width):
            health = max(row[j], health) + grid[i, j]
            row[j] = health = -FAR if health < 1 else health
    return row[width - 1]


@compiled
def _fill_needs(grid: Array, table: Array) -> None:
    height, width = grid.shape
    row = np.full(width, FAR)
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            table[i, j] = row[j] = need = max(1, min(row[j], need) - grid[i, j])


@compiled
def _fill_reach(grid: Array, start: int, table: Array) -> None:
    height, width = grid.shape
    row = np.full(width, -FAR)
    row[0] = start
    for i in range(height):
        health = -FAR
        for j in range(width):
            health = max(row[j], health) + grid[i, j]
            table[i, j] = UNREACHED if health < 1 else health
            row[j] = health = -FAR if health < 1 else health


# NumPy allocates the tables: it asks for huge pages, and Numba does not.
def _needs(fill: Callable[..., None], grid: Array) -> Array:
    table = np.empty(grid.shape, np.int64)
    fill(grid, table)
    return table


def _reach(fill: Callable[..., None], grid: Array, start: int) -> Array:
    table = np.empty(grid.shape, np.int64)
    fill(grid, start, table)
    return table


health_table: Builds = [partial(_needs, fill) for fill in _fill_needs]
reach_table: Builds = [partial(_reach, fill) for fill in _fill_reach]


@compiled
def _safest_route(grid: Array) -> tuple[int, list[Any], list[int]]:
    height, width = grid.shape
    goes_down, row = np.empty(grid.shape, np.bool_), np.full(width, FAR)
    row[width - 1] = 1
    for i in range(height - 1, -1, -1):
        need = FAR
        for j in range(width - 1, -1, -1):
            goes_down[i, j] = row[j] <= need
            row[j] = need = max(1, min(row[j], need) - grid[i, j])
    i = j = 0
    path, health = [(0, 0)], [row[0] + grid[0, 0]]
    for _ in range(height + width - 2):
        i, j = (i + 1, j) if goes_down[i, j] else (i, j + 1)
        path.append((i, j))
        health.append(health[-1] + grid[i, j])
    return row[0], path, health


@compiled
def _richest_route(grid: Array, start: int) -> tuple[int, list[Any], list[int]]:
    height, width = grid.shape
    comes_down, row = np.empty(grid.shape, np.bool_), np.full(width, -FAR)
    row[0] = start
    for i in range(height):
        held = -FAR
        for j in range(width):
            comes_down[i, j] = row[j] >= held
            held = max(row[j], held) + grid[i, j]
            row[j] = held = -FAR if held < 1 else held
    i, j = height - 1, width - 1
    path, health = [(i, j)], [row[j]]
    for _ in range(height + width - 2):
        health.append(health[-1] - grid[i, j])
        i, j = (i - 1, j) if comes_down[i, j] else (i, j - 1)
        path.append((i, j))
    path.reverse()
    health.reverse()
    return start, path, health


def _as_tuples(find: Callable[..., Any], *arguments: object) -> Walk:
    start, path, health = find(*arguments)
    return start, tuple(path), tuple(health)


best_route: Builds = [partial(_as_tuples, find) for find in _safest_route]
richest_route: Builds = [partial(_as_tuples, find) for find in _richest_route]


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
