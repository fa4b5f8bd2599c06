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

  DG_INLINE void copy(const Cells& other) {
    DG_UNROLL for (int v = 0; v < depth; v++) right[v] = other.right[v];
    step.copy(other.step);
    room = other.room, width = other.width, column = other.column;
  }

  DG_INLINE void operator()(ptrdiff_t k, const Vector* cells) {
    if (column == 0) {
      column = width;
      DG_UNROLL for (int v = 0; v < depth; v++) right[v] = Lanes<Lane>::splat(-1);
    }
    Vector* down = room->row[--column];
    DG_UNROLL for (int v = 0; v < depth; v++) {
      const Vector wall = rules == Rules::walled ? room->scratch.wall(size_t(k), v) : cells[v];
      down[v] = right[v] = step.template next<false>(down[v], right[v], cells[v], wall, wall);
    }
  }
};

// Solves grids `start` to `stop`, and returns where the first lanes that failed begin.
template <class Lane, Rules rules>
ptrdiff_t solve_lanes(const dg_tile& first, ptrdiff_t start, ptrdiff_t stop,
                      const Window<Lane>& window, int64_t* needs, StackRoom<Lane>& room) {
  using L = Lanes<Lane>;
  // To the loader, each grid is a row. It holds all the grid's cells if its rows join,
  // and otherwise one of its rows at a time.
  const bool flat = rows_join(first.cells, first.width) && rows_join(first.walls, first.width);
  const ptrdiff_t run_length = flat ? first.height * first.width : first.width;
  dg_tile runs_of = first;
  runs_of.cells.row_stride = first.cells.layer_stride;
  runs_of.walls.row_stride = first.walls.layer_stride;
  Loader<Lane> loader(runs_of, 0, room.scratch);
  Cells<Lane, rules> cells = {{}, {}, &room, first.width, 0};
  if (flat) loader.look_ahead(start + 2 * breadth<Lane>, run_length);
  cells.step.start(window);

  for (; start < stop; start += breadth<Lane>) {
    for (ptrdiff_t j = 0; j < first.width; j++) {
      for (Vector& below : room.row[j]) below = L::splat(-1);
    }
    for (Vector& goal : room.row[first.width - 1]) goal = L::splat(0);

    for (ptrdiff_t i = flat ? 0 : first.height - 1; i >= 0; i--) {
      runs_of.cells.data = address_in(first.cells, i, 0);
      if (first.walls.data) runs_of.walls.data = address_in(first.walls, i, 0);
      for (ptrdiff_t end = run_length; end > 0; end -= chunk_length) {
        const ptrdiff_t length = std::min<ptrdiff_t>(end, chunk_length);
        if (!loader.visit({start, breadth<Lane>, run_length, end - length, 0, length}, cells))
          return start;
      }
    }
    if (!cells.step.is_exact(window)) return start;

    Lane in_slots[depth][lanes<Lane>], in_order[breadth<Lane>];
    std::memcpy(in_slots, cells.right, sizeof in_slots);
    for (int lane = 0; lane < lanes<Lane>; lane++) {
      for (int v = 0; v < depth; v++) in_order[lane * depth + v] = in_slots[v][lane];
    }
    window.template to_needs<rules == Rules::plain>(in_order, breadth<Lane>, needs + start);
  }
  return stop;
}

template <class Lane>
ptrdiff_t solve_stack_in(const dg_tile& first, ptrdiff_t start, ptrdiff_t stop, int64_t* needs,
                         void* workspace) {
  const Window<Lane> window(first.low, first.high, first.low);
  auto* solve = first.walls.data    ? solve_lanes<Lane, Rules::walled>
                : window.is_plain() ? solve_lanes<Lane, Rules::plain>
                                    : solve_lanes<Lane, Rules::bounded>;
  return solve(first, start, stop, window, needs, room_in<StackRoom<Lane>>(workspace));
}

ptrdiff_t solve_groups(const dg_tile* first, ptrdiff_t count, int64_t* needs, void* workspace) {
  ptrdiff_t done = 0;
  while ((done = solve_stack_in<int32_t>(*first, done, count, needs, workspace)) < count) {
    const ptrdiff_t next = done + group_size;
    if (solve_stack_in<int64_t>(*first, done, next, needs, workspace) < next) break;
    done = next;
  }
  return done;
}

}  // namespace
