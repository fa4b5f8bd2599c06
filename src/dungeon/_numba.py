"""Makes `min_health` and `final_health` work inside `numba.njit`, over the C entry.

Only Numba imports this, through `_numba_hook`. Compiled code spells out the `Query` of
`_core.pxd` as one flat tuple, in which every field is an int64.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy
from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable
from numba.np.numpy_support import as_dtype

from . import _api
from ._input.doors import SIDES

# While Numba compiles a call, each argument is its type, or a default that was left out.
Given: TypeAlias = Any

_SYMBOL = "dungeon_solve"
_QUERY_FIELDS = 43
_NO_FINISH = -(2**63)
_OK, _OVERFLOW, _NO_MEMORY, _BAD_ARGUMENT, _NO_ROUTE = range(5)
_VALUE_TYPES = "?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"
_NO_PLANE = 0, 0, 0, 0

# The entry is linked by name, so that code which calls it can be cached. To load such code,
# Numba imports this module. So the import must fail, or the call would jump to no address.
try:
    _entry = extending.get_cython_function_address("dungeon._core", "solve")
except ImportError as error:
    raise ImportError(f"dungeon needs its compiled extension in Numba ({error})") from None
binding.add_symbol(_SYMBOL, _entry)


@extending.intrinsic
def _solve(typing: Given, query: Given) -> Given:
    """The status and the answer. The query lies on the stack, so nothing is allocated."""

    def emit(context: Given, builder: Given, signature: Given, arguments: Given) -> Given:
        int64 = ir.IntType(64)
        pointer = cgutils.voidptr_t
        places = [
            cgutils.alloca_once_value(builder, each) for each in (*arguments, int64(0))
        ]
        kind = ir.FunctionType(ir.IntType(32), [pointer, pointer])
        entry = cgutils.get_or_insert_function(builder.module, kind, _SYMBOL)
        status = builder.call(entry, [builder.bitcast(each, pointer) for each in places])
        results = builder.sext(status, int64), builder.load(places[1])
        return context.make_tuple(builder, signature.return_type, results)

    return types.UniTuple(types.int64, 2)(types.UniTuple(types.int64, _QUERY_FIELDS)), emit


def _by_type(choose: Callable[..., Given]) -> Callable[..., Given]:
    """In compiled code, a call of it runs the function that it picks for the types."""
    overload(choose, strict=False)(choose)  # A lambda cannot repeat the annotations.
    return choose


def _is_none(given: Given) -> bool:
    return given is None or isinstance(given, types.NoneType)


def _unwrapped(given: Given) -> Given:
    return given.type if isinstance(given, types.Optional) else given


@_by_type
def _as_int64(value: Given, default: Given) -> Given:
    """A number as an int64, or the default for None."""
    if _is_none(value):
        return lambda value, default: default
    if isinstance(value, types.Optional):
        return lambda value, default: default if value is None else _as_int64(+value, 0)
    is_unsigned = value == types.uint64

    def from_integer(value: Given, default: Given) -> Given:
        if is_unsigned and numpy.int64(value) < 0:
            raise OverflowError("an option does not fit an int64")
        return numpy.int64(value)

    def from_float(value: Given, default: Given) -> Given:
        if value - numpy.floor(value) != 0:
            raise ValueError("an option must be an integer")
        if not -(2.0**63) <= value < 2.0**63:
            raise OverflowError("an option does not fit an int64")
        return numpy.int64(value)

    if isinstance(value, types.Integer | types.Float):
        return from_float if isinstance(value, types.Float) else from_integer
    raise TypingError(f"an option must be an integer, not {value}")


@_by_type
def _plane(values: Given, height: Given, width: Given, broadcasts: Given) -> Given:
    if isinstance(values, types.Optional):  # To index it unwraps it, or raises TypeError.
        return lambda values, height, width, broadcasts: _plane(
            values[:], height, width, broadcasts
        )
    if not isinstance(values, types.Array) or values.ndim != 2:
        raise TypingError(f"a plane must be a 2-D array, not {values}")
    if as_dtype(values.dtype) not in _VALUE_TYPES:
        raise TypingError(f"a plane must hold integers or floats, not {values.dtype}")
    kind = _VALUE_TYPES.index(as_dtype(values.dtype))

    def fields(values: Given, height: Given, width: Given, broadcasts: Given) -> Given:
        rows, columns = values.shape
        down, across = values.strides
        if broadcasts and rows == 1:
            rows = height
            down = 0
        if broadcasts and columns == 1:
            columns = width
            across = 0
        if rows != height or columns != width:
            raise ValueError("the shape of walls, moves or doors does not fit")
        return numpy.int64(values.ctypes.data), kind, down, across

    return fields


@_by_type
def _walls(walls: Given, height: Given, width: Given) -> Given:
    if _is_none(walls):
        return lambda walls, height, width: _NO_PLANE

    def from_bool(walls: Given, height: Given, width: Given) -> Given:
        if walls is not None and walls:
            raise TypeError("walls must be a 2-D array, None or False")
        return _NO_PLANE

    if isinstance(_unwrapped(walls), types.Boolean):
        return from_bool
    return lambda walls, height, width: (
        _NO_PLANE if walls is None else _plane(walls, height, width, False)
    )


@_by_type
def _moves(gains: Given, height: Given, width: Given) -> Given:
    """Their plane, and their one gain."""
    if isinstance(_unwrapped(gains), types.Array):
        return lambda gains, height, width: (_plane(gains, height, width, True), 0)
    if _is_none(gains):
        raise TypingError("right and down must be integers or 2-D arrays, not None")
    return lambda gains, height, width: (_NO_PLANE, _as_int64(gains, 0))


@_by_type
def _doors(doors: Given) -> Given:
    def on_side(doors: Given) -> Given:
        side = -1
        for number, name in enumerate(SIDES):
            side = number + 1 if doors == name else side
        return (side, 0, 0, 0, 0, 0, 0, 0)

    def on_cell(doors: Given) -> Given:
        return (0, _as_int64(doors[0], 0), _as_int64(doors[1], 0), 0, *_NO_PLANE)

    def in_array(doors: Given) -> Given:
        if len(doors) == 0:
            raise ValueError("there must be at least one door")
        return (0, 0, 0, len(doors), *_plane(doors, len(doors), 2, False))

    if isinstance(doors, types.UnicodeType | types.StringLiteral):
        return on_side
    if isinstance(doors, types.BaseTuple) and len(doors) == 2:
        return on_cell
    return in_array


@register_jitable
def _head(grid: Given, walls: Given, right: Given, down: Given) -> Given:
    """The fields before the limits. The caller keeps the arrays alive, so they are let go
    here: to hold them across the entry would take two atomic operations each.
    """
    height, width = grid.shape
    rights, right_gain = _moves(right, height, width - 1)
    downs, down_gain = _moves(down, height - 1, width)
    cells = _plane(grid, height, width, False)
    walled = _walls(walls, height, width)
    planes = cells + walled + rights + downs
    return 8 * _QUERY_FIELDS, height, width, *planes, right_gain, down_gain


@register_jitable
def _ask(query: Given) -> Given:
    """Whether there is a route, and the answer."""
    status, answer = _solve(query)
    if status in (_OK, _NO_ROUTE):
        return status == _OK, answer
    if status == _OVERFLOW:
        raise OverflowError("the answer does not fit an int64")
    if status == _NO_MEMORY:
        raise MemoryError
    if status == _BAD_ARGUMENT:
        raise ValueError(
            "an empty grid, a door outside it, or a cap below the floor or start"
        )
    raise ValueError("cells and moves must be integers, and walls must be 0 or 1")


@register_jitable
def _limits(floor: Given, cap: Given, finish: Given, start: Given) -> Given:
    if floor is None:
        raise TypeError("floor must be an integer")
    always = _as_int64(floor, 0), _as_int64(finish, _NO_FINISH)
    return always + _optional(cap) + _optional(start)


@register_jitable
def _optional(limit: Given) -> Given:
    return int(limit is not None), _as_int64(limit, 0)


def _check_keywords(positional: Given) -> None:
    """Numba mishandles a `*` among the parameters of what it compiles."""
    if positional:
        raise TypingError("options must be given by keyword")


@overload(_api.min_health, strict=False)
def _min_health(grid: Given, *positional: Given, **options: Given) -> Given:
    _check_keywords(positional)
    has_route = all(_is_none(options.get(name)) for name in ("walls", "cap"))
    result = _always if has_route and not {"entrances", "exits"} & {*options} else _perhaps

    def call(
        grid: Given,
        walls: Given = None,
        floor: Given = 1,
        cap: Given = None,
        finish: Given = None,
        entrances: Given = (0, 0),
        exits: Given = (-1, -1),
        right: Given = 0,
        down: Given = 0,
    ) -> Given:
        rules = _limits(floor, cap, finish, None) + _doors(entrances) + _doors(exits)
        return result(*_ask(_head(grid, walls, right, down) + rules))

    return call


@overload(_api.final_health, strict=False)
def _final_health(grid: Given, start: Given, *positional: Given, **options: Given) -> Given:
    _check_keywords(positional)

    def call(
        grid: Given,
        start: Given,
        walls: Given = None,
        floor: Given = 1,
        cap: Given = None,
        finish: Given = None,
        entrances: Given = (0, 0),
        exits: Given = (-1, -1),
        right: Given = 0,
        down: Given = 0,
    ) -> Given:
        if start is None:
            raise TypeError("start must be an integer")
        rules = _limits(floor, cap, finish, start) + _doors(entrances) + _doors(exits)
        return _perhaps(*_ask(_head(grid, walls, right, down) + rules))

    return call


@register_jitable
def _perhaps(has_route: bool, answer: int) -> int | None:
    return answer if has_route else None


@register_jitable
def _always(has_route: bool, answer: int) -> int:
    return answer
