"""The compiled twins of the single calls. Each answers plain input, or declines."""

cimport cython

from dungeon._objects cimport opener
from dungeon._objects.calls cimport (
    Question,
    ask_plain,
    best_health,
    whole_route,
    whole_table,
)
from dungeon._objects.opener cimport Arguments, arguments_of

from dungeon._input import Options

cdef object FIRST = opener.FIRST_CELL, LAST = opener.LAST_CELL, NO_START = opener.NO_START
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
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        return answer_or_decline("min_health", best_health, arguments_of(
            grid, walls, right, down, floor, cap, NO_START, finish, threads,
            entrances, exits,
        ))

    @cython.binding(True)
    def final_health(
        grid, start, *, walls=None, floor=1, cap=None, finish=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        return answer_or_decline("final_health", best_health, arguments_of(
            grid, walls, right, down, floor, cap, start, finish, threads,
            entrances, exits,
        ))

    @cython.binding(True)
    def health_table(
        grid, *, walls=None, floor=1, cap=None, finish=None, threads=1,
        exits=LAST, right=0, down=0,
    ):
        return answer_or_decline("health_table", whole_table, arguments_of(
            grid, walls, right, down, floor, cap, NO_START, finish, threads,
            FIRST, exits,
        ))

    @cython.binding(True)
    def reach_table(
        grid, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, right=0, down=0,
    ):
        return answer_or_decline("reach_table", whole_table, arguments_of(
            grid, walls, right, down, floor, cap, start, None, threads,
            entrances, LAST,
        ))

    @cython.binding(True)
    def best_route(
        grid, *, start=None, walls=None, floor=1, cap=None, finish=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        start = NO_START if start is None else start
        return answer_or_decline("best_route", whole_route, arguments_of(
            grid, walls, right, down, floor, cap, start, finish, threads,
            entrances, exits,
        ))


cdef inline object answer_or_decline(str name, Question question, Arguments given):
    answer = NotImplemented if declines_all else ask_plain(question, &given, False)
    return run_body(name, &given) if answer is NotImplemented else answer


cdef object run_body(str name, const Arguments* given):
    """Pass on all but the defaults, since no call takes every option."""
    values = Options(
        <object>given.walls, <object>given.right, <object>given.down, <object>given.floor,
        <object>given.cap, <object>given.start, <object>given.finish, <object>given.threads,
        <object>given.entrances, <object>given.exits,
    )
    defaults = Options._field_defaults
    options = {key: x for key, x in values._asdict().items() if x is not defaults[key]}
    return getattr(Twins, name).__wrapped__(<object>given.cells, **options)
