"""Many plays in one call: replays on one level, or one plan under many scenarios."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import islice

from . import _backend, _play, _results
from ._input import NO_ROUTE, UNREACHED, Batch, Cell, Item, Level, Options, Stack
from ._input.agreement import Argument
from ._input.batch import open_batch
from ._input.buffers import Foreign, NumPyArray
from ._input.doors import DoorIndex, open_cell
from ._input.given_moves import GivenMoves, as_letters, open_moves_of_many
from ._results import Plays, Routes, Verdict, as_entry

# The compiled solver takes so many at a time, which bounds the memory beside the result.
_PLAYS_PER_PIECE = 1 << 14
_MEMBER_TYPES = "?", "?", "q", "q", "q", "q"  # In the order of `Plays`.
_BYTES_PER_PLAY = 34


def play_all(
    grids: object, moves: object, entrance: object | None, options: Options
) -> Plays:
    """`entrance` is None if the caller gave none."""
    is_routes = isinstance(moves, Routes)
    if is_routes and entrance is not None:
        raise TypeError("entrance does not go with Routes, which bring their own entrances")
    given = open_moves_of_many(moves.moves if isinstance(moves, Routes) else moves)
    labelled = Argument("moves", given.labels, 3, is_limit=True)
    batch = open_batch(grids, options, is_for_plays=True, beside=[labelled])
    if batch.is_chunked:
        raise TypeError("play_batch does not take a Dask array; call .compute() first")

    entrances: Cell | NumPyArray = (0, 0)
    lengths = batch.lengths()
    if given.count is not None:
        lengths["moves"] = given.count
    if isinstance(moves, Routes):
        entrances = moves.entrance
        if entrances.shape != (given.count, 2) or entrances.dtype.kind not in "iu":
            raise ValueError("the Routes must have a row and a column for each route")
    elif entrance is not None:
        entrances = open_cell(entrance, "entrance")
    as_array = batch.as_array or is_routes or hasattr(moves, "__array__")
    return _Player(batch, given, entrances, _common_length(lengths), as_array).play_all()


def _common_length(lengths: dict[str, int | None]) -> int | None:
    """How many plays there are, or None if only iterators can tell."""
    known = [(name, length) for name, length in lengths.items() if length is not None]
    for name, length in known:
        if length != known[0][1]:
            raise _length_error(name, length, *known[0])
    if not known:
        return None if lengths else 1
    return known[0][1]


def _length_error(name: str, length: object, other: str, expected: object) -> ValueError:
    return ValueError(
        f"{name} has length {length}, but {other} has length {expected}; whatever has one "
        "for each play must have the same length"
    )


class _Player:
    def __init__(
        self,
        batch: Batch,
        moves: GivenMoves,
        entrances: Cell | NumPyArray,
        count: int | None,
        as_array: bool,
    ) -> None:
        self.batch = batch
        self.moves = moves
        self.entrances = entrances
        self.count = count
        self.as_array = as_array
        self._has_one_level = all(each.shared_name for each in batch.planes.values())
        self._opened: tuple[Level, DoorIndex] | None = None

    def play_all(self) -> Plays:
        size = _BYTES_PER_PLAY if self.as_array else 3 * _results.LIST_BYTES_PER_VALUE
        _results.require_memory(size * (self.count or 0))
        members = None
        if self.count and self.batch.are_planes_arrays():
            members = self._as_stack(self.count)
        return Plays(*(members or self._one_by_one()))

    def _as_stack(self, count: int) -> list[Foreign] | None:
        """The members of `Plays`, or None if the solver cannot take the planes whole."""
        level, _ = self._level(0, self.batch.item(0))  # This checks the shapes and doors.
        stack = self.batch.as_stack_of_plays(level)
        members = _new_arrays(count) if self.as_array else [[] for _ in _MEMBER_TYPES]
        for first in range(0, count, _PLAYS_PER_PIECE):
            stop = min(first + _PLAYS_PER_PIECE, count)
            if not self._play_piece(stack.part(first, stop), first, stop, members):
                return None
        return members

    def _play_piece(
        self, stack: Stack, first: int, stop: int, members: list[Foreign]
    ) -> bool:
        if self.as_array:
            out = [each[first:stop] for each in members]
        else:
            out = [_new_buffer(code, stop - first) for code in _MEMBER_TYPES]
        entrances = self.entrances
        if not isinstance(entrances, tuple):
            entrances = entrances[first:stop].astype("i8", order="C")
        unsolved = _backend.solver.play_stack(
            stack, self.moves.piece(first, stop), entrances, out
        )
        if unsolved is None:
            return False
        if not self.as_array:
            for member, some in zip(members, _as_lists(out), strict=True):
                member += some
        for index in (first + k for k in unsolved):
            [moves] = self.moves.items(index, index + 1)
            verdict = self._judge(index, self.batch.item(index), moves)
            for member, value in zip(members, self._as_held(verdict, index), strict=True):
                member[index] = value
        return True

    def _one_by_one(self) -> list[Foreign]:
        # An iterator's length shows only at its end, so the members grow.
        members: list[Foreign] = [
            array(code.replace("?", "B")) if self.as_array else [] for code in _MEMBER_TYPES
        ]
        for index, (item, moves) in enumerate(self._arguments()):
            verdict = self._as_held(self._judge(index, item, moves), index)
            for member, value in zip(members, verdict, strict=True):
                member.append(value)
        if not self.as_array:
            return members
        as_numpy = import_module("numpy").frombuffer
        return [as_numpy(each, "?" if each.itemsize == 1 else "i8") for each in members]

    def _arguments(self) -> Iterator[tuple[Item, object]]:
        """The arguments and the moves of each play."""
        items = self.batch.items()
        count = 0
        for item, moves in zip(islice(items, self.count), self.moves, strict=False):
            count += 1
            yield item, moves
        lengths = self.batch.lengths()
        streamed = [name for name, length in lengths.items() if length is None]
        if self.count is None or not streamed:
            return
        if count < self.count or next(items, None) is not None:
            found = count if count < self.count else f"{count + 1} or more"
            raise _length_error(streamed[0], found, "another argument", self.count)

    def _judge(self, index: int, item: Item, moves: object) -> Verdict:
        """One play, by the twin if it can, and otherwise in Python."""
        try:
            letters = as_letters(moves, f"moves[{index}]")
        except TypeError as error:
            vars(error)["index"] = index
            raise
        entrance = self.entrances
        if not isinstance(entrance, tuple):
            row, column = entrance[index].tolist()
            if min(row, column) < 0:  # In `Routes`, -1 is no route, and not the last cell.
                letters = None
            entrance = max(row, 0), max(column, 0)
        if verdict := _backend.solver.judge_plain(item, letters, entrance):
            return verdict
        level, exits = self._level(index, item)
        if entrance is self.entrances:
            entrance = _play.place_entrance(entrance, level)
        return _play.judge(level, self.batch.limits(index, item), exits, letters, entrance)

    def _level(self, index: int, item: Item) -> tuple[Level, DoorIndex]:
        """One play's level and its exits. A level that all share is opened only once."""
        if self._opened is None or not self._has_one_level:
            level = self.batch.level(index, item)
            if isinstance(self.entrances, tuple):
                _play.place_entrance(self.entrances, level)
            self._opened = level, DoorIndex(level.exits, level.height, level.width)
        return self._opened

    def _as_held(self, verdict: Verdict, index: int) -> Verdict:
        """An array has marks in place of None."""
        if not self.as_array:
            return verdict
        survived, finished, length, health, need, bad_move = verdict
        health = as_entry(health, True, "grids", index)
        need = as_entry(need, False, "grids", index)
        return survived, finished, length, health, need, bad_move


def _new_arrays(count: int) -> list[Foreign]:
    return [
        import_module("numpy").empty(count, code.replace("q", "i8"))
        for code in _MEMBER_TYPES
    ]


def _new_buffer(code: Foreign, count: int) -> Foreign:
    return memoryview(bytearray(count if code == "?" else 8 * count)).cast(code)


def _as_lists(buffers: Sequence[Foreign]) -> list[list[object]]:
    survived, finished, length, health, need, bad_move = (x.tolist() for x in buffers)
    health = [None if each == UNREACHED else each for each in health]
    need = [None if each == NO_ROUTE else each for each in need]
    return [survived, finished, length, health, need, bad_move]
