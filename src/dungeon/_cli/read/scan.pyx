"""Plain integers from text, appended to a bytearray as int64.

Nothing here words an error. What is not plain is left unread, for the Python readers.
A wall is a 0 in `cells` and a 1 in `walls`, which ends at the last wall.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_GET_SIZE
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.stdint cimport INT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy, memset


cdef extern from "Python.h":
    int PyByteArray_Resize(object, Py_ssize_t) except -1
    int PyUnicode_KIND(object)
    void* PyUnicode_DATA(object)
    unsigned PyUnicode_READ(int, const void*, Py_ssize_t)


cdef enum:
    HELD = 1024
    SAFE_DIGITS = 19  # So many fit in a uint64.
    LONGEST_FRACTION = 40


cdef struct Scan:
    # A string ends with a NUL, which no rule accepts, so no loop checks the length.
    const void* text
    int kind
    Py_ssize_t at
    unsigned separator
    bint spans_lines
    PyObject* cells
    PyObject* walls  # NULL if a wall is not plain.
    Py_ssize_t stored, held
    int64_t values[HELD]


def fields(str text not None, Py_UCS4 separator, bytearray cells not None,
           bytearray walls not None, /):
    """Append the whole of `text` or none of it, and return which."""
    cdef Scan scan
    begin(&scan, text, 0, separator, cells, walls)
    scan.spans_lines = True
    cdef Py_ssize_t before = scan.stored
    cdef bint is_plain = read_row(&scan) > 0 and scan.at == len(text)
    keep(&scan, scan.stored + scan.held if is_plain else before)
    return is_plain


def lines(str text not None, Py_ssize_t start, Py_ssize_t stop, Py_UCS4 separator,
          Py_ssize_t labels, Py_ssize_t width, bytearray cells not None,
          bytearray walls not None, /):
    """Append the lines that begin before `stop`, while each is `labels` numbers, which
    are dropped, and then `width` cells.

    Returns where the next line begins, and how many were read.
    """
    cdef Scan scan
    begin(&scan, text, start, separator, cells, walls)
    cdef Py_ssize_t count = 0, before = scan.stored
    while start < stop and skip_labels(&scan, labels) and read_row(&scan) == width > 0:
        while take(&scan, separator):
            skip_blanks(&scan)
        if not take(&scan, c"\n") and scan.at != len(text):
            break
        start, count = scan.at, count + 1
    keep(&scan, before + count * width)
    return start, count


def grid(str text not None, Py_ssize_t start, /):
    """The cells, height, width and end of a grid like [[1, 2], [3, 4]], or None."""
    cdef Scan scan
    cdef Py_ssize_t height = 0, width = 0, length
    cells = bytearray()
    begin(&scan, text, start, c",", cells, None)
    scan.spans_lines = True
    if not take_token(&scan, c"["):
        return None
    while height == 0 or take_token(&scan, c","):
        length = read_row(&scan) if take_token(&scan, c"[") else 0
        if length == 0 or (height and length != width) or not take(&scan, c"]"):
            return None
        height, width = height + 1, length
    if not take(&scan, c"]"):
        return None
    store(&scan)
    return cells, height, width, scan.at


cdef int begin(
    Scan* scan, str text, Py_ssize_t start, unsigned separator, cells, walls
) except -1:
    if not 0 <= start <= len(text) or separator == 0:
        raise ValueError("the scan would leave the text")
    scan.text, scan.kind, scan.at = PyUnicode_DATA(text), PyUnicode_KIND(text), start
    scan.separator, scan.spans_lines = separator, False
    scan.cells = <PyObject*>cells
    scan.walls = NULL if walls is None else <PyObject*>walls
    scan.stored, scan.held = PyByteArray_GET_SIZE(cells) // 8, 0
    return 0


cdef bint skip_labels(Scan* scan, Py_ssize_t count) noexcept:
    cdef int64_t label
    for _ in range(count):
        skip_blanks(scan)
        if not (read_number(scan, &label) and take(scan, scan.separator)):
            return False
    return True


cdef Py_ssize_t read_row(Scan* scan) except -1:
    """Read separated cells, and the blanks after them. Returns how many."""
    cdef Py_ssize_t count = 0, end = scan.at
    while True:
        skip_blanks(scan)
        if not read_number(scan, &scan.values[scan.held]) and not read_wall(scan):
            scan.at = end
            break
        count += 1
        scan.held += 1
        if scan.held == HELD:
            store(scan)
        end = scan.at
        if not take(scan, scan.separator):
            skip_blanks(scan)
            if scan.separator == c" " and scan.at > end:
                continue
            if not take(scan, scan.separator):
                break
    skip_blanks(scan)
    return count


cdef inline bint read_number(Scan* scan, int64_t* result) noexcept:
    cdef unsigned sign = peek(scan, scan.at)
    cdef Py_ssize_t first = scan.at + ((sign == c"-") | (sign == c"+"))
    cdef Py_ssize_t at = first
    cdef uint64_t value = 0
    while digit(scan, at) < 10:
        value = value * 10 + digit(scan, at)
        at += 1
    # A leading zero may mean octal.
    if not 0 < at - first <= SAFE_DIGITS or (digit(scan, first) == 0 and at - first > 1):
        return False
    if peek(scan, at) == c".":
        at = read_fraction(scan, at + 1, &value)
    if at < 0 or value > <uint64_t>INT64_MAX:
        return False
    result[0] = <int64_t>value * (1 - 2 * (sign == c"-"))
    scan.at = at
    return True


cdef Py_ssize_t read_fraction(Scan* scan, Py_ssize_t first, uint64_t* value) noexcept:
    """The end of a whole number like 3.0 or 1.250e+02, or -1. `first` follows the dot."""
    cdef Py_ssize_t end = first, stop, place, exponent = 0
    while digit(scan, end) < 10:
        end += 1
    stop = end
    if peek(scan, end) == c"e" and peek(scan, end + 1) == c"+":
        if digit(scan, end + 2) > 9 or digit(scan, end + 3) > 9:
            return -1
        exponent = 10 * digit(scan, end + 2) + digit(scan, end + 3)
        stop = end + 4
    if end - first == 3 or end - first > LONGEST_FRACTION:  # 1.000 may be a thousand.
        return -1
    for place in range(first, first + exponent):
        if value[0] > <uint64_t>(INT64_MAX // 10):
            return -1
        value[0] = value[0] * 10 + (digit(scan, place) if place < end else 0)
    for place in range(first + exponent, end):
        if digit(scan, place):
            return -1
    return stop


cdef bint read_wall(Scan* scan) except -1:
    if scan.walls == NULL or not (take(scan, c"X") or take(scan, c"x")):
        return False
    walls = <object>scan.walls
    cdef Py_ssize_t index = scan.stored + scan.held
    cdef Py_ssize_t known = min(PyByteArray_GET_SIZE(walls), index)
    PyByteArray_Resize(walls, index + 1)
    memset(PyByteArray_AS_STRING(walls) + known, 0, index - known)
    PyByteArray_AS_STRING(walls)[index] = 1
    scan.values[scan.held] = 0
    return True


cdef int store(Scan* scan) except -1:
    cells = <object>scan.cells
    PyByteArray_Resize(cells, 8 * (scan.stored + scan.held))
    memcpy(PyByteArray_AS_STRING(cells) + 8 * scan.stored, scan.values, 8 * scan.held)
    scan.stored, scan.held = scan.stored + scan.held, 0
    return PyErr_CheckSignals()


cdef int keep(Scan* scan, Py_ssize_t count) except -1:
    """End with the first `count` cells, and forget the others."""
    store(scan)
    PyByteArray_Resize(<object>scan.cells, 8 * count)
    if PyByteArray_GET_SIZE(<object>scan.walls) > count:
        PyByteArray_Resize(<object>scan.walls, count)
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
