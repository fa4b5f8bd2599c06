"""Picks the compiled core or the fallback, once, at import."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._core import Core

_NAMES = ("avx512", "avx2", "neon", "scalar", "python")


def _load(wanted: str) -> Core | None:
    if wanted and wanted not in _NAMES:
        raise ImportError(
            f"DUNGEON_BACKEND is {wanted!r}; it must be one of {', '.join(_NAMES)}"
        )
    if wanted == "python":
        return None
    try:
        from ._core import choose, supported_backends
    except ImportError as error:
        problem = f"the compiled extension did not load ({error})"
        if wanted:
            raise ImportError(f"DUNGEON_BACKEND is {wanted!r}, but {problem}") from error
        import warnings

        warnings.warn(
            f"dungeon is using its slow pure-Python fallback, because {problem}. "
            "Reinstall it with a C++ compiler, or set DUNGEON_BACKEND=python to "
            "silence this warning.",
            RuntimeWarning,
            stacklevel=2,
        )
        return None
    supported = supported_backends()
    if wanted and wanted not in supported:
        raise ImportError(
            f"DUNGEON_BACKEND is {wanted!r}, which this machine cannot run; "
            f"it can run {', '.join(supported)} and python"
        )
    return choose(wanted or supported[0])


def _decline(*_: object) -> Any:
    return NotImplemented


core: Core | None
solve_at_once: Callable[[object, object, object, object, object], Any]


def use(wanted: str) -> None:
    """Switch to the backend of this name, or to the best one if it is empty."""
    global core, solve_at_once
    core = _load(wanted)
    solve_at_once = _decline if core is None else core.solve_at_once


use(os.environ.get("DUNGEON_BACKEND", ""))


def backend() -> str:
    """Name the backend in use.

    Returns
    -------
    str
        "avx512", "avx2", "neon", "scalar" or "python". The best one that the machine
        supports is chosen at import, unless `DUNGEON_BACKEND` names another.
    """
    return "python" if core is None else core.name
