"""The compiled twins of the single calls.

A twin answers plain, good input itself, since to pass through a Python function would take
as long as to solve a small grid. It hands any other call to the function in `_api`.
"""

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from dungeon._engine.kernel cimport *
from dungeon._objects cimport calls, opener, playing
from dungeon._objects.numbers cimport read_large_int
from dungeon._objects.opener cimport Arguments

from dungeon import _decimals
from dungeon._input import Options

cdef object FIRST = opener.FIRST_CELL, LAST = opener.LAST_CELL, NO_START = opener.NO_START
cdef int64_t MOST_UNITS = _decimals.MOST_UNITS
cdef bint declines_all = False


def decline_all(bint declines):
    """For the python backend, if it is chosen after the twins have been installed."""
    global declines_all
    declines_all = declines


class Twins:
    """Each stands in front of the call of its name in `_api`, its `__wrapped__`."""

    @cython.binding(True)
    def min_health(
        grid, *, walls=None, floor=1, cap=None, finish=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0, decimals=None,
    ):
        return answer_or_decline("min_health", DG_ANSWERS, opener.arguments_of(
            grid, walls, right, down, floor, cap, NO_START, finish, threads,
            entrances, exits, decimals,
        ))

    @cython.binding(True)
    def final_health(
        grid, start, *, walls=None, floor=1, cap=None, finish=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0, decimals=None,
    ):
        return answer_or_decline("final_health", DG_ANSWERS, opener.arguments_of(
            grid, walls, right, down, floor, cap, start, finish, threads,
            entrances, exits, decimals,
        ))

    @cython.binding(True)
    def health_table(
        grid, *, walls=None, floor=1, cap=None, finish=None, threads=1,
        exits=LAST, right=0, down=0, decimals=None,
    ):
        return answer_or_decline("health_table", DG_TABLES, opener.arguments_of(
            grid, walls, right, down, floor, cap, NO_START, finish, threads,
            FIRST, exits, decimals,
        ))

    @cython.binding(True)
    def reach_table(
        grid, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, right=0, down=0, decimals=None,
    ):
        return answer_or_decline("reach_table", DG_TABLES, opener.arguments_of(
            grid, walls, right, down, floor, cap, start, None, threads,
            entrances, LAST, decimals,
        ))

    @cython.binding(True)
    def best_route(
        grid, *, start=None, walls=None, floor=1, cap=None, finish=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0, decimals=None,
    ):
        start = NO_START if start is None else start
        return answer_or_decline("best_route", DG_ROUTES, opener.arguments_of(
            grid, walls, right, down, floor, cap, start, finish, threads,
            entrances, exits, decimals,
        ))

    @cython.binding(True)
    def play(
        grid, moves, start, *, entrance=FIRST, walls=None, floor=1, cap=None,
        right=0, down=0, decimals=None,
    ):
        cdef Arguments given = opener.arguments_of(
            grid, walls, right, down, floor, cap, start, None, 1, FIRST, LAST, decimals
        )
        played = NotImplemented
        if not declines_all:
            played = playing.ask_play(&given, moves, entrance)
        if played is NotImplemented:
            return ask_in_python("play", &given, {"moves": moves, "entrance": entrance})
        return played if decimals is None else in_decimals(played, &given)


cdef inline object answer_or_decline(str name, dg_finding finding, Arguments given):
    answer = NotImplemented if declines_all else calls.ask_plain(finding, &given, False)
    if answer is NotImplemented:
        return ask_in_python(name, &given, {})
    return answer if <object>given.decimals is None else in_decimals(answer, &given)


cdef object in_decimals(answer, const Arguments* given):
    """A single health is divided here, since `from_units` is slower than a small grid."""
    cdef int64_t units = 0, scale = opener.SCALES[<int>(<object>given.decimals)]
    if read_large_int(<PyObject*>answer, &units) and -MOST_UNITS < units < MOST_UNITS:
        return units / <double>scale
    is_forwards = <object>given.start is not NO_START
    return _decimals.from_units(answer, scale, is_forwards, "grid")


cdef object ask_in_python(str name, const Arguments* given, dict others):
    options = Options(
        walls=<object>given.walls,
        right=<object>given.right,
        down=<object>given.down,
        floor=<object>given.floor,
        cap=<object>given.cap,
        start=<object>given.start,
        finish=<object>given.finish,
        threads=<object>given.threads,
        entrances=<object>given.entrances,
        exits=<object>given.exits,
        decimals=<object>given.decimals,
    )
    # No call takes every option, so only those that were given are passed on.
    call = getattr(Twins, name).__wrapped__
    return call(<object>given.cells, **options.given(), **others)
