// Reads rows of cells of any type, stride and byte order as integers.
// The loops are plain, so that gcc and clang vectorise them for each instruction set.
#pragma once

#include "platform.h"

namespace {

DG_INLINE const char* address_in(const dg_plane& plane, ptrdiff_t row, ptrdiff_t column) {
  return plane.data + row * plane.row_stride + column * plane.column_stride;
}

// Stands for a cell that the integer type cannot hold exactly.
template <class Int>
constexpr Int unfit = std::numeric_limits<Int>::min();

struct Float16 {
  uint16_t bits;
};

// `keep ? a : b`, done on bits so that no compiler makes it a branch.
template <class Float>
DG_INLINE Float either(bool keep, Float a, Float b) {
  using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
  Bits first, second, mask = 0 - Bits{keep};
  std::memcpy(&first, &a, sizeof a);
  std::memcpy(&second, &b, sizeof b);
  first = (first & mask) | (second & ~mask);
  std::memcpy(&a, &first, sizeof a);
  return a;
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
#if defined(__GNUC__) || defined(__clang__)
  } else if constexpr (sizeof(Int) == 4 && std::is_floating_point_v<Cell> &&
                       sizeof(Cell) <= 8) {
    // This form vectorises. Under MSVC it would call the C library for each cell.
    constexpr Cell bound = -Cell(unfit<Int>);
    const bool is_whole = std::nearbyint(cell) == cell, fits = std::fabs(cell) < bound;
    return Int(either(is_whole & fits, cell, -bound));
#endif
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

template <class Int, class Cell, bool swapped>
DG_INLINE Int read_cell(const char* address) {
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
  return exactly<Int>(cell);
}

// The most cells of a row that the kernel copies at once.
constexpr int chunk_length = 64;

// Copies `columns` cells of each row. In `out`, rows are `chunk_length` apart.
template <class Int>
using Reader = void (*)(const char* first, ptrdiff_t row_stride, ptrdiff_t column_stride,
                        ptrdiff_t rows, ptrdiff_t columns, Int* out);

// A `step` other than 0 is the column stride in cells, fixed at compile time.
template <class Int, class Cell, bool swapped, int step>
void read_block(const char* __restrict first, ptrdiff_t row_stride, ptrdiff_t column_stride,
                ptrdiff_t rows, ptrdiff_t columns, Int* __restrict out) {
  const ptrdiff_t stride = step ? step * ptrdiff_t{sizeof(Cell)} : column_stride;
  constexpr int group = 64 / sizeof(Cell);
  // Long rows are read backwards, as the sweep goes, so that the hardware fetches ahead.
  DG_UNROLL_BY(1) for (ptrdiff_t i = rows - 1; i >= 0; i--) {
    const char* row = first + i * row_stride;
    Int* to = out + i * chunk_length;
    if (!step) {
      DG_UNROLL_BY(4)
      for (ptrdiff_t j = columns - 1; j >= 0; j--)
        to[j] = read_cell<Int, Cell, swapped>(row + j * stride);
    } else if (columns == chunk_length) {  // Fixed sizes become vectors with no set-up.
      DG_UNROLL for (int end = chunk_length; end > 0; end -= group) {
        DG_UNROLL_BY(1) for (int j = end - group; j < end; j++) {
          to[j] = read_cell<Int, Cell, swapped>(row + j * stride);
        }
      }
    } else {
      for (ptrdiff_t j = 0; j < columns; j++)
        to[j] = read_cell<Int, Cell, swapped>(row + j * stride);
    }
  }
}

template <class Int, class Cell>
Reader<Int> reader_of(const dg_plane& plane) {
  constexpr ptrdiff_t size = sizeof(Cell);
  if constexpr (size > 1) {
    if (plane.swapped) return read_block<Int, Cell, true, 0>;
  }
  // Only likely pairs of types are worth the code for a fixed stride.
  if constexpr (sizeof(Int) == 1 ? std::is_integral_v<Cell> : size <= 8) {
    if (plane.column_stride == size) return read_block<Int, Cell, false, 1>;
    if constexpr (sizeof(Int) == 4 || size == 1) {
      if (plane.column_stride == -size) return read_block<Int, Cell, false, -1>;
    }
  }
  return read_block<Int, Cell, false, 0>;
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
