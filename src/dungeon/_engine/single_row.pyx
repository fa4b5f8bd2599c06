"""The single-row DP, over typed memoryviews of the caller's own buffers. Read this first.

The need of a cell is the least health with which it can be entered and the exit still
reached. It must cover the cell itself and the cheaper way on, and is never below the floor:

    need[i, j] = max(floor, min(need[i + 1, j], need[i, j + 1]) - cells[i, j])

Needs, the floor and the cap are all counted above the health that must be left at the end.
So leaving by the exit needs 0, and the caller adds that health back to the answer.
A cell has no route if it is a wall, or if its need is above the cap. Each cell looks only
at the row below and at its right neighbour, so one row of needs is updated in place.

This is `min_health` on the `scalar` backend, for signed integers from 4,096 cells up. Where
there are vectors, it keeps only the tall thin grids whose rows have gaps, as those of
`grid[:, ::2]` do, since vectors would have to gather them cell by cell. The C++ kernel has
the same recurrence for every other case.

Why it is exact: nothing is rounded, and nothing can overflow. Gains must lie within 2**31
and a route must be shorter than 2**28 cells, so all the gains on it add up to under 2**59.
Real needs begin within 2**60, and so stay below FAR, which is 2**61. A cell with no route
begins at 2**62, and so stays above it. Any other grid is declined, and solved in more bits.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t

from array import array

ctypedef fused Gain:
    int8_t
    int16_t
    int32_t
    int64_t

cdef int64_t FAR = 2**61, NO_ROUTE = 2**62


cdef enum:
    LONGEST_ROUTE = 1 << 28
    CELLS_BETWEEN_SIGNALS = 1 << 24


cdef bint sweep(
    const Gain[:, :] cells,
    const uint8_t[:, :] walls,
    int64_t[::1] row,
    int64_t floor,
    int64_t cap,
) noexcept nogil:
    """Turn `row` from the needs below some cells into those of their top row.

    Returns whether every gain was small enough for that to be exact.
    """
    cdef Py_ssize_t i, j
    cdef int64_t need, gain, no_route = NO_ROUTE
    cdef bint has_walls = walls is not None, has_cap = cap < FAR
    for i in range(cells.shape[0] - 1, -1, -1):
        need = no_route  # Nothing lies right of the last column.
        for j in range(cells.shape[1] - 1, -1, -1):
            gain = cells[i, j]
            if has_walls and walls[i, j]:
                need = no_route
            elif gain != <int32_t>gain:
                return False
            else:
                need = max(min(row[j], need) - gain, floor)
                if has_cap and need > cap:
                    need = no_route
            row[j] = need
    return True


cdef object solve(
    const Gain[:, :] cells,
    const uint8_t[:, :] walls,
    bint transposes,
    int64_t floor,
    int64_t cap,
):
    if transposes:  # The recurrence is symmetric, so the row may run down a column.
        cells = cells.T
        if walls is not None:
            walls = walls.T
    cdef Py_ssize_t height = cells.shape[0], width = cells.shape[1], top, bottom = height
    if walls is not None and (walls.shape[0] != height or walls.shape[1] != width):
        return NotImplemented
    if width == 0 or height + width > LONGEST_ROUTE or floor < -FAR // 2:
        return NotImplemented

    cdef int64_t[::1] row = array("q", [NO_ROUTE]) * width
    row[width - 1] = 0  # The one way out is below the last cell.
    cdef const Gain[:, :] band
    cdef const uint8_t[:, :] its_walls = None
    while bottom > 0:  # A band of rows at a time, so that Ctrl-C is noticed.
        top = max(bottom - CELLS_BETWEEN_SIGNALS // width - 1, 0)
        band = cells[top:bottom]
        if walls is not None:
            its_walls = walls[top:bottom]
        if band.shape[0] * width < FEWEST_CELLS_WITHOUT_GIL:
            is_exact = sweep(band, its_walls, row, floor, cap)
        else:
            with nogil:
                is_exact = sweep(band, its_walls, row, floor, cap)
        if not is_exact:
            return NotImplemented
        PyErr_CheckSignals()
        bottom = top
    return row[0] if row[0] < FAR else None


cdef object least_need_of(
    cells, walls, int cell_bytes, bint transposes, int64_t floor, int64_t cap
):
    """Acquire the views, in the type that the cells have."""
    if cell_bytes == 1:
        return solve[int8_t](cells, walls, transposes, floor, cap)
    if cell_bytes == 2:
        return solve[int16_t](cells, walls, transposes, floor, cap)
    if cell_bytes == 4:
        return solve[int32_t](cells, walls, transposes, floor, cap)
    return solve[int64_t](cells, walls, transposes, floor, cap)
