// Sweeps one strip from end to end, and passes on what is wanted of it: needs at doors, a
// table, or the choices of a route.
// It builds on strip.h, table.h and doors.h.

template <class Lane>
struct Sweeper {
  const dg_tile& tile;
  const Rules rules;
  const Window<Lane> window;
  uint32_t* door_room;  // for the entrances of each diagonal, and for its exits
  RunCopies copies;
  Feed<Lane> feeds[DG_PLANES];
  Block<Lane> needs, exits;
  TableRows<Lane> table;

  Sweeper(const dg_tile& of, Rules heeded, const Window<Lane>& in, void* room)
      : tile(of),
        rules(heeded),
        window(in),
        door_room(static_cast<uint32_t*>(room)),
        feeds{{of.grid.planes[DG_WALLS], copies},
              {of.grid.planes[DG_CELLS], copies},
              {of.grid.planes[DG_RIGHT], copies},
              {of.grid.planes[DG_DOWN], copies}} {
    for (int p = DG_RIGHT; has_moves(rules) && p < DG_PLANES; p++) {
      if (!tile.grid.planes[p].data) std::memset(feeds[p].block, 0, sizeof(Block<Lane>));
    }
  }

  // Given the needs `below` the strip, it writes those of its `top` row. The two have spare
  // lanes at both ends, and may be the same memory. `column` holds the needs right of the
  // strip, and receives those of its left column. Returns whether nothing overflowed.
  bool sweep(const Strip& strip, const Lane* below, Lane* top, Lane* column) {
    const bool is_short = strip.vectors<Lane>() < depth;
    const auto run =
        is_short ? under<Pass<fewest_vectors<Lane>>>(rules) : under<Pass<depth>>(rules);
    dg_count(tile.tally, sizeof(Lane) == 4 ? DG_STRIPS_32 : DG_STRIPS_64,
             strip.height * strip.width);
    return run(*this, strip, below + strip.left, top + strip.left, column);
  }

 private:
  DG_INLINE void aim(int p, const Strip& strip) {
    const dg_grid& grid = tile.grid;
    const ptrdiff_t rows = grid.height - (p == DG_DOWN && !grid.goes_on_down);
    const ptrdiff_t columns = grid.width - (p == DG_RIGHT && !grid.goes_on_right);
    feeds[p].aim(strip.runs_of<Lane>(grid.planes[p], rows, columns));
    feeds[p].ahead = Lookahead::above(grid.planes[p], grid, strip.top, breadth<Lane>);
  }

  // Returns where the choices of the strip's first diagonal go.
  DG_NOINLINE uint8_t* place_choices(const Strip& strip) const {
    constexpr int32_t step = breadth<Lane>;
    const int vectors = strip.vectors<Lane>();
    const ptrdiff_t end = (strip.top + strip.height + DG_TALLEST_STRIP) * tile.choices.pitch;
    const ptrdiff_t begin = end - strip.diagonals() * step / 8;
    const ptrdiff_t skipped = strip.skipped<Lane>();
    for (ptrdiff_t r = 0; r < strip.height; r++) {
      const ptrdiff_t first = 8 * begin + r * step + slot<Lane>(r + skipped, vectors);
      tile.choices.rows[strip.top + r] = {int32_t(first), step};
    }
    return tile.choices.bits + begin;
  }

  // The sweep itself, compiled for each count of vectors and each set of rules.
  template <int vectors>
  struct Pass {
    using Function = bool (*)(Sweeper&, const Strip&, const Lane*, Lane*, Lane*);

    template <Rules heeded>
    static bool run(Sweeper& self, const Strip& given, const Lane* below, Lane* top,
                    Lane* column) {
      using AnyStep = Step<Lane, heeded>;
      using L = Lanes<Lane>;
      const Strip strip = given;
      const dg_tile& tile = self.tile;
      const ptrdiff_t skipped = strip.skipped<Lane>();
      const auto slot_of_row = [skipped](ptrdiff_t r) {
        return slot<Lane>(r + skipped, vectors);
      };
      DG_UNROLL for (int p = AnyStep::first_plane; p <= AnyStep::last_plane; p++) {
        if (tile.grid.planes[p].data) self.aim(p, strip);
      }
      StripDoors entrances(tile.entrances, tile, strip, self.door_room);
      StripDoors exits(tile.exits, tile, strip, self.door_room + strip.diagonals());
      uint8_t* choices = tile.choices.bits ? self.place_choices(strip) : nullptr;

      Diagonals<Lane, AnyStep, vectors> diagonals;
      diagonals.step.start(L::splat(self.window.lowest));
      diagonals.feeds = self.feeds;
      if constexpr (AnyStep::has_moves) diagonals.end_moves_at(strip, tile.grid);
      diagonals.origin = 0;
      diagonals.below = below - (strip.height - 1);
      diagonals.top = top;
      Lane front[vectors * lanes<Lane>];
      std::memset(front, 0xff, sizeof front);
      // A lane with no row is swept too, in full blocks. It must not seem to overflow.
      for (ptrdiff_t r = -skipped; r < 0 && AnyStep::is_plain; r++) front[slot_of_row(r)] = 0;
      if (tile.column || strip.width < tile.grid.width) {
        for (ptrdiff_t r = 0; r < strip.height; r++) front[slot_of_row(r)] = column[r];
      }
      DG_UNROLL for (int v = 0; v < vectors; v++) {
        const Vector needs = load(front + v * lanes<Lane>);
        // The highest need could tie with a real one, and lead a route off the grid.
        diagonals.front[v] = choices ? needs : AnyStep::without_no_route(needs);
      }

      Feed<Lane>& cells = self.feeds[DG_CELLS];
      // A short strip's first row is in no vector's first lane, so it is read from the block.
      const bool copies_top = skipped && (tile.row || strip.top);
      const bool keeps_needs = copies_top || tile.table.data;
      const ptrdiff_t full_start = strip.full_start(),
                      full_stop = strip.full_stop(AnyStep::has_moves);
      for (ptrdiff_t stop = strip.diagonals(); stop > 0;) {
        if constexpr (vectors == depth) {
          if (!skipped && !keeps_needs && !choices && stop <= full_stop) {
            const ptrdiff_t start =
                exits.clear_from(entrances.clear_from(full_start, stop), stop);
            if (start < stop) {
              diagonals.sweep_full(cells, start, stop);
              stop = start;
            }
          }
        }
        const Steps steps = Steps::before(stop);
        const bool has_exits = exits.lie_on(steps.start + steps.from, stop);
        const bool has_entrances = entrances.lie_on(steps.start + steps.from, stop);
        const bool is_full = stop <= full_stop && stop > full_start;
        stop = steps.start + steps.from;
        Across<Lane>* needs = keeps_needs || has_entrances ? self.needs : nullptr;
        if (has_exits) self.mark_exits(exits, steps, skipped, vectors);
        if (has_exits || choices) {
          uint8_t unwanted[block_length * breadth<Lane> / 8];
          const Notes<Lane> notes = {
              has_exits ? self.exits : nullptr,
              choices ? choices + steps.start * (breadth<Lane> / 8) : unwanted,
              tile.choices.prefers_right};
          if (is_full) {
            diagonals.template sweep_block<false, true>(strip, steps, cells, needs, notes);
          } else {
            diagonals.template sweep_block<true, true>(strip, steps, cells, needs, notes);
          }
        } else if (is_full) {
          diagonals.template sweep_block<false, false>(strip, steps, cells, needs, {});
        } else {
          diagonals.template sweep_block<true, false>(strip, steps, cells, needs, {});
        }
        if (copies_top) {
          DG_UNROLL_BY(1) for (ptrdiff_t k = steps.from; k < steps.to; k++) {
            top[steps.start + k] = self.needs[k].at[slot_of_row(0)];
          }
        }
        if (has_exits && choices) self.note(exits, steps, self.exits, skipped, vectors);
        if (has_entrances) self.note(entrances, steps, self.needs, skipped, vectors);
        if (tile.table.data) self.table.add(tile.table, self.window, given, steps, self.needs);
      }

      if (tile.column || strip.left || skipped) {
        DG_UNROLL for (int v = 0; v < vectors; v++) {
          store(front + v * lanes<Lane>, diagonals.front[v]);
        }
        top[0] = front[slot_of_row(0)];
        for (ptrdiff_t r = 0; r < strip.height && (tile.column || strip.left); r++)
          column[r] = front[slot_of_row(r)];
      }
      return diagonals.step.is_exact(L::splat(self.window.highest),
                                     L::splat(self.window.too_low()), tile.grid);
    }
  };

  DG_NOINLINE void mark_exits(const StripDoors& doors, Steps steps, ptrdiff_t skipped,
                              int vectors) {
    std::memset(exits, 0xff, sizeof exits);
    doors.each(steps, [&](ptrdiff_t k, int r) {
      exits[k].at[slot<Lane>(r + skipped, vectors)] = window.goal();
    });
  }

  DG_NOINLINE void note(StripDoors& doors, Steps steps, const Block<Lane>& from,
                        ptrdiff_t skipped, int vectors) const {
    doors.each(steps, [&](ptrdiff_t k, int r) {
      doors.take(r).need = window.to_need(from[k].at[slot<Lane>(r + skipped, vectors)]);
    });
  }
};
