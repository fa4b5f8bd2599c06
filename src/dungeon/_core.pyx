"""The compiled backend: the twins of the calls, a `_solver.Backend`, and the C entry."""

cimport cython
from cpython.object cimport PyObject
from libc.string cimport memset

from dungeon._engine cimport kernel
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grid cimport Grid, door_at, mark_readable_if_dense, no_bound, plane_at
from dungeon._engine.job cimport DONE, OUT_OF_MEMORY, Job, Outcome, end_job, start_job
from dungeon._engine.kernel cimport *
from dungeon._objects cimport opener
from dungeon._objects.batches cimport ask_stack
from dungeon._objects.buffers cimport is_ndarray, signed_type
from dungeon._objects.calls cimport (
    Question,
    ask_level,
    ask_plain,
    best_health,
    whole_route,
    whole_table,
)
from dungeon._objects.opener cimport Arguments, arguments_of

from dungeon import _fallback
from dungeon._input import Options
from dungeon._objects.batches import answer_items, answer_stack  # no-cython-lint
from dungeon._objects.parts import sweep_part, trace_part  # no-cython-lint

cdef object FIRST = opener.FIRST_CELL, LAST = opener.LAST_CELL, NO_START = opener.NO_START
cdef bint declines_all = False


def supported_backends():
    """The backends that this machine can run, best first."""
    names = []
    while kernel.supported(len(names)) != NULL:
        names.append(kernel.supported(len(names)).name.decode())
    return [*names, "scalar"]


def choose(str name):
    """Use a supported backend from now on. With "python", the twins decline every call."""
    global declines_all
    declines_all = name == "python"
    if not declines_all:
        kernel.chosen = kernel.supported(supported_backends().index(name))


def health(level, /):
    return ask_level(best_health, level, _fallback.health)


def route(level, /):
    return ask_level(whole_route, level, _fallback.route)


def table(level, /):
    return ask_level(whole_table, level, _fallback.table)


class Twins:
    """Each stands in front of the call of its name in `_api`, its `__wrapped__`."""

    @cython.binding(True)
    def min_health(
        grid, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        return answer_or_decline("min_health", best_health, arguments_of(
            grid, walls, right, down, floor, cap, NO_START, threads, entrances, exits
        ))

    @cython.binding(True)
    def final_health(
        grid, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        return answer_or_decline("final_health", best_health, arguments_of(
            grid, walls, right, down, floor, cap, start, threads, entrances, exits
        ))

    @cython.binding(True)
    def health_table(
        grid, *, walls=None, floor=1, cap=None, threads=1, exits=LAST, right=0, down=0
    ):
        return answer_or_decline("health_table", whole_table, arguments_of(
            grid, walls, right, down, floor, cap, NO_START, threads, FIRST, exits
        ))

    @cython.binding(True)
    def reach_table(
        grid, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, right=0, down=0,
    ):
        return answer_or_decline("reach_table", whole_table, arguments_of(
            grid, walls, right, down, floor, cap, start, threads, entrances, LAST
        ))

    @cython.binding(True)
    def best_route(
        grid, *, start=None, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        start = NO_START if start is None else start
        return answer_or_decline("best_route", whole_route, arguments_of(
            grid, walls, right, down, floor, cap, start, threads, entrances, exits
        ))

    @cython.binding(True)
    def min_health_batch(
        grids, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        return answer_all_or_decline("min_health_batch", False, arguments_of(
            grids, walls, right, down, floor, cap, NO_START, threads, entrances, exits
        ))

    @cython.binding(True)
    def final_health_batch(
        grids, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        return answer_all_or_decline("final_health_batch", False, arguments_of(
            grids, walls, right, down, floor, cap, start, threads, entrances, exits
        ))

    @cython.binding(True)
    def health_table_batch(
        grids, *, walls=None, floor=1, cap=None, threads=1, exits=LAST, right=0, down=0
    ):
        return answer_all_or_decline("health_table_batch", True, arguments_of(
            grids, walls, right, down, floor, cap, NO_START, threads, FIRST, exits
        ))

    @cython.binding(True)
    def reach_table_batch(
        grids, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, right=0, down=0,
    ):
        return answer_all_or_decline("reach_table_batch", True, arguments_of(
            grids, walls, right, down, floor, cap, start, threads, entrances, LAST
        ))


cdef object answer_all_or_decline(str name, bint is_table, Arguments given):
    cdef bint as_array = is_ndarray(<object>given.cells)
    answer = NotImplemented if declines_all else ask_stack(&given, is_table, as_array, None)
    return run_body(name, &given) if answer is NotImplemented else answer


cdef inline object answer_or_decline(str name, Question question, Arguments given):
    answer = NotImplemented if declines_all else ask_plain(question, &given, False)
    return run_body(name, &given) if answer is NotImplemented else answer


cdef object run_body(str name, const Arguments* given):
    """Pass on all but the defaults, since no call takes every option."""
    cdef PyObject** values = <PyObject**>given
    options = {}
    for at, option in enumerate(Options._fields, 1):
        value = <object>values[<Py_ssize_t>at]
        if value is not Options._field_defaults[option]:
            options[option] = value
    return getattr(Twins, name).__wrapped__(<object>given.cells, **options)


cdef Status min_health(
    const void* cells,
    int cell_bytes,
    Py_ssize_t rows,
    Py_ssize_t columns,
    Py_ssize_t row_stride,
    Py_ssize_t column_stride,
    int64_t* answer,
) noexcept nogil:
    if cells == NULL or answer == NULL or rows < 1 or columns < 1:
        return BAD_ARGUMENT
    if cell_bytes not in (1, 2, 4, 8):
        return BAD_ARGUMENT
    cdef Grid grid
    memset(&grid, 0, sizeof(grid))
    cdef dg_plane* plane = &grid.whole.planes[DG_CELLS]
    plane[0] = plane_at(cells, signed_type(cell_bytes), row_stride, column_stride)
    mark_readable_if_dense(plane, cell_bytes, 1, rows, columns)
    grid.whole.height, grid.whole.width, grid.whole.high = rows, columns, no_bound(1)
    grid.entrances, grid.exits = door_at(0, 0), door_at(rows - 1, columns - 1)

    cdef Job job
    cdef dg_wide need
    start_job(&job, from_python=False)
    cdef Outcome outcome = least_need(&job, &grid, False, &need)
    end_job(&job)
    if outcome == OUT_OF_MEMORY:
        return NO_MEMORY
    if outcome != DONE or need.high != 0 or need.low >= <unsigned long long>DG_NO_ROUTE - 1:
        return OVERFLOW
    answer[0] = need.low + 1
    return OK
