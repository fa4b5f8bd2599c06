#!/usr/bin/env bash
# Checks the kernel on the compilers and processors that the Python tests do not reach.
# For x86-64 Linux with AVX2; docs/contributing.md lists the packages that it needs.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
cd "$(dirname "$0")/../.."
kernel=src/dungeon/_kernel out=build/kernel
flags=(-std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Werror "-I$kernel")
mkdir -p $out

for compiler in g++ clang++ "clang++ --target=aarch64-linux-gnu"; do
  $compiler "${flags[@]}" -fsyntax-only $kernel/*.cpp $kernel/isa/*.cpp
done

check() {  # The name of a kernel, its compiler, and what runs it.
  $2 "${flags[@]}" -O2 "-DKERNEL=dg_$1" tests/kernel/check.cpp "$kernel/isa/$1.cpp" -o "$out/$1"
  ${3-} "$out/$1" 5000
}
check neon "aarch64-linux-gnu-g++ -static" qemu-aarch64 &
neon=$!
check avx2 clang++
wait $neon
# qemu has no AVX-512, so where the processor has none either, SIMDe stands in for it.
if ! grep -q avx512vl /proc/cpuinfo; then
  g++ -std=c++17 "-I$kernel" -O1 -mavx2 -Wno-psabi -DKERNEL=dg_avx512 \
    tests/kernel/check.cpp tests/kernel/emulated_avx512.cpp -o $out/avx512
  $out/avx512 3000
fi

without_avx2=(qemu-x86_64 -cpu Nehalem "$python")
"${without_avx2[@]}" -c 'import dungeon; assert dungeon.backend() == "scalar"'
"${without_avx2[@]}" -m pytest -q tests/test_min_health.py -k "scalar and known"
