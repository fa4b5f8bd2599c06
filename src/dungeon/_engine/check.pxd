from dungeon._engine.doors cimport orient
from dungeon._engine.grid cimport Area, Grid, has_plane
from dungeon._engine.job cimport DONE, Job, Outcome
from dungeon._engine.kernel cimport *


# BAD_INPUT, with a small area before which, in row-major order, every value is good.
cdef Outcome find_bad_area(Job* job, const Grid* grid, Area* area) noexcept nogil


cdef inline bint may_be_bad(const Grid* grid, int p) noexcept nogil:
    return has_plane(grid, p) and (
        grid.whole.planes[p].data == NULL or grid.whole.planes[p].type >= DG_FLOAT16
    )


cdef inline Outcome prepare(
    Job* job, const Grid* grid, bint turns, bint finds_route, Grid* out
) noexcept nogil:
    """`orient`, after the one check that a sweep cannot make.

    A sweep cannot tell a wall from any other cell with no route, so among walls it would
    miss a bad move into such a cell.
    """
    cdef Area area
    cdef Outcome outcome = DONE
    if has_plane(grid, DG_WALLS):
        if may_be_bad(grid, DG_RIGHT) or may_be_bad(grid, DG_DOWN):
            outcome = find_bad_area(job, grid, &area)
    return orient(job, grid, turns, finds_route, out) if outcome == DONE else outcome
