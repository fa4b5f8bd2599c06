// Writes needs to a table, turning the diagonals of a strip back into rows.
// It builds on window.h, transpose.h and strip.h.

DG_INLINE Vector widened(const int64_t* at) { return load(at); }

// Writes `count` lanes as entries, `step` apart.
template <class Lane>
DG_INLINE void write_entries(const dg_table& table, int64_t window_base, const Lane* from,
                             ptrdiff_t count, int64_t* out, ptrdiff_t step) {
  using L = Lanes<int64_t>;
  // To subtract a lane, add its complement and 1.
  const int64_t flip = table.is_negated ? -1 : 0, no_route = table.no_route;
  const uint64_t base = uint64_t(window_base);
  const uint64_t offset = uint64_t(table.offset) + (table.is_negated ? 1 - base : base);
  if (step != 1 || count < lanes<int64_t>) {
    DG_UNROLL_BY(1) for (ptrdiff_t j = 0; j < count; j++) {
      out[j * step] = from[j] < 0 ? no_route : int64_t(offset + uint64_t(from[j] ^ flip));
    }
    return;
  }
  const auto write = [&](ptrdiff_t j) {
    const Vector lane = widened(from + j);
    const Vector entry = L::add(bit_xor(lane, L::splat(flip)), L::splat(int64_t(offset)));
    store(out + j, L::where(L::greater(L::splat(0), lane), L::splat(no_route), entry));
  };
  // A store across two cache lines costs double, so all but the two ends are aligned.
  const ptrdiff_t last = count - lanes<int64_t>;
  ptrdiff_t j = lanes<int64_t> - uintptr_t(out) / sizeof *out % lanes<int64_t>;
  write(0);
  DG_UNROLL_BY(2) for (; j < last; j += lanes<int64_t>) write(j);
  write(last);
}

// Holds the needs of several blocks as rows, so that they are written in long runs.
template <class Lane>
class TableRows {
 public:
  DG_NOINLINE void add(const dg_table& table, const Window<Lane>& window, const Strip& strip,
                       const Steps& steps, const Block<Lane>& needs) {
    // A table that runs backwards through memory gets its rows mirrored.
    const bool is_mirrored = table.column_step < 0;
    const ptrdiff_t first = (steps.start + steps.from) & -length;
    const ptrdiff_t place = steps.start - first, last = block_length - 1;
    const ptrdiff_t to = block_length + (is_mirrored ? length - block_length - place : place);
    constexpr ptrdiff_t pitch = breadth<Lane> * sizeof(Lane);
    static constexpr EvenOffsets<Lane, pitch> forwards;
    static constexpr EvenOffsets<Lane, -pitch> backwards;
    constexpr int count = per_piece<Lane>;
    const int slots = strip.vectors<Lane>() * lanes<Lane>;
    DG_UNROLL_BY(1) for (int k = 0; k < block_length; k += lanes<Lane>) {
      DG_UNROLL_BY(1) for (int s = 0; s < slots; s += count) {
        Vector some[count];
        const Lane* from = needs[is_mirrored ? last - k : k].at + s;
        Reader<Lane, Lane>::read(reinterpret_cast<const char*>(from),
                                 is_mirrored ? backwards.at : forwards.at, some);
        DG_UNROLL for (int i = 0; i < count; i++) store(rows[s + i] + to + k, some[i]);
      }
    }
    if (steps.start + steps.from == first) write(table, window, strip, first);
  }

 private:
  static constexpr ptrdiff_t length = 4 * block_length;

  // Writes the diagonals from `first` on.
  DG_INLINE void write(const dg_table table, const Window<Lane> window, const Strip& strip,
                       ptrdiff_t first) const {
    const int vectors = strip.vectors<Lane>();
    const ptrdiff_t skipped = strip.skipped<Lane>(), step = table.column_step;
    for (ptrdiff_t r = 0; r < strip.height; r++) {
      const ptrdiff_t begin = std::max<ptrdiff_t>(first - r, 0);
      const ptrdiff_t end = std::min(first - r + length, strip.width);
      if (begin >= end) continue;
      const ptrdiff_t place = step < 0 ? first - r + length - end : begin - (first - r);
      const ptrdiff_t column = strip.left + (step < 0 ? end - 1 : begin);
      int64_t* out = table.data + (strip.top + r) * table.row_step + column * step;
      const Lane* from = rows[slot<Lane>(r + skipped, vectors)] + block_length + place;
      write_entries(table, window.base, from, end - begin, out, std::abs(step));
      // The hardware does not prefetch a stream of writes for each row.
      if (std::abs(step) != 1 || strip.width < 4 * length) continue;
      const uintptr_t next = uintptr_t(out) - uintptr_t(step * length) * sizeof *out;
      for (size_t at = 0; at < length * sizeof *out; at += cache_line) {
        DG_PREFETCH(next + at, false);
      }
    }
  }

  alignas(Vector) Lane rows[breadth<Lane>][block_length + length + block_length];
};
