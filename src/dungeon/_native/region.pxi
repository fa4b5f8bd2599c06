# A `Tile` from Python, opened for the core.

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from ._sources import Rows


cdef enum:
    # Rows of Python objects are packed a block at a time. It stays in the cache.
    BLOCK_CELLS = 1 << 14
    BLOCK_HEIGHT = 32
    # Less work than this is done before another thread could use the GIL.
    FEWEST_CELLS_WITHOUT_GIL = 1 << 16


cdef bint read_bounds(object low, object high, dg_tile* tile) except -1:
    """Set a tile's bounds. One beyond int64 is left out: nearing it is an overflow."""
    tile.low = DG_UNFIT if low is None else as_int64(low)
    tile.high = DG_NO_ROUTE if high is None else as_int64(high)
    if tile.high == DG_UNFIT:
        tile.high = DG_NO_ROUTE
        if high < 0:
            return False
    if tile.low == DG_UNFIT:
        return low is None or low < 0
    return tile.low != DG_NO_ROUTE and tile.low <= tile.high


cdef inline object as_need(int64_t need):
    return None if need == DG_NO_ROUTE else need


@cython.internal
cdef class Region:
    cdef Job job
    cdef dg_tile grid  # The whole grid, unturned. A plane is absent if it is in rows.
    cdef object cell_rows, wall_rows
    cdef Py_buffer cell_view, wall_view
    cdef Py_ssize_t top, left, height, width
    cdef bint turned
    cdef int64_t* room

    def __dealloc__(self):
        PyBuffer_Release(&self.cell_view)
        PyBuffer_Release(&self.wall_view)
        end_job(&self.job)
        free(self.room)

    cdef bint open(self, const dg_kernel* kernel, object tile) except -1:
        cells, walls = tile.cells, tile.walls
        self.job = start_job(kernel, watches_signals=True)
        self.grid = blank_tile(cells.height, cells.width, 0, 0)
        self.top, self.left = tile.top, tile.left
        self.height, self.width = tile.height, tile.width
        self.turned = tile.turned
        if type(cells) is Rows:
            self.cell_rows = cells.rows
        elif not open_layer(cells, False, &self.cell_view, &self.grid.cells):
            return False
        if type(walls) is Rows:
            self.wall_rows = walls.rows
        elif walls is not None:
            if not open_layer(walls, True, &self.wall_view, &self.grid.walls):
                return False
        return read_bounds(tile.low, tile.high, &self.grid)

    cdef bint takes_borders(self, bottom, right) except -1:
        if len(bottom) != self.width or len(right) != self.height:
            raise ValueError("the borders do not match the tile")
        return type(bottom) is not list and type(right) is not list

    cdef inline bint is_in_place(self) noexcept:
        return self.cell_rows is None and self.wall_rows is None

    cdef bint view(
        self, Py_ssize_t top, Py_ssize_t bottom, Py_ssize_t left, Py_ssize_t right,
        dg_tile* tile,
    ) except -1:
        """Describe part of the region, packing it first unless it lies in place."""
        cdef Py_ssize_t height = bottom - top, width = right - left
        top, left = self.top + top, self.left + left
        if self.turned:
            top, left = self.grid.height - top - height, self.grid.width - left - width
        if self.is_in_place():
            tile[0] = part(&self.grid, top, top + height, left, left + width)
        else:
            tile[0] = blank_tile(height, width, self.grid.low, self.grid.high)
            if not pack_block(
                self.cell_rows, self.wall_rows, &self.grid, top, left, self.room, tile
            ):
                return False
        if self.turned:
            turn(&tile.cells, height, width)
            turn(&tile.walls, height, width)
        return True

    cdef bint sweep_borders(
        self, int64_t[::1] row, int64_t[::1] column, int64_t* table, Py_ssize_t table_step,
        list table_rows,
    ) except -1:
        """Sweep the region. Its needs go to `table`, to `table_rows` or nowhere."""
        cdef Outcome outcome
        cdef dg_tile tile
        if not self.is_in_place() or table_rows is not None:
            return self.sweep_blocks(row, column, table, table_step, table_rows)
        self.view(0, self.height, 0, self.width, &tile)
        tile.table, tile.table_row_step, tile.table_column_step = table, table_step, 1
        if self.height * self.width < FEWEST_CELLS_WITHOUT_GIL:
            return succeeded(sweep_tiles(&self.job, &tile, row, column))
        with nogil:
            outcome = sweep_tiles(&self.job, &tile, row, column)
        return succeeded(outcome)

    cdef bint sweep_blocks(
        self, int64_t[::1] row, int64_t[::1] column, int64_t* table, Py_ssize_t table_step,
        list table_rows,
    ) except -1:
        cdef Py_ssize_t height = min(self.height, BLOCK_HEIGHT)
        cdef Py_ssize_t width = min(self.width, BLOCK_CELLS // height)
        height = min(self.height, BLOCK_CELLS // (height * width) * height)
        cdef Py_ssize_t top, left, right, bottom = self.height
        cdef dg_tile block
        self.room = allocate(3 * height * width)  # Cells, walls and needs.
        self.job.watches_signals = False
        while bottom > 0:
            top, right = max(0, bottom - height), self.width
            while right > 0:
                left = max(0, right - width)
                if not self.view(top, bottom, left, right, &block):
                    return False
                block.table_row_step, block.table_column_step = table_step, 1
                if table != NULL:
                    block.table = table + top * table_step + left
                elif table_rows is not None:
                    block.table = self.room + 2 * height * width
                    block.table_row_step = width
                if not succeeded(sweep_tiles(&self.job, &block, row[left:], column[top:])):
                    return False
                if table_rows is not None:
                    store_lists(&block, table_rows, self.top + top, self.left + left)
                let_others_run(&self.job)
                right = left
            bottom = top
        return True

    cdef object sweep(self, const dg_kernel* kernel, tile, bottom, right, table):
        cdef int64_t[:, ::1] array
        cdef int64_t* first = NULL
        cdef Py_ssize_t step = 0
        table_rows = None
        if not (self.open(kernel, tile) and self.takes_borders(bottom, right)):
            return None
        if table is not None and type(table.needs) is list:
            table_rows = table.needs
        elif table is not None:
            array = table.needs
            first, step = &array[self.top, self.left], array.shape[1]
        row, column = bottom[:], right[:]
        if not self.sweep_borders(row, column, first, step, table_rows):
            return None
        return row, column

    cdef object settle_early(self, const dg_kernel* kernel, tile, bint at_any_cost):
        cdef int64_t need = 0
        if not (self.open(kernel, tile) and self.is_in_place()):
            return NotImplemented
        if not (at_any_cost or is_worth_settling(&self.grid)):
            return NotImplemented
        with nogil:
            outcome = settle_early(&self.job, &self.grid, &need)
        return as_need(need) if succeeded(outcome) else NotImplemented


cdef bint open_layer(
    object source, bint is_walls, Py_buffer* view, dg_plane* plane
) except -1:
    if not open_plane(source.view, is_walls, view, plane):
        return False
    # Another thread may have reshaped the array since the source measured it.
    if view.ndim < 2 or view.shape[view.ndim - 2] != source.height:
        return False
    plane.data += <Py_ssize_t>source.layer * plane.layer_stride
    return view.shape[view.ndim - 1] == source.width


cdef void store_lists(
    const dg_tile* block, list rows, Py_ssize_t top, Py_ssize_t left
) except *:
    cdef Py_ssize_t i, j
    for i in range(block.height):
        row = <list>rows[top + i]
        for j in range(block.width):
            row[left + j] = as_need(table_at(block, i, j)[0])
