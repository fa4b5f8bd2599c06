# A grid as the engine holds it: planes, rules and doors, and ways to view them.

from libc.stdint cimport INT64_MAX, INT64_MIN, int16_t, int32_t, int64_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy

from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *


cdef enum:
    SMALLEST_PAGE = 4096
    # From here on, long runs of memory fill enough lanes for strips to beat segments.
    FEWEST_RUNS_FOR_STRIPS = 11


cdef struct Area:
    Py_ssize_t top, left, height, width


cdef struct Doors:
    # They are the cells of `area`, which is a side or one cell, and those `listed`.
    Area area
    dg_doors listed


# Packs an area of one plane into memory that it takes from the job. `walls` is NULL, or
# those of the same area; the values under them are not read.
ctypedef Outcome (*Fetch)(
    Job* job, void* source, Area area, const dg_plane* walls, dg_plane* out
) noexcept nogil


cdef struct Grid:
    dg_grid whole
    Doors entrances, exits
    dg_wide most_need  # An entrance that needs more leaves less than the finish.
    # A large plane of Python rows has a source in place of data, and is packed by tiles.
    Fetch fetch  # NULL if none has
    void* sources[4]
    # Where it lies in the grid that it was cropped from. Sources and listed doors keep the
    # places of that larger grid.
    Py_ssize_t top, left
    # How it differs from the grid that was given. It is turned before it is transposed.
    bint is_turned, is_transposed


cdef void crop(const Grid* given, Area area, Grid* out) noexcept nogil
cdef void view(const Grid* given, bint turns, bint transposes, Grid* out) noexcept nogil
cdef Outcome load(Job* job, const Grid* grid, const Area* area, dg_grid* out) noexcept nogil


cdef inline dg_wide no_route() noexcept nogil:
    return dg_halves(DG_NO_ROUTE, 0)


cdef inline bint has_route(dg_wide need) noexcept nogil:
    return need.high != DG_NO_ROUTE


cdef inline bint is_negative(dg_wide value) noexcept nogil:
    return value.high < 0


cdef inline dg_wide no_bound(int sign) noexcept nogil:
    return dg_halves(sign * DG_WIDE_LIMIT, 0)


cdef inline bint is_in_range(dg_wide value) noexcept nogil:
    """Whether it lies within 2**122 of 0. A bound beyond that means no bound."""
    return dg_less(no_bound(-1), value) and value.high < DG_WIDE_LIMIT


cdef inline void start_grid(Grid* grid) noexcept nogil:
    """A whole grid, the way round that it was given, with no planes yet."""
    cdef int p
    for p in range(DG_PLANES):
        grid.whole.planes[p].data = NULL
    grid.whole.goes_on_right = grid.whole.goes_on_down = False
    grid.fetch = NULL
    grid.top = grid.left = 0
    grid.is_turned = grid.is_transposed = False


cdef inline Area all_of(const Grid* grid) noexcept nogil:
    return Area(0, 0, grid.whole.height, grid.whole.width)


cdef inline double size_of(const Grid* grid) noexcept nogil:
    return <double>grid.whole.height * grid.whole.width


cdef inline bint has_plane(const Grid* grid, int plane) noexcept nogil:
    return (
        grid.whole.planes[plane].data != NULL
        or grid.fetch != NULL and grid.sources[plane] != NULL
    )


cdef inline bint has_moves(const Grid* grid) noexcept nogil:
    return has_plane(grid, DG_RIGHT) or has_plane(grid, DG_DOWN)


cdef inline Area extent_of(const dg_grid* grid, int plane) noexcept nogil:
    """No move leads out of the grid, so a plane of moves may be one short."""
    return Area(
        0,
        0,
        grid.height - (plane == DG_DOWN and not grid.goes_on_down),
        grid.width - (plane == DG_RIGHT and not grid.goes_on_right),
    )


cdef inline bint holds(Area area, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    return 0 <= i - area.top < area.height and 0 <= j - area.left < area.width


cdef inline Doors doors_on(Area area) noexcept nogil:
    return Doors(area, dg_doors(NULL, 0))


cdef inline Doors door_at(Py_ssize_t row, Py_ssize_t column) noexcept nogil:
    return doors_on(Area(row, column, 1, 1))


cdef inline bint is_only(const Doors* doors, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    cdef Area area = doors.area
    return area.height == area.width == 1 and area.top == i and area.left == j


cdef inline bint is_corner_to_corner(const Grid* grid) noexcept nogil:
    cdef Py_ssize_t last_row = grid.whole.height - 1, last_column = grid.whole.width - 1
    return is_only(&grid.entrances, 0, 0) and is_only(&grid.exits, last_row, last_column)


cdef inline Area as_given(const Grid* grid, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    """Where a cell is in the grid that was given."""
    if grid.is_turned:
        i, j = grid.whole.height - 1 - i, grid.whole.width - 1 - j
    return Area(j, i, 1, 1) if grid.is_transposed else Area(i, j, 1, 1)


cdef inline void move_area(const Grid* given, const Grid* out, Area* area) noexcept nogil:
    if out.is_turned:
        area.top = given.whole.height - area.top - area.height
        area.left = given.whole.width - area.left - area.width
    if out.is_transposed:
        area[0] = Area(area.left, area.top, area.width, area.height)


cdef inline dg_table table_at(const Grid* grid, dg_table table, Area area) noexcept nogil:
    """A table from an area on. Its steps undo the turning and transposing of the grid."""
    cdef Area corner = as_given(grid, area.top, area.left)
    table.data += corner.top * table.row_step + corner.left * table.column_step
    if grid.is_turned:
        table.row_step, table.column_step = -table.row_step, -table.column_step
    if grid.is_transposed:
        table.row_step, table.column_step = table.column_step, table.row_step
    return table


cdef inline int64_t blank_entry(bint is_forwards) noexcept nogil:
    """No route, in an array: `UNREACHED` or `NO_ROUTE`."""
    return INT64_MIN if is_forwards else INT64_MAX


cdef inline dg_table table_in(
    int64_t* entries, Py_ssize_t width, int64_t origin, bint is_forwards
) noexcept nogil:
    """Rows that receive the health which each need stands for."""
    cdef int64_t blank = blank_entry(is_forwards)
    return dg_table(entries, width, 1, 0, origin, blank, is_forwards, False)


cdef inline dg_plane plane_at(
    const void* data, dg_type kind, Py_ssize_t row_stride, Py_ssize_t column_stride
) noexcept nogil:
    return dg_plane(
        <const char*>data, row_stride, column_stride, 0, kind, False, NULL, NULL, 0
    )


cdef inline void set_constant(dg_plane* plane, dg_wide* gain) noexcept nogil:
    """One gain for every move. It is narrowed in place, so as to widen no other plane."""
    cdef int64_t number = dg_narrow(gain[0])
    cdef int32_t small = <int32_t>number
    plane.data = NULL
    if number != 0:
        plane[0] = plane_at(gain, DG_INT64 if dg_fits_64(gain[0]) else DG_WIDE, 0, 0)
    if number != 0 and number == small:
        plane.type = DG_INT32
        memcpy(gain, &small, sizeof(small))


cdef inline void refuse_bools(dg_plane* plane, int p) noexcept nogil:
    """Bools are no gains. Each is read as a bad value, which a wall may still hide."""
    if plane.type == DG_BOOL and p != DG_WALLS:
        plane[0] = plane_at(&DG_BAD_VALUE, DG_WIDE, 0, 0)


cdef inline const char* address_in(
    const dg_plane* plane, Py_ssize_t row, Py_ssize_t column
) noexcept nogil:
    return plane.data + row * plane.row_stride + column * plane.column_stride


cdef inline int64_t int64_at(
    const dg_plane* plane, Py_ssize_t i, Py_ssize_t j
) noexcept nogil:
    """One value, as `read_int64s` gives it, except that a native int64 is not cut."""
    cdef const char* address = address_in(plane, i, j)
    cdef int16_t two_bytes
    cdef int32_t four_bytes
    cdef int64_t number
    if not (plane.swapped or plane.scale):
        if plane.type == DG_INT32:
            memcpy(&four_bytes, address, 4)
            return four_bytes
        if plane.type == DG_INT64:
            memcpy(&number, address, 8)
            return number
        if plane.type == DG_INT16:
            memcpy(&two_bytes, address, 2)
            return two_bytes
        if plane.type == DG_INT8:
            return <signed char>address[0]
        if plane.type == DG_BOOL or plane.type == DG_UINT8:
            return <unsigned char>address[0]
    read_int64s(plane, i, j, 1, &number)
    return number


cdef inline bint is_wall(const dg_plane* walls, Py_ssize_t i, Py_ssize_t j) noexcept nogil:
    return walls.data != NULL and int64_at(walls, i, j) != 0


cdef inline void transpose_plane(dg_plane* plane) noexcept nogil:
    plane.row_stride, plane.column_stride = plane.column_stride, plane.row_stride


cdef inline dg_doors doors_in(dg_doors doors, Area area) noexcept nogil:
    """A slice with every door of the area, which ends with one. Others may lie between."""
    if doors.count == 0:
        return doors
    cdef Py_ssize_t begin = dg_find_door(doors, area.top, area.left)
    cdef Py_ssize_t end = dg_find_door(
        doors, area.top + area.height - 1, area.left + area.width
    )
    doors = dg_doors(doors.at + begin, end - begin)
    dg_skip_doors(&doors, area.left, area.width)
    return doors


cdef inline bint is_column_major(const dg_plane* plane) noexcept nogil:
    # A stride of 0 wraps round to the largest, so rows never run along a broadcast axis.
    return <uint64_t>llabs(plane.row_stride) - 1 < <uint64_t>llabs(plane.column_stride) - 1


cdef inline void mark_readable(
    dg_plane* plane, Py_ssize_t size, Py_ssize_t layers, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    """The kernel may read past the end of a row, if no page can lie in any gap."""
    cdef Py_ssize_t down = plane.row_stride, across = plane.column_stride
    cdef Py_ssize_t gap
    if llabs(across) == size and (llabs(down) != size or columns == 1):
        gap = llabs(down) - size * columns
    elif llabs(down) == size:
        gap = llabs(across) - size * rows
    else:
        return
    cdef Py_ssize_t length = llabs(down) * (rows - 1) + llabs(across) * (columns - 1) + size
    cdef Py_ssize_t between = plane.layer_stride - length if layers > 1 else 0
    if 0 <= gap < SMALLEST_PAGE and 0 <= between < SMALLEST_PAGE:
        plane.readable_begin = (
            plane.data + min(down, 0) * (rows - 1) + min(across, 0) * (columns - 1)
        )
        length += plane.layer_stride * (layers - 1)
        plane.readable_end = plane.readable_begin + length


cdef inline void copy(dg_grid* out, const dg_grid* grid) noexcept nogil:
    """Copy only the planes that are present. Copying all four would slow a small call."""
    cdef int p
    for p in range(DG_PLANES):
        out.planes[p].data = NULL
        if grid.planes[p].data != NULL:
            out.planes[p] = grid.planes[p]
    out.height, out.width = grid.height, grid.width
    out.low, out.high = grid.low, grid.high
    out.goes_on_right, out.goes_on_down = grid.goes_on_right, grid.goes_on_down


cdef inline void turn_plane(dg_plane* plane, Area extent) noexcept nogil:
    if plane.data != NULL:
        plane.data = address_in(plane, extent.height - 1, extent.width - 1)
        plane.row_stride, plane.column_stride = -plane.row_stride, -plane.column_stride


cdef inline void turn(dg_grid* grid) noexcept nogil:
    cdef int p
    for p in range(DG_PLANES):
        turn_plane(&grid.planes[p], extent_of(grid, p))


cdef inline void view_planes(
    const dg_grid* given, bint turns, bint transposes, dg_grid* out
) noexcept nogil:
    cdef dg_plane* planes = out.planes
    cdef int p
    copy(out, given)
    if turns:
        turn(out)
    if transposes:
        for p in range(DG_PLANES):
            transpose_plane(&planes[p])
        planes[DG_RIGHT], planes[DG_DOWN] = planes[DG_DOWN], planes[DG_RIGHT]
        out.height, out.width = out.width, out.height
        out.goes_on_right, out.goes_on_down = out.goes_on_down, out.goes_on_right


cdef inline bint reads_better_transposed(const Grid* grid) noexcept nogil:
    """Which way round a grid is swept fastest. The answer is the same either way."""
    cdef const dg_grid* whole = &grid.whole
    cdef bint by_columns = is_column_major(&whole.planes[DG_CELLS])
    cdef Py_ssize_t runs = whole.height, length = whole.width
    if grid.fetch != NULL:
        return False
    if by_columns:
        runs, length = length, runs
    cdef Py_ssize_t long_side = max(runs, length), short_side = min(runs, length)
    # Segments go up a tall grid, however it lies in memory.
    if short_side < FEWEST_RUNS_FOR_STRIPS and has_vectors():
        if dg_is_long_and_thin(long_side, short_side):
            return whole.width > whole.height
    # Strips are fastest if rows run along memory, and scalar code if rows are short.
    return by_columns != (runs < length and dg_is_thin(whole, runs, length))


cdef inline void move_to_layer(dg_grid* grid, Py_ssize_t layer) noexcept nogil:
    cdef int p
    for p in range(DG_PLANES):
        if grid.planes[p].data != NULL:
            grid.planes[p].data += layer * grid.planes[p].layer_stride
