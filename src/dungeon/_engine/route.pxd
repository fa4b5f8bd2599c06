from dungeon._engine.grid cimport Area, Grid
from dungeon._engine.job cimport Job, Outcome
from dungeon._engine.kernel cimport dg_wide


cdef struct Trail:
    Py_ssize_t row, column  # where it begins
    dg_wide need  # there; the rest means nothing if that is no route
    char* moves  # "R" or "D", in the job's memory
    Py_ssize_t length
    bint has_ended  # at an exit, and not by leaving the area


# The best route, as the grid was given. If it `turns`, that is the one which leaves the
# most health, and `need` is what it spends.
cdef Outcome find_route(Job* job, const Grid* grid, bint turns, Trail* trail) noexcept nogil

# The best way out of a part of a larger grid, from where the trail begins. The borders
# are those of the whole part, and are overwritten.
cdef Outcome cross_part(
    Job* job, const Grid* part, dg_wide* row, dg_wide* column, Trail* trail
) noexcept nogil

# The value of a plane at one place, or 0 if it has none there.
cdef Outcome read_gain(
    Job* job, const Grid* grid, int plane, Py_ssize_t row, Py_ssize_t column, dg_wide* gain
) noexcept nogil
