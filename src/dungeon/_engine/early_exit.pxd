from dungeon._engine.grids cimport Grid
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *


# The least need of an entrance, on the turned grid if it `turns`. It tries the early exit
# where that may work, and otherwise sweeps the grid.
cdef Outcome least_need(
    Job* job, const Grid* grid, bint turns, dg_wide* need
) noexcept nogil
# Whether the early exit settles a backward call. If so, `outcome` says how that ended.
cdef bint exits_early(
    Job* job, const Grid* grid, dg_wide* need, Outcome* outcome
) noexcept nogil
