// Solves a group of small grids of one shape at once, one grid in each lane.
#pragma once

#include "table.h"

namespace {

// Whether each row of a grid continues in memory where the one before it ends.
bool rows_join(const dg_plane& plane, ptrdiff_t width) {
  return !plane.data || plane.row_stride == width * plane.column_stride;
}

// The visitor that runs the single-row recurrence over the cells, last to first.
template <class Lane, Rules rules>
struct Cells {
  using L = Lanes<Lane>;
  using AnyStep = Step<Lane, rules>;
  template <class Value, int direction>
  static constexpr bool is_worth_own_code =
      direction > 0 && sizeof(Lane) == 4 && std::is_signed_v<Value>&& std::is_integral_v<Value>;

  Vector right[depth];
  AnyStep step;
  Feed<Lane>* walls;
  Vector *row, *row_end, *down;  // `depth` vectors for each column, and those to come next

  DG_INLINE void copy(const Cells& other) {
    DG_UNROLL for (int v = 0; v < depth; v++) right[v] = other.right[v];
    step.copy(other.step);
    walls = other.walls, row = other.row, row_end = other.row_end, down = other.down;
  }

  DG_INLINE void begin_block(ptrdiff_t start) {
    if constexpr (AnyStep::has_walls) walls->read(start);
  }

  DG_INLINE void operator()(ptrdiff_t k, const Vector* cells) {
    if (down == row) {
      down = row_end;
      DG_UNROLL for (int v = 0; v < depth; v++) right[v] = L::splat(-1);
    }
    down -= depth;
    DG_UNROLL for (int v = 0; v < depth; v++) {
      Vector blocked = L::splat(0);
      if constexpr (AnyStep::has_walls) {
        blocked = step.blocked_by(walls->block.get(k & (block_length - 1), v));
      }
      down[v] = right[v] = step.template before<AnyStep::has_walls>(
          step.lesser(down[v], right[v]), cells[v], blocked);
    }
  }

  // Takes the last steps of a run, which fill no whole block.
  DG_INLINE void sweep_short(Feed<Lane>& cells, const Steps steps) {
    cells.read(steps.start, steps.to - steps.from);
    if constexpr (AnyStep::has_walls) walls->read(steps.start, steps.to - steps.from);
    Cells local;
    local.copy(*this);
    for (ptrdiff_t k = steps.to - 1; k >= steps.from; k--) {
      Vector step_cells[depth];
      DG_UNROLL for (int v = 0; v < depth; v++) step_cells[v] = cells.block.get(k, v);
      local(k, step_cells);
    }
    copy(local);
  }
};

struct StackRoom {
  RunCopies copies;
  Vector row[DG_LONGEST_STACK_ROW * depth];
};

template <class Lane>
struct Groups {
  static constexpr bool takes_moves = false;

  // Solves grids `start` to `stop`, and returns where the first group that failed begins.
  template <Rules rules>
  static ptrdiff_t run(const dg_grid& grid, ptrdiff_t start, ptrdiff_t stop,
                       const Window<Lane>& window, const dg_table& answers, void* room) {
    constexpr int first_plane = Step<Lane, rules>::first_plane;
    const ptrdiff_t width = grid.width;
    // A run holds all of a grid if its rows join, and otherwise one row at a time.
    const bool is_flat =
        rows_join(grid.planes[DG_CELLS], width) && rows_join(grid.planes[DG_WALLS], width);
    const ptrdiff_t length = is_flat ? grid.height * width : width;
    auto& [copies, row] = *new (place_in<StackRoom>(room)) StackRoom;
    Feed<Lane> feeds[] = {{grid.planes[DG_WALLS], copies}, {grid.planes[DG_CELLS], copies}};
    for (int p = first_plane; p <= DG_CELLS && is_flat; p++) {
      dg_plane runs = grid.planes[p];
      runs.row_stride = runs.layer_stride;
      if (runs.row_stride)
        feeds[p].ahead = {runs, start + 2 * breadth<Lane>, breadth<Lane>, length};
    }
    Cells<Lane, rules> cells = {{}, {}, feeds + DG_WALLS, row, row + width * depth, row};
    cells.step.start(window);

    for (; start < stop; start += breadth<Lane>) {
      const ptrdiff_t count = std::min<ptrdiff_t>(stop - start, breadth<Lane>);
      DG_UNROLL_BY(1) for (ptrdiff_t n = 0; n < width * depth; n++) {
        row[n] = Lanes<Lane>::splat(n / depth == width - 1 ? window.lowest : Lane(-1));
      }
      for (ptrdiff_t i = is_flat ? 0 : grid.height - 1; i >= 0; i--) {
        DG_UNROLL for (int p = first_plane; p <= DG_CELLS; p++) {
          const dg_plane& plane = grid.planes[p];
          const char* first = address_in(plane, i, 0) + start * plane.layer_stride;
          feeds[p].aim({first, plane.layer_stride, count, length, 0, depth, 0});
        }
        if (length % block_length) cells.sweep_short(feeds[DG_CELLS], Steps::before(length));
        if (length >= block_length) feeds[DG_CELLS].visit(0, length & -block_length, cells);
      }
      if (!cells.step.is_exact(window, grid)) return start;

      Lane needs[breadth<Lane>];
      std::memcpy(needs, row, sizeof needs);
      write_entries(answers, window, needs, count, answers.data + start, 1);
    }
    return stop;
  }
};

template <class Lane>
ptrdiff_t solve_in(const dg_grid& grid, ptrdiff_t start, ptrdiff_t stop,
                   const dg_table& answers, void* room) {
  const Window<Lane> window(grid, 0, true);
  return under<Groups<Lane>>(window.rules)(grid, start, stop, window, answers, room);
}

ptrdiff_t solve_stack(const dg_grid* first, ptrdiff_t count, const dg_table* answers,
                      int64_t* tally, void* room) {
  const ptrdiff_t cells = first->height * first->width;
  ptrdiff_t done = 0;
  for (ptrdiff_t next = 0; done == next && done < count;) {
    done = solve_in<int32_t>(*first, next, count, *answers, room);
    dg_count(tally, DG_STACKS_32, (done - next) * cells);
    next = std::min(done + breadth<int32_t>, count);
    dg_count(tally, DG_STACKS_64, (next - done) * cells);
    done = solve_in<int64_t>(*first, done, next, *answers, room);
  }
  return done;
}

}  // namespace
