"""A batch is many levels and one question: the health, the table or the route of each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from math import prod
from typing import Any

from . import _backend, _results
from ._input import NO_ROUTE, UNREACHED, Batch, Item, Level
from ._input.buffers import NumPyArray
from ._results import Finding, Routes, as_entry, new_array


def answer_all(batch: Batch, finding: Finding, ask: Callable[[Level], object]) -> Any:
    """A stack goes to the backend whole, and anything else is a loop of single calls."""
    solver, is_health = _backend.solver, finding is Finding.health
    as_array = batch.as_array if is_health else batch.has_one_table

    def alone(index: int, item: Item) -> object:
        return ask(batch.level(index, item))

    def settle(results: Any, index: int, result: Any) -> None:
        if result is NotImplemented:
            result = alone(index, batch.item(index))
        if isinstance(results, Routes):
            _put_route(results, index, result)
        elif is_health and as_array:
            place = batch.first_index + index
            results[index] = as_entry(result, batch.is_forwards, "grids", place)
        else:
            results[index] = result

    if (as_array or finding is not Finding.route) and (stack := batch.as_stack()):
        results = solver.answer_stack(stack, finding, batch.as_array, settle)
        if results is not NotImplemented:  # The tables of a column are always a list.
            return results if as_array == batch.as_array else list(results)
    if is_health and (results := _answer_by_shape(batch)) is not None:
        for index, item in batch.odd_items():
            settle(results, index, alone(index, item))
        return results

    shape = batch.shape if finding is Finding.table else batch.shape[:1]
    size = 8 if batch.as_array else _results.LIST_BYTES_PER_VALUE
    _results.require_memory(size * prod(shape))
    if as_array and not is_health:
        new = new_array if finding is Finding.table else _results.new_routes
        results = new(*batch.shape)
        put, places = partial(settle, results), count()
        solver.answer_items(batch, finding, alone, lambda each: put(next(places), each))
        return results
    listed: list[Any] = []
    try:
        solver.answer_items(batch, finding, alone, listed.append)
    except (TypeError, ValueError):
        if as_array:  # An earlier answer may not fit, and that error comes first.
            _as_answers(batch, listed)
        raise
    return _as_answers(batch, listed) if as_array else listed


def _answer_by_shape(batch: Batch) -> NumPyArray | None:
    """A column of mixed shapes is a stack for each. None if anything in it is unusual."""
    answers = None
    for members, stack, layers in batch.stacks_by_shape():
        some = _backend.solver.answer_stack(stack, Finding.health, True, None, layers)
        if some is NotImplemented:
            return None
        answers = new_array(len(batch.planes["grids"].data)) if answers is None else answers
        answers[members] = some
    return answers


def _put_route(routes: Routes, index: int, route: Any) -> None:
    start = route and route.start_health
    routes.start_health[index] = as_entry(start, False, "grids", index)
    routes.entrance[index] = routes.moves[index] = -1
    if route:
        routes.entrance[index] = route.path[0]
        routes.moves[index, : len(route.moves)] = [move == "D" for move in route.moves]


def _as_answers(batch: Batch, answers: list[int | None]) -> NumPyArray:
    array, forwards = new_array(len(answers)), batch.is_forwards
    array[:] = [
        each
        if each is not None and UNREACHED < each < NO_ROUTE
        else as_entry(each, forwards, "grids", index)
        for index, each in enumerate(answers, batch.first_index)
    ]
    return array
