"""Many grids. Each task gets whole grids, unless they are too large for one."""

from __future__ import annotations

from functools import partial
from itertools import repeat
from typing import Any

import numpy

from .. import _backend
from .._input import NO_START, Batch, open_batch
from .._input.batch import DEFAULTS
from .._input.columns import is_stack
from .._input.objects import Contents, is_dask, open_object
from .blocks import as_array, cut, measured, nonempty, run, spans
from .wavefront import health

# A plane up to this size is brought together in one task.
_MOST_CELLS_JOINED = 1 << 22


def _options(batch: Batch) -> tuple[Any, ...]:
    return batch.floor, batch.cap, batch.threads, batch.entrances, batch.exits


def health_in_batch(batch: Batch, index: int, *planes: Any) -> int | None:
    """The answer for one grid of a batch, of which some plane is a Dask array."""
    return health(*planes[:2], *_options(batch), *planes[2:], NO_START, index)


def health_of_each(*arguments: Any) -> Any:
    """`min_health_batch`. Arguments are as for `open_batch`."""
    grids, walls, *options, right, down = arguments
    walls, right, down = map(_gathered, (walls, right, down), ("walls", "right", "down"))
    arguments = measured(grids, "grids"), walls, *options, right, down, True
    batch = open_batch(*arguments)
    batch.as_array = hasattr(grids, "__array__") or is_dask(grids)
    counts = _grids_per_task(batch)
    if not counts:
        return _backend.solver.min_health_batch(batch, partial(health_in_batch, batch))

    columns = {name: repeat(value) for name, value in DEFAULTS.items()} | {
        name: _blocks(column, counts) for name, column in batch.columns.items()
    }
    results = run(
        (partial(_solve, _options(batch), span.start), blocks)
        for span, *blocks in zip(spans(counts), *columns.values(), strict=False)
    )
    for result in results:
        if isinstance(result, Exception):
            raise result
    return numpy.concatenate(results)


def _gathered(value: object, name: str) -> Any:
    """A small plane that all grids share is computed once, rather than for each."""
    held = measured(value, name)
    if type(held) is not Contents or held.data.size > _MOST_CELLS_JOINED:
        return held
    if held.data.ndim > 2 and (name == "walls" or len(held.data) != 1):
        return held
    return held.holding(open_object(held.data.compute(), name).data)


def _grids_per_task(batch: Batch) -> tuple[int, ...]:
    """How many grids each task gets; nothing if they must be solved one by one."""
    stacks = [each.data for each in batch.columns.values() if not each.shared_name]
    shared = [each.data for each in batch.columns.values() if each.shared_name]
    if not batch.as_array or not all(map(is_stack, stacks)) or any(map(is_dask, shared)):
        return ()
    chunked = [stack for stack in stacks if is_dask(stack)]
    if not chunked or any(0 in stack.shape for stack in stacks):
        return ()
    if all(stack.numblocks[1:] == (1, 1) for stack in chunked):
        return nonempty(chunked[0].chunks[0])
    _, height, width = stacks[0].shape
    if height * width > _MOST_CELLS_JOINED or chunked[0].dtype == object:
        return ()
    return nonempty(chunked[0].rechunk(("auto", -1, -1)).chunks[0])


def _blocks(column: Contents, counts: tuple[int, ...]) -> Any:
    array = as_array(column.data)
    if column.shared_name:
        return repeat(Contents(array, shared_name=column.shared_name))
    return cut(array, (counts, array.shape[1:2], array.shape[2:])).flat


def _solve(options: tuple[Any, ...], first: int, *blocks: Any) -> Any:
    """The answers for the grids of one task, which are numbered from `first`."""
    arguments: list[Any] = [*blocks[:2], *options, *blocks[2:], False, first]
    batch = open_batch(*arguments)
    batch.as_array = True
    return _backend.solver.min_health_batch(batch, None)
