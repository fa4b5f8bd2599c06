// Runs of values that are swept side by side, and how a block of them is loaded.
// It builds on window.h and transpose.h.

// The rows of a strip, side by side in lanes. Step k of run r is in its column `k - r`, if
// that lies from 0 to `columns`; elsewhere, any value will do.
struct Runs {
  const char* first;
  ptrdiff_t stride, count, columns;
  int vectors;  // how many hold them: 1, or `depth`
  int skipped;  // the rows of those vectors that come before the first run
};

// Reads `length` steps of the runs at `at + offsets[slot]`. Step k goes to `out + k * step`.
// It reads and writes at least as many steps as a Reader takes at once.
template <class Lane>
struct LoadBlock {
  using Function = void (*)(const char*, const ptrdiff_t*, ptrdiff_t, ptrdiff_t, Lane*,
                            ptrdiff_t, int);

  template <class Value>
  static DG_NOINLINE void run(const char* at, const ptrdiff_t* offsets, ptrdiff_t vectors,
                              ptrdiff_t length, Lane* out, ptrdiff_t step, int scale) {
    constexpr ptrdiff_t count = Reader<Lane, Value>::count, size = sizeof(Value);
    DG_UNROLL_BY(1)
    for (ptrdiff_t v = 0; v < vectors; v++, offsets += lanes<Lane>, out += lanes<Lane>) {
      ptrdiff_t k = length;
      DG_UNROLL_BY(1) while (k >= block_length) {
        k -= block_length;
        take<Value, block_length / count>(at + k * size, offsets, out + k * step, step, scale);
      }
      DG_UNROLL_BY(1) while (k > 0) {
        k = std::max<ptrdiff_t>(k - count, 0);
        take<Value, 1>(at + k * size, offsets, out + k * step, step, scale);
      }
    }
  }

  // All that is wanted of a run is loaded at once, before another can evict it from the cache.
  template <class Value, int reads>
  static DG_INLINE void take(const char* at, const ptrdiff_t* offsets, Lane* out,
                             ptrdiff_t step, int scale) {
    using Read = Reader<Lane, Value>;
    Vector loaded[reads][Read::side];
    DG_UNROLL for (int i = 0; i < Read::side; i++) {
      DG_UNROLL for (int n = 0; n < reads; n++) {
        loaded[n][i] = Read::loaded_at(at + n * Read::count * sizeof(Value), offsets + i,
                                       Read::side, scale);
      }
    }
    Vector least = Lanes<Lane>::splat(0);
    Lane* next = out;
    DG_UNROLL for (int n = 0; n < reads; n++) {
      transpose_in_pieces<Lane>(loaded[n]);
      DG_UNROLL for (int i = 0; i < Read::count; i++, next += step) {
        const Vector values = value_of<Lane, Value>(loaded[n], i);
        DG_KEEP_RUNNING(next);
        store(next, values);
        least = Lanes<Lane>::min(least, values);
      }
    }
    if constexpr (std::is_floating_point_v<Value> && sizeof(Lane) == 4) {
      if (is_any<Lane>(Lanes<Lane>::equal(least, Lanes<Lane>::splat(unfit<Lane>)))) {
        cut_huge<Value>(at, offsets, reads * Read::count, out, step, scale);
      }
    }
  }

  // A huge float, such as a raster's no-data, is whole. It becomes a gain that leaves every
  // window, so under a cap it is a wall or a refill, and needs no wider lanes.
  template <class Float>
  static DG_NOINLINE void cut_huge(const char* at, const ptrdiff_t* offsets, int steps,
                                   Lane* out, ptrdiff_t step, int scale) {
    using L = Lanes<Lane>;
    constexpr int side = per_piece<Lane>;
    // The high 32 bits of the least such float, and of the least that is too large. That is
    // infinity, or else 2**992, which a scale could turn into infinity.
    constexpr Lane least = sizeof(Float) == 4 ? 0x4f000000 : 0x43300000;
    const Lane too_large = sizeof(Float) == 4 ? 0x7f800000 : scale ? 0x7df00000 : 0x7ff00000;
    for (; steps > 0; steps -= side, at += side * sizeof(Float)) {
      Vector high[side];
      DG_UNROLL for (int i = 0; i < side; i++) {
        const ptrdiff_t* own = offsets + i;
        high[i] = sizeof(Float) == 4
                      ? load_pieces(at, own, side)
                      : odds(load_half(at, own, side, 0), load_half(at, own, side, 1));
      }
      transpose_in_pieces<Lane>(high);
      DG_UNROLL for (int i = 0; i < side; i++, out += step) {
        const Vector size =
            L::add(bit_and(high[i], L::splat(INT32_MAX)), L::splat(INT32_MAX - too_large + 1));
        const auto is_huge = L::greater(size, L::splat(INT32_MAX - too_large + least));
        const Vector huge = bit_xor(L::signs(high[i]), L::splat(Window<Lane>::plain_span + 1));
        store(out, L::where(is_huge, huge, load(out)));
      }
    }
  }
};
