# The lean ways in, which take the caller's own objects and build nothing in Python.

from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport int64_t
from libc.stdlib cimport free


cdef enum:
    MOST_CELLS_ON_STACK = 256
    # From here on threads may help, and sharing work out is the Python layer's job.
    FEWEST_CELLS_FOR_THREADS = 1 << 22


cdef inline bint read_rules(object floor, object cap, dg_tile* grid) except -1:
    if type(floor) is not int or not (cap is None or type(cap) is int):
        return False
    return read_bounds(floor, cap, grid) and grid.low != DG_UNFIT


cdef bint open_grids(
    object cells, object walls, int axes, Py_buffer* views, dg_tile* grid
) except -1:
    """Open two buffers of one shape. Release both `views` afterwards."""
    if not open_plane(cells, False, &views[0], &grid.cells) or views[0].ndim != axes:
        return False
    grid.height, grid.width = views[0].shape[axes - 2], views[0].shape[axes - 1]
    if walls is None:
        return True
    if not open_plane(walls, True, &views[1], &grid.walls) or views[1].ndim != axes:
        return False
    cdef int axis
    for axis in range(axes):
        if views[0].shape[axis] != views[1].shape[axis]:
            return False
    return True


cdef object first_need(const dg_kernel* kernel, const dg_tile* grid):
    cdef Job job = start_job(kernel, watches_signals=True)
    cdef Outcome outcome
    cdef int64_t need = 0
    if <double>grid.height * grid.width < FEWEST_CELLS_WITHOUT_GIL:
        outcome = solve_whole(&job, grid, &need)
    else:
        with nogil:
            outcome = solve_whole(&job, grid, &need)
    end_job(&job)
    return as_need(need) if succeeded(outcome) else NotImplemented


cdef object solve_at_once(const dg_kernel* kernel, cells, walls, floor, cap, threads):
    cdef dg_tile grid = blank_tile(0, 0, 0, 0)
    cdef int64_t count = as_int64(threads) if type(threads) is int else 0
    if not (count >= 1 or count == -1) or not read_rules(floor, cap, &grid):
        return NotImplemented
    if is_list_or_tuple(cells) and (walls is None or is_list_or_tuple(walls)):
        return solve_small_lists(kernel, cells, walls, &grid)
    if not (is_ordinary_buffer(cells) and (walls is None or is_ordinary_buffer(walls))):
        return NotImplemented

    cdef Py_buffer[2] views = [unopened_view(), unopened_view()]
    try:
        if not open_grids(cells, walls, 2, views, &grid):
            return NotImplemented
        if count != 1 and <double>grid.height * grid.width >= FEWEST_CELLS_FOR_THREADS:
            if not is_thin(&grid):
                return NotImplemented
        return first_need(kernel, &grid)
    finally:
        PyBuffer_Release(&views[0])
        PyBuffer_Release(&views[1])


cdef object solve_small_lists(const dg_kernel* kernel, cells, walls, dg_tile* grid):
    grid.height = len(cells)
    if walls is not None and len(walls) != grid.height:
        return NotImplemented
    first = row_at(cells, 0)
    if not is_list_or_tuple(first):
        return NotImplemented
    grid.width = len(first)
    if not 0 < <double>grid.height * grid.width <= BLOCK_CELLS:
        return NotImplemented

    cdef int64_t[2 * MOST_CELLS_ON_STACK] on_stack
    cdef Py_ssize_t size = grid.height * grid.width
    cdef int64_t* room = &on_stack[0] if size <= MOST_CELLS_ON_STACK else allocate(2 * size)
    cdef dg_tile packed = grid[0]
    try:
        if not pack_block(cells, walls, grid, 0, 0, room, &packed):
            return NotImplemented
        return first_need(kernel, &packed)
    finally:
        if size > MOST_CELLS_ON_STACK:
            free(room)


cdef list solve_stack(
    const dg_kernel* kernel, cells, walls, floor, cap, int64_t[::1] answers,
    Py_ssize_t start, Py_ssize_t stop,
):
    cdef Py_buffer[2] views = [unopened_view(), unopened_view()]
    cdef Job job = start_job(kernel, watches_signals=True)
    cdef dg_tile grid = blank_tile(0, 0, 0, 0)
    cdef Outcome outcome
    cdef Py_ssize_t index
    try:
        if not (
            read_rules(floor, cap, &grid)
            and open_grids(cells, walls, 3, views, &grid)
            and 0 <= start < stop <= min(views[0].shape[0], answers.shape[0])
        ):
            return list(range(start, stop))
        grid = layer(&grid, start)
        with nogil:
            outcome = solve_layers(&job, &grid, stop - start, &answers[start])
        if succeeded(outcome):
            return []
        return [index for index in range(start, stop) if answers[index] == DG_UNFIT]
    finally:
        end_job(&job)
        PyBuffer_Release(&views[0])
        PyBuffer_Release(&views[1])
