"""Open the arguments of a call on one grid as a `Level`."""

from __future__ import annotations

import sys
from typing import Any

from .buffers import Masked, is_instance, is_numpy, number_code
from .errors import Chunked, Unreadable
from .faults import fault_error, first_fault
from .level import Level
from .moves import STEPS, as_gain, is_scalar, moves_shape, open_moves
from .objects import Contents, check_agreement, is_dask, open_object
from .options import NO_START, check_inside, open_doors, open_rules, open_start
from .planes import Layer, Rows, check_same_shape, open_plane, read

_CELLS_PER_BLOCK = 1 << 18
_NARROWEST_AS_ROWS = 64  # Shorter rows would take more memory as objects than their cells.


def open_level(
    grid: object,
    walls: object,
    floor: object,
    cap: object,
    threads: object,
    entrances: object,
    exits: object,
    right: object,
    down: object,
    start: object = NO_START,
    index: int | None = None,
) -> Level:
    """Check all but the values, and bring each plane to a form that any solver reads."""
    level = open_planes(grid, walls, right, down, floor, cap, threads, start, index)
    add_doors(level, entrances, exits)
    unmask(level)
    return level


def is_no_walls(walls: Any) -> bool:
    """False is what `array.mask` gives when nothing is masked."""
    if walls is None or walls is False:
        return True
    return is_instance(walls, "numpy", "bool_") and not walls


def open_planes(
    grid: object,
    walls: object,
    right: object,
    down: object,
    floor: object = 1,
    cap: object = None,
    threads: object = 1,
    start: object = NO_START,
    index: int | None = None,
    take_dask: bool = False,
) -> Level:
    """A level with no doors yet, whose planes may still be `Masked` or hold bools."""
    level = Level()
    level.floor, level.cap, level.threads = open_rules(floor, cap, threads)
    level.start, level.index = open_start(start, level.cap), index

    given = {"cells": grid, "walls": walls, "right": right, "down": down}
    names = {"cells": "grid", "walls": "walls", "right": "right", "down": "down"}
    if index is not None:
        names = {plane: f"{plane}[{index}]" for plane in names} | {
            "cells": f"grids[{index}]"
        }
    held = {plane: open_object(value, names[plane]) for plane, value in given.items()}
    if not take_dask and any(is_dask(each.data) for each in held.values()):
        raise Chunked
    check_agreement(held, names)

    level.cells = open_plane(held["cells"].data, names["cells"])
    level.height, level.width = shape = level.cells.shape
    level.walls = None
    if not is_no_walls(held["walls"].data):
        level.walls = open_plane(held["walls"].data, names["walls"])
        check_same_shape(level.walls.shape, shape, names["walls"])
    level.flat = []
    for move in STEPS:
        data, name = held[move].data, names[move]
        if is_scalar(data):
            data = as_gain(given[move], held[move], name)
        else:
            data, axes = open_moves(data, name, moves_shape(move, shape))
            level.flat += [move] * (axes == 1)
        setattr(level, move, data)

    level.names = {plane: held[plane].shared_name or names[plane] for plane in held}
    for plane in held:  # A list of quantities shows its unit only once a row is opened.
        if type(rows := getattr(level, plane)) is Rows and rows.unit is not None:
            held[plane] = Contents(rows, rows.unit)
            check_agreement(held, names)
    return level


def add_doors(level: Level, entrances: object, exits: object) -> None:
    shape, name = (level.height, level.width), level.names["cells"]
    level.entrances = open_doors(entrances, "entrances")
    check_inside(level.entrances, "entrances", shape, name)
    level.exits = open_doors(exits, "exits")
    check_inside(level.exits, "exits", shape, name)


def unmask(level: Level) -> None:
    """Leave only plain numbers in buffers. Masked values and bools must lie under walls."""
    for name in "walls", "cells", *STEPS:
        plane = getattr(level, name)
        if plane is None or type(plane) in (int, Rows):
            continue
        code = number_code(plane.stack if type(plane) is Layer else plane)
        has_bools = code == "?" and name != "walls"
        is_masked = type(plane) is Masked
        is_exposed = is_masked and not _is_under_walls(level, name, plane.missing)
        if is_exposed and level.width >= _NARROWEST_AS_ROWS:  # A solver looks faster.
            rows = [plane[i] for i in range(len(plane))]
            setattr(level, name, Rows(rows, plane.shape[1]))
            continue
        if (has_bools or is_exposed) and (fault := first_fault(level)):
            raise fault_error(level, fault)
        if has_bools:  # Then not one of its values counts.
            height, width = plane.shape
            setattr(level, name, Rows([[0] * width] * height, width))
        elif is_masked:
            setattr(level, name, plane.data)


def _is_under_walls(level: Level, name: str, missing: Any) -> bool:
    """A quick check that every masked value is ignored. False means "look closely"."""
    if name == "walls" or level.walls is None:
        return False
    numpy = sys.modules["numpy"]
    rows, columns = STEPS.get(name, (0, 0))
    height, width = level.height - rows, level.width - columns
    missing = numpy.broadcast_to(missing, (height, width))
    step = max(1, _CELLS_PER_BLOCK // width)
    for top in range(0, height, step):
        bottom = min(top + step, height)
        if is_numpy(level.walls):
            walls = level.walls[top : bottom + rows] != 0
        else:
            try:
                raw = b"".join(_wall_bytes(level, i) for i in range(top, bottom + rows))
            except Unreadable:
                return False
            walls = numpy.frombuffer(raw, "u1").reshape(-1, level.width) != 0
        ignored = walls[: bottom - top, :width] | walls[rows:, columns:]
        if (missing[top:bottom] & ~ignored).any():
            return False
    return True


def _wall_bytes(level: Level, i: int) -> bytes:
    """A row of walls. A bad integer may pass here, since the solver will meet it."""
    try:
        return bytes(read(level.walls, i, 0, level.width))
    except (TypeError, ValueError):
        return bytes(level.walls_in(i, 0, level.width))
