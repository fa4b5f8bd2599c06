from dungeon._engine.grid cimport Grid
from dungeon._engine.job cimport Job, Outcome
from dungeon._engine.kernel cimport dg_wide


# The least need at an entrance, or on the turned grid if it `turns`. Bounds settle it if
# they can, and otherwise a sweep does.
cdef Outcome least_need(
    Job* job, const Grid* grid, bint turns, dg_wide* need
) noexcept nogil
