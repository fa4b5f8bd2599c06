"""A stack is a batch, or part of one, whose grids have one shape and lie in one array."""

from typing import NamedTuple

from .buffers import NumPyArray
from .doors import Doors


class Amounts(NamedTuple):
    """One limit of a stack."""

    values: object  # None, an integer, or a list or an array with a value for each grid.
    scale: int = 0  # What they are still to be multiplied by; 0 if they are whole units.


class Stack(NamedTuple):
    """What the compiled solver takes whole. Each grid's own values are unchecked."""

    planes: dict[str, object]  # "cells", and any of "walls", "right" and "down".
    scale: int  # What the planes' values are multiplied by; 0 without `decimals`.
    limits: dict[str, Amounts]  # "floor", "cap", "start" and "finish".
    is_forwards: bool
    entrances: Doors
    exits: Doors
    threads: int
    layers: "NumPyArray | None" = None  # The layers that hold its grids, unless all do.
