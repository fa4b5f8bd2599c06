"""Builds the extensions. Without a compiler, the package installs without them."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNEL = "src/dungeon/_kernel"

# No flag names an instruction set: each kernel file switches on its own.
RELEASE_FLAGS = [] if "-fsanitize" in os.environ.get("CFLAGS", "") else ["-O3", "-g0"]
C_FLAGS = {"msvc": [], "gnu": [*RELEASE_FLAGS, "-fvisibility=hidden"]}
KERNEL_FLAGS = {
    "msvc": ["/std:c++17", "/GR-"],
    "gnu": [*C_FLAGS["gnu"], "-std=c++17", "-fno-exceptions", "-fno-rtti"],
}


class BuildWithKernel(build_ext):
    """Compiles the C++ kernel apart, so that the module links no C++ library."""

    def build_extension(self, extension: Extension) -> None:
        if extension.name == scan.name:
            return super().build_extension(extension)
        family = "msvc" if self.compiler.compiler_type == "msvc" else "gnu"

        def compile_kernel(source: str) -> str:
            flags = KERNEL_FLAGS[family]
            return self.compiler.compile([source], self.build_temp, extra_postargs=flags)[0]

        first, *others = sorted(glob(f"{KERNEL}/*.cpp"), key=os.path.getsize)
        # The first compile runs alone, as it sets up the compiler and the folders.
        extension.extra_objects = [compile_kernel(first)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            extension.extra_objects += pool.map(compile_kernel, others)
        extension.extra_compile_args = C_FLAGS[family]
        super().build_extension(extension)


core = Extension("dungeon._core", ["src/dungeon/_core.pyx"], include_dirs=[KERNEL])
scan = Extension("dungeon._cli.read.scan", ["src/dungeon/_cli/read/scan.pyx"])
core, scan = cythonize([core, scan], build_dir="build", include_path=["src"])
core.depends += glob(f"{KERNEL}/*")
core.optional = scan.optional = os.environ.get("DUNGEON_REQUIRE_EXTENSION") != "1"

setup(ext_modules=[core, scan], cmdclass={"build_ext": BuildWithKernel})
