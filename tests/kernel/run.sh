#!/usr/bin/env bash
# Checks the kernel on the compilers and processors that the Python tests do not reach.
# For x86-64 Linux with AVX2; docs/contributing.md lists the packages that it needs.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
cd "$(dirname "$0")/../.."
kernel=src/dungeon/_kernel out=build/kernel
flags=(-std=c++17 "-I$kernel" -DDG_TWO_HALVES)
warnings=(-Wall -Wextra -Wpedantic -Wshadow -Werror)
common=(tests/kernel/check.cpp $kernel/read.cpp $kernel/scalar/sweep.cpp)
mkdir -p $out

check() {  # The name of a kernel, its source, its compiler, and what runs it.
  $3 "${flags[@]}" -Og "-DKERNEL=dg_$1" "${common[@]}" "$2" -o "$out/$1"
  ${4-} "$out/$1" "${DUNGEON_KERNEL_CASES:-3000}"
}
{
  check neon $kernel/isa/neon.cpp "aarch64-linux-gnu-g++ -static ${warnings[*]}" qemu-aarch64
  for compiler in g++ clang++ "clang++ --target=aarch64-linux-gnu"; do
    $compiler "${flags[@]}" "${warnings[@]}" -fsyntax-only $kernel/*.cpp $kernel/*/*.cpp
  done
} &
other=$!
check avx2 $kernel/isa/avx2.cpp "clang++ ${warnings[*]}"
# qemu has no AVX-512, so where the processor has none either, SIMDe stands in for it.
if ! grep -q avx512vl /proc/cpuinfo; then
  check avx512 tests/kernel/emulated_avx512.cpp "g++ -mavx2 -Wno-psabi"
fi
g++ "${flags[@]}" -O2 -mfpmath=387 tests/kernel/half_cents.cpp $kernel/read.cpp -o $out/x87
$out/x87
wait $other

without_avx2=(qemu-x86_64 -cpu Nehalem "$python")
"${without_avx2[@]}" -c 'import dungeon; assert dungeon.backend() == "scalar"'
"${without_avx2[@]}" -m pytest -q tests/rules/test_min_health.py -k "scalar and known"
