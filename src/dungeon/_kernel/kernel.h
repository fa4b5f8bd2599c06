// The plain C interface of the kernel. Nothing behind it knows of Python, allocates,
// throws or keeps state.
#ifndef DUNGEON_KERNEL_H
#define DUNGEON_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The need of a cell that has no route. As `high`, it means that there is no bound.
#define DG_NO_ROUTE INT64_MAX
// A cell that int64 cannot hold exactly. As `low`, it means that there is no bound.
#define DG_UNFIT INT64_MIN

enum {
  // Allocators serve up to 128 KB without a system call.
  DG_WORKSPACE_BYTES = 126 * 1024,
  // The longer its rows, the faster a tile streams. This leaves room for two of int64.
  DG_WIDEST_TILE = DG_WORKSPACE_BYTES / 16,
  DG_TALLEST_TILE = 1024,
  DG_LONGEST_STACK_ROW = 128,  // of a grid in a stack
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
  DG_FLOAT16,
  DG_FLOAT32,
  DG_FLOAT64,
  DG_LONG_DOUBLE,
} dg_type;

// Cells or walls in memory, at any alignment. Strides are in bytes, of either sign.
typedef struct {
  const char* data;  // NULL for no walls
  ptrdiff_t row_stride, column_stride;
  ptrdiff_t layer_stride;  // from one grid of a stack to the next
  dg_type type;
  bool swapped;  // in the other byte order
  // Memory that is known to be readable, and may be empty. Outside it, the kernel
  // touches only the cells of the tile.
  const char *readable_begin, *readable_end;
} dg_plane;

// A rectangle on which need = max(low, min(down, right) - cell), with no route where
// there is a wall or the need exceeds `high`.
typedef struct {
  dg_plane cells, walls;
  ptrdiff_t height, width;
  int64_t low, high;
  // Unless NULL, it receives the needs of columns 0, `table_spacing`, twice that, and so on.
  int64_t* table;
  ptrdiff_t table_row_step, table_column_step, table_spacing;
} dg_tile;

typedef struct {
  const char* name;
  // Turn the needs below and right of a tile into those of its top row and left
  // column, in place. Returns false, with the borders unchanged, if it cannot be exact.
  bool (*sweep)(const dg_tile* tile, int64_t* bottom, int64_t* right, void* workspace);
  // Find the first need of `count` whole grids, a multiple of `group_size`, each with
  // `low` as its goal. Returns how many come before the first group that is not exact.
  ptrdiff_t (*solve_groups)(const dg_tile* first, ptrdiff_t count, int64_t* needs,
                            void* workspace);
  ptrdiff_t group_size;
} dg_kernel;

// The kernels that this CPU and OS can run, best first; NULL after the last.
const dg_kernel* dg_supported_kernel(int rank);

// Read `count` cells of a row, exactly or as DG_UNFIT.
void dg_read_row(const dg_plane* plane, ptrdiff_t row, ptrdiff_t column, ptrdiff_t count,
                 int64_t* out);

#ifdef __cplusplus
}
#endif
#endif
