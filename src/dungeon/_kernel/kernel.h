// The plain C interface of the kernel. Nothing behind it knows of Python, allocates,
// throws or keeps state.
#pragma once

#include <math.h>
#include <stddef.h>

#include "wide.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  DG_WIDEST_TILE = 8192,  // The longer its rows, the faster a tile streams.
  DG_TALLEST_STRIP = 64,  // The most rows that advance in one step.
  DG_LARGEST_GROUP = 64,  // The most grids that do. The size of every group divides it.
  DG_SLAB_CELLS = 1024,   // The scalar code copies about so many at a time.
  DG_WIDEST_THIN = 19,    // The most columns of a tile that is swept in segments.
  DG_SPAN_CELLS = 320,    // The most cells of each segment.
  DG_SPAN_SCRATCH_BYTES = 88 * 1024,
  DG_SCRATCH_BYTES = 48 * 1024,
  DG_STACK_SCRATCH_BYTES = 144 * 1024,
};

typedef enum {
  DG_BOOL,
  DG_INT8,
  DG_UINT8,
  DG_INT16,
  DG_UINT16,
  DG_INT32,
  DG_UINT32,
  DG_INT64,
  DG_UINT64,
  // Only the types from here on can hold a value that is no integer.
  DG_FLOAT16,
  DG_FLOAT32,
  DG_FLOAT64,
  DG_LONG_DOUBLE,
  DG_WIDE,
} dg_type;

// For all but a long double. The integers come in pairs of one size.
static inline size_t dg_bytes_of(dg_type type) {
  if (type >= DG_FLOAT16) return type == DG_WIDE ? sizeof(dg_wide) : 2u << (type - DG_FLOAT16);
  return type == DG_BOOL ? 1 : 1u << (type - 1) / 2;
}

// Values in memory, at any alignment. Strides are in bytes, and may be negative or 0.
typedef struct {
  const char* data;  // NULL if the plane is absent. Its other fields are then not set.
  ptrdiff_t row_stride, column_stride;
  ptrdiff_t layer_stride;  // from one grid of a stack to the next
  dg_type type;
  bool swapped;  // in the other byte order
  // Memory that is known to be readable, and may be empty. Outside it, the kernel
  // touches only the values of the tile.
  const char *readable_begin, *readable_end;
  // Unless it is 0, a value counts as itself times this, rounded to even as it is loaded.
  int32_t scale;
} dg_plane;

// `round(value * scale)` as Python computes it. An x87 would keep the product in 80 bits, and
// then round some half cents the other way, so it is stored as a double first.
static inline double dg_round_scaled(double value, double scale) {
  const volatile double product = value * scale;
  return rint(product);
}

// The planes of a grid. Walls come first, as they say which other values count. The last
// two are what the moves right and down add.
enum { DG_WALLS, DG_CELLS, DG_RIGHT, DG_DOWN, DG_PLANES };

// A rectangle, and its rules. Before each gain, a cell's or a move's, the need is
// max(low, need after it - gain), with no route if that exceeds `high` or there is a
// wall. Leaving by an exit needs 0.
typedef struct {
  dg_plane planes[DG_PLANES];
  ptrdiff_t height, width;
  dg_wide low, high;
  // Whether the planes hold the moves out of the last column, and out of the last row. If
  // not, those add nothing.
  // Among walls, the caller checks the moves, since a bad one may touch a wall and be ignored.
  bool goes_on_right, goes_on_down;
} dg_grid;

static inline bool dg_has_moves(const dg_grid* grid) {
  return grid->planes[DG_RIGHT].data || grid->planes[DG_DOWN].data;
}

// A sweep notes the need of an entrance, and what is needed after the cell of an exit.
typedef struct {
  ptrdiff_t row, column;
  dg_wide need;
} dg_door;

// In row-major order. Any that lie outside a tile are passed over.
typedef struct {
  dg_door* at;
  ptrdiff_t count;
} dg_doors;

// Receives `offset + need` of each cell, or `offset - need` if it is negated.
typedef struct {
  int64_t* data;  // NULL for no table
  ptrdiff_t row_step, column_step, layer_step;
  int64_t offset, no_route;
  bool is_negated;
  bool is_wide;  // It receives the needs themselves instead, each in two entries.
} dg_table;

// The bit of column j is bit number `first + j * step`.
typedef struct {
  int32_t first, step;
} dg_row_bits;

// Receives a bit for each cell: whether the preferred move needs no more than the other.
// Whoever sweeps a row lays out its bits, and says where in `rows`.
typedef struct {
  uint8_t* bits;  // NULL if they are not wanted
  dg_row_bits* rows;
  ptrdiff_t pitch;  // Rows up to i may use `(i + 1 + DG_TALLEST_STRIP) * pitch` bytes.
  bool prefers_right;
} dg_choices;

static inline ptrdiff_t dg_choices_pitch(ptrdiff_t width) {
  return (width + DG_TALLEST_STRIP) / 8 + 1;
}

// The ways in which cells are swept. All give the same answers, so tests count the cells that
// each has taken, in an array in this order.
enum {
  DG_STRIPS_16,
  DG_STRIPS_32,
  DG_STRIPS_64,
  DG_STACKS_16,
  DG_STACKS_32,
  DG_STACKS_64,
  DG_SEGMENTS,
  DG_SCALAR,
  DG_SINGLE_ROW,  // in single_row.pyx
};

static inline void dg_count(int64_t* tally, int way, int64_t cells) {
  if (tally) tally[way] += cells;
}

// One sweep: a part of a grid, and where its findings go.
typedef struct {
  dg_grid grid;
  // The needs below and right of the tile, which become those of its top row and left
  // column. With no `column`, nothing leads right and the left column is not wanted.
  // With no `row` either, the one way out is down from the last cell, and `first` receives
  // the need of the first. Such a tile is swept whole or not at all.
  dg_wide *row, *column, *first;
  // For a thin tile with no `column`, these stand for doors down its sides: each row may be
  // left to the right for a need of 0, and `best_left` receives the first cell of a row that
  // needs least. On a tie that is the top such row, or the bottom one if `ties_go_down`.
  bool exits_right, ties_go_down;
  dg_door* best_left;   // It begins with no route; or it is NULL.
  ptrdiff_t top, left;  // where the tile lies, in the coordinates of the doors
  dg_doors entrances, exits;
  dg_table table;
  dg_choices choices;
  int64_t* tally;  // NULL, except in tests
} dg_tile;

// Keeps the better of `best_left` and a door from rows above all those offered so far.
static inline void dg_offer_best_left(const dg_tile* tile, dg_door door) {
  const dg_wide best = tile->best_left->need;
  if (tile->ties_go_down ? dg_less(door.need, best) : !dg_less(best, door.need)) {
    *tile->best_left = door;
  }
}

// With no `low`, a scalar step is shorter, and a step of the lanes is longer, since it must
// look for an overflow at both ends. So strips then save less.
static inline bool dg_has_low(const dg_grid* grid) { return grid->low.high > -DG_WIDE_LIMIT; }

// Whether scalar code is faster than strips, on the grid in this shape. Few rows leave lanes
// empty. So do the slanted ends of a strip, which is all that short rows have, and there each
// plane of moves is read in full as well.
static inline bool dg_is_thin(const dg_grid* grid, ptrdiff_t height, ptrdiff_t width) {
  if (height > 32) return width < (dg_has_moves(grid) ? 20 : 13);
  return width < 6 || height < (width < 256 ? 6 : dg_has_low(grid) ? 4 : 5);
}

// Whether segments are fastest. Each lane then gets enough rows to be worth setting up.
static inline bool dg_is_long_and_thin(ptrdiff_t height, ptrdiff_t width) {
  return height >= 256 && width <= DG_WIDEST_THIN;
}

// Whether strips would take longer to set up than they save.
static inline bool dg_is_tiny(const dg_grid* grid) {
  return grid->height * grid->width < (dg_has_low(grid) ? 200 : 640);
}

// The room that a kernel works in. Scalar code holds two borders, and a slab of each plane.
static inline size_t dg_room_bytes(const dg_grid* grid) {
  const size_t height = (size_t)grid->height, width = (size_t)grid->width;
  const size_t planes = 1 + !!grid->planes[DG_WALLS].data + 2 * dg_has_moves(grid);
  const bool takes_segments = dg_is_long_and_thin(grid->height, grid->width);
  if (dg_is_tiny(grid) && !takes_segments) {
    return (height + width + planes * height * width) * sizeof(dg_wide);
  }
  const size_t slab = width > DG_SLAB_CELLS ? width : (size_t)DG_SLAB_CELLS;
  const size_t scalar = (height + width + planes * slab) * sizeof(dg_wide);
  size_t vector = DG_SCRATCH_BYTES + 3 * (width + 2 * DG_TALLEST_STRIP) * sizeof(int64_t);
  if (takes_segments) {
    // A span holds each plane and a table, with margins. One step takes at most 128 bytes.
    vector = DG_SPAN_SCRATCH_BYTES + ((planes + 1) * DG_SPAN_CELLS + 200) * 128;
  }
  return scalar > vector ? scalar : vector;
}

// Flags for the cells of a stack. DG_HEADS_DOORS marks the first cell of a row with a door.
enum { DG_IS_EXIT = 1, DG_IS_ENTRANCE = 2, DG_HEADS_DOORS = 4 };

typedef enum { DG_ANSWERS, DG_TABLES, DG_ROUTES } dg_finding;

// Grids of one shape that lie some layers apart, and where what is found of them goes.
typedef struct {
  dg_grid grid;  // The first grid. Its own `low` and `high` are not used.
  ptrdiff_t count;
  // The layers of the grids, in rising order, if each lies in one piece in row-major order.
  // NULL stands for 0, 1, 2 and so on, in any layout.
  const int64_t* layers;
  const uint8_t* doors;  // those flags for each cell, in row-major order
  // The bounds, and what stands for the offset of `out`: one for each grid, or else one for
  // all. A grid whose `high` is negative has no route.
  const int64_t *low, *high, *offset;
  bool are_shared;
  dg_finding finding;
  dg_table out;       // It receives the needs of all cells, or the least of an entrance.
  int64_t* unsolved;  // For a grid that is not solved, `~no_route` goes in its layer of this.
  // For each route, its first row and column, and its moves: 0 is right and 1 is down. -1 fills
  // the rest of the height + width - 2. If `out` is negated, the grid is a turned one.
  int64_t* entrances;
  int8_t* moves;
  int64_t* tally;
} dg_stack;

// A group holds a row of needs, and for routes a move from each cell.
static inline size_t dg_stack_room_bytes(const dg_stack* stack) {
  const ptrdiff_t rows = 1 + (stack->finding == DG_ROUTES ? stack->grid.height : 0);
  const size_t values = (size_t)(rows * stack->grid.width + 1) * DG_LARGEST_GROUP;
  return DG_STACK_SCRATCH_BYTES + values * sizeof(int16_t);
}

// A bad value is no integer, or a wall that is neither 0 nor 1. Too wide is beyond 128 bits, or
// beyond the 64 of a table.
typedef enum { DG_DONE, DG_BAD_INPUT, DG_TOO_WIDE } dg_outcome;

typedef struct {
  const char* name;
  dg_outcome (*sweep)(const dg_tile* tile, void* room);
  // Returns whether it solved all the grids. It is NULL in the scalar kernel.
  bool (*solve_stack)(const dg_stack* stack, void* room);
} dg_kernel;

extern const dg_kernel dg_scalar;

// The kernels that this CPU and OS can run, best first; NULL after the last.
const dg_kernel* dg_supported_kernel(int rank);

// Reads a rectangle of values, row after row, as DG_INT32, DG_INT64 or DG_WIDE. One that is
// no integer becomes DG_INVALID, and a large one is cut to INT64_MAX or DG_WIDE_GAIN, with its
// sign. Walls may be read as DG_UINT8, in which anything but 0 and 1 becomes 2.
// If it returns nonzero, all values were good and fit DG_INT32. A result of 0 proves nothing.
int dg_read(const dg_plane* plane, ptrdiff_t top, ptrdiff_t left, ptrdiff_t height,
            ptrdiff_t width, dg_type type, void* out);

// Reads the first rows and columns of a plane likewise, but in the order of its memory, and a
// broadcast axis only once. Returns the copy, which has no data if DG_INT32 could not hold it.
dg_plane dg_copy(dg_plane plane, ptrdiff_t height, ptrdiff_t width, dg_type type, void* out);

// The index of the first door that is not before a place.
static inline ptrdiff_t dg_find_door(dg_doors doors, ptrdiff_t row, ptrdiff_t column) {
  ptrdiff_t begin = 0, end = doors.count;
  while (begin < end) {
    const ptrdiff_t middle = (begin + end) / 2;
    const dg_door* door = doors.at + middle;
    if (door->row < row || (door->row == row && door->column < column)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

// Drops doors from the end of a list until the last lies in a tile's columns. It searches, so
// that the doors of other tiles take no time.
static inline void dg_skip_doors(dg_doors* doors, ptrdiff_t left, ptrdiff_t width) {
  while (doors->count) {
    const dg_door* last = doors->at + doors->count - 1;
    if (left <= last->column && last->column < left + width) return;
    doors->count = dg_find_door(*doors, last->row - (last->column < left), left + width);
  }
}

#ifdef __cplusplus
}
#endif
