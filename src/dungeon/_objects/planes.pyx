"""Describes the planes of a call to the engine. Only Python rows are copied."""

from cpython.object cimport Py_SIZE
from cpython.ref cimport Py_XDECREF

from dungeon._engine cimport grids
from dungeon._engine.grids cimport Area
from dungeon._engine.jobs cimport DONE, OUT_OF_MEMORY, Outcome
from dungeon._objects cimport buffers
from dungeon._objects.numbers cimport as_wide, hold
from dungeon._objects.rows cimport fetch, pack, read_amount, row_at

from dungeon import _input

# A C variable is quicker to reach than a global of the module.
cdef object Constant = _input.Constant, Layer = _input.Layer, Rows = _input.Rows


cdef enum:
    # A larger plane of Python rows is packed a tile at a time, as it is swept.
    MOST_CELLS_PACKED_AT_ONCE = 1 << 14
    CELLS_PACKED_PER_FETCH = 16  # To fetch one value takes as long as to pack so many.
    MOST_CELLS_PACKED_FOR_READS = 1 << 22  # Ctrl-C is not noticed while they are packed.


cdef void start_planes(Planes* planes) noexcept:
    cdef int p
    planes.scale = 0
    planes.is_stack = False
    for p in range(DG_PLANES):
        buffers.forget_view(&planes.views[p])
        planes.sources[p].rows = planes.sources[p].reader = NULL


cdef void release_planes(Planes* planes) noexcept:
    cdef int p
    for p in range(DG_PLANES):
        buffers.release_view(&planes.views[p])
        Py_XDECREF(planes.sources[p].rows)
        Py_XDECREF(planes.sources[p].reader)


cdef bint open_planes(Planes* planes, Grid* grid, cells, walls, right, down) except -1:
    cdef dg_grid* whole = &grid.whole
    cdef Area shape
    if not open_plane(planes, whole, DG_CELLS, cells, &shape):
        return False
    whole.height, whole.width = shape.height, shape.width
    if walls is not None and walls is not False:
        if not open_plane(planes, whole, DG_WALLS, walls, &shape):
            return False
        if shape.height != whole.height or shape.width != whole.width:
            return False
    return (
        open_moves(planes, whole, DG_RIGHT, right)
        and open_moves(planes, whole, DG_DOWN, down)
    )


cdef inline bint open_moves(Planes* planes, dg_grid* grid, int p, value) except -1:
    cdef dg_plane* plane = &grid.planes[p]
    cdef dg_wide* gain = &planes.constants[p]
    cdef Area shape, extent = grids.extent_of(grid, p)
    cdef bint has_moves = extent.height > 0 and extent.width > 0
    if type(value) is Constant:
        gain[0] = as_wide(value.units)
    if type(value) is Constant or read_amount(value, planes.scale, gain):
        if has_moves:
            grids.set_constant(plane, gain)
        return True
    # A grid of one row has no moves down, and one of one column has none to the right. An
    # empty array of exactly that shape is taken here, and `_input` checks any other plane.
    if not has_moves:
        return buffers.is_ndarray(value) and value.shape == (extent.height, extent.width)

    if buffers.is_list_or_tuple(value) and type(row_at(value, 0)) in (int, float):
        value = [value]  # It is one row, which serves for all.
    if not open_plane(planes, grid, p, value, &shape):
        return False
    if shape.height == 1:
        plane.row_stride = 0
    if shape.width == 1:
        plane.column_stride = 0
    return shape.height in (1, extent.height) and shape.width in (1, extent.width)


cdef bint open_plane(Planes* planes, dg_grid* grid, int p, value, Area* shape) except -1:
    cdef Source* source = &planes.sources[p]
    source.plane = p
    source.takes_only_plain = False
    source.scale = 0 if p == DG_WALLS else planes.scale
    if buffers.is_list_or_tuple(value):
        return open_rows(source, value, shape)
    if buffers.is_plain_buffer(value):
        return open_buffer(planes, &grid.planes[p], p, value, -1, shape)
    if type(value) is Layer:
        return open_buffer(planes, &grid.planes[p], p, value.stack, value.index, shape)
    if type(value) is not Rows:
        return False
    source.rows = hold(value.rows)
    source.reader = hold(value)
    source.has_unit = value.unit is not None
    source.height, source.width = value.shape
    shape.height, shape.width = source.height, source.width
    return source.height > 0 and source.width > 0


cdef inline bint open_buffer(
    Planes* planes, dg_plane* plane, int p, value, Py_ssize_t layer, Area* shape
) except -1:
    """`layer` is -1, unless the plane is one layer of a buffer with three axes."""
    cdef Py_buffer* view = &planes.views[p]
    if not buffers.open_buffer(value, view, plane):
        plane.data = NULL
        if not is_array_of_objects(value, view):
            return False
        return open_rows(&planes.sources[p], value.tolist(), shape)

    cdef bint is_one_row = view.ndim == 1 and p >= DG_RIGHT and not planes.is_stack
    if layer >= 0:
        if view.ndim != 3 or layer >= view.shape[0]:
            return False
        plane.data += layer * plane.layer_stride
        plane.layer_stride = 0
    elif not (view.ndim == 2 or is_one_row or (view.ndim == 3 and planes.is_stack)):
        return False
    planes.layers[p] = view.shape[0]
    shape.height = 1 if is_one_row else view.shape[view.ndim - 2]
    shape.width = view.shape[view.ndim - 1]
    plane.scale = planes.sources[p].scale
    grids.refuse_bools(plane, p)
    return True


cdef bint is_array_of_objects(value, const Py_buffer* view) except -1:
    """pandas holds a grid that it has read from Parquet as an array of arrays."""
    if view.ndim == 0 or view.format[0] != b"O" or not buffers.is_ndarray(value):
        return False
    return view.ndim == 1 or (view.ndim == 2 and value.size <= MOST_CELLS_PACKED_AT_ONCE)


cdef inline bint open_rows(Source* source, rows, Area* shape) except -1:
    cdef Py_buffer view
    cdef dg_plane row
    first = row_at(rows, 0)
    shape.height = Py_SIZE(rows)
    shape.width = 0
    if buffers.is_list_or_tuple(first):
        shape.width = Py_SIZE(first)
    elif buffers.is_plain_buffer(first):
        if buffers.open_buffer(first, &view, &row) and view.ndim == 1:
            shape.width = view.shape[0]
        buffers.release_view(&view)
    source.rows = hold(rows)
    source.height, source.width = shape.height, shape.width
    source.has_unit = False
    return shape.width > 0


cdef bint pack_rows(Job* job, Planes* planes, Grid* grid) except -1:
    cdef Source* source
    cdef int p
    for p in range(DG_PLANES):
        source = &planes.sources[p]
        grid.sources[p] = NULL
        if source.rows == NULL:
            continue
        if <double>source.height * source.width > MOST_CELLS_PACKED_AT_ONCE:
            leave_to_fetch(source, grid)
        elif not pack_whole(job, source, grid):
            return False
    return True


cdef void pack_rows_if_quicker(Job* job, Planes* planes, Grid* grid, double reads) except *:
    cdef double most = min(CELLS_PACKED_PER_FETCH * reads, MOST_CELLS_PACKED_FOR_READS)
    cdef Source* source
    cdef bint is_packed
    cdef int p
    for p in range(DG_PLANES):
        source = &planes.sources[p]
        grid.sources[p] = NULL
        if source.rows == NULL:
            continue
        source.takes_only_plain = True
        is_packed = <double>source.height * source.width <= most and pack_whole(
            job, source, grid
        )
        source.takes_only_plain = False
        # A move that is not plain was packed as a bad one, and Python then reads it.
        if not is_packed:
            leave_to_fetch(source, grid)


cdef inline bint pack_whole(Job* job, Source* source, Grid* grid) except -1:
    cdef dg_plane* packed = grid.whole.planes
    cdef const dg_plane* walls = NULL
    if source.plane == DG_CELLS and packed[DG_WALLS].data != NULL:
        walls = &packed[DG_WALLS]
    cdef Area area = Area(0, 0, source.height, source.width)
    cdef Outcome outcome = pack(job, source, area, walls, &packed[source.plane])
    if outcome == OUT_OF_MEMORY:
        raise MemoryError
    return outcome == DONE


cdef void leave_to_fetch(Source* source, Grid* grid) except *:
    grid.whole.planes[source.plane].data = NULL
    grid.fetch = fetch
    grid.sources[source.plane] = source
    if source.reader == NULL:  # Threads would race to make it later.
        source.reader = hold(Rows(<object>source.rows, source.width))
