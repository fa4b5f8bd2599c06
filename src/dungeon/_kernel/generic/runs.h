// Runs of values that are swept side by side, and the two ways to get a block of them.
#pragma once

#include "transpose.h"

namespace {

// The rows of a strip, side by side in lanes. Step k of run r is in its column `k - r`, if
// that lies from 0 to `columns`; elsewhere, any value will do.
struct Runs {
  const char* first;
  ptrdiff_t stride, count, columns;
  int vectors;  // how many hold them: 1, or `depth`
  int skipped;  // the rows of those vectors that come before the first run
};

// Copies the real values of a block, so that they lie as `LoadBlock` wants them.
template <class Int>
struct Gather {
  template <class Value, bool swapped>
  static void run(const Runs runs, ptrdiff_t step, ptrdiff_t start,
                  Int (*__restrict out)[block_length]) {
    DG_UNROLL_BY(1) for (ptrdiff_t r = 0; r < runs.count; r++) {
      const ptrdiff_t column = start - r;
      const char* run = runs.first + r * runs.stride;
      Int* to = out[r + runs.skipped];
      // With a step of 0, one block serves for all.
      const bool is_real = (column >= 0 && column + block_length <= runs.columns) || !step;
      if (std::is_integral_v<Value> && !swapped && is_real) {
        run += column * step;
        DG_UNROLL_BY(1) for (int k = 0; k < block_length; k += 8, run += 8 * step) {
          DG_UNROLL for (int n = 0; n < 8; n++) {
            to[k + n] = read_value<Int, Value, swapped>(run + n * step);
          }
        }
        continue;
      }
      const ptrdiff_t end =
          is_real ? block_length : std::min<ptrdiff_t>(runs.columns - column, block_length);
      DG_UNROLL_BY(1)
      for (ptrdiff_t k = is_real ? 0 : std::max<ptrdiff_t>(-column, 0); k < end; k++) {
        to[k] = read_value<Int, Value, swapped>(run + (column + k) * step);
      }
    }
  }
};

// Reads `length` steps of the runs at `at + offsets[slot]`. Step k goes to `out + k * step`.
// It reads and writes at least as many steps as a Reader takes at once.
template <class Lane>
struct LoadBlock {
  using Function = void (*)(const char*, const ptrdiff_t*, ptrdiff_t, ptrdiff_t, Lane*,
                            ptrdiff_t);

  template <class Value>
  static DG_NOINLINE void run(const char* at, const ptrdiff_t* offsets, ptrdiff_t vectors,
                              ptrdiff_t length, Lane* out, ptrdiff_t step) {
    constexpr ptrdiff_t count = Reader<Lane, Value>::count, size = sizeof(Value);
    DG_UNROLL_BY(1)
    for (ptrdiff_t v = 0; v < vectors; v++, offsets += lanes<Lane>, out += lanes<Lane>) {
      ptrdiff_t k = length;
      DG_UNROLL_BY(1) while (k >= block_length) {
        k -= block_length;
        take<Value, block_length / count>(at + k * size, offsets, out + k * step, step);
      }
      DG_UNROLL_BY(1) while (k > 0) {
        k = std::max<ptrdiff_t>(k - count, 0);
        take<Value, 1>(at + k * size, offsets, out + k * step, step);
      }
    }
  }

  // All that is wanted of a run is loaded at once, before another can evict it from the cache.
  template <class Value, int reads>
  static DG_INLINE void take(const char* at, const ptrdiff_t* offsets, Lane* out,
                             ptrdiff_t step) {
    using Read = Reader<Lane, Value>;
    Vector words[reads][Read::side];
    DG_UNROLL for (int i = 0; i < Read::side; i++) {
      DG_UNROLL for (int n = 0; n < reads; n++) {
        words[n][i] =
            Read::words_at(at + n * Read::count * sizeof(Value), offsets + i, Read::side);
      }
    }
    DG_UNROLL for (int n = 0; n < reads; n++) {
      transpose_in_pieces<Lane>(words[n]);
      DG_UNROLL for (int i = 0; i < Read::count; i++, out += step) {
        store(out, value_of<Lane, Value>(words[n], i));
      }
    }
  }
};

}  // namespace
