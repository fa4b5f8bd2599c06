"""Frames and columns as NumPy arrays, with no integer rounded and no type disguised.

Their own conversions make floats of integers that lie beside a null or a float, and some
make numbers of bools and dates. Whatever is not plainly a number becomes an object here,
and is then judged as any other cell. Floats are safe to convert. So are dates, for which
Python's have too short a range.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeAlias

from .._signals import unless_signalled
from .buffers import NumPyArray, is_instance, values_of
from .errors import Unreadable

# What readers of CSV call an empty header; and the names that only a saved index gets.
_NO_NAME = r"|Unnamed: \d+(\.\d+|_level_\d+)*|_duplicated_\d+"
_INDEX_NAME = r"Unnamed: 0(\.\d+)*|__index_level_\d+__|__null_dask_index__"
_SIGN_OF_AN_INDEX = re.compile("Unnamed|_duplicated_|__")

# A frame or a column of a library that need not be installed.
Tabular: TypeAlias = Any


def _as_known(value: Tabular) -> Tabular:
    """A Dask frame as one of pandas, and a stranger with Arrow's capsules as pyarrow's."""
    if is_instance(value, "dask.dataframe", "DataFrame", "Series"):
        return value.compute()
    kind = type(value)
    is_stream = hasattr(kind, "__arrow_c_stream__")
    if not is_stream and not hasattr(kind, "__arrow_c_array__"):
        return value
    libraries = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if libraries & {"pandas", "polars", "pyarrow"} or not find_spec("pyarrow"):
        return value
    if hasattr(kind, "__iter__") and not hasattr(kind, "__array__"):
        return value  # A reader of Arrow batches is an iterable of grids, not one frame.
    arrow = import_module("pyarrow")
    as_table = arrow.RecordBatchReader.from_stream if is_stream else arrow.record_batch
    try:  # Only a table keeps the metadata that names an index.
        table = as_table(value)
    except unless_signalled(arrow.ArrowInvalid):
        return arrow.chunked_array(value) if is_stream else arrow.array(value)
    return table.read_all() if is_stream else table


def frame_array(value: Tabular) -> NumPyArray | None:
    """The array that a frame or a column stands for; None if `value` is neither."""
    value = _as_known(value)
    if is_instance(value, "polars", "DataFrame"):
        return _frame(value.columns, value.get_columns(), _polars)
    if is_instance(value, "polars", "Series"):
        return _polars(value)
    if is_instance(value, "pyarrow", "Table", "RecordBatch"):
        # A table made from a frame of pandas keeps its index among the columns.
        index = (value.schema.pandas_metadata or {}).get("index_columns", ())
        return _frame(value.schema.names, value.columns, _arrow, index)
    if is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        return _arrow(value)
    imitates_pandas = all(hasattr(type(value), n) for n in ("__array__", "iloc", "dtypes"))
    return _pandas(value) if imitates_pandas or _is_pandas(value) else None


def plain_frame(value: Tabular) -> object:
    """The array of a pandas frame if that is plainly all that it holds, and else itself.

    To ask a frame for its types would take fifteen times as long.
    """
    numpy = sys.modules.get("numpy")  # Before 1.24, it does not check its casts.
    if type(value).__module__[:6] != "pandas" or not numpy or numpy.__version__ < "1.24":
        return value
    names = value.columns  # One column may be an Arrow type in disguise.
    if len(names) < 2 or not len(value.index):
        return value
    try:
        if (kind := names.dtype).kind != "i":
            is_arrow = getattr(kind, "storage", None) == "pyarrow"
            texts = (
                names.array.__arrow_array__().to_pylist() if is_arrow else names.tolist()
            )
            if "" in texts or _SIGN_OF_AN_INDEX.search(" ".join(texts)):
                return value
        with numpy.errstate(invalid="raise"):  # A missing category would become an integer.
            table = value.to_numpy()
    except unless_signalled(Exception):
        return value
    return table if table.dtype.kind in "iubf" and not _may_be_rounded(table) else value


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
) -> NumPyArray:
    kept = [j for j in _places_of_cells(names) if names[j] not in index]
    return _side_by_side([convert(columns[j]) for j in kept])


def _places_of_cells(names: Sequence[object]) -> list[int]:
    """The columns that are no saved index. A CSV has that first, under an empty header."""
    texts = [str(name[0] if type(name) is tuple else name) for name in names]
    named = (j for j, text in enumerate(texts) if not re.fullmatch(_NO_NAME, text))
    first = next(named, None)
    if first is None and any(texts):
        raise Unreadable("name its columns, since any of them may be a saved index")
    places = range(first or 0, len(texts))
    return [j for j in places if not re.fullmatch(_INDEX_NAME, texts[j])]


def _pandas(value: Tabular) -> NumPyArray:
    if value.ndim == 1:
        if hasattr(value.dtype, "pyarrow_dtype"):
            return _arrow(import_module("pyarrow").array(value))
        array: NumPyArray = value.__array__()
        is_exact = "float" in str(value.dtype).lower() or not _may_be_rounded(array)
        return array if is_exact else _objects(list(value))
    if len(kept := _places_of_cells(value.columns.tolist())) < value.shape[1]:
        value = value.iloc[:, kept]
    types = {str(each).lower() for each in set(value.dtypes)}
    # A frame would cast missing categories to integers, and disguise some Arrow types.
    if not any(each == "category" or each.endswith("[pyarrow]") for each in types):
        table: NumPyArray = value.__array__()
        if all("float" in each for each in types) or not _may_be_rounded(table):
            return table
    return _side_by_side([_pandas(column) for _, column in value.items()])


def _polars(column: Tabular) -> NumPyArray:
    polars = import_module("polars")
    if column.dtype == polars.Struct:
        return _frame(column.struct.fields, column.struct.unnest().get_columns(), _polars)
    leaves = column
    while leaves.dtype in (polars.List, polars.Array):
        leaves = leaves.explode()
    kind = leaves.dtype
    if hasattr(kind, "ext_name"):  # Polars shows only the storage of tensors and bool8.
        return _arrow(column.to_arrow())
    is_whole = (kind.is_integer() and "128" not in str(kind)) or kind == polars.Boolean
    is_safe = kind.is_float() or column.dtype.is_temporal()
    if is_safe or (is_whole and (leaves is column or not leaves.null_count())):
        array: NumPyArray = column.to_numpy()
        if is_safe or not _may_be_rounded(array):
            return array
    return _objects(column.to_list())


def _arrow(column: Tabular) -> NumPyArray:
    types = import_module("pyarrow").types
    if types.is_struct(column.type):
        return _frame([field.name for field in column.type], column.flatten(), _arrow)
    if is_instance(column.type, "pyarrow", "FixedShapeTensorType"):
        return _tensors(column)
    if not len(column):  # With no chunks, pyarrow aborts the process for some types.
        return _objects([])
    leaves = column  # Runs have two fields, and are read as objects.
    while leaves.type.num_fields == 1 and hasattr(leaves.type, "value_type"):
        leaves = import_module("pyarrow.compute").list_flatten(leaves)
    if len(getattr(leaves.type, "shape", ())) > 1:  # Each would pass for one long row.
        raise Unreadable("take its tensors out of their lists with .flatten()")
    is_whole = types.is_integer(leaves.type) or types.is_boolean(leaves.type)
    is_safe = types.is_floating(leaves.type) or types.is_temporal(column.type)
    if is_safe or (is_whole and (leaves is column or not leaves.null_count)):
        array: NumPyArray = column.to_numpy(zero_copy_only=False)
        if is_safe or not _may_be_rounded(array):
            return array
    return _objects(column.to_pylist())


def _tensors(column: Tabular) -> NumPyArray:
    """One array with an axis more; or one of objects, if any tensor is null."""
    kind, count = column.type, len(column) - column.null_count
    rows = column.cast(kind.storage_type)
    cells = _arrow(import_module("pyarrow.compute").list_flatten(rows))
    axes = [axis + 1 for axis in kind.permutation or range(len(kind.shape))]
    stack = cells.reshape(count, *kind.shape).transpose(0, *axes)
    if not column.null_count:
        return stack
    tensors, are_valid = iter(stack), rows.is_valid().to_pylist()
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
