"""Asks the library for what the flags want to know about a grid."""

from typing import Any, NamedTuple

import dungeon

from .amounts import amounts
from .arguments import Arguments
from .doors import as_option
from .errors import Refusal
from .read import Grid

Needs = list[list[int | None]]


class Answer(NamedTuple):
    """None is no route, or not asked for. `headline` comes first, and sets the status."""

    headline: int | None
    min_health: int | None = None
    final_health: int | None = None
    route: dungeon.Route | None = None
    table: Needs | None = None
    play: dungeon.Play | None = None


def solve(grid: Grid, arguments: Arguments) -> Answer:
    cells = grid.cells
    start = arguments.start
    rules = rules_for(grid, arguments)
    least = final = route = table = None
    play = None if arguments.play is None else _play(grid, arguments)
    if arguments.route or arguments.show or arguments.plot:
        if play:
            route = _as_route(play, arguments)
        else:
            given = start if arguments.richest else None
            route = dungeon.best_route(cells, start=given, **rules)
    if route and start is None:
        least = route.start_health
    elif start is None or arguments.json:
        least = dungeon.min_health(cells, **rules)
    if start is not None and (play is None or arguments.json):
        final = dungeon.final_health(cells, start, **rules)
    if arguments.table:
        table = dungeon.health_table(_for_lists(grid), **_without(rules, "entrances"))
    headline = least if start is None else final
    if play:
        headline = play.health[-1] if play.survived else None
    found = headline, least, final, route, table, play
    return Answer(*amounts(found, arguments.decimals))


def rules_for(grid: Grid, arguments: Arguments) -> dict[str, Any]:
    rules = arguments.rules
    if grid.walls is not None:
        rules = {**rules, "walls": grid.walls}
    if arguments.entrance:
        rules = {**rules, "entrances": as_option(arguments.entrance, grid, "--entrance")}
    if arguments.exit:
        rules = {**rules, "exits": as_option(arguments.exit, grid, "--exit")}
    return rules


def _without(rules: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in rules.items() if name not in names}


def _for_lists(grid: Grid) -> Any:
    """Given a view of an array, the library returns lists, which hold any value."""
    return grid.cells if isinstance(grid.cells, list) else memoryview(grid.cells)


def _play(grid: Grid, arguments: Arguments) -> dungeon.Play:
    assert arguments.play is not None
    assert arguments.start is not None
    rules = _without(rules_for(grid, arguments), "exits", "threads")
    [entrance] = rules.pop("entrances", [(0, 0)])
    try:
        return dungeon.play(
            grid.cells, arguments.play, arguments.start, entrance=entrance, **rules
        )
    except dungeon.GridError:
        raise
    except ValueError as error:
        raise Refusal(f"--play: {error}") from None


def _as_route(play: dungeon.Play, arguments: Arguments) -> dungeon.Route | None:
    """The moves as far as they were played, to be printed and drawn as a route is."""
    if not play.path or arguments.play is None or arguments.start is None:
        return None
    moves = arguments.play[: len(play.path) - 1].upper()
    lowest = play.health.index(min(play.health))
    return dungeon.Route(arguments.start, moves, play.path, play.health, lowest)
