"""Many grids. Each task gets whole grids, unless they are too large for one."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from typing import NoReturn, TypeAlias

import numpy

from .. import _backend
from .._input import Batch, Level, Options, open_batch
from .._input.chunks import is_dask
from .._input.objects import Contents, open_object
from .._input.per_grid import is_stack
from .._results import Finding
from .blocks import as_array, cut, nonempty, refusal, run, spans

# A plane up to this size is brought together in one task.
_MOST_CELLS_JOINED = 1 << 22


Solve: TypeAlias = Callable[[Level], object]
# Gives a number for each grid of a batch, and asks `Solve` about any that it takes alone.
Answer: TypeAlias = Callable[[Batch, Solve], object]


def refuse_batch(finding: Finding, batch: Batch) -> NoReturn:
    """For routes and tables."""
    if finding is Finding.route:
        raise TypeError(
            "best_route_batch does not take a Dask array; call .compute() first"
        )
    raise refusal("reach_table_batch" if batch.is_forwards else "health_table_batch")


def answer_all(answer: Answer, batch: Batch, solve: Solve) -> object:
    for name, each in batch.planes.items():  # Computed once, rather than for each grid.
        if each.shared_name and is_dask(each.data) and each.data.size <= _MOST_CELLS_JOINED:
            batch.planes[name] = each.holding(open_object(each.data.compute(), name).data)
    counts = _grids_per_task(batch)
    if not counts:
        return answer(batch, solve)

    blocks = [_blocks(plane, counts) for plane in batch.planes.values()]
    tasks = []
    results = []
    for span, *planes in zip(spans(counts), *blocks, strict=False):
        limits = {name: values[span] for name, values in batch.own_limits.items()}
        options = batch.options._replace(**limits)
        tasks.append(
            (partial(_solve, answer, options, span.start, list(batch.planes)), planes)
        )
    for result in run(tasks):
        if isinstance(result, Exception):
            raise result
        results.append(numpy.asarray(result))
    return numpy.concatenate(results)


def _grids_per_task(batch: Batch) -> tuple[int, ...]:
    """How many grids each task gets; nothing if they must be solved one by one."""
    stacks = [each.data for each in batch.planes.values() if not each.shared_name]
    shared = [each.data for each in batch.planes.values() if each.shared_name]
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


def _blocks(plane: Contents, counts: tuple[int, ...]) -> Iterable[object]:
    array = as_array(plane.data)
    if plane.shared_name:
        return repeat(Contents(array, shared_name=plane.shared_name))
    return cut(array, (counts, array.shape[1:2], array.shape[2:])).flat


def _solve(
    answer: Answer, options: Options, first: int, names: list[str], *blocks: object
) -> object:
    """The answers for the grids of one task, which are numbered from `first`."""
    planes = dict(zip(names, blocks, strict=True))
    grids = planes.pop("grids")
    # Where a start of None means no route, the whole batch has replaced it already.
    batch = open_batch(grids, options._replace(**planes), first, requires_start=False)
    batch.as_array = True
    return answer(batch, _backend.solver.health)
