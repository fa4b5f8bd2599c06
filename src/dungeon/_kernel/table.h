// Writes needs from the diagonals of a chunk to a table: all of them, or some columns.
#pragma once

#include "strip.h"

namespace {

// The last column of the table that has a cell on a diagonal before `stop`.
DG_INLINE ptrdiff_t last_kept(const dg_tile& tile, ptrdiff_t stop) {
  return ptrdiff_t(uint32_t(stop - 1) / uint32_t(tile.table_spacing)) * tile.table_spacing;
}

// How many diagonals to take next, so that few are stored that the table does not want.
ptrdiff_t length_for_table(const dg_tile& tile, const Strip& strip, ptrdiff_t stop,
                           ptrdiff_t longest) {
  if (tile.table_spacing == 1) return chunk_length;
  const ptrdiff_t to_column = stop - last_kept(tile, stop), unwanted = to_column - strip.height;
  if (unwanted >= block_bytes) return std::min(unwanted, longest);
  return std::min<ptrdiff_t>(to_column + block_bytes - 1, chunk_length);
}

template <class Lane>
void record_columns(const dg_tile& tile, const Window<Lane>& window, const Runs& runs,
                    const Chunk& chunk) {
  const ptrdiff_t stop = runs.start + runs.length;
  for (ptrdiff_t column = last_kept(tile, std::min(stop, runs.columns));
       column >= 0 && column + runs.rows > runs.start; column -= tile.table_spacing) {
    int64_t* out = tile.table + column / tile.table_spacing * tile.table_column_step;
    for (ptrdiff_t r = std::max<ptrdiff_t>(runs.start - column, 0);
         r < std::min(runs.rows, stop - column); r++) {
      Lane need;
      const char* diagonal = reinterpret_cast<const char*>(chunk.at[column + r - runs.start]);
      std::memcpy(&need, diagonal + slot<Lane>(r) * sizeof need, sizeof need);
      window.to_needs(&need, 1, out + (runs.top + r) * tile.table_row_step);
    }
  }
}

// Transposes a chunk of needs back into rows, and writes them to the table.
template <class Lane, Rules rules>
void record_all(const dg_tile& tile, const Window<Lane>& window, const Runs& runs,
                Scratch<Lane>& scratch) {
  constexpr int side = block_bytes / sizeof(Lane);
  for (int v = 0; v < depth; v++) {
    for (int lane = 0; lane < lanes<Lane>; lane += side) {
      for (ptrdiff_t k = 0; k < runs.length; k += lanes<Lane>) {
        const char* first = reinterpret_cast<const char*>(&scratch.cells.at[k][v]);
        Vector rows[side];
        transpose<Lane>(first + lane * sizeof(Lane), depth * sizeof(Vector), rows);
        for (int i = 0; i < side; i++) store(scratch.runs[(lane + i) * depth + v] + k, rows[i]);
      }
    }
  }
  for (ptrdiff_t r = 0; r < runs.rows; r++) {
    const auto [column, count, offset] = runs.real(r);
    if (count <= 0) continue;
    const ptrdiff_t step = tile.table_column_step;
    int64_t* out = tile.table + (runs.top + r) * tile.table_row_step + column * step;
    window.template to_needs<rules == Rules::plain>(scratch.runs[r] + offset, count, out, step);
    // The hardware does not foresee a run of writes in each row, so ask for the next chunk's.
    for (size_t back = chunk_length * sizeof *out; step == 1 && back > 0; back -= cache_line)
      prefetch(reinterpret_cast<uintptr_t>(out) - back);
  }
}

}  // namespace
