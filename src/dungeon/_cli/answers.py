"""Asks the library for what the flags want to know about a grid."""

from __future__ import annotations

from typing import Any, NamedTuple

import dungeon

from .arguments import Arguments
from .read import Grid

Needs = list[list[int | None]]


class Answer(NamedTuple):
    """None is no route, or not asked for."""

    min_health: int | None
    final_health: int | None
    route: dungeon.Route | None
    table: Needs | None


def solve(grid: Grid, arguments: Arguments) -> Answer:
    rules: dict[str, Any] = {
        "walls": grid.walls,
        "floor": arguments.floor,
        "cap": arguments.cap,
        "threads": arguments.threads,
    }
    least = route = final = None
    if arguments.route or arguments.show or arguments.plot:
        route = dungeon.best_route(grid.cells, **rules)
        least = route.start_health if route else None
    elif arguments.start is None or arguments.json:
        least = dungeon.min_health(grid.cells, **rules)
    if arguments.start is not None:
        final = dungeon.final_health(grid.cells, arguments.start, **rules)
    return Answer(least, final, route, _table(grid, rules) if arguments.table else None)


def _table(grid: Grid, rules: dict[str, Any]) -> Needs:
    # Given a view of an array, the library returns lists, which hold needs of any size.
    cells = grid.cells if isinstance(grid.cells, list) else memoryview(grid.cells)
    needs: Needs = dungeon.health_table(cells, **rules)
    return needs


def headline(answer: Answer, arguments: Arguments) -> int | None:
    """The number that is printed first, and that decides the exit status."""
    return answer.min_health if arguments.start is None else answer.final_health
