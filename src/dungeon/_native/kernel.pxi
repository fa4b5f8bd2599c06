# The kernel's interface, which kernel.h documents, and ways to view a tile.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport llabs


cdef extern from "kernel.h" nogil:
    const int64_t DG_NO_ROUTE, DG_UNFIT

    enum:
        DG_WIDEST_TILE
        DG_TALLEST_TILE
        DG_LONGEST_STACK_ROW
        DG_WORKSPACE_BYTES

    ctypedef enum dg_type:
        DG_BOOL
        DG_INT8
        DG_UINT8
        DG_INT16
        DG_UINT16
        DG_INT32
        DG_UINT32
        DG_INT64
        DG_UINT64
        DG_FLOAT16
        DG_FLOAT32
        DG_FLOAT64
        DG_LONG_DOUBLE

    ctypedef struct dg_plane:
        const char* data
        ptrdiff_t row_stride, column_stride, layer_stride
        dg_type type
        bint swapped
        const char* readable_begin
        const char* readable_end

    ctypedef struct dg_tile:
        dg_plane cells, walls
        ptrdiff_t height, width
        int64_t low, high
        int64_t* table
        ptrdiff_t table_row_step, table_column_step, table_spacing

    ctypedef struct dg_kernel:
        const char* name
        bint sweep(const dg_tile*, int64_t*, int64_t*, void*) noexcept nogil
        ptrdiff_t solve_groups(const dg_tile*, ptrdiff_t, int64_t*, void*) noexcept nogil
        ptrdiff_t group_size

    const dg_kernel* dg_supported_kernel(int rank)
    void dg_read_row(const dg_plane*, ptrdiff_t, ptrdiff_t, ptrdiff_t, int64_t*)


cdef inline dg_type signed_type(Py_ssize_t size) noexcept nogil:
    if size <= 2:
        return DG_INT8 if size == 1 else DG_INT16
    return DG_INT32 if size == 4 else DG_INT64


cdef inline dg_plane plane_at(
    const void* data, dg_type kind, ptrdiff_t row_stride, ptrdiff_t column_stride
) noexcept nogil:
    return dg_plane(
        <const char*>data, row_stride, column_stride, 0, kind, False, NULL, NULL
    )


cdef inline dg_tile blank_tile(
    Py_ssize_t height, Py_ssize_t width, int64_t low, int64_t high
) noexcept nogil:
    cdef dg_tile tile
    tile.cells = plane_at(NULL, DG_BOOL, 0, 0)
    tile.walls = tile.cells
    tile.height, tile.width, tile.low, tile.high = height, width, low, high
    tile.table, tile.table_row_step, tile.table_column_step = NULL, 0, 0
    tile.table_spacing = 1
    return tile


cdef inline void mark_readable_if_dense(
    dg_plane* plane, Py_ssize_t size, Py_ssize_t layers, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    """Cells with no gaps between them let the kernel read past the end of a row."""
    cdef ptrdiff_t down = plane.row_stride, across = plane.column_stride
    cdef ptrdiff_t back = min(down, 0) * (rows - 1) + min(across, 0) * (columns - 1)
    cdef bint by_rows = llabs(across) == size and llabs(down) == size * columns
    cdef bint by_columns = llabs(down) == size and llabs(across) == size * rows
    if not (by_rows or by_columns):
        return
    if layers == 1 or plane.layer_stride == size * rows * columns:
        plane.readable_begin = plane.data + back
        plane.readable_end = plane.readable_begin + size * rows * columns * layers


cdef inline int64_t* table_at(
    const dg_tile* tile, Py_ssize_t row, Py_ssize_t column
) noexcept nogil:
    return tile.table + row * tile.table_row_step + column * tile.table_column_step


cdef inline dg_tile part(
    const dg_tile* whole,
    Py_ssize_t top,
    Py_ssize_t bottom,
    Py_ssize_t left,
    Py_ssize_t right,
) noexcept nogil:
    cdef dg_tile tile = whole[0]
    tile.height, tile.width = bottom - top, right - left
    tile.cells.data += top * tile.cells.row_stride + left * tile.cells.column_stride
    if tile.walls.data != NULL:
        tile.walls.data += top * tile.walls.row_stride + left * tile.walls.column_stride
    if tile.table != NULL:
        tile.table = table_at(whole, top, left)
    return tile


cdef inline dg_tile transposed(const dg_tile* tile) noexcept nogil:
    cdef dg_tile other = tile[0]
    other.height, other.width = tile.width, tile.height
    other.cells.row_stride = tile.cells.column_stride
    other.cells.column_stride = tile.cells.row_stride
    other.walls.row_stride = tile.walls.column_stride
    other.walls.column_stride = tile.walls.row_stride
    other.table_row_step = tile.table_column_step
    other.table_column_step = tile.table_row_step
    return other


cdef inline void turn(dg_plane* plane, Py_ssize_t height, Py_ssize_t width) noexcept nogil:
    """Turn a plane by 180 degrees."""
    if plane.data != NULL:
        plane.data += (height - 1) * plane.row_stride + (width - 1) * plane.column_stride
        plane.row_stride, plane.column_stride = -plane.row_stride, -plane.column_stride


cdef inline bint is_column_major(const dg_plane* plane) noexcept nogil:
    # Less one and unsigned, so that a broadcast axis, of stride 0, counts as the farther.
    return <uint64_t>llabs(plane.row_stride) - 1 < <uint64_t>llabs(plane.column_stride) - 1


cdef bint read_walls(
    const dg_plane* walls, Py_ssize_t row, Py_ssize_t count, int64_t* out
) noexcept nogil:
    """Read a row of walls, and return whether they are all valid."""
    cdef int64_t bits = 0
    cdef Py_ssize_t j
    dg_read_row(walls, row, 0, count, out)
    if walls.type == DG_BOOL:
        return True
    for j in range(count):
        bits |= out[j]
    return bits == 0 or bits == 1
