"""An answer as lines of text, or as one line of JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator

import dungeon

from ..answers import Answer, Needs, headline
from ..arguments import Arguments
from ..read import Grid

NO_ROUTE = "no route"


def as_json(grid: Grid, answer: Answer, arguments: Arguments) -> str:
    fields: dict[str, object] = {
        "shape": [grid.height, grid.width],
        "min_health": answer.min_health,
    }
    if arguments.start is not None:
        fields["final_health"] = answer.final_health
    if arguments.route:
        fields["route"] = answer.route and _route_fields(answer.route)
    if arguments.table:
        fields["table"] = answer.table
    return json.dumps(fields)


def _route_fields(route: dungeon.Route) -> dict[str, object]:
    import dataclasses  # Slow to import, and only a route needs it.

    return {field.name: getattr(route, field.name) for field in dataclasses.fields(route)}


def as_text(answer: Answer, arguments: Arguments) -> Iterator[str]:
    number = headline(answer, arguments)
    yield NO_ROUTE if number is None else str(number)
    if arguments.route and (route := answer.route):
        yield f"moves: {route.moves}".rstrip()
        yield f"health: {route.start_health} -> {' '.join(map(str, route.health))}"
        yield f"tightest: {describe_tightest(route)}"
    if answer.table:
        yield from _table_lines(answer.table)


def describe_tightest(route: dungeon.Route) -> str:
    row, column = route.path[route.tightest]
    return f"health {route.health[route.tightest]} at row {row}, column {column}"


def cell_text(cell: int | None) -> str:
    return "X" if cell is None else str(cell)


def _table_lines(table: Needs) -> Iterator[str]:
    widths = [
        max(map(len, map(cell_text, set(column)))) for column in zip(*table, strict=True)
    ]
    for row in table:
        yield " ".join(map(str.rjust, map(cell_text, row), widths))
