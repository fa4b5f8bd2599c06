# Solves whole grids with no Python objects: one alone, or a stack of them.

from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc


cdef enum:
    # Above this, a grid fills the lanes better by itself than with others.
    MOST_CELLS_IN_GROUPS = 128 * 128


cdef Outcome solve_whole(Job* job, const dg_tile* grid, int64_t* need) noexcept nogil:
    """The need of the first cell, when `low` is needed after the last one."""
    cdef dg_tile tall = transposed(grid) if grid.width > grid.height else grid[0]
    cdef Outcome outcome = DECLINED
    if suits_thin_solver(&tall):
        outcome = solve_thin(job, &tall, need)
    elif is_worth_settling(grid):
        outcome = settle_early(job, grid, need)
    return sweep_bands(job, &tall, need) if outcome == DECLINED else outcome


cdef Outcome sweep_bands(Job* job, const dg_tile* tall, int64_t* need) noexcept nogil:
    """Sweep the long side a band at a time, so that only the short side takes memory."""
    cdef Py_ssize_t top, bottom = tall.height, length = min(tall.height, DG_WIDEST_TILE)
    cdef int64_t* row = NULL
    if <size_t>(tall.width + length) <= <size_t>-1 // sizeof(int64_t):
        row = <int64_t*>malloc((tall.width + length) * sizeof(int64_t))
    if row == NULL:
        return OUT_OF_MEMORY
    cdef int64_t* column = row + tall.width
    cdef Outcome outcome = DONE
    cdef dg_tile band

    fill(row, tall.width - 1, DG_NO_ROUTE)
    row[tall.width - 1] = tall.low
    while bottom > 0 and outcome == DONE:
        top = max(0, bottom - DG_WIDEST_TILE)
        band = part(tall, top, bottom, 0, tall.width)
        fill(column, bottom - top, DG_NO_ROUTE)
        outcome = sweep_tiles(job, &band, row, column)
        bottom = top
    need[0] = row[0]
    free(row)
    return outcome


cdef inline dg_tile layer(const dg_tile* first, Py_ssize_t index) noexcept nogil:
    cdef dg_tile grid = first[0]
    grid.cells.data += index * grid.cells.layer_stride
    if grid.walls.data != NULL:
        grid.walls.data += index * grid.walls.layer_stride
    return grid


cdef Outcome solve_layers(
    Job* job, const dg_tile* first, Py_ssize_t count, int64_t* needs
) noexcept nogil:
    """Solve `count` grids of a stack. Each one that is declined gets DG_UNFIT."""
    cdef dg_tile grid
    cdef dg_tile stack = transposed(first) if is_column_major(&first.cells) else first[0]
    cdef Py_ssize_t group = 1 if job.kernel == NULL else job.kernel.group_size
    cdef bint in_groups = (
        1 < group <= count
        and stack.width <= DG_LONGEST_STACK_ROW
        and stack.height * stack.width <= MOST_CELLS_IN_GROUPS
    )
    cdef Py_ssize_t index, start, stop = 0
    cdef Outcome outcome, worst = DONE
    if not has_workspace(job):
        return OUT_OF_MEMORY

    while stop < count:
        start, stop = stop, count
        if in_groups:
            # The last group overlaps the one before it, rather than run short.
            start = min(start, count - group)
            stop -= (count - start) % group
            grid = layer(&stack, start)
            start += job.kernel.solve_groups(
                &grid, stop - start, needs + start, job.workspace
            )
            stop = min(stop, start + group)
        for index in range(start, stop):
            grid = layer(&stack, index)
            outcome = solve_whole(job, &grid, needs + index)
            if outcome == DECLINED:
                needs[index], worst = DG_UNFIT, DECLINED
            elif outcome != DONE:
                return outcome
    return worst
