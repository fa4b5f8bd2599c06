from dungeon._engine.grids cimport Area, Grid
from dungeon._engine.jobs cimport Job, Outcome
from dungeon._engine.kernel cimport *


cdef struct Sweep:
    const Grid* grid  # as `orient` leaves it
    Area area
    # The needs below and right of the area, which become those of its top row and left
    # column. If they are NULL, the area is the whole grid, and its doors stand for them.
    dg_wide* row
    dg_wide* column
    dg_table table  # over the whole grid, as it was given
    bint notes_choices
    # With no borders, it finds the entrance that needs least; the first on a tie.
    dg_door best
    # How it was cut, from the bottom right. The choices stay in the job's memory.
    Py_ssize_t tile_height, tile_width, tiles_down, tiles_across
    dg_choices choices


cdef Outcome sweep(Job* job, Sweep* sweep) noexcept nogil
# Sweeps what lies outside the trip, which has no route, to check it or to fill a table.
# Then `trip` is the grid itself, or its trip in `room`, or NULL if it has none.
cdef Outcome crop_to_trip(
    Job* job, const Grid* grid, const dg_table* table, Grid* room, const Grid** trip
) noexcept nogil
# The least need of a small grid from corner to corner, with no tiles or borders.
cdef Outcome sweep_small(
    Job* job, const Grid* grid, bint turns, dg_wide* need
) noexcept nogil
# Any grid that has been cropped to its trip. `table` may be NULL.
cdef Outcome sweep_whole(
    Job* job, const Grid* grid, bint turns, const dg_table* table, dg_wide* need
) noexcept nogil
cdef Outcome fill_table(
    Job* job, const Grid* grid, dg_table table, bint turns
) noexcept nogil
cdef void fill_outer_borders(
    const Grid* grid, Area area, dg_wide* row, dg_wide* column
) noexcept nogil
cdef Area tile_area(const Sweep* sweep, Py_ssize_t up, Py_ssize_t back) noexcept nogil
cdef dg_choices tile_choices(
    const Sweep* sweep, Py_ssize_t up, Py_ssize_t back
) noexcept nogil


cdef inline void plan(Sweep* sweep, const Grid* grid, Area area) noexcept nogil:
    """A sweep with no borders that keeps nothing."""
    sweep.grid = grid
    sweep.area = area
    sweep.row = sweep.column = NULL
    sweep.table.data = NULL
    sweep.notes_choices = False
