// Solves a group of small grids of one shape at once, one grid in each lane.
#pragma once

#include "table.h"

namespace {

// Whether each row of a grid continues in memory where the one before it ends.
bool rows_join(const dg_plane& plane, ptrdiff_t width) {
  return !plane.data || plane.row_stride == width * plane.column_stride;
}

template <class Lane>
struct Groups {
  using L = Lanes<Lane>;
  static constexpr bool takes_moves = false;

  // Solves grids `start` to `stop`, and returns where the first group that failed begins.
  template <Rules rules>
  static ptrdiff_t run(const dg_grid& grid, ptrdiff_t start, ptrdiff_t stop,
                       const Window<Lane>& window, const dg_table& answers) {
    using AnyStep = Step<Lane, rules>;
    const ptrdiff_t width = grid.width;
    // A run holds all of a grid if its rows join, and otherwise one row at a time.
    const bool is_flat =
        rows_join(grid.planes[DG_CELLS], width) && rows_join(grid.planes[DG_WALLS], width);
    const ptrdiff_t run_length = is_flat ? grid.height * width : width;
    Feed<Lane> feeds[] = {Feed<Lane>(grid.planes[DG_WALLS]), Feed<Lane>(grid.planes[DG_CELLS])};
    for (int p = AnyStep::first_plane; p <= DG_CELLS && is_flat; p++) {
      dg_plane runs = grid.planes[p];
      runs.row_stride = runs.layer_stride;
      if (runs.row_stride) feeds[p].ahead = {runs, start + 2 * breadth<Lane>, breadth<Lane>, run_length};
    }
    Vector row[DG_LONGEST_STACK_ROW][depth], right[depth];
    AnyStep step;
    step.start(window, grid);

    for (; start < stop; start += breadth<Lane>) {
      const ptrdiff_t count = std::min<ptrdiff_t>(stop - start, breadth<Lane>);
      DG_UNROLL for (int v = 0; v < depth; v++) right[v] = L::splat(-1);
      DG_UNROLL_BY(1) for (ptrdiff_t j = 0; j < width; j++) {
        const Vector below = L::splat(j == width - 1 ? window.lowest : Lane(-1));
        DG_UNROLL for (int v = 0; v < depth; v++) row[j][v] = below;
      }

      ptrdiff_t column = width;
      for (ptrdiff_t i = is_flat ? 0 : grid.height - 1; i >= 0; i--) {
        DG_UNROLL for (int p = AnyStep::first_plane; p <= DG_CELLS; p++) {
          const dg_plane& plane = grid.planes[p];
          const char* first = address_in(plane, i, 0) + start * plane.layer_stride;
          feeds[p].aim({first, plane.layer_stride, count, run_length, 0, depth, 0});
        }
        for (ptrdiff_t end = run_length; end > 0;) {
          const Steps steps = Steps::before(end);
          end = steps.start + steps.from;
          DG_UNROLL for (int p = AnyStep::first_plane; p <= DG_CELLS; p++) feeds[p].read(steps.start, steps.to - steps.from);
          for (ptrdiff_t k = steps.to - 1; k >= steps.from; k--) {
            Vector* down = row[--column];
            DG_UNROLL for (int v = 0; v < depth; v++) {
              Vector blocked = L::splat(0);
              if constexpr (AnyStep::has_walls) blocked = step.blocked_by(feeds[DG_WALLS].block.get(k, v));
              down[v] = right[v] = step.template before<AnyStep::has_walls>(
                  step.lesser(down[v], right[v]), feeds[DG_CELLS].block.get(k, v), blocked);
            }
            if (column > 0) continue;
            column = width;
            DG_UNROLL for (int v = 0; v < depth; v++) right[v] = L::splat(-1);
          }
        }
      }
      if (!step.is_exact(window, grid)) return start;

      Lane needs[breadth<Lane>];
      std::memcpy(needs, row[0], sizeof needs);
      write_entries(answers, window, needs, count, answers.data + start, 1);
    }
    return stop;
  }
};

template <class Lane>
ptrdiff_t solve_in(const dg_grid& grid, ptrdiff_t start, ptrdiff_t stop, const dg_table& answers) {
  const Window<Lane> window(grid, 0, true);
  return under<Groups<Lane>>(window.rules)(grid, start, stop, window, answers);
}

ptrdiff_t solve_stack(const dg_grid* first, ptrdiff_t count, const dg_table* answers) {
  ptrdiff_t done = 0;
  while ((done = solve_in<int32_t>(*first, done, count, *answers)) < count) {
    const ptrdiff_t next = std::min(done + breadth<int32_t>, count);
    done = solve_in<int64_t>(*first, done, next, *answers);
    if (done < next) break;
  }
  return done;
}

}  // namespace
