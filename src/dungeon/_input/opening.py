"""Open the arguments of a call on one grid as a `Level`."""

from __future__ import annotations

from typing import Any

from .agreement import check_agreement
from .buffers import is_instance
from .doors import check_inside, open_doors
from .errors import Chunked
from .level import Level
from .masks import unmask
from .moves import STEPS, as_gain, is_scalar, moves_shape, open_moves
from .objects import Contents, is_dask, open_object
from .options import NO_START, open_rules, open_start
from .planes import Rows, check_same_shape, open_plane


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
        names = {plane: f"{plane}[{index}]" for plane in names}
        names["cells"] = f"grids[{index}]"
    held = {plane: open_object(value, names[plane]) for plane, value in given.items()}
    if not take_dask and any(is_dask(each.data) for each in held.values()):
        raise Chunked
    level.names = {plane: held[plane].shared_name or names[plane] for plane in held}
    check_agreement(held, level.names)

    level.cells = open_plane(held["cells"].data, names["cells"])
    level.height, level.width = shape = level.cells.shape
    level.walls = None
    if not is_no_walls(held["walls"].data):
        level.walls = open_plane(held["walls"].data, names["walls"])
        check_same_shape(level.walls.shape, shape, names["walls"])
    level.flat = []
    for move in STEPS:
        data, name = held[move].data, level.names[move]
        if is_scalar(data):
            data = as_gain(given[move], name)
        else:
            data, axes = open_moves(data, name, moves_shape(move, shape))
            level.flat += [move] * (axes == 1)
        setattr(level, move, data)

    for plane in held:  # A list of quantities shows its unit only once a row is opened.
        if type(rows := getattr(level, plane)) is Rows and rows.unit is not None:
            held[plane] = Contents(rows, rows.unit)
            check_agreement(held, level.names)
    return level


def add_doors(level: Level, entrances: object, exits: object) -> None:
    shape, name = (level.height, level.width), level.names["cells"]
    for option, given in ("entrances", entrances), ("exits", exits):
        doors = open_doors(given, option)
        check_inside(doors, option, shape, name)
        setattr(level, option, [doors] if type(doors) is tuple else doors)
