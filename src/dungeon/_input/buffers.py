"""Numbers in the memory of a NumPy array or a memoryview. NumPy is never imported."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeGuard

if TYPE_CHECKING:
    from fractions import Fraction

    from numpy.typing import NDArray

NumPyArray: TypeAlias = "NDArray[Any]"
# An object of the caller's, or of a library that need not be installed. Its attributes are
# looked for at run time, so no type can describe it.
Foreign: TypeAlias = Any

_INTEGER_CODES = frozenset("bBhHiIlLqQnN")
_NUMBER_CODES = _INTEGER_CODES | frozenset("?efdg")
_LAST_PLAIN_DTYPE = 12  # NumPy numbers its types from bool, through integers, to double.


class Shaped(Protocol):
    """What NumPy arrays, memoryviews, `Masked` and Dask arrays have in common."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    def __len__(self) -> int: ...
    def __getitem__(self, key: Any, /) -> Any: ...


class _MaskedValue:
    def __repr__(self) -> str:
        return "masked"

    def __reduce__(self) -> str:
        return "MASKED"


MASKED = _MaskedValue()


class Masked:
    """A NumPy array of numbers, and which of them are missing."""

    __slots__ = ("data", "missing", "ndim", "shape")

    def __init__(self, data: NumPyArray, missing: NumPyArray) -> None:
        self.data, self.missing = data, missing
        self.shape = data.shape
        self.ndim = data.ndim

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, key: int | slice | tuple[int | slice, ...] | None) -> Masked:
        return Masked(self.data[key], self.missing[key])


def is_instance(value: object, module: str, *classes: str) -> bool:
    """`isinstance`, for the classes of a library that need not be installed or imported."""
    found = sys.modules.get(module)
    return found is not None and isinstance(
        value, tuple(getattr(found, name, ()) for name in classes)
    )


def is_numpy(value: object) -> TypeGuard[NumPyArray]:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def is_view(value: object) -> TypeGuard[memoryview]:
    return type(value) is memoryview


def number_code(value: Foreign) -> str | None:
    """The `struct` code of an array's or a view's items, if they are numbers or bools."""
    if type(value) is Masked:
        value = value.data
    if bool(is_numpy(value)):
        if 0 <= value.dtype.num <= _LAST_PLAIN_DTYPE:
            return str(value.dtype.char)
    elif type(value) is not memoryview:
        return None
    try:
        code = memoryview(value).format.lstrip("@=<>!^")
    except (ValueError, BufferError):  # NumPy exports no dates, for one.
        return None
    return code if code in _NUMBER_CODES else None


def is_surely_good(code: str | None, name: str) -> bool:
    """Whether the type alone shows that a plane holds no bad wall, cell or gain."""
    return code == "?" if name == "walls" else code in _INTEGER_CODES


def values_of(array: Shaped) -> list[object]:
    """The values of a 1-D array or view, with `MASKED` for the missing ones."""
    if type(array) is Masked:
        pairs = zip(values_of(array.data), array.missing.tolist(), strict=True)
        return [MASKED if is_missing else value for value, is_missing in pairs]
    if is_numpy(array):  # tolist() would turn dates into integers.
        return list(array) if array.dtype.kind in "mM" else array.tolist()
    assert is_view(array)
    return view_values(array, 0, len(array))


def byte_order(view: memoryview) -> str:
    return {"<": "<", ">": ">", "!": ">"}.get(view.format[0], "=")


def view_values(view: memoryview, start: int, stop: int) -> list[object]:
    """Items `start` to `stop` of a view of numbers, counted in C order."""
    import struct

    size = view.itemsize
    memory = view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()
    raw = bytes(memory[start * size : stop * size])
    code = view.format[-1]
    if code == "g" and size > 8:
        return [_long_double(raw[at : at + size]) for at in range(0, len(raw), size)]
    if code == "g":
        code = "d"
    elif code in "lLnN":  # Their width depends on the platform and the exporter.
        wide = "q" if size == 8 else "i"
        code = wide if code.islower() else wide.upper()
    return list(struct.unpack(f"{byte_order(view)}{stop - start}{code}", raw))


class _LongDouble(float):
    """Like NumPy's, it is exact as a ratio, and rounded where decimals take a float."""

    exact: Fraction

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.exact.numerator, self.exact.denominator

    def __str__(self) -> str:
        return str(self.exact)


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
    value = _LongDouble(rounded)
    value.exact = sign * digits * Fraction(2) ** (max(exponent, 1) - 16383 - point)
    return rounded if value.exact == rounded else value
