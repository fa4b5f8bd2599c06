from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t

from dungeon._engine.grids cimport Area
from dungeon._engine.jobs cimport INTERRUPTED, Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._objects.numbers cimport read_small_int


cdef struct Source:
    # A plane that is held as a list or tuple of rows. An axis of length 1 is broadcast.
    PyObject* rows
    PyObject* reader  # An `_input.Rows` for unusual rows, or NULL until one is met.
    Py_ssize_t height, width
    int plane
    bint has_unit  # Then a bare array is unusual too.
    int scale  # as in `dg_plane`
    # If so, a value or a row that would have to run its own code counts as bad input.
    bint takes_only_plain


# Packs an area in the narrowest that will do of int32, int64 and wide values.
cdef Outcome pack(
    Job* job, Source* source, Area area, const dg_plane* walls, dg_plane* out
) except? INTERRUPTED
# The same as a `Fetch`, which takes the GIL and keeps any exception in the job.
cdef Outcome fetch(
    Job* job, void* source, Area area, const dg_plane* walls, dg_plane* out
) noexcept nogil
cdef object row_at(rows, Py_ssize_t index)
# What `read_amount` does for all but a small int.
cdef bint read_other_amount(value, int32_t scale, dg_wide* units) except -1


cdef inline bint read_amount(value, int32_t scale, dg_wide* units) except -1:
    """Whether a limit or a move's gain is a plain, good number. `units` receives it."""
    cdef int32_t small
    if not read_small_int(<PyObject*>value, &small):
        return read_other_amount(value, scale, units)
    units[0] = dg_widen(<int64_t>small * scale if scale else small)
    return True
