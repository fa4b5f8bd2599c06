"""Frames and columns as NumPy arrays, with no integer rounded and no type disguised.

Their own conversions make floats of integers that lie beside a null or a float, and some
make numbers of bools and dates. Whatever is not plainly a number becomes an object here,
and is then judged as any other cell.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeAlias

from .buffers import NumPyArray, is_instance, values_of
from .errors import Unreadable

_PANDAS = "DataFrame", "Series", "Index"

# A frame or a column of a library that need not be installed.
Tabular: TypeAlias = Any


def frame_array(value: Tabular) -> NumPyArray | None:
    """The array that a frame or a column stands for; None if `value` is neither."""
    if is_instance(value, "dask.dataframe", "DataFrame", "Series"):
        value = value.compute()
    if is_instance(value, "pandas", *_PANDAS) or is_instance(
        value, "pandas.api.extensions", "ExtensionArray"
    ):
        return _pandas(value)
    if is_instance(value, "polars", "DataFrame"):
        return _side_by_side([_polars(column) for column in value.get_columns()])
    if is_instance(value, "polars", "Series"):
        return _polars(value)
    if is_instance(value, "pyarrow", "Table", "RecordBatch"):
        # A table made from a frame of pandas keeps its index among the columns.
        index = (value.schema.pandas_metadata or {}).get("index_columns", ())
        columns = zip(value.schema.names, value.columns, strict=True)
        return _side_by_side(
            [_arrow(column) for name, column in columns if name not in index]
        )
    if is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        return _arrow(value)
    kind = type(value)
    offers_array = hasattr(kind, "__array__")
    is_stream = hasattr(kind, "__arrow_c_stream__")
    if hasattr(kind, "__iter__") and not offers_array:
        return None  # A reader of Arrow batches is an iterable of grids, not one frame.
    if (is_stream or hasattr(kind, "__arrow_c_array__")) and find_spec("pyarrow"):
        arrow = import_module("pyarrow")
        return _arrow(arrow.chunked_array(value) if is_stream else arrow.array(value))
    imitates_pandas = offers_array and hasattr(kind, "iloc") and hasattr(kind, "dtypes")
    return _pandas(value) if imitates_pandas else None


def _pandas(value: Tabular) -> NumPyArray:
    if value.ndim == 1:
        if getattr(getattr(value.dtype, "pyarrow_dtype", None), "num_fields", 0):
            return _arrow(import_module("pyarrow").array(value))
        array: NumPyArray = value.__array__()
        is_exact = "float" in str(value.dtype).lower() or not _may_be_rounded(array)
        return array if is_exact else _objects(list(value))
    types = {str(each).lower() for each in set(value.dtypes)}
    if "category" not in types:  # A frame would cast its missing values to integers.
        table: NumPyArray = value.__array__()
        if all("float" in each for each in types) or not _may_be_rounded(table):
            return table
    return _side_by_side([_pandas(column) for _, column in value.items()])


def _polars(column: Tabular) -> NumPyArray:
    polars = import_module("polars")
    if column.dtype == polars.Struct:
        return _side_by_side([_polars(each) for each in column.struct.unnest()])
    leaves = column
    while leaves.dtype in (polars.List, polars.Array):
        leaves = leaves.explode()
    kind = leaves.dtype
    is_whole = (kind.is_integer() and "128" not in str(kind)) or kind == polars.Boolean
    return _exactly(
        column.to_numpy,
        column.to_list,
        is_safe=kind.is_float() or column.dtype.is_temporal(),
        is_whole=is_whole and (leaves is column or not leaves.null_count()),
    )


def _arrow(column: Tabular) -> NumPyArray:
    types = import_module("pyarrow").types
    if types.is_struct(column.type):
        return _side_by_side([_arrow(field) for field in column.flatten()])
    if len(getattr(column.type, "shape", ())) > 1:  # Each would pass for one long row.
        raise Unreadable("convert its tensors with .to_numpy_ndarray()")
    leaves = column  # Runs have two fields, and are read as objects.
    while leaves.type.num_fields == 1 and hasattr(leaves.type, "value_type"):
        leaves = import_module("pyarrow.compute").list_flatten(leaves)
    is_whole = types.is_integer(leaves.type) or types.is_boolean(leaves.type)
    return _exactly(
        partial(column.to_numpy, zero_copy_only=False),
        column.to_pylist,
        is_safe=types.is_floating(leaves.type) or types.is_temporal(column.type),
        is_whole=is_whole and (leaves is column or not leaves.null_count),
    )


def _exactly(
    to_array: Callable[[], NumPyArray],
    to_list: Callable[[], list[object]],
    is_safe: bool,
    is_whole: bool,
) -> NumPyArray:
    """A column by its own conversion if that loses nothing, and otherwise as objects.

    Floats are safe to convert. So are dates, for which Python's have too short a range.
    """
    if is_safe or is_whole:
        array = to_array()
        if is_safe or not _may_be_rounded(array):
            return array
    return _objects(to_list())


def _objects(values: list[object]) -> NumPyArray:
    import numpy

    return numpy.fromiter(values, object, len(values))


def _side_by_side(columns: list[NumPyArray]) -> NumPyArray:
    import numpy

    if not columns:
        return numpy.empty((0, 0))
    columns = [each if each.ndim == 1 else _objects(list(each)) for each in columns]
    kinds = {column.dtype.kind for column in columns}
    if kinds <= set("iuf") or kinds == {"b"}:
        array = numpy.array(columns).T
        if kinds == {"f"} or not _may_be_rounded(array):
            return array
    return numpy.column_stack([_objects(values_of(column)) for column in columns])


def _may_be_rounded(array: NumPyArray) -> bool:
    """Whether `array` has floats so large that they may have been other integers."""
    if array.dtype.kind != "f":
        return False
    import numpy

    highest = numpy.fmax.reduce(array, axis=None, initial=0)
    lowest = numpy.fmin.reduce(array, axis=None, initial=0)
    return bool(float(max(highest, -lowest)) >= 2 ** (numpy.finfo(array.dtype).nmant + 1))
