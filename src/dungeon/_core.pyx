"""The compiled backend: whole calls, from Python objects to Python objects.

Each opens its arguments, asks the engine one question, and builds the result. `_fallback`
is the place to read what they do.
"""

cimport cython
from cpython.object cimport PyObject
from libc.string cimport memset

from dungeon._engine cimport kernel
from dungeon._engine.bounds cimport least_need
from dungeon._engine.grid cimport Grid, door_at, mark_readable_if_dense, no_bound, plane_at
from dungeon._engine.job cimport DONE, OUT_OF_MEMORY, Job, Outcome, end_job, start_job
from dungeon._engine.kernel cimport DG_CELLS, DG_NO_ROUTE, dg_plane, dg_wide
from dungeon._objects cimport opener
from dungeon._objects.buffers cimport signed_type
from dungeon._objects.calls cimport Question, best_health, whole_route, whole_table
from dungeon._objects.opener cimport (
    Arguments,
    Call,
    arguments_of,
    clear_call,
    close_call,
    open_call,
)

from dungeon._input import Chunked
from dungeon._objects.batches import min_health_batch  # no-cython-lint
from dungeon._objects.parts import sweep_part, trace_part  # no-cython-lint

cdef object FIRST = opener.FIRST_CELL, LAST = opener.LAST_CELL
cdef bint stands_aside = False


def supported_backends():
    """The backends that this machine can run, best first."""
    names = []
    while kernel.supported(len(names)) != NULL:
        names.append(kernel.supported(len(names)).name.decode())
    return [*names, "scalar"]


def choose(str name):
    """Use a supported backend from now on, in the C entry too; or stand aside."""
    global stands_aside
    stands_aside = name == "python"
    if not stands_aside:
        kernel.chosen = kernel.supported(supported_backends().index(name))


class Calls:
    """The twins of the calls in `_api`, which become their `__wrapped__`."""

    @cython.binding(True)
    def min_health(
        grid, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        given = arguments_of(
            grid, walls, floor, cap, threads, entrances, exits, right, down
        )
        return ask(best_health, &given, NULL, "min_health")

    @cython.binding(True)
    def final_health(
        grid, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        given = arguments_of(
            grid, walls, floor, cap, threads, entrances, exits, right, down
        )
        return ask(best_health, &given, <PyObject*>start, "final_health")

    @cython.binding(True)
    def health_table(
        grid, *, walls=None, floor=1, cap=None, threads=1,
        exits=LAST, right=0, down=0,
    ):
        given = arguments_of(
            grid, walls, floor, cap, threads, FIRST, exits, right, down
        )
        return ask(whole_table, &given, NULL, "health_table")

    @cython.binding(True)
    def reach_table(
        grid, start, *, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, right=0, down=0,
    ):
        given = arguments_of(
            grid, walls, floor, cap, threads, entrances, LAST, right, down
        )
        return ask(whole_table, &given, <PyObject*>start, "reach_table")

    @cython.binding(True)
    def best_route(
        grid, *, start=None, walls=None, floor=1, cap=None, threads=1,
        entrances=FIRST, exits=LAST, right=0, down=0,
    ):
        given = arguments_of(
            grid, walls, floor, cap, threads, entrances, exits, right, down
        )
        cdef PyObject* forwards = NULL if start is None else <PyObject*>start
        return ask(whole_route, &given, forwards, "best_route")


cdef object ask(Question question, const Arguments* given, PyObject* start, str name):
    cdef Job job
    cdef Call call
    call.arguments = given[0]
    call.arguments.start = start
    if not stands_aside:
        start_job(&job, from_python=True)
        clear_call(&call)
        try:
            open_call(&job, &call)
            return question(&job, &call)
        except Chunked:
            pass
        finally:
            close_call(&call)
            end_job(&job)
    return ask_python(getattr(Calls, name).__wrapped__, &call.arguments)


cdef object ask_python(twin, const Arguments* given):
    options = {
        "walls": <object>given.walls,
        "floor": <object>given.floor,
        "cap": <object>given.cap,
        "threads": <object>given.threads,
        "right": <object>given.right,
        "down": <object>given.down,
    }
    if <object>given.entrances is not FIRST:
        options["entrances"] = <object>given.entrances
    if <object>given.exits is not LAST:
        options["exits"] = <object>given.exits
    if given.start != NULL:
        options["start"] = <object>given.start
    return twin(<object>given.cells, **options)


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
