# Entrances and exits, from how they are given to how a sweep wants them.

from libc.stdint cimport int64_t

from dungeon._engine.grids cimport Area, Doors, Grid, doors_on
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *


# The doors in `count` rows of two columns. BAD_INPUT if one is outside the grid.
cdef Outcome read_pairs(
    Job* job, const dg_grid* grid, const dg_plane* pairs, Py_ssize_t count, Doors* doors
) noexcept nogil
# The rectangle from the first entrance to the last exit. It may be empty.
cdef Area trip_of(const Grid* grid) noexcept nogil
# Puts them in row-major order, and drops repeats.
cdef Outcome sort_doors(Job* job, const dg_grid* grid, dg_doors* doors) noexcept nogil
cdef Outcome orient(
    Job* job, const Grid* given, bint turns, bint lists_side, Grid* out
) noexcept nogil


cdef inline Doors side_of(const dg_grid* grid, int64_t side) noexcept nogil:
    """The sides count from 0: top, bottom, left and right."""
    if side < 2:
        return doors_on(Area(grid.height - 1 if side else 0, 0, 1, grid.width))
    return doors_on(Area(0, grid.width - 1 if side > 2 else 0, grid.height, 1))


cdef inline bint place_door(
    const dg_grid* grid, int64_t i, int64_t j, dg_door* door
) noexcept nogil:
    """A negative index counts from the end. Returns whether the door is in the grid."""
    i, j = i + grid.height if i < 0 else i, j + grid.width if j < 0 else j
    door.row, door.column = i, j
    return 0 <= i < grid.height and 0 <= j < grid.width
