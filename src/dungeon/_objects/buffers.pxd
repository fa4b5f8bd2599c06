# Describes Python buffers to the engine, in place.

from cpython.memoryview cimport PyMemoryView_Check
from cpython.object cimport Py_TYPE
from libc.string cimport strcmp

from dungeon._engine.grids cimport mark_readable, plane_at
from dungeon._engine.kernel cimport *


cdef extern from "peek.h":
    const bint PY_LITTLE_ENDIAN
    bint is_ndarray(object value)
    int get_view(object value, Py_buffer* view) except -1
    void forget_view(Py_buffer* view)
    void release_view(Py_buffer* view)


cdef inline bint is_list_or_tuple(value) noexcept:
    return type(value) is list or type(value) is tuple


cdef inline bint is_plain_buffer(value) noexcept:
    """Whether its buffer can be read as it is. A subclass may have a mask or a unit."""
    if is_ndarray(value) or PyMemoryView_Check(value):
        return True
    return strcmp(Py_TYPE(value).tp_name, "array.array") == 0


cdef inline void* data_of(array) except? NULL:
    """The memory of an array, which stays where it is while the array is held."""
    cdef Py_buffer view
    get_view(array, &view)
    release_view(&view)
    return view.buf


cdef inline dg_type signed_type(Py_ssize_t size) noexcept nogil:
    if size <= 2:
        return DG_INT8 if size == 1 else DG_INT16
    return DG_INT32 if size == 4 else DG_INT64


cdef inline bint read_format(const Py_buffer* view, dg_plane* plane) noexcept:
    """Set the type and byte order of a plane, if the view holds numbers or bools."""
    cdef const char* code = view.format
    cdef Py_ssize_t size = view.itemsize
    if code == NULL:
        code = "B"
    if code[0] in b"@=<>!^":
        plane.swapped = code[0] in b">!" if PY_LITTLE_ENDIAN else code[0] == b"<"
        plane.swapped &= size > 1
        code += 1
    if code[0] == 0 or code[1] != 0:
        return False
    if code[0] in b"bhilqnBHILQN" and size in (1, 2, 4, 8):
        # In dg_type, each unsigned type follows its signed one.
        plane.type = <dg_type>(signed_type(size) + (code[0] < b"a"))
    elif code[0] == b"?" and size == 1:
        plane.type = DG_BOOL
    elif code[0] in b"efdg" and size in (2, 4, 8):
        plane.type = DG_FLOAT16 if size == 2 else DG_FLOAT32 if size == 4 else DG_FLOAT64
    elif code[0] == b"g" and size == sizeof(long double):
        plane.type = DG_LONG_DOUBLE
    else:
        return False
    return True


cdef inline bint open_buffer(value, Py_buffer* view, dg_plane* plane) except -1:
    """View one to three axes as layers of rows. Release `view` afterwards, in any case."""
    forget_view(view)
    try:
        get_view(value, view)
    except (BufferError, TypeError, ValueError):
        return False
    cdef int axes = view.ndim
    if not 1 <= axes <= 3 or view.strides == NULL:
        return False
    if view.shape[0] == 0 or view.shape[axes // 2] == 0 or view.shape[axes - 1] == 0:
        return False
    plane[0] = plane_at(view.buf, DG_BOOL, 0, view.strides[axes - 1])
    if axes > 1:
        plane.row_stride = view.strides[axes - 2]
        plane.layer_stride = view.strides[0] if axes == 3 and view.shape[0] > 1 else 0
        mark_readable(
            plane,
            view.itemsize,
            view.shape[0] if axes == 3 else 1,
            view.shape[axes - 2],
            view.shape[axes - 1],
        )
    return read_format(view, plane)
