"""A batch is many levels and one question: the health of each, or its table."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import prod
from typing import Any

from . import _backend
from ._input import NO_ROUTE, UNREACHED, Batch, Item, Level
from ._input.buffers import NumPyArray
from ._results import (
    LIST_BYTES_PER_VALUE,
    as_entry,
    new_array,
    require_memory,
)
from ._signals import unless_signalled


def answer_all(batch: Batch, is_table: bool, ask: Callable[[Level], object]) -> Any:
    """A stack goes to the backend whole, and anything else is a loop of single calls."""
    solver = _backend.solver
    as_array = batch.has_one_table if is_table else batch.as_array

    def alone(index: int, item: Item) -> object:
        return ask(batch.level(index, item))

    def settle(index: int, result: Any) -> object:
        if result is NotImplemented:
            result = alone(index, batch.item(index))
        if is_table or not as_array:
            return result
        return as_entry(result, batch.is_forwards, "grids", batch.first_index + index)

    if stack := batch.as_stack():
        results = solver.answer_stack(stack, is_table, batch.as_array, settle)
        if results is not NotImplemented:  # The tables of a column are always a list.
            return results if as_array == batch.as_array else list(results)

    size = 8 if batch.as_array else LIST_BYTES_PER_VALUE
    require_memory(size * prod(batch.shape if is_table else batch.shape[:1]))
    if is_table and as_array:
        tables, places = new_array(*batch.shape), count()
        solver.answer_items(
            batch, True, alone, lambda table: tables.__setitem__(next(places), table)
        )
        return tables
    listed: list[Any] = []
    try:
        solver.answer_items(batch, is_table, alone, listed.append)
    except unless_signalled(Exception):
        if as_array:  # An earlier answer may not fit, and that error comes first.
            _as_answers(batch, listed)
        raise
    return _as_answers(batch, listed) if as_array else listed


def _as_answers(batch: Batch, answers: list[int | None]) -> NumPyArray:
    array, forwards = new_array(len(answers)), batch.is_forwards
    array[:] = [
        each
        if each is not None and UNREACHED < each < NO_ROUTE
        else as_entry(each, forwards, "grids", index)
        for index, each in enumerate(answers, batch.first_index)
    ]
    return array
