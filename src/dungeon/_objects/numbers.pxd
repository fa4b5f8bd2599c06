# Python integers to wide ones, and back.

from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_AsUnsignedLongLongMask
from cpython.object cimport Py_TYPE, PyObject
from cpython.ref cimport Py_INCREF
from libc.stdint cimport int32_t, int64_t
from libc.string cimport strlen, strncmp

from dungeon._engine.kernel cimport *


cdef extern from "peek.h":
    # Whether it is an exact int of one digit, which is 30 bits.
    bint read_small_int(PyObject* value, int32_t* out)
    bint read_large_int(PyObject* value, int64_t* out)


cdef inline PyObject* hold(value) noexcept:
    """A new reference, for a struct to keep."""
    Py_INCREF(value)
    return <PyObject*>value


cdef inline bint has_type_named(value, const char* beginning) noexcept:
    return strncmp(Py_TYPE(value).tp_name, beginning, strlen(beginning)) == 0


cdef inline bint is_numpy_integer(value) noexcept:
    return has_type_named(value, "numpy.int") or has_type_named(value, "numpy.uint")


cdef inline dg_wide as_wide(integer) except *:
    """An int, cut to DG_WIDE_GAIN if it is larger."""
    cdef int overflow
    cdef int64_t number = PyLong_AsLongLongAndOverflow(integer, &overflow)
    if not overflow:
        return dg_widen(number)
    cdef int sign = overflow
    number = PyLong_AsLongLongAndOverflow(integer >> 64, &overflow)
    if overflow or not -DG_WIDE_GAIN < number < DG_WIDE_GAIN:
        return dg_halves(sign * DG_WIDE_GAIN, 0)
    return dg_halves(number, PyLong_AsUnsignedLongLongMask(integer))


cdef inline object as_int(dg_wide wide):
    if dg_fits_64(wide):
        return <int64_t>wide.low
    return (<object>wide.high << 64) + <object>wide.low
