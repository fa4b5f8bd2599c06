from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job, Outcome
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
    PyObject* decimals


cdef struct Call:
    Grid grid
    const Arguments* given  # With decimals, it is `own`, whose numbers are in whole units.
    Arguments own
    PyObject* own_item  # holds them, or is NULL
    int32_t scale  # 10**decimals, or 0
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

# Begin with `start_call`, and end with `end_call` whatever happens.
cdef void start_call(Job* job, Call* call) noexcept
cdef void end_call(Job* job, Call* call) noexcept

# Each of these takes only plain input: lists, tuples, ints, NumPy arrays, memoryviews, and
# what `_input` makes of anything else. For other input, good or bad, it returns False.
cdef bint open_call(Job* job, Call* call, const Arguments* given) except -1
# The planes may have three axes, and the grid is the first. Its bounds are not set.
cdef bint open_stack(Job* job, Call* call, const Arguments* given) except -1
# Rows are left to be read as they are wanted, and the bounds are not set.
cdef bint open_unread(Job* job, Call* call, const Arguments* given) except -1
cdef bint open_limits(Call* call, const Arguments* given) except -1
cdef bint read_option(PyObject* value, int64_t* number) except -1
cdef bint read_door(const dg_grid* grid, value, dg_door* door) except -1
cdef bint open_part(Job* job, Call* call, part, dict planes) except -1
# A number as the whole units that it counts for. Anything else stays as it is.
cdef object in_units(value, int32_t scale)


cdef inline int32_t scale_of(int decimals) noexcept:
    return 10 * scale_of(decimals - 1) if decimals else 1


cdef inline bint may_decline(const Call* call) noexcept:
    return call.name == NULL


cdef inline Arguments arguments_of(
    cells, walls, right, down, floor, cap, start, finish, threads, entrances, exits,
    decimals,
) noexcept:
    return Arguments(
        <PyObject*>cells, <PyObject*>walls, <PyObject*>right, <PyObject*>down,
        <PyObject*>floor, <PyObject*>cap, <PyObject*>start, <PyObject*>finish,
        <PyObject*>threads, <PyObject*>entrances, <PyObject*>exits, <PyObject*>decimals,
    )


cdef inline Arguments arguments_in(tuple item):
    return arguments_of(
        item[0], item[1], item[2], item[3], item[4], item[5],
        item[6], item[7], item[8], item[9], item[10], item[11],
    )
