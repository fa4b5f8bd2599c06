# cython: language_level=3, freethreading_compatible=True
"""Another extension, which calls the general C entry. test_c_entry.py builds it."""

from libc.stdint cimport int64_t

from dungeon cimport Doors, Plane, Query, Side, Status, ValueType, new_query, solve

STATUSES = {
    Status.OVERFLOW: "overflow",
    Status.NO_MEMORY: "no memory",
    Status.BAD_ARGUMENT: "bad argument",
    Status.NO_ROUTE: None,
    Status.BAD_VALUE: "bad value",
}
TYPES = {
    "b1": ValueType.BOOL,
    "i1": ValueType.INT8, "u1": ValueType.UINT8,
    "i2": ValueType.INT16, "u2": ValueType.UINT16,
    "i4": ValueType.INT32, "u4": ValueType.UINT32,
    "i8": ValueType.INT64, "u8": ValueType.UINT64,
    "f2": ValueType.FLOAT16, "f4": ValueType.FLOAT32, "f8": ValueType.FLOAT64,
}
SIDES = {"top": Side.TOP, "bottom": Side.BOTTOM, "left": Side.LEFT, "right": Side.RIGHT}


cdef Plane plane_of(array) except *:
    cdef size_t address = array.ctypes.data
    kind = TYPES.get(array.dtype.str[1:], 99)
    return Plane(<const void*>address, kind, array.strides[0], array.strides[1])


cdef int set_doors(Doors* doors, given) except -1:
    if isinstance(given, str):
        doors.side = SIDES.get(given, 99)
    elif isinstance(given, tuple):
        doors.row, doors.column = given
    elif given is not None:
        doors.pairs, doors.count = plane_of(given), len(given)
    return 0


def ask(
    grid, start=None, walls=None, floor=None, cap=None, finish=None,
    entrances=None, exits=None, right=0, down=0, size_t extra_size=0,
):
    cdef Query query
    cdef int64_t answer
    cdef Status status
    new_query(&query)
    query.size += extra_size
    query.cells = plane_of(grid)
    query.rows, query.columns = grid.shape
    if walls is not None:
        query.walls = plane_of(walls)
    if isinstance(right, int):
        query.right_gain = right
    else:
        query.right = plane_of(right)
    if isinstance(down, int):
        query.down_gain = down
    else:
        query.down = plane_of(down)
    if floor is not None:
        query.floor = floor
    if finish is not None:
        query.finish = finish
    query.has_cap, query.cap = cap is not None, cap or 0
    query.has_start, query.start = start is not None, start or 0
    set_doors(&query.entrances, entrances)
    set_doors(&query.exits, exits)
    with nogil:
        status = solve(&query, &answer)
    return answer if status == Status.OK else STATUSES[status]
