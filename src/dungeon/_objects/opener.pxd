from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from dungeon._engine.grid cimport Grid
from dungeon._engine.job cimport Job
from dungeon._engine.kernel cimport dg_wide
from dungeon._objects.rows cimport Source


cdef struct Arguments:  # as they were given
    PyObject* cells
    PyObject* walls
    PyObject* floor
    PyObject* cap
    PyObject* threads
    PyObject* entrances
    PyObject* exits
    PyObject* right
    PyObject* down
    PyObject* start  # NULL if the call runs backwards
    Py_ssize_t index  # in a batch, or -1


cdef struct Call:
    # The engine's needs are counted from an origin, so that an exit needs 0. Backwards,
    # health is `origin + need` with the floor as origin; forwards it is `start - need`.
    Grid grid
    PyObject* origin  # borrowed; it may be a NumPy integer
    int64_t small_origin  # cut to DG_LIMIT
    bint is_forwards
    Py_ssize_t threads  # or -1
    Arguments arguments
    # What the grid points into.
    PyObject* level
    Py_buffer[4] views
    Source[4] sources
    dg_wide[4] constants


cdef object FIRST_CELL, LAST_CELL  # The default doors, which need no reading.

# Begin with `clear_call`, and end with `close_call` whatever happens.
cdef void clear_call(Call* call) noexcept
cdef void close_call(Call* call) noexcept

# Opens `call.arguments`. Lists, tuples and plain buffers are opened here; anything else
# goes through `_input` once, comes back as one of those, and takes the same path.
cdef int open_call(Job* job, Call* call) except -1
# Likewise, with the `stacks` of an `_input.Batch` as the planes. The grid is the first.
cdef bint open_stack(Job* job, Call* call) except -1
# Opens an `_input.Part`. Returns False if it holds bad input.
cdef bint open_part(Job* job, Call* call, part) except -1

# The `_input.Level`, for the fallback and for messages.
cdef object level_of(Call* call)


cdef inline Arguments arguments_of(
    cells, walls, floor, cap, threads, entrances, exits, right, down
) noexcept:
    """They are borrowed, so the caller must keep them."""
    return Arguments(
        <PyObject*>cells,
        <PyObject*>walls,
        <PyObject*>floor,
        <PyObject*>cap,
        <PyObject*>threads,
        <PyObject*>entrances,
        <PyObject*>exits,
        <PyObject*>right,
        <PyObject*>down,
        NULL,
        -1,
    )
