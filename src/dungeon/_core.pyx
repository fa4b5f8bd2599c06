"""The compiled backend: a `_solver.Backend`, the twins of the calls, and the C entry."""

from libc.string cimport memset

from dungeon._engine cimport kernel
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grid cimport Grid, door_at, mark_readable_if_dense, no_bound, plane_at
from dungeon._engine.job cimport DONE, OUT_OF_MEMORY, Job, Outcome, end_job, start_job
from dungeon._engine.kernel cimport *
from dungeon._objects.buffers cimport signed_type
from dungeon._objects.calls cimport ask_level, best_health, whole_route, whole_table

from dungeon import _fallback
from dungeon._objects.batches import answer_items, answer_stack  # no-cython-lint
from dungeon._objects.parts import sweep_part, trace_part  # no-cython-lint
from dungeon._objects.twins import Twins, decline_all  # no-cython-lint


def supported_backends():
    """The backends that this machine can run, best first."""
    names = []
    while kernel.supported(len(names)) != NULL:
        names.append(kernel.supported(len(names)).name.decode())
    return [*names, "scalar"]


def choose(str name):
    """Use a supported backend from now on. With "python", the twins decline every call."""
    decline_all(name == "python")
    if name != "python":
        kernel.chosen = kernel.supported(supported_backends().index(name))


def health(level, /):
    return ask_level(best_health, level, _fallback.health)


def route(level, /):
    return ask_level(whole_route, level, _fallback.route)


def table(level, /):
    return ask_level(whole_table, level, _fallback.table)


cdef Status min_health(
    const void* cells,
    int cell_bytes,
    Py_ssize_t rows,
    Py_ssize_t columns,
    Py_ssize_t row_stride,
    Py_ssize_t column_stride,
    int64_t* answer,
) noexcept nogil:
    if cells == NULL or answer == NULL or rows < 1 or columns < 1:
        return BAD_ARGUMENT
    if cell_bytes not in (1, 2, 4, 8):
        return BAD_ARGUMENT
    cdef Grid grid
    memset(&grid, 0, sizeof(grid))
    cdef dg_plane* plane = &grid.whole.planes[DG_CELLS]
    plane[0] = plane_at(cells, signed_type(cell_bytes), row_stride, column_stride)
    mark_readable_if_dense(plane, cell_bytes, 1, rows, columns)
    grid.whole.height, grid.whole.width, grid.whole.high = rows, columns, no_bound(1)
    grid.most_need = no_bound(1)
    grid.entrances, grid.exits = door_at(0, 0), door_at(rows - 1, columns - 1)

    cdef Job job
    cdef dg_wide need
    start_job(&job, from_python=False)
    cdef Outcome outcome = least_need(&job, &grid, False, &need)
    end_job(&job)
    if outcome == OUT_OF_MEMORY:
        return NO_MEMORY
    if outcome != DONE or need.high != 0 or need.low >= <unsigned long long>DG_NO_ROUTE - 1:
        return OVERFLOW
    answer[0] = need.low + 1
    return OK
