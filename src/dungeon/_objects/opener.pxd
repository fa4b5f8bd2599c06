# The two ways into the engine: a twin's plain arguments, and what `_input` has opened.

from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job
from dungeon._engine.kernel cimport *
from dungeon._engine.limits cimport Bounds
from dungeon._objects.planes cimport Planes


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


cdef struct Call:  # What either way in makes of a call.
    Grid grid
    Planes planes  # What the grid points into.
    PyObject* cells  # These two are borrowed, for the views of single_row.pyx.
    PyObject* walls
    int64_t origin  # The health that a need of 0 stands for, cut to DG_LIMIT.
    PyObject* huge_origin  # If that was cut, this holds it as an int; or else it is NULL.
    bint is_forwards
    bint as_array  # Whether a table is an array.
    Py_ssize_t threads  # or -1 for every core


# The default doors, which need no reading; and the `start` of a call that has none.
cdef object FIRST_CELL, LAST_CELL, NO_START
cdef int32_t[10] SCALES  # For each count of decimals.

# Begin with `start_call`, and end with `end_call` whatever happens.
cdef void start_call(Job* job, Call* call) noexcept
cdef void end_call(Job* job, Call* call) noexcept

# The first way in takes only plain input: lists, tuples, numbers, NumPy arrays and
# memoryviews. For any other input, good or bad, these return False.
cdef bint open_plain(Job* job, Call* call, const Arguments* given) except -1
# This is `open_plain`, except that it reads no limits and packs no Python rows.
cdef bint open_plain_grid(Job* job, Call* call, const Arguments* given) except -1
cdef bint read_plain_limits(
    const Call* call, const Arguments* given, Bounds* bounds
) except -1

# The second way in takes what `_input` has checked and scaled. These return False only if
# they meet a bad value in a plane, or a plane that has changed.
cdef bint open_level(Job* job, Call* call, level) except -1
cdef bint open_part(Job* job, Call* call, part) except -1
# The limits of a stack are left to its caller. False too if a plane is no plain buffer.
cdef bint open_stack(Job* job, Call* call, stack) except -1

cdef bint read_door(const dg_grid* grid, value, dg_door* door) except -1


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
