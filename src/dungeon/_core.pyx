# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: initializedcheck=False, freethreading_compatible=True, auto_pickle=False
# cython: binding=False, always_allow_keywords=False
"""The single-row DP, and the bridge from Python to the vector kernel.

Everything here works in int64. Given bad input, or a value that does not fit, a call
declines; the Python layer then finds the error or the exact answer.
"""

from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

include "_native/kernel.pxi"
include "_native/job.pxi"


# The needs along one side of a tile. A border from Python is a typed memoryview. Tiny
# calls cannot afford to acquire one and the C entry has no GIL, so they pass a pointer.
ctypedef int64_t* Pointer
ctypedef fused Border:
    int64_t[::1]
    Pointer


cdef bint sweep_rows(
    const dg_tile* tile,
    Border row,
    Border column,
    Py_ssize_t top,
    Py_ssize_t left,
    int64_t* cells,
    int64_t* walls,
) noexcept nogil:
    """The single-row DP: the `scalar` backend. Returns whether it is exact.

    From `left` on, `row` holds the needs below the tile, and ends as its top row.
    From `top` on, `column` holds those right of it, and ends as its left column.
    """
    cdef Py_ssize_t i, j, width = tile.width
    cdef int64_t need, cell, low = tile.low, high = tile.high
    cdef bint has_walls = tile.walls.data != NULL

    for i in range(tile.height - 1, -1, -1):
        dg_read_row(&tile.cells, i, 0, width, cells)
        if has_walls and not read_walls(&tile.walls, i, width, walls):
            return False
        need = column[top + i]
        for j in range(width - 1, -1, -1):
            need = min(need, row[left + j])
            cell = cells[j]
            if has_walls and walls[j]:
                need = DG_NO_ROUTE
            elif is_moderate(need, cell):
                need = max(need - cell, low)
                if need > high:
                    need = DG_NO_ROUTE
            elif not step_near_limits(&need, cell, low, high):
                return False
            row[left + j] = need
        column[top + i] = need
        if tile.table != NULL:
            for j in range((width - 1) // tile.table_spacing + 1):
                table_at(tile, i, j)[0] = row[left + j * tile.table_spacing]
    return True


cdef inline bint is_moderate(int64_t a, int64_t b) noexcept nogil:
    """Whether both are within 2**61 of zero, so that their difference is safe."""
    cdef unsigned long long bias = 1ULL << 61
    return (a + bias | b + bias) < 2 * bias


cdef inline bint step_near_limits(
    int64_t* need, int64_t cell, int64_t low, int64_t high
) noexcept nogil:
    """The step of `sweep_rows`, for any values. Returns whether it is exact."""
    if cell == DG_UNFIT:
        return False
    if need[0] == DG_NO_ROUTE:
        return True
    if cell < 0 and need[0] >= INT64_MAX + cell:
        need[0] = DG_NO_ROUTE
        return high != DG_NO_ROUTE
    if cell > 0 and need[0] <= INT64_MIN + cell:
        need[0] = low
        return low != DG_UNFIT
    need[0] = max(need[0] - cell, low)
    if need[0] > high:
        need[0] = DG_NO_ROUTE
    return True


include "_native/tiles.pxi"
include "_native/thin.pxi"
include "_native/early.pxi"
include "_native/whole.pxi"
include "_native/buffers.pxi"
include "_native/rows.pxi"
include "_native/region.pxi"
include "_native/walk.pxi"
include "_native/calls.pxi"
include "_native/play.pxi"


cdef const dg_kernel* chosen_kernel = NULL  # NULL is the scalar backend.


def supported_backends():
    """The backends that this machine can run, best first."""
    names = []
    while dg_supported_kernel(len(names)) != NULL:
        names.append(dg_supported_kernel(len(names)).name.decode())
    return [*names, "scalar"]


def choose(str name):
    """The core on a supported backend, which the C entry then uses too."""
    global chosen_kernel
    cdef Core core = Core()
    core.kernel = chosen_kernel = dg_supported_kernel(supported_backends().index(name))
    return core


cdef class Core:
    cdef const dg_kernel* kernel

    @property
    def name(self):
        return "scalar" if self.kernel == NULL else self.kernel.name.decode()

    def solve_at_once(self, grid, walls, floor, cap, threads, /):
        """`min_health` of an ordinary array or a small list, or NotImplemented."""
        return solve_at_once(self.kernel, grid, walls, floor, cap, threads)

    def sweep(self, tile, bottom, right, table):
        """As `_fallback.sweep`, or None."""
        return Region().sweep(self.kernel, tile, bottom, right, table)

    def can_walk(self, tile):
        """Whether `walk` takes little memory for this tile, whatever its size."""
        return tile.is_buffer and can_keep_lines(tile.height, tile.width)

    def walk(self, tile, bottom, right):
        """As `_fallback.walk`, or None. The tile is small, or `can_walk` it."""
        return Walk().through(self.kernel, tile, bottom, right)

    def play(self, floor, str moves, list cells, cap):
        """As `_fallback.play`, or None."""
        return play(floor, moves.encode(), cells, cap)

    def settle_early(self, tile, bint at_any_cost=False):
        """The first need of a whole grid if bounds prove it, or NotImplemented."""
        return Region().settle_early(self.kernel, tile, at_any_cost)

    def solve_stack(
        self, grids, walls, floor, cap, answers, Py_ssize_t start, Py_ssize_t stop
    ):
        """Fill `answers[start:stop]` from a 3-D buffer. Returns the indices declined."""
        return solve_stack(self.kernel, grids, walls, floor, cap, answers, start, stop)


cdef Status min_health(
    const void* cells,
    int cell_bytes,
    Py_ssize_t rows,
    Py_ssize_t columns,
    Py_ssize_t row_stride,
    Py_ssize_t column_stride,
    int64_t* answer,
) noexcept nogil:
    if cells == NULL or answer == NULL or rows < 1 or columns < 1:
        return BAD_ARGUMENT
    if cell_bytes not in (1, 2, 4, 8):
        return BAD_ARGUMENT
    cdef dg_tile tile = blank_tile(rows, columns, 1, DG_NO_ROUTE)
    tile.cells = plane_at(cells, signed_type(cell_bytes), row_stride, column_stride)
    mark_readable_if_dense(&tile.cells, cell_bytes, 1, rows, columns)

    cdef int64_t need = 0
    cdef Job job = start_job(chosen_kernel, watches_signals=False)
    cdef Outcome outcome = solve_whole(&job, &tile, &need)
    end_job(&job)
    if outcome != DONE:
        return NO_MEMORY if outcome == OUT_OF_MEMORY else OVERFLOW
    answer[0] = need
    return OK
