"""The one place that decides what an object holds.

`__array__` alone would lose masks, declared fill values, units, the types of columns and
the names of dimensions. So those are looked for first.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from math import prod
from typing import Any, NamedTuple, TypeGuard

from . import buffers
from .attributes import (
    UNWRITTEN_FLOATS,
    Attributes,
    Missing,
    check_decoded,
    declared_missing,
)
from .buffers import Foreign, Masked, NumPyArray, Shaped, is_instance, is_numpy, number_code
from .chunks import is_dask
from .errors import Unreadable
from .frames import Frame, open_frame
from .headers import doubt_about
from .planes import Constant, Layer

_PLAIN = frozenset((list, tuple, int, type(None), Constant, Layer))
_NO_UNIT = "", "1", "dimensionless", "None"
_CONVERSION_ERRORS = (
    ArithmeticError,
    AttributeError,
    BufferError,
    ImportError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


class Axis(NamedTuple):
    dim: object  # Its name, which only xarray gives; or None.
    labels: Foreign  # An index of pandas, a list, or None.


@dataclass(slots=True, eq=False)
class Contents:
    """What an object holds, and what it says about that.

    `data` is an exact NumPy array, a memoryview of numbers, `Masked` or a Dask array. For
    anything else it is the object itself.
    """

    data: Any
    unit: object = None  # That of a quantity, or the text of an xarray's `units` attribute.
    axes: tuple[Axis, ...] = ()  # Those of a labelled object.
    shared_name: str = ""  # What messages call a plane that serves a whole batch.
    doubt: str = ""  # Why a frame cannot serve as a plane, though it may as doors.

    def holding(self, data: object) -> Contents:
        """The same description, of other data."""
        return Contents(data, self.unit, self.axes, self.shared_name)

    def is_quantity(self) -> bool:
        return self.unit is not None and type(self.unit) is not str


def is_array(data: object) -> TypeGuard[Shaped]:
    """Whether the data of `Contents` has a shape."""
    if type(data) is memoryview:
        return data.ndim > 0 and number_code(data) is not None
    return type(data) not in _PLAIN and (
        type(data) is Masked or is_numpy(data) or is_dask(data)
    )


def open_object(value: object, name: str) -> Contents:
    """`contents_of` an argument."""
    try:
        return contents_of(value)
    except Unreadable as problem:
        kind = type(value).__name__
        raise TypeError(f"{name} is of type {kind}; {problem}") from problem.__cause__


def contents_of(value: Foreign) -> Contents:
    """Raises `Unreadable`, with a remedy, for a kind of array that cannot be read."""
    if type(value) is Contents:
        return value
    kind = type(value)
    if kind in _PLAIN or kind is Masked:
        return Contents(value)
    if is_numpy(value):
        if kind is sys.modules["numpy"].ndarray and value.dtype.names is None:
            return Contents(value)
        return Contents(_numpy_data(value), unit_of(value))
    if isinstance(value, str | type):
        return Contents(value)
    if _is_pint(value):
        return Contents(contents_of(value.magnitude).data, unit_of(value))
    if is_instance(value, "xarray", "DataArray", "Variable"):
        return _xarray_contents(value)
    if is_instance(value, "scipy.io", "netcdf_variable"):
        return Contents(_as_declared(value.data, vars(value), {}, is_netcdf=True))
    if is_dask(value):
        return Contents(value)
    view = _view_of(value)
    if view is not None:
        return Contents(view)
    if (frame := _converted(value)) is None:
        return Contents(value)
    data = _as_declared(_numpy_data(frame.values), getattr(value, "attrs", None), {})
    unit = unit_of(value)
    unit = unit_of(frame.values) if unit is None else unit
    return Contents(data, unit, _axes_of(frame), doubt=doubt_about(frame))


def _axes_of(frame: Frame) -> tuple[Axis, ...]:
    rows = Axis(None, frame.index)
    if frame.columns is not None:
        return rows, Axis(None, frame.columns)
    return () if frame.index is None else (rows,)


def _xarray_contents(value: Foreign) -> Contents:
    inner = contents_of(value.data)
    labels = getattr(value, "indexes", {})
    axes = tuple(Axis(dim, labels.get(dim)) for dim in value.dims)
    data = _as_declared(inner.data, value.attrs, value.encoding, is_netcdf=True)
    declared = str(value.attrs.get("units", "")).strip()
    if inner.unit is None and declared not in _NO_UNIT:
        return Contents(data, declared, axes)
    return Contents(data, inner.unit, axes)


def _is_pint(value: object) -> bool:
    return hasattr(type(value), "magnitude") and hasattr(type(value), "units")


def unit_of(value: Foreign) -> object:
    """The unit of a quantity of pint, astropy or unyt; None for a pure number."""
    if is_numpy(value) or is_instance(value, "astropy.nddata", "NDData"):
        # NumPy's masked array hides the attributes of the class that it wraps.
        if getattr(value, "baseclass", None) not in (None, sys.modules["numpy"].ndarray):
            value = value.data
        unit = getattr(value, "unit", None)
        unit = getattr(value, "units", None) if unit is None else unit
    else:
        unit = value.units if _is_pint(value) else None
    return None if unit is None or str(unit) in _NO_UNIT else unit


def _numpy_data(array: NumPyArray) -> Shaped:
    numpy = sys.modules["numpy"]
    if array.dtype.names is not None:
        raise Unreadable(
            "convert its records with numpy.lib.recfunctions.structured_to_unstructured"
        )
    # Subclasses index in their own ways: a row of a matrix is 2-D.
    return _masked(numpy.asarray(array), getattr(array, "mask", None))


def _masked(data: NumPyArray, missing: Foreign) -> Shaped:
    numpy = sys.modules["numpy"]
    if not isinstance(missing, (numpy.ndarray, numpy.bool_)) or missing.dtype.kind != "b":
        return data
    if missing.shape != data.shape or not numpy.count_nonzero(missing):
        return data
    if number_code(data):
        return Masked(data, numpy.asarray(missing))
    if data.dtype.kind in "mM":  # No date is a cell, and as objects some would be.
        return data
    objects = data.astype(object)
    objects[missing] = buffers.MASKED
    return objects


def _as_declared(
    data: Foreign, attributes: object, encoding: Attributes, is_netcdf: bool = False
) -> object:
    """`data`, masked where its attributes declare a value as missing."""
    if not isinstance(attributes, Mapping) or not bool(is_array(data)):
        return data
    kind = (data.data if type(data) is Masked else data).dtype.kind
    if kind == "b":  # A mask made by `grid == 0` inherits the attributes of the grid.
        return data
    check_decoded(attributes, kind)
    missing = declared_missing(attributes, encoding) if attributes else Missing()
    if is_netcdf and kind == "f":
        missing = missing._replace(fills=(*missing.fills, *UNWRITTEN_FLOATS))
    if missing == Missing():
        return data
    if is_dask(data):
        return data.map_blocks(partial(_masked_chunk, missing), meta=data._meta)
    return _also_masked(data, missing)


def _also_masked(data: Foreign, missing: Missing) -> Shaped:
    data, mask = (data.data, data.missing) if type(data) is Masked else (data, False)
    return _masked(data, mask | missing.among(data))


def _masked_chunk(missing: Missing, chunk: object) -> object:
    data = _also_masked(contents_of(chunk).data, missing)
    if type(data) is not Masked:
        return data
    # Dask can cut and join these.
    return import_module("numpy.ma").array(data.data, mask=data.missing)


def _view_of(value: Foreign) -> object:
    """The numbers that `value` exports as a buffer, if it does."""
    try:
        view = memoryview(value)
    except (TypeError, ValueError, BufferError):
        return None
    if not view.ndim or not number_code(view):
        return value
    if not view.suboffsets:
        return view
    shape = view.shape or ()
    nested = buffers.view_values(view, 0, prod(shape))
    for length in reversed(shape[1:]):
        nested = [nested[at : at + length] for at in range(0, len(nested), length or 1)]
    return nested


def _converted(value: Foreign) -> Frame | None:
    """`value` as a NumPy array, if it offers one, with any labels that it has."""
    kind = type(value)
    if hasattr(kind, "toarray") and not hasattr(kind, "__array__"):
        raise Unreadable("make it dense with .toarray()")
    if is_instance(value, "polars", "LazyFrame"):
        raise Unreadable("call .collect() first")
    if is_instance(value, "PIL.Image", "Image"):
        raise Unreadable("convert one band of it with numpy.asarray(image)")
    try:
        frame = open_frame(value)
        if frame is None and hasattr(value, "__array__"):
            frame = Frame(value.__array__())
    except _conversion_errors() as error:
        remedy = "to a NumPy array of numbers"
        if is_instance(value, "torch", "Tensor"):
            remedy = "with .detach().cpu().to_dense(), and bfloat16 with .float()"
        cause = f"its own conversion failed: {error}"
        raise Unreadable(f"convert it {remedy}, because {cause}") from error
    return frame if frame is not None and is_numpy(frame.values) else None


def _conversion_errors() -> tuple[type[Exception], ...]:
    """What libraries raise for an object that they cannot convert.

    Any other exception passes unchanged, since it may come from a signal handler.
    """
    polars = sys.modules.get("polars")
    return _CONVERSION_ERRORS + ((polars.exceptions.PolarsError,) if polars else ())
