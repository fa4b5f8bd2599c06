"""Picks the compiled core or the fallback, whole, at import."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

from . import _fallback

_NAMES = ("avx512", "avx2", "neon", "scalar", "python")

solver: Any = _fallback  # Or the module `_core`.
_name: str


def use(wanted: str) -> None:
    """Switch to the backend of this name, or to the best one if it is empty."""
    global solver, _name
    if solver is not _fallback:
        solver.choose("python")
    solver, _name = _load(wanted)


def _load(wanted: str) -> tuple[Any, str]:
    if wanted and wanted not in _NAMES:
        raise ImportError(
            f"DUNGEON_BACKEND is {wanted!r}; it must be one of {', '.join(_NAMES)}"
        )
    if wanted == "python":
        return _fallback, "python"
    try:
        import dungeon._core as _core  # First, so that an error names it if it is absent.

        from . import _engine, _objects  # noqa: F401  # Freezers cannot see a cimport.
    except ImportError as error:
        problem = f"the compiled extension did not load ({error})"
        if wanted:
            raise ImportError(f"DUNGEON_BACKEND is {wanted!r}, but {problem}") from error
        # CPython and Cython each refuse a second interpreter, in their own words.
        remedy = "Reinstall it with a C++ compiler"
        if "interpreter" in str(error).lower() and error.name is None:
            remedy = "It cannot run in a subinterpreter: use threads or processes"
        warnings.warn(
            f"dungeon is using its slow pure-Python fallback, because {problem}. "
            f"{remedy}, or set DUNGEON_BACKEND=python to silence this warning.",
            RuntimeWarning,
            stacklevel=2,
        )
        return _fallback, "python"
    supported = _core.supported_backends()
    if wanted and wanted not in supported:
        raise ImportError(
            f"DUNGEON_BACKEND is {wanted!r}, which this machine cannot run; "
            f"it can run {', '.join(supported)} and python"
        )
    name = wanted or supported[0]
    _core.choose(name)
    return _core, name


use(os.environ.get("DUNGEON_BACKEND", ""))


def prefer_compiled(call: Callable[..., Any]) -> Callable[..., Any]:
    """The compiled twin of a call, under its name and docstring, if there is one.

    To pass through a Python function would take as long as to solve a small grid.
    """
    if solver is _fallback:
        return call
    twin: Callable[..., Any] = getattr(solver.Calls, call.__name__)
    return update_wrapper(twin, call)


def backend() -> str:
    """Name the backend in use.

    Returns
    -------
    str
        "avx512", "avx2", "neon", "scalar" or "python". The best one that the machine
        supports is chosen at import, unless `DUNGEON_BACKEND` names another.
    """
    return _name
