# The single-row DP cut down for a whole grid that is thin or tiny, where setting up
# borders would cost as much as the cells. It takes signed integers and no walls or cap.

from libc.stdint cimport INT64_MAX, int8_t, int16_t, int32_t, int64_t, uint64_t
from libc.string cimport memcpy


cdef enum:
    TINY_SIDE = 16
    THIN_ROWS_PER_CHECK = 1 << 16


ctypedef fused Cell:
    int8_t
    int16_t
    int32_t
    int64_t


cdef inline bint suits_thin_solver(const dg_tile* grid) noexcept nogil:
    return (
        (is_thin(grid) or grid.height <= TINY_SIDE and grid.width <= TINY_SIDE)
        and grid.walls.data == NULL
        and grid.high == DG_NO_ROUTE
        and grid.cells.type in (DG_INT8, DG_INT16, DG_INT32, DG_INT64)
        and not grid.cells.swapped
    )


cdef inline Outcome solve_thin(Job* job, const dg_tile* tall, int64_t* need) noexcept nogil:
    if tall.cells.type == DG_INT8:
        return solve_thin_as[int8_t](job, tall, need, 0)
    if tall.cells.type == DG_INT16:
        return solve_thin_as[int16_t](job, tall, need, 0)
    if tall.cells.type == DG_INT32:
        return solve_thin_as[int32_t](job, tall, need, 0)
    return solve_thin_as[int64_t](job, tall, need, 0)


cdef inline int64_t deficit_before(int64_t ahead, int64_t cell) noexcept nogil:
    """max(0, ahead - cell). It is negative exactly when it overflows."""
    return <int64_t>(<uint64_t>max(ahead, cell) - <uint64_t>cell)


cdef Outcome solve_thin_as(
    Job* job, const dg_tile* tall, int64_t* need, Cell cell
) noexcept nogil:
    # The row runs along the short side. Its last deficit stays out of memory, which
    # shortens the chain from each row to the next.
    cdef int64_t[TINY_SIDE] row
    cdef int64_t deficit = 0, last = 0, every_bit = 0
    cdef Py_ssize_t i, j, start, stop = tall.height, across = tall.cells.column_stride
    cdef Py_ssize_t inner = tall.width - 1, down = tall.cells.row_stride
    cdef const char* first = tall.cells.data
    fill(row, TINY_SIDE, INT64_MAX)

    while stop > 0:
        start = max(0, stop - THIN_ROWS_PER_CHECK)
        for i in range(stop - 1, start - 1, -1):
            memcpy(&cell, first + i * down + inner * across, sizeof(Cell))
            deficit = last = deficit_before(last, cell)
            every_bit |= deficit
            for j in range(inner - 1, -1, -1):
                memcpy(&cell, first + i * down + j * across, sizeof(Cell))
                row[j] = deficit = deficit_before(min(deficit, row[j]), cell)
                every_bit |= deficit
        if start and is_interrupted(job, THIN_ROWS_PER_CHECK * tall.width):
            return INTERRUPTED
        stop = start

    # Every need must fit, not just the first: a cap beyond int64 has been left out.
    if not 0 <= every_bit < INT64_MAX - max(tall.low, 0):
        return DECLINED
    need[0] = tall.low + deficit
    return DONE
