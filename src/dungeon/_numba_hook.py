"""Numba's entry point. Numba runs it for every program, so it must not fail."""

from importlib import import_module

from . import _api


def init() -> None:
    try:
        import_module("dungeon._numba")
    except ImportError as error:
        problem = str(error)

        def refuse(*arguments: object, **options: object) -> None:
            raise import_module("numba").TypingError(problem)

        for call in _api.min_health, _api.final_health:
            import_module("numba.extending").overload(call)(refuse)
