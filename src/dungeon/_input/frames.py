"""Frames and columns as NumPy arrays, with no integer rounded and no type disguised.

Their own conversions make floats of integers that lie beside a null or a float, and some
make numbers of bools and dates. Whatever is not plainly a number becomes an object here,
and is then judged as any other cell. Floats are safe to convert. So are dates, for which
Python's have too short a range.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeAlias

from .buffers import NumPyArray, is_instance, values_of
from .errors import Unreadable

# What readers of CSV call an empty header; and the names that only a saved index gets.
_NO_NAME = r"|Unnamed: \d+(\.\d+|_level_\d+)*|_duplicated_\d+"
_INDEX_NAME = r"Unnamed: 0(\.\d+)*|__index_level_\d+__|__null_dask_index__"
_KNOWN_LIBRARIES = {"pandas", "polars", "pyarrow", "xarray"}

# A frame or a column of a library that need not be installed.
Tabular: TypeAlias = Any


class Frame(NamedTuple):
    """The values of a frame or a column, and its labels."""

    values: NumPyArray
    index: Tabular = None  # Only pandas labels its rows.
    columns: Tabular = None  # Their names, unless it is one column.
    last_row: Sequence[object] = ()  # What the index, or a saved index, calls the last row.


def is_reader(value: object) -> bool:
    """Whether `value` gives Arrow batches one by one, as DuckDB's results do."""
    kind = type(value)
    is_stream = hasattr(kind, "__arrow_c_stream__")
    return is_stream and hasattr(kind, "__iter__") and not hasattr(kind, "__array__")


def _as_known(value: Tabular) -> Tabular:
    """A Dask frame as one of pandas, and a stranger with Arrow's capsules as pyarrow's."""
    if is_instance(value, "dask.dataframe", "DataFrame", "Series"):
        return value.compute()
    kind = type(value)
    is_stream = hasattr(kind, "__arrow_c_stream__")
    if not is_stream and not hasattr(kind, "__arrow_c_array__"):
        return value
    libraries = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if (libraries & _KNOWN_LIBRARIES and not is_reader(value)) or not find_spec("pyarrow"):
        return value
    arrow = import_module("pyarrow")
    as_table = arrow.RecordBatchReader.from_stream if is_stream else arrow.record_batch
    try:  # Only a table keeps the metadata that names an index.
        table = as_table(value)
    except arrow.ArrowInvalid:
        return arrow.chunked_array(value) if is_stream else arrow.array(value)
    return table.read_all() if is_stream else table


def open_frame(value: Tabular) -> Frame | None:
    """What a frame or a column holds; None if `value` is neither."""
    value = _as_known(value)
    if is_instance(value, "polars", "DataFrame"):
        return _frame(value.columns, value.get_columns(), _polars)
    if is_instance(value, "polars", "Series"):
        is_struct = value.dtype == import_module("polars").Struct
        return _polars_struct(value) if is_struct else Frame(_polars(value))
    if is_instance(value, "pyarrow", "Table", "RecordBatch"):
        # A table made from a frame of pandas keeps its index among the columns.
        index = (value.schema.pandas_metadata or {}).get("index_columns", ())
        return _frame(value.schema.names, value.columns, _arrow, index)
    if is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        is_struct = import_module("pyarrow").types.is_struct(value.type)
        return _arrow_struct(value) if is_struct else Frame(_arrow(value))
    imitates_pandas = all(hasattr(type(value), n) for n in ("__array__", "iloc", "dtypes"))
    if not imitates_pandas and not _is_pandas(value):
        return None
    return (
        Frame(_pandas(value), index_of(value)) if value.ndim == 1 else _pandas_frame(value)
    )


def index_of(column: Tabular) -> Tabular:
    """The labels of a Series of pandas. No other kind of column has any."""
    return column.index if hasattr(type(column), "iloc") else None


def nulls_in(column: Tabular) -> list[bool]:
    """Which values of a column are null; nothing if none is, or if it is no column."""
    column = _as_known(column)
    if _is_pandas(column):
        nulls = column.isna()
    elif is_instance(column, "polars", "Series"):
        nulls = column.is_null()
    elif is_instance(column, "pyarrow", "Array", "ChunkedArray") and column.null_count:
        nulls = column.is_null().to_numpy(zero_copy_only=False)
    else:
        return []
    return nulls.__array__().tolist() if nulls.any() else []


def _is_pandas(value: object) -> bool:
    return is_instance(value, "pandas", "DataFrame", "Series", "Index") or is_instance(
        value, "pandas.api.extensions", "ExtensionArray"
    )


def _frame(
    names: Sequence[object],
    columns: Sequence[Tabular],
    convert: Callable[[Tabular], NumPyArray],
    index: Sequence[object] = (),
) -> Frame:
    kept = [j for j in _places_of_cells(names) if names[j] not in index]
    saved_index = (columns[j] for j in sorted({*range(len(names))} - {*kept}))
    last_row = [convert(column[-1:])[0] for column in saved_index if len(column)]
    values = _side_by_side([convert(columns[j]) for j in kept])
    return Frame(values, None, [names[j] for j in kept], last_row)


def _places_of_cells(names: Sequence[object]) -> list[int]:
    """The columns that are no saved index. A CSV has that first, under an empty header."""
    texts = [str(name[0] if type(name) is tuple else name) for name in names]
    named = (j for j, text in enumerate(texts) if not re.fullmatch(_NO_NAME, text))
    first = next(named, None)
    if first is None and any(texts):
        raise Unreadable("name its columns, since any of them may be a saved index")
    places = range(first or 0, len(texts))
    return [j for j in places if not re.fullmatch(_INDEX_NAME, texts[j])]


def _pandas_frame(frame: Tabular) -> Frame:
    names = frame.columns
    last_row = frame.index[-1:].tolist()
    if names.dtype.kind == "O":
        kept = _places_of_cells(names.tolist())
        if saved_index := sorted({*range(len(names))} - {*kept}):
            last_row += frame.iloc[-1:, saved_index].to_numpy().ravel().tolist()
            frame = frame.iloc[:, kept]
    return Frame(_pandas_table(frame), frame.index, frame.columns, last_row)


def _pandas_table(frame: Tabular) -> NumPyArray:
    # Only NumPy's own types are safe to convert together. Among the others, pandas makes
    # integers of missing categories and sparse values, and disguises some Arrow types.
    types = set(frame.dtypes.tolist())
    if all(is_instance(each, "numpy", "dtype") for each in types):
        table: NumPyArray = frame.__array__()
        if all(each.kind == "f" for each in types) or not _may_be_rounded(table):
            return table
    return _side_by_side([_pandas(column) for _, column in frame.items()])


def _pandas(column: Tabular) -> NumPyArray:
    if hasattr(column.dtype, "pyarrow_dtype"):
        return _arrow(import_module("pyarrow").array(column))
    array: NumPyArray = column.__array__()
    is_exact = "float" in str(column.dtype).lower() or not _may_be_rounded(array)
    return array if is_exact else _objects(list(column))


def _polars_struct(column: Tabular) -> Frame:
    return _frame(column.struct.fields, column.struct.unnest().get_columns(), _polars)


def _arrow_struct(column: Tabular) -> Frame:
    return _frame([field.name for field in column.type], column.flatten(), _arrow)


def _polars(column: Tabular) -> NumPyArray:
    polars = import_module("polars")
    if column.dtype == polars.Struct:
        return _polars_struct(column).values
    leaves = column
    while leaves.dtype in (polars.List, polars.Array):
        leaves = leaves.explode()
    kind = leaves.dtype
    if hasattr(kind, "ext_name"):  # Polars shows only the storage of tensors and bool8.
        return _arrow(column.to_arrow())
    is_whole = (kind.is_integer() and "128" not in str(kind)) or kind == polars.Boolean
    return _exactly(
        column.to_numpy,
        column.to_list,
        is_safe=kind.is_float() or column.dtype.is_temporal(),
        may_be_safe=is_whole and (leaves is column or not leaves.null_count()),
    )


def _arrow(column: Tabular) -> NumPyArray:
    types = import_module("pyarrow").types
    if types.is_struct(column.type):
        return _arrow_struct(column).values
    if is_instance(column.type, "pyarrow", "FixedShapeTensorType"):
        return _tensors(column)
    if not len(column):  # With no chunks, pyarrow aborts the process for some types.
        return _objects([])
    leaves, has_views = column, False  # Runs have two fields, and are read as objects.
    while leaves.type.num_fields == 1 and hasattr(leaves.type, "value_type"):
        has_views |= types.is_list_view(leaves.type) or types.is_large_list_view(
            leaves.type
        )
        leaves = import_module("pyarrow.compute").list_flatten(leaves)
    if len(getattr(leaves.type, "shape", ())) > 1:  # Each would pass for one long row.
        raise Unreadable("take its tensors out of their lists with .flatten()")
    if has_views:  # `to_numpy` finds nulls that are not there in a slice of list views.
        return _objects(column.to_pylist())
    is_whole = types.is_integer(leaves.type) or types.is_boolean(leaves.type)
    return _exactly(
        partial(column.to_numpy, zero_copy_only=False),
        column.to_pylist,
        is_safe=types.is_floating(leaves.type) or types.is_temporal(column.type),
        may_be_safe=is_whole and (leaves is column or not leaves.null_count),
    )


def _exactly(
    as_array: Callable[[], NumPyArray],
    as_list: Callable[[], list[object]],
    is_safe: bool,
    may_be_safe: bool,
) -> NumPyArray:
    """A column by its library's quick conversion if that rounds nothing; or as objects.

    Integers may be safe: beside a null they become floats, which only rounds large ones.
    """
    if is_safe or may_be_safe:
        array = as_array()
        if is_safe or not _may_be_rounded(array):
            return array
    return _objects(as_list())


def _tensors(column: Tabular) -> NumPyArray:
    """One array with an axis more; or one of objects, if any tensor is null."""
    kind = column.type
    count = len(column) - column.null_count
    rows = column.cast(kind.storage_type)
    cells = _arrow(import_module("pyarrow.compute").list_flatten(rows))
    axes = [axis + 1 for axis in kind.permutation or range(len(kind.shape))]
    stack = cells.reshape(count, *kind.shape).transpose(0, *axes)
    if not column.null_count:
        return stack
    tensors = iter(stack)
    are_valid = rows.is_valid().to_pylist()
    return _objects([next(tensors) if is_valid else None for is_valid in are_valid])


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
    """Whether `array` has floats so large that, if they were integers, they may have been
    rounded, or may be when they are scaled by up to 10**9.
    """
    if array.dtype.kind != "f":
        return False
    import numpy

    highest = numpy.fmax.reduce(array, axis=None, initial=0)
    lowest = numpy.fmin.reduce(array, axis=None, initial=0)
    bits = min(numpy.finfo(array.dtype).nmant + 1, 32)
    return bool(float(max(highest, -lowest)) >= 2**bits)
