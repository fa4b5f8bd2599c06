"""What one would write in plain Python, for lists."""

from math import inf
from typing import Any, TypeAlias

Lists: TypeAlias = list[list[Any]]


def min_health(grid: Lists) -> int:
    width = len(grid[0])
    row: list[Any] = [inf] * (width + 1)
    row[width - 1] = 1
    for cells in reversed(grid):
        for j in range(width - 1, -1, -1):
            row[j] = max(1, min(row[j], row[j + 1]) - cells[j])
    return row[0]


def with_rules(grid: Lists, walls: Lists, cap: int) -> int:
    width = len(grid[0])
    row: list[Any] = [inf] * (width + 1)
    row[width - 1] = 1
    for i in range(len(grid) - 1, -1, -1):
        cells, blocked = grid[i], walls[i]
        for j in range(width - 1, -1, -1):
            need = max(1, min(row[j], row[j + 1]) - cells[j])
            row[j] = inf if blocked[j] or need > cap else need
    return row[0]


def final_health(grid: Lists, start: int) -> int:
    row: list[Any] = [start] + [-inf] * (len(grid[0]) - 1)
    for cells in grid:
        health = -inf
        for j, cell in enumerate(cells):
            health = max(row[j], health) + cell
            row[j] = health = health if health >= 1 else -inf
    return row[-1]


def health_table(grid: Lists) -> Lists:
    width = len(grid[0])
    row: list[Any] = [inf] * (width - 1) + [1]
    table = []
    for cells in reversed(grid):
        row, need = row.copy(), inf
        for j in range(width - 1, -1, -1):
            row[j] = need = max(1, min(row[j], need) - cells[j])
        table.append(row)
    return table[::-1]


def reach_table(grid: Lists, start: int) -> Lists:
    row: list[Any] = [start] + [-inf] * (len(grid[0]) - 1)
    table = []
    for cells in grid:
        row, health = row.copy(), -inf
        for j, cell in enumerate(cells):
            health = max(row[j], health) + cell
            row[j] = health = health if health >= 1 else -inf
        table.append(row)
    return table


def best_route(grid: Lists) -> tuple[Any, ...]:
    needs = health_table(grid)
    bottom, right = len(grid) - 1, len(grid[0]) - 1
    i = j = 0
    path, health = [(0, 0)], [needs[0][0] + grid[0][0]]
    for _ in range(bottom + right):
        if j == right or (i < bottom and needs[i + 1][j] <= needs[i][j + 1]):
            i += 1
        else:
            j += 1
        path.append((i, j))
        health.append(health[-1] + grid[i][j])
    return needs[0][0], tuple(path), tuple(health)
