from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from dungeon._engine.grid cimport Grid
from dungeon._engine.job cimport Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._objects.rows cimport Source


cdef struct Arguments:  # A grid and its `_input.Options`, all borrowed.
    PyObject* cells
    PyObject* walls
    PyObject* right
    PyObject* down
    PyObject* floor
    PyObject* cap
    PyObject* start
    PyObject* finish
    PyObject* threads
    PyObject* entrances
    PyObject* exits


cdef struct Call:
    Grid grid
    const Arguments* given
    PyObject* origin  # as in `set_bounds`; it is borrowed, and may be a NumPy integer
    int64_t small_origin  # cut to DG_LIMIT
    bint is_forwards, as_array
    Py_ssize_t threads  # or -1
    # A twin declines whatever is unusual. The call then comes again as a `Level`, with the
    # name of its grid for messages, and this time it must be answered.
    PyObject* name  # or NULL
    Outcome outcome  # why a question gave no answer
    # What the grid points into.
    Py_buffer[4] views
    Py_ssize_t[4] layers  # The first axis of each view.
    Source[4] sources
    dg_wide[4] constants


# The default doors, which need no reading; and the `start` of a call that has none.
cdef object FIRST_CELL, LAST_CELL, NO_START

# Begin with `clear_call`, and end with `close_call` whatever happens.
cdef void clear_call(Call* call) noexcept
cdef void close_call(Call* call) noexcept

# Each of these takes only plain input: lists, tuples, ints, NumPy arrays, memoryviews, and
# what `_input` makes of anything else. For other input, good or bad, it returns False.
cdef bint open_call(Job* job, Call* call, const Arguments* given) except -1
# The planes may have three axes, and the grid is the first. Its bounds are not set.
cdef bint open_stack(Job* job, Call* call, const Arguments* given) except -1
cdef bint open_limits(Call* call, const Arguments* given) except -1
cdef bint read_option(PyObject* value, int64_t* number) except -1
cdef bint open_part(Job* job, Call* call, part, dict planes) except -1


cdef inline bint may_decline(const Call* call) noexcept:
    return call.name == NULL


cdef inline Arguments arguments_of(
    cells, walls, right, down, floor, cap, start, finish, threads, entrances, exits
) noexcept:
    return Arguments(
        <PyObject*>cells, <PyObject*>walls, <PyObject*>right, <PyObject*>down,
        <PyObject*>floor, <PyObject*>cap, <PyObject*>start, <PyObject*>finish,
        <PyObject*>threads, <PyObject*>entrances, <PyObject*>exits,
    )


cdef inline Arguments arguments_in(tuple item):
    cells, walls, right, down, floor, cap, start, finish, threads, entrances, exits = item
    return arguments_of(
        cells, walls, right, down, floor, cap, start, finish, threads, entrances, exits
    )
