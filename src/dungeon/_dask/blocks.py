"""Cut Dask arrays, and the arrays beside them, into the same blocks; and run tasks."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from itertools import accumulate, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy

from .._input import GridError, Layer, Unreadable
from .._input.buffers import NumPyArray, Shaped, byte_order
from .._input.chunks import DaskArray, is_dask
from .._results import Misfit

dask: Any = import_module("dask")  # Most of it has no annotations.

Sizes: TypeAlias = tuple[tuple[int, ...], ...]  # Those of the blocks along each axis.
_Result = TypeVar("_Result")


def as_array(data: object) -> DaskArray:
    """A buffer as a NumPy array, which can be cut and sent. Anything else stays."""
    if type(data) is Layer:
        return as_array(data.stack)[data.index]
    if type(data) is not memoryview:
        return data
    if len(data.format) == 1 or isinstance(data.obj, numpy.ndarray):
        return numpy.asarray(data)
    # NumPy takes ctypes' formats, such as "<l", for types of another size.
    dtype = f"{byte_order(data)}{numpy.dtype(data.format[-1]).kind}{data.itemsize}"
    return numpy.ndarray(
        data.shape or (), dtype, data if data.c_contiguous else bytes(data)
    )


def refusal(call: str) -> TypeError:
    return TypeError(
        f"{call} does not take a Dask array, because the table is as large as "
        "the grid and would be gathered in one process; call .compute() first"
    )


def nonempty(sizes: Iterable[int]) -> tuple[int, ...]:
    return tuple(size for size in sizes if size)


def spans(sizes: tuple[int, ...]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def cut(array: DaskArray, sizes: Sizes) -> NumPyArray:
    """A grid of the array's blocks: delayed if it is a Dask array, and else views."""
    delayed = array.rechunk(sizes).to_delayed() if is_dask(array) else None
    along = [spans(axis) for axis in sizes]
    blocks = numpy.full([len(axis) for axis in sizes], None)
    for place in numpy.ndindex(blocks.shape):
        if delayed is None:
            blocks[place] = array[tuple(map(list.__getitem__, along, place))]
        else:
            shape = tuple(map(tuple.__getitem__, sizes, place))
            blocks[place] = dask.delayed(_checked)(delayed[place], shape)
    return blocks


def _checked(block: Shaped, shape: tuple[int, ...]) -> Shaped:
    if block.shape != shape:
        raise GridError(f"a chunk has shape {block.shape}, but its Dask array says {shape}")
    return block


def run(
    tasks: Iterable[tuple[Callable[..., _Result], Iterable[object]]],
) -> list[_Result | Exception]:
    """Call each function on its blocks, on the current scheduler.

    Tasks end in any order, so errors about the input are returned, not raised.
    """
    calls = [
        dask.delayed(partial(_result_or_error, work), pure=False)(*blocks)
        for work, blocks in tasks
    ]
    return list(dask.compute(*calls))


def _result_or_error(work: Callable[..., object], *blocks: object) -> object:
    try:
        return work(*blocks)
    except (GridError, Misfit, Unreadable) as error:
        return error.with_traceback(None)
