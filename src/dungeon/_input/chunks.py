"""Recognises Dask arrays, and finds their shapes. Dask is never imported first."""

from importlib import import_module
from math import isnan
from typing import Any, TypeAlias

from .buffers import is_numpy

DaskArray: TypeAlias = Any  # It has three implementations, and none has type hints.


def is_dask(data: object) -> bool:
    """Whether `data` is a bare Dask array."""
    kind = type(data)
    if kind is list or kind is int or is_numpy(data):
        return False
    return hasattr(kind, "__dask_graph__") and hasattr(kind, "rechunk")


def measured(array: DaskArray) -> DaskArray:
    """The array with the sizes of its chunks known, or its value if it has no axes."""
    if array.ndim == 0:
        return array.compute()
    if not hasattr(array, "to_delayed"):
        array = _unplanned(array)
    return array.copy().compute_chunk_sizes() if isnan(array.size) else array


def _unplanned(array: DaskArray) -> DaskArray:
    """An array of `array.query-planning`, which lacks many methods, as a classic one."""
    array = array.optimize()
    name = next(import_module("dask.core").flatten(array.__dask_keys__()))[0]
    classic = import_module("dask.array.core").Array
    return classic(array.__dask_graph__(), name, array.chunks, meta=array._meta)
