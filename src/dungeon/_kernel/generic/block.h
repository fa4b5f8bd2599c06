// How rows are spread over vectors, and the blocks of vectors that pass between stages.
// It builds on the instruction set's layer.

template <class Lane>
constexpr int lanes = sizeof(Vector) / sizeof(Lane);
// How many rows of a strip, or grids of a stack, advance in one step.
template <class Lane>
constexpr int breadth = depth* lanes<Lane>;

template <class Lane>
DG_INLINE Lane first_lane(Vector v) {
  return load_as<Lane>(&v);
}

template <class Lane, class Mask>
DG_INLINE bool is_any(Mask mask) {
  return any_bit(Lanes<Lane>::where(mask, Lanes<Lane>::splat(-1), Lanes<Lane>::splat(0)));
}

// Row r lives in vector `r % vectors`, lane `r / vectors`. So the row below is in the same
// lane of the next vector, and only the last vector needs a shift. This is its place when
// the vectors are stored one after another. In a strip of 5 rows, on 2 vectors of 4 lanes,
// the first 3 rows are skipped:
//
//   slot            0 1 2 3 | 4 5 6 7
//   row of lanes    0 2 4 6 | 1 3 5 7
//   row of strip    - - 1 3 | - 0 2 4
template <class Lane>
constexpr int slot(ptrdiff_t row, int vectors) {
  return int(vectors == 1 ? row : size_t(row) % depth * lanes<Lane> + size_t(row) / depth);
}

// An aligned place in the scratch memory, for what is too large for a thread's stack.
template <class Thing, size_t bytes = DG_SCRATCH_BYTES>
DG_INLINE void* place_in(void* room) {
  static_assert(sizeof(Thing) + alignof(Thing) <= bytes);
  return static_cast<char*>(room) + (0 - reinterpret_cast<uintptr_t>(room)) % alignof(Thing);
}

// The values of one step: a diagonal of a strip, or one cell in every grid of a group.
template <class Lane>
struct alignas(Vector) Across {
  Lane at[breadth<Lane>];

  DG_INLINE Vector get(int v) const { return load(at + v * lanes<Lane>); }
  DG_INLINE void set(int v, Vector to) { store(at + v * lanes<Lane>, to); }
  DG_INLINE void fill(Lane with) {
    DG_UNROLL for (int v = 0; v < depth; v++) set(v, Lanes<Lane>::splat(with));
  }
};

// Stores a bit for each lane of vector v in step k, where each step has `breadth` bits.
template <class Lane, class Mask>
DG_INLINE void note_choices(Mask mask, uint8_t* choices, ptrdiff_t k, int v) {
  const uint32_t bits = Lanes<Lane>::bits(mask), place = uint32_t(v * lanes<Lane>);
  uint8_t* to = choices + k * (breadth<Lane> / 8) + place / 8;
  if constexpr (lanes<Lane> >= 8) {
    std::memcpy(to, &bits, lanes<Lane> / 8);
  } else {
    *to = uint8_t(place % 8 ? *to | bits << place % 8 : bits);
  }
}

constexpr int block_length = 16;

// Those of some steps in a row.
template <class Lane>
using Block = Across<Lane>[block_length];

// Steps `start + from` to `start + to` are taken, last first, from a block read at `start`.
struct Steps {
  ptrdiff_t start, from, to;

  // Those that come next, before `stop`. A short block is read further back if there is
  // room, so that it does not reach past the end: of 40 steps, 32 to 39 come first, from a
  // block read at 24, and then 16 to 31 and 0 to 15.
  static DG_INLINE Steps before(ptrdiff_t stop) {
    const ptrdiff_t start = std::max<ptrdiff_t>(stop - block_length, 0);
    return {start, ((stop - 1) & -block_length) - start, stop - start};
  }
};
