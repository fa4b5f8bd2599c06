#!/usr/bin/env bash
# Puts another platform's CPython in the current folder: `include` has its headers, and
# `python` runs it with the test packages. Only run.sh calls this.
set -euo pipefail
platform=$1 host_python=$2 here=$(dirname "$0")

from_conda() {
  CONDA_OVERRIDE_WIN=10 CONDA_OVERRIDE_GLIBC=2.28 CONDA_OVERRIDE_OSX=11 \
    micromamba create -q -y --no-pyc -c conda-forge --platform "$1" -p "$PWD/prefix" "${2:-python=3.13}"
}

install_packages() { # folder, Python version, wheel tag, packages besides test-minimal
  "$host_python" -m pip install -q --no-compile --no-warn-conflicts --only-binary :all: --target "$1" \
    --python-version "$2" --platform "$3" --group "$here/../../pyproject.toml:test-minimal" "${@:4}"
}

launcher() {
  printf '#!/bin/sh\n%s "$@"\n' "$1" >python
  chmod +x python
}

build_for_musl() { # source folder, options of configure
  (cd "$1" && CC=musl-gcc CFLAGS="-O2 -fPIC" ./configure --prefix="$OLDPWD/prefix" "${@:2}" &&
    make -j"$(nproc)" && make install) >>build.log 2>&1
}

case $platform in
windows)
  from_conda win-64
  ln -s prefix/include include
  # pip reads markers such as sys_platform for the host, so two dependencies are named.
  # Polars does not load under Wine 8.
  install_packages prefix/Lib/site-packages 3.13 win_amd64 colorama tzdata \
    numpy pandas pyarrow xarray astropy pint scipy matplotlib "dask[array,distributed]"
  # Wine lacks what these two call.
  rm prefix/DLLs/_wmi.pyd
  echo "import _winapi; del _winapi.CopyFile2" >prefix/Lib/site-packages/sitecustomize.py
  wine="env WINEPREFIX='$PWD/wine' WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml='"
  sh -c "$wine wine winecfg -v win10"
  launcher "exec $wine WINEPATH='$PWD/prefix/Library/bin' wine '$PWD/prefix/python.exe'"
  ;;
aarch64)
  from_conda linux-aarch64
  ln -s prefix/include/python3.13 include
  install_packages prefix/lib/python3.13/site-packages 3.13 manylinux_2_28_aarch64 \
    --platform manylinux2014_aarch64 numpy
  # With -0, sys.executable is the launcher, so that child processes are emulated too.
  launcher "PYTHONHOME='$PWD/prefix' exec qemu-aarch64 -L /usr/aarch64-linux-gnu -0 \"\$0\" '$PWD/prefix/bin/python3.13'"
  ;;
musl)
  mkdir -p lists/partial
  echo "deb-src http://deb.debian.org/debian bookworm main" >sources.list
  apt=(apt-get -qq -o "Dir::Etc::sourcelist=$PWD/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD")
  "${apt[@]}" update
  "${apt[@]}" source --download-only zlib libffi python3.11
  for archive in *.orig.tar.{gz,bz2}; do tar xf "$archive"; done
  # musl-gcc gives glibc's name for the platform, which leads to glibc's headers.
  sed -i 's/^ *MULTIARCH=.*--print-multiarch.*/MULTIARCH=/' Python-*/configure
  sed -i '/self.add_multiarch_paths()/d' Python-*/setup.py
  build_for_musl zlib-*/ --static
  build_for_musl libffi-*/ --disable-shared --disable-docs --disable-exec-static-tramp \
    --disable-multi-os-directory
  CPPFLAGS="-I$PWD/prefix/include" LDFLAGS="-L$PWD/prefix/lib" PKG_CONFIG_LIBDIR=/nowhere \
    build_for_musl Python-*/ OPT=-DNDEBUG --disable-test-modules --without-ensurepip
  ln -s prefix/include/python3.11 include
  # NumPy 2 crashes on Debian's musl.
  install_packages prefix/lib/python3.11/site-packages 3.11 musllinux_1_2_x86_64 \
    --platform musllinux_1_1_x86_64 "numpy<2"
  ln -s prefix/bin/python3.11 python
  ./python -c "import ctypes, zlib" # A module that fails to compile does not stop make.
  ;;
macos-arm64 | macos-x86_64)
  from_conda "osx-$([ "$platform" = macos-arm64 ] && echo arm64 || echo 64)"
  ln -s prefix/include/python3.13 include
  ;;
wheel-*t) from_conda linux-64 "python-freethreading=${platform:6:-1}" ;;
wheel-*) from_conda linux-64 "python=${platform:6}" ;;
*) echo "no such platform: $platform" >&2 && exit 2 ;;
esac
touch ready
