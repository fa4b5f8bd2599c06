"""The early exit, which proves an answer from a small part of the grid when it can.

What it takes just to get out of the start corner is a lower bound. If any one whole route
survives on that, it is the answer, and no unread cell can change it.
"""

from libc.stdint cimport int64_t, uint8_t

from dungeon._engine cimport grids, tiler
from dungeon._engine.grids cimport Area, Doors
from dungeon._engine.jobs cimport BAD_INPUT, DONE, INTERRUPTED, Mark, count_work
from dungeon._engine.kernel cimport *
from dungeon._engine.tiler cimport Sweep


cdef enum:
    FEWEST_CELLS = 100 * 100
    SMALL_CORNER = 16
    LARGE_CORNER = 64  # A second try, where a sweep would cost far more.
    SIDE_FOR_LARGE_CORNER = 2048
    # In a smaller grid than this, it is tried only if a sample holds enough gains.
    CELLS_FOR_ANY_SAMPLE = 1 << 20
    SAMPLE = 32
    DETOURS = 32  # How many of the moves not taken are remembered.


cdef struct Place:
    Py_ssize_t row, column
    int64_t health  # above the floor


cdef Outcome least_need(
    Job* job, const Grid* grid, bint turns, dg_wide* need
) noexcept nogil:
    cdef Grid room
    cdef Mark mark = job.mark
    cdef dg_wide most = grid.most_need
    cdef Py_ssize_t height = grid.whole.height, width = grid.whole.width
    cdef bint is_small = (height | width) < DG_WIDEST_TILE and height * width < FEWEST_CELLS
    cdef Outcome outcome = DONE
    need[0] = grids.no_route()
    if is_small and grid.fetch == NULL and grids.is_corner_to_corner(grid):
        outcome = tiler.sweep_small(job, grid, turns, need)
    else:
        outcome = tiler.crop_to_trip(job, grid, NULL, &room, &grid)
        if outcome == DONE and grid != NULL:
            if turns or not exits_early(job, grid, need, &outcome):
                outcome = tiler.sweep_whole(job, grid, turns, NULL, need)
    if dg_less(most, need[0]):
        need[0] = grids.no_route()
    job.mark = mark
    return outcome


cdef bint exits_early(
    Job* job, const Grid* grid, dg_wide* need, Outcome* outcome
) noexcept nogil:
    cdef Grid oriented
    if grids.size_of(grid) < FEWEST_CELLS or not is_hopeful(grid):
        return False
    grids.view(grid, False, grids.reads_better_transposed(grid), &oriented)
    if proves(job, &oriented, SMALL_CORNER, need) or (
        min(grid.whole.height, grid.whole.width) >= SIDE_FOR_LARGE_CORNER
        and job.error == NULL
        and proves(job, &oriented, LARGE_CORNER, need)
    ):
        outcome[0] = check_walls(job, &oriented)
        return True
    if job.error != NULL:  # Any other failure only means that there is no proof.
        outcome[0] = INTERRUPTED
    return job.error != NULL


cdef bint is_hopeful(const Grid* grid) noexcept nogil:
    """Whether to try. Cells are skipped, so they must be integers, which cannot be bad.

    Walls must be bytes, which are quick to check in full.
    """
    cdef const dg_plane* cells = &grid.whole.planes[DG_CELLS]
    cdef const dg_plane* walls = &grid.whole.planes[DG_WALLS]
    if (
        grid.fetch != NULL
        or cells.type > DG_UINT64
        or cells.scale
        or walls.data != NULL and walls.type > DG_UINT8
        or min(grid.whole.height, grid.whole.width) < SAMPLE
        or grids.has_moves(grid)
        or dg_narrow(grid.whole.low) <= -DG_LIMIT // 4
        or not grids.is_corner_to_corner(grid)
    ):
        return False
    if grids.size_of(grid) >= CELLS_FOR_ANY_SAMPLE:
        return True
    cdef int64_t[SAMPLE] sample
    cdef int j, gains = 0
    cdef dg_plane diagonal = cells[0]
    diagonal.column_stride += diagonal.row_stride
    read_int64s(&diagonal, 0, 0, SAMPLE, sample)
    for j in range(SAMPLE):
        gains += sample[j] >= 0
    return 5 * gains > SAMPLE  # More than a fifth of them are not losses.


cdef bint proves(Job* job, const Grid* grid, Py_ssize_t side, dg_wide* need) noexcept nogil:
    cdef dg_wide[LARGE_CORNER] row, column
    cdef Grid corner = grid[0]
    cdef Sweep part
    cdef Py_ssize_t k
    corner.whole.height = corner.whole.width = side
    tiler.plan(&part, &corner, grids.all_of(&corner))
    part.row, part.column = row, column
    for k in range(side):  # Any way out of the corner needs only the floor.
        row[k] = column[k] = grid.whole.low
    cdef Outcome outcome = tiler.sweep(job, &part)
    need[0] = row[0]
    cdef bint goes_on = outcome == DONE and dg_narrow(need[0]) < DG_LIMIT // 4
    cdef dg_wide start = dg_minus(need[0], grid.whole.low)  # above the floor

    if goes_on:  # Play the corner forwards from that bound, as `final_health` would.
        grids.turn(&corner.whole)
        corner.whole.low, corner.whole.high = dg_minus(need[0], grid.whole.high), start
        corner.exits = Doors(Area(side - 1, side - 1, 1, 1), corner.exits.listed)
        tiler.fill_outer_borders(&corner, part.area, row, column)
        goes_on = tiler.sweep(job, &part) == DONE
    if not goes_on:  # With no way out of the corner, there is no route.
        return outcome == DONE and not grids.has_route(need[0])

    cdef Place best = Place(0, 0, -1)
    for k in range(side):
        best = richer(best, side - 1, side - 1 - k, start, row[k])
        best = richer(best, side - 1 - k, side - 1, start, column[k])
    return best.health >= 0 and reaches_the_end(job, grid, best)


cdef inline Place richer(
    Place best, Py_ssize_t row, Py_ssize_t column, dg_wide start, dg_wide spent
) noexcept nogil:
    if not grids.has_route(spent):
        return best
    cdef int64_t health = dg_narrow(dg_minus(start, spent))
    return Place(row, column, min(health, DG_LIMIT // 2)) if health > best.health else best


cdef inline int64_t gain_at(
    const dg_plane* cells, const dg_plane* walls, Py_ssize_t i, Py_ssize_t j
) noexcept nogil:
    """A cell, cut to the limit. A wall is a loss that nothing survives."""
    cdef int64_t gain = grids.int64_at(cells, i, j)
    if not -DG_LIMIT < gain < DG_LIMIT:
        return DG_LIMIT if gain > 0 and not grids.is_wall(walls, i, j) else -DG_LIMIT
    return -DG_LIMIT if grids.is_wall(walls, i, j) else gain


cdef bint reaches_the_end(Job* job, const Grid* grid, Place place) noexcept nogil:
    """Walk on to the larger neighbour. On a death, take the last move not taken."""
    cdef dg_plane cells = grid.whole.planes[DG_CELLS], walls = grid.whole.planes[DG_WALLS]
    cdef Py_ssize_t last_row = grid.whole.height - 1, last_column = grid.whole.width - 1
    cdef Py_ssize_t i = place.row, j = place.column, farthest = 0, tries = 0
    cdef size_t known = 0, newest = 0
    cdef int64_t below, beside, health = place.health
    cdef int64_t finish = -dg_narrow(grid.whole.low)
    cdef int64_t cap = min(dg_narrow(grid.whole.high), DG_LIMIT // 4) + finish
    cdef double slope = <double>last_column / last_row, rows_left
    cdef Place[DETOURS] detours
    cdef Py_ssize_t goes_down
    while True:
        while health < 0:
            if i + j > farthest:  # Progress renews the allowance of detours.
                farthest = i + j
                tries = DETOURS
            if known == 0 or tries == 0:
                return False
            place = detours[newest % DETOURS]
            i, j = place.row, place.column
            health = place.health
            newest -= 1
            known -= 1
            tries -= 1
        if i == last_row and j == last_column:
            return health >= finish  # The cap is at least that, or there would be no exit.
        if (i + j) % 256 == 0 and count_work(job, 1 << 14) != DONE:
            return False
        below = gain_at(&cells, &walls, i + 1, j) if i < last_row else -DG_LIMIT
        beside = gain_at(&cells, &walls, i, j + 1) if j < last_column else -DG_LIMIT
        # On the last row or column it would have no choice left, so it steers away from
        # them and keeps near the straight line to the exit.
        goes_down = below >= beside
        rows_left = slope * (last_row - i)
        if rows_left > 2 * (last_column - j) or last_column - j > 2 * rows_left:
            goes_down = rows_left > last_column - j
        health = min(health, cap)
        newest += 1
        known = min(known + 1, <size_t>DETOURS)
        detours[newest % DETOURS] = Place(
            i + 1 - goes_down, j + goes_down, health + (beside if goes_down else below)
        )
        i, j = i + goes_down, j + 1 - goes_down
        health += below if goes_down else beside


cdef Outcome check_walls(Job* job, const Grid* grid) noexcept nogil:
    """Bytes that are not bools may hold anything, so they are read in full."""
    cdef dg_plane walls = grid.whole.planes[DG_WALLS]
    cdef Py_ssize_t i, j, runs = grid.whole.height, length = grid.whole.width
    cdef const uint8_t* run
    cdef uint8_t bits = 0
    cdef Outcome outcome = DONE
    if walls.data == NULL or walls.type == DG_BOOL:
        return DONE
    if grids.is_column_major(&walls):
        grids.transpose_plane(&walls)
        runs, length = length, runs
    for i in range(runs):
        run = <const uint8_t*>grids.address_in(&walls, i, 0)
        for j in range(length):
            bits |= run[j * walls.column_stride]
        outcome = BAD_INPUT if bits > 1 else count_work(job, length)
        if outcome != DONE:
            break
    return outcome
