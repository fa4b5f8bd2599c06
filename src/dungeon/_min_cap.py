"""The least cap under which some route survives, as a search over the one solver.

A higher cap never hurts. So the search tries caps further and further above the least that
could do, and once one is enough, it bisects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple

from . import _backend, _results
from ._input import NO_ROUTE, Amounts, Batch, Level, Limits, Stack, Unreadable, as_cell
from ._input.buffers import Foreign, NumPyArray, is_numpy
from ._results import Finding, as_entry

_FIRST_STEP = 64
_GROWTH = 4
_CELLS_PER_BLOCK = 1 << 19  # So many stay in the cache from one sweep to the next.
_MOST_GRIDS_PER_BLOCK = 1 << 14
_HUGE = 1 << 58  # Below this, the search of a stack cannot overflow an int64.
# To search for one grid by itself takes as long as one more sweep of so many in a stack.
_GRIDS_PER_LONE_SEARCH = 512


def _search(
    lowest: Foreign,
    step: int,
    fails: Callable[[Foreign], Foreign],
    goes_higher: Callable[[Foreign, int], bool],
) -> tuple[Foreign, Foreign]:
    """The least cap that does not fail, and whether it was given up as too high.

    A cap is an integer for one grid, or an array for a stack. So a product with a truth
    value stands for each `if`. The first `step` must be a power of two. `goes_higher` is
    told what has failed and the last step, and says whether to try higher caps.
    """
    too_low = lowest - 1
    while goes_higher(has_failed := fails(too_low + step), step):
        too_low = too_low + step * has_failed
        step = max(step * _GROWTH, _FIRST_STEP)
    while step > 1:  # The answer is above `too_low`, by `step` at most.
        step //= 2
        too_low = too_low + step * fails(too_low + step)
    return too_low + 1, has_failed


def least_cap(level: Level, solve: Callable[[Level], Foreign]) -> int | None:
    """`solve` gives the least starting health of a level, or None."""
    floor, _, start, finish = level.limits

    def need_under(cap: int | None) -> int | None:
        """None if no route survives. Starting full, any need within the cap is met."""
        level.limits = Limits(floor, cap, None, finish)
        need: int | None = solve(level)
        return None if need is None or (start is not None and need > start) else need

    if (need := need_under(None)) is None:
        return None
    lowest = max(need if start is None else start, finish)
    cap, _ = _search(
        lowest, 1, lambda cap: need_under(cap) is None, lambda failed, _: failed
    )
    return int(cap)


def least_caps(batch: Batch, solve: Callable[[Level], Foreign]) -> object:
    """The grids of a stack search side by side. Any others search one by one."""
    if batch.as_array and (found := _of_stacks(batch)) is not None:
        caps, others = found
        for index, item in batch.items_at(others):
            cap = least_cap(batch.level(index, item), solve)
            caps[index] = as_entry(cap, False, "grids", batch.first_index + index)
        return caps

    _results.require_memory(_results.LIST_BYTES_PER_VALUE * batch.shape[0])
    listed = []
    for index, item in enumerate(batch.items()):
        cap = least_cap(batch.level(index, item), solve)
        if batch.as_array:
            cap = as_entry(cap, False, "grids", batch.first_index + index)
        listed.append(cap)
    return import_module("numpy").array(listed, "i8") if batch.as_array else listed


def _of_stacks(batch: Batch) -> tuple[NumPyArray, list[int]] | None:
    """The caps, and the grids that are still to be searched; None with no stack."""
    caps = None
    others = batch.odd_grids()
    spread = 0
    for numbers, stack in _blocks(batch):
        # The grids of a batch tend to be alike, so each block tells the next where to look.
        if (found := _of_stack(stack, len(numbers), spread)) is None:
            return None
        if caps is None:
            caps = _results.new_array(batch.lengths()["grids"] or 0)
        caps[numbers], is_left, spread = found
        others += numbers[is_left].tolist()
    return None if caps is None else (caps, sorted(others))


def _blocks(batch: Batch) -> Iterator[tuple[NumPyArray, Stack]]:
    """The batch as small stacks, with the numbers of their grids."""
    arange = import_module("numpy").arange
    for members, stack in batch.stacks():
        _, height, width = stack.planes["cells"].shape
        size = min(_CELLS_PER_BLOCK // (height * width), _MOST_GRIDS_PER_BLOCK)
        if stack.threads != 1:  # A block that fits one cache is too small to share out.
            size = _MOST_GRIDS_PER_BLOCK
        size = size - size % 64 or 64  # Whole groups leave no lane empty.
        for first in range(0, len(members), size):
            numbers = members[first : first + size]
            if isinstance(numbers, range):
                numbers = arange(numbers.start, numbers.stop)
            yield numbers, stack.part(first, first + size)


class _Found(NamedTuple):
    caps: NumPyArray
    is_left: NumPyArray  # The grids that are bad or huge, or that lagged far behind.
    spread: int  # The most by which another grid's cap exceeds its lower bound.


def _of_stack(stack: Stack, count: int, spread: int) -> _Found | None:
    numpy = import_module("numpy")
    is_left = numpy.zeros(count, bool)
    backwards = _narrowed(stack)._replace(is_forwards=False)

    def needs_under(caps: NumPyArray | None) -> Foreign:
        limits = stack.limits | {"cap": Amounts(caps), "start": Amounts(None)}
        solved = _backend.solver.answer_stack(
            backwards._replace(limits=limits), Finding.health, True
        )
        if solved is None:
            return None
        is_left[numpy.asarray(solved.unsolved, int)] = True
        return solved.results

    if (needs := needs_under(None)) is None:
        return None
    starts = _in_units(stack.limits["start"], count) if stack.is_forwards else None
    low, most_need = (needs, NO_ROUTE - 1) if starts is None else (starts, starts)
    is_possible = needs <= most_need
    is_huge = (low <= -_HUGE) | (low >= _HUGE)
    is_left |= is_huge & is_possible if starts is None else is_huge

    is_searched = is_possible & ~is_left

    def fails(caps: NumPyArray) -> Foreign:
        return (needs_under(caps) > most_need) & is_searched

    def goes_higher(has_failed: NumPyArray, step: int) -> bool:
        are_many = numpy.count_nonzero(has_failed) * _GRIDS_PER_LONE_SEARCH >= count
        return bool(are_many) and step < _HUGE

    # A grid that is not searched gets a huge cap, since a low one may be below its floor.
    low = numpy.where(is_searched, low, 4 * _HUGE)
    caps, is_given_up = _search(low, 1 << spread.bit_length(), fails, goes_higher)
    is_left |= is_given_up
    spread = int(((caps - low) * ~is_left).max())
    return _Found(numpy.where(is_possible, caps, NO_ROUTE), is_left, spread)


def _narrowed(stack: Stack) -> Stack:
    """A block is swept about ten times, so it pays to copy wide cells to 16 bits first."""
    cells = stack.planes["cells"]
    is_block = stack.layers is None and is_numpy(cells) and cells.size <= _CELLS_PER_BLOCK
    if not is_block or cells.dtype.kind not in "iu" or cells.itemsize <= 2:
        return stack
    if cells.min() < -(1 << 15) or cells.max() >= 1 << 15:
        return stack
    return stack._replace(planes=stack.planes | {"cells": cells.astype("i2")})


def _in_units(amounts: Amounts, count: int) -> NumPyArray:
    """A limit as an array. A value that is bad or huge becomes `_HUGE`."""

    def units_of(value: object) -> int:
        try:
            return max(-_HUGE, min(as_cell(value, amounts.scale), _HUGE))
        except Unreadable:
            return _HUGE

    numpy = import_module("numpy")
    values = amounts.values.tolist() if is_numpy(amounts.values) else amounts.values
    units = units_of(values) if type(values) is int else [*map(units_of, values)]
    array: NumPyArray = numpy.broadcast_to(numpy.array(units, "i8"), count)
    return array
