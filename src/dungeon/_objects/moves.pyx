"""Describes the moves of many plays to the engine, where the caller holds them.

No string is copied, and none is read here but for the padding of NumPy's.
"""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from dungeon._engine.kernel cimport *
from dungeon._engine.plays cimport UNSOLVED
from dungeon._objects cimport buffers

from dungeon._input.given_moves import Codes, as_letters


cdef extern from "Python.h":
    Py_ssize_t PyUnicode_GetLength(object text) except -1
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)


cdef object describe_piece(piece, Py_ssize_t count, Py_ssize_t longest, Moves* out):
    cdef Py_ssize_t k
    cdef Moves shared
    if type(piece) is str:
        describe_text(piece, &shared)
        for k in range(count):
            out[k] = shared
        return piece
    if type(piece) is list:
        return describe_list(piece, count, longest, out)
    if type(piece) is Codes:
        return describe_codes(piece.rows, piece.are_numbers, count, out)
    return describe_column(piece, count, out)


cdef void describe_text(text, Moves* out) except *:
    if text is None:
        describe_bytes(NULL, 0, out)
        return
    cdef Py_ssize_t length = PyUnicode_GetLength(text)
    describe_bytes(<const char*>PyUnicode_DATA(text), length, out)
    out.stride = PyUnicode_KIND(text)  # Python holds each letter in 1, 2 or 4 bytes.
    if out.stride > 1:
        out.kind = DG_INT16 if out.stride == 2 else DG_INT32


cdef inline void describe_bytes(const char* data, Py_ssize_t length, Moves* out) noexcept:
    """UTF-8 too, since every letter before the first bad one takes a single byte."""
    out[0] = Moves(data, length, 1, DG_UINT8, False, False)


cdef object describe_list(list items, Py_ssize_t count, Py_ssize_t longest, Moves* out):
    """The list is the call's own, so each item that is no string is replaced in it."""
    cdef Py_ssize_t k
    check_count(len(items), count)
    for k in range(count):
        item = items[k]
        if not isinstance(item, str):
            try:
                items[k] = item = as_letters(item, "moves", longest)
            except TypeError:  # It is raised in its turn, after any earlier error.
                describe_bytes(NULL, UNSOLVED, &out[k])
                continue
        describe_text(item, &out[k])
    return items


cdef object describe_codes(rows, bint are_numbers, Py_ssize_t count, Moves* out):
    """A 2-D buffer with a row for each play."""
    cdef Py_buffer view
    cdef dg_plane plane
    cdef Py_ssize_t k, length
    cdef const char* row
    held = memoryview(rows)
    try:
        is_open = buffers.open_buffer(held, &view, &plane) and view.ndim == 2
        check_count(view.shape[0] if is_open else -1, count)
        for k in range(count):
            row = plane.data + k * plane.row_stride
            length = view.shape[1] if are_numbers else without_padding(row, view.shape[1])
            out[k] = Moves(
                row, length, plane.column_stride, plane.type, plane.swapped, are_numbers
            )
    finally:
        buffers.release_view(&view)
    return held


cdef inline Py_ssize_t without_padding(const char* row, Py_ssize_t length) noexcept:
    """NumPy fills up a short string with zeros. A zero before any letter is a bad move."""
    cdef uint32_t code = 0
    while length > 0:
        memcpy(&code, row + 4 * (length - 1), 4)
        if code != 0:
            break
        length -= 1
    return length


cdef void check_count(Py_ssize_t found, Py_ssize_t count) except *:
    if found != count:
        raise ValueError("moves changed during the call")


# Arrow's C data interface, by which pyarrow and Polars both hand over a column. These
# three structs are fixed by its specification.


cdef struct ArrowSchema:
    const char* format
    const char* name
    const char* metadata
    int64_t flags
    int64_t n_children
    ArrowSchema** children
    ArrowSchema* dictionary
    void (*release)(ArrowSchema*) noexcept
    void* private_data


cdef struct ArrowArray:
    int64_t length
    int64_t null_count
    int64_t offset
    int64_t n_buffers
    int64_t n_children
    const void** buffers
    ArrowArray** children
    ArrowArray* dictionary
    void (*release)(ArrowArray*) noexcept
    void* private_data


cdef struct ArrowArrayStream:
    int (*get_schema)(ArrowArrayStream*, ArrowSchema*) noexcept
    int (*get_next)(ArrowArrayStream*, ArrowArray*) noexcept
    const char* (*get_last_error)(ArrowArrayStream*) noexcept
    void (*release)(ArrowArrayStream*) noexcept
    void* private_data


cdef enum Layout:
    OFFSETS_OF_32_BITS
    OFFSETS_OF_64_BITS
    VIEWS

cdef dict LAYOUTS = {b"u": OFFSETS_OF_32_BITS, b"U": OFFSETS_OF_64_BITS, b"vu": VIEWS}


@cython.final
@cython.internal
cdef class Chunk:
    """Holds the memory of one chunk of a column."""

    cdef ArrowArray array

    def __dealloc__(self):
        if self.array.release != NULL:
            self.array.release(&self.array)


cdef object describe_column(column, Py_ssize_t count, Moves* out):
    capsule = column.__arrow_c_stream__()
    cdef ArrowArrayStream* stream = <ArrowArrayStream*>PyCapsule_GetPointer(
        capsule, "arrow_array_stream"
    )
    cdef ArrowSchema schema
    cdef Chunk chunk
    cdef Py_ssize_t done = 0
    require_success(stream.get_schema(stream, &schema))
    layout = LAYOUTS.get(<bytes>schema.format)
    schema.release(&schema)
    if layout is None:
        raise TypeError("moves is a column that holds no strings")

    chunks = []
    while done < count:
        chunk = Chunk()
        require_success(stream.get_next(stream, &chunk.array))
        if chunk.array.release == NULL or done + chunk.array.length > count:
            check_count(-1, count)
        describe_chunk(&chunk.array, layout, out + done)
        done += chunk.array.length
        chunks.append(chunk)
    return chunks


cdef void require_success(int code) except *:
    if code != 0:
        raise OSError(code, "the column of moves could not be read")


cdef void describe_chunk(const ArrowArray* array, Layout layout, Moves* out) noexcept:
    cdef const uint8_t* valid = <const uint8_t*>array.buffers[0]
    cdef const int32_t* narrow = <const int32_t*>array.buffers[1]
    cdef const int64_t* wide = <const int64_t*>array.buffers[1]
    cdef const int32_t* view
    cdef const char* text
    cdef Py_ssize_t k, at, begin, end, length
    for k in range(array.length):
        at = array.offset + k
        if valid != NULL and not valid[at >> 3] >> (at & 7) & 1:
            describe_bytes(NULL, 0, &out[k])
            continue
        if layout == VIEWS:
            # A view is four int32s. The first is the length. A short text fills the rest,
            # and for a long one the last two give its buffer and its offset.
            view = narrow + 4 * at
            length = view[0]
            text = <const char*>(view + 1)
            if length > 12:
                text = <const char*>array.buffers[2 + view[2]] + view[3]
        else:
            begin = narrow[at] if layout == OFFSETS_OF_32_BITS else wide[at]
            end = narrow[at + 1] if layout == OFFSETS_OF_32_BITS else wide[at + 1]
            length = end - begin
            text = ""  # A column of empty strings need have no buffer.
            if length > 0:
                text = <const char*>array.buffers[2] + begin
        describe_bytes(text, length, &out[k])
