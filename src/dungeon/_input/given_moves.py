"""The moves of `play` and `play_batch`: strings of R and D, or integers as in `Routes`."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

from .buffers import (
    MASKED,
    Foreign,
    Masked,
    is_instance,
    is_numpy,
    number_code,
    values_of,
)
from .chunks import is_dask
from .errors import quote
from .frames import index_of
from .objects import Axis, Contents, is_array, open_object
from .planes import Buffer
from .rows import hold, is_row, iterate, open_row
from .values import BYTES

_LETTERS = "RD"  # For the moves 0 and 1.
_END = -1
_BAD_LETTER = "?"
_EXPECTED = "a string of R and D, or integers"
_EXPECTED_OF_MANY = "a string of R and D, integers, or one of those for each play"
_ITEMS_PER_CONVERSION = 1 << 10


class Codes(NamedTuple):
    """A 2-D buffer with a row for each play: numbers, or NumPy's codes of letters."""

    rows: object
    are_numbers: bool


class GivenMoves:
    """The moves of many plays. `data` is one of these:

    - a string, for all plays;
    - a list, a tuple or a 1-D array, with an item for each play;
    - a 2-D buffer of integers, with a row for each play;
    - a column of pyarrow or Polars.
    """

    def __init__(self, data: Foreign, axes: tuple[Axis, ...] = ()) -> None:
        self.data = data
        self.count = None if isinstance(data, str) else len(data)
        self.labels = Contents(data, axes=axes[:1])

    def piece(self, first: int, stop: int) -> object:
        """Some plays' moves for the compiled solver, with no string copied if it can be."""
        if self.count is None:
            return self.data
        some = self.data[first:stop]
        if _is_column(some):
            return some if _holds_strings(some) else _as_list(some)
        if number_code(some):
            return Codes(some, are_numbers=True) if some.shape[1] else ""
        if is_numpy(some) and some.dtype.kind == "U" and some.itemsize:
            return Codes(some[:, None].view(f"{some.dtype.byteorder}i4"), are_numbers=False)
        return _as_list(some)

    def items(self, first: int, stop: int) -> list[object]:
        """Some plays' moves as Python objects, in a new list."""
        if self.count is None:
            return [self.data] * (stop - first)
        return _as_list(self.data[first:stop])

    def __iter__(self) -> Iterator[object]:
        """One string for all plays is given without end."""
        first = 0
        while some := self.items(first, first + _ITEMS_PER_CONVERSION):
            yield from some
            first += len(some)


def _as_list(some: Foreign) -> list[object]:
    """A slice of the data of `GivenMoves`."""
    if type(some) is list:
        return some
    if is_instance(some, "polars", "Series"):
        return list(some.to_list())
    if _is_column(some):
        return list(some.to_pylist())
    if number_code(some) and not is_numpy(some):
        rows = Buffer(some)
        return [rows.read(i, 0, rows.shape[1]) for i in range(len(some))]
    return some.tolist() if is_numpy(some) else list(some)


def open_moves_of_many(moves: Foreign) -> GivenMoves:
    if isinstance(moves, str):
        return GivenMoves(as_letters(moves, "moves"))
    if (column := _as_column(moves)) is not None:
        return GivenMoves(column, (Axis(None, index_of(moves)),))
    if isinstance(moves, BYTES):
        raise _type_error("moves", moves, _EXPECTED_OF_MANY)
    held = open_object(moves, "moves")
    data = held.data
    if is_dask(data):
        raise TypeError("play_batch does not take a Dask array; call .compute() first")
    if type(data) is Masked:
        raise TypeError("moves has masked integers; fill them with -1, which ends a play")
    if is_numpy(data) and data.ndim == 0 and data.dtype.kind == "U":
        return GivenMoves(data.item())
    if not is_array(data) and not isinstance(data, list | tuple):
        data = hold(iterate(data, "moves", _EXPECTED_OF_MANY))

    if is_array(data):
        _check_array(data)
    if _is_one_play(data):
        return GivenMoves(as_letters(data, "moves"))
    return GivenMoves(data, held.axes)


def _is_one_play(moves: Foreign) -> bool:
    if number_code(moves):
        return bool(moves.ndim == 1)
    return len(moves) > 0 and _is_integer(moves[0])


def _check_array(array: Foreign) -> None:
    if array.ndim not in (1, 2):
        raise ValueError(f"moves has shape {array.shape}; it must have one axis or two")
    code = number_code(array)
    is_text = is_numpy(array) and array.dtype.kind in "UT" and array.ndim == 1
    is_objects = is_numpy(array) and array.dtype.kind == "O"
    if not (is_text or is_objects or len(array) == 0 or (code and code not in "?efdg")):
        kind = array.dtype if is_numpy(array) else f"the format {code!r}"
        raise TypeError(
            f"moves is an array of {kind} with shape {array.shape}; it must hold integers, "
            "or one string for each play"
        )


def _as_column(moves: Foreign) -> Foreign:
    """A column of Polars or pyarrow that has an item for each play; or else None."""
    if is_instance(moves, "polars", "Series"):
        return None if moves.dtype.is_numeric() else moves
    if is_instance(moves, "pandas", "Series", "Index"):
        if not str(getattr(moves.dtype, "storage", "")).startswith("pyarrow"):
            return None
        moves = import_module("pyarrow").array(moves)
    if not is_instance(moves, "pyarrow", "Array", "ChunkedArray"):
        return None
    arrow = import_module("pyarrow")
    if arrow.types.is_integer(moves.type):
        return None
    return moves if isinstance(moves, arrow.ChunkedArray) else arrow.chunked_array([moves])


def _is_column(data: object) -> bool:
    return is_instance(data, "polars", "Series") or is_instance(
        data, "pyarrow", "ChunkedArray"
    )


def _holds_strings(column: Foreign) -> bool:
    kind = column.dtype if is_instance(column, "polars", "Series") else column.type
    return str(kind) in ("String", "string", "large_string", "string_view")


def as_letters(moves: object, name: str, longest: int | None = None) -> str | None:
    """The moves of one play as a string, or None if they are null.

    A bad integer becomes a bad letter. Integers are read only as far as the move after the
    `longest`, which is bad whatever it is.
    """
    if isinstance(moves, str):
        return moves if type(moves) is str else str.__str__(moves)
    if _is_null(moves):
        return None
    letters = []
    for at, move in enumerate(integers_in(moves, name)):
        if not _is_integer(move):
            raise TypeError(f"{name}[{at}] is {quote(move)}; a move must be 0, 1 or -1")
        if move == _END:
            break
        is_good = move in (0, 1)
        letters.append(_LETTERS[move] if is_good else _BAD_LETTER)
        if not is_good or at == longest:
            break
    return "".join(letters)


def integers_in(moves: object, name: str) -> Sequence[Foreign]:
    """The items of one play's moves, if those are no string."""
    if isinstance(moves, BYTES) or not is_row(moves):
        raise _type_error(name, moves, _EXPECTED)
    row: Sequence[Foreign] = open_row(moves).data
    return values_of(row) if is_array(row) else row


def _is_integer(move: object) -> bool:
    if type(move) is int:
        return True
    is_numpy_integer = is_instance(move, "numpy", "integer")
    return is_numpy_integer and not is_instance(move, "numpy", "timedelta64")


def _is_null(moves: object) -> bool:
    """pandas holds a missing string as NaN or as NA."""
    if moves is None or moves is MASKED or type(moves).__name__ == "NAType":
        return True
    return isinstance(moves, float) and moves != moves


def _type_error(name: str, moves: object, expected: str) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(moves).__name__}")
