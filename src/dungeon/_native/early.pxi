# Proves the answer from a small part of a grid, when it can.
#
# Needs only rise when the needs beyond them rise. So the start corner, left for free,
# gives a lower bound, and any subset of the routes gives an upper bound. Where the two
# meet, no unread cell can change the answer.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy


cdef enum:
    CORNER_SIDE = 64
    BAND_STRIP_HEIGHT = 32
    BAND_MARGIN = 16  # Columns on each side of the diagonal.
    MOST_OBLONG = 64
    # The band must be this many times smaller than the grid, so that failing is cheap.
    GRID_PER_BAND = 40


cdef inline bint can_settle_early(const dg_tile* grid) noexcept nogil:
    """Whether a proof is possible. Only an integer is sure to be valid unread."""
    cdef Py_ssize_t shorter = min(grid.height, grid.width)
    return (
        shorter >= CORNER_SIDE
        and max(grid.height, grid.width) // shorter < MOST_OBLONG
        and DG_INT8 <= grid.cells.type <= DG_UINT64
    )


cdef inline bint is_worth_settling(const dg_tile* grid) noexcept nogil:
    cdef double shorter = min(grid.height, grid.width)
    cdef double longer = max(grid.height, grid.width)
    cdef double band = BAND_STRIP_HEIGHT * longer + 4 * BAND_MARGIN * shorter
    return GRID_PER_BAND * band <= shorter * longer


cdef Outcome settle_early(Job* job, const dg_tile* grid, int64_t* need) noexcept nogil:
    """Find the first need of a whole grid, or decline if the bounds do not meet."""
    if not can_settle_early(grid):
        return DECLINED
    cdef dg_tile oriented = transposed(grid) if is_column_major(&grid.cells) else grid[0]
    cdef int64_t lower = 0, upper = 0
    cdef Outcome outcome = corner_need(job, &oriented, CORNER_SIDE, &lower)
    # A larger corner that needs more shows at once that the bounds cannot meet.
    if outcome == DONE:
        outcome = corner_need(job, &oriented, 2 * CORNER_SIDE, &upper)
        if outcome == DONE and upper != lower:
            return DECLINED
    upper = DG_NO_ROUTE
    if outcome == DONE and lower != DG_NO_ROUTE:
        outcome = band_need(job, &oriented, &upper)
    if outcome != DONE:
        return outcome
    if upper != lower:
        return DECLINED
    need[0] = lower
    return check_walls(job, &oriented)


cdef Outcome corner_need(
    Job* job, const dg_tile* grid, Py_ssize_t side, int64_t* need
) noexcept nogil:
    """The first need, if leaving the start corner were free."""
    cdef int64_t[2 * CORNER_SIDE] row, column
    cdef dg_tile corner = part(grid, 0, min(side, grid.height), 0, min(side, grid.width))
    fill(row, side, grid.low)
    fill(column, side, grid.low)
    cdef Outcome outcome = sweep_tiles(job, &corner, &row[0], &column[0])
    need[0] = row[0]
    return outcome


cdef Outcome band_need(Job* job, const dg_tile* grid, int64_t* need) noexcept nogil:
    """The first need by the routes within a staircase of strips along the diagonal."""
    cdef int64_t[CORNER_SIDE + BAND_STRIP_HEIGHT] column
    cdef double slope = <double>grid.width / grid.height
    cdef Py_ssize_t tallest = CORNER_SIDE + BAND_STRIP_HEIGHT
    cdef Py_ssize_t widest = <Py_ssize_t>(tallest * slope) + tallest
    cdef int64_t* memory = <int64_t*>malloc(2 * widest * sizeof(int64_t))
    if memory == NULL:
        return OUT_OF_MEMORY

    # `below` holds the needs under the next strip, in columns `start` to `stop`.
    cdef int64_t* below = memory
    cdef int64_t* row = memory + widest
    cdef Py_ssize_t start = grid.width - 1, stop = grid.width
    cdef Py_ssize_t top, left, right, bottom = grid.height
    cdef Outcome outcome = DONE
    cdef dg_tile strip
    below[0] = grid.low
    while bottom > 0 and outcome == DONE:
        top = 0 if bottom < tallest else bottom - BAND_STRIP_HEIGHT
        left = max(0, <Py_ssize_t>(top * slope) - BAND_MARGIN)
        right = max(<Py_ssize_t>(bottom * slope) + BAND_MARGIN, CORNER_SIDE)
        right = min(right, grid.width)
        fill(row, right - left, DG_NO_ROUTE)
        memcpy(row + start - left, below, (min(stop, right) - start) * sizeof(int64_t))
        fill(column, bottom - top, DG_NO_ROUTE)
        strip = part(grid, top, bottom, left, right)
        outcome = sweep_tiles(job, &strip, row, &column[0])
        below, row = row, below
        bottom, start, stop = top, left, right
    need[0] = below[0]
    free(memory)
    return outcome


cdef Outcome check_walls(Job* job, const dg_tile* grid) noexcept nogil:
    """Read in full the walls that might be invalid. Only bytes beat a sweep at that."""
    cdef const uint8_t* walls
    cdef uint8_t bits = 0
    cdef Py_ssize_t i, j
    if grid.walls.data == NULL or grid.walls.type == DG_BOOL:
        return DONE
    if grid.walls.type not in (DG_INT8, DG_UINT8) or grid.walls.column_stride != 1:
        return DECLINED
    for i in range(grid.height):
        walls = <const uint8_t*>grid.walls.data + i * grid.walls.row_stride
        for j in range(grid.width):
            bits |= walls[j]
        if is_interrupted(job, grid.width):
            return INTERRUPTED
    return DONE if bits <= 1 else DECLINED
