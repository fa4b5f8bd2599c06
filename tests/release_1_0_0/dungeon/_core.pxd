from libc.stdint cimport int64_t


cdef enum Status:
    OK = 0
    OVERFLOW = 1  # Some need does not fit int64; the Python call is exact at any size.
    NO_MEMORY = 2
    BAD_ARGUMENT = 3


# The least starting health, with a floor of 1, for signed cells of 1, 2, 4 or 8 bytes.
# Strides are in bytes, of either sign. `answer` is written only if the status is OK.
cdef Status min_health(
    const void* cells,
    int cell_bytes,
    Py_ssize_t rows,
    Py_ssize_t columns,
    Py_ssize_t row_stride,
    Py_ssize_t column_stride,
    int64_t* answer,
) noexcept nogil
