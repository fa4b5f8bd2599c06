// Reads a run of cells of any type, stride and byte order as integers.
// The loops are plain, so that each instruction set's compile vectorises them.
#pragma once

#include "platform.h"

namespace {

// Stands for a cell that the integer type cannot hold exactly.
template <class Int>
constexpr Int unfit = std::numeric_limits<Int>::min();

struct Float16 {
  uint16_t bits;
};

DG_INLINE uint64_t bits_of(double value) {
  uint64_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Int, class Cell>
DG_INLINE Int exactly(Cell cell) {
  constexpr Int highest = std::numeric_limits<Int>::max();
  if constexpr (std::is_same_v<Cell, Float16>) {
    const int exponent = cell.bits >> 10 & 31;
    const int digits = (cell.bits & 1023) | (exponent ? 1024 : 0);
    const int64_t scaled = int64_t{digits} << exponent;  // the magnitude, times 2^25
    if (exponent == 31 || scaled % (1 << 25)) return unfit<Int>;
    return exactly<Int>((cell.bits >> 15 ? -scaled : scaled) / (1 << 25));
  } else if constexpr (sizeof(Int) == 4 && std::is_floating_point_v<Cell> && sizeof(Cell) <= 8) {
    // Adding `magic` leaves the nearest integer in the low bits. Comparing bits, rather
    // than floats, lets the loop vectorise.
    constexpr double magic = 0x1.8p52;
    const double value = double(cell), shifted = value + magic;
    const uint64_t whole = bits_of(shifted) - bits_of(magic);
    const uint64_t inexact = (bits_of(shifted - magic) ^ bits_of(value)) << 1;
    return Int((inexact | (whole + 0x80000000u) >> 32) ? 0x80000000u : whole);
  } else if constexpr (std::is_floating_point_v<Cell>) {
    constexpr Cell bound = -Cell(unfit<Int>);
    const Int whole = Int(std::fabs(cell) < bound ? cell : -bound);
    return Cell(whole) == cell ? whole : unfit<Int>;
  } else if constexpr (std::is_signed_v<Cell>) {
    return Int(cell) == cell ? Int(cell) : unfit<Int>;
  } else if constexpr (sizeof(Cell) < sizeof(Int)) {
    return Int(cell);
  } else {
    return cell <= Cell(highest) ? Int(cell) : unfit<Int>;
  }
}

template <class Cell, bool swapped>
DG_INLINE Cell cell_at(const char* address) {
  Cell cell;
  if constexpr (swapped) {
    char bytes[sizeof(Cell)];
    DG_UNROLL for (size_t i = 0; i < sizeof(Cell); i++) {
      bytes[i] = address[sizeof(Cell) - 1 - i];
    }
    std::memcpy(&cell, bytes, sizeof(Cell));
  } else {
    std::memcpy(&cell, address, sizeof(Cell));
  }
  return cell;
}

// Returns whether every cell fits.
template <class Int>
using Reader = bool (*)(const char* first, ptrdiff_t stride, ptrdiff_t count, Int* out);

// A `step` other than 0 is the stride in cells, fixed at compile time.
template <class Int, class Cell, bool swapped, int step>
bool read_run(const char* __restrict first, ptrdiff_t stride, ptrdiff_t count,
              Int* __restrict out) {
  if (step) stride = step * ptrdiff_t{sizeof(Cell)};
  Int misfits = 0;
  for (ptrdiff_t i = 0; i < count; i++) {
    const Int value = exactly<Int>(cell_at<Cell, swapped>(first + i * stride));
    out[i] = value;
    misfits |= Int(-Int(value == unfit<Int>));
  }
  return !misfits;
}

template <class Int, class Cell>
Reader<Int> reader_of(const dg_plane& plane) {
  constexpr ptrdiff_t size = sizeof(Cell);
  if constexpr (size > 1) {
    if (plane.swapped) return read_run<Int, Cell, true, 0>;
  }
  if (plane.column_stride == size) return read_run<Int, Cell, false, 1>;
  if (plane.column_stride == -size) return read_run<Int, Cell, false, -1>;
  return read_run<Int, Cell, false, 0>;
}

template <class Int>
Reader<Int> reader_for(const dg_plane& plane) {
  switch (plane.type) {
    case DG_BOOL:
    case DG_UINT8: return reader_of<Int, uint8_t>(plane);
    case DG_INT8: return reader_of<Int, int8_t>(plane);
    case DG_INT16: return reader_of<Int, int16_t>(plane);
    case DG_UINT16: return reader_of<Int, uint16_t>(plane);
    case DG_INT32: return reader_of<Int, int32_t>(plane);
    case DG_UINT32: return reader_of<Int, uint32_t>(plane);
    case DG_INT64: return reader_of<Int, int64_t>(plane);
    case DG_UINT64: return reader_of<Int, uint64_t>(plane);
    case DG_FLOAT16: return reader_of<Int, Float16>(plane);
    case DG_FLOAT32: return reader_of<Int, float>(plane);
    case DG_FLOAT64: return reader_of<Int, double>(plane);
    default: return reader_of<Int, long double>(plane);
  }
}

}  // namespace
