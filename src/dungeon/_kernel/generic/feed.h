// Brings the values of a plane to the step, a block at a time, whatever their layout.
// It builds on runs.h and ahead.h.

// Room for the next steps of some runs, of values of up to 8 bytes.
struct alignas(Vector) RunCopies {
  static constexpr ptrdiff_t length = 64;
  char bytes[breadth<int32_t> * (length * sizeof(int64_t) + cache_line)];
};

template <class Lane>
class Feed {
  // Only strips of int8 are swept in 16 bits.
  using Int = std::conditional_t<sizeof(Lane) == 2, int8_t, Lane>;

 public:
  Block<Lane> block;
  Lookahead ahead;

  Feed(const dg_plane& of, RunCopies& room) : plane(of), copies(room) {
    if (plane.data) in_place = for_reader_of<Int, LoadBlock<Lane>>(plane);
  }

  DG_INLINE bool is_present() const { return plane.data; }

  // Sets the runs that the next blocks are read from.
  DG_INLINE void aim(const Runs& at) {
    const bool is_laid_out =
        at.count == runs.count && at.skipped == runs.skipped && at.vectors == runs.vectors;
    // Member by member, since one wide load of several fresh stores would stall.
    runs.first = at.first;
    runs.stride = at.stride;
    runs.count = at.count;
    runs.columns = at.columns;
    runs.vectors = at.vectors;
    runs.skipped = at.skipped;
    if (!is_laid_out) lay_out();
    is_constant = is_constant && is_laid_out && plane.row_stride == 0;
    // Between these addresses, every run can be read for a whole block.
    const ptrdiff_t span = (runs.count - 1) * (runs.stride - plane.column_stride);
    const ptrdiff_t bytes = block_length * std::abs(plane.column_stride);
    lowest = uintptr_t(plane.readable_begin) - uintptr_t(std::min<ptrdiff_t>(span, 0));
    highest = uintptr_t(plane.readable_end) - uintptr_t(std::max<ptrdiff_t>(span, 0) + bytes);
  }

  DG_INLINE void read(ptrdiff_t start) {
    const ptrdiff_t step = plane.column_stride;
    const ptrdiff_t lowest_step = step < 0 ? start + block_length - 1 : start;
    const uintptr_t at = uintptr_t(runs.first) + uintptr_t(lowest_step * step);
    ahead.advance(block_length);
    if (in_place && (is_readable(at) || is_all_real(start))) {
      in_place(reinterpret_cast<const char*>(at), offsets, runs.vectors, block_length,
               block[lowest_step - start].at, step < 0 ? -breadth<Lane> : breadth<Lane>,
               plane.scale);
    } else if (!is_constant) {
      read_through_copy(start);
    }
  }

  // Hands whole blocks of real values to a visitor, from step `stop` down to `start`. It
  // is told of each block, and then called with each step and its vectors.
  template <class Visitor>
  DG_INLINE void visit(ptrdiff_t start, ptrdiff_t stop, Visitor& visitor) {
    typename Visit<Visitor, 1>::Function run = for_reader_of<Int, Visit<Visitor, 1>>(plane);
    if (plane.column_stride < 0) run = for_reader_of<Int, Visit<Visitor, -1>>(plane);
    if (!run) return visit_stored(*this, start, stop, visitor);
    if (crowds_cache()) {
      for (; stop - start >= RunCopies::length; stop -= RunCopies::length) {
        visit_spread(run, stop, visitor);
      }
    }
    if (start < stop) run(*this, uintptr_t(runs.first), offsets, start, stop, visitor);
  }

 private:
  // Lines a multiple of 4096 bytes apart share a set of the cache, and 16 runs in one set
  // evict each other half read. It takes 32 runs if they alternate between two sets.
  DG_INLINE bool crowds_cache() const {
    const size_t between = size_t(runs.stride - plane.column_stride);
    constexpr size_t period = breadth<Lane> < 32 ? 4096 : 2048, slack = 4;
    return breadth<Lane> >= 16 && (between + slack) % period <= 2 * slack &&
           std::abs(runs.stride) > 1024;
  }

  // Copies the next steps of each run, whole lines at a time, to where they do not crowd.
  template <class Run, class Visitor>
  DG_NOINLINE void visit_spread(Run run, ptrdiff_t stop, Visitor& visitor) {
    constexpr ptrdiff_t pitch = RunCopies::length * (sizeof(Lane) == 2 ? 1 : 8) + cache_line;
    static_assert(breadth<Lane> * pitch <= sizeof(RunCopies));
    static constexpr EvenOffsets<Lane, pitch> spread;
    const ptrdiff_t step = plane.column_stride, start = stop - RunCopies::length;
    const ptrdiff_t least = (step < 0 ? stop - 1 : start) * step;
    const ptrdiff_t bytes = RunCopies::length * std::abs(step);
    for (int r = 0; r < breadth<Lane>; r++) {
      const char* from = runs.first + offsets[r] + least;
      DG_UNROLL_BY(1) for (ptrdiff_t at = 0; at < bytes; at += 32) {
        std::memcpy(copies.bytes + r * pitch + at, from + at, 32);
      }
    }
    const uintptr_t first = uintptr_t(copies.bytes) - uintptr_t(least);
    run(*this, first, spread.at, start, stop, visitor);
  }

  // Reads and steps in one loop. Each step must wait for the one before, so the reading in
  // between costs little. The visitor is copied, so that it can stay in registers.
  template <class Visitor, int direction>
  struct Visit {
    using Function = void (*)(Feed&, uintptr_t, const ptrdiff_t*, ptrdiff_t, ptrdiff_t,
                              Visitor&);

    template <class Value>
    static void run(Feed& feed, uintptr_t first, const ptrdiff_t* offsets, ptrdiff_t start,
                    ptrdiff_t stop, Visitor& saved) {
      if constexpr (!Visitor::template is_worth_own_code<Value>) {
        visit_stored(feed, start, stop, saved);
      } else {
        constexpr ptrdiff_t count = Reader<Lane, Value>::count, size = sizeof(Value);
        Visitor visitor;
        visitor.copy(saved);
        Lookahead ahead = feed.ahead;
        DG_UNROLL_BY(1) for (ptrdiff_t k = stop - count; k >= start; k -= count) {
          if ((k + count) % block_length == 0) visitor.begin_block(k + count - block_length);
          ahead.advance(count);
          const ptrdiff_t lowest = direction < 0 ? 1 - count - k : k;
          const char* at = reinterpret_cast<const char*>(first + uintptr_t(lowest * size));
          Vector values[depth][count];
          DG_UNROLL for (int v = 0; v < depth; v++) {
            Reader<Lane, Value>::read(at, offsets + v * lanes<Lane>, values[v]);
          }
          DG_UNROLL for (ptrdiff_t i = count - 1; i >= 0; i--) {
            Vector step[depth];
            DG_UNROLL for (int v = 0; v < depth; v++) {
              step[v] = values[v][direction < 0 ? count - 1 - i : i];
            }
            visitor(k + i, step);
          }
        }
        feed.ahead = ahead;
        saved.copy(visitor);
      }
    }
  };

  // The same for any type and layout, by way of the stored block.
  template <class Visitor>
  static DG_NOINLINE void visit_stored(Feed& feed, ptrdiff_t start, ptrdiff_t stop,
                                       Visitor& saved) {
    Visitor visitor;
    visitor.copy(saved);
    for (ptrdiff_t first = stop - block_length; first >= start; first -= block_length) {
      feed.read(first);
      visitor.begin_block(first);
      DG_UNROLL_BY(2) for (ptrdiff_t k = block_length - 1; k >= 0; k--) {
        Vector step[depth];
        DG_UNROLL for (int v = 0; v < depth; v++) step[v] = feed.block[k].get(v);
        visitor(first + k, step);
      }
    }
    saved.copy(visitor);
  }

  // Finds each lane's offset. A lane with no run repeats the nearest, which is safe to read.
  DG_NOINLINE void lay_out() {
    const ptrdiff_t between = runs.stride - plane.column_stride;
    for (int v = 0; v < runs.vectors; v++) {
      for (int lane = 0; lane < lanes<Lane>; lane++) {
        const int r =
            std::max(std::min(v + lane * runs.vectors - runs.skipped, int(runs.count) - 1), 0);
        offsets[v * lanes<Lane> + lane] = r * between;
      }
    }
  }

  DG_INLINE bool is_readable(uintptr_t at) const {
    return runs.count && plane.readable_begin && lowest <= at && at <= highest;
  }

  DG_INLINE bool is_all_real(ptrdiff_t start) const {
    return runs.count && start >= runs.count - 1 && start + block_length <= runs.columns;
  }

  DG_NOINLINE void read_through_copy(ptrdiff_t start) {
    using Value = Copied<Lane>;
    static constexpr EvenOffsets<Lane, block_length * sizeof(Value)> in_order;
    static constexpr EvenOffsets<Lane, block_length * sizeof(Value), depth> interleaved;
    alignas(Vector) Value copy[breadth<Lane>][block_length];
    if (runs.count < breadth<Lane> || !is_all_real(start)) std::memset(copy, 0, sizeof copy);
    dg_plane skewed = plane;  // Its columns are the steps.
    skewed.data = runs.first;
    skewed.row_stride -= plane.column_stride;
    // With a stride of 0 every step is real, and one block serves for all.
    const bool is_whole = is_all_real(start) || !plane.column_stride;
    for (ptrdiff_t r = 0, rows = is_whole ? runs.count : 1; r < runs.count; r += rows) {
      const ptrdiff_t from = is_whole ? 0 : std::max<ptrdiff_t>(r - start, 0);
      const ptrdiff_t to =
          is_whole ? block_length : std::min<ptrdiff_t>(r + runs.columns - start, block_length);
      if (from >= to) continue;
      dg_read(&skewed, r, start + from, rows, to - from, copied_type<Lane>,
              copy[r + runs.skipped] + from);
    }
    const ptrdiff_t* rows = runs.vectors == depth ? interleaved.at : in_order.at;
    LoadBlock<Lane>::template run<Value>(reinterpret_cast<const char*>(copy), rows,
                                         runs.vectors, block_length, block[0].at, breadth<Lane>,
                                         0);
    is_constant = plane.column_stride == 0;
  }

  const dg_plane& plane;
  RunCopies& copies;
  typename LoadBlock<Lane>::Function in_place = nullptr;
  Runs runs = {nullptr, 0, -1, 0, 0, 0};
  ptrdiff_t offsets[breadth<Lane>];
  uintptr_t lowest, highest;
  bool is_constant = false;  // Whether the block holds what every block would.
};
