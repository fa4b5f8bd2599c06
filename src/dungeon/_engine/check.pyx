"""Finds the first bad value. A sweep only shows that there is one, somewhere."""

from libc.stdint cimport int64_t, uint64_t

from dungeon._engine.grids cimport extent_of, has_moves, is_wall, load
from dungeon._engine.jobs cimport BAD_INPUT, Mark, count_work
from dungeon._engine.kernel cimport *


cdef enum:
    AREA_CELLS = 512


cdef Outcome find_bad_area(
    Job* job, const Grid* grid, bint checks_cells, Area* area
) noexcept nogil:
    cdef Py_ssize_t height = grid.whole.height, width = grid.whole.width
    cdef Py_ssize_t tall = max(AREA_CELLS // width, 1), top = 0, left = 0
    cdef Py_ssize_t beyond = has_moves(grid)  # The cells that the last moves enter.
    cdef Mark mark = job.mark
    cdef Outcome outcome = DONE
    cdef dg_grid part
    cdef Area loaded
    while top < height and outcome == DONE:
        area[0] = Area(top, left, min(tall, height - top), min(AREA_CELLS, width - left))
        loaded = area[0]
        loaded.height = min(area.height + beyond, height - top)
        loaded.width = min(area.width + beyond, width - left)
        outcome = load(job, grid, &loaded, &part)
        if not checks_cells:
            part.planes[DG_CELLS].data = NULL
        if outcome == DONE:
            outcome = count_work(job, 8 * AREA_CELLS)
        if outcome == DONE and not is_good(&part, area[0]):
            outcome = BAD_INPUT
        job.mark = mark
        left += area.width
        if left == width:
            top, left = top + area.height, 0
    return outcome


cdef bint is_good(const dg_grid* part, Area area) noexcept nogil:
    cdef int64_t[AREA_CELLS] values
    cdef Py_ssize_t k, height, width
    cdef int p
    for p in range(DG_PLANES):
        if part.planes[p].data == NULL or is_surely_good(part.planes[p].type, p):
            continue
        width = min(area.width, extent_of(part, p).width)
        height = min(area.height, extent_of(part, p).height)
        are_whole = read_values(&part.planes[p], 0, 0, height, width, DG_INT64, values)
        if p == DG_WALLS:
            if not are_zeros_and_ones(values, height * width):
                return False
        elif not are_whole and holds_invalid(values, height * width):
            for k in range(height * width):
                if values[k] == DG_INVALID:
                    if not is_ignored(part, p, k // width, k % width):
                        return False
    return True


cdef inline bint are_zeros_and_ones(const int64_t* values, Py_ssize_t count) noexcept nogil:
    cdef int64_t bits = 0
    cdef Py_ssize_t k
    for k in range(count):
        bits |= values[k]
    return bits in (0, 1)


cdef inline bint holds_invalid(const int64_t* values, Py_ssize_t count) noexcept nogil:
    """Only in DG_INVALID is the lowest set bit the sign. Testing that needs no branch."""
    cdef int64_t lowest_bits = 0
    cdef Py_ssize_t k
    for k in range(count):
        lowest_bits |= values[k] & ~(<uint64_t>values[k] - 1)
    return lowest_bits < 0


cdef bint is_ignored(const dg_grid* part, int p, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    """Whether a value lies under a wall, or belongs to a move out of one or into one."""
    cdef const dg_plane* walls = &part.planes[DG_WALLS]
    cdef Py_ssize_t row = i + (p == DG_DOWN), column = j + (p == DG_RIGHT)
    return is_wall(walls, i, j) or (
        row < part.height and column < part.width and is_wall(walls, row, column)
    )
