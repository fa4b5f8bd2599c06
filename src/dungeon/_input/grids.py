"""A grid or its walls, from whatever holds them to a plane."""

from .buffers import Shaped, is_instance, is_numpy, number_code
from .errors import GridError
from .objects import is_array
from .planes import Buffer, Plane
from .rows import Rows, hold, open_rows


def open_plane(data: object, name: str) -> Plane:
    if is_array(data) and not is_array_of_rows(data):
        _check_shape(data.shape, name)
        return array_plane(data)
    plane = data if isinstance(data, Plane) else open_rows(data, name)
    _check_shape(plane.shape, name)
    return plane


def is_array_of_rows(data: object) -> bool:
    return is_numpy(data) and data.ndim == 1 and not number_code(data)


def array_plane(data: Shaped) -> Plane:
    """The plane for a 2-D array, which need not hold numbers."""
    if is_numpy(data) and not number_code(data):
        return Rows(hold(iter(data)), data.shape[1])
    return Buffer(data)


def is_no_walls(walls: object) -> bool:
    """False is what `array.mask` gives when nothing is masked."""
    if walls is None or walls is False:
        return True
    return is_instance(walls, "numpy", "bool_") and not walls


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2:
        raise GridError(f"{name} has shape {shape}; a grid must be 2-D")
    if 0 in shape:
        raise GridError(f"{name} is empty; a grid needs at least one row and one column")


def check_same_shape(walls: tuple[int, ...], grid: tuple[int, ...], name: str) -> None:
    if walls != grid:
        raise GridError(f"{name} has shape {walls}; it must match the grid's {grid}")
