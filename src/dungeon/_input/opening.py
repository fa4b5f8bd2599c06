"""Open the arguments of a call on one grid as a `Level`."""

from .agreement import Argument, check_agreement
from .buffers import is_instance
from .chunks import is_dask, measured
from .doors import check_inside, open_doors
from .errors import GridError
from .grids import check_same_shape, is_array_of_rows, is_no_walls, open_plane
from .level import Level
from .limits import open_limits
from .masks import unmask
from .moves import STEPS, is_scalar, moves_shape, open_constant, open_moves
from .objects import Contents, is_array, open_object
from .options import LIMITS, Options, open_decimals, open_scale, open_threads
from .planes import Plane
from .rows import Rows
from .values import BYTES


def open_level(
    grid: object, options: Options, index: int | None = None, unmasks: bool = True
) -> Level:
    """Check all but the values. `index` is the grid's place in a batch, for messages.

    To unmask a level may read all of it, which a play must not.
    """
    try:
        level = open_without_doors(grid, options, index)
    except (GridError, TypeError) as error:
        if index is not None:  # A null in a column is no grid at all, and so a TypeError.
            vars(error)["index"] = index
        raise
    shape = level.height, level.width
    name = level.planes["cells"].name
    level.entrances = open_doors(options.entrances, "entrances")
    check_inside(level.entrances, "entrances", shape, name)
    level.exits = open_doors(options.exits, "exits")
    check_inside(level.exits, "exits", shape, name)
    if unmasks and not level.is_chunked:
        unmask(level)
    return level


def open_without_doors(grid: object, options: Options, index: int | None = None) -> Level:
    """A level from corner to corner, whose planes may still be masked or hold bools."""
    limits = open_limits(options)
    decimals = open_decimals(options.decimals)
    scale = open_scale(decimals)
    threads = open_threads(options.threads)

    given = {"cells": grid, **options.planes()}
    names = {key: key if index is None else f"{key}[{index}]" for key in given}
    names["cells"] = "grid" if index is None else f"grids[{index}]"
    held, is_chunked = open_objects(given, names)
    shown = {key: held[key].shared_name or names[key] for key in held}
    labelled_limits = single_limits(options)
    check_agreement(_as_arguments(held, shown) + labelled_limits)

    planes = {"cells": open_plane(held["cells"].data, shown["cells"])}
    shape = planes["cells"].shape
    if "walls" in held and not is_no_walls(held["walls"].data):
        planes["walls"] = open_plane(held["walls"].data, names["walls"])
        check_same_shape(planes["walls"].shape, shape, names["walls"])
    for move in STEPS:
        if move in held:
            full = moves_shape(move, shape)
            if gains := _open_gains(given[move], held[move], shown[move], full, scale):
                planes[move] = gains

    for key, plane in planes.items():
        plane.name = shown[key]
        plane.grid_index = None if held[key].shared_name else index
        # A list of quantities shows its unit only once a row is opened.
        if isinstance(plane, Rows) and plane.unit is not None:
            held[key] = Contents(plane, plane.unit)
            check_agreement(_as_arguments(held, shown) + labelled_limits)

    as_array = hasattr(grid, "__array__")
    corners = [(0, 0)], [(-1, -1)]
    return Level(planes, scale, limits, decimals, threads, is_chunked, as_array, *corners)


def _open_gains(
    given: object, held: Contents, name: str, shape: tuple[int, ...], scale: int
) -> Plane | None:
    """The plane of one kind of move, or None if such moves add nothing."""
    if is_scalar(held.data) or isinstance(given, BYTES):
        constant = open_constant(given, name, scale)
        return constant if constant.units else None
    return open_moves(held, name, shape)


def _as_arguments(held: dict[str, Contents], names: dict[str, str]) -> list[Argument]:
    def ndim(key: str, data: object) -> int:
        is_one_row = is_array(data) and data.ndim == 1 and not is_array_of_rows(data)
        return 1 if key in STEPS and is_one_row else 2

    return [Argument(names[key], each, ndim(key, each.data)) for key, each in held.items()]


def single_limits(options: Options) -> list[Argument]:
    """The limits that are single numbers and yet may declare a unit."""
    limits = {name: getattr(options, name) for name in LIMITS}
    return [
        Argument(name, open_object(limit, name), 0)
        for name, limit in limits.items()
        if is_instance(limit, "xarray", "DataArray") and limit.ndim == 0
    ]


def open_objects(
    given: dict[str, object], names: dict[str, str]
) -> tuple[dict[str, Contents], bool]:
    """What each plane holds, and whether any is a Dask array, which is then measured."""
    held = {key: open_object(value, names[key]) for key, value in given.items()}
    for key, each in held.items():
        if each.doubt:
            raise GridError(f"{names[key]} {each.doubt}")
    chunked = [key for key, each in held.items() if is_dask(each.data)]
    for key in chunked:
        given[key] = held[key] = held[key].holding(measured(held[key].data))
    return held, bool(chunked)
