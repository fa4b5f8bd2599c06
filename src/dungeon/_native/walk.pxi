# Walks the best route through a region.
#
# A small region gets a table of all its needs. A large one is swept once, keeping only
# some rows and columns, and then gets a table for each patch between them that the route
# enters. Cutting it into tiles would do the same, but short rows stream slowly.

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy


cdef enum:
    PATCH_HEIGHT = 128
    PATCH_WIDTH = 256


cdef struct Lines:
    # Line k holds the needs of row or column `k * spacing`. The last is the border.
    int64_t* needs
    Py_ssize_t spacing, length


cdef inline Py_ssize_t next_line(const Lines* lines, Py_ssize_t place) noexcept nogil:
    return place // lines.spacing + 1


cdef inline int64_t* line(const Lines* lines, Py_ssize_t number) noexcept nogil:
    return lines.needs + number * lines.length


cdef inline bint can_keep_lines(Py_ssize_t height, Py_ssize_t width) noexcept nogil:
    """Columns are counted from a tile's left edge, so each band must be one tile."""
    return max(height, width) <= DG_WIDEST_TILE


cdef Outcome keep_lines(
    Job* job, const dg_tile* tile, Lines* rows, Lines* columns
) noexcept nogil:
    """Fill in the lines, from the last of each."""
    cdef Py_ssize_t number, top
    cdef dg_tile band
    cdef Outcome outcome
    cdef int64_t[PATCH_HEIGHT] column
    cdef int64_t* right = line(columns, next_line(columns, tile.width - 1))
    if not has_workspace(job):
        return OUT_OF_MEMORY
    for number in range(next_line(rows, tile.height - 1) - 1, -1, -1):
        top = number * PATCH_HEIGHT
        band = part(tile, top, min(top + PATCH_HEIGHT, tile.height), 0, tile.width)
        band.table, band.table_spacing = columns.needs + top, PATCH_WIDTH
        band.table_row_step, band.table_column_step = 1, columns.length
        memcpy(line(rows, number), line(rows, number + 1), tile.width * sizeof(int64_t))
        memcpy(column, right + top, band.height * sizeof(int64_t))
        outcome = sweep_along_rows(job, &band, line(rows, number), &column[0])
        if outcome != DONE:
            return outcome
    return DONE


cdef int start_lines(
    Lines* lines, const int64_t[::1] border, Py_ssize_t across, Py_ssize_t spacing
) except -1:
    lines.spacing, lines.length = spacing, border.shape[0]
    cdef Py_ssize_t last = next_line(lines, across - 1)
    lines.needs = allocate((last + 1) * lines.length)
    memcpy(line(lines, last), &border[0], lines.length * sizeof(int64_t))
    return 0


@cython.final
@cython.internal
cdef class Walk(Region):
    """While it walks, the region shrinks to each patch in turn."""
    cdef Lines rows, columns
    cdef int64_t* table  # With one more row and column than a patch, for its borders.

    def __dealloc__(self):
        free(self.rows.needs)
        free(self.columns.needs)
        free(self.table)

    cdef object through(self, const dg_kernel* kernel, tile, bottom, right):
        if not (self.open(kernel, tile) and self.takes_borders(bottom, right)):
            return None
        if not self.lay_lines(bottom, right):
            return None
        self.table = allocate((self.rows.spacing + 1) * (self.columns.spacing + 1))
        cdef int64_t[::1] row = bottom[:], column = right[:]
        cdef Py_ssize_t top = self.top, left = self.left, i = 0, j = 0
        moves, cells = bytearray(), []
        while i < self.columns.length and j < self.rows.length:
            self.top, self.left = top + i, left + j
            if not self.fill_table(i, j, row, column):
                return None
            if self.table[0] == DG_NO_ROUTE:
                return "", []
            if not self.follow(moves, cells, &i, &j):
                return None
        return moves.decode(), cells

    cdef bint lay_lines(self, bottom, right) except -1:
        cdef Py_ssize_t height = self.height, width = self.width
        cdef bint is_large = height * width > PATCH_HEIGHT * PATCH_WIDTH
        if not (is_large and self.is_in_place() and can_keep_lines(height, width)):
            start_lines(&self.rows, bottom, height, height)
            start_lines(&self.columns, right, width, width)
            return True

        cdef dg_tile tile
        cdef Lines* along = &self.rows
        cdef Lines* across = &self.columns
        self.view(0, height, 0, width, &tile)
        if is_column_major(&tile.cells):
            tile, along, across = transposed(&tile), across, along
            bottom, right = right, bottom
        start_lines(along, bottom, tile.height, PATCH_HEIGHT)
        start_lines(across, right, tile.width, PATCH_WIDTH)
        with nogil:
            outcome = keep_lines(&self.job, &tile, along, across)
        return succeeded(outcome)

    cdef bint fill_table(
        self, Py_ssize_t i, Py_ssize_t j, int64_t[::1] row, int64_t[::1] column
    ) except -1:
        """Sweep from cell `i`, `j` of the region to the next lines."""
        cdef Py_ssize_t below = next_line(&self.rows, i)
        cdef Py_ssize_t beside = next_line(&self.columns, j)
        self.height = min(below * self.rows.spacing, self.columns.length) - i
        self.width = min(beside * self.columns.spacing, self.rows.length) - j
        cdef Py_ssize_t k, step = self.width + 1
        for k in range(self.width):
            row[k] = line(&self.rows, below)[j + k]
            self.table[self.height * step + k] = row[k]
        for k in range(self.height):
            column[k] = line(&self.columns, beside)[i + k]
            self.table[k * step + self.width] = column[k]
        return self.sweep_borders(row, column, self.table, step, None)

    cdef bint follow(
        self, bytearray moves, list cells, Py_ssize_t* row, Py_ssize_t* column
    ) except -1:
        """Add the route's way out of the patch, and move `row` and `column` along."""
        cdef Py_ssize_t i = 0, j = 0, step = self.width + 1
        cdef int64_t cell
        cdef dg_tile here
        while i < self.height and j < self.width:
            if not self.view(i, i + 1, j, j + 1, &here):
                return False
            dg_read_row(&here.cells, 0, 0, 1, &cell)
            if cell == DG_UNFIT:
                return False
            cells.append(cell)
            if self.table[(i + 1) * step + j] <= self.table[i * step + j + 1]:
                moves.append(ord("D"))
                i += 1
            else:
                moves.append(ord("R"))
                j += 1
        row[0] += i
        column[0] += j
        return True
