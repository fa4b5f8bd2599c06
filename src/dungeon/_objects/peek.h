// Reads the fields of ints and NumPy arrays, where a call would take most of the time.
#pragma once

#include <Python.h>
#include <stdint.h>
#include <string.h>

// Whether it is an exact int of one digit, which is 30 bits.
static inline int read_small_int(PyObject* value, int32_t* out) {
  if (!PyLong_CheckExact(value)) return 0;
#if PY_VERSION_HEX >= 0x030C0000
  if (!PyUnstable_Long_IsCompact((PyLongObject*)value)) return 0;
  *out = (int32_t)PyUnstable_Long_CompactValue((PyLongObject*)value);
#else
  const Py_ssize_t sign = Py_SIZE(value);
  if ((size_t)(sign + 1) > 2) return 0;
#if PY_VERSION_HEX < 0x030B0000
  if (sign == 0) return *out = 0, 1;  // Zero has no digit to read.
#endif
  *out = (int32_t)sign * (int32_t)((PyLongObject*)value)->ob_digit[0];
#endif
  return 1;
}

// Whether it is an exact int that fits an int64.
static inline int read_large_int(PyObject* value, int64_t* out) {
  int overflow = !PyLong_CheckExact(value);
  if (!overflow) *out = PyLong_AsLongLongAndOverflow(value, &overflow);
  return !overflow;
}

// How a dtype and an array begin in NumPy 1 and 2. Every module built on them relies on it.
typedef struct {
  PyObject head;
  PyTypeObject* scalar_type;
  char kind, code, byte_order, flags;
  int number;
} dtype_fields;

typedef struct {
  PyObject head;
  char* data;
  int axes;
  Py_ssize_t *shape, *strides;
  PyObject* base;
  dtype_fields* dtype;
} array_fields;

static inline int is_numpy_1_or_2(void) {
  PyObject* numpy = PyImport_ImportModule("numpy");
  PyObject* version = numpy ? PyObject_GetAttrString(numpy, "__version__") : NULL;
  const char* text = version ? PyUnicode_AsUTF8(version) : NULL;
  const int is_known = text && (!strncmp(text, "1.", 2) || !strncmp(text, "2.", 2));
  Py_XDECREF(version);
  Py_XDECREF(numpy);
  PyErr_Clear();
  return is_known;
}

// The type of an array, once one has been seen whose fields are as above.
static PyTypeObject* volatile known_array_type;

static inline int is_ndarray(PyObject* value) {
  if (Py_TYPE(value) == known_array_type) return 1;
  if (strcmp(Py_TYPE(value)->tp_name, "numpy.ndarray")) return 0;
  if (is_numpy_1_or_2()) known_array_type = Py_TYPE(value);
  return 1;
}

// The format of a common dtype in this machine's byte order, or NULL.
static inline const char* format_of(const dtype_fields* dtype, Py_ssize_t* size) {
  // NumPy numbers its own types in this order. The dtypes of other packages come after.
  static const char formats[][2] = {"?", "b", "B", "h", "H", "i", "I",
                                    "l", "L", "q", "Q", "f", "d"};
  static const char sizes[] = {1, 1, 1, 2, 2, 4, 4, sizeof(long), sizeof(long), 8, 8, 4, 8};
  if ((unsigned)dtype->number >= sizeof sizes) return NULL;
  if (dtype->byte_order != '=' && dtype->byte_order != '|') return NULL;
  *size = sizes[dtype->number];
  return formats[dtype->number];
}

// `PyObject_GetBuffer`, in which NumPy would allocate and spell out a format each time.
// The shape and strides are to be read at once, and `len` is not set.
static inline int get_view(PyObject* value, Py_buffer* view) {
  const array_fields* array = (const array_fields*)value;
  const int is_known = is_ndarray(value) && Py_TYPE(value) == known_array_type;
  const char* format = is_known ? format_of(array->dtype, &view->itemsize) : NULL;
  if (!format) return PyObject_GetBuffer(value, view, PyBUF_RECORDS_RO);
  view->obj = NULL;
  view->buf = array->data;
  view->format = (char*)format;
  view->ndim = array->axes;
  view->shape = array->shape;
  view->strides = array->strides;
  return 0;
}

// Marks a view as not held, so that releasing it does nothing.
static inline void forget_view(Py_buffer* view) { view->obj = NULL, view->ndim = 0; }

static inline void release_view(Py_buffer* view) {
  if (view->obj) PyBuffer_Release(view);
}
