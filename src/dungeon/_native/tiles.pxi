# Sweeps a rectangle of any size, as tiles of the size that the kernel takes.

from libc.stdint cimport int64_t


cdef enum:
    THINNEST_FOR_VECTORS = 6
    # Tiles end often enough to notice Ctrl-C, even on the slowest types of cell.
    MOST_CELLS_IN_TILE = 1 << 22


cdef inline bint is_thin(const dg_tile* tile) noexcept nogil:
    return min(tile.height, tile.width) < THINNEST_FOR_VECTORS


cdef Outcome sweep_tiles(
    Job* job, const dg_tile* whole, Border row, Border column
) noexcept nogil:
    """Turn the needs below and right of `whole` into its top row and left column."""
    cdef dg_tile other
    if not has_workspace(job):
        return OUT_OF_MEMORY
    # The recurrence is symmetric, so rows may run whichever way is faster to read.
    if whole.width < whole.height if is_thin(whole) else is_column_major(&whole.cells):
        other = transposed(whole)
        return sweep_along_rows(job, &other, column, row)
    return sweep_along_rows(job, whole, row, column)


cdef Outcome sweep_along_rows(
    Job* job, const dg_tile* whole, Border row, Border column
) noexcept nogil:
    cdef int64_t* cells = <int64_t*>job.workspace
    cdef int64_t* walls = cells + DG_WIDEST_TILE
    cdef Py_ssize_t top, left, right, bottom = whole.height
    cdef Py_ssize_t height = DG_TALLEST_TILE
    cdef dg_tile tile
    while height * min(whole.width, DG_WIDEST_TILE) > MOST_CELLS_IN_TILE:
        height //= 2
    while bottom > 0:
        top, right = max(0, bottom - height), whole.width
        while right > 0:
            left = max(0, right - DG_WIDEST_TILE)
            tile = part(whole, top, bottom, left, right)
            if not (
                job.kernel != NULL
                and not is_thin(&tile)
                and job.kernel.sweep(&tile, &row[left], &column[top], job.workspace)
                or sweep_rows(&tile, row, column, top, left, cells, walls)
            ):
                return DECLINED
            if is_interrupted(job, tile.height * tile.width):
                return INTERRUPTED
            right = left
        bottom = top
    return DONE


cdef inline void fill(int64_t* border, Py_ssize_t length, int64_t need) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(length):
        border[k] = need
