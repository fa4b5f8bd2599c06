"""An answer as lines of text, or as one line of JSON."""

import json
from collections.abc import Iterator

import dungeon

from ..answers import Answer, Needs
from ..arguments import Arguments
from ..read import Grid

NO_ROUTE = "no route"


def as_json(grid: Grid, answer: Answer, arguments: Arguments, path: str) -> str:
    fields: dict[str, object] = {"file": path} if len(arguments.files) > 1 else {}
    fields["shape"] = [grid.height, grid.width]
    fields["min_health"] = answer.min_health
    if arguments.start is not None:
        fields["final_health"] = answer.final_health
    if arguments.route:
        fields["route"] = answer.route and vars(answer.route)
    if arguments.table:
        fields["table"] = answer.table
    if answer.play:
        fields["play"] = vars(answer.play)
    return json.dumps(fields)


def headline(answer: Answer) -> str:
    if answer.headline is not None:
        return str(answer.headline)
    if answer.play is None:
        return NO_ROUTE
    if not answer.play.path:
        return "dies at the start, which is below the floor"
    row, column = answer.play.path[-1]
    return f"dies at row {row}, column {column}, with health {answer.play.health[-1]}"


def details(answer: Answer, arguments: Arguments) -> Iterator[str]:
    if arguments.route and (route := answer.route):
        yield f"moves: {route.moves}".rstrip()
        yield f"health: {route.start_health} -> {' '.join(map(str, route.health))}"
        yield f"tightest: {describe_tightest(route)}"
        if caption := other_route(answer, arguments, "prints"):
            yield f"printed: {caption}"
    if answer.table:
        yield from _table_lines(answer.table)


def other_route(answer: Answer, arguments: Arguments, verb: str) -> str:
    """Which route is shown, if the first line of the answer is about another; or ""."""
    is_from_start = arguments.richest or answer.play
    if not answer.route or arguments.start is None or is_from_start:
        return ""
    return f"the route that needs the least; --richest {verb} the one from --start"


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
