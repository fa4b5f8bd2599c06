"""Numbers that print with as many decimals as --decimals asks for."""

from dataclasses import is_dataclass, replace
from typing import Any


class _Amount(float):
    decimals: int

    def __format__(self, grouping: str) -> str:
        return format(float(self), f"{grouping}.{self.decimals}f")

    def __str__(self) -> str:
        return format(self)


def amount(number: Any, decimals: int | None) -> Any:
    """A number, rounded as the library rounds it. A float must hold that exactly."""
    if decimals is None or number is None or abs(number) >= 10 ** (15 - decimals):
        return number
    rounded = _Amount(round(number * 10**decimals) / 10**decimals)
    rounded.decimals = decimals
    return rounded


def amounts(result: Any, decimals: int | None) -> Any:
    """What the library gave, with an amount for each float in it."""
    if decimals is None:
        return result
    if is_dataclass(result) and not isinstance(result, type):
        fields = {key: amounts(each, decimals) for key, each in vars(result).items()}
        return replace(result, **fields)
    if isinstance(result, list | tuple):
        return type(result)(amounts(each, decimals) for each in result)
    return amount(result, decimals) if isinstance(result, float) else result
