"""Refuses arguments whose units or labels show that they do not line up.

Planes and limits are matched by position. Labels never move a value, but they can show that
the caller expected them to.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from .buffers import Foreign
from .errors import GridError, quote
from .objects import Axis, Contents

_UNNAMED_DIM = "dim_0"  # What xarray calls a first axis that was given no name.
# The places of axes count from the end, as they do when NumPy broadcasts.
_GRIDS = -3
_ROWS = -2
_COLUMNS = -1
_NOUNS = {_GRIDS: "labels", _ROWS: "row labels", _COLUMNS: "column labels"}


class Argument(NamedTuple):
    """An argument that stands for `ndim` axes. A column of rows labels only the first."""

    name: str
    contents: Contents
    ndim: int
    is_limit: bool = False

    def axes(self) -> dict[int, Axis]:
        own = self.contents.axes
        return dict(zip(range(-max(self.ndim, len(own)), 0), own, strict=False))


def check_agreement(arguments: Sequence[Argument]) -> None:
    described = [x for x in arguments if x.contents.axes or x.contents.unit is not None]
    for other, one in combinations(described, 2):
        _check_units(one, other)
        _check_dims(one, other)
        _check_labels(one, other)


def is_same_unit(one: object, other: object) -> bool:
    """A quantity spells its unit in its own way, so it cannot be compared with text."""
    if one is None or other is None or (type(one) is str) != (type(other) is str):
        return True
    return str(one).replace(" ", "") == str(other).replace(" ", "")


def _check_units(one: Argument, other: Argument) -> None:
    unit, expected = one.contents.unit, other.contents.unit
    # A mask often inherits the attributes of whatever it was computed from.
    is_mask = any(each.name.startswith("walls") for each in (one, other))
    if not is_same_unit(unit, expected) and not (is_mask and type(unit) is str):
        raise GridError(
            f"{one.name} is in {unit}, but {other.name} is in {expected}; "
            "convert them to one unit"
        )


def _check_dims(one: Argument, other: Argument) -> None:
    dims, others = (
        {place: axis.dim for place, axis in each.axes().items() if axis.dim is not None}
        for each in (one, other)
    )
    if one.is_limit:
        pair = dims.get(_GRIDS), others.get(_GRIDS)
        if pair[0] != pair[1] and not {None, _UNNAMED_DIM} & {*pair}:
            raise GridError(
                f"{one.name} lies along {quote(pair[0])}, but {other.name} along "
                f"{quote(pair[1])}; if it has a value for each grid, .rename() its "
                "dimension"
            )
    elif any(dim in others.values() and others.get(at) != dim for at, dim in dims.items()):
        raise GridError(
            f"{one.name} has dims {tuple(dims.values())}, but {other.name} has "
            f"{tuple(others.values())}; transpose it to match"
        )


def _check_labels(one: Argument, other: Argument) -> None:
    labels, expected = (
        {at: axis.labels for at, axis in each.axes().items() if axis.labels is not None}
        for each in (one, other)
    )
    differing = [
        place
        for place in sorted(labels.keys() & expected.keys())
        if not _are_equal(labels[place], expected[place])
    ]
    for place in differing:
        if problem := _disagreement(labels[place], expected[place]):
            dim = one.axes()[place].dim
            noun = _NOUNS[place] if dim is None else f"{quote(dim)} coordinates"
            raise GridError(
                f"{one.name} has its {noun} {problem} {other.name}; align it with "
                ".reindex_like(), or pass .to_numpy() to match by position"
            )
    crossings = (_ROWS, _COLUMNS), (_COLUMNS, _ROWS)
    if differing and all(_are_equal(labels.get(a), expected.get(b)) for a, b in crossings):
        raise GridError(
            f"{one.name} has the rows of {other.name} as its columns; transpose it to match"
        )


def _are_equal(labels: Foreign, expected: Foreign) -> bool:
    if labels is None or expected is None:
        return False
    if hasattr(labels, "equals") and hasattr(expected, "equals"):
        return bool(labels.equals(expected))
    return list(labels) == list(expected)


def _disagreement(labels: Foreign, expected: Foreign) -> str:
    """How two axes that have other labels show that they do not line up, or ""."""
    one, other = _comparable(labels, expected)
    shared = {*one} & {*other}
    in_order = (
        list(dict.fromkeys(x for x in each if x in shared)) for each in (one, other)
    )
    if next(in_order) != next(in_order) or _run_against_each_other(labels, expected):
        return "in another order than"
    # Moves have one row or column fewer than the grid, and may be labelled by either end.
    places = ([x if x in shared else None for x in each] for each in (one, other))
    if len(one) == len(other) and next(places) != next(places):
        return "in other places than"
    return ""


def _comparable(*axes: Foreign) -> list[list[object]]:
    """The labels as lists. Floats are rounded, as one axis may hold them in 32 bits."""
    if all(_kind(axis) == "f" for axis in axes):
        rounded = [axis.to_numpy().clip(-3e38, 3e38).astype("f4").tolist() for axis in axes]
        if all(len({*each}) == len(each) for each in rounded):
            return rounded
    return [list(axis) for axis in axes]


def _run_against_each_other(*axes: Foreign) -> bool:
    """Whether one rises through the stretch of numbers or dates that the other falls in."""
    kinds = {"f" if (kind := _kind(axis)) in "iu" else kind for axis in axes}
    if kinds not in ({"f"}, {"M"}, {"m"}) or min(map(len, axes)) < 2:
        return False
    one, other = (axis.values for axis in axes)
    for rising, falling in (one, other[::-1]), (other, one[::-1]):
        if all(a < b for each in (rising, falling) for a, b in pairwise(each)):
            return bool(rising[0] <= falling[-1] and falling[0] <= rising[-1])
    return False


def _kind(labels: Foreign) -> str:
    """NumPy's letter for the type of some labels, such as "f" for floats."""
    dtype: Foreign = getattr(labels, "dtype", None)
    return str(dtype.kind) if hasattr(dtype, "char") else "O"
