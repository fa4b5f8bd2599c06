"""Cut Dask arrays, and the arrays beside them, into the same blocks; and run tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import numpy

from .._input import GridError, Layer, Unreadable
from .._input.objects import is_dask, open_object

dask: Any = import_module("dask")  # As Any, since most of it has no annotations.

Sizes: TypeAlias = tuple[tuple[int, ...], ...]  # Those of the blocks along each axis.


def measured(value: object, name: str) -> Any:
    """An argument as it is, but with known sizes if it holds a Dask array."""
    contents = open_object(value, name)
    array = contents.data
    if not is_dask(array):
        return value
    if array.ndim == 0:
        return array.compute()
    if not hasattr(array, "to_delayed"):
        array = _unplanned(array)
    if numpy.isnan(array.size):
        array = array.copy().compute_chunk_sizes()
    return contents.holding(array)


def _unplanned(array: Any) -> Any:
    """An array of `array.query-planning`, which lacks many methods, as a classic one."""
    array = array.optimize()
    name = next(import_module("dask.core").flatten(array.__dask_keys__()))[0]
    classic = import_module("dask.array.core").Array
    return classic(array.__dask_graph__(), name, array.chunks, meta=array._meta)


def as_array(data: Any) -> Any:
    """A buffer as a NumPy array, which can be cut and sent. Anything else stays."""
    if type(data) is Layer:
        return as_array(data.stack)[data.index]
    if type(data) is not memoryview:
        return data
    # NumPy takes ctypes' formats, such as "<l", for types of another size.
    order = {"<": "<", ">": ">", "!": ">"}.get(data.format[0], "=")
    if len(data.format) == 1 or isinstance(data.obj, numpy.ndarray):
        return numpy.asarray(data)
    dtype = numpy.dtype(f"{order}{numpy.dtype(data.format[-1]).kind}{data.itemsize}")
    return numpy.ndarray(
        data.shape or (), dtype, data if data.c_contiguous else bytes(data)
    )


def nonempty(sizes: Iterable[int]) -> tuple[int, ...]:
    return tuple(size for size in sizes if size)


def spans(sizes: tuple[int, ...]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def cut(array: Any, sizes: Sizes) -> Any:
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


def _checked(block: Any, shape: tuple[int, ...]) -> Any:
    if block.shape != shape:
        raise GridError(f"a chunk has shape {block.shape}, but its Dask array says {shape}")
    return block


def run(tasks: Iterable[tuple[Callable[..., Any], Iterable[Any]]]) -> Any:
    """Call each function on its blocks, on the current scheduler.

    Tasks end in any order, so errors about the input are returned, not raised.
    """
    calls = [
        dask.delayed(partial(_result_or_error, work), pure=False)(*blocks)
        for work, blocks in tasks
    ]
    return dask.compute(*calls)


def _result_or_error(work: Callable[..., Any], *blocks: Any) -> Any:
    try:
        return work(*blocks)
    except (GridError, OverflowError, Unreadable) as error:
        return error.with_traceback(None)
