"""Parts of a grid, and the way round in which it is swept."""

from libc.stdlib cimport qsort
from libc.string cimport memcpy

from dungeon._engine.job cimport DONE, OUT_OF_MEMORY, count_work, take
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


cdef Outcome orient(
    Job* job, const Grid* given, bint turns, bint finds_route, Grid* out
) noexcept nogil:
    """A copy of the grid that is ready to sweep, with doors that it may write to.

    On the grid turned by 180 degrees, the backward recurrence plays the game forwards.
    The recurrence is symmetric too, so rows may run whichever way is faster to read.
    """
    cdef dg_grid* whole = &out.whole
    cdef bint transposes = is_column_major(&given.whole.planes[DG_CELLS])
    if min(given.whole.height, given.whole.width) < THINNEST_FOR_VECTORS:
        transposes = given.whole.width > given.whole.height
    view(given, turns, transposes and given.fetch == NULL, out)

    # Doors on the sides where a sweep begins and ends are served by its borders. But a
    # border has no move to it, nor can it settle a tie between an exit and a move.
    cdef Area first = out.entrances.area, last = out.exits.area
    cdef bint on_top = first.top == 0 and first.height == 1
    cdef bint on_left = first.left == 0 and first.width == 1
    cdef bint on_bottom = last.top == whole.height - 1
    cdef bint on_right = last.left == whole.width - 1
    cdef bint suits_border = (
        on_bottom and on_right if finds_route else on_bottom or on_right
    )
    if not (on_top or on_left) and not list_doors(job, given, out, &out.entrances):
        return OUT_OF_MEMORY
    if not (suits_border and last.height) or has_moves(given):
        return DONE if list_doors(job, given, out, &out.exits) else OUT_OF_MEMORY
    return DONE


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


cdef bint list_doors(
    Job* job, const Grid* given, const Grid* out, Doors* doors
) noexcept nogil:
    """List the doors in new memory, as they lie in `out`. Their area has been moved.

    Returns False if there is no memory, or if the job has been interrupted.
    """
    cdef Area area = doors.area, place
    cdef Py_ssize_t k, count = doors.listed.count + area.height * area.width
    cdef dg_door* at = <dg_door*>take(job, count, sizeof(dg_door))
    cdef dg_door* door
    if at == NULL:
        return False
    for k in range(count):
        if doors.listed.count:
            place = Area(doors.listed.at[k].row, doors.listed.at[k].column, 1, 1)
            move_area(given, out, &place)
            door = at + (count - 1 - k if out.is_turned else k)
            door.row, door.column = place.top, place.left
        else:
            door = at + k
            door.row, door.column = area.top + k // area.width, area.left + k % area.width
        door.need = no_route()
        if count_work(job, 16) != DONE:
            return False
    doors[0] = Doors(Area(0, 0, 0, 0), dg_doors(at, count))
    sort_doors(&doors.listed)
    return True


cdef int compare_doors(const void* first, const void* second) noexcept nogil:
    cdef const dg_door* a = <const dg_door*>first
    cdef const dg_door* b = <const dg_door*>second
    cdef Py_ssize_t gap = a.row - b.row if a.row != b.row else a.column - b.column
    return (gap > 0) - (gap < 0)


cdef void sort_doors(dg_doors* doors) noexcept nogil:
    """Put them in row-major order, and drop repeats."""
    cdef Py_ssize_t k = 1, kept = 1
    while k < doors.count and compare_doors(doors.at + k - 1, doors.at + k) < 0:
        k += 1
    if k >= doors.count:
        return
    qsort(doors.at, doors.count, sizeof(dg_door), compare_doors)
    for k in range(1, doors.count):
        if compare_doors(doors.at + kept - 1, doors.at + k):
            doors.at[kept] = doors.at[k]
            kept += 1
    doors.count = kept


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
