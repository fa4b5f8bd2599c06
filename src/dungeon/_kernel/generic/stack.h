// Solves a group of small grids of one shape at once, one grid in each lane.
//
// That is the plain single-row recurrence, on vectors. The lanes never meet, so every rule
// fits: a door is a fact about a cell, and bounds for each grid are a window for each lane.
//
// It builds on step.h and band.h.

template <class Lane>
class Group {
  using L = Lanes<Lane>;

 public:
  using Function = bool (*)(Group&, ptrdiff_t, ptrdiff_t);
  Rules rules;

  Group(const dg_stack& of, ptrdiff_t first, Across<Lane>* room) : stack(of), row(room) {
    const dg_grid& grid = stack.grid;
    const bool ends_at_exit = stack.doors[grid.height * grid.width - 1] & DG_IS_EXIT;
    rules = rules_for(grid, stack.are_shared && ends_at_exit &&
                                Window<Lane>::suits_plain(*stack.low, *stack.high, 0));
    int planes = 0;
    for (int p = 0; p < DG_PLANES; p++) {
      bands[p].open(grid.planes[p], stack.layers, grid.height * grid.width, rooms[p], copies);
      bands[p].prefetch_from(first);
      planes += grid.planes[p].data && grid.planes[p].layer_stride;
    }
    const ptrdiff_t length = planes > 2 ? band_length / 2 : band_length;
    band_width = std::min(grid.width, length);
    band_height = length / band_width;
    is_plain(rules) ? place_windows<Rules::plain>(0, 1) : place_windows<Rules::bounded>(0, 1);
  }

  // Solves `count` grids from number `first`, and returns whether that was exact.
  template <Rules heeded>
  static bool run(Group& self, ptrdiff_t first, ptrdiff_t count) {
    if (!self.stack.are_shared) self.template place_windows<Rules::bounded>(first, count);
    const dg_grid& grid = self.stack.grid;
    Sweep<Step<Lane, heeded>> sweep;
    DG_UNROLL for (int v = 0; v < depth; v++) sweep.steps[v].start(self.lowest.get(v));
    self.least.fill(-1);
    DG_UNROLL_BY(1) for (ptrdiff_t j = 0; j < grid.width; j++) self.row[j].fill(-1);

    for (ptrdiff_t bottom = grid.height; bottom > 0; bottom -= self.band_height) {
      for (ptrdiff_t right = grid.width; right > 0; right -= self.band_width) {
        const ptrdiff_t top = std::max<ptrdiff_t>(bottom - self.band_height, 0);
        const ptrdiff_t left = std::max<ptrdiff_t>(right - self.band_width, 0);
        const Region region = {first, count, top, left, bottom - top, right - left};
        DG_UNROLL for (int p = Step<Lane, heeded>::first_plane;
                       p <= Step<Lane, heeded>::last_plane; p++) {
          // No move leads out of the grid.
          const ptrdiff_t height = region.height - (p == DG_DOWN && bottom == grid.height);
          const ptrdiff_t width = region.width - (p == DG_RIGHT && right == grid.width);
          self.bands[p].load({first, count, top, left, height, width});
        }
        const uint8_t* const doors = self.stack.doors + top * grid.width;
        for (ptrdiff_t i = region.height - 1; i >= 0; i--) {
          const bool is_bare = self.stack.finding == DG_ANSWERS && !doors[i * grid.width];
          is_bare ? sweep.template along<true>(self, region, i)
                  : sweep.template along<false>(self, region, i);
        }
        DG_UNROLL for (int v = 0; v < depth; v++) {
          if (!sweep.steps[v].is_exact(self.highest.get(v), self.too_low.get(v), grid))
            return false;
        }
        if (self.stack.finding == DG_TABLES)
          write_tables(self.stack.out, self.origins, region, self.needs());
      }
    }
    if (self.stack.finding != DG_TABLES) self.write_answers(first, count);
    if (self.stack.finding == DG_ROUTES) self.write_routes(first, count);
    return true;
  }

 private:
  template <class AnyStep>
  struct Sweep {
    static constexpr bool has_walls = AnyStep::has_walls;
    AnyStep steps[depth];

    // The recurrence, along row i of a region from its last cell to its first. Most rows are
    // bare: they have no door, and nothing of their cells is kept for a table or a route.
    template <bool is_bare>
    DG_INLINE void along(Group& group, const Region& region, ptrdiff_t i) {
      const dg_grid& grid = group.stack.grid;
      const bool is_route = !is_bare && group.stack.finding == DG_ROUTES;
      const bool is_table = !is_bare && group.stack.finding == DG_TABLES;
      const bool cuts = group.bands[DG_CELLS].needs_cut;
      const bool cuts_moves = group.bands[DG_RIGHT].needs_cut || group.bands[DG_DOWN].needs_cut;
      const ptrdiff_t columns_with_right = grid.width - 1 - region.left;
      Across<Lane>* const below = group.row + region.left;
      const ptrdiff_t first_cell = (region.top + i) * grid.width + region.left;
      const uint8_t* doors = group.stack.doors + first_cell;
      Across<Lane>* const moves = is_route ? group.moves() + first_cell : nullptr;
      const bool has_down = region.top + i < grid.height - 1;
      const Across<Lane>* values[DG_PLANES];
      ptrdiff_t across[DG_PLANES];
      DG_UNROLL for (int p = AnyStep::first_plane; p <= AnyStep::last_plane; p++) {
        group.bands[p].ahead.advance(region.width);
        across[p] = group.bands[p].column_step;
        values[p] = group.bands[p].cells() + i * group.bands[p].row_step;
      }
      Vector need[depth];  // The row ends in a column with no route.
      DG_UNROLL for (int v = 0; v < depth; v++) need[v] = below[region.width].get(v);

      DG_UNROLL_BY(1) for (ptrdiff_t j = region.width - 1; j >= 0; j--) {
        const auto value = [&](int p) { return values[p] + j * across[p]; };
        const uint8_t door = is_bare ? 0 : doors[j];
        DG_UNROLL for (int v = 0; v < depth; v++) {
          AnyStep& step = steps[v];
          Vector down = below[j].get(v), gain = value(DG_CELLS)->get(v), blocked = L::splat(0);
          if constexpr (has_walls) blocked = step.blocked_by(value(DG_WALLS)->get(v));
          if (AnyStep::has_moves && has_down) {
            down = before_move(step, down, value(DG_DOWN)->get(v), blocked, cuts_moves);
          }
          if (AnyStep::has_moves && j < columns_with_right) {
            need[v] = before_move(step, need[v], value(DG_RIGHT)->get(v), blocked, cuts_moves);
          }
          const Vector ending = group.goal.get(v);
          if (is_route)
            moves[j].set(v, best_move(step, down, need[v], door & DG_IS_EXIT, ending));
          if (door & DG_IS_EXIT) down = AnyStep::lesser(down, ending);
          if (cuts) gain = step.template cut<has_walls>(gain, blocked);
          const Vector after = step.template better_move<has_walls>(down, need[v], blocked);
          need[v] = step.template before<has_walls>(after, gain, blocked);
          // A move is ignored if it enters a wall, but not if it enters some other cell that
          // has no route. To tell them apart, a wall's need is -1 and the other's is lower.
          if constexpr (has_walls && AnyStep::has_moves) {
            need[v] = AnyStep::lesser(need[v], bit_or(blocked, L::splat(-2)));
          }
          below[j].set(v, need[v]);
          if (is_table) {
            group.needs()[i * region.width + j].set(v, need[v]);
          } else if (door & DG_IS_ENTRANCE) {
            if (is_route) group.note_entrance(v, need[v], first_cell + j);
            group.least.set(v, AnyStep::lesser(group.least.get(v), need[v]));
          }
        }
      }
    }

    // 0 for right, 1 for down, or -1 to end here. A tie goes to the later of those.
    static DG_INLINE Vector best_move(const AnyStep& step, Vector down, Vector right,
                                      bool is_exit, Vector goal) {
      const Vector zero = L::splat(0);
      down = step.template raised<false>(down, zero);
      const Vector going = AnyStep::lesser(down, step.template raised<false>(right, zero));
      const Vector move = L::where(L::equal(going, down), L::splat(1), zero);
      return is_exit
                 ? L::where(L::equal(AnyStep::lesser(going, goal), goal), L::splat(-1), move)
                 : move;
    }

    static DG_INLINE Vector before_move(AnyStep& step, Vector after, Vector gain,
                                        Vector blocked, bool cuts) {
      const Vector walls = L::where(L::equal(after, L::splat(-1)), after, L::splat(0));
      if (cuts) gain = step.template cut_move<has_walls>(gain, walls, blocked);
      return AnyStep::before_move(after, gain);
    }
  };

  // With a `count` of 1, all lanes get the window of the first grid.
  template <Rules heeded>
  DG_NOINLINE void place_windows(ptrdiff_t first, ptrdiff_t count) {
    int64_t lows[breadth<Lane>], highs[breadth<Lane>];  // Copies, so that it is vectorised.
    const auto pad = [&](const int64_t* from, int64_t* to) {
      if (count == breadth<Lane>) return void(std::memcpy(to, from + first, sizeof lows));
      for (int lane = 0; lane < breadth<Lane>; lane++)
        to[lane] = from[first + std::min<ptrdiff_t>(lane, count - 1)];
    };
    pad(stack.low, lows);
    pad(stack.high, highs);
    pad(stack.offset, origins);
    const uint64_t flip = stack.out.is_negated ? ~uint64_t{0} : 0;
    DG_UNROLL_BY(1) for (int lane = 0; lane < breadth<Lane>; lane++) {
      const int64_t high = highs[lane], is_dead = high >> 63;
      const Window<Lane> window(heeded, lows[lane], high & ~is_dead, 0);
      lowest.at[lane] = window.lowest;
      highest.at[lane] = window.highest;
      too_low.at[lane] = window.too_low();
      goal.at[lane] = window.goal() | Lane(is_dead);
      origins[lane] = int64_t(uint64_t(origins[lane]) + (uint64_t(window.base) ^ flip) - flip);
    }
  }

  DG_INLINE void write_answers(ptrdiff_t first, ptrdiff_t count) const {
    const uint64_t flip = stack.out.is_negated ? ~uint64_t{0} : 0;
    const int64_t no_route = stack.out.no_route;
    int64_t* __restrict out = stack.out.data + first;
    for (ptrdiff_t lane = 0; lane < count; lane++) {
      const uint64_t entry = uint64_t(origins[lane]) + (uint64_t(least.at[lane]) ^ flip) - flip;
      out[lane] = least.at[lane] < 0 ? no_route : int64_t(entry);
    }
  }

  // A tie goes to the first in the given grid. That is met last, unless the grid is turned.
  DG_INLINE void note_entrance(int v, Vector need, ptrdiff_t cell) {
    const Vector lesser = L::min_unsigned(least.get(v), need);
    const Vector here = L::splat(Lane(cell)), known = entrance.get(v);
    entrance.set(v, stack.out.is_negated ? L::where(L::equal(lesser, least.get(v)), known, here)
                                         : L::where(L::equal(lesser, need), here, known));
  }

  // The lanes walk side by side, since each step must wait for the one before. One that has
  // ended stays where it is. One with no route stands on cell -1, which holds -1.
  DG_NOINLINE void write_routes(ptrdiff_t first, ptrdiff_t count) {
    const int height = int(stack.grid.height), width = int(stack.grid.width);
    const int longest = height + width - 2, strides[] = {0, 1, width};
    const Across<Lane>* const from = moves();
    int8_t* __restrict const routes = stack.moves + first * longest;
    int cells[breadth<Lane>];
    for (int lane = 0; lane < count; lane++)
      cells[lane] = least.at[lane] < 0 ? -1 : int(entrance.at[lane]);
    for (int step = 0; step < longest; step++) {
      DG_UNROLL_BY(4) for (ptrdiff_t lane = 0; lane < count; lane++) {
        const Lane move = from[cells[lane]].at[lane];
        routes[lane * longest + step] = int8_t(move), cells[lane] += strides[move + 1];
      }
    }
    int64_t* place = stack.entrances + 2 * first;
    for (int lane = 0; lane < count; lane++, place += 2) {
      int8_t* const route = routes + lane * longest;
      if (stack.out.is_negated) std::reverse(route, std::find(route, route + longest, -1));
      const int door =
          stack.out.is_negated ? height * width - 1 - cells[lane] : int(entrance.at[lane]);
      place[0] = cells[lane] < 0 ? -1 : door / width;
      place[1] = cells[lane] < 0 ? -1 : door % width;
    }
  }

  Across<Lane>* moves() { return row + stack.grid.width + 1; }
  Across<Lane>* needs() { return table_room + lanes<Lane>; }

  const dg_stack& stack;
  ptrdiff_t band_height, band_width;
  Across<Lane>* row;
  Across<Lane> lowest, highest, too_low, goal, least, entrance;
  int64_t origins[breadth<Lane>];  // The entry for a lane of 0.
  Band<Lane> bands[DG_PLANES];
  Across<Lane> rooms[DG_PLANES][block_length + band_length + block_length];
  GridCopies<Lane> copies;
  Across<Lane> table_room[lanes<Lane> + band_length + lanes<Lane>];
};

// Solves groups from grid `first` on, and returns where the first that overflowed begins.
template <class Lane>
ptrdiff_t solve_groups(const dg_stack& stack, ptrdiff_t first, ptrdiff_t stop, void* room) {
  static_assert(DG_LARGEST_GROUP % breadth<Lane> == 0);
  const ptrdiff_t cells = stack.grid.height * stack.grid.width;
  char* const place = static_cast<char*>(place_in<Group<Lane>, DG_STACK_SCRATCH_BYTES>(room));
  auto* const row = reinterpret_cast<Across<Lane>*>(place + sizeof(Group<Lane>));
  auto& group = *new (place) Group<Lane>(stack, first, row);
  row[stack.grid.width].fill(-1);
  for (; first < stop; first += breadth<Lane>) {
    const ptrdiff_t count = std::min<ptrdiff_t>(stop - first, breadth<Lane>);
    if (!under<Group<Lane>>(group.rules)(group, first, count)) return first;
    dg_count(stack.tally, DG_STACKS_16 + sizeof(Lane) / 4, count * cells);
  }
  return stop;
}

// Returns whether it solved them all.
bool solve_in_32_or_64_bits(const dg_stack& stack, ptrdiff_t done, ptrdiff_t stop, void* room) {
  bool is_solved = true;
  while (done < stop && (done = solve_groups<int32_t>(stack, done, stop, room)) < stop) {
    const ptrdiff_t next = std::min(done + breadth<int32_t>, stop);
    done = solve_groups<int64_t>(stack, done, next, room);
    for (; done < next; done++, is_solved = false) {
      stack.unsolved[done * stack.out.layer_step] = ~stack.out.no_route;
    }
  }
  return is_solved;
}

// Whether the stack is too large for the cache, and so light that reading it takes the time. It
// then skips 16-bit lanes. Wider lanes take half as many grids at once, which spreads the
// prefetches more evenly and is faster.
bool waits_for_memory(const dg_stack& stack) {
  const dg_plane& cells = stack.grid.planes[DG_CELLS];
  const bool is_light = !stack.grid.planes[DG_WALLS].data && !dg_has_moves(&stack.grid);
  return is_light && cells.type >= DG_INT32 && cells.layer_stride >= 512 &&
         cells.readable_end - cells.readable_begin > 1 << 25;
}

// A group that overflows 16 bits is solved again in wider lanes. If the very next group
// overflows too, probably all needs are large and the narrow attempts are wasted. So each time
// that happens, 32 times as many grids go straight to wider lanes.
bool solve_stack(const dg_stack* stack, void* room) {
  if (waits_for_memory(*stack)) return solve_in_32_or_64_bits(*stack, 0, stack->count, room);
  bool is_solved = true;
  for (ptrdiff_t done = 0, skipped = breadth<int16_t>; done < stack->count;) {
    const ptrdiff_t reached = solve_groups<int16_t>(*stack, done, stack->count, room);
    skipped = reached > done ? breadth<int16_t> : std::min(32 * skipped, stack->count);
    done = std::min(reached + skipped, stack->count);
    is_solved &= solve_in_32_or_64_bits(*stack, reached, done, room);
  }
  return is_solved;
}
