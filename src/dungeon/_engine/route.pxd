from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *


cdef struct Trail:
    Py_ssize_t row, column  # where it begins
    dg_wide need  # there; the rest means nothing if that is no route
    char* moves  # "R" or "D", in the job's memory
    Py_ssize_t length
    bint has_ended  # at an exit, and not by leaving the area
    dg_wide* gains  # of its first cell, its first move, its second cell, and so on


# The best route, as the grid was given. If it `turns`, that is the one which leaves the
# most health, and `need` is what it spends.
cdef Outcome find_route(Job* job, const Grid* grid, bint turns, Trail* trail) noexcept nogil

# The best way out of a part of a larger grid, from where the trail begins. The borders
# are those of the whole part, and are overwritten.
cdef Outcome cross_part(
    Job* job, const Grid* part, dg_wide* row, dg_wide* column, Trail* trail
) noexcept nogil

# One value of a plane, in whole units.
cdef Outcome read_gain(
    Job* job, const Grid* grid, int p, Py_ssize_t i, Py_ssize_t j, dg_wide* gain
) noexcept nogil

# Fills in the gains of a trail. It takes the GIL if the grid has a `fetch`.
cdef Outcome read_gains(Job* job, const Grid* grid, Trail* trail) noexcept nogil
