// Runs of values that are swept side by side, and the two ways to get a block of them.
#pragma once

#include "transpose.h"

namespace {

// Some runs of values, side by side in lanes. Step k of run r is in its column
// `k - r * lag`, if that lies from 0 to `columns`; elsewhere, any value will do.
struct Runs {
  const char* first;
  ptrdiff_t stride, count, columns;
  int lag;      // 1 for the rows of a strip, and 0 for the grids of a stack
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
      const ptrdiff_t column = start - r * runs.lag;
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

// Reads a block from the runs at `at + offsets[slot]`. Step k goes to `out + k * step`.
template <class Lane>
struct LoadBlock {
  using Function = void (*)(const char*, const ptrdiff_t*, ptrdiff_t, Lane*, ptrdiff_t);

  template <class Value>
  static DG_NOINLINE void run(const char* at, const ptrdiff_t* offsets, ptrdiff_t vectors,
                              Lane* out, ptrdiff_t step) {
    constexpr ptrdiff_t count = Reader<Lane, Value>::count;
    DG_UNROLL_BY(1) for (ptrdiff_t k = block_length - count; k >= 0; k -= count) {
      DG_UNROLL_BY(1)
      for (ptrdiff_t first = 0; first < vectors * lanes<Lane>; first += lanes<Lane>) {
        Vector values[count];
        Reader<Lane, Value>::read(at + k * ptrdiff_t{sizeof(Value)}, offsets + first, values);
        DG_UNROLL for (ptrdiff_t i = count - 1; i >= 0; i--) {
          store(out + (k + i) * step + first, values[i]);
        }
      }
    }
  }
};

}  // namespace
