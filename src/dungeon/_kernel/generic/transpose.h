// Turns runs of values, which lie along memory, into vectors, which lie across the runs.
#pragma once

#include "../read.h"
#include "window.h"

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

// A loss or a gain that leaves every window, as one too large for a lane would. Under a cap
// it is a wall or a refill, so such a value needs no wider lanes.
DG_INLINE Vector huge_with_sign_of(Vector high_words) {
  using L = Lanes<int32_t>;
  return bit_xor(L::signs(high_words), L::splat(Window<int32_t>::plain_span + 1));
}

// `values` are floats as int32, or unfit. One whose high word lies from `least` up to
// `infinity`, but for its sign, is whole and huge.
DG_INLINE Vector with_huge_floats(Vector values, Vector high_words, int32_t least,
                                  int32_t infinity) {
  using L = Lanes<int32_t>;
  if (!L::bits(L::equal(values, L::splat(unfit<int32_t>)))) return values;
  const Vector size =
      L::add(bit_and(high_words, L::splat(INT32_MAX)), L::splat(INT32_MAX - infinity + 1));
  const auto is_huge = L::greater(size, L::splat(INT32_MAX - infinity + least));
  return L::where(is_huge, huge_with_sign_of(high_words), values);
}

// Two halves of 64-bit values as 32-bit lanes.
template <class Value>
DG_INLINE Vector narrowed(Vector a, Vector b) {
  using L = Lanes<int32_t>;
  constexpr bool is_float = std::is_same_v<Value, double>;
  const Vector first = is_float ? whole_doubles(a) : a,
               second = is_float ? whole_doubles(b) : b;
  const Vector low = evens(first, second), high = odds(first, second), sign = L::signs(low);
  const auto fits = std::is_unsigned_v<Value> ? L::equal(bit_or(high, sign), L::splat(0))
                                              : L::equal(high, sign);
  const Vector values = L::where(fits, low, L::splat(unfit<int32_t>));
  if constexpr (is_float) return with_huge_floats(values, odds(a, b), 0x43300000, 0x7ff00000);
  return values;
}

// Value i of some transposed words, as lanes.
template <class Lane, class Value>
DG_INLINE Vector value_of(const Vector* words, int i) {
  using L = Lanes<Lane>;
  if constexpr (sizeof(Value) < sizeof(Lane)) {
    constexpr int per_lane = sizeof(Lane) / sizeof(Value), bits = 8 * sizeof(Value);
    const Vector field = L::signed_field(words[i / per_lane], i % per_lane * bits, bits);
    return std::is_signed_v<Value> ? field : bit_and(field, L::splat(Value(-1)));
  } else if constexpr (std::is_same_v<Value, float>) {
    return with_huge_floats(whole_floats(words[i]), words[i], 0x4f000000, 0x7f800000);
  } else if constexpr (std::is_same_v<Value, uint32_t>) {
    return L::min_unsigned(words[i], L::splat(unfit<Lane>));
  } else {
    return words[i];
  }
}

// Reads the next `count` values of the runs at `at + offsets[lane]`, a vector for each.
// Small values are transposed while there are still several to a lane.
template <class Lane, class Value>
struct Reader {
  static constexpr int side = per_piece<Lane>, count = std::max(side, per_piece<Value>);

  // Piece k of the result has the values at `at + offsets[k * n]`.
  static DG_INLINE Vector words_at(const char* at, const ptrdiff_t* offsets, int n) {
    if constexpr (sizeof(Value) <= sizeof(Lane)) return load_pieces(at, offsets, n);
    return narrowed<Value>(load_half(at, offsets, n, 0), load_half(at, offsets, n, 1));
  }

  static DG_INLINE void read(const char* at, const ptrdiff_t* offsets, Vector* out) {
    Vector words[side];
    DG_UNROLL for (int i = 0; i < side; i++) words[i] = words_at(at, offsets + i, side);
    transpose_in_pieces<Lane>(words);
    DG_UNROLL for (int i = 0; i < count; i++) out[i] = value_of<Lane, Value>(words, i);
  }
};

// The offsets of rows that lie `bytes` apart, by slot.
template <class Lane, ptrdiff_t bytes, int vectors = 1>
struct EvenOffsets {
  ptrdiff_t at[breadth<Lane>] = {};
  constexpr EvenOffsets() {
    for (int r = 0; r < breadth<Lane>; r++) at[slot<Lane>(r, vectors)] = r * bytes;
  }
};

// The function `Operation::run<Value>` if a Reader can read the plane where it lies; or null.
template <class Lane, class Operation>
DG_INLINE typename Operation::Function for_reader_of(const dg_plane& plane) {
  const ptrdiff_t size = plane.swapped ? 0 : std::abs(plane.column_stride);
  if constexpr (sizeof(Lane) == 2) {
    return Operation::template run<int8_t>;
  } else if constexpr (sizeof(Lane) == 4) {
    switch (plane.type) {
      case DG_BOOL:
      case DG_INT8: return size == 1 ? Operation::template run<int8_t> : nullptr;
      case DG_UINT8: return size == 1 ? Operation::template run<uint8_t> : nullptr;
      case DG_INT16: return size == 2 ? Operation::template run<int16_t> : nullptr;
      case DG_UINT16: return size == 2 ? Operation::template run<uint16_t> : nullptr;
      case DG_INT32: return size == 4 ? Operation::template run<int32_t> : nullptr;
      case DG_UINT32: return size == 4 ? Operation::template run<uint32_t> : nullptr;
      case DG_INT64: return size == 8 ? Operation::template run<int64_t> : nullptr;
      case DG_UINT64: return size == 8 ? Operation::template run<uint64_t> : nullptr;
      case DG_FLOAT32: return size == 4 ? Operation::template run<float> : nullptr;
      case DG_FLOAT64: return size == 8 ? Operation::template run<double> : nullptr;
      default: return nullptr;
    }
  } else {
    if (plane.type == DG_INT32 && size == 4) return Operation::template run<int32_t>;
    return plane.type == DG_INT64 && size == 8 ? Operation::template run<int64_t> : nullptr;
  }
}

}  // namespace
