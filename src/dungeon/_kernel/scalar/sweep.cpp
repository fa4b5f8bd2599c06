// The portable kernel. It is the `scalar` backend, and takes what the vector kernels leave:
// small thin tiles, and needs that pass 64 bits. The recurrence is in rows.h. This file
// picks its loop, brings it the planes and the borders, and sees to the doors between its rows.
#include "../read.h"

namespace {
#include "needs.h"
#include "rows.h"

template <class Need>
using Loop = dg_outcome (*)(const dg_tile&, Slab<Need>&, ptrdiff_t, ptrdiff_t);

// All in which the compiled loops differ, but for the width of their needs.
struct Variant {
  dg_type gain;
  bool has_walls;
  Moves moves;
  Keeping keeping;
};

// Each of these turns one more of those choices into an argument of the template.
template <class Needs, class Gain, bool has_walls, Moves moves>
Loop<typename Needs::Need> by_keeping(const Variant& variant) {
  switch (variant.keeping) {
    case needs_alone: return sweep_rows<Needs, Gain, has_walls, moves, needs_alone>;
    case a_table: return sweep_rows<Needs, Gain, has_walls, moves, a_table>;
    default: return sweep_rows<Needs, Gain, has_walls, moves, some_choices>;
  }
}

template <class Needs, class Gain, bool has_walls>
Loop<typename Needs::Need> by_moves(const Variant& variant) {
  switch (variant.moves) {
    case no_moves: return by_keeping<Needs, Gain, has_walls, no_moves>(variant);
    case constant_moves: return by_keeping<Needs, Gain, has_walls, constant_moves>(variant);
    default: return by_keeping<Needs, Gain, has_walls, planes_of_moves>(variant);
  }
}

template <class Needs, class Gain>
Loop<typename Needs::Need> by_walls(const Variant& variant) {
  return variant.has_walls ? by_moves<Needs, Gain, true>(variant)
                           : by_moves<Needs, Gain, false>(variant);
}

template <class Needs>
Loop<typename Needs::Need> by_gain(const Variant& variant) {
  if constexpr (sizeof(typename Needs::Need) == 8) {
    if (variant.gain == DG_INT8) return by_walls<Needs, int8_t>(variant);
    if (variant.gain == DG_INT16) return by_walls<Needs, int16_t>(variant);
    if (variant.gain == DG_INT32) return by_walls<Needs, int32_t>(variant);
  } else {
    if (variant.gain == DG_WIDE) return by_walls<Needs, dg_wide>(variant);
  }
  return by_walls<Needs, int64_t>(variant);
}

DG_INLINE bool is_signed_integer(dg_type type) {
  return type == DG_INT8 || type == DG_INT16 || type == DG_INT32 || type == DG_INT64;
}

// Sweeps rows of a tile with needs of one width. The borders are changed only if that is exact.
template <class Needs>
class RowSweeper {
  using Need = typename Needs::Need;
  static constexpr bool is_wide = sizeof(Need) > 8;

 public:
  DG_INLINE RowSweeper(const dg_tile& of, void* room, bool floats_are_small = false)
      : tile(of), grid(of.grid), needs{Needs::bound(grid.low), Needs::bound(grid.high)} {
    slab.width = grid.width;
    slab.low = needs.low;
    slab.high = needs.high;
    slab.row = static_cast<Need*>(room);
    slab.wall_bits = 0;
    // One type holds all gains. If they are not all of that type, it is one that can be copied.
    type = range_of(grid.planes[DG_CELLS]);
    bool are_alike = is_signed_integer(type) && !grid.planes[DG_CELLS].swapped;
    if (dg_has_moves(&grid)) are_alike &= look_at_moves();
    if constexpr (is_wide) {
      type = type < DG_INT64 || are_alike ? DG_INT64 : DG_WIDE;  // A copy in 64 bits is cut.
    } else if (!are_alike) {
      type = type <= DG_INT32 || floats_are_small ? DG_INT32 : DG_INT64;
    }

    const bool has_walls = grid.planes[DG_WALLS].data;
    Keeping keeping = needs_alone;
    if (tile.choices.bits) keeping = some_choices;
    if (tile.table.data) keeping = a_table;
    const Variant variant = {type, has_walls, moves, keeping};
    if constexpr (is_wide) {
      loop = by_gain<Needs128>(variant);
    } else {
      const bool has_low = needs.low > -DG_LIMIT;
      loop = has_low ? by_gain<Needs64<true>>(variant) : by_gain<Needs64<false>>(variant);
    }
  }

  DG_INLINE dg_outcome sweep(ptrdiff_t top, ptrdiff_t bottom) {
    const ptrdiff_t width = grid.width, height = bottom - top;
    const Need goal = {}, outside = tile.exits_right ? goal : Needs::no_route;
    Need *const row = slab.row, *const column = row + width;
    copies = reinterpret_cast<char*>(column + height);
    if (tile.row) {
      for (ptrdiff_t j = 0; j < width; j++) row[j] = needs.from_wide(tile.row[j]);
    } else {
      DG_UNROLL_BY(1) for (ptrdiff_t j = 0; j < width - 1; j++) row[j] = Needs::no_route;
      row[width - 1] = goal;
    }
    for (ptrdiff_t i = 0; tile.column && i < height; i++) {
      column[i] = needs.from_wide(tile.column[top + i]);
    }

    for (ptrdiff_t stop = bottom, rows; stop > top; stop -= rows) {
      rows = stop - top;
      if (rows * width > DG_SLAB_CELLS) rows = std::max<ptrdiff_t>(DG_SLAB_CELLS / width, 1);
      // No move leads down from the last row, so that is a slab of its own.
      if (grid.planes[DG_DOWN].data && stop == grid.height && !grid.goes_on_down) rows = 1;
      slab.top = stop - rows;
      slab.left = column + (slab.top - top);
      slab.right = tile.column ? slab.left : &outside;
      slab.right_step = tile.column != nullptr;
      if (const dg_outcome failure = sweep_slab(rows)) return failure;
    }
    if (slab.wall_bits > 1 && grid.planes[DG_WALLS].type != DG_BOOL) return DG_BAD_INPUT;
    if (const dg_outcome failure = needs.outcome()) return failure;

    if (!tile.row) *tile.first = Needs::to_wide(row[0]);
    for (ptrdiff_t j = 0; tile.row && j < width; j++) tile.row[j] = Needs::to_wide(row[j]);
    for (ptrdiff_t i = 0; tile.column && i < height; i++) {
      tile.column[top + i] = Needs::to_wide(column[i]);
    }
    if (tile.best_left) find_best_left(column, top, height);
    return DG_DONE;
  }

 private:
  // Finds their kind, and widens `type` for them. Returns whether they have that of the cells.
  DG_NOINLINE bool look_at_moves() {
    bool are_alike = true, are_constant = true;
    dg_type widest = type;
    for (const dg_plane* plane : {grid.planes + DG_RIGHT, grid.planes + DG_DOWN}) {
      if (!plane->data) continue;
      are_constant &= !(plane->row_stride || plane->column_stride || plane->swapped);
      are_constant &= range_of(*plane) == DG_INT32;
      are_alike &= range_of(*plane) == type && !plane->swapped;
      widest = std::max(widest, range_of(*plane));
    }
    moves = are_constant ? constant_moves : planes_of_moves;
    type = are_constant ? type : widest;
    return are_constant || are_alike;
  }

  DG_INLINE dg_outcome sweep_slab(ptrdiff_t rows) {
    char* room = copies;
    slab.planes[DG_CELLS] = view(DG_CELLS, type, rows, room);
    if (grid.planes[DG_WALLS].data)
      slab.planes[DG_WALLS] = view(DG_WALLS, DG_UINT8, rows, room);
    for (int p = DG_RIGHT; moves && p < DG_PLANES; p++) {
      slab.planes[p] = view(p, moves == constant_moves ? DG_INT32 : type, rows, room);
    }
    if (!were_small) return DG_TOO_WIDE;
    for (ptrdiff_t i = 0; moves && grid.goes_on_right && tile.column && i < rows; i++) {
      slab.left[i] = needs.minus(slab.left[i], move_at(DG_RIGHT, i, grid.width - 1));
    }
    return tile.entrances.count || tile.exits.count ? sweep_between_doors(rows) : run(0, rows);
  }

  DG_INLINE dg_outcome run(ptrdiff_t top, ptrdiff_t bottom) {
    const ptrdiff_t last = bottom - 1, width = grid.width;
    DG_UNROLL for (int p = 0; p < DG_PLANES; p++) {
      const bool is_read = p >= DG_RIGHT ? moves != no_moves : grid.planes[p].data != nullptr;
      if (is_read) slab.cursors[p].aim(slab.planes[p], last, width - (p == DG_RIGHT));
    }
    if (const dg_table& table = tile.table; table.data) {
      const auto* first = reinterpret_cast<const char*>(table.data);
      slab.entries.aim({first, table.row_step * 8, table.column_step * 8}, slab.top + last,
                       width);
    }
    return loop(tile, slab, top, bottom);
  }

  // The slab's rows of a plane: in place if they have that type, and otherwise copied to
  // `room`.
  DG_INLINE View view(int p, dg_type as, ptrdiff_t rows, char*& room) {
    static constexpr dg_wide zero = {};
    const dg_plane& plane = grid.planes[p];
    const ptrdiff_t width = grid.width - (p == DG_RIGHT && !grid.goes_on_right);
    const bool is_beyond = p == DG_DOWN && slab.top + rows == grid.height && !grid.goes_on_down;
    if (!plane.data || is_beyond || !width) return {reinterpret_cast<const char*>(&zero), 0, 0};
    const bool is_same = range_of(plane) == as && !plane.swapped && as != DG_WIDE;
    if (is_same || (p == DG_WALLS && plane.type < DG_UINT8)) {
      return {address_in(plane, slab.top, 0), plane.row_stride, plane.column_stride};
    }
    char* const out = std::exchange(room, room + rows * grid.width * sizeof(dg_wide));
    return copy(p, as, rows, width, out);
  }

  DG_NOINLINE View copy(int p, dg_type as, ptrdiff_t rows, ptrdiff_t width, char* out) {
    dg_plane plane = grid.planes[p];
    plane.data = address_in(plane, slab.top, 0);
    const dg_plane copied = dg_copy(plane, rows, width, as, out);
    were_small &= copied.data != nullptr;
    if (as != DG_INT32 && p >= DG_RIGHT && grid.planes[DG_WALLS].data &&
        plane.type >= DG_FLOAT16) {
      // Among walls, the moves have been checked. Any bad one that is left touches a wall.
      for (char* at = out; at < copied.readable_end; at += sizeof(Need)) {
        if (Needs::is_bad(load_as<Need>(at))) std::memset(at, 0, sizeof(Need));
      }
    }
    return {copied.data, copied.row_stride, copied.column_stride};
  }

  DG_INLINE Need move_at(int p, ptrdiff_t i, ptrdiff_t j) const {
    if (!moves) return {};
    const char* const at = slab.planes[p].at(i, j);
    switch (moves == constant_moves ? DG_INT32 : type) {
      case DG_INT8: return convert<Need>(load_as<int8_t>(at));
      case DG_INT16: return convert<Need>(load_as<int16_t>(at));
      case DG_INT32: return convert<Need>(load_as<int32_t>(at));
      case DG_INT64: return convert<Need>(load_as<int64_t>(at));
      default: return load_as<Need>(at);
    }
  }

  // The loop knows nothing of doors. It is stopped below each row that has exits, which lower
  // the needs under them, and after each that has entrances, whose needs are then read.
  DG_NOINLINE dg_outcome sweep_between_doors(ptrdiff_t bottom) {
    Need* const row = slab.row;
    const ptrdiff_t origin = tile.top + slab.top;
    dg_doors entrances = tile.entrances, exits = tile.exits;
    entrances.count = dg_find_door(entrances, origin + bottom, 0);
    exits.count = dg_find_door(exits, origin + bottom, 0);
    const auto last_row = [&](dg_doors& doors) {
      dg_skip_doors(&doors, tile.left, grid.width);
      return doors.count ? doors.at[doors.count - 1].row - origin : -1;
    };
    for (ptrdiff_t top; bottom > 0; bottom = top) {
      const ptrdiff_t i = bottom - 1;
      dg_doors opened = exits;
      while (last_row(exits) == i) {
        dg_door& exit = exits.at[--exits.count];
        const ptrdiff_t j = exit.column - tile.left;
        const Need down = move_at(DG_DOWN, i, j);  // The loop takes it off again.
        row[j] = Needs::lesser(row[j], down);
        exit.need = Needs::to_wide(needs.raised(needs.minus(row[j], down)));
      }
      top = std::max({last_row(exits) + 1, last_row(entrances), ptrdiff_t{0}});
      const bool notes_exits = tile.choices.bits && last_row(opened) == i;
      const Need beyond = slab.right[i * slab.right_step];
      if (const dg_outcome failure = run(top = notes_exits ? i : top, bottom)) return failure;

      while (notes_exits && last_row(opened) == i) {  // The move right may need less still.
        dg_door& exit = opened.at[--opened.count];
        const ptrdiff_t j = exit.column - tile.left;
        const Need beside =
            j + 1 < grid.width ? needs.minus(row[j + 1], move_at(DG_RIGHT, i, j)) : beyond;
        exit.need = dg_lesser(exit.need, Needs::to_wide(needs.raised(beside)));
      }
      while (last_row(entrances) == top) {
        dg_door& entrance = entrances.at[--entrances.count];
        entrance.need = Needs::to_wide(row[entrance.column - tile.left]);
      }
    }
    return DG_DONE;
  }

  // `column` holds the first needs of the `height` rows from `top`.
  DG_NOINLINE void find_best_left(const Need* column, ptrdiff_t top, ptrdiff_t height) const {
    const ptrdiff_t step = tile.ties_go_down ? -1 : 1;
    ptrdiff_t best = tile.ties_go_down ? height - 1 : 0;
    Need least = column[best];
    for (ptrdiff_t i = best, left = height; left > 0; i += step, left--) {
      if (Needs::less(column[i], least)) {
        DG_KEEP_BRANCH;
        best = i;
        least = column[i];
      }
    }
    dg_offer_best_left(&tile, {tile.top + top + best, tile.left, Needs::to_wide(least)});
  }

  const dg_tile& tile;
  const dg_grid& grid;
  Needs needs;
  Slab<Need> slab;
  char* copies;
  dg_type type;
  Moves moves = no_moves;
  bool were_small = true;  // Whether every copy in 32 bits was exact.
  Loop<Need> loop;
};

DG_NOINLINE dg_outcome sweep_wide(const dg_tile& tile, ptrdiff_t top, ptrdiff_t bottom,
                                  void* room) {
  return RowSweeper<Needs128>(tile, room).sweep(top, bottom);
}

dg_outcome sweep(const dg_tile* tile, void* room) {
  return dg_sweep_rows(tile, 0, tile->grid.height, room);
}

}  // namespace

dg_outcome dg_sweep_rows(const dg_tile* tile, ptrdiff_t top, ptrdiff_t bottom, void* room) {
  dg_count(tile->tally, DG_SCALAR, (bottom - top) * tile->grid.width);
  if (tile->table.data && tile->table.is_wide) return sweep_wide(*tile, top, bottom, room);
  // Floats are copied as integers. That is quicker in 32 bits, which most of them fit.
  const dg_type type = range_of(tile->grid.planes[DG_CELLS]);
  bool floats_are_small = type == DG_FLOAT32 || type == DG_FLOAT64;
  while (true) {
    const dg_outcome outcome =
        RowSweeper<Needs64<>>(*tile, room, floats_are_small).sweep(top, bottom);
    if (outcome != DG_TOO_WIDE) return outcome;
    if (!floats_are_small) return sweep_wide(*tile, top, bottom, room);
    floats_are_small = false;
  }
}

const dg_kernel dg_scalar = {"scalar", sweep, nullptr};
