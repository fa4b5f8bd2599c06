// Integers of 128 bits, as two halves, since MSVC has no such type. Plain C.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t low;
  int64_t high;
} dg_wide;

// Needs are exact strictly between the negative and the positive of a limit: this one in
// 64 bits, and this one's high half in 128. A bound at the limit or beyond is no bound.
// Each leaves room to add a gain, or a floor, without wrapping.
#define DG_LIMIT (INT64_C(1) << 62)
#define DG_WIDE_LIMIT (INT64_C(1) << 58)
// A gain beyond this high half is cut to it. It still carries any need past either limit.
#define DG_WIDE_GAIN (INT64_C(1) << 60)
// In 64 bits, or as a high half: the need of a cell with no route, and a bad value.
#define DG_NO_ROUTE INT64_MAX
#define DG_INVALID INT64_MIN
static const dg_wide DG_BAD_VALUE = {0, DG_INVALID};

static inline dg_wide dg_halves(int64_t high, uint64_t low) {
  const dg_wide wide = {low, high};
  return wide;
}

static inline dg_wide dg_widen(int64_t value) {
  return dg_halves(value >> 63, (uint64_t)value);
}

static inline bool dg_fits_64(dg_wide a) { return a.high == (int64_t)a.low >> 63; }

// The nearest value from -DG_LIMIT to DG_LIMIT.
static inline int64_t dg_narrow(dg_wide a) {
  const int64_t value = dg_fits_64(a) ? (int64_t)a.low : a.high < 0 ? INT64_MIN : INT64_MAX;
  return value < -DG_LIMIT ? -DG_LIMIT : value > DG_LIMIT ? DG_LIMIT : value;
}

// The compiler's own type makes half as many instructions of these.
#if defined(__SIZEOF_INT128__) && !defined(DG_TWO_HALVES)
__extension__ typedef __int128 dg_int128;
__extension__ typedef unsigned __int128 dg_uint128;

static inline dg_uint128 dg_join(dg_wide a) { return (dg_uint128)a.high << 64 | a.low; }
static inline dg_wide dg_split(dg_uint128 a) {
  return dg_halves((int64_t)(a >> 64), (uint64_t)a);
}

static inline dg_wide dg_minus(dg_wide a, dg_wide b) {
  return dg_split(dg_join(a) - dg_join(b));
}
static inline bool dg_less(dg_wide a, dg_wide b) {
  return (dg_int128)dg_join(a) < (dg_int128)dg_join(b);
}
static inline dg_wide dg_lesser(dg_wide a, dg_wide b) {
  const dg_int128 first = (dg_int128)dg_join(a), second = (dg_int128)dg_join(b);
  return dg_split((dg_uint128)(first < second ? first : second));
}
#else
static inline dg_wide dg_minus(dg_wide a, dg_wide b) {
  const uint64_t high = (uint64_t)a.high - (uint64_t)b.high - (a.low < b.low);
  return dg_halves((int64_t)high, a.low - b.low);
}
static inline bool dg_less(dg_wide a, dg_wide b) {
  return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}
static inline dg_wide dg_lesser(dg_wide a, dg_wide b) { return dg_less(a, b) ? a : b; }
#endif

static inline dg_wide dg_negated(dg_wide a) { return dg_minus(dg_widen(0), a); }
static inline dg_wide dg_plus(dg_wide a, dg_wide b) { return dg_minus(a, dg_negated(b)); }
