// Turns runs of values, which lie along memory, into vectors, which lie across the runs.
// It builds on block.h.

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

// Two halves of 64-bit integers as 32-bit lanes.
template <class Value>
DG_INLINE Vector narrowed(Vector a, Vector b) {
  using L = Lanes<int32_t>;
  const Vector low = evens(a, b), high = odds(a, b), sign = L::signs(low);
  const auto fits = std::is_unsigned_v<Value> ? L::equal(bit_or(high, sign), L::splat(0))
                                              : L::equal(high, sign);
  return L::where(fits, low, L::splat(unfit<int32_t>));
}

// Value i of some transposed vectors, as lanes.
template <class Lane, class Value>
DG_INLINE Vector value_of(const Vector* loaded, int i) {
  using L = Lanes<Lane>;
  if constexpr (sizeof(Value) < sizeof(Lane)) {
    constexpr int per_lane = sizeof(Lane) / sizeof(Value), bits = 8 * sizeof(Value);
    const Vector field = L::signed_field(loaded[i / per_lane], i % per_lane * bits, bits);
    return std::is_signed_v<Value> ? field : bit_and(field, L::splat(Value(-1)));
  } else if constexpr (sizeof(Value) > sizeof(Lane)) {  // It was narrowed as it was loaded.
    return loaded[i];
  } else if constexpr (std::is_unsigned_v<Value>) {
    return L::min_unsigned(loaded[i], L::splat(unfit<Lane>));
  } else {
    return loaded[i];
  }
}

// Reads the next `count` values of the runs at `at + offsets[lane]`, a vector for each.
// Small values are transposed while there are still several to a lane.
template <class Lane, class Value>
struct Reader {
  static constexpr int side = per_piece<Lane>, count = std::max(side, per_piece<Value>);

  // Piece k of the result has the values at `at + offsets[k * n]`.
  static DG_INLINE Vector loaded_at(const char* at, const ptrdiff_t* offsets, int n,
                                    int scale) {
    if constexpr (sizeof(Lane) == 4 && std::is_same_v<Value, float>) {
      const Vector floats = load_pieces(at, offsets, n);
      return scale ? scaled_floats(floats, scale) : whole_floats(floats);
    } else if constexpr (sizeof(Value) <= sizeof(Lane)) {
      return load_pieces(at, offsets, n);
    } else if constexpr (sizeof(Lane) == 4 && std::is_same_v<Value, double>) {
      return load_doubles(at, offsets, n, scale);
    } else if constexpr (sizeof(Lane) == 4) {
      return narrowed<Value>(load_half(at, offsets, n, 0), load_half(at, offsets, n, 1));
    } else if constexpr (std::is_same_v<Value, int64_t>) {
      // Saturating each half of an int64 to 16 bits gives an int32. That is the same number if
      // it fits 16 bits, and otherwise it is too large on the same side, so it saturates alike.
      const char* const later = at + 4 * sizeof(Value);
      return packed(
          packed_halves(load_half(at, offsets, n, 0), load_half(at, offsets, n, 1)),
          packed_halves(load_half(later, offsets, n, 0), load_half(later, offsets, n, 1)));
    } else {  // A gain that saturates brings any need to the floor. Such a loss is unfit.
      using Half = Reader<int32_t, Value>;
      const Vector halves[] = {Half::loaded_at(at, offsets, n, scale),
                               Half::loaded_at(at + 4 * sizeof(Value), offsets, n, scale)};
      return packed(value_of<int32_t, Value>(halves, 0), value_of<int32_t, Value>(halves, 1));
    }
  }

  static DG_INLINE void read(const char* at, const ptrdiff_t* offsets, Vector* out) {
    Vector loaded[side];
    DG_UNROLL for (int i = 0; i < side; i++) loaded[i] = loaded_at(at, offsets + i, side, 0);
    transpose_in_pieces<Lane>(loaded);
    DG_UNROLL for (int i = 0; i < count; i++) out[i] = value_of<Lane, Value>(loaded, i);
  }
};

// What values are copied as, for lanes that cannot load them where they lie.
template <class Lane>
using Copied = std::conditional_t<sizeof(Lane) == 8, int64_t, int32_t>;
template <class Lane>
constexpr dg_type copied_type = sizeof(Lane) == 8 ? DG_INT64 : DG_INT32;

// The offsets of rows that lie `bytes` apart, by slot.
template <class Lane, ptrdiff_t bytes, int vectors = 1, class Offset = ptrdiff_t>
struct EvenOffsets {
  Offset at[breadth<Lane>] = {};
  constexpr EvenOffsets() {
    for (int r = 0; r < breadth<Lane>; r++) at[slot<Lane>(r, vectors)] = Offset(r * bytes);
  }
};

// The function `Operation::run<Value>` if values of that type lie side by side; or null.
template <class Operation, class Value>
DG_INLINE typename Operation::Function if_dense(const dg_plane& plane) {
  if (plane.swapped || size_t(std::abs(plane.column_stride)) != sizeof(Value)) return nullptr;
  // Only floats are scaled in the vectors. Integers are widened first, in a copy.
  return !plane.scale || std::is_floating_point_v<Value> ? &Operation::template run<Value>
                                                         : nullptr;
}

// The same for the type of a plane, if a Reader can bring it to integers of this size.
template <class Lane, class Operation>
DG_INLINE typename Operation::Function for_reader_of(const dg_plane& plane) {
  if constexpr (sizeof(Lane) == 1) {
    return &Operation::template run<int8_t>;
  } else if constexpr (sizeof(Lane) <= 4) {
    switch (plane.type) {
      case DG_BOOL:
      case DG_INT8: return if_dense<Operation, int8_t>(plane);
      case DG_UINT8: return if_dense<Operation, uint8_t>(plane);
      case DG_INT16: return if_dense<Operation, int16_t>(plane);
      case DG_UINT16: return if_dense<Operation, uint16_t>(plane);
      case DG_INT32: return if_dense<Operation, int32_t>(plane);
      case DG_UINT32: return if_dense<Operation, uint32_t>(plane);
      case DG_INT64: return if_dense<Operation, int64_t>(plane);
      case DG_UINT64: return if_dense<Operation, uint64_t>(plane);
      case DG_FLOAT32: return if_dense<Operation, float>(plane);
      case DG_FLOAT64: return if_dense<Operation, double>(plane);
      default: return nullptr;
    }
  } else {
    if (plane.type == DG_INT32) return if_dense<Operation, int32_t>(plane);
    if (plane.type == DG_INT64) return if_dense<Operation, int64_t>(plane);
    return nullptr;
  }
}
