// Turns runs of values, which lie along memory, into vectors, which lie across the runs.
#pragma once

#include "../read.h"
#include "block.h"

namespace {

constexpr int piece_bytes = 16;
template <class Lane>
constexpr int per_piece = piece_bytes / sizeof(Lane);

// Transposes the square of lanes that lies in each piece of some vectors.
template <class Lane>
DG_INLINE void transpose_in_pieces(Vector* v) {
  constexpr int side = per_piece<Lane>, rounds = side == 8 ? 3 : side / 2;
  DG_UNROLL for (int round = 0; round < rounds; round++) {
    Vector zipped[side];
    DG_UNROLL for (int i = 0; i < side / 2; i++) {
      zipped[2 * i] = Lanes<Lane>::zip_low(v[i], v[i + side / 2]);
      zipped[2 * i + 1] = Lanes<Lane>::zip_high(v[i], v[i + side / 2]);
    }
    DG_UNROLL for (int i = 0; i < side; i++) v[i] = zipped[i];
  }
}

// Transposes as many vectors as there are lanes.
template <class Lane>
DG_INLINE void transpose(Vector* v) {
  constexpr int side = per_piece<Lane>;
  DG_UNROLL for (int i = 0; i < lanes<Lane>; i += side) transpose_in_pieces<Lane>(v + i);
  DG_UNROLL for (int i = 0; i < side; i++) transpose_pieces(v + i, side);
}

// A vector of values that are at least as large as the lanes, or else int32.
template <class Lane, class Value>
DG_INLINE Vector load_as_lanes(const char* from) {
  using L = Lanes<Lane>;
  if constexpr (std::is_same_v<Value, Lane>) {
    return load(from);
  } else if constexpr (sizeof(Lane) == 8) {
    return load_widened(from);
  } else if constexpr (std::is_same_v<Value, float>) {
    return whole_floats(load(from));
  } else if constexpr (std::is_same_v<Value, uint32_t>) {
    return L::min_unsigned(load(from), L::splat(unfit<Lane>));
  } else {
    Vector a = load(from), b = load(from + sizeof(Vector));
    if constexpr (std::is_same_v<Value, double>) a = whole_doubles(a), b = whole_doubles(b);
    const Vector low = evens(a, b), high = odds(a, b), sign = L::signs(low);
    const auto fits = std::is_unsigned_v<Value> ? L::equal(bit_or(high, sign), L::splat(0))
                                                : L::equal(high, sign);
    return L::where(fits, low, L::splat(unfit<Lane>));
  }
}

// Which value `load_as_lanes` puts in a lane. Narrowing takes pairs from each half in turn.
template <class Lane, class Value>
constexpr int value_in(int lane) {
  if (sizeof(Value) <= sizeof(Lane)) return lane;
  return lane / 2 % 2 * (lanes<Lane> / 2) + lane / 4 * 2 + lane % 2;
}

// Reads a block from the runs at `at + offsets[slot]`. Step k goes to `out + k * step`.
template <class Lane>
using Loader = void (*)(const char* at, const ptrdiff_t* offsets, int vectors, Lane* out,
                        ptrdiff_t step);

template <class Lane, class Value>
void load_block(const char* at, const ptrdiff_t* offsets, int vectors, Lane* out,
                ptrdiff_t step) {
  constexpr int count = lanes<Lane>;
  DG_UNROLL_BY(1) for (int v = vectors - 1; v >= 0; v--) {
    DG_UNROLL for (int k = block_length - count; k >= 0; k -= count) {
      Vector square[count];
      DG_UNROLL for (int i = 0; i < count; i++) {
        square[i] = load_as_lanes<Lane, Value>(at + offsets[v * count + i] + k * sizeof(Value));
      }
      transpose<Lane>(square);
      DG_UNROLL for (int i = count - 1; i >= 0; i--) {
        store(out + (k + value_in<Lane, Value>(i)) * step + v * count, square[i]);
      }
    }
  }
}

// Values smaller than the lanes are transposed while there are still several to a lane.
template <class Lane, class Value>
void load_packed_block(const char* at, const ptrdiff_t* offsets, int vectors, Lane* out,
                       ptrdiff_t step) {
  using L = Lanes<Lane>;
  constexpr int side = per_piece<Lane>, bits = 8 * sizeof(Value);
  constexpr int per_lane = sizeof(Lane) / sizeof(Value);
  DG_UNROLL_BY(1) for (int v = vectors - 1; v >= 0; v--) {
    DG_UNROLL for (int k = block_length - per_piece<Value>; k >= 0; k -= per_piece<Value>) {
      Vector words[side];
      DG_UNROLL for (int i = 0; i < side; i++) {
        words[i] = load_pieces(at + k * sizeof(Value), offsets + v * lanes<Lane> + i, side);
      }
      transpose_in_pieces<Lane>(words);
      DG_UNROLL for (int i = per_piece<Value> - 1; i >= 0; i--) {
        Vector values = L::signed_field(words[i / per_lane], i % per_lane * bits, bits);
        if constexpr (std::is_unsigned_v<Value>) values = bit_and(values, L::splat(Value(-1)));
        store(out + (k + i) * step + v * lanes<Lane>, values);
      }
    }
  }
}

// The loader that reads a plane where it lies, if there is one.
template <class Lane>
Loader<Lane> loader_of(const dg_plane& plane) {
  const auto if_adjacent = [&](ptrdiff_t size, Loader<Lane> loader) {
    return std::abs(plane.column_stride) == size && !plane.swapped ? loader : nullptr;
  };
  if constexpr (sizeof(Lane) == 2) {
    return load_packed_block<Lane, int8_t>;
  } else if constexpr (sizeof(Lane) == 4) {
    switch (plane.type) {
      case DG_BOOL:
      case DG_INT8: return if_adjacent(1, load_packed_block<Lane, int8_t>);
      case DG_UINT8: return if_adjacent(1, load_packed_block<Lane, uint8_t>);
      case DG_INT16: return if_adjacent(2, load_packed_block<Lane, int16_t>);
      case DG_UINT16: return if_adjacent(2, load_packed_block<Lane, uint16_t>);
      case DG_INT32: return if_adjacent(4, load_block<Lane, int32_t>);
      case DG_UINT32: return if_adjacent(4, load_block<Lane, uint32_t>);
      case DG_INT64: return if_adjacent(8, load_block<Lane, int64_t>);
      case DG_UINT64: return if_adjacent(8, load_block<Lane, uint64_t>);
      case DG_FLOAT32: return if_adjacent(4, load_block<Lane, float>);
      case DG_FLOAT64: return if_adjacent(8, load_block<Lane, double>);
      default: return nullptr;
    }
  } else {
    if (plane.type == DG_INT32) return if_adjacent(4, load_block<Lane, int32_t>);
    return plane.type == DG_INT64 ? if_adjacent(8, load_block<Lane, int64_t>) : nullptr;
  }
}

}  // namespace
