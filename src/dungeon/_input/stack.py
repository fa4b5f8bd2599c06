"""A stack is a batch, or part of one, whose grids have one shape and lie in one array."""

from __future__ import annotations

from typing import NamedTuple

from .buffers import Foreign, NumPyArray
from .doors import Doors
from .per_grid import is_stack


class Amounts(NamedTuple):
    """One limit of a stack."""

    values: Foreign  # None, an integer, or a list or an array with a value for each grid.
    scale: int = 0  # What they are still to be multiplied by; 0 if they are whole units.


class Stack(NamedTuple):
    """What the compiled solver takes whole. Each grid's own values are unchecked."""

    planes: dict[str, Foreign]  # "cells", and any of "walls", "right" and "down".
    scale: int  # What the planes' values are multiplied by; 0 without `decimals`.
    limits: dict[str, Amounts]  # "floor", "cap", "start" and "finish".
    is_forwards: bool
    entrances: Doors
    exits: Doors
    threads: int
    layers: NumPyArray | None = None  # The layers that hold its grids, unless all do.

    def part(self, first: int, stop: int) -> Stack:
        """Some of its grids, with nothing copied but the limits that are lists."""
        some = slice(first, stop)
        limits = {
            name: Amounts(values[some] if hasattr(values, "__len__") else values, scale)
            for name, (values, scale) in self.limits.items()
        }
        if self.layers is not None:
            return self._replace(limits=limits, layers=self.layers[some])
        planes = {
            name: plane[some] if is_stack(plane) else plane
            for name, plane in self.planes.items()
        }
        return self._replace(limits=limits, planes=planes)
