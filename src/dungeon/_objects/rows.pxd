from cpython.object cimport PyObject

from dungeon._engine.grids cimport Area
from dungeon._engine.jobs cimport INTERRUPTED, Job, Outcome
from dungeon._engine.kernel cimport *


cdef struct Source:
    # A plane that is held as a list or tuple of rows. An axis of length 1 is broadcast.
    PyObject* rows
    PyObject* reader  # An `_input.Rows` for unusual rows, or NULL until one is met.
    Py_ssize_t height, width
    int plane
    bint has_unit  # Then a bare array is unusual too.
    int scale  # as in `dg_plane`


# Packs an area in the narrowest that will do of int32, int64 and wide values.
cdef Outcome pack(
    Job* job, Source* source, Area area, const dg_plane* walls, dg_plane* out
) except? INTERRUPTED
# The same as a `Fetch`, which takes the GIL and keeps any exception in the job.
cdef Outcome fetch(
    Job* job, void* source, Area area, const dg_plane* walls, dg_plane* out
) noexcept nogil
cdef object row_at(rows, Py_ssize_t index)
