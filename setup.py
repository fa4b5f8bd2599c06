"""Builds the compiled modules. Without a compiler, the package installs without them."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNEL = "src/dungeon/_kernel"
FOLDERS = [KERNEL, "src/dungeon/_engine", "src/dungeon/_objects"]  # Those with headers.
KERNEL_HOME = "dungeon._engine.kernel"  # The one module that the C++ is linked into.
HEADERS = [*glob(f"{KERNEL}/**/*.h", recursive=True), *glob(f"{KERNEL}/*/*.inc")]

DIRECTIVES = {
    "language_level": 3,
    "freethreading_compatible": True,
    "cdivision": True,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "binding": False,
    "always_allow_keywords": False,
    "auto_pickle": False,
}

IS_RELEASE = "-fsanitize" not in os.environ.get("CFLAGS", "")
# Without the last flag, GCC loads two fields of a struct at once just after they were
# stored one by one. The processor then stalls, which slows a small call.
GNU_FLAGS = ["-fvisibility=hidden", "-fno-wrapv", "-fno-tree-slp-vectorize"]
C_FLAGS = {"msvc": [], "gnu": (["-O3", "-g0"] if IS_RELEASE else []) + GNU_FLAGS}
# With -O3 the kernel is a fifth larger and takes far longer to compile, but is no faster.
# Clang unrolls short loops without being asked, and would warn of that flag.
PEELING = ["-fpeel-loops", "-Wno-ignored-optimization-argument"]
OPTIMISED = ["-O2", "-g0", "-ftree-vectorize", *PEELING] if IS_RELEASE else []
# Local symbols would add a tenth to the size. Apple's linker knows this flag, but not -s.
LINK_FLAGS = {"msvc": [], "gnu": ["-Wl,-x"] if IS_RELEASE else []}
NO_FUSING = "-ffp-contract=off"  # A product must be rounded by itself, as Python rounds it.
# No flag names an instruction set: each kernel file switches on its own.
KERNEL_FLAGS = {
    "msvc": ["/std:c++17", "/permissive-", "/GR-"],
    "gnu": [
        *OPTIMISED,
        *GNU_FLAGS,
        "-std=c++17",
        "-fno-exceptions",
        "-fno-rtti",
        NO_FUSING,
    ],
}


class BuildWithKernel(build_ext):
    """Compiles the C++ kernel apart, so that no module links a C++ library."""

    def build_extensions(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        if self.compiler.compiler_type == "msvc" and not self.compiler.initialized:
            self.parallel = None  # It finds its tools on first use, which must not race.
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        family = "msvc" if self.compiler.compiler_type == "msvc" else "gnu"

        def compile_kernel(source: str) -> str:
            flags = KERNEL_FLAGS[family]
            return self.compiler.compile([source], self.build_temp, extra_postargs=flags)[0]

        if extension.name == KERNEL_HOME:
            sources = glob(f"{KERNEL}/**/*.cpp", recursive=True)
            # The first compile runs alone, as it sets up the compiler and the folders.
            first, *others = sorted(sources, key=os.path.getsize)
            extension.depends += sources
            extension.extra_objects = [compile_kernel(first)]
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                extension.extra_objects += pool.map(compile_kernel, others)
        extension.extra_compile_args = C_FLAGS[family]
        extension.extra_link_args = LINK_FLAGS[family]
        super().build_extension(extension)


def extension_of(source: Path) -> Extension:
    name = ".".join(source.relative_to("src").with_suffix("").parts)
    return Extension(name, [source.as_posix()], include_dirs=FOLDERS)


extensions = cythonize(
    [extension_of(source) for source in sorted(Path("src").rglob("*.pyx"))],
    build_dir="build",
    include_path=["src"],
    compiler_directives=DIRECTIVES,
)
for each in extensions:
    each.depends += HEADERS if each.name == KERNEL_HOME else glob("src/dungeon/*/*.h")
    each.optional = os.environ.get("DUNGEON_REQUIRE_EXTENSION") != "1"

setup(ext_modules=extensions, cmdclass={"build_ext": BuildWithKernel})
