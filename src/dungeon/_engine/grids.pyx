"""Parts of a grid, and the way round in which it is swept."""

from libc.string cimport memcpy

from dungeon._engine.jobs cimport DONE
from dungeon._engine.kernel cimport *


cdef void crop(const Grid* given, Area area, Grid* out) noexcept nogil:
    """An area as a grid of its own, which no move leaves."""
    cdef Doors* doors
    cdef int p
    out[0] = given[0]
    out.top, out.left = area.top, area.left
    out.whole.height, out.whole.width = area.height, area.width
    move_planes(&out.whole, area)
    for p in range(2):
        doors = &out.exits if p else &out.entrances
        doors.area = overlap(doors.area, area)


cdef inline Area overlap(Area doors, Area area) noexcept nogil:
    """Counted from the corner of the area."""
    cdef Py_ssize_t top = max(doors.top - area.top, 0)
    cdef Py_ssize_t left = max(doors.left - area.left, 0)
    cdef Py_ssize_t bottom = min(doors.top + doors.height - area.top, area.height)
    cdef Py_ssize_t right = min(doors.left + doors.width - area.left, area.width)
    if top >= bottom or left >= right:
        return Area(0, 0, 0, 0)
    return Area(top, left, bottom - top, right - left)


cdef inline void move_planes(dg_grid* grid, Area area) noexcept nogil:
    cdef Area extent
    cdef int p
    for p in range(DG_PLANES):
        extent = extent_of(grid, p)
        if extent.height == 0 or extent.width == 0:
            grid.planes[p].data = NULL
        elif grid.planes[p].data != NULL:
            grid.planes[p].data = address_in(&grid.planes[p], area.top, area.left)


cdef void view(const Grid* given, bint turns, bint transposes, Grid* out) noexcept nogil:
    """The same grid another way round. Listed doors are left as they were."""
    view_planes(&given.whole, turns, transposes, &out.whole)
    out.entrances, out.exits = given.entrances, given.exits
    out.fetch = given.fetch
    out.is_turned, out.is_transposed = turns, transposes
    out.top, out.left = given.top, given.left
    if given.fetch != NULL:
        memcpy(out.sources, given.sources, sizeof(out.sources))
    if turns:
        out.entrances, out.exits = given.exits, given.entrances
    move_area(given, out, &out.entrances.area)
    move_area(given, out, &out.exits.area)


cdef Outcome load(
    Job* job, const Grid* grid, const Area* area, dg_grid* out
) noexcept nogil:
    """An area of the grid, with all of its planes in memory."""
    cdef int p
    copy(out, &grid.whole)
    if area.height < out.height or area.width < out.width:
        out.goes_on_down |= area.top + area.height < out.height
        out.goes_on_right |= area.left + area.width < out.width
        out.height, out.width = area.height, area.width
        move_planes(out, area[0])
    cdef Outcome outcome = DONE
    if grid.fetch == NULL:
        return DONE
    for p in range(DG_PLANES):
        if outcome == DONE and grid.sources[p] != NULL:
            outcome = fetch_plane(job, grid, area[0], p, out)
    return outcome


cdef Outcome fetch_plane(
    Job* job, const Grid* grid, Area area, int p, dg_grid* out
) noexcept nogil:
    cdef Area whole = extent_of(&grid.whole, p), extent = extent_of(out, p)
    cdef dg_plane walls = out.planes[DG_WALLS]
    if extent.height == 0 or extent.width == 0:
        return DONE
    area.height, area.width = extent.height, extent.width
    if grid.is_turned:
        area.top = whole.height - area.top - area.height
        area.left = whole.width - area.left - area.width
        turn_plane(&walls, extent_of(out, DG_WALLS))
    area.top, area.left = area.top + grid.top, area.left + grid.left
    cdef bint is_covered = p == DG_CELLS and walls.data != NULL
    cdef Outcome outcome = grid.fetch(
        job, grid.sources[p], area, &walls if is_covered else NULL, &out.planes[p]
    )
    if outcome == DONE and grid.is_turned:
        turn_plane(&out.planes[p], extent)
    return outcome
