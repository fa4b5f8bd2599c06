"""The least starting health that survives a grid of gains and losses.

>>> import dungeon
>>> dungeon.min_health([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
7
"""

from ._api import (
    Solution,
    best_route,
    final_health,
    health_table,
    min_health,
    min_health_batch,
)
from ._backend import backend
from ._errors import GridError
from ._tile import NO_ROUTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._route import Route
else:

    def __getattr__(name: str) -> object:
        # Route needs dataclasses, which takes longer to import than all the rest.
        if name != "Route":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._route import Route

        return Route

    def __dir__() -> list[str]:
        return __all__


del TYPE_CHECKING

__version__ = "1.0.0"

__all__ = [
    "NO_ROUTE",
    "GridError",
    "Route",
    "Solution",
    "__version__",
    "backend",
    "best_route",
    "final_health",
    "health_table",
    "min_health",
    "min_health_batch",
]
