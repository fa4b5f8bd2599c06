// What differs between compilers and processors, and the standard headers, which must
// be read before any instruction set is switched on.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "kernel.h"
#include "prefetch.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define DG_X86_64
#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#define DG_ARM64
#endif

#define DG_PRAGMA(text) _Pragma(#text)

// DG_TARGET_BEGIN and DG_TARGET_END enclose the only code that may use an instruction
// set. All of it has internal linkage, so the linker cannot hand it to other callers.
#if defined(__clang__)
#define DG_TARGET_BEGIN(features) \
  DG_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define DG_TARGET_END DG_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define DG_TARGET_BEGIN(features) DG_PRAGMA(GCC push_options) DG_PRAGMA(GCC target(features))
#define DG_TARGET_END DG_PRAGMA(GCC pop_options)
#else
#define DG_TARGET_BEGIN(features)
#define DG_TARGET_END
#endif

#if defined(__SANITIZE_ADDRESS__)  // Inlined and unrolled, its checks take minutes to compile.
#define DG_INLINE inline
#define DG_NOINLINE
#define DG_UNROLL_BY(count)
#elif defined(__GNUC__) || defined(__clang__)
#define DG_INLINE inline __attribute__((always_inline))
#define DG_NOINLINE __attribute__((noinline))
#define DG_UNROLL_BY(count) DG_PRAGMA(GCC unroll count)
#else
#define DG_INLINE __forceinline
#define DG_NOINLINE __declspec(noinline)
#define DG_UNROLL_BY(count)
#endif
#define DG_UNROLL DG_UNROLL_BY(16)

// Stops a branch that is nearly always predicted from becoming a conditional move, for which
// the next cell would have to wait; or a running pointer from becoming a table of addresses.
#if defined(__GNUC__) || defined(__clang__)
#define DG_KEEP_BRANCH __asm__ volatile("")
#define DG_KEEP_RUNNING(pointer) __asm__("" : "+r"(pointer))
#define DG_LIKELY(condition) __builtin_expect(condition, true)
#else
#define DG_KEEP_BRANCH
#define DG_KEEP_RUNNING(pointer)
#define DG_LIKELY(condition) (condition)
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#endif

static DG_INLINE int lowest_bit(uint32_t bits) {
#if defined(__GNUC__) || defined(__clang__)
  return __builtin_ctz(bits);
#else
  unsigned long index;
  _BitScanForward(&index, bits);
  return int(index);
#endif
}

namespace {
template <class Lane>
struct Lanes;  // Each instruction set defines them.
}

extern const dg_kernel dg_avx512, dg_avx2, dg_neon;

// The scalar kernel, on rows `top` to `bottom` of a tile.
dg_outcome dg_sweep_rows(const dg_tile* tile, ptrdiff_t top, ptrdiff_t bottom, void* room);
