from libc.stdint cimport int64_t

from dungeon._engine.job cimport Job
from dungeon._engine.kernel cimport *
from dungeon._engine.route cimport Trail
from dungeon._objects.opener cimport Call


cdef int require_memory(double size) except -1
# An int64 array, of one axis if `width` is negative. It stays where `data` says.
cdef object new_array(Py_ssize_t height, Py_ssize_t width, int64_t** data)

# The health that a need stands for, or None.
cdef object health_of(const Call* call, dg_wide need)
# A list of entries, with None for `mark`.
cdef list list_of(Job* job, const int64_t* entries, Py_ssize_t count, int64_t mark)
# A table of wide needs as lists, or in `array` if that is not NULL.
cdef list table_of_wides(Job* job, const Call* call, const dg_wide* needs, int64_t* array)
# The `Route` along a trail, with its gains, or None if its health is too wide.
cdef object route_along(Job* job, const Call* call, const Trail* trail)
# `count_work` for making objects, so that signals and other threads get a turn.
cdef int count_objects(Job* job, Py_ssize_t count) except -1
