"""The same cells, laid out in memory in every way that NumPy can."""

import numpy as np

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
DTYPES = [*INTEGERS, "f2", "f4", "f8", "g"]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    memory = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    memory[:] = array.ravel()
    return memory.reshape(array.shape)


def in_records(array):
    records = np.zeros(array.shape, [("tag", "u1"), ("cell", array.dtype)])
    records["cell"] = array
    return records["cell"]


def inside(array, step):
    """Among other values, which would show if they were read."""
    outer = np.full([step * side + 3 for side in array.shape], 101, array.dtype)
    view = outer[tuple(slice(1, step * side + 1, step) for side in array.shape)]
    view[...] = array
    return view


def reversed_along(*axes):
    return lambda array: np.flip(np.flip(array, axes).copy(), axes)


LAYOUTS = {
    "C": np.copy,
    "Fortran": np.asfortranarray,
    "read-only": read_only,
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": unaligned,
    "records": in_records,
    "window": lambda array: inside(array, 1),
    "every other": lambda array: inside(array, 2),
    "rows reversed": reversed_along(-2),
    "columns reversed": reversed_along(-1),
    "first axis last": lambda array: np.moveaxis(np.moveaxis(array, 0, -1).copy(), -1, 0),
    "Fortran reversed": lambda array: reversed_along(0, 1)(array.T).T,
}


def whole_range(dtype):
    """The least and greatest values between which a type holds every integer."""
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        limit = 2 ** min(np.finfo(dtype).nmant + 1, 53)
        return -limit, limit
    return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
