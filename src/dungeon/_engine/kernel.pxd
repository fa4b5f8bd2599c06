# The kernel's interface, which _kernel/kernel.h and wide.h document. Other modules take it
# whole, as they would a header: a name that begins with `dg_` or `DG_` is from here.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t


cdef extern from "kernel.h" nogil:
    const int64_t DG_LIMIT, DG_WIDE_LIMIT, DG_WIDE_GAIN, DG_NO_ROUTE, DG_INVALID

    ctypedef struct dg_wide:
        uint64_t low
        int64_t high

    const dg_wide DG_BAD_VALUE
    dg_wide dg_halves(int64_t high, uint64_t low)
    dg_wide dg_widen(int64_t value)
    bint dg_fits_64(dg_wide)
    int64_t dg_narrow(dg_wide)
    dg_wide dg_minus(dg_wide, dg_wide)
    dg_wide dg_plus(dg_wide, dg_wide)
    dg_wide dg_negated(dg_wide)
    bint dg_less(dg_wide, dg_wide)
    dg_wide dg_lesser(dg_wide, dg_wide)
    double dg_round_scaled(double value, double scale)

    enum:
        DG_WIDEST_TILE
        DG_TALLEST_STRIP
        DG_LARGEST_GROUP
        DG_IS_EXIT
        DG_IS_ENTRANCE
        DG_HEADS_DOORS

    enum:
        DG_WALLS
        DG_CELLS
        DG_RIGHT
        DG_DOWN
        DG_PLANES

    enum:
        DG_SINGLE_ROW

    ctypedef enum dg_type:
        DG_BOOL
        DG_INT8
        DG_UINT8
        DG_INT16
        DG_INT32
        DG_INT64
        DG_UINT64
        DG_FLOAT16
        DG_FLOAT32
        DG_FLOAT64
        DG_LONG_DOUBLE
        DG_WIDE

    ctypedef struct dg_plane:
        const char* data
        ptrdiff_t row_stride, column_stride, layer_stride
        dg_type type
        bint swapped
        const char* readable_begin
        const char* readable_end
        int32_t scale

    ctypedef struct dg_grid:
        dg_plane[4] planes
        ptrdiff_t height, width
        dg_wide low, high
        bint goes_on_right, goes_on_down

    ctypedef struct dg_door:
        ptrdiff_t row, column
        dg_wide need

    ctypedef struct dg_doors:
        dg_door* at
        ptrdiff_t count

    ctypedef struct dg_table:
        int64_t* data
        ptrdiff_t row_step, column_step, layer_step
        int64_t offset, no_route
        bint is_negated, is_wide

    ctypedef struct dg_row_bits:
        int32_t first, step

    ctypedef struct dg_choices:
        uint8_t* bits
        dg_row_bits* rows
        ptrdiff_t pitch
        bint prefers_right

    ctypedef struct dg_tile:
        dg_grid grid
        dg_wide* row
        dg_wide* column
        dg_wide* first
        bint exits_right, ties_go_down
        dg_door* best_left
        ptrdiff_t top, left
        dg_doors entrances, exits
        dg_table table
        dg_choices choices
        int64_t* tally

    ctypedef enum dg_finding:
        DG_ANSWERS
        DG_TABLES
        DG_ROUTES

    ctypedef struct dg_stack:
        dg_grid grid
        ptrdiff_t count
        const int64_t* layers
        const uint8_t* doors
        const int64_t* low
        const int64_t* high
        const int64_t* offset
        bint are_shared
        dg_finding finding
        dg_table out
        int64_t* unsolved
        int64_t* entrances
        int8_t* moves
        int64_t* tally

    ctypedef enum dg_outcome:
        pass

    ctypedef struct dg_kernel:
        const char* name
        dg_outcome sweep(const dg_tile*, void*) noexcept nogil
        bint solve_stack(const dg_stack*, void*) noexcept nogil

    size_t dg_bytes_of(dg_type)
    void dg_count(int64_t* tally, int way, int64_t cells)
    ptrdiff_t dg_choices_pitch(ptrdiff_t width)
    bint dg_is_thin(const dg_grid*, ptrdiff_t height, ptrdiff_t width)
    bint dg_is_long_and_thin(ptrdiff_t height, ptrdiff_t width)
    size_t dg_room_bytes(const dg_grid*)
    size_t dg_stack_room_bytes(const dg_stack*)
    void dg_skip_doors(dg_doors*, ptrdiff_t left, ptrdiff_t width)
    ptrdiff_t dg_find_door(dg_doors, ptrdiff_t row, ptrdiff_t column)


cdef const dg_kernel* chosen
cdef int64_t* tally  # NULL, except in tests.

# The kernel is linked into this module alone, so the others call it through these.
cdef const dg_kernel* (*supported)(int rank) noexcept nogil
cdef bint (*read_values)(
    const dg_plane* plane, ptrdiff_t top, ptrdiff_t left, ptrdiff_t height, ptrdiff_t width,
    dg_type kind, void* out,
) noexcept nogil


cdef inline bint has_vectors() noexcept nogil:
    return chosen.solve_stack != NULL


cdef inline void read_int64s(
    const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count, int64_t* out
) noexcept nogil:
    read_values(plane, row, column, 1, count, DG_INT64, out)


cdef inline void read_wides(
    const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count, dg_wide* out
) noexcept nogil:
    read_values(plane, row, column, 1, count, DG_WIDE, out)
