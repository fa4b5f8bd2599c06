"""A batch is many levels and one question: the health, the table or the route of each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from math import prod
from typing import Any, TypeAlias

from . import _backend, _results
from ._input import NO_ROUTE, UNREACHED, Batch, Item, Level, Stack
from ._input.buffers import NumPyArray
from ._results import Finding, Route, Routes, as_entry, new_array

Result: TypeAlias = Any  # A health, a table or a route, or else a list or arrays of them.


def answer_all(finding: Finding, batch: Batch, ask: Callable[[Level], object]) -> object:
    """A stack goes to the solver whole, and anything else is a loop of single calls."""
    question = _Question(batch, finding, ask)
    results = NotImplemented
    if stack := batch.as_stack():
        results = question.of_stack(stack)
    elif finding is Finding.health and batch.as_array:
        results = question.of_each_shape()
    return question.of_each_grid() if results is NotImplemented else results


class _Question:
    """The ways to ask about a batch. The first two give NotImplemented if they cannot."""

    def __init__(self, batch: Batch, finding: Finding, ask: Callable[[Level], object]):
        self.batch = batch
        self.finding = finding
        self.ask = ask
        self.as_array = batch.as_array if finding is Finding.health else batch.has_one_table

    def of_stack(self, stack: Stack) -> Result:
        if self.finding is Finding.route and not self.as_array:
            return NotImplemented  # The solver makes `Routes`, but no list of `Route`.
        solved = _backend.solver.answer_stack(stack, self.finding, self.batch.as_array)
        if solved is None:
            return NotImplemented
        results, unsolved = solved
        for index in unsolved:
            self._put(results, index, self._as_single_call(index, self.batch.item(index)))
        if self.batch.as_array and not self.as_array:
            return list(results)  # The tables of a column are a list of arrays.
        return results

    def of_each_shape(self) -> Result:
        """A column of mixed shapes is a stack for each shape."""
        answers: Result = NotImplemented
        others = self.batch.odd_grids()
        for members, stack in self.batch.stacks():
            solved = _backend.solver.answer_stack(stack, Finding.health, True)
            if solved is None:
                return NotImplemented
            if answers is NotImplemented:
                answers = new_array(len(self.batch.planes["grids"].data))
            answers[members] = solved.results
            others += [int(members[k]) for k in solved.unsolved]
        if answers is not NotImplemented:
            for index, item in self.batch.items_at(sorted(others)):
                self._put(answers, index, self._as_single_call(index, item))
        return answers

    def of_each_grid(self) -> Result:
        batch = self.batch
        finding = self.finding
        shape = batch.shape if finding is Finding.table else batch.shape[:1]
        size = 8 if batch.as_array else _results.LIST_BYTES_PER_VALUE
        _results.require_memory(size * prod(shape))
        answer_items = partial(_backend.solver.answer_items, batch, finding, self._opened)

        if self.as_array and finding is not Finding.health:
            new = new_array if finding is Finding.table else _results.new_routes
            results = new(*batch.shape)
            indices = count()
            answer_items(lambda result: self._put(results, next(indices), result))
            return results

        listed: list[Result] = []
        try:
            answer_items(listed.append)
        except (TypeError, ValueError):
            if self.as_array:  # An earlier answer may not fit, and that error comes first.
                self._as_answers(listed)
            raise
        return self._as_answers(listed) if self.as_array else listed

    def _as_single_call(self, index: int, item: Item) -> object:
        result = _backend.solver.answer_plain(item, self.finding, self.batch.as_array)
        return self._opened(index, item) if result is NotImplemented else result

    def _opened(self, index: int, item: Item) -> object:
        """The result for a grid that the twin has declined, or else its error."""
        return self.ask(self.batch.level(index, item))

    def _put(self, results: Result, index: int, result: Result) -> None:
        if isinstance(results, Routes):
            _put_route(results, index, result)
        elif self.finding is Finding.health and self.as_array:
            number = self.batch.first_index + index
            results[index] = as_entry(result, self.batch.is_forwards, "grids", number)
        else:
            results[index] = result

    def _as_answers(self, answers: list[int | None]) -> NumPyArray:
        array = new_array(len(answers))
        array[:] = [
            each
            if each is not None and UNREACHED < each < NO_ROUTE
            else as_entry(each, self.batch.is_forwards, "grids", number)
            for number, each in enumerate(answers, self.batch.first_index)
        ]
        return array


def _put_route(routes: Routes, index: int, route: Route | None) -> None:
    start = None if route is None else route.start_health
    routes.start_health[index] = as_entry(start, False, "grids", index)
    routes.entrance[index] = -1
    routes.moves[index] = -1
    if route is not None:
        routes.entrance[index] = route.path[0]
        routes.moves[index, : len(route.moves)] = [move == "D" for move in route.moves]
