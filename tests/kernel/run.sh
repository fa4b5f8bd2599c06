#!/usr/bin/env bash
# Checks the kernel on the compilers and processors that the Python tests do not reach.
# For x86-64 Linux with AVX2; docs/contributing.md lists the packages that it needs.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
cd "$(dirname "$0")/../.."
kernel=src/dungeon/_kernel out=build/kernel
flags=(-std=c++17 -Wall -Wextra -Wpedantic -Wshadow -Werror "-I$kernel")
mkdir -p $out

for compiler in g++ clang++; do
  for source in "$kernel"/*.cpp; do
    $compiler "${flags[@]}" -O3 -c "$source" -o "$out/$(basename "$source" .cpp).o"
  done
  $compiler "${flags[@]}" -O1 -DKERNEL=dg_avx2 tests/kernel/check.cpp $out/avx2.o -o $out/avx2
  $out/avx2 20000
done

for compiler in aarch64-linux-gnu-g++ "clang++ --target=aarch64-linux-gnu"; do
  $compiler "${flags[@]}" -O3 -static -DKERNEL=dg_neon tests/kernel/check.cpp \
    $kernel/neon.cpp $kernel/dispatch.cpp -o $out/neon
  qemu-aarch64 $out/neon 10000
done

g++ -std=c++17 "-I$kernel" -O1 -mavx2 -Wno-psabi -fsanitize=address -DKERNEL=dg_avx512 \
  tests/kernel/check.cpp tests/kernel/emulated_avx512.cpp -o $out/avx512
$out/avx512 10000

without_avx2=(qemu-x86_64 -cpu Nehalem "$python")
"${without_avx2[@]}" -c 'import dungeon; assert dungeon.backend() == "scalar"'
"${without_avx2[@]}" -m pytest -q tests/test_min_health.py tests/test_inputs.py -k scalar
