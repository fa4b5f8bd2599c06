// The single-row recurrence, one cell at a time. It is compiled for each set of rules, so that
// a loop holds no test for a rule that it lacks. It builds on needs.h.

// Where a loop finds a plane, or puts a table. Strides are in bytes.
struct View {
  const char* data;
  ptrdiff_t row_stride, column_stride;

  DG_INLINE const char* at(ptrdiff_t i, ptrdiff_t j) const {
    return data + i * row_stride + j * column_stride;
  }
};

// Walks a view backwards from the end of a row, one row after another.
struct Cursor {
  uintptr_t at, back, up;

  DG_INLINE void aim(const View& view, ptrdiff_t row, ptrdiff_t width) {
    back = uintptr_t(view.column_stride);
    up = uintptr_t(view.row_stride) - width * back;
    at = uintptr_t(view.data) + uintptr_t(row * view.row_stride) + width * back;
  }

  DG_INLINE void* next() { return reinterpret_cast<void*>(at -= back); }
  DG_INLINE void end_row() { at -= up; }
};

// Some rows of a tile, few enough that any plane of another type can be copied.
template <class Need>
struct Slab {
  ptrdiff_t top, width;  // in the tile
  Need low, high;
  View planes[DG_PLANES];
  Cursor cursors[DG_PLANES], entries;  // at the end of the next row to sweep
  Need* row;                           // The needs below that row.
  // The need right of row i is `right[i * right_step]`. `left[i]` gets that of its first cell.
  const Need* right;
  ptrdiff_t right_step;
  Need* left;
  unsigned wall_bits;  // of all the walls so far
};

enum Moves { no_moves, constant_moves, planes_of_moves };
enum Keeping { needs_alone, a_table, some_choices };

// Sweeps from row `bottom` up to row `top` of a slab.
template <class Needs, class Gain, bool has_walls, Moves moves, Keeping keeping>
dg_outcome sweep_rows(const dg_tile& tile, Slab<typename Needs::Need>& slab, ptrdiff_t top,
                      ptrdiff_t bottom) {
  using Need = typename Needs::Need;
  constexpr bool has_moves = moves != no_moves;
  // Everything is copied, so that it can stay in registers while needs are stored.
  const ptrdiff_t width = slab.width, right_step = slab.right_step;
  Needs needs = {slab.low, slab.high};
  Need *const row = slab.row, *const left = slab.left;
  Cursor cells = slab.cursors[DG_CELLS], walls = slab.cursors[DG_WALLS];
  Cursor down = slab.cursors[DG_DOWN], right = slab.cursors[DG_RIGHT], entries = slab.entries;
  const int32_t to_down = moves == constant_moves ? load_as<int32_t>(down.next()) : 0;
  const int32_t to_right = moves == constant_moves ? load_as<int32_t>(right.next()) : 0;
  const auto before_move = [&](Need need, Cursor& plane, int32_t constant) {
    if constexpr (moves == planes_of_moves)
      return needs.minus(need, load_as<Gain>(plane.next()));
    return moves == constant_moves ? needs.minus(need, constant) : need;
  };
  const dg_table table = keeping == a_table ? tile.table : dg_table{};
  // To subtract a need, add its complement and 1.
  const uint64_t flip = table.is_negated ? ~0ull : 0, offset = uint64_t(table.offset) - flip;
  const dg_choices choices = keeping == some_choices ? tile.choices : dg_choices{};
  const Need* beyond = slab.right + bottom * right_step;
  unsigned wall_bits = 0, choice_bits = 0;

  ptrdiff_t i = bottom;
  do {
    uint8_t* bits = nullptr;
    i--;
    beyond -= right_step;
    if constexpr (keeping == some_choices) {
      const ptrdiff_t first = (slab.top + i + DG_TALLEST_STRIP) * choices.pitch;
      bits = choices.bits + first;
      choices.rows[slab.top + i] = {int32_t(8 * first), 1};
    }
    Need beside = *beyond, need;
    bool ties_go_right = choices.prefers_right || tile.exits_right;  // To leave ends the route.
    for (ptrdiff_t j = width - 1;; j--) {
      Need below = before_move(row[j], down, to_down);
      if constexpr (keeping == some_choices) {
        // Two moves that both fall to the floor are a tie.
        if constexpr (has_moves) below = needs.raised(below), beside = needs.raised(beside);
        const bool goes_right =
            ties_go_right ? !Needs::less(below, beside) : Needs::less(beside, below);
        ties_go_right = choices.prefers_right;
        // Each bit enters at the bottom, so a byte is right once j is a multiple of 8.
        bits[j >> 3] = uint8_t(choice_bits = 2 * choice_bits + (goes_right == ties_go_right));
      }
      below = Needs::lesser(below, beside);
      need = has_moves ? needs.bounded(below) : below;

      const void* const cell = cells.next();
      const uint8_t wall = has_walls ? load_as<uint8_t>(walls.next()) : 0;
      if (DG_LIKELY(!wall)) {
        need = needs.bounded(needs.minus(need, load_as<Gain>(cell)));
      } else {
        need = Needs::no_route;
        wall_bits |= wall;
      }
      row[j] = need;

      if constexpr (keeping == a_table) {
        void* const out = entries.next();
        if (sizeof(Need) > 8 && table.is_wide) {
          std::memcpy(out, &need, sizeof need);
        } else if (const int64_t entry = needs.to_entry(need); DG_LIKELY(entry < DG_LIMIT)) {
          *static_cast<int64_t*>(out) = int64_t(offset + (uint64_t(entry) ^ flip));
        } else {
          *static_cast<int64_t*>(out) = table.no_route;
        }
      }
      if (j == 0) break;
      beside = before_move(need, right, to_right);
    }
    left[i] = need;
    cells.end_row();
    walls.end_row();
    down.end_row();
    right.end_row();
    entries.end_row();
  } while (i > top);
  slab.wall_bits |= wall_bits;
  return needs.outcome();
}
