"""Lists and sorts the doors of a grid."""

from libc.stdlib cimport qsort

from dungeon._engine.grid cimport (
    THINNEST_FOR_VECTORS,
    has_moves,
    is_column_major,
    move_area,
    no_route,
    view,
)
from dungeon._engine.job cimport BAD_INPUT, DONE, OUT_OF_MEMORY, count_work, take


cdef Outcome read_pairs(
    Job* job, const dg_grid* grid, const dg_plane* pairs, Py_ssize_t count, Doors* doors
) noexcept nogil:
    cdef Py_ssize_t k
    cdef int64_t[2] place
    cdef dg_door* at = <dg_door*>take(job, count, sizeof(dg_door))
    doors[0] = Doors(Area(0, 0, 0, 0), dg_doors(at, count))
    if at == NULL:
        return OUT_OF_MEMORY
    for k in range(count):
        read_words(pairs, k, 0, 2, place)
        if pairs.type == DG_BOOL or not place_door(grid, place[0], place[1], at + k):
            return BAD_INPUT
    sort_doors(&doors.listed)
    return DONE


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
