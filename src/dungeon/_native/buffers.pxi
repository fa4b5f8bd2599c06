# Describes Python buffers to the kernel, in place.

from cpython.buffer cimport PyBUF_RECORDS_RO, PyObject_GetBuffer
from cpython.memoryview cimport PyMemoryView_Check
from cpython.object cimport Py_TYPE
from libc.string cimport memset, strcmp


cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN


cdef inline bint is_ordinary_buffer(object value) noexcept:
    """Whether the buffer is the whole truth. A subclass may hide cells behind a mask."""
    return (
        strcmp(Py_TYPE(value).tp_name, "numpy.ndarray") == 0 or PyMemoryView_Check(value)
    )


cdef bint read_format(const Py_buffer* view, dg_plane* plane) noexcept:
    """Set the type and byte order of a plane, if the view holds numbers or bools."""
    cdef const char* code = view.format
    cdef Py_ssize_t size = view.itemsize
    if code == NULL:
        code = "B"
    plane.swapped = code[0] in b">!" if PY_LITTLE_ENDIAN else code[0] == b"<"
    if code[0] in b"@=<>!^":
        code += 1
    if code[0] == 0 or code[1] != 0:
        return False
    if code[0] in b"bhilqnBHILQN" and size in (1, 2, 4, 8):
        # In dg_type, each unsigned type follows its signed one.
        plane.type = <dg_type>(signed_type(size) + (code[0] in b"BHILQN"))
    elif code[0] == b"?" and size == 1:
        plane.type = DG_BOOL
    elif code[0] in b"efdg" and size in (2, 4, 8):
        plane.type = DG_FLOAT16 if size == 2 else DG_FLOAT32 if size == 4 else DG_FLOAT64
    elif code[0] == b"g" and size == sizeof(long double):
        plane.type = DG_LONG_DOUBLE
    else:
        return False
    plane.swapped &= size > 1
    return True


cdef bint open_plane(
    object value, bint is_walls, Py_buffer* view, dg_plane* plane
) except -1:
    """View a buffer of one to three axes as layers of rows. Release `view` afterwards."""
    try:
        PyObject_GetBuffer(value, view, PyBUF_RECORDS_RO)
    except (BufferError, TypeError, ValueError):
        return False
    cdef int axes = view.ndim
    if not 1 <= axes <= 3 or view.strides == NULL or view.len == 0:
        return False
    plane[0] = plane_at(view.buf, DG_BOOL, 0, view.strides[axes - 1])
    if not read_format(view, plane) or plane.type == DG_BOOL and not is_walls:
        return False
    if axes > 1:
        plane.row_stride = view.strides[axes - 2]
        plane.layer_stride = view.strides[0] if axes == 3 else 0
        mark_readable_if_dense(
            plane,
            view.itemsize,
            view.shape[0] if axes == 3 else 1,
            view.shape[axes - 2],
            view.shape[axes - 1],
        )
    return True


cdef inline Py_buffer unopened_view() noexcept:
    """A view that is safe to release."""
    cdef Py_buffer view
    memset(&view, 0, sizeof(view))
    return view
