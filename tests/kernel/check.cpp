// Checks one kernel against a plain loop, with no Python, so that it can run
// under an emulator. KERNEL names the kernel; the argument is the number of cases.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

#include "platform.h"

namespace {

__extension__ using Need = __int128;
using Needs = std::vector<Need>;
constexpr Need no_route = Need{1} << 125, no_bound = Need{DG_WIDE_LIMIT} << 64;

std::mt19937_64 bits(1);
int64_t between(int64_t low, int64_t high) {
  return int64_t(uint64_t(low) + bits() % (uint64_t(high) - uint64_t(low) + 1));
}
bool one_in(int n) { return bits() % unsigned(n) == 0; }

dg_wide to_wide(Need need) {
  return dg_halves(need == no_route ? DG_NO_ROUTE : int64_t(need >> 64), uint64_t(need));
}
Need to_need(dg_wide wide) {
  return wide.high == DG_NO_ROUTE ? no_route : wide.high * (Need{1} << 64) + wide.low;
}

struct Type {
  dg_type type;
  int size, value_bits;
  bool is_signed = true;
};
constexpr Type gain_types[] = {
    {DG_INT8, 1, 7},           {DG_INT16, 2, 15},         {DG_INT32, 4, 31},
    {DG_INT64, 8, 62},         {DG_FLOAT32, 4, 23},       {DG_FLOAT64, 8, 52},
    {DG_UINT8, 1, 8, false},   {DG_UINT16, 2, 16, false}, {DG_UINT32, 4, 32, false},
    {DG_UINT64, 8, 62, false},
};

// Values in memory of exactly their size, with a random step between columns.
struct Stored {
  std::vector<int64_t> values;
  std::unique_ptr<char[]> memory;
  ptrdiff_t height = 0, width = 0;

  dg_plane store(Type type) {
    const ptrdiff_t step = type.size * (one_in(4) ? -1 : one_in(6) ? 2 : 1);
    const ptrdiff_t count = ptrdiff_t(values.size());
    const ptrdiff_t bytes = (count - 1) * std::abs(step) + type.size;
    memory.reset(new char[size_t(bytes)]());
    char* first = memory.get() + (step < 0 ? bytes - type.size : 0);
    const int scale = type.type >= DG_FLOAT32 && one_in(2) ? 4 : 0;
    for (ptrdiff_t k = 0; k < count; k++) {
      // A half must round to the even neighbour, and a quarter to the nearer.
      const double rest = (values[k] % 2 ? 0.25 : 0.5) * (k % 3 - 1);
      const bool is_small = std::abs(values[k]) < int64_t{1} << (type.value_bits - 4);
      const double twice =
          scale ? (double(values[k]) + rest * is_small) / scale : double(values[k]);
      const float single = float(twice);
      const void* from = &values[k];
      if (type.type == DG_FLOAT32) from = &single;
      if (type.type == DG_FLOAT64) from = &twice;
      std::memcpy(first + k * step, from, size_t(type.size));
    }
    dg_plane plane = {first, width * step, step, height * width * step, type.type, false,
                      {},    {},           scale};
    if (one_in(2)) plane.readable_begin = memory.get(), plane.readable_end = &memory[0] + bytes;
    return plane;
  }

  int64_t at(ptrdiff_t layer, ptrdiff_t i, ptrdiff_t j) const {
    return i < height && j < width ? values[(layer * height + i) * width + j] : 0;
  }
};

struct Case {
  Stored planes[DG_PLANES];
  dg_grid grid = {};
  Need low, high;
  int scale_bits = int(between(2, one_in(4) ? 62 : 30));
  int64_t scale = 1;

  Case(ptrdiff_t layers, ptrdiff_t height, ptrdiff_t width, bool may_go_on_right) {
    grid.height = height, grid.width = width;
    grid.goes_on_right = may_go_on_right && one_in(2);
    grid.goes_on_down = layers == 1 && one_in(2);
    const bool has_moves = one_in(4);
    add(DG_CELLS, layers, height, width);
    if (one_in(3)) add(DG_WALLS, layers, height, width);
    if (has_moves && !one_in(4)) add(DG_RIGHT, layers, height, width - !grid.goes_on_right);
    if (has_moves && !one_in(4)) add(DG_DOWN, layers, height - !grid.goes_on_down, width);
    low = one_in(4) ? -no_bound : one_in(3) ? -between(0, scale) : 0;
    high = one_in(3) ? between(0, scale) : no_bound;
    grid.low = to_wide(low), grid.high = to_wide(high);
  }

  void add(int p, ptrdiff_t layers, ptrdiff_t height, ptrdiff_t width) {
    if (!height || !width) return;
    const Type type = p == DG_WALLS ? Type{DG_BOOL, 1, 1} : gain_types[bits() % 10];
    const int64_t size = int64_t{1} << std::min(type.value_bits, scale_bits);
    const int64_t most = std::max<int64_t>(size / between(1, 4) - 1, 0);
    scale = std::max(scale, size);
    planes[p].height = height, planes[p].width = width;
    // A long thin grid would never have a route among as many walls as a square one has.
    const int cells_per_wall = height > 200 && one_in(2) ? 500 : 20;
    for (ptrdiff_t k = 0; k < layers * height * width; k++) {
      planes[p].values.push_back(p == DG_WALLS ? one_in(cells_per_wall)
                                               : between(-size * type.is_signed, most));
    }
    grid.planes[p] = planes[p].store(type);
  }

  Need before(Need after, int64_t gain) const {
    const Need need = std::max(after - gain, low);
    return after == no_route || need > high ? no_route : need;
  }

  // For each cell: its need, the need after it, and the needs by each of its moves.
  struct Cell {
    Need need, after, down, right;
    bool is_exit;
  };

  void sweep(ptrdiff_t layer, Needs& row, Needs& column, std::vector<Cell>& cells) const {
    for (ptrdiff_t i = grid.height - 1; i >= 0; i--) {
      for (ptrdiff_t j = grid.width - 1; j >= 0; j--) {
        Cell& cell = cells[i * grid.width + j];
        cell.down = before(row[j], planes[DG_DOWN].at(layer, i, j));
        cell.right = before(column[i], planes[DG_RIGHT].at(layer, i, j));
        cell.after = std::min({cell.down, cell.right, cell.is_exit ? 0 : no_route});
        cell.need = before(cell.after, planes[DG_CELLS].at(layer, i, j));
        if (planes[DG_WALLS].at(layer, i, j)) cell.need = no_route;
        row[j] = column[i] = cell.need;
      }
    }
  }

  Needs border(ptrdiff_t length, bool is_open) const {
    Needs needs(size_t(length), no_route);
    const int openings = one_in(2) ? 1 : 9;
    for (Need& need : needs) {
      if (is_open && one_in(openings)) need = between(0, int64_t(std::min<Need>(high, scale)));
    }
    return needs;
  }

  std::vector<dg_door> doors() const {
    std::vector<dg_door> some;
    const int rarity = one_in(4) ? int(between(1, 300)) : 0;
    for (ptrdiff_t k = 0; rarity && k < grid.height * grid.width; k++) {
      if (one_in(rarity)) some.push_back({k / grid.width, k % grid.width, {}});
    }
    return some;
  }

  // A kernel that declined everything would never be wrong, so it may decline only this.
  bool is_huge() const { return scale > int64_t{1} << 45; }
};

std::vector<dg_wide> as_wides(const Needs& needs) {
  std::vector<dg_wide> wides;
  for (Need need : needs) wides.push_back(to_wide(need));
  return wides;
}

bool agree(const std::vector<dg_wide>& wides, const Needs& needs) {
  return std::equal(wides.begin(), wides.end(), needs.begin(),
                    [](dg_wide wide, Need need) { return to_need(wide) == need; });
}

int64_t entry_of(const dg_table& table, Need need) {
  return need == no_route ? table.no_route
                          : int64_t(table.offset + (table.is_negated ? -need : need));
}

bool check_tile() {
  ptrdiff_t height = between(1, one_in(3) ? 140 : 40);
  ptrdiff_t width = one_in(200) ? +DG_WIDEST_TILE : between(1, one_in(3) ? 400 : 70);
  const bool is_long_and_thin = one_in(4);
  if (is_long_and_thin) {
    height = between(250, one_in(9) ? +DG_WIDEST_TILE : 700);
    width = between(1, one_in(3) ? +DG_WIDEST_THIN : 5);
  }
  const Case test(1, height, width, !is_long_and_thin);
  const dg_grid& grid = test.grid;
  const bool has_column = !is_long_and_thin && !one_in(3);
  Needs row = test.border(width, !one_in(9));
  Needs column = test.border(height, has_column);
  auto top = as_wides(row), left = as_wides(column);
  auto entrances = test.doors(), exits = test.doors();
  const ptrdiff_t pitch = dg_choices_pitch(width), size = height * width;
  std::vector<int64_t> table(size_t(size), 0);
  std::vector<uint8_t> choices(size_t((height + DG_TALLEST_STRIP) * pitch));
  std::vector<dg_row_bits> rows(size_t(height), dg_row_bits{});
  std::vector<int64_t> room(dg_room_bytes(&grid) / 8);

  dg_tile tile = {};
  tile.grid = grid, tile.row = top.data(), tile.column = has_column ? left.data() : nullptr;
  tile.entrances = {entrances.data(), ptrdiff_t(entrances.size())};
  tile.exits = {exits.data(), ptrdiff_t(exits.size())};
  if (one_in(3)) tile.table = {table.data(), width, 1, 0, 5, -7, one_in(2), false};
  if (one_in(9)) tile.table = {&table.back(), -width, -1, 0, 5, -7, one_in(2), false};
  if (!tile.table.data && one_in(2))
    tile.choices = {choices.data(), rows.data(), pitch, one_in(2)};
  if (KERNEL.sweep(&tile, room.data()) != DG_DONE) return tile.table.data && test.is_huge();

  std::vector<Case::Cell> cells(size_t(size), Case::Cell{});
  for (const dg_door& door : exits) cells[door.row * width + door.column].is_exit = true;
  test.sweep(0, row, column, cells);
  bool is_right = agree(top, row);
  is_right &= !has_column || agree(left, column);
  for (ptrdiff_t k = 0; k < size; k++) {
    const Case::Cell& cell = cells[k];
    if (tile.table.data) {
      is_right &=
          tile.table.data[k * tile.table.column_step] == entry_of(tile.table, cell.need);
    }
    if (tile.choices.bits && cell.need != no_route && !cell.is_exit) {
      const ptrdiff_t bit = rows[k / width].first + k % width * rows[k / width].step;
      const bool is_preferred =
          tile.choices.prefers_right ? cell.right <= cell.down : cell.down <= cell.right;
      is_right &= (choices[bit / 8] >> bit % 8 & 1) == is_preferred;
    }
  }
  for (const dg_door& door : entrances) {
    is_right &= to_need(door.need) == cells[door.row * width + door.column].need;
  }
  for (const dg_door& door : exits) {
    const Case::Cell& cell = cells[door.row * width + door.column];
    is_right &= !tile.choices.bits || cell.need == no_route || to_need(door.need) == cell.after;
  }
  return is_right;
}

bool check_stack() {
  const ptrdiff_t height = between(1, one_in(20) ? 30 : 9), count = between(2, 140);
  const ptrdiff_t width = between(1, one_in(9) ? 140 : 9), size = height * width;
  Case test(count, height, width, false);
  std::vector<uint8_t> doors(size_t(size), 0);
  doors[0] = DG_IS_ENTRANCE, doors.back() |= !one_in(4) * DG_IS_EXIT;
  for (const dg_door& door : test.doors())
    doors[door.row * width + door.column] |= between(1, 3);
  for (ptrdiff_t k = 0; k < size; k++) doors[k - k % width] |= doors[k] ? DG_HEADS_DOORS : 0;
  const auto finding = dg_finding(between(DG_ANSWERS, DG_ROUTES));
  const bool are_shared = one_in(2), is_table = finding == DG_TABLES;
  std::vector<int64_t> low, high, offset;
  for (ptrdiff_t layer = 0; layer < count; layer++) {
    low.push_back(one_in(4) ? -DG_LIMIT : one_in(3) ? -between(0, test.scale / 2) : 0);
    high.push_back(one_in(3) ? between(0, test.scale / 2) : DG_LIMIT);
    offset.push_back(between(-9, 9));
  }
  const ptrdiff_t each = is_table ? size : 1;
  const ptrdiff_t longest = height + width - 2;
  std::vector<int64_t> out(size_t(count * each), 0), entrances(size_t(2 * count), 0);
  std::vector<int8_t> moves(size_t(count * longest + 1), 0);
  dg_table table = {out.data(), width, 1, each, 0, DG_NO_ROUTE, one_in(2), false};
  const dg_stack stack = {
      test.grid,  count,   nullptr, doors.data(), low.data(),       high.data(),  offset.data(),
      are_shared, finding, table,   out.data(),   entrances.data(), moves.data(), nullptr};
  std::vector<int64_t> room(dg_stack_room_bytes(&stack) / 8);
  if (!KERNEL.solve_stack(&stack, room.data()) && !test.is_huge()) return false;

  std::vector<Case::Cell> cells(size_t(size), Case::Cell{});
  for (ptrdiff_t k = 0; k < size; k++) cells[k].is_exit = doors[k] & DG_IS_EXIT;
  for (ptrdiff_t layer = 0; layer < count; layer++) {
    if (out[layer * each] == ~DG_NO_ROUTE && test.is_huge()) continue;
    const ptrdiff_t own = are_shared ? 0 : layer;
    test.low = low[own] == -DG_LIMIT ? -no_bound : low[own];
    test.high = high[own] == DG_LIMIT ? no_bound : high[own], table.offset = offset[own];
    Needs row(size_t(width), no_route), column(size_t(height), no_route);
    test.sweep(layer, row, column, cells);
    Need least = no_route;
    ptrdiff_t door = 0;
    for (ptrdiff_t k = 0; k < size; k++) {
      const bool is_better = cells[k].need < least + table.is_negated;
      if (doors[k] & DG_IS_ENTRANCE && is_better) least = cells[k].need, door = k;
      if (is_table && out[layer * size + k] != entry_of(table, cells[k].need)) return false;
    }
    if (!is_table && out[layer] != entry_of(table, least)) return false;
    if (finding != DG_ROUTES) continue;

    std::vector<int8_t> route;
    ptrdiff_t end = door;
    while (least != no_route && !(cells[end].is_exit && cells[end].after == 0)) {
      route.push_back(cells[end].down <= cells[end].right);
      end += route.back() ? width : 1;
    }
    if (table.is_negated) std::reverse(route.begin(), route.end()), door = size - 1 - end;
    route.resize(size_t(longest), -1);
    const int64_t* const place = &entrances[2 * layer];
    if (place[0] * width + place[1] != (least == no_route ? -width - 1 : door)) return false;
    if (!std::equal(route.begin(), route.end(), &moves[layer * longest])) return false;
  }
  return true;
}

// The arithmetic in two halves that MSVC gets, against the compiler's own.
bool check_halves() {
  const auto any = [] { return Need{between(-2, 2)} * (Need{1} << 64) + between(-2, 2); };
  const Need a = any(), b = any();
  return to_need(dg_minus(to_wide(a), to_wide(b))) == a - b &&
         dg_less(to_wide(a), to_wide(b)) == (a < b) &&
         to_need(dg_lesser(to_wide(a), to_wide(b))) == std::min(a, b);
}

}  // namespace

int main(int, char** arguments) {
  const int count = std::atoi(arguments[1]);
  for (int number = 0; number < count; number++) {
    if (!check_halves() || !(number % 4 ? check_tile() : check_stack())) {
      std::printf("%s: case %d fails\n", KERNEL.name, number);
      return 1;
    }
  }
  std::printf("%s: %d cases agree with the plain loop\n", KERNEL.name, count);
}
