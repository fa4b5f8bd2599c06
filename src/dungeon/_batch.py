"""Many grids in one call.

The core answers what it can, on several threads if asked. Whatever it declines (bad
input, huge values, huge grids) is then solved in order, one grid at a time.
"""

from __future__ import annotations

from array import array
from itertools import repeat, zip_longest
from math import prod

from . import _backend, _threads
from ._arrays import as_array, is_covered, is_masked, is_numpy, number_view
from ._errors import GridError
from ._inputs import check_same_shape, iterate
from ._options import Options
from ._results import (
    LIST_BYTES_PER_VALUE,
    fits_array,
    misfit_error,
    new_array,
    require_memory,
)
from ._solve import least_health
from ._sources import Buffer
from ._threads import CELLS_PER_TASK
from ._tile import NO_ROUTE, as_needs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ._tile import Needs

_GRIDS_PER_TASK = 1 << 17
_FEWEST_CELLS_PER_TASK = 1 << 16  # For less, the core keeps the GIL.
_MISSING = object()


def solve_batch(
    grids: Any, walls: Any, options: Options, wants_array: bool, first_index: int = 0
) -> Any:
    """One answer per grid. Messages number the grids from `first_index`."""
    grids = _open_stack(grids, "grids")
    walls = None if walls is None else _open_stack(walls, "walls")
    if _is_stack(grids) and _is_stack(walls):
        check_same_shape(walls.shape, grids.shape, "walls")
        has_array_walls = is_numpy(walls) and _is_plain_stack(walls)
        if is_masked(grids) and has_array_walls and is_covered(grids.mask, walls):
            grids = grids.data

    def solve_one(index: int, grid: object, mask: object) -> int | None:
        answer = least_health(grid, mask, options, first_index + index)
        if wants_array and not fits_array(answer):
            raise misfit_error(f"grids[{first_index + index}]", answer)
        return answer

    if _is_plain_stack(grids) and (walls is None or _is_plain_stack(walls)):
        return _solve_stack(grids, walls, options, wants_array, solve_one)
    answers = _solve_each(grids, walls, options, solve_one)
    if not wants_array:
        return answers
    result = new_array(len(answers))
    result[:] = [NO_ROUTE if answer is None else answer for answer in answers]
    return result


def _open_stack(value: Any, name: str) -> Any:
    """`value` as a 3-D array if it is one, and otherwise as something to iterate."""
    stack = None if isinstance(value, list | tuple | str) else as_array(value)
    if stack is None or (stack.ndim == 0 and not is_numpy(value)):
        return value
    has_numbers = number_view(stack) is not None
    if stack.ndim == 3 and (has_numbers or is_numpy(stack)):
        return stack
    if stack.shape == (0,):
        return []
    if has_numbers or stack.ndim == 0:
        check_batch_shape(stack.shape, name)
    return stack if is_numpy(stack) else value


def check_batch_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 3:
        raise GridError(f"{name} has shape {shape}; a batch must be 3-D")


def _is_stack(value: Any) -> bool:
    return (is_numpy(value) or isinstance(value, memoryview)) and value.ndim == 3


def _is_plain_stack(value: Any) -> bool:
    return _is_stack(value) and number_view(value) is not None and not is_masked(value)


def _layer(stack: Any, index: int) -> object:
    if stack is None:
        return None
    return stack[index] if is_numpy(stack) else Buffer(stack, stack, index)


def _share(task: Callable[[int], None], count: int, threads: int) -> None:
    """Call `task` with each number below `count`."""
    if threads > 1:
        _threads.Crew().run(task, count, threads)
    else:
        for number in range(count):
            task(number)


def _solve_stack(
    grids: Any,
    walls: Any,
    options: Options,
    wants_array: bool,
    solve_one: Callable[[int, object, object], int | None],
) -> Any:
    count, height, width = grids.shape
    if wants_array:
        packed = new_array(count)
    else:
        require_memory(LIST_BYTES_PER_VALUE * count)
        packed = array("q", [0]) * count

    core, size = _backend.core, height * width
    declined: list[int] = []
    if core is not None and 0 < size <= CELLS_PER_TASK:
        step = min(_GRIDS_PER_TASK, CELLS_PER_TASK // size)

        def task(number: int) -> None:
            start, stop = number * step, min(count, (number + 1) * step)
            rules = options.floor, options.cap
            declined.extend(core.solve_stack(grids, walls, *rules, packed, start, stop))

        _share(task, -(-count // step), _threads.worthwhile(options.threads, count * size))
        remaining: Any = sorted(declined)
    else:
        remaining = range(count)

    answers = packed if wants_array else as_needs(packed)
    for index in remaining:
        answer = solve_one(index, _layer(grids, index), _layer(walls, index))
        answers[index] = NO_ROUTE if wants_array and answer is None else answer
    return answers


def _items(value: Any, name: str) -> Iterator[Any]:
    if _is_stack(value):
        return (_layer(value, index) for index in range(len(value)))
    return iterate(value, name, "a 3-D array or an iterable of grids")


def _pairs(grids: Any, walls: Any) -> Iterator[tuple[Any, Any]]:
    if walls is None:
        yield from zip(_items(grids, "grids"), repeat(None))
        return
    both = zip_longest(_items(grids, "grids"), _items(walls, "walls"), fillvalue=_MISSING)
    for index, (grid, mask) in enumerate(both):
        if grid is _MISSING or mask is _MISSING:
            absent = "grids" if grid is _MISSING else "walls"
            raise GridError(
                f"{absent}[{index}] is missing; walls must hold one mask per grid"
            )
        yield grid, mask


def _solve_each(
    grids: Any,
    walls: Any,
    options: Options,
    solve_one: Callable[[int, object, object], int | None],
) -> Needs:
    solve_at_once, floor, cap = _backend.solve_at_once, options.floor, options.cap
    known = _solve_shared(grids, walls, options) if options.threads > 1 else {}
    answers = []
    for index, (grid, mask) in enumerate(_pairs(grids, walls)):
        answer = (
            known[index] if index in known else solve_at_once(grid, mask, floor, cap, 1)
        )
        answers.append(solve_one(index, grid, mask) if answer is NotImplemented else answer)
    return answers


def _solve_shared(grids: Any, walls: Any, options: Options) -> dict[int, Any]:
    """The core's answers for the arrays of a list that are worth a task of their own."""
    # An iterator may refill one buffer, so only what is already held is shared out.
    if not isinstance(grids, list | tuple) or not _is_held(walls):
        return {}
    masks = repeat(None) if walls is None else _items(walls, "walls")
    tasks = [
        (index, grid, mask)
        for index, (grid, mask) in enumerate(zip(grids, masks, strict=False))
        if is_numpy(grid) or isinstance(grid, memoryview)
        if _FEWEST_CELLS_PER_TASK <= prod(grid.shape) <= CELLS_PER_TASK
    ]
    known = {}

    def task(number: int) -> None:
        index, grid, mask = tasks[number]
        known[index] = _backend.solve_at_once(grid, mask, options.floor, options.cap, 1)

    cells = sum(prod(grid.shape) for _, grid, _ in tasks)
    _share(task, len(tasks), _threads.worthwhile(options.threads, cells))
    return known


def _is_held(value: Any) -> bool:
    return value is None or isinstance(value, list | tuple) or _is_stack(value)
