// Sweeps a tile, strip by strip or span by span, in the narrowest lanes that prove to be exact.
// It builds on sweeper.h, narrow.h and segments.h.

// Some need from the borders of the rows above `bottom`. Those near it will be similar.
DG_INLINE int64_t typical_need(const dg_tile& tile, ptrdiff_t bottom) {
  if (!tile.row) return 0;
  const dg_wide* right = tile.column ? tile.column + bottom - 1 : nullptr;
  const dg_wide* typical = tile.row + tile.grid.width - 1;
  if (right && typical->high == DG_NO_ROUTE) typical = right;
  for (ptrdiff_t j = tile.grid.width - 1; j >= 0 && typical->high == DG_NO_ROUTE; j--) {
    typical = tile.row + j;
  }
  for (ptrdiff_t i = bottom - 1; right && i >= 0 && typical->high == DG_NO_ROUTE; i--) {
    typical = tile.column + i;
  }
  return typical->high == DG_NO_ROUTE ? 0 : dg_narrow(*typical);
}

// Whether no cell lacks a route, as long as there is no wall and the cap is out of reach.
DG_INLINE bool has_every_route(const dg_tile& tile, ptrdiff_t bottom) {
  const dg_grid& grid = tile.grid;
  const bool goes_down = !tile.row || tile.row[grid.width - 1].high != DG_NO_ROUTE;
  const bool goes_right = tile.column && tile.column[bottom - 1].high != DG_NO_ROUTE;
  if (tile.exits.count || !(goes_down || goes_right)) return false;
  if (!dg_has_moves(&grid)) return true;
  // The plain step has no mark for no route, and holds a very high need in its place. The gain
  // of a move could lower that need until it looked real, so no move may lead there.
  const bool has_cap = grid.high.high < DG_WIDE_LIMIT,
             has_below = grid.goes_on_down || bottom < grid.height;
  return !has_cap && !tile.choices.bits && (goes_down || !has_below) &&
         (goes_right || !grid.goes_on_right);
}

// The rules and the window for the rows above `bottom`.
template <class Lane>
DG_INLINE std::pair<Rules, Window<Lane>> plan_lanes(const dg_tile& tile, ptrdiff_t bottom) {
  const int64_t low = dg_narrow(tile.grid.low), high = dg_narrow(tile.grid.high);
  const int64_t typical = typical_need(tile, bottom);
  const bool may_be_plain =
      has_every_route(tile, bottom) && Window<Lane>::suits_plain(low, high, typical);
  const Rules rules = rules_for(tile.grid, may_be_plain);
  return {rules, Window<Lane>(rules, low, high, typical)};
}

// Returns whether the needs below the tile, and that of any exit, are in the window.
template <class Lane>
DG_INLINE bool start_row(const dg_tile& tile, const Window<Lane>& window, Lane* row) {
  const ptrdiff_t width = tile.grid.width;
  if ((tile.exits.count || tile.exits_right) && !window.holds_goal()) return false;
  if (tile.row) return window.to_lanes(tile.row, width, row);
  for (ptrdiff_t j = 0; j < width; j += lanes<Lane>) store(row + j, Lanes<Lane>::splat(-1));
  row[width - 1] = window.goal();
  return true;
}

// Sweeps strips upwards from row `bottom`, in lanes of one width, until one overflows or it
// has passed row `limit`. Returns the row that it reached.
template <class Lane>
DG_NOINLINE ptrdiff_t climb(const dg_tile& tile, ptrdiff_t bottom, ptrdiff_t limit,
                            void* room) {
  const auto [rules, window] = plan_lanes<Lane>(tile, bottom);
  const ptrdiff_t width = tile.grid.width;
  Lane* below = static_cast<Lane*>(room) + DG_SCRATCH_BYTES / sizeof(Lane) + DG_TALLEST_STRIP;
  Lane* top = below + width + 2 * DG_TALLEST_STRIP;
  for (Lane* row : {below, top}) {  // Idle lanes read these margins.
    std::memset(row - breadth<Lane>, 0, breadth<Lane> * sizeof(Lane));
  }
  if (!start_row(tile, window, below)) return bottom;
  auto& sweeper = *new (place_in<Sweeper<Lane>>(room))
                      Sweeper<Lane>(tile, rules, window, top + width + DG_TALLEST_STRIP);
  const bool may_narrow =
      sizeof(Lane) == 4 && rules == Rules::plain && suits_narrow_lanes(tile);

  while (bottom > limit) {
    const bool is_narrow = may_narrow && bottom >= narrow_height;
    const ptrdiff_t height =
        is_narrow ? narrow_height : std::min<ptrdiff_t>(bottom, breadth<Lane>);
    const Strip strip = {bottom - height, height, 0, width};
    Lane column[narrow_height];
    if (!tile.column) {
      std::memset(column, 0xff, sizeof column);
    } else if (!window.to_lanes(tile.column + strip.top, height, column)) {
      break;
    }
    if constexpr (sizeof(Lane) == 4) {
      if (is_narrow && !sweep_mixed(sweeper, strip, below, top, column)) break;
    }
    if (!is_narrow && !sweeper.sweep(strip, below, top, column)) break;
    if (tile.column) window.to_needs(column, height, tile.column + strip.top);
    std::swap(below, top);
    bottom = strip.top;
  }

  window.to_needs(below, tile.row ? width : 1, tile.row ? tile.row : tile.first);
  // With no borders there is nowhere to keep partial work.
  return tile.row || bottom == 0 ? bottom : tile.grid.height;
}

// Sweeps upwards for as long as lanes are exact, and returns how many rows are left.
ptrdiff_t sweep_in_lanes(const dg_tile& tile, void* room) {
  // After this many rows in 64 bits, 32 get another try.
  constexpr ptrdiff_t rows_in_64_bits = 256;
  ptrdiff_t bottom = tile.grid.height;
  while (bottom > 0) {
    const ptrdiff_t limit = tile.row ? std::max<ptrdiff_t>(bottom - rows_in_64_bits, 0) : 0;
    ptrdiff_t reached = climb<int32_t>(tile, bottom, 0, room);
    if (reached == bottom) reached = climb<int64_t>(tile, bottom, limit, room);
    if (reached == bottom) break;
    bottom = reached;
  }
  return bottom;
}

// Sweeps spans of a thin tile upwards from row `bottom`, until one is not exact. Returns the
// row that it reached. `bottom` must be a multiple of `breadth<Lane>`.
template <class Lane>
DG_NOINLINE ptrdiff_t climb_in_segments(const dg_tile& tile, ptrdiff_t bottom, void* room) {
  using AnySegments = Segments<Lane>;
  const auto [rules, window] = plan_lanes<Lane>(tile, bottom);
  char* const place = static_cast<char*>(place_in<AnySegments, DG_SPAN_SCRATCH_BYTES>(room));
  auto* const spans = reinterpret_cast<Across<Lane>*>(place + sizeof(AnySegments));
  auto& segments = *new (place) AnySegments(tile, rules, window, spans);
  if (!start_row(tile, window, segments.below)) return bottom;

  const ptrdiff_t width = tile.grid.width;
  const ptrdiff_t longest = std::min(AnySegments::longest, DG_SPAN_CELLS / width);
  while (bottom > 0) {
    // The spans are all about as long, so that none is very short.
    const ptrdiff_t steps_left = bottom / breadth<Lane>;
    const ptrdiff_t spans_left = (steps_left - 1) / longest + 1;
    const ptrdiff_t steps = (steps_left - 1) / spans_left + 1;
    const ptrdiff_t top = bottom - steps * breadth<Lane>;
    if (!segments.sweep(top, steps)) break;
    dg_count(tile.tally, DG_SEGMENTS, (bottom - top) * width);
    bottom = top;
  }
  window.to_needs(segments.below, width, tile.row);
  return bottom;
}

// Scalar code takes the last few rows, which do not fill a span, and all that the lanes leave.
DG_NOINLINE dg_outcome sweep_long_and_thin(dg_tile tile, void* room) {
  const dg_grid& grid = tile.grid;
  dg_wide own_row[DG_WIDEST_THIN];
  const bool has_borders = tile.row;
  if (!has_borders) {
    std::fill_n(own_row, grid.width - 1, dg_halves(DG_NO_ROUTE, 0));
    own_row[grid.width - 1] = dg_widen(0);
    tile.row = own_row;
  }
  // A span needs a move down from each of its rows, and the grid's last row has none.
  const ptrdiff_t rows = grid.height - (dg_has_moves(&grid) && !grid.goes_on_down);
  ptrdiff_t bottom = rows - rows % breadth<int32_t>;
  dg_outcome outcome = DG_DONE;
  if (bottom < grid.height) outcome = dg_sweep_rows(&tile, bottom, grid.height, room);
  if (outcome == DG_DONE) bottom = climb_in_segments<int32_t>(tile, bottom, room);
  if (outcome == DG_DONE && bottom > 0) bottom = climb_in_segments<int64_t>(tile, bottom, room);
  if (outcome == DG_DONE && bottom > 0) outcome = dg_sweep_rows(&tile, 0, bottom, room);
  if (!has_borders) *tile.first = own_row[0];
  return outcome;
}

// Where even 64-bit lanes overflow, scalar code takes one strip, and the lanes go on above it.
dg_outcome sweep(const dg_tile* tile, void* room) {
  const dg_grid& grid = tile->grid;
  const bool has_wide_table = tile->table.data && tile->table.is_wide;
  if (dg_is_long_and_thin(grid.height, grid.width) && !tile->column && !grid.goes_on_right &&
      !has_wide_table) {
    return sweep_long_and_thin(*tile, room);
  }
  if (dg_is_tiny(&grid) || dg_is_thin(&grid, grid.height, grid.width) || tile->exits_right ||
      tile->best_left || has_wide_table) {
    return dg_sweep_rows(tile, 0, grid.height, room);
  }
  for (dg_tile rest; const ptrdiff_t bottom = sweep_in_lanes(*tile, room); tile = &rest) {
    const ptrdiff_t top = tile->row ? std::max<ptrdiff_t>(bottom - DG_TALLEST_STRIP, 0) : 0;
    const dg_outcome outcome = dg_sweep_rows(tile, top, bottom, room);
    if (outcome != DG_DONE || top == 0) return outcome;
    rest = *tile;
    rest.grid.height = top;
    rest.grid.goes_on_down = true;
  }
  return DG_DONE;
}
