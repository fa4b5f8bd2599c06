// Hints that some memory will soon be read, which may name any address. Plain C.
#pragma once

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

// A line that is far ahead is kept out of the first cache, where it would evict those in use.
// This is a macro, since the compilers want `is_far` as a constant.
#if defined(__GNUC__) || defined(__clang__)
#define DG_PREFETCH(address, is_far) \
  __builtin_prefetch((const void*)(uintptr_t)(address), 0, (is_far) ? 1 : 3)
#elif defined(_M_X64) && !defined(_M_ARM64EC)
#define DG_PREFETCH(address, is_far) \
  _mm_prefetch((const char*)(uintptr_t)(address), (is_far) ? _MM_HINT_T2 : _MM_HINT_T0)
#elif defined(_M_ARM64)
#define DG_PREFETCH(address, is_far) __prefetch((const void*)(uintptr_t)(address))
#else
#define DG_PREFETCH(address, is_far) ((void)(address))
#endif
