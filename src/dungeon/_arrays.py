"""Reach the memory behind buffers, NumPy arrays and frames, without importing NumPy."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NUMBER_CODES = frozenset("?bBhHiIlLqQnNefdg")
_FIRST_ROUNDED_INTEGER = 2**53
_CELLS_PER_BLOCK = 1 << 18


def is_numpy(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def is_masked(value: object) -> bool:
    """Whether `value` is a masked array with a masked cell."""
    masked_arrays = sys.modules.get("numpy.ma")
    if masked_arrays is None or not isinstance(value, masked_arrays.MaskedArray):
        return False
    return value.dtype.names is None and bool(value.mask.any())


def is_dask(value: object) -> bool:
    """Whether `value` is a Dask array, bare or inside an xarray object."""
    if not hasattr(value, "__dask_graph__"):
        return False
    dask_arrays = sys.modules.get("dask.array")
    return dask_arrays is not None and isinstance(
        getattr(value, "data", value), dask_arrays.Array
    )


def as_array(value: Any) -> Any:
    """`value` as a NumPy array or else a memoryview; None if it offers neither."""
    if is_numpy(value):
        # Subclasses index in their own ways: a row of a matrix is 2-D.
        numpy = sys.modules["numpy"]
        plain = numpy.asarray(value)
        return numpy.ma.array(plain, mask=value.mask) if is_masked(value) else plain
    try:
        return memoryview(value)
    except (TypeError, ValueError, BufferError):
        pass
    if isinstance(value, type) or not hasattr(value, "__array__"):
        return None
    array = value.__array__()
    if not is_numpy(array):
        return None
    return as_array(_unrounded(value, array))


def _unrounded(value: Any, array: Any) -> Any:
    """Undo the rounding of a frame or a column that turned its integers into floats."""
    if array.dtype.kind != "f" or not _may_hold_integers(value, array.ndim):
        return array
    numpy = sys.modules["numpy"]
    highest = numpy.fmax.reduce(array, axis=None, initial=0)
    lowest = numpy.fmin.reduce(array, axis=None, initial=0)
    if float(max(highest, -lowest)) < _FIRST_ROUNDED_INTEGER:
        return array
    if hasattr(value, "iloc"):
        return value.astype(object).to_numpy()
    if array.ndim == 1:
        return numpy.array(_column_values(value), dtype=object)
    names = getattr(value, "column_names", value.columns)  # Arrow, then Polars.
    return numpy.array([_column_values(value[name]) for name in names], dtype=object).T


def _may_hold_integers(value: Any, axes: int) -> bool:
    if axes == 1:
        types = [getattr(value, "dtype", getattr(value, "type", "float"))]
    else:
        types = getattr(value, "dtypes", ["unknown"]) if hasattr(value, "columns") else []
    return any("float" not in str(each).lower() for each in set(types))


def _column_values(column: Any) -> list[Any]:
    return list(column.to_pylist() if hasattr(column, "to_pylist") else column)


def is_covered(mask: Any, walls: Any) -> bool:
    """Whether each masked cell is a wall. It takes two NumPy arrays, and little memory."""
    step = max(1, _CELLS_PER_BLOCK // mask[0].size)
    blocks = (slice(start, start + step) for start in range(0, len(mask), step))
    return all(walls[block][mask[block]].all() for block in blocks)


def number_view(array: Any) -> memoryview | None:
    """A strided view of the array's memory, if that holds numbers or bools."""
    try:
        view = memoryview(array)
    except (ValueError, BufferError):  # NumPy exports no dates, for one.
        return None
    if view.suboffsets or view.format.lstrip("@=<>!^") not in _NUMBER_CODES:
        return None
    return view


def array_values(array: Any) -> list[Any]:
    """The values of a 1-D NumPy array."""
    # tolist() would turn dates into integers, and masked cells into None.
    if array.dtype.kind in "mM" or is_masked(array):
        return list(array)
    values: list[Any] = array.tolist()
    return values


def view_values(view: memoryview, start: int, stop: int) -> list[Any]:
    """Items `start` to `stop` of a number view, counted in C order."""
    import struct

    size = view.itemsize
    memory = view.cast("B") if view.c_contiguous else view.tobytes()
    raw = bytes(memory[start * size : stop * size])
    code = view.format[-1]
    order = {"<": "<", ">": ">", "!": ">"}.get(view.format[0], "=")
    if code == "g" and size > 8:
        return [_long_double(raw[at : at + size]) for at in range(0, len(raw), size)]
    if code == "g":
        code = "d"
    elif code in "lLnN":  # Their width depends on the platform and the exporter.
        wide = "q" if size == 8 else "i"
        code = wide if code.islower() else wide.upper()
    return list(struct.unpack(f"{order}{stop - start}{code}", raw))


def _long_double(raw: bytes) -> object:
    """Decode an x87 or IEEE quadruple number; ctypes would round it to a float."""
    from ctypes import c_longdouble
    from fractions import Fraction

    rounded = c_longdouble.from_buffer_copy(raw).value
    bits = int.from_bytes(raw, sys.byteorder)
    is_x87 = bytes(c_longdouble(1))[7] == 0x80
    field, point = (64, 63) if is_x87 else (112, 112)
    exponent = bits >> field & 0x7FFF
    if exponent == 0x7FFF:
        return rounded
    digits = bits % (1 << field) | (exponent > 0) << point
    sign = -1 if bits >> field & 0x8000 else 1
    exact = sign * digits * Fraction(2) ** (max(exponent, 1) - 16383 - point)
    return rounded if exact == rounded else exact
