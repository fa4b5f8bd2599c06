// Solves a group of small grids of one shape at once, one grid in each lane.
#pragma once

#include "load.h"

namespace {

constexpr int group_size = breadth<int32_t>;

template <class Lane>
struct StackRoom {
  Scratch<Lane> scratch;
  Vector row[DG_LONGEST_STACK_ROW][depth];
};

// Whether each row of a grid continues in memory where the one before it ends.
bool rows_join(const dg_plane& plane, ptrdiff_t width) {
  return !plane.data || plane.row_stride == width * plane.column_stride;
}

// The visitor that runs the single-row recurrence over the cells, last to first.
template <class Lane, Rules rules>
struct Cells {
  static constexpr bool takes_whole_blocks = false;

  Vector right[depth];
  Step<Lane, rules> step;
  StackRoom<Lane>* room;
  ptrdiff_t width, column;
  // The hardware cannot foresee runs this short, so each step prefetches a little of a
  // later group.
  uintptr_t ahead, pace;

  DG_INLINE void copy(const Cells& other) {
    DG_UNROLL for (int v = 0; v < depth; v++) right[v] = other.right[v];
    step.copy(other.step);
    room = other.room, width = other.width, column = other.column;
    ahead = other.ahead, pace = other.pace;
  }

  DG_INLINE void operator()(ptrdiff_t k, const Vector* cells) {
    prefetch(ahead);
    ahead += pace;
    if (column == 0) {
      column = width;
      DG_UNROLL for (int v = 0; v < depth; v++) right[v] = Lanes<Lane>::splat(-1);
    }
    Vector* down = room->row[--column];
    DG_UNROLL for (int v = 0; v < depth; v++) {
      const Vector wall = rules == Rules::walled ? room->scratch.walls.at[k][v] : cells[v];
      down[v] = right[v] = step.template next<false>(down[v], right[v], cells[v], wall, wall);
    }
  }
};

template <class Lane, Rules rules>
bool solve_lanes(const dg_tile& first, ptrdiff_t skip, const Window<Lane>& window,
                 int64_t* needs, StackRoom<Lane>& room) {
  // To the loader, each grid is a row. It holds all the grid's cells if its rows join,
  // and otherwise one of its rows at a time.
  const bool flat = rows_join(first.cells, first.width) && rows_join(first.walls, first.width);
  const ptrdiff_t run_length = flat ? first.height * first.width : first.width;
  dg_tile runs_of = first;
  runs_of.cells.row_stride = first.cells.layer_stride;
  runs_of.walls.row_stride = first.walls.layer_stride;
  const Feed<Lane> feed(runs_of, room.scratch);

  for (ptrdiff_t j = 0; j < first.width; j++) {
    const Vector below = Lanes<Lane>::splat(j == first.width - 1 ? 0 : -1);
    for (Vector& v : room.row[j]) v = below;
  }
  const uintptr_t later = uintptr_t(first.cells.data) +
                          uintptr_t((skip + 2 * breadth<Lane>) * first.cells.layer_stride);
  const uintptr_t pace = uintptr_t(breadth<Lane> * first.cells.column_stride);
  Cells<Lane, rules> cells = {{}, {}, &room, first.width, 0, later, pace};
  cells.step.start(window);
  for (ptrdiff_t i = flat ? 0 : first.height - 1; i >= 0; i--) {
    runs_of.cells.data = first.cells.data + i * first.cells.row_stride;
    if (first.walls.data) runs_of.walls.data = first.walls.data + i * first.walls.row_stride;
    for (ptrdiff_t stop = run_length; stop > 0; stop -= chunk_length) {
      const ptrdiff_t start = std::max<ptrdiff_t>(stop - chunk_length, 0);
      const Runs runs = {skip, breadth<Lane>, run_length, start, 0, stop - start};
      if (!feed.visit(runs, cells)) return false;
    }
  }

  Lane in_slots[breadth<Lane>], in_order[breadth<Lane>];
  std::memcpy(in_slots, cells.right, sizeof in_slots);
  for (int lane = 0; lane < lanes<Lane>; lane++) {
    for (int v = 0; v < depth; v++) in_order[lane * depth + v] = in_slots[v * lanes<Lane> + lane];
  }
  window.to_needs(in_order, breadth<Lane>, needs + skip);
  return cells.step.is_exact(window, first.walls);
}

template <class Lane>
bool solve_group_in(const dg_tile& first, int64_t* needs, void* workspace) {
  const Window<Lane> window(first.low, first.high, first.low);
  auto& room = room_in<StackRoom<Lane>>(workspace);
  auto* solve = first.walls.data    ? solve_lanes<Lane, Rules::walled>
                : window.is_plain() ? solve_lanes<Lane, Rules::plain>
                                    : solve_lanes<Lane, Rules::bounded>;
  for (ptrdiff_t skip = 0; skip < group_size; skip += breadth<Lane>) {
    if (!solve(first, skip, window, needs, room)) return false;
  }
  return true;
}

bool solve_group(const dg_tile* first, int64_t* needs, void* workspace) {
  return solve_group_in<int32_t>(*first, needs, workspace) ||
         solve_group_in<int64_t>(*first, needs, workspace);
}

}  // namespace
