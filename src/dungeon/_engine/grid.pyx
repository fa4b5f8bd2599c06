"""Parts of a grid, and the way round in which it is swept."""

from libc.string cimport memcpy

from dungeon._engine.job cimport DONE, take
from dungeon._engine.kernel cimport *


cdef inline void copy(dg_grid* out, const dg_grid* grid) noexcept nogil:
    """Most planes are absent, and to copy them would show in the time of a small call."""
    cdef int p
    for p in range(DG_PLANES):
        out.planes[p].data = NULL
        if grid.planes[p].data != NULL:
            out.planes[p] = grid.planes[p]
    out.height, out.width, out.low, out.high = grid.height, grid.width, grid.low, grid.high
    out.goes_on_right, out.goes_on_down = grid.goes_on_right, grid.goes_on_down


cdef void view(const Grid* given, bint turns, bint transposes, Grid* out) noexcept nogil:
    """The same grid another way round. Listed doors are left as they were."""
    copy(&out.whole, &given.whole)
    out.entrances, out.exits, out.fetch = given.entrances, given.exits, given.fetch
    out.is_turned, out.is_transposed = turns, transposes
    if given.fetch != NULL:
        memcpy(out.sources, given.sources, sizeof(out.sources))
    if turns:
        turn(&out.whole)
        out.entrances, out.exits = given.exits, given.entrances
    if transposes:
        transpose(&out.whole)
    move_area(given, out, &out.entrances.area)
    move_area(given, out, &out.exits.area)


cdef inline void transpose(dg_grid* grid) noexcept nogil:
    cdef int p
    for p in range(DG_PLANES):
        transpose_plane(&grid.planes[p])
    cdef dg_plane* planes = grid.planes
    planes[DG_RIGHT], planes[DG_DOWN] = planes[DG_DOWN], planes[DG_RIGHT]
    grid.height, grid.width = grid.width, grid.height
    grid.goes_on_right, grid.goes_on_down = grid.goes_on_down, grid.goes_on_right


cdef inline void turn_plane(dg_plane* plane, Area extent) noexcept nogil:
    if plane.data != NULL:
        plane.data = address_in(plane, extent.height - 1, extent.width - 1)
        plane.row_stride, plane.column_stride = -plane.row_stride, -plane.column_stride


cdef void turn(dg_grid* grid) noexcept nogil:
    cdef int p
    for p in range(DG_PLANES):
        turn_plane(&grid.planes[p], extent_of(grid, p))


cdef Outcome load(
    Job* job, const Grid* grid, const Area* area, dg_grid* out
) noexcept nogil:
    """An area of the grid, with all of its planes in memory."""
    cdef Area extent
    cdef int p
    copy(out, &grid.whole)
    if area.height < out.height or area.width < out.width:
        out.goes_on_down |= area.top + area.height < out.height
        out.goes_on_right |= area.left + area.width < out.width
        out.height, out.width = area.height, area.width
        for p in range(DG_PLANES):
            extent = extent_of(out, p)
            if extent.height == 0 or extent.width == 0:
                out.planes[p].data = NULL
            elif out.planes[p].data != NULL:
                out.planes[p].data = address_in(&out.planes[p], area.top, area.left)
    if grid.fetch == NULL:
        return DONE

    cdef Outcome outcome = DONE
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
    cdef bint is_covered = p == DG_CELLS and walls.data != NULL
    cdef Outcome outcome = grid.fetch(
        job, grid.sources[p], area, &walls if is_covered else NULL, &out.planes[p]
    )
    if outcome == DONE and grid.is_turned:
        turn_plane(&out.planes[p], extent)
    return outcome


cdef bint copy_as(
    Job* job, dg_plane* plane, Py_ssize_t height, Py_ssize_t width, dg_type kind
) noexcept nogil:
    """Replace a plane by a copy in another type. A broadcast axis stays one."""
    cdef dg_plane given = plane[0]
    cdef Py_ssize_t size = bytes_of(kind)
    height, width = height if given.row_stride else 1, width if given.column_stride else 1
    cdef void* out = take(job, height * width, size)
    plane[0] = plane_at(out, kind, width * size * (height > 1), size * (width > 1))
    if given.row_stride == width * given.column_stride:  # Fewer, longer runs are faster.
        height, width = 1, height * width
    elif height > width:
        plane[0] = plane_at(out, kind, size, height * size * (width > 1))
        transpose_plane(&given)
        height, width = width, height
    if out != NULL:
        read_values(&given, 0, 0, height, width, kind, out)
    return out != NULL
