// Sweeps a tile, strip by strip, in the narrowest lanes that prove to be exact.
#pragma once

#include "narrow.h"
#include "strip.h"
#include "table.h"

namespace {

template <class Lane>
struct TileRoom {
  static constexpr int margin = narrow_height;  // for idle lanes to read and write
  Scratch<Lane> scratch;
  Lane padded_row[margin + DG_WIDEST_TILE + margin];
  Lane column[DG_TALLEST_TILE];
  std::conditional_t<sizeof(Lane) == 4, NarrowRoom, char> narrow;

  Lane* row() { return padded_row + margin; }
};

template <class Lane, Rules rules>
bool sweep_strip(const dg_tile& tile, const Strip& strip, const Window<Lane>& window, Lane* row,
                 TileRoom<Lane>& room) {
  Loader<Lane> loader(tile, 1, room.scratch);
  // With wider cells the hardware does better left alone, unless there are too many rows
  // for it to follow, in a grid too large for the cache.
  if (std::abs(tile.cells.column_stride) <= 4 || (breadth<Lane> > 16 && strip.width >= 2048))
    loader.look_ahead(strip.top - breadth<Lane>, strip.width);
  Diagonals<Lane, Step<Lane, rules>> diagonals;
  diagonals.step.start(window);
  diagonals.scratch = &room.scratch;
  Lane front[breadth<Lane>] = {};
  Lane* column = room.column + strip.top;
  for (ptrdiff_t r = 0; r < strip.height; r++) front[slot<Lane>(r)] = column[r];
  std::memcpy(diagonals.front, front, sizeof front);

  const bool in_one_go = loader.takes_long_runs() && strip.height == breadth<Lane>;
  for (ptrdiff_t stop = strip.diagonals(); stop > 0;) {
    ptrdiff_t longest = in_one_go ? stop : chunk_length;
    if (tile.table) longest = length_for_table(tile, strip, stop, longest);
    const Runs runs = strip.next_runs(stop, longest);
    const bool records = tile.table && runs.start < last_kept(tile, stop) + strip.height;
    stop = runs.start;
    diagonals.border = row + runs.start;
    if (!sweep_runs(diagonals, loader, runs, records)) return false;
    if (records && tile.table_spacing > 1)
      record_columns(tile, window, runs, room.scratch.cells);
    if (records && tile.table_spacing == 1)
      record_all<Lane, rules>(tile, window, runs, room.scratch);
  }

  std::memcpy(front, diagonals.front, sizeof front);
  for (ptrdiff_t r = 0; r < strip.height; r++) column[r] = front[slot<Lane>(r)];
  return diagonals.step.is_exact(window);
}

// Sweeps the rows of `area`, which begins at column `left`, in lanes of one width.
template <class Lane, Rules rules>
bool sweep_strips(dg_tile tile, const Strip& area, ptrdiff_t left, const Window<Lane>& window,
                  TileRoom<Lane>& room) {
  tile.cells.data += left * tile.cells.column_stride;  // Only a plain tile is ever cut.
  for (ptrdiff_t rest = area.height; rest > 0; rest -= breadth<Lane>) {
    const ptrdiff_t height = std::min<ptrdiff_t>(rest, breadth<Lane>);
    const Strip strip = {area.top + rest - height, height, area.width};
    if (!sweep_strip<Lane, rules>(tile, strip, window, room.row() + left, room)) return false;
  }
  return true;
}

// Sweeps in 16-bit lanes where it can. Needs climb steeply toward a closed border, so it
// is mostly the right end of a strip that takes 32 bits.
bool sweep_mixed_strips(const dg_tile& tile, const Window<int32_t>& window,
                        TileRoom<int32_t>& room) {
  constexpr auto sweep_wide = sweep_strips<int32_t, Rules::plain>;
  constexpr ptrdiff_t steep_columns = 256;
  ptrdiff_t top = tile.height - narrow_height;
  for (; top >= 0; top -= narrow_height) {
    int32_t *row = room.row(), *column = room.column + top;
    Strip strip = {top, narrow_height, tile.width};
    const ptrdiff_t steep = sweep_narrow_strip(tile, strip, row, column, room.narrow);
    if (!steep) continue;
    strip.width = std::max<ptrdiff_t>(steep - steep_columns, 0);
    const Strip right_end = {top, narrow_height, tile.width - strip.width};
    if (!sweep_wide(tile, right_end, strip.width, window, room)) return false;
    if (!strip.width || !sweep_narrow_strip(tile, strip, row, column, room.narrow)) continue;
    int32_t finished[narrow_height];  // Idle lanes write past the end of a strip.
    std::memcpy(finished, row + strip.width, sizeof finished);
    if (!sweep_wide(tile, strip, 0, window, room)) return false;
    std::memcpy(row + strip.width, finished, sizeof finished);
  }
  return sweep_wide(tile, {0, top + narrow_height, tile.width}, 0, window, room);
}

template <class Lane, Rules rules>
bool sweep_under(const dg_tile& tile, const Window<Lane>& window, TileRoom<Lane>& room) {
  if constexpr (sizeof(Lane) == 4 && rules == Rules::plain) {
    if (suits_narrow_lanes(tile)) return sweep_mixed_strips(tile, window, room);
  }
  return sweep_strips<Lane, rules>(tile, {0, tile.height, tile.width}, 0, window, room);
}

// A need on the borders, near which to put the window.
int64_t typical_need(const dg_tile& tile, const int64_t* bottom, const int64_t* right) {
  for (ptrdiff_t j = tile.width - 1; j >= 0; j--) {
    if (bottom[j] != DG_NO_ROUTE) return bottom[j];
  }
  for (ptrdiff_t i = tile.height - 1; i >= 0; i--) {
    if (right[i] != DG_NO_ROUTE) return right[i];
  }
  return tile.low == DG_UNFIT ? std::min(tile.high, DG_NO_ROUTE - 1) : tile.low;
}

template <class Lane>
bool sweep_in(const dg_tile& tile, int64_t* bottom, int64_t* right, void* workspace) {
  const Window<Lane> window(tile.low, tile.high, typical_need(tile, bottom, right));
  auto& room = room_in<TileRoom<Lane>>(workspace);
  if (!window.to_lanes(bottom, tile.width, room.row())) return false;
  if (!window.to_lanes(right, tile.height, room.column)) return false;

  // With no wall or cap, a way out of the last cell is a way out of every cell.
  const bool all_have_routes =
      room.row()[tile.width - 1] >= 0 || room.column[tile.height - 1] >= 0;
  bool exact;
  if (tile.walls.data) {
    exact = sweep_under<Lane, Rules::walled>(tile, window, room);
  } else if (window.is_plain() && all_have_routes) {
    exact = sweep_under<Lane, Rules::plain>(tile, window, room);
  } else {
    exact = sweep_under<Lane, Rules::bounded>(tile, window, room);
  }
  if (!exact) return false;

  window.to_needs(room.row(), tile.width, bottom);
  window.to_needs(room.column, tile.height, right);
  return true;
}

bool sweep(const dg_tile* tile, int64_t* bottom, int64_t* right, void* workspace) {
  return sweep_in<int32_t>(*tile, bottom, right, workspace) ||
         sweep_in<int64_t>(*tile, bottom, right, workspace);
}

}  // namespace
