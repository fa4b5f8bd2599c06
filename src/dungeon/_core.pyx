"""The compiled backend: the `Solver` of `_solver.py`, the calls' twins, and the C entry."""

from dungeon._engine cimport doors, grids, jobs, kernel, limits
from dungeon._engine.early_exit cimport least_need
from dungeon._engine.grids cimport Grid, plane_at
from dungeon._engine.jobs cimport BAD_INPUT, DONE, OUT_OF_MEMORY, Job, Outcome
from dungeon._engine.kernel cimport *
from dungeon._engine.limits cimport Bounds, Limits
from dungeon._objects.buffers cimport signed_type
from dungeon._objects.calls cimport ask_level

from dungeon import _fallback
from dungeon._objects.batches import answer_items, answer_plain  # no-cython-lint
from dungeon._objects.batches import answer_plain_stack, answer_stack  # no-cython-lint
from dungeon._objects.parts import sweep_part, trace_part  # no-cython-lint
from dungeon._objects.playing import judge_plain, play_stack  # no-cython-lint
from dungeon._objects.twins import Twins, decline_all  # no-cython-lint


def supported_backends():
    """The backends that this machine can run, best first."""
    names = []
    while kernel.supported(len(names)) != NULL:
        names.append(kernel.supported(len(names)).name.decode())
    return names


def choose(str name):
    """Use a supported backend from now on. With "python", the twins decline every call."""
    decline_all(name == "python")
    if name != "python":
        kernel.chosen = kernel.supported(supported_backends().index(name))


def health(level, /):
    return ask_level(DG_ANSWERS, level, _fallback.health)


def route(level, /):
    return ask_level(DG_ROUTES, level, _fallback.route)


def table(level, /):
    return ask_level(DG_TABLES, level, _fallback.table)


cdef Status min_health(
    const void* cells,
    int cell_bytes,
    Py_ssize_t rows,
    Py_ssize_t columns,
    Py_ssize_t row_stride,
    Py_ssize_t column_stride,
    int64_t* answer,
) noexcept nogil:
    cdef Query query
    if cell_bytes not in (1, 2, 4, 8):
        return BAD_ARGUMENT
    new_query(&query)
    query.rows, query.columns = rows, columns
    query.cells = Plane(cells, signed_type(cell_bytes), row_stride, column_stride)
    return solve(&query, answer)


cdef Status solve(const Query* query, int64_t* answer) noexcept nogil:
    if query == NULL or answer == NULL or query.size != sizeof(Query):
        return BAD_ARGUMENT
    cdef Grid level
    cdef Bounds bounds
    cdef dg_wide[2] gains
    cdef Limits given
    given.floor = dg_widen(query.floor)
    given.cap = dg_widen(query.cap) if query.has_cap else limits.no_cap()
    given.start = dg_widen(query.start)
    given.finish = dg_widen(query.finish)
    given.is_forwards = query.has_start != 0
    if not limits.find_bounds(&given, &bounds) or not open_planes(query, &level, gains):
        return BAD_ARGUMENT

    cdef Job job
    cdef dg_wide need
    jobs.start_job(&job, from_python=False)
    cdef Outcome outcome = open_doors(&job, &level, &query.entrances, &level.entrances)
    if outcome == DONE:
        outcome = open_doors(&job, &level, &query.exits, &level.exits)
    cdef bint has_bad_doors = outcome == BAD_INPUT
    if outcome == DONE:
        limits.set_bounds(&level, &bounds, given.is_forwards)
        outcome = least_need(&job, &level, given.is_forwards, &need)
    jobs.end_job(&job)

    if outcome == BAD_INPUT:
        return BAD_ARGUMENT if has_bad_doors else BAD_VALUE
    if outcome != DONE:
        return NO_MEMORY if outcome == OUT_OF_MEMORY else OVERFLOW
    if not grids.has_route(need):
        return NO_ROUTE
    cdef dg_wide health = limits.health_for(need, bounds.origin, given.is_forwards)
    if not dg_fits_64(health):
        return OVERFLOW
    answer[0] = health.low
    return OK


cdef inline bint open_planes(
    const Query* query, Grid* level, dg_wide* gains
) noexcept nogil:
    cdef dg_grid* whole = &level.whole
    cdef const Plane** given = [&query.walls, &query.cells, &query.right, &query.down]
    cdef int64_t gain
    cdef int p
    if query.cells.data == NULL or not 0 < min(query.rows, query.columns):
        return False
    grids.start_grid(level)
    whole.height, whole.width = query.rows, query.columns
    for p in range(DG_PLANES):
        extent = grids.extent_of(whole, p)
        if extent.height == 0 or extent.width == 0:
            continue
        if given[p].data != NULL:
            if not as_plane(given[p], &whole.planes[p], extent.height, extent.width):
                return False
            grids.refuse_bools(&whole.planes[p], p)
        elif p >= DG_RIGHT:
            gain = query.down_gain if p == DG_DOWN else query.right_gain
            gains[p - DG_RIGHT] = dg_widen(gain)
            grids.set_constant(&whole.planes[p], &gains[p - DG_RIGHT])
    return whole.height == query.rows and whole.width == query.columns


cdef inline bint as_plane(
    const Plane* given, dg_plane* plane, Py_ssize_t height, Py_ssize_t width
) noexcept nogil:
    """The values of `ValueType` are those of `dg_type`."""
    if <size_t>given.type > <size_t>FLOAT64:
        return False
    cdef dg_type kind = <dg_type>given.type
    plane[0] = plane_at(given.data, kind, given.row_stride, given.column_stride)
    grids.mark_readable(plane, dg_bytes_of(plane.type), 1, height, width)
    return True


cdef inline Outcome open_doors(
    Job* job, const Grid* level, const Doors* given, grids.Doors* out
) noexcept nogil:
    cdef dg_plane pairs
    cdef dg_door door
    if given.side != 0:
        if not 1 <= given.side <= 4:
            return BAD_INPUT
        out[0] = doors.side_of(&level.whole, given.side - 1)
        return DONE
    if given.pairs.data != NULL:
        if given.count < 1 or not as_plane(&given.pairs, &pairs, given.count, 2):
            return BAD_INPUT
        return doors.read_pairs(job, &level.whole, &pairs, given.count, out)
    if not doors.place_door(&level.whole, given.row, given.column, &door):
        return BAD_INPUT
    out[0] = grids.door_at(door.row, door.column)
    return DONE
