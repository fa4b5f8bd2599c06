// Built for x87, whose registers hold more bits than a double. Python rounds these products as
// doubles, in which each is exactly a half, and so goes to the even neighbour.
#include <cstdio>

#include "kernel.h"

int main() {
  const double amounts[] = {0.005, 0.015, 0.025, 2.675, -0.005};
  const int64_t expected[] = {0, 2, 2, 268, 0};
  const dg_plane plane = {reinterpret_cast<const char*>(amounts),
                          0,
                          sizeof(double),
                          0,
                          DG_FLOAT64,
                          false,
                          nullptr,
                          nullptr,
                          100};
  int64_t cents[5];
  dg_read(&plane, 0, 0, 1, 5, DG_INT64, cents);
  for (int k = 0; k < 5; k++) {
    if (cents[k] != expected[k]) return std::printf("x87: %g is misrounded\n", amounts[k]), 1;
  }
  std::puts("x87: half cents round as in Python");
}
