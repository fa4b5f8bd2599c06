// Sweeps a tile, strip by strip, in the narrowest lanes that prove to be exact.
#pragma once

#include "doors.h"
#include "narrow.h"
#include "table.h"

namespace {

// A window around some need on the borders of the rows above `bottom`.
template <class Lane>
DG_INLINE Window<Lane> window_for(const dg_tile& tile, ptrdiff_t bottom) {
  if (!tile.row) return {tile.grid, 0, true};
  const dg_wide* right = tile.column ? tile.column + bottom - 1 : nullptr;
  const dg_wide* typical = tile.row + tile.grid.width - 1;
  if (right && typical->high == DG_NO_ROUTE) typical = right;
  // With no wall or cap, a way out of the last cell is a way out of every cell.
  const bool has_way_out = typical->high != DG_NO_ROUTE && !tile.exits.count;
  for (ptrdiff_t j = tile.grid.width - 1; j >= 0 && typical->high == DG_NO_ROUTE; j--) {
    typical = tile.row + j;
  }
  for (ptrdiff_t i = bottom - 1; right && i >= 0 && typical->high == DG_NO_ROUTE; i--) {
    typical = tile.column + i;
  }
  return {tile.grid, typical->high == DG_NO_ROUTE ? 0 : dg_narrow(*typical), has_way_out};
}

// The sweep of one tile in lanes of one width.
template <class Lane>
struct TileSweep {
  const dg_tile& tile;
  const Window<Lane> window;
  RunCopies copies;
  Feed<Lane> feeds[DG_PLANES];
  Block<Lane> needs, exits;
  TableRows<Lane> table;
  Lane *below, *top;  // The rows under the strip and at its top, with margins.
  Lane exit_lane;

  TileSweep(const dg_tile& of, ptrdiff_t bottom, void* room)
      : tile(of),
        window(window_for<Lane>(of, bottom)),
        feeds{{of.grid.planes[DG_WALLS], copies},
              {of.grid.planes[DG_CELLS], copies},
              {of.grid.planes[DG_RIGHT], copies},
              {of.grid.planes[DG_DOWN], copies}},
        below(static_cast<Lane*>(room) + DG_SCRATCH_BYTES / sizeof(Lane) + DG_TALLEST_STRIP),
        top(below + of.grid.width + 2 * DG_TALLEST_STRIP) {}

  // Sweeps up from row `bottom` to `limit` at most, and returns the row that it reached.
  ptrdiff_t climb(ptrdiff_t bottom, ptrdiff_t limit) {
    const dg_wide goal = dg_widen(0);
    if (tile.exits.count && !window.to_lanes(&goal, 1, &exit_lane)) return bottom;
    if (!tile.row) {
      for (ptrdiff_t j = 0; j < tile.grid.width; j += lanes<Lane>)
        store(below + j, Lanes<Lane>::splat(-1));
      below[tile.grid.width - 1] = Lane(-window.base);
    } else if (!window.to_lanes(tile.row, tile.grid.width, below)) {
      return bottom;
    }
    for (int p = DG_RIGHT; window.rules >= Rules::moving && p < DG_PLANES; p++) {
      if (!tile.grid.planes[p].data) feeds[p].block.fill(0);
    }
    const bool may_narrow = sizeof(Lane) == 4 && window.rules == Rules::plain &&
                            tile.grid.height >= narrow_height && suits_narrow_lanes(tile);
    while (bottom > limit) {
      const bool is_narrow = may_narrow && bottom >= narrow_height;
      const ptrdiff_t height =
          std::min<ptrdiff_t>(bottom, is_narrow ? narrow_height : breadth<Lane>);
      const Strip strip = {bottom - height, height, 0, tile.grid.width};
      Lane column[narrow_height];
      if (!tile.column) {
        std::memset(column, 0xff, sizeof column);
      } else if (!window.to_lanes(tile.column + strip.top, height, column)) {
        break;
      }
      if (!(is_narrow ? sweep_mixed(strip, column) : sweep_strip(strip, column))) break;
      for (ptrdiff_t r = 0; tile.column && r < height; r++) {
        tile.column[strip.top + r] = window.to_need(column[r]);
      }
      std::swap(below, top);
      bottom = strip.top;
    }
    if (!tile.row) {
      *tile.first = window.to_need(below[0]);
      return bottom ? tile.grid.height : 0;
    }
    const Window<Lane> local = window;
    const Lane* lanes_of_row = below;
    dg_wide* row = tile.row;
    for (ptrdiff_t j = 0, width = tile.grid.width; j < width; j++) {
      row[j] = local.to_need(lanes_of_row[j]);
    }
    return bottom;
  }

  // Turns `column` from the needs right of a strip into its own. Returns if that is exact.
  bool sweep_strip(const Strip& strip, Lane* column) {
    const auto run = strip.vectors<Lane>() == 1 ? under<Sweep<1>>(window.rules)
                                                : under<Sweep<depth>>(window.rules);
    return run(*this, strip, below + strip.left, top + strip.left, column);
  }

  // The same in 16-bit lanes, where it can be. Needs climb steeply toward a closed border,
  // so it is mostly the right end of a strip that takes 32 bits.
  bool sweep_mixed(Strip strip, Lane* column) {
    if constexpr (sizeof(Lane) == 4) {
      constexpr ptrdiff_t steep_columns = 256;
      const ptrdiff_t steep = sweep_narrow_strip(tile.grid, strip, below, top, column, copies);
      if (!steep) return true;
      const ptrdiff_t cut = std::max<ptrdiff_t>(steep - steep_columns, 0);
      if (!sweep_halves({strip.top, strip.height, cut, strip.width - cut}, column))
        return false;
      if (!cut) return true;
      Lane finished[narrow_height];  // Idle lanes write past the end of a strip.
      std::memcpy(finished, top + cut, sizeof finished);
      strip.width = cut;
      if (sweep_narrow_strip(tile.grid, strip, below, top, column, copies) &&
          !sweep_halves(strip, column))
        return false;
      std::memcpy(top + cut, finished, sizeof finished);
    }
    return true;
  }

  // The upper half reads and writes one row, which is safe since it reads further left.
  bool sweep_halves(const Strip& strip, Lane* column) {
    constexpr ptrdiff_t half = breadth<Lane>;
    constexpr auto run = Sweep<depth>::template run<Rules::plain>;
    Lane* middle = top + strip.left;
    return run(*this, {strip.top + half, half, strip.left, strip.width}, below + strip.left,
               middle, column + half) &&
           run(*this, {strip.top, half, strip.left, strip.width}, middle, middle, column);
  }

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
    const ptrdiff_t skipped = vectors * lanes<Lane> - strip.height;
    for (ptrdiff_t r = 0; r < strip.height; r++) {
      const ptrdiff_t first = 8 * begin + r * step + slot<Lane>(r + skipped, vectors);
      tile.choices.rows[strip.top + r] = {int32_t(first), step};
    }
    return tile.choices.bits + begin;
  }

  template <int vectors>
  struct Sweep {
    static constexpr bool takes_moves = true;

    template <Rules rules>
    static bool run(TileSweep& self, const Strip& given, const Lane* below, Lane* top,
                    Lane* column) {
      using AnyStep = Step<Lane, rules>;
      const Strip strip = given;
      const dg_tile& tile = self.tile;
      const ptrdiff_t skipped = vectors * lanes<Lane> - strip.height;
      const auto slot_of_row = [skipped](ptrdiff_t r) {
        return slot<Lane>(r + skipped, vectors);
      };
      DG_UNROLL for (int p = AnyStep::first_plane; p <= AnyStep::last_plane; p++) {
        if (tile.grid.planes[p].data) self.aim(p, strip);
      }
      const StripDoors entrances(tile.entrances, tile, strip), exits(tile.exits, tile, strip);
      uint8_t* choices = tile.choices.bits ? self.place_choices(strip) : nullptr;

      Diagonals<Lane, AnyStep, vectors> diagonals;
      diagonals.step.start(self.window);
      diagonals.feeds = self.feeds;
      diagonals.origin = 0, diagonals.below = below - (strip.height - 1), diagonals.top = top;
      Lane front[vectors * lanes<Lane>];
      std::memset(front, 0xff, sizeof front);
      if (tile.column || strip.width < tile.grid.width) {
        for (ptrdiff_t r = 0; r < strip.height; r++) front[slot_of_row(r)] = column[r];
      }
      DG_UNROLL for (int v = 0; v < vectors; v++) {
        const Vector needs = load(front + v * lanes<Lane>);
        diagonals.front[v] = choices ? needs : AnyStep::without_no_route(needs);
      }

      Feed<Lane>& cells = self.feeds[DG_CELLS];
      const bool keeps_all = skipped || choices || tile.table.data;
      for (ptrdiff_t stop = strip.diagonals(); stop > 0;) {
        if constexpr (vectors == depth) {
          if (!keeps_all && stop <= strip.full_stop()) {
            const ptrdiff_t start =
                exits.clear_from(entrances.clear_from(strip.full_start(), stop), stop);
            if (start < stop) diagonals.sweep_full(cells, start, stop), stop = start;
          }
        }
        const Steps steps = Steps::before(stop);
        stop = steps.start + steps.from;
        const bool has_exits = exits.lie_on(steps), has_entrances = entrances.lie_on(steps);
        Block<Lane>* needs =
            skipped || has_entrances || tile.table.data ? &self.needs : nullptr;
        if (has_exits) self.mark_exits(exits, steps, skipped, vectors);
        if (has_exits || choices) {
          uint8_t unwanted[block_length * breadth<Lane> / 8];
          const Notes<Lane> notes = {
              has_exits ? &self.exits : nullptr,
              choices ? choices + steps.start * (breadth<Lane> / 8) : unwanted,
              tile.choices.prefers_right};
          diagonals.template sweep_ragged<true>(strip, steps, cells, needs, notes);
        } else {
          diagonals.template sweep_ragged<false>(strip, steps, cells, needs, {});
        }
        if (skipped) {
          DG_UNROLL_BY(1) for (ptrdiff_t k = steps.from; k < steps.to; k++) {
            top[steps.start + k] = self.needs.at[k][slot_of_row(0)];
          }
        }
        if (has_exits) self.note(exits, steps, self.exits, skipped, vectors);
        if (has_entrances) self.note(entrances, steps, self.needs, skipped, vectors);
        if (tile.table.data) self.table.add(tile.table, self.window, given, steps, self.needs);
      }

      if (tile.column || strip.left) {
        DG_UNROLL for (int v = 0; v < vectors; v++)
            store(front + v * lanes<Lane>, diagonals.front[v]);
        for (ptrdiff_t r = 0; r < strip.height; r++) column[r] = front[slot_of_row(r)];
      }
      return diagonals.step.is_exact(self.window, tile.grid);
    }
  };

  DG_NOINLINE void mark_exits(const StripDoors& doors, Steps steps, ptrdiff_t skipped,
                              int vectors) {
    exits.fill(-1);
    doors.each(steps, [&](dg_door&, ptrdiff_t k, ptrdiff_t r) {
      exits.at[k][slot<Lane>(r + skipped, vectors)] = exit_lane;
    });
  }

  DG_NOINLINE void note(const StripDoors& doors, Steps steps, const Block<Lane>& from,
                        ptrdiff_t skipped, int vectors) const {
    doors.each(steps, [&](dg_door& door, ptrdiff_t k, ptrdiff_t r) {
      door.need = window.to_need(from.at[k][slot<Lane>(r + skipped, vectors)]);
    });
  }
};

template <class Lane>
DG_NOINLINE ptrdiff_t climb_in(const dg_tile& tile, ptrdiff_t bottom, ptrdiff_t limit,
                               void* room) {
  auto* sweep = new (place_in<TileSweep<Lane>>(room)) TileSweep<Lane>(tile, bottom, room);
  return sweep->climb(bottom, tile.row ? limit : 0);
}

ptrdiff_t sweep(const dg_tile* tile, void* room) {
  // After this many rows in 64 bits, 32 get another try.
  constexpr ptrdiff_t wide_rows = 256;
  ptrdiff_t bottom = tile->grid.height;
  while (bottom > 0) {
    const ptrdiff_t limit = std::max<ptrdiff_t>(bottom - wide_rows, 0);
    ptrdiff_t reached = climb_in<int32_t>(*tile, bottom, 0, room);
    if (reached == bottom) reached = climb_in<int64_t>(*tile, bottom, limit, room);
    if (reached == bottom) break;
    bottom = reached;
  }
  return bottom;
}

}  // namespace
