"""Finds the rectangle between the doors, and puts listed doors in the order of a sweep."""

from libc.string cimport memset

from dungeon._engine cimport grids, jobs
from dungeon._engine.jobs cimport BAD_INPUT, DONE, INTERRUPTED, OUT_OF_MEMORY


cdef enum:
    DOORS_PER_CHECK = 256  # Signals are looked for after so many.
    MOST_BITS_PER_PASS = 11


cdef Outcome read_pairs(
    Job* job, const dg_grid* grid, const dg_plane* pairs, Py_ssize_t count, Doors* doors
) noexcept nogil:
    cdef int64_t[DOORS_PER_CHECK][2] places
    cdef Py_ssize_t k, some, done = 0
    cdef dg_door* at = <dg_door*>jobs.take(job, count, sizeof(dg_door))
    cdef Outcome outcome = BAD_INPUT if pairs.type == DG_BOOL else DONE
    doors[0] = Doors(Area(0, 0, 0, 0), dg_doors(at, count))
    while at != NULL and done < count and outcome == DONE:
        some = min(count - done, DOORS_PER_CHECK)
        read_values(pairs, done, 0, some, 2, DG_INT64, places)
        for k in range(some):
            if not place_door(grid, places[k][0], places[k][1], at + done + k):
                return BAD_INPUT
        done += some
        outcome = jobs.count_work(job, 16 * some)
    return outcome if at != NULL else OUT_OF_MEMORY


cdef inline bint is_interrupted(Job* job, Py_ssize_t k) noexcept nogil:
    return k % DOORS_PER_CHECK == 0 and jobs.count_work(job, 16 * DOORS_PER_CHECK) != DONE


cdef Area trip_of(const Grid* grid) noexcept nogil:
    cdef Area first = grid.entrances.area, last = grid.exits.area
    cdef Py_ssize_t k, top = first.top, left = first.left
    cdef Py_ssize_t bottom = last.top + last.height, right = last.left + last.width
    if first.height == 0:
        top, left = grid.whole.height, grid.whole.width
    for k in range(grid.entrances.listed.count):
        top = min(top, grid.entrances.listed.at[k].row)
        left = min(left, grid.entrances.listed.at[k].column)
    for k in range(grid.exits.listed.count):
        bottom = max(bottom, grid.exits.listed.at[k].row + 1)
        right = max(right, grid.exits.listed.at[k].column + 1)
    if last.height == grid.exits.listed.count == 0 or top >= bottom or left >= right:
        return Area(0, 0, 0, 0)
    return Area(top, left, bottom - top, right - left)


cdef Outcome orient(
    Job* job, const Grid* given, bint turns, bint lists_side, Grid* out
) noexcept nogil:
    """A copy of the grid that is ready to sweep, with doors that it may write to.

    On the grid turned by 180 degrees, the backward recurrence plays the game forwards.
    The recurrence is symmetric too, so rows may run whichever way is faster to read.

    Once a grid is cropped to its trip, a side or a single door lies on its edge. The
    borders of the sweep then stand for it: an exit is a need of 0 just outside.

    With `lists_side`, exits down a side are listed one by one if a need can be below 0.
    Only the search for a route asks for that.
    """
    grids.view(given, turns, grids.reads_better_transposed(given), out)
    cdef Outcome outcome = DONE
    cdef Area exits = out.exits.area
    # A route must end at an exit if going on needs no less. But ties go down, so a route
    # would pass by the exits of the right side. They are listed instead, unless no need
    # can be below 0, in which case the walk ends at the first exit that it meets.
    cdef bint runs_down = (exits.width if out.is_transposed else exits.height) > 1
    cdef bint may_go_on = lists_side and grids.is_negative(out.whole.low)
    if out.exits.listed.count or runs_down and may_go_on:
        outcome = list_doors(job, given, out, &out.exits)
    if out.entrances.listed.count and outcome == DONE:
        outcome = list_doors(job, given, out, &out.entrances)
    return outcome


cdef Outcome list_doors(
    Job* job, const Grid* given, const Grid* out, Doors* doors
) noexcept nogil:
    """List the doors in new memory, as they lie in `out`. Their area has been moved."""
    cdef Area area = doors.area, place = area
    cdef dg_doors listed = doors.listed
    cdef Py_ssize_t k, n, kept = 0, count = listed.count + area.height * area.width
    cdef dg_door* at = <dg_door*>jobs.take(job, count, sizeof(dg_door))
    if at == NULL:
        return OUT_OF_MEMORY
    for k in range(count):
        if listed.count:
            n = count - 1 - k if out.is_turned else k  # So that a sorted list stays sorted.
            place = Area(listed.at[n].row, listed.at[n].column, 1, 1)
            place.top, place.left = place.top - given.top, place.left - given.left
            if not grids.holds(grids.all_of(given), place.top, place.left):
                continue
            grids.move_area(given, out, &place)
        else:
            place.top = area.top + k * (area.width == 1)
            place.left = area.left + k * (area.width > 1)
        at[kept] = dg_door(place.top, place.left, grids.no_route())
        kept += 1
        if is_interrupted(job, k):
            return INTERRUPTED
    doors[0] = Doors(Area(0, 0, 0, 0), dg_doors(at, kept))
    return sort_doors(job, &out.whole, &doors.listed)


cdef Outcome sort_doors(Job* job, const dg_grid* grid, dg_doors* doors) noexcept nogil:
    """A radix sort, which takes linear time."""
    cdef dg_door* at = doors.at
    cdef Py_ssize_t k, kept = 1
    cdef bint is_sorted = True, is_by_columns = True
    for k in range(1, doors.count):
        is_sorted &= (at[k - 1].row < at[k].row) | (
            (at[k - 1].row == at[k].row) & (at[k - 1].column < at[k].column)
        )
        is_by_columns &= at[k - 1].column <= at[k].column
    if is_sorted:
        return DONE
    cdef dg_door* spare = <dg_door*>jobs.take(job, doors.count, sizeof(dg_door))
    cdef Outcome outcome = DONE if spare != NULL else OUT_OF_MEMORY
    if outcome == DONE and not is_by_columns:
        outcome = sort_by(job, doors, &spare, False, grid.width)
    if outcome == DONE:
        outcome = sort_by(job, doors, &spare, True, grid.height)
    if outcome != DONE:
        return outcome
    at = doors.at
    for k in range(1, doors.count):
        at[kept] = at[k]
        kept += (at[k].row != at[kept - 1].row) | (at[k].column != at[kept - 1].column)
    doors.count = kept
    return DONE


cdef Outcome sort_by(
    Job* job, dg_doors* doors, dg_door** spare, bint by_row, Py_ssize_t length
) noexcept nogil:
    """A stable sort by row or by column, which is below `length`, a few bits at a time."""
    cdef Py_ssize_t k, digit, total, count = doors.count, shift = 0, bits = 3
    while bits < MOST_BITS_PER_PASS and 1 << bits < min(count, length):
        bits += 1
    cdef Py_ssize_t digits = 1 << bits
    cdef Py_ssize_t* places = <Py_ssize_t*>jobs.take(job, digits, sizeof(Py_ssize_t))
    cdef Outcome outcome = DONE if places != NULL else OUT_OF_MEMORY
    cdef const dg_door* door
    while outcome == DONE and shift < 63 and (length - 1) >> shift:
        memset(places, 0, digits * sizeof(Py_ssize_t))
        for k in range(count):
            door = doors.at + k
            places[(door.row if by_row else door.column) >> shift & digits - 1] += 1
        total = 0
        for digit in range(digits):
            places[digit], total = total, total + places[digit]
        for k in range(count):
            door = doors.at + k
            digit = (door.row if by_row else door.column) >> shift & digits - 1
            spare[0][places[digit]] = door[0]
            places[digit] += 1
            if is_interrupted(job, k):
                return INTERRUPTED
        doors.at, spare[0], shift = spare[0], doors.at, shift + bits
    return outcome
