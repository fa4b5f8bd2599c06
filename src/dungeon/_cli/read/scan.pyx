"""Plain integers from text, appended to a bytearray as int64. A wall is INT64_MIN.

Nothing here words an error. What is not plain is left unread, for the Python readers.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_GET_SIZE
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport INT64_MIN, int64_t


cdef extern from "Python.h":
    int PyByteArray_Resize(PyObject*, Py_ssize_t) except -1
    int PyUnicode_KIND(object)
    void* PyUnicode_DATA(object)
    unsigned PyUnicode_READ(int, const void*, Py_ssize_t)


cdef enum:
    MOST_DIGITS = 18  # So many fit an int64, and cannot be taken for a wall.
    MOST_GROWTH = 1 << 16  # In cells, between two checks for Ctrl-C.


cdef struct Scan:
    # A string ends with a NUL, which no rule accepts, so no loop checks the length.
    const void* text
    int kind
    Py_ssize_t at
    unsigned separator
    bint spans_lines
    PyObject* cells
    Py_ssize_t count  # Of the cells in use.


def fields(str text not None, Py_UCS4 separator, bytearray cells not None, /):
    """Append the whole of `text` or none of it, and return which."""
    cdef Scan scan = begin(text, 0, separator, True, cells)
    cdef Py_ssize_t before = scan.count
    cdef bint is_plain = read_row(&scan, 0) > 0 and scan.at == len(text)
    PyByteArray_Resize(scan.cells, 8 * (scan.count if is_plain else before))
    return is_plain


def lines(str text not None, Py_ssize_t start, Py_ssize_t stop, Py_UCS4 separator,
          Py_ssize_t skip, Py_ssize_t width, bytearray cells not None):
    """Append the lines that begin before `stop`, while each is `skip` numbers, which are
    dropped, and then `width` cells. Returns where the next begins, and how many were read.
    """
    cdef Scan scan = begin(text, start, separator, False, cells)
    cdef Py_ssize_t count = 0, before = scan.count
    while start < stop and read_row(&scan, skip) == width > 0:
        while take_token(&scan, separator):
            pass
        if not take(&scan, c"\n") and scan.at != len(text):
            break
        start = scan.at
        count += 1
    PyByteArray_Resize(scan.cells, 8 * (before + count * width))
    return start, count


def grid(str text not None, Py_ssize_t start, bytearray cells not None, /):
    """Append a grid like [[1, 2], [3, 4]]. Returns its height, width and end, or None."""
    cdef Scan scan = begin(text, start, c",", True, cells)
    cdef Py_ssize_t height = 0, width = 0, length
    if not take_token(&scan, c"["):
        return None
    while height == 0 or take_token(&scan, c","):
        length = read_row(&scan, 0) if take_token(&scan, c"[") else 0
        if length == 0 or (height and length != width) or not take(&scan, c"]"):
            return None
        height, width = height + 1, length
    PyByteArray_Resize(scan.cells, 8 * scan.count)
    return (height, width, scan.at) if take(&scan, c"]") else None


cdef Scan begin(str text, Py_ssize_t at, unsigned separator, bint spans_lines, cells):
    if not 0 <= at <= len(text) or separator == 0:
        raise ValueError("the scan would leave the text")
    cdef Py_ssize_t count = len(cells) // 8
    cdef int kind = PyUnicode_KIND(text)
    return Scan(
        PyUnicode_DATA(text), kind, at, separator, spans_lines, <PyObject*>cells, count
    )


cdef Py_ssize_t read_row(Scan* scan, Py_ssize_t skip) except? -1:
    """Read separated cells, and the blanks after them. Returns how many were kept."""
    cdef Py_ssize_t count = -skip, end = scan.at
    cdef int64_t value
    skip_blanks(scan)
    while read_cell(scan, &value):
        count += 1
        if count > 0:
            append(scan, value)
        end = scan.at
        if not take(scan, scan.separator):
            skip_blanks(scan)
            is_spaced = scan.separator == c" " and scan.at > end
            if not is_spaced and not take(scan, scan.separator):
                break
        skip_blanks(scan)
    scan.at = end
    skip_blanks(scan)
    return count


cdef inline bint read_cell(Scan* scan, int64_t* result) noexcept:
    cdef unsigned sign = peek(scan, scan.at)
    cdef Py_ssize_t first = scan.at + ((sign == c"-") | (sign == c"+"))
    cdef Py_ssize_t at = first
    cdef int64_t value = 0
    while digit(scan, at) < 10 and at - first < MOST_DIGITS:
        value = value * 10 + digit(scan, at)
        at += 1
    if at == first:
        result[0] = INT64_MIN
        return take(scan, c"X") or take(scan, c"x")
    if digit(scan, first) == 0 and at - first > 1:  # A leading zero may mean octal.
        return False
    if peek(scan, at) == c".":
        at = read_fraction(scan, at + 1, MOST_DIGITS - (at - first), &value)
    result[0] = value * (1 - 2 * (sign == c"-"))
    scan.at = at
    return at > 0


cdef Py_ssize_t read_fraction(
    Scan* scan, Py_ssize_t first, Py_ssize_t room, int64_t* value
) noexcept:
    """The end of a whole number like 3.0 or 1.250e+02, or 0. `first` follows the dot."""
    cdef Py_ssize_t end = first, place, exponent = 0
    while digit(scan, end) < 10 and end - first < 2 * MOST_DIGITS:
        end += 1
    cdef bint has_exponent = peek(scan, end) == c"e" and peek(scan, end + 1) == c"+"
    if has_exponent:
        if digit(scan, end + 2) > 9 or digit(scan, end + 3) > 9:
            return 0
        exponent = 10 * digit(scan, end + 2) + digit(scan, end + 3)
    if exponent > room or end - first == 3:  # 1.000 may be a thousand.
        return 0
    for place in range(first, first + exponent):
        value[0] = value[0] * 10 + (digit(scan, place) if place < end else 0)
    for place in range(first + exponent, end):
        if digit(scan, place):
            return 0
    return end + 4 * has_exponent


cdef inline int append(Scan* scan, int64_t value) except -1:
    if 8 * scan.count == PyByteArray_GET_SIZE(<object>scan.cells):
        PyByteArray_Resize(scan.cells, 8 * (scan.count + min(scan.count + 16, MOST_GROWTH)))
        PyErr_CheckSignals()
    (<int64_t*>PyByteArray_AS_STRING(<object>scan.cells))[scan.count] = value
    scan.count += 1
    return 0


cdef inline unsigned peek(const Scan* scan, Py_ssize_t at) noexcept:
    return PyUnicode_READ(scan.kind, scan.text, at)


cdef inline unsigned digit(const Scan* scan, Py_ssize_t at) noexcept:
    """Above 9 for any other character."""
    return peek(scan, at) - <unsigned>c"0"


cdef inline bint take(Scan* scan, unsigned character) noexcept:
    if peek(scan, scan.at) != character:
        return False
    scan.at += 1
    return True


cdef inline bint take_token(Scan* scan, unsigned character) noexcept:
    skip_blanks(scan)
    return take(scan, character)


cdef inline void skip_blanks(Scan* scan) noexcept:
    while (
        take(scan, c" ")
        or (scan.separator != c"\t" and take(scan, c"\t"))
        or (scan.spans_lines and take(scan, c"\n"))
    ):
        pass
