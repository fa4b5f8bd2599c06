"""Refuses planes whose units or named axes show that they do not line up."""

from itertools import combinations
from typing import Any

from .errors import GridError, quote
from .objects import Contents, Dims

_UNNAMED_DIM = "dim_0"  # What xarray calls a first axis that was given no name.


def check_agreement(planes: dict[str, Contents], names: dict[str, str]) -> None:
    described = [
        (names[key], each)
        for key, each in planes.items()
        if each.dims or each.unit is not None
    ]
    for (other_name, other), (name, one) in combinations(described, 2):
        if not is_same_unit(one.unit, other.unit):
            raise GridError(
                f"{name} is in {one.unit}, but {other_name} is in {other.unit}; "
                "convert them to one unit"
            )
        if one.dims and other.dims:
            _check_dims(name, one.dims, other_name, other.dims)


def is_same_unit(one: object, other: object) -> bool:
    return one is None or other is None or str(one) == str(other)


def _check_dims(name: str, dims: Dims, other: str, others: Dims) -> None:
    for axis, dim in enumerate(reversed(dims)):
        if dim not in others:
            continue
        if axis != list(reversed(others)).index(dim):
            raise GridError(
                f"{name} has dims {tuple(dims)}, but {other} has {tuple(others)}; "
                "transpose it to match"
            )
        _check_order(name, dim, dims[dim], other, others[dim])


def check_alignment(limits: dict[str, Contents], planes: dict[str, Contents]) -> None:
    """Limits with a value for each grid must lie along the axis that counts the grids."""
    axes = [
        (name, *next(iter(each.dims.items())))
        for name, each in (planes | limits).items()
        if each.dims and not each.shared_name
    ]
    for (other, other_dim, expected), (name, dim, labels) in combinations(axes, 2):
        if name not in limits:
            continue
        if dim != other_dim and _UNNAMED_DIM not in (dim, other_dim):
            raise GridError(
                f"{name} lies along {quote(dim)}, but {other} along {quote(other_dim)}; "
                "if it has a value for each grid, .rename() its dimension"
            )
        _check_order(name, dim, labels, other, expected)


def _check_order(name: str, dim: object, labels: Any, other: str, expected: Any) -> None:
    if labels is None or expected is None or labels.equals(expected):
        return
    if len(labels) == len(expected) and set(labels) == set(expected):
        raise GridError(
            f"{name} has its {quote(dim)} coordinates in another order than {other}; "
            "align it with .reindex_like()"
        )
