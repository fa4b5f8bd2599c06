"""Picks the compiled core or the fallback, whole, at import."""

import os
import warnings
from collections.abc import Callable
from functools import update_wrapper
from types import ModuleType
from typing import TypeVar, cast

from . import _fallback
from ._solver import Solver

_NAMES = ("avx512", "avx2", "neon", "scalar", "python")
_Call = TypeVar("_Call", bound=Callable[..., object])

solver: Solver
_name: str
_compiled: ModuleType | None = None


def use(wanted: str) -> None:
    """Switch to the backend of this name, or to the best one if it is empty."""
    global solver, _name
    solver, _name = _load(wanted)
    if _compiled is not None:
        _compiled.choose(_name)


def _load(wanted: str) -> tuple[Solver, str]:
    global _compiled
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
        remedy = (
            "Get a C++ compiler and run `pip install --force-reinstall --no-cache-dir "
            "SOURCE`, with the name, folder or URL that you installed"
        )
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
    _compiled = _core
    return _core, wanted or supported[0]


use(os.environ.get("DUNGEON_BACKEND", ""))


def with_twin(call: _Call) -> _Call:
    """Put the call's compiled twin in front of it, if the core is loaded.

    The twin answers plain input itself, since to pass through a Python function would
    take as long as to solve a small grid. For anything else it runs the call.
    """
    if _compiled is None:
        return call
    return cast("_Call", update_wrapper(getattr(_compiled.Twins, call.__name__), call))


def backend() -> str:
    """Name the backend in use.

    Returns
    -------
    str
        "avx512", "avx2", "neon", "scalar" or "python". The best one that the machine
        supports is chosen at import, unless `DUNGEON_BACKEND` names another.
    """
    return _name
