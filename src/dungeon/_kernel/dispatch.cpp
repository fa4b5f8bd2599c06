// Asks the CPU and the OS which kernels can run. Compiled for the baseline processor.
#include "platform.h"

#ifdef DG_X86_64
#ifndef _MSC_VER
#include <cpuid.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

namespace {

struct Registers {
  unsigned eax, ebx, ecx, edx;
};

Registers cpuid(unsigned leaf) {
#ifdef _MSC_VER
  int r[4];
  __cpuidex(r, int(leaf), 0);
  return {unsigned(r[0]), unsigned(r[1]), unsigned(r[2]), unsigned(r[3])};
#else
  Registers r;
  __cpuid_count(leaf, 0, r.eax, r.ebx, r.ecx, r.edx);
  return r;
#endif
}

// The register sets that the OS saves when it switches threads.
unsigned saved_registers() {
#ifdef _MSC_VER
  return unsigned(_xgetbv(0));
#else
  unsigned low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
#endif
}

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

bool saves_avx512_registers() {
#ifdef __APPLE__
  // macOS starts to save them when a thread first uses them, so XGETBV would say no.
  // Before Darwin 21.3, which is macOS 12.2, it could lose the mask registers.
  char release[32] = {};
  int answer = 0;
  size_t length = sizeof release - 1, size = sizeof answer;
  if (sysctlbyname("kern.osrelease", release, &length, nullptr, 0) != 0) return false;
  if (sysctlbyname("hw.optional.avx512f", &answer, &size, nullptr, 0) != 0) return false;
  char* rest;
  const long major = std::strtol(release, &rest, 10), minor = std::atol(rest + (*rest == '.'));
  return answer && (major > 21 || (major == 21 && minor >= 3));
#else
  return has_all(saved_registers(), 0xe6);
#endif
}

}  // namespace

// How many of the vector kernels, from the best, this machine lacks.
static int missing_kernels() {
  constexpr unsigned osxsave_avx = 1u << 27 | 1u << 28;
  constexpr unsigned avx2 = 1u << 5;
  constexpr unsigned avx512_f_dq_bw_vl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31;
  constexpr unsigned ymm_state = 0x06;

  if (cpuid(0).eax < 7 || !has_all(cpuid(1).ecx, osxsave_avx)) return 2;
  const unsigned features = cpuid(7).ebx;
  if (!has_all(features, avx2) || !has_all(saved_registers(), ymm_state)) return 2;
  return !has_all(features, avx512_f_dq_bw_vl) || !saves_avx512_registers();
}

static const dg_kernel* const kernels[] = {&dg_avx512, &dg_avx2, &dg_scalar, nullptr};
const dg_kernel* dg_supported_kernel(int rank) { return kernels[missing_kernels() + rank]; }

#elif defined(DG_ARM64)  // Every 64-bit Arm processor has NEON.
const dg_kernel* dg_supported_kernel(int rank) {
  return rank == 0 ? &dg_neon : rank == 1 ? &dg_scalar : nullptr;
}
#else
const dg_kernel* dg_supported_kernel(int rank) { return rank == 0 ? &dg_scalar : nullptr; }
#endif
