#!/usr/bin/env bash
# Builds for other platforms on x86-64 Debian 12, and tests on those that can run there.
# docs/contributing.md lists the packages that it needs.
#
#   run.sh PYTHON [PLATFORM...]    TESTS replaces the selection; OPTIMISE=-O3 builds as released.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
shift
[ $# -gt 0 ] || set -- windows aarch64 musl macos-arm64 macos-x86_64 wheel-{3.10,3.15,3.14t}
cd "$(dirname "$0")/../.."
root=$PWD downloads=${XDG_CACHE_HOME:-$HOME/.cache}/dungeon-platforms

set_up() {
  rm -rf "$home"
  mkdir -p "$home"
  (cd "$home" && bash "$root/tests/platforms/set_up.sh" "$platform" "$python")
}

build() { # Zig's target, suffix of a module, flags for linking
  local zig="$downloads/zig/ziglang/zig"
  mkdir -p "$out"
  # A wrapper, because these flags must follow those of setup.py.
  printf '#!/bin/sh\nexec "%s" "$@" -target %s %s\n' "$zig" "$1" "${OPTIMISE:--O1}" >"$out/zig"
  chmod +x "$out/zig"
  rm -rf "${out:?}/lib"
  CC="$out/zig cc" CXX="$out/zig c++" CFLAGS=-DNDEBUG CXXFLAGS=-DNDEBUG \
    CPPFLAGS="-I$home/include $defines" LDSHARED="$out/zig cc -shared ${*:3}" \
    SETUPTOOLS_EXT_SUFFIX=$2 DUNGEON_REQUIRE_EXTENSION=1 \
    "$python" setup.py -q build --build-lib "$out/lib" --build-temp "$out/objects"
}

run_tests() { # the selection
  [ -z "${TESTS:-}" ] || eval "set -- $TESTS"
  export PYTHONPATH=$out/lib PYTHONDONTWRITEBYTECODE=
  ulimit -d 8000000 # Wine grants requests for memory that Windows would refuse.
  "$home/python" -c 'import dungeon; assert dungeon.backend() in ("avx512", "avx2", "neon")'
  # The tests of the C entry need a compiler on the platform itself.
  "$home/python" -m pytest -q -p no:cacheprovider --ignore tests/embedding/test_c_entry.py "$@"
}

check() {
  local defines=""
  local core=(
    tests/rules/test_{min_health,play}.py tests/engine/test_{fuzz,page_edges}.py
    tests/inputs/test_inputs.py tests/batches/test_batch.py
  )
  local system=(
    tests/embedding/test_{embedding,machine}.py tests/engine/test_threads.py
    tests/cli/test_cli_{npy,process}.py
  )
  case $platform in
  windows)
    defines="-DMS_WIN64= -mlong-double-64" # As under MSVC.
    build x86_64-windows-gnu .pyd "$home/prefix/libs/python313.lib"
    run_tests "${core[@]}" "${system[@]}" tests/cli/test_cli_files.py
    ;;
  aarch64)
    build aarch64-linux-gnu.2.28 .so
    DUNGEON_BACKEND=neon run_tests "${core[@]}" tests/rules/test_{doors,moves,forwards}.py
    ;;
  musl)
    build x86_64-linux-musl .so
    run_tests "${core[@]}" "${system[@]}"
    ;;
  macos-arm64) build aarch64-macos.11.0 .so -undefined dynamic_lookup ;;
  macos-x86_64) build x86_64-macos.10.13 .so -undefined dynamic_lookup ;;
  wheel-*) "$python" tests/platforms/wheel_steps.py "$home/prefix/bin/python" ;;
  esac
}

[ -d "$downloads/zig" ] || "$python" -m pip install -q --target "$downloads/zig" ziglang
for platform; do
  echo "== $platform"
  home=$downloads/$platform out=$root/build/platforms/$platform
  [ -e "$home/ready" ] || set_up
  # Wine cannot use a file as a standard stream.
  check </dev/null 2>&1 | cat
done
