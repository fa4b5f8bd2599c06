"""The compiled twins of the single calls. Each answers plain input, or declines."""

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memcmp

from dungeon._engine.kernel cimport *
from dungeon._objects cimport calls, opener
from dungeon._objects.opener cimport Arguments

from dungeon import _decimals
from dungeon._input import Options, Unreadable, as_cell
from dungeon._input.options import is_no_route

cdef object FIRST = opener.FIRST_CELL, LAST = opener.LAST_CELL, NO_START = opener.NO_START
cdef int64_t MOST_UNITS = _decimals.MOST_UNITS
cdef bint declines_all = False
cdef Py_ssize_t LONGEST_RANGE_LISTED = 4096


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


cdef inline object answer_or_decline(str name, dg_finding finding, Arguments given):
    answer = NotImplemented if declines_all else calls.ask_plain(finding, &given, False)
    if answer is NotImplemented:
        return ask_again(name, finding, &given)
    return answer if <object>given.decimals is None else in_decimals(answer, &given)


cdef object in_decimals(answer, const Arguments* given):
    """A single health is divided here, since `from_units` is slower than a small grid."""
    cdef int64_t units = 0, decimals = 0
    if opener.read_option(<PyObject*>answer, &units) and -MOST_UNITS < units < MOST_UNITS:
        opener.read_option(given.decimals, &decimals)
        return units / <double>opener.scale_of(decimals)
    is_forwards = <object>given.start is not NO_START
    return _decimals.from_units(answer, <object>given.decimals, is_forwards)


cdef object ask_again(str name, dg_finding finding, const Arguments* given):
    """Some forms are soon made plain. All else is for the call's own body."""
    cdef tuple item = (
        <object>given.cells, <object>given.walls, <object>given.right, <object>given.down,
        <object>given.floor, <object>given.cap, <object>given.start, <object>given.finish,
        <object>given.threads, <object>given.entrances, <object>given.exits,
        <object>given.decimals,
    )
    cdef tuple plain = tuple([as_plain(x, <object>given.decimals is None) for x in item])
    cdef Arguments simpler = opener.arguments_in(plain)
    if not declines_all and memcmp(&simpler, given, sizeof(Arguments)):
        answer = calls.ask_plain(finding, &simpler, False)
        if answer is not NotImplemented:
            return answer if <object>given.decimals is None else in_decimals(answer, given)
    # No call takes every option, so the defaults are left out.
    options = zip(Options._field_defaults.items(), item[1:])
    chosen = {key: value for (key, default), value in options if value is not default}
    return getattr(Twins, name).__wrapped__(item[0], **chosen)


cdef inline object as_plain(value, bint is_whole):
    if value is None or value is NO_START or type(value) in (int, tuple, list):
        return value
    if type(value) is range and not value[LONGEST_RANGE_LISTED:]:
        return list(value)
    try:
        is_number = hasattr(value, "as_integer_ratio") and not is_no_route(value)
        return as_cell(value) if is_whole and is_number else value
    except Unreadable:
        return value
