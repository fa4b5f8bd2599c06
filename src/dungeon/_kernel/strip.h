// Sweeps a strip of rows by anti-diagonals, whose cells do not depend on each other.
//
// Diagonal d holds cell (r, d - r) of each row r, and they are swept from the highest d
// down. Row r lives in vector `r % depth`, lane `r / depth`. So the cell below is in the
// same lane of the next vector, and only the last vector needs a shift.
#pragma once

#include "load.h"

namespace {

struct Strip {
  ptrdiff_t top, height, width;

  ptrdiff_t diagonals() const { return height + width - 1; }

  // The next diagonals to sweep, of those before `stop`. Whole blocks of full diagonals
  // are kept apart from the ragged ends.
  Runs next_runs(ptrdiff_t stop, ptrdiff_t longest_full) const {
    ptrdiff_t length = std::min(stop - (height - 1), longest_full) & -block_bytes;
    if (stop > width || length <= 0) {
      const bool full_ones_follow = stop > width && width >= height + block_bytes;
      length = std::min<ptrdiff_t>(full_ones_follow ? height : stop, chunk_length);
    }
    return {top, height, width, stop - length, 1, length};
  }
};

template <class Lane>
struct RowNumbers {
  Lane in_slot[breadth<Lane>] = {};
  constexpr RowNumbers() {
    for (int row = 0; row < breadth<Lane>; row++) in_slot[slot<Lane>(row)] = Lane(row);
  }
};
template <class Lane>
constexpr RowNumbers<Lane> row_numbers;

// The visitor that takes a strip from one diagonal to the next.
template <class Lane, class AnyStep>
struct Diagonals {
  using L = Lanes<Lane>;
  static constexpr bool takes_whole_blocks = true;

  Vector front[depth];  // the needs on the last diagonal
  AnyStep step;
  // Entry k is the column where diagonal k meets the top row. The bottom row reads what
  // is below it from here, and the top row overwrites that later.
  Lane* border;
  const Scratch<Lane>* scratch;

  DG_INLINE void copy(const Diagonals& other) {
    DG_UNROLL for (int v = 0; v < depth; v++) front[v] = other.front[v];
    step.copy(other.step);
    border = other.border;
    if constexpr (AnyStep::reads_walls) scratch = other.scratch;
  }

  // For a diagonal with a cell in every lane.
  DG_INLINE void operator()(ptrdiff_t k, const Vector* cells) {
    const Vector wrapped = L::shift_in(front[0], border + k - (breadth<Lane> - 1));
    DG_UNROLL for (int v = 0; v < depth; v++) {
      const Vector down = v + 1 < depth ? front[v + 1] : wrapped;
      front[v] = step.template next<false>(down, front[v], cells[v], wall(k, v), cells[v]);
    }
    border[k] = L::first(front[0]);
  }

  // For a diagonal that some rows have not reached, or have passed. In a short strip,
  // the lanes past its last row are idle too.
  template <bool is_short>
  DG_INLINE void ragged(ptrdiff_t k, const Vector* cells, const Runs& runs) {
    const Lane* below = border + k - (runs.rows - 1);
    const Vector wrapped = L::shift_in(front[0], below);
    const Vector first_busy = L::splat(Lane(runs.start + k - (runs.columns - 1)));
    const Vector last_busy = L::splat(Lane(std::min(runs.start + k, runs.rows - 1)));
    DG_UNROLL for (int v = 0; v < depth; v++) {
      const Vector row = load(row_numbers<Lane>.in_slot + v * lanes<Lane>);
      const Vector idle = bit_or(L::sub(row, first_busy), L::sub(last_busy, row));
      Vector down = v + 1 < depth ? front[v + 1] : wrapped;
      if constexpr (is_short) {
        const Vector above_last = L::sub(row, L::splat(Lane(runs.rows - 1)));
        down = L::if_negative(above_last, down, L::splat(*below));
      }
      const Vector need = step.template next<true>(down, front[v], cells[v], wall(k, v), idle);
      front[v] = L::if_negative(idle, front[v], need);
    }
    border[k] = L::first(front[0]);
  }

  DG_INLINE Vector wall(ptrdiff_t k, int v) const {
    return AnyStep::reads_walls ? scratch->wall(size_t(k), v) : L::splat(0);
  }
};

// Sweeps a stored chunk of any shape, and replaces each of its cells by the need.
template <class Lane, class AnyStep>
DG_NOINLINE void sweep_stored(Diagonals<Lane, AnyStep>& saved, const Runs runs, Chunk& chunk) {
  Diagonals<Lane, AnyStep> diagonals;
  diagonals.copy(saved);
  for (ptrdiff_t k = runs.length - 1; k >= 0; k--) {
    const ptrdiff_t d = runs.start + k;
    if (runs.rows < breadth<Lane>) {
      diagonals.template ragged<true>(k, chunk.at[k], runs);
    } else if (d < breadth<Lane> - 1 || d >= runs.columns) {
      diagonals.template ragged<false>(k, chunk.at[k], runs);
    } else {
      diagonals(k, chunk.at[k]);
    }
    DG_UNROLL for (int v = 0; v < depth; v++) chunk.at[k][v] = diagonals.front[v];
  }
  saved.copy(diagonals);
}

// Sweeps the diagonals of `runs`. With `keep_needs`, they are left in the scratch cells.
template <class Lane, class AnyStep>
bool sweep_runs(Diagonals<Lane, AnyStep>& diagonals, Loader<Lane>& loader, const Runs& runs,
                bool keep_needs) {
  const bool is_full =
      runs.rows == breadth<Lane> && runs.are_all_real() && runs.length % block_bytes == 0;
  if (is_full && !keep_needs) return loader.visit(runs, diagonals);
  StoreIn store_in = {&loader.scratch.cells};
  if (!loader.visit(runs, store_in)) return false;
  sweep_stored(diagonals, runs, loader.scratch.cells);
  return true;
}

}  // namespace
