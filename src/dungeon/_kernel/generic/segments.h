// Sweeps a tall thin tile, with a segment of its rows in each lane.
//
// Such a tile has no long anti-diagonal for a strip to take. So a span of its rows is cut into
// as many segments as there are lanes, and those go up one column side by side. Each must start
// from the need on which the segment below it will end. That is guessed first, and the column
// is accepted only if every guess proves right. docs/algorithm.md has the reasoning.
//
// It builds on step.h and band.h. To those, the segments look like a stack of small grids.

// The hardware does not prefetch a stream for each lane. So while one column is swept, an equal
// share of the memory that is wanted next is fetched, a little with each step.
template <class Lane>
class Share {
 public:
  Share() = default;

  // The share of column j, in a span of `steps` and `width` whose first value is at `corner`.
  // The strides are in bytes.
  DG_INLINE Share(uintptr_t corner, ptrdiff_t down, ptrdiff_t across, ptrdiff_t steps,
                  ptrdiff_t width, ptrdiff_t j) {
    const bool runs_down = width == 1 || std::abs(down) < std::abs(across);
    const ptrdiff_t per_step = runs_down ? breadth<Lane> * down : breadth<Lane> * down / width;
    first = corner + uintptr_t(j * (runs_down ? across : steps * per_step));
    // Memory that is mostly gaps is not worth fetching.
    if (std::abs(per_step) <= 2 * lines * cache_line) stride = uintptr_t(per_step / lines);
  }

  DG_INLINE void fetch_some() {
    DG_UNROLL for (int line = 0; line < lines; line++, first += stride) {
      DG_PREFETCH(first, true);
    }
  }

 private:
  static constexpr ptrdiff_t lines = breadth<Lane> * sizeof(int64_t) / cache_line;
  uintptr_t first = uintptr_t(&lines), stride = 0;  // With nothing to fetch, it stays put.
};

// The values of one plane in a span: one for each step of the segments and each column.
template <class Lane>
class SpanOfPlane {
 public:
  ptrdiff_t per_step = 0;  // How far apart the values of one column lie.

  void open(const dg_plane& of, ptrdiff_t columns, Across<Lane>* room,
            GridCopies<Lane>& spare) {
    plane = of.data && columns ? of : dg_plane{};
    width = columns;
    place = room;
    copies = &spare;
    length = 0;
    // A band loads along its rows. If the columns run along memory, it gets the plane
    // transposed.
    down = plane.row_stride;
    across = plane.column_stride;
    is_transposed = down && (std::abs(down) < std::abs(across) || !across || columns == 1);
    if (is_transposed) std::swap(plane.row_stride, plane.column_stride);
  }

  // The span begins at row `top`, and each segment has `steps` rows.
  DG_NOINLINE void load(ptrdiff_t top, ptrdiff_t steps) {
    if (steps != length) {
      length = steps;
      plane.layer_stride = steps * down;
      band.open(plane, nullptr, 0, place, *copies);
    }
    if (down && plane.readable_end - plane.readable_begin > 1 << 22) bring_to_cache(top);
    if (is_transposed) {
      band.load({0, breadth<Lane>, 0, top, width, steps});
    } else {
      band.load({0, breadth<Lane>, top, 0, steps, width});
    }
    per_step = is_transposed ? band.column_step : band.row_step;
    per_column = is_transposed ? band.row_step : band.column_step;
    next_span = uintptr_t(plane.data) + uintptr_t((top - steps * breadth<Lane>)*down);
  }

  DG_INLINE const Across<Lane>* column(ptrdiff_t j) { return band.cells() + j * per_column; }

  DG_INLINE Share<Lane> share_of_next(ptrdiff_t j) const {
    if (!plane.data || j >= width) return {};
    return {next_span, down, across, length, width, j};
  }

 private:
  // A processor may ignore prefetches when it has too many. What it then lacks of a large plane
  // arrives far sooner if it is read in order than if it is read lane by lane.
  DG_INLINE void bring_to_cache(ptrdiff_t top) const {
    const ptrdiff_t rows_per_line = std::max<ptrdiff_t>(cache_line / std::abs(down), 1);
    for (ptrdiff_t j = is_transposed ? width - 1 : 0; j >= 0; j--) {
      const volatile char* const first = plane.data + top * down + j * across;
      DG_UNROLL_BY(4)
      for (ptrdiff_t i = length * breadth<Lane> - 1; i >= 0; i -= rows_per_line) {
        (void)first[i * down];
      }
    }
  }

  dg_plane plane;
  ptrdiff_t down, across;  // The strides of the plane as it was given.
  Band<Lane> band;
  Across<Lane>* place;
  GridCopies<Lane>* copies;
  ptrdiff_t width, length, per_column = 0;
  uintptr_t next_span;
  bool is_transposed;
};

template <class Lane>
class Segments {
  using L = Lanes<Lane>;
  using Unsigned = std::make_unsigned_t<Lane>;

 public:
  using Function = bool (*)(Segments&);
  // The most rows of a segment. With 128, the segments would lie a power of two apart in
  // memory, and crowd one set of the cache.
  static constexpr ptrdiff_t longest = 124;
  static_assert(longest <= band_length, "a column of a segment must fit in a band");

  Lane below[DG_WIDEST_THIN];  // The needs under the next span.

  // `room` is for the planes that are present, and for a table.
  Segments(const dg_tile& of, Rules heeded, const Window<Lane>& in, Across<Lane>* room)
      : tile(of), rules(heeded), window(in) {
    const dg_grid& grid = tile.grid;
    for (int p = 0; p < DG_PLANES; p++) {
      planes[p].open(grid.planes[p], grid.width - (p == DG_RIGHT), room, copies);
      room += 2 * block_length + (grid.planes[p].data ? DG_SPAN_CELLS : 1);
    }
    table_needs = room + block_length;
  }

  // Sweeps the span from row `first`, whose segments have `steps` rows each. Returns whether
  // that was exact. If not, `below` is unchanged.
  bool sweep(ptrdiff_t first, ptrdiff_t steps) {
    top = first;
    length = steps;
    return under<Segments>(rules)(*this);
  }

  template <Rules heeded>
  static bool run(Segments& self) {
    using AnyStep = Step<Lane, heeded>;
    const dg_tile& tile = self.tile;
    for (int p = AnyStep::first_plane; p <= AnyStep::last_plane; p++) {
      self.planes[p].load(self.top, self.length);
    }
    const dg_doors exits = self.doors_in_span(tile.exits);
    const dg_doors entrances = self.doors_in_span(tile.entrances);
    const Lane outside = tile.exits_right ? self.window.goal() : closed<AnyStep>(-1);
    for (ptrdiff_t k = 0; k < self.length; k++) self.needs[k].fill(outside);

    AnyStep step;
    step.start(L::splat(self.window.lowest));
    Lane above[DG_WIDEST_THIN];
    for (ptrdiff_t j = tile.grid.width - 1; j >= 0; j--) {
      self.look_right(step, j);
      self.open_exits(exits, j);
      const Column column = self.guess_starts(step, j);
      const bool are_right = tile.choices.bits ? self.template climb<true>(step, column, j)
                                               : self.template climb<false>(step, column, j);
      if (!are_right) return false;
      above[j] = self.starts[0];
      if (tile.choices.bits) self.note(exits, j, self.after);
      self.note(entrances, j, self.needs);
      if (tile.table.data) self.keep_for_table(j);
    }
    const Vector highest = L::splat(self.window.highest);
    if (!step.is_exact(highest, L::splat(self.window.too_low()), tile.grid)) return false;

    std::copy_n(above, tile.grid.width, self.below);
    if (tile.table.data) self.write_table();
    if (tile.choices.bits) self.place_choices();
    if (tile.best_left) self.find_best_left();
    return true;
  }

 private:
  // What the steps up one column read, beside `needs` and `blocked`.
  struct Column {
    const Across<Lane>*gains, *downs;
    ptrdiff_t per_gain, per_down;
  };

  // The plain step has no mark for no route. With moves, the highest lane stands for it.
  template <class AnyStep>
  static DG_INLINE Lane closed(Lane need) {
    return AnyStep::is_plain && AnyStep::has_moves && need < 0 ? Window<Lane>::top_lane : need;
  }

  // `needs` holds those of the column right of j, and receives what the move there needs.
  template <class AnyStep>
  DG_INLINE void look_right(AnyStep& noted, ptrdiff_t j) {
    constexpr bool has_walls = AnyStep::has_walls;
    if (!AnyStep::has_moves || j == tile.grid.width - 1) return;
    const Across<Lane>* const walls = has_walls ? planes[DG_WALLS].column(j) : nullptr;
    const Across<Lane>* const rights = planes[DG_RIGHT].column(j);
    const ptrdiff_t per_wall = planes[DG_WALLS].per_step, per_right = planes[DG_RIGHT].per_step;
    AnyStep step = noted;  // A copy can stay in registers.
    DG_UNROLL_BY(1) for (ptrdiff_t k = 0, steps = length; k < steps; k++) {
      DG_UNROLL for (int v = 0; v < depth; v++) {
        const Vector wall =
            has_walls ? step.blocked_by(walls[k * per_wall].get(v)) : L::splat(0);
        const Vector need = needs[k].get(v), move = rights[k * per_right].get(v);
        needs[k].set(
            v, step.before_move(need, step.template cut_move<has_walls>(move, need, wall)));
      }
    }
    noted = step;
  }

  // What step k finds in one vector of a column.
  struct Cells {
    Vector beside, gain, down, wall;
  };

  template <class AnyStep>
  DG_INLINE Cells cells_at(const Column& column, ptrdiff_t k, int v) const {
    const Vector zero = L::splat(0);
    return {needs[k].get(v), column.gains[k * column.per_gain].get(v),
            AnyStep::has_moves ? column.downs[k * column.per_down].get(v) : zero,
            AnyStep::has_walls ? blocked[k].get(v) : zero};
  }

  // What the move down needs, given the need of the cell below.
  template <class AnyStep>
  static DG_INLINE Vector going_down(AnyStep& step, Vector need, const Cells& cells) {
    if constexpr (!AnyStep::has_moves) return need;
    constexpr bool has_walls = AnyStep::has_walls;
    return step.before_move(need,
                            step.template cut_move<has_walls>(cells.down, need, cells.wall));
  }

  // The need of a cell, given that of the cell below.
  template <class AnyStep>
  static DG_INLINE Vector one_up(AnyStep& step, Vector need, const Cells& cells) {
    constexpr bool has_walls = AnyStep::has_walls;
    const Vector down = going_down(step, need, cells);
    const Vector better = step.template better_move<has_walls>(down, cells.beside, cells.wall);
    return step.template before<has_walls>(better, cells.gain, cells.wall);
  }

  // Fills `starts` with the likely need under each segment of column j. On the way, it turns
  // the column's gains and walls into what a step takes, which costs nothing while the needs
  // wait for one another.
  //
  // A segment that starts from x ends on x less the sum of its gains. But it ends no lower than
  // it would from the lowest start, and no higher than it would from no route. If x passes the
  // cap on the way, it ends as it would from no route. `dip`, the lowest partial sum, shows
  // when that is.
  template <class AnyStep>
  DG_INLINE Column guess_starts(AnyStep& noted, ptrdiff_t j) {
    constexpr bool has_walls = AnyStep::has_walls;
    Column column = {planes[DG_CELLS].column(j), nullptr, planes[DG_CELLS].per_step, 0};
    if constexpr (AnyStep::has_moves) {
      column.downs = planes[DG_DOWN].column(j);
      column.per_down = planes[DG_DOWN].per_step;
    }
    const Across<Lane>* const walls = has_walls ? planes[DG_WALLS].column(j) : nullptr;
    const ptrdiff_t per_wall = planes[DG_WALLS].per_step;
    AnyStep reader = noted;  // A copy can stay in registers.
    AnyStep step = noted;    // What this one notes is never looked at.
    Vector low[depth], high[depth], sum[depth], dip[depth];
    DG_UNROLL for (int v = 0; v < depth; v++) {
      low[v] = L::splat(window.lowest);
      high[v] = L::splat(AnyStep::is_plain ? window.highest : Lane(-1));
      sum[v] = dip[v] = L::splat(0);
    }
    DG_UNROLL_BY(1) for (ptrdiff_t k = length - 1; k >= 0; k--) {
      DG_UNROLL for (int v = 0; v < depth; v++) {
        if constexpr (has_walls)
          blocked[k].set(v, reader.blocked_by(walls[k * per_wall].get(v)));
        Cells cells = cells_at<AnyStep>(column, k, v);
        if constexpr (!AnyStep::is_plain) {
          cells.gain = reader.template cut<has_walls>(cells.gain, cells.wall);
          gains[k].set(v, cells.gain);
        }
        low[v] = one_up(step, low[v], cells);
        high[v] = one_up(step, high[v], cells);
        if constexpr (AnyStep::has_moves) {
          sum[v] = L::add(sum[v], cells.down);
          dip[v] = L::min(dip[v], sum[v]);
        }
        sum[v] = L::add(sum[v], cells.gain);
        dip[v] = L::min(dip[v], sum[v]);
      }
    }

    noted = reader;
    if constexpr (!AnyStep::is_plain) {
      column.gains = gains;
      column.per_gain = 1;
    }

    Across<Lane> lows, highs, sums, most;
    DG_UNROLL for (int v = 0; v < depth; v++) {
      lows.set(v, low[v]);
      highs.set(v, high[v]);
      sums.set(v, sum[v]);
      // This is the highest start that keeps within the window.
      if constexpr (!AnyStep::is_plain) most.set(v, L::add(L::splat(window.highest), dip[v]));
    }
    Lane start = starts[breadth<Lane>] = closed<AnyStep>(below[j]);
    DG_UNROLL_BY(4) for (int s = breadth<Lane> - 1; s >= 0; s--) {
      const Lane shifted = Lane(Unsigned(start) - Unsigned(sums.at[s]));
      const Unsigned end =
          std::min(Unsigned(std::max(shifted, lows.at[s])), Unsigned(highs.at[s]));
      const bool is_lost = AnyStep::is_plain
                               ? start < 0
                               : (lows.at[s] < 0) | (Unsigned(start) > Unsigned(most.at[s]));
      starts[s] = start = is_lost ? highs.at[s] : Lane(end);
    }
    return column;
  }

  // Sweeps every segment of column j from its start, into `needs`. Returns whether each ended
  // on the start that was guessed for the next.
  template <bool notes_choices, class AnyStep>
  DG_INLINE bool climb(AnyStep& noted, const Column column, ptrdiff_t j) {
    constexpr bool has_walls = AnyStep::has_walls;
    AnyStep step = noted;  // A copy can stay in registers.
    Vector need[depth];
    DG_UNROLL for (int v = 0; v < depth; v++) need[v] = load(starts + 1 + v * lanes<Lane>);
    // At an exit on the side, a tie ends the route. So the way right is tested there even if
    // down is preferred, and the bit is then inverted.
    const bool is_side = tile.exits_right && j == tile.grid.width - 1;
    const auto tests_right =
        L::greater(L::splat(tile.choices.prefers_right || is_side), L::splat(0));
    const Vector expected = L::splat(is_side && !tile.choices.prefers_right ? 0 : -1);
    uint8_t* const bits =
        notes_choices ? first_choices() + j * length * (breadth<Lane> / 8) : nullptr;
    const bool has_table = tile.table.data;
    Share<Lane> shares[DG_PLANES], entries = share_of_table(j);
    DG_UNROLL for (int p = AnyStep::first_plane; p <= AnyStep::last_plane; p++) {
      shares[p] = planes[p].share_of_next(j);
    }

    DG_UNROLL_BY(1) for (ptrdiff_t k = length - 1; k >= 0; k--) {
      DG_UNROLL for (int p = AnyStep::first_plane; p <= AnyStep::last_plane; p++) {
        shares[p].fetch_some();
      }
      if (has_table) entries.fetch_some();
      DG_UNROLL for (int v = 0; v < depth; v++) {
        const Cells cells = cells_at<AnyStep>(column, k, v);
        if constexpr (notes_choices) {
          const Vector down = going_down(step, need[v], cells);
          const Vector better =
              step.template better_move<has_walls>(down, cells.beside, cells.wall);
          const Vector tested = L::where(tests_right, cells.beside, down);
          const auto is_best =
              L::equal(better, step.template raised<false>(tested, cells.wall));
          note_choices<Lane>(L::equal(L::where(is_best, L::splat(-1), L::splat(0)), expected),
                             bits, k, v);
          after[k].set(v, better);
        }
        need[v] = one_up(step, need[v], cells);
        needs[k].set(v, need[v]);
      }
    }
    noted = step;

    // Any negative lane is no route, so all of those are made one value before they are
    // compared.
    const Vector no_route = L::splat(unfit<Lane>);
    Vector wrong = L::splat(0);
    DG_UNROLL for (int v = 0; v < depth; v++) {
      const Vector ended = L::min_unsigned(need[v], no_route);
      const Vector guessed = L::min_unsigned(load(starts + v * lanes<Lane>), no_route);
      wrong = bit_or(wrong, bit_xor(ended, guessed));
    }
    return !any_bit(wrong);
  }

  DG_INLINE dg_doors doors_in_span(dg_doors doors) const {
    if (!doors.count) return doors;
    const ptrdiff_t first = dg_find_door(doors, tile.top + top, 0);
    const ptrdiff_t end = dg_find_door(doors, tile.top + top + length * breadth<Lane>, 0);
    return {doors.at + first, end - first};
  }

  // Calls `visit` with each door in column j, and with its lane in `steps`.
  template <class Visitor>
  DG_INLINE void each_door(dg_doors doors, ptrdiff_t j, Across<Lane>* steps, Visitor visit) {
    for (dg_door* door = doors.at; door != doors.at + doors.count; door++) {
      if (door->column != tile.left + j) continue;
      const uint32_t row = uint32_t(door->row - tile.top - top), rows = uint32_t(length);
      visit(*door, steps[row % rows].at[row / rows]);
    }
  }

  // To leave by an exit is like a move right that needs the goal.
  DG_INLINE void open_exits(dg_doors exits, ptrdiff_t j) {
    each_door(exits, j, needs, [&](dg_door&, Lane& beside) {
      beside = Lane(std::min(Unsigned(beside), Unsigned(window.goal())));
    });
  }

  DG_INLINE void note(dg_doors doors, ptrdiff_t j, Across<Lane>* steps) {
    each_door(doors, j, steps,
              [&](dg_door& door, Lane need) { door.need = window.to_need(need); });
  }

  uint8_t* first_choices() const {
    return tile.choices.bits + (top + DG_TALLEST_STRIP) * tile.choices.pitch;
  }

  DG_NOINLINE void place_choices() const {
    const int32_t first = int32_t(8 * (first_choices() - tile.choices.bits));
    const int32_t steps = int32_t(length);
    dg_row_bits* row = tile.choices.rows + top;
    for (int32_t s = 0; s < breadth<Lane>; s++) {
      for (int32_t k = 0; k < steps; k++) {
        *row++ = {first + k * breadth<Lane> + s, steps * breadth<Lane>};
      }
    }
  }

  bool table_runs_down() const { return std::abs(tile.table.row_step) == 1; }

  DG_INLINE Share<Lane> share_of_table(ptrdiff_t j) const {
    const dg_table& table = tile.table;
    if (!table.data) return {};
    const uintptr_t corner = uintptr_t(table.data + top * table.row_step);
    return {corner, 8 * table.row_step, 8 * table.column_step, length, tile.grid.width, j};
  }

  // The needs are kept in the order in which they lie in the table.
  DG_NOINLINE void keep_for_table(ptrdiff_t j) {
    const ptrdiff_t step = table_runs_down() ? 1 : tile.grid.width;
    Across<Lane>* const first = table_needs + (table_runs_down() ? j * length : j);
    for (ptrdiff_t k = 0, steps = length; k < steps; k++) {
      DG_UNROLL for (int v = 0; v < depth; v++) first[k * step].set(v, needs[k].get(v));
    }
  }

  DG_NOINLINE void write_table() {
    dg_table table = tile.table;
    table.data += top * table.row_step;
    table.layer_step = length * table.row_step;
    const uint64_t base = table.is_negated ? 0 - uint64_t(window.base) : uint64_t(window.base);
    int64_t origins[breadth<Lane>];
    std::fill_n(origins, breadth<Lane>, int64_t(uint64_t(table.offset) + base));
    ptrdiff_t height = length, width = tile.grid.width;
    if (table_runs_down()) {
      std::swap(table.row_step, table.column_step);
      std::swap(height, width);
    }
    for (ptrdiff_t i = 0, rows = band_length / width; i < height; i += rows) {
      const Region region = {0, breadth<Lane>, i, 0, std::min(rows, height - i), width};
      write_tables(table, origins, region, table_needs + i * width);
    }
  }

  // `needs` holds the first column. The spans come from the bottom up.
  DG_NOINLINE void find_best_left() {
    Across<Lane> least = needs[0];
    for (ptrdiff_t k = 1; k < length; k++) {
      DG_UNROLL for (int v = 0; v < depth; v++) {
        least.set(v, L::min_unsigned(least.get(v), needs[k].get(v)));
      }
    }
    const ptrdiff_t s = best_among(breadth<Lane>, [&](ptrdiff_t at) { return least.at[at]; });
    const ptrdiff_t k = best_among(length, [&](ptrdiff_t at) { return needs[at].at[s]; });
    const dg_door door = {tile.top + top + s * length + k, tile.left,
                          window.to_need(least.at[s])};
    dg_offer_best_left(&tile, door);
  }

  template <class Get>
  DG_INLINE ptrdiff_t best_among(ptrdiff_t count, Get need_at) const {
    ptrdiff_t best = 0;
    for (ptrdiff_t at = 1; at < count; at++) {
      const Unsigned need = Unsigned(need_at(at)), least = Unsigned(need_at(best));
      if (need < least || (need == least && tile.ties_go_down)) best = at;
    }
    return best;
  }

  const dg_tile& tile;
  const Rules rules;
  const Window<Lane> window;
  ptrdiff_t top, length;  // The span's first row, and the rows of each segment.
  // For each step up a column: its needs, and before that those of the way right; its gains and
  // walls as the step takes them; and for a route, what is needed after its cells.
  Across<Lane> needs[longest], gains[longest], blocked[longest], after[longest];
  // Segment s starts from `starts[s + 1]`, and should end on `starts[s]`.
  Lane starts[breadth<Lane> + 1];
  SpanOfPlane<Lane> planes[DG_PLANES];
  GridCopies<Lane> copies;
  Across<Lane>* table_needs;
};
