"""Asks the library for what the flags want to know about a grid."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from math import inf
from typing import Any, NamedTuple

import dungeon

from .amounts import amounts
from .arguments import Arguments
from .doors import Cell, as_option, is_door, place
from .errors import Refusal
from .read import Grid

Needs = list[list[int | None]]

# In cells. Either table then takes up to about half a gigabyte.
_LARGEST_ARRAY = 1 << 26
_LARGEST_LISTS = 1 << 24
_WORTH_NUMPY = 1 << 20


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
    rules = _rules(grid, arguments)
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


def _rules(grid: Grid, arguments: Arguments) -> dict[str, Any]:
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
    rules = _without(_rules(grid, arguments), "exits", "threads")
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


def off_every_route(
    grid: Grid, arguments: Arguments, rows: Sequence[int], columns: Sequence[int]
) -> set[Cell]:
    """The cells of these rows and columns that no route from --start crosses alive.

    A cell is crossed if the most health that can arrive there meets its need.
    """
    start = arguments.start
    rules = _rules(grid, arguments)
    assert start is not None
    entrances = place(arguments.entrance or [(0, 0)], grid, "--entrance")
    back, forth = _without(rules, "entrances"), _without(rules, "exits", "finish")
    need = _table(partial(dungeon.health_table, **back), grid, dungeon.NO_ROUTE)
    needs = {(i, j): need(i, j) for i in rows for j in columns}
    del need  # One table at a time.
    reach_table = partial(dungeon.reach_table, start=start, **forth)
    reach = _table(reach_table, grid, dungeon.UNREACHED)

    def is_crossed(i: int, j: int, need: int) -> bool:
        arrivals = (
            start if is_door(entrances, i, j) else None,
            reach(i - 1, j) if i else None,
            reach(i, j - 1) if j else None,
        )
        return any(health is not None and health >= need for health in arrivals)

    return {
        cell for cell, need in needs.items() if need is None or not is_crossed(*cell, need)
    }


def _table(call: Callable[[Any], Any], grid: Grid, blank: int) -> Callable[[int, int], Any]:
    """Gives the entries of a table, with None for no route. An array takes less room."""
    size = grid.height * grid.width
    blanks = (blank, inf, -inf)
    if _WORTH_NUMPY < size <= _LARGEST_ARRAY and not isinstance(grid.cells, list):
        with suppress(ImportError, OverflowError, MemoryError):
            array = call(import_module("numpy").asarray(grid.cells))
            return lambda i, j: None if (entry := array.item(i, j)) in blanks else entry
    if size > _LARGEST_LISTS:
        raise MemoryError
    rows = call(_for_lists(grid))
    return lambda i, j: rows[i][j]
