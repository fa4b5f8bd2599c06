"""Open the arguments of a call on one grid as a `Level`."""

from .agreement import Argument, check_agreement
from .buffers import is_instance
from .chunks import is_dask, measured
from .doors import check_inside, open_doors
from .errors import GridError
from .grids import check_same_shape, is_array_of_rows, is_no_walls, open_plane
from .level import Level
from .masks import unmask
from .moves import STEPS, as_gain, is_scalar, moves_shape, open_moves
from .objects import Contents, is_array, open_object
from .options import LIMITS, Options, open_decimals, open_limits, open_scale, open_threads
from .planes import Constant, Plane
from .rows import Rows
from .values import BYTES


def open_level(grid: object, options: Options, index: int | None = None) -> Level:
    """Check all but the values. `index` is the grid's place in a batch, for messages."""
    try:
        level = open_planes(grid, options, index)
    except (GridError, TypeError) as error:
        if index is not None:  # A null in a column is no grid at all, and so a TypeError.
            vars(error)["index"] = index
        raise
    shape, name = (level.height, level.width), level.planes["cells"].name
    level.entrances = open_doors(options.entrances, "entrances")
    check_inside(level.entrances, "entrances", shape, name)
    level.exits = open_doors(options.exits, "exits")
    check_inside(level.exits, "exits", shape, name)
    if not level.is_chunked:
        unmask(level)
    return level


def open_planes(grid: object, options: Options, index: int | None = None) -> Level:
    """A level with no doors yet, whose planes may still be masked or hold bools."""
    level = Level()
    level.floor, level.cap, level.start, level.finish = open_limits(options)
    level.decimals = open_decimals(options.decimals)
    level.scale = open_scale(level.decimals)
    level.threads = open_threads(options.threads)
    level.as_array = hasattr(grid, "__array__")

    given = {"cells": grid, **options.planes()}
    names = {key: key if index is None else f"{key}[{index}]" for key in given}
    names["cells"] = "grid" if index is None else f"grids[{index}]"
    held, level.is_chunked = open_objects(given, names)
    shown = {key: held[key].shared_name or names[key] for key in held}
    limits = single_limits(options)
    check_agreement(_as_arguments(held, shown) + limits)

    level.planes = planes = {"cells": open_plane(held["cells"].data, names["cells"])}
    level.height, level.width = shape = planes["cells"].shape
    if "walls" in held and not is_no_walls(held["walls"].data):
        planes["walls"] = open_plane(held["walls"].data, names["walls"])
        check_same_shape(planes["walls"].shape, shape, names["walls"])
    for move in filter(held.__contains__, STEPS):
        gains: Plane | None
        if is_scalar(held[move].data) or isinstance(given[move], BYTES):
            gain = as_gain(given[move], shown[move], level.scale)
            gains = Constant(gain) if gain else None
        else:
            gains = open_moves(held[move], shown[move], moves_shape(move, shape))
        if gains is not None:
            planes[move] = gains

    for key, plane in planes.items():
        plane.name = shown[key]
        plane.grid_index = None if held[key].shared_name else index
        # A list of quantities shows its unit only once a row is opened.
        if isinstance(plane, Rows) and plane.unit is not None:
            held[key] = Contents(plane, plane.unit)
            check_agreement(_as_arguments(held, shown) + limits)
    return level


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
