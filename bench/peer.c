/* The single-row loop in plain C, with no overflow checks. */
#include <stdint.h>

#define DEFINE(name, Cell)                                                      \
  int64_t name(const Cell* grid, int64_t height, int64_t width, int64_t* row) { \
    for (int64_t j = 0; j < width; j++) row[j] = INT64_MAX / 2;                 \
    row[width - 1] = 1;                                                         \
    for (int64_t i = height - 1; i >= 0; i--) {                                 \
      int64_t need = INT64_MAX / 2;                                             \
      for (int64_t j = width - 1; j >= 0; j--) {                                \
        need = (row[j] < need ? row[j] : need) - grid[i * width + j];           \
        row[j] = need = need < 1 ? 1 : need;                                    \
      }                                                                         \
    }                                                                           \
    return row[0];                                                              \
  }

DEFINE(solve_int8, int8_t)
DEFINE(solve_int16, int16_t)
DEFINE(solve_int32, int32_t)
DEFINE(solve_int64, int64_t)
