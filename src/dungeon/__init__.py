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
    play,
    reach_table,
)
from ._backend import backend
from ._input import GridError
from ._results import NO_ROUTE, UNREACHED, Play, Route

__version__ = "1.1.0"

__all__ = [
    "NO_ROUTE",
    "UNREACHED",
    "GridError",
    "Play",
    "Route",
    "Solution",
    "__version__",
    "backend",
    "best_route",
    "final_health",
    "health_table",
    "min_health",
    "min_health_batch",
    "play",
    "reach_table",
]
