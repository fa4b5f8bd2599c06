from dungeon._engine.grids cimport Area, Grid, has_plane
from dungeon._engine.jobs cimport DONE, Job, Outcome
from dungeon._engine.kernel cimport *


# BAD_INPUT, with a small area before which, in row-major order, every value is good.
cdef Outcome find_bad_area(
    Job* job, const Grid* grid, bint checks_cells, Area* area
) noexcept nogil


cdef inline bint is_surely_good(dg_type kind, int p) noexcept nogil:
    return kind == DG_BOOL if p == DG_WALLS else kind < DG_FLOAT16


cdef inline bint may_be_bad(const Grid* grid, int p) noexcept nogil:
    cdef const dg_plane* plane = &grid.whole.planes[p]
    return has_plane(grid, p) and not (plane.data != NULL and is_surely_good(plane.type, p))


cdef inline Outcome check_moves(Job* job, const Grid* grid) noexcept nogil:
    """The one check that a sweep cannot make.

    It cannot tell a wall from any other cell with no route, so among walls it would miss a
    bad move into such a cell.
    """
    cdef Area area
    if has_plane(grid, DG_WALLS):
        if may_be_bad(grid, DG_RIGHT) or may_be_bad(grid, DG_DOWN):
            return find_bad_area(job, grid, False, &area)
    return DONE
