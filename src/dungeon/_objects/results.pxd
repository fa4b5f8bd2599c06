from libc.stdint cimport int64_t

from dungeon._engine.jobs cimport Job
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail
from dungeon._objects.opener cimport Call


cdef int require_memory(double size) except -1
# A new int64 array, whose `count` entries lie at `data`; or None, and scratch memory there.
cdef object room_for_entries(
    Job* job, tuple shape, double count, bint as_array, int64_t** data
)

# The health that a need stands for, or None.
cdef object health_of(const Call* call, dg_wide need)
# Entries as nested lists, with None for `blank`.
cdef list lists_of(Job* job, const int64_t* entries, tuple shape, int64_t blank)
# A table of wide needs as lists, or in `out` if the call wants an array. `name` is what
# a `Misfit` calls the grid.
cdef list table_of_wides(
    Job* job, const Call* call, const dg_wide* needs, int64_t* out, name
)
cdef tuple place_at(Py_ssize_t i, Py_ssize_t j)
cdef object new_play(bint survived, tuple path, tuple health, need)
# The `Route` along a trail, with its gains, or None if its health is too wide.
cdef object route_along(Job* job, const Call* call, const Trail* trail)
# `count_work` for making objects, so that signals and other threads get a turn.
cdef int count_objects(Job* job, Py_ssize_t count) except -1
