"""`right` and `down`: an integer, or a plane that broadcasts to the shape of the moves."""

from collections.abc import Iterable

from .buffers import is_view
from .errors import GridError
from .grids import array_plane, is_array_of_rows
from .objects import Contents, is_array
from .planes import Constant, Plane
from .rows import NEVER_A_ROW, Rows, hold, is_row, iterate, open_rows
from .values import as_integer

# How far each move goes, in rows and in columns.
STEPS = {"right": (0, 1), "down": (1, 0)}
EXPECTED = "an integer, an array or an iterable of rows"


def moves_shape(move: str, grid: tuple[int, ...]) -> tuple[int, ...]:
    return (*grid[:-2], grid[-2] - STEPS[move][0], grid[-1] - STEPS[move][1])


def check_broadcast(shape: tuple[int, ...], full: tuple[int, ...], name: str) -> None:
    pairs = zip(reversed(shape), reversed(full), strict=False)
    if len(shape) > len(full) or any(length not in (1, whole) for length, whole in pairs):
        raise GridError(f"{name} has shape {shape}; it must broadcast to {full}")


def is_scalar(data: object) -> bool:
    """Whether `data` is at most one number, rather than a collection."""
    if type(data) is int or type(data) is Constant:
        return True
    if is_array(data):
        return data.ndim == 0
    if isinstance(data, NEVER_A_ROW):
        return True
    return not (isinstance(data, Plane | Iterable) or is_row(data))


def open_constant(given: object, name: str, scale: int) -> Constant:
    """The one gain that every move of one kind adds."""
    value = given.data if type(given) is Contents else given
    if type(value) is Constant:  # A batch has opened it for all its grids.
        return value
    return Constant(as_integer(value, name, scale, GridError))


def open_moves(held: Contents, name: str, full: tuple[int, ...]) -> Plane | None:
    """The plane of one kind of move, or None if the grid has no such moves."""
    data = held.data
    if isinstance(data, Plane):
        check_broadcast(shape := data.shape, full, name)
        plane = data
    elif is_array(data) and not is_array_of_rows(data):
        check_broadcast(shape := data.shape, full, name)
        if len(shape) == 1 and is_view(held.data):
            plane = Rows([data], len(data))
        else:
            plane = array_plane(data if len(shape) == 2 else data[None])
    else:
        items = held.data if is_row(data) else hold(iterate(data, name, EXPECTED))
        is_flat = len(items) == 0 or not is_row(next(iter(items)))
        plane = Rows([items], len(items)) if is_flat else open_rows(items, name)
        shape = plane.shape[1:] if is_flat else plane.shape
        if shape != (0,) or full[0]:  # A list of no rows cannot say how long they are.
            check_broadcast(shape, full, name)
    plane.is_flat = len(shape) == 1
    return None if 0 in full else plane
