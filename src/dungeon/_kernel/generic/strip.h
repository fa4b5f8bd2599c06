// Sweeps a strip of rows by anti-diagonals, whose cells do not depend on each other.
//
// Diagonal d holds cell (r, d - r) of each row r, and they are swept from the highest d
// down. The last row is always in the last lane, so a short strip leaves the first idle.
//
// It builds on step.h and feed.h.

// A short strip takes only one vector. Lanes of 64 bits are used too rarely to be worth
// compiling that variant for.
template <class Lane>
constexpr int fewest_vectors = sizeof(Lane) == 8 ? depth : 1;

struct Strip {
  ptrdiff_t top, height, left, width;

  ptrdiff_t diagonals() const { return height + width - 1; }

  template <class Lane>
  int vectors() const {
    return height <= lanes<Lane> ? fewest_vectors<Lane> : depth;
  }

  // The lanes that hold no row.
  template <class Lane>
  int skipped() const {
    return vectors<Lane>() * lanes<Lane> - int(height);
  }

  // `rows` and `columns` are what the plane has, counted from the corner of the tile.
  template <class Lane>
  DG_INLINE Runs runs_of(const dg_plane& plane, ptrdiff_t rows, ptrdiff_t columns) const {
    const ptrdiff_t real_columns = std::min(width, columns - left);
    const ptrdiff_t count = real_columns ? std::min(height, rows - top) : 0;
    const char* first = count ? address_in(plane, top, left) : nullptr;
    return {first, plane.row_stride, count, real_columns, vectors<Lane>(), skipped<Lane>()};
  }

  // The first block, and the end of the last, in which every lane has a cell.
  ptrdiff_t full_start() const { return (height - 1 + block_length - 1) & -block_length; }
  // With moves, the last column is left out, since those out of it may not count.
  ptrdiff_t full_stop(bool has_moves = false) const {
    return (width - has_moves) & -block_length;
  }
};

// What a block of steps notes for a route or for doors.
template <class Lane>
struct Notes {
  // Null, or the need of ending at each cell. It receives the need after the cell.
  Across<Lane>* exits;
  uint8_t* choices;  // a bit for each slot, for each step
  bool prefers_right;
};

// Takes a strip from one diagonal to the next.
template <class Lane, class AnyStep, int vectors>
struct Diagonals {
  using L = Lanes<Lane>;
  // Common types get a loop that reads and steps in one. Each adds to the size of the code.
  template <class Value>
  static constexpr bool is_worth_own_code =
      std::is_signed_v<Value>&& std::is_integral_v<Value> &&
      (sizeof(Lane) == 8 ? !AnyStep::has_moves && !AnyStep::has_walls
                         : !AnyStep::has_moves || (sizeof(Value) >= 4 && !AnyStep::has_walls));

  Vector front[vectors];  // the needs on the last diagonal
  AnyStep step;
  Feed<Lane>* feeds;  // one for each plane
  // Diagonal `origin + k` reads the need under the last row from `below[k]`, and writes
  // that of the first row to `top[k]`.
  ptrdiff_t origin;
  const Lane* below;
  Lane* top;
  // A move out of the grid adds nothing. These say which those are.
  Vector keeps_down;  // a mask for the last vector
  Lane last_column;   // or one that no lane reaches

  DG_INLINE void end_moves_at(const Strip& strip, const dg_grid& grid) {
    Lane mask[lanes<Lane>];
    std::fill_n(mask, lanes<Lane>, Lane(-1));
    if (strip.top + strip.height == grid.height && !grid.goes_on_down)
      mask[lanes<Lane> - 1] = 0;
    keeps_down = load(mask);
    last_column =
        Lane(strip.width - (strip.left + strip.width == grid.width && !grid.goes_on_right));
  }

  DG_INLINE void copy(const Diagonals& other) {
    DG_UNROLL for (int v = 0; v < vectors; v++) front[v] = other.front[v];
    step.copy(other.step);
    if constexpr (AnyStep::has_moves) keeps_down = other.keeps_down;
    feeds = other.feeds;
    origin = other.origin;
    below = other.below;
    top = other.top;
  }

  DG_INLINE void begin_block(ptrdiff_t start) {
    if constexpr (AnyStep::has_walls) feeds[DG_WALLS].read(start);
    if constexpr (AnyStep::has_moves) {
      if (feeds[DG_RIGHT].is_present()) feeds[DG_RIGHT].read(start);
      if (feeds[DG_DOWN].is_present()) feeds[DG_DOWN].read(start);
    }
  }

  // For a diagonal with a cell in every lane.
  DG_INLINE void operator()(ptrdiff_t d, const Vector* cells) {
    const Vector wrapped = under_front(d - origin);
    DG_UNROLL for (int v = 0; v < vectors; v++) {
      Vector down = v + 1 < vectors ? front[v + 1] : wrapped, right = front[v];
      const Vector blocked = look<AnyStep::has_walls>(down, right, L::splat(0), L::splat(-1),
                                                      d & (block_length - 1), v);
      const Vector after = step.template better_move<AnyStep::has_walls>(down, right, blocked);
      const Vector gain = step.template cut<AnyStep::has_walls>(cells[v], blocked);
      front[v] = step.template before<AnyStep::has_walls>(after, gain, blocked);
    }
    top[d - origin] = first_lane<Lane>(front[0]);
  }

  // Blocks in which every lane has a cell. It works on a copy, since an object whose address
  // is passed on cannot stay in registers.
  DG_INLINE void sweep_full(Feed<Lane>& cells, ptrdiff_t start, ptrdiff_t stop) {
    Diagonals lent;
    lent.copy(*this);
    cells.visit(start, stop, lent);
    copy(lent);
  }

  // A block of steps, by way of the stored cells. If it is ragged, as at both ends of a strip,
  // some lanes have no cell. It stores each step's needs in `needs`, unless that is null.
  template <bool is_ragged, bool takes_notes>
  DG_INLINE void sweep_block(const Strip& strip, const Steps steps, Feed<Lane>& cells,
                             Across<Lane>* needs, const Notes<Lane> notes) {
    constexpr bool some_blocked = is_ragged || AnyStep::has_walls;
    cells.read(steps.start);
    begin_block(steps.start);
    // A lane has a cell while its column lies from 0 to the width. With the sign bit
    // flipped, one signed comparison tests both ends.
    constexpr Lane bias = unfit<Lane>;
    const Vector past_end = L::splat(Lane(bias + strip.width));
    const auto prefers_right = L::greater(L::splat(notes.prefers_right), L::splat(0));
    Vector columns[vectors];
    DG_UNROLL for (int v = 0; v < vectors; v++) {
      static constexpr EvenOffsets<Lane, 1, vectors, Lane> numbers;
      const Vector skipped = L::splat(Lane(strip.skipped<Lane>()));
      const Vector row = L::sub(load(numbers.at + v * lanes<Lane>), skipped);
      const Vector column = L::sub(L::splat(Lane(steps.start + steps.to)), row);
      columns[v] =
          bit_xor(L::where(L::greater(L::splat(0), row), L::splat(-1), column), L::splat(bias));
    }

    DG_UNROLL_BY(1) for (ptrdiff_t k = steps.to - 1; k >= steps.from; k--) {
      const Vector wrapped = under_front(steps.start - origin + k);
      DG_UNROLL for (int v = 0; v < vectors; v++) {
        columns[v] = L::add(columns[v], L::splat(-1));
        const auto is_busy = L::greater(past_end, columns[v]);
        Vector down = v + 1 < vectors ? front[v + 1] : wrapped, right = front[v];
        Vector blocked = L::splat(0), keeps_right = L::splat(-1);
        if constexpr (is_ragged) blocked = L::where(is_busy, blocked, L::splat(-1));
        if constexpr (is_ragged && AnyStep::has_moves) {
          const auto is_last = L::equal(columns[v], L::splat(Lane(bias + last_column)));
          keeps_right = L::where(is_last, L::splat(0), keeps_right);
        }
        blocked = look<some_blocked>(down, right, blocked, keeps_right, k, v);
        Vector after = step.template better_move<some_blocked>(down, right, blocked);
        if constexpr (takes_notes) {
          const Vector preferred = L::where(prefers_right, right, down);
          note_choices<Lane>(L::equal(after, step.template raised<false>(preferred, blocked)),
                             notes.choices, k, v);
          if (!AnyStep::is_plain && notes.exits) {
            after = step.lesser(after, notes.exits[k].get(v));
            notes.exits[k].set(v, after);
          }
        }
        const Vector gain = step.template cut<some_blocked>(cells.block[k].get(v), blocked);
        if constexpr (is_ragged) {
          front[v] =
              step.template before_if<takes_notes>(is_busy, after, gain, blocked, front[v]);
        } else {
          front[v] = step.template before<some_blocked>(after, gain, blocked);
        }
      }
      if (needs) {
        DG_UNROLL for (int v = 0; v < vectors; v++) needs[k].set(v, front[v]);
      }
      top[steps.start - origin + k] = first_lane<Lane>(front[0]);
    }
  }

  // The needs below the last vector.
  DG_INLINE Vector under_front(ptrdiff_t k) const {
    const Vector needs = L::shift_in(front[0], below + k);
    if constexpr (AnyStep::has_moves) return AnyStep::without_no_route(needs);
    return needs;
  }

  // Turns the neighbours' needs into those before the moves to them. Returns `blocked`,
  // with the walls added.
  template <bool some_blocked>
  DG_INLINE Vector look(Vector& down, Vector& right, Vector blocked, Vector keeps_right,
                        ptrdiff_t k, int v) {
    if constexpr (AnyStep::has_walls) {
      blocked = bit_or(blocked, step.blocked_by(feeds[DG_WALLS].block[k].get(v)));
    }
    if constexpr (AnyStep::has_moves) {
      Vector to_down = feeds[DG_DOWN].block[k].get(v);
      if (v == vectors - 1) to_down = bit_and(to_down, keeps_down);
      const Vector to_right = bit_and(feeds[DG_RIGHT].block[k].get(v), keeps_right);
      down =
          step.before_move(down, step.template cut_move<some_blocked>(to_down, down, blocked));
      right = step.before_move(right,
                               step.template cut_move<some_blocked>(to_right, right, blocked));
    }
    return blocked;
  }
};
