# Describes the planes of a call to the engine. Only Python rows are copied.

from cpython.object cimport PyObject
from libc.stdint cimport int32_t

from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job
from dungeon._engine.kernel cimport *
from dungeon._objects.rows cimport Source


cdef struct Planes:  # What the planes of a `Grid` point into, for each of the four.
    int32_t scale  # What their values are multiplied by; 0 without `decimals`.
    bint is_stack  # Whether they may have three axes. The grid is then the first layer.
    Py_buffer[4] views
    Py_ssize_t[4] layers  # The length of each view's first axis.
    Source[4] sources  # For those that are Python rows.
    dg_wide[4] constants  # For moves that all add one gain.


# Begin with `start_planes`, and end with `release_planes` whatever happens.
cdef void start_planes(Planes* planes) noexcept
cdef void release_planes(Planes* planes) noexcept

# Takes lists, tuples, plain buffers and the planes of `_input`, and numbers as moves. It
# returns False for anything else, and for shapes that do not fit each other.
cdef bint open_planes(Planes* planes, Grid* grid, cells, walls, right, down) except -1
# Packs planes of rows now if they are small, and leaves the others to the grid's `fetch`.
# It returns False if it meets a bad row or value.
cdef bint pack_rows(Job* job, Planes* planes, Grid* grid) except -1
# For a caller that will read only about so many values. Planes of rows are packed if that
# is quicker and runs no code of their values. All others are left to `fetch`.
cdef void pack_rows_if_quicker(Job* job, Planes* planes, Grid* grid, double reads) except *
