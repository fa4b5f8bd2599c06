"""What the attributes of a netCDF, HDF5 or raster variable say about its values."""

import re
import sys
from collections.abc import Mapping
from math import ceil, floor, inf, isfinite
from typing import NamedTuple, TypeAlias

from .buffers import Foreign, NumPyArray
from .errors import Unreadable

Attributes: TypeAlias = Mapping[object, object]

_FILL_NAME = r"(?i)_?fill_?value|missing_?value|no_?data(_?value|vals)?"
_NO_PACKING = {"scale_factor": 1, "add_offset": 0}
# netCDF leaves this in a float that was never written, with no attribute to say so. The
# second is the same number as it is printed.
UNWRITTEN_FLOATS = 9.969209968386869e36, 9.96921e36


class Missing(NamedTuple):
    """The values that mean "missing": some fills, and all outside a range."""

    fills: tuple[float, ...] = ()
    low: float = -inf
    high: float = inf

    def among(self, values: NumPyArray) -> Foreign:
        """Their mask, or False. Compared as floats, large integers would be confused."""
        numpy = sys.modules["numpy"]
        kind = values.dtype.kind
        fills, low, high = self
        if kind in "iu":
            fills = tuple(int(fill) for fill in fills if fill % 1 == 0)
            low = ceil(low) if isfinite(low) else low
            high = floor(high) if isfinite(high) else high
        missing: Foreign = False
        with numpy.errstate(over="ignore"):
            if kind == "f" and values.size:  # This takes no memory, unlike a comparison.
                highest = numpy.fmax.reduce(values, axis=None)
                fills = tuple(fill for fill in fills if fill <= highest)
            for fill in fills:
                missing = missing | (values == fill)
            if kind in "iuf" and (low, high) != (-inf, inf):
                missing = missing | (values < low) | (values > high)
        return missing


def check_decoded(attributes: Attributes, kind: str) -> None:
    """Refuse raw numbers that stand for others. `kind` is that of their dtype."""
    names = [
        name
        for name, neutral in _NO_PACKING.items()
        if set(_numbers(attributes.get(name))) - {neutral}
    ]
    if "_Unsigned" in attributes and kind == ("i" if _is_unsigned(attributes) else "u"):
        names.append("_Unsigned")
    if names:
        raise Unreadable(
            f"decode it first, as xarray.decode_cf does, since it has {' and '.join(names)}"
        )


def declared_missing(attributes: Attributes, encoding: Attributes) -> Missing:
    """`encoding` is how xarray found the values packed. It leaves a range undecoded."""
    names = (name for name in attributes if re.fullmatch(_FILL_NAME, str(name)))
    fills = tuple(fill for name in names for fill in _numbers(attributes[name]))
    low = _number(attributes, "valid_min", -inf)
    high = _number(attributes, "valid_max", inf)
    if len(ends := _numbers(attributes.get("valid_range"))) == 2:
        low, high = ends
    ends = [_decoded(low, -0.5, encoding), _decoded(high, 0.5, encoding)]
    return Missing(fills, min(ends), max(ends))  # A negative scale swaps them.


def _decoded(end: float, margin: float, encoding: Attributes) -> float:
    """An end of a range, with a margin so that no rounding puts a valid value outside."""
    stored = sys.modules["numpy"].dtype(encoding.get("dtype"))
    if isfinite(end) and type(end) is float and stored.kind != "f":  # It is not packed.
        return end
    if -inf < end < 0 and _is_unsigned(encoding):
        end += 256**stored.itemsize
    if not _NO_PACKING.keys() & encoding.keys():
        return end
    scale, offset = (_number(encoding, *each) for each in _NO_PACKING.items())
    return (end if stored.kind == "f" else end + margin) * scale + offset


def _is_unsigned(attributes: Attributes) -> bool:
    return "true" in str(attributes.get("_Unsigned")).lower()


def _number(attributes: Attributes, name: str, default: float) -> float:
    return next(iter(_numbers(attributes.get(name))), default)


def _numbers(declared: Foreign) -> list[float]:
    """Those in an attribute, which may be an array, or text as in the tags of a GeoTIFF."""
    items = [] if declared is None else sys.modules["numpy"].ravel(declared).tolist()
    numbers: list[object] = []
    for item in items:
        numbers += _numbers_in_text(item) if isinstance(item, str | bytes) else [item]
    # NaN declares nothing.
    return [each for each in numbers if isinstance(each, int | float) and each == each]


def _numbers_in_text(text: str | bytes) -> list[float]:
    """GDAL writes a list as "{0,100}", and rioxarray leaves that as it is."""
    text = text.decode("latin-1") if isinstance(text, bytes) else text
    words = re.findall(r"[^][(){},\s]+", text)
    try:
        return [int(word) if word.lstrip("+-").isdigit() else float(word) for word in words]
    except ValueError:
        return []
