# The public C interface. Modules are compiled against it, so nothing in it may change:
# an enum or `Query` may only grow at its end. `_numba.py` lays out a `Query` too.

from libc.stdint cimport INT64_MIN, int64_t
from libc.string cimport memset


cdef enum Status:
    OK = 0
    OVERFLOW = 1  # The answer does not fit int64; the Python call is exact at any size.
    NO_MEMORY = 2
    BAD_ARGUMENT = 3
    NO_ROUTE = 4
    BAD_VALUE = 5  # A cell or a move is no integer, or a wall is neither 0 nor 1.


cdef enum ValueType:
    BOOL = 0
    INT8 = 1
    UINT8 = 2
    INT16 = 3
    UINT16 = 4
    INT32 = 5
    UINT32 = 6
    INT64 = 7
    UINT64 = 8
    FLOAT16 = 9
    FLOAT32 = 10
    FLOAT64 = 11


cdef enum Side:
    NO_SIDE = 0
    TOP = 1
    BOTTOM = 2
    LEFT = 3
    RIGHT = 4


cdef struct Plane:  # Strides are in bytes, of either sign, or 0 to broadcast.
    const void* data  # NULL if there is none
    int64_t type  # a ValueType
    int64_t row_stride, column_stride


cdef struct Doors:  # A side; or else `count` rows of `pairs`; or else one cell.
    int64_t side
    int64_t row, column
    int64_t count
    Plane pairs


cdef struct Query:
    size_t size  # of this struct, as the caller was compiled
    int64_t rows, columns
    Plane cells, walls, right, down
    int64_t right_gain, down_gain  # for every such move, where there is no plane
    int64_t floor, finish, has_cap, cap, has_start, start
    Doors entrances, exits


cdef inline void new_query(Query* query) noexcept nogil:
    """Fills in the defaults of the Python calls. The shape and the cells remain to set."""
    memset(query, 0, sizeof(Query))
    query.size, query.floor, query.finish = sizeof(Query), 1, INT64_MIN
    query.exits.row = query.exits.column = -1


# `min_health`, or with a start `final_health`. `answer` is written only if it is OK.
cdef Status solve(const Query* query, int64_t* answer) noexcept nogil

# The least starting health, with a floor of 1, for signed cells of 1, 2, 4 or 8 bytes.
cdef Status min_health(
    const void* cells,
    int cell_bytes,
    Py_ssize_t rows,
    Py_ssize_t columns,
    Py_ssize_t row_stride,
    Py_ssize_t column_stride,
    int64_t* answer,
) noexcept nogil
