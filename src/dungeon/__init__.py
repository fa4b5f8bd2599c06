"""The least starting health that survives a grid of gains and losses.

>>> import dungeon
>>> dungeon.min_health([[-2, -3, 3], [-5, -10, 1], [10, 30, -5]])
7
"""

from ._api import (
    Solution,
    best_route,
    best_route_batch,
    final_health,
    final_health_batch,
    health_table,
    health_table_batch,
    min_cap,
    min_cap_batch,
    min_health,
    min_health_batch,
    play,
    play_batch,
    plot,
    reach_table,
    reach_table_batch,
)
from ._backend import backend
from ._input import NO_ROUTE, UNREACHED, GridError
from ._results import Play, Plays, Route, Routes

__version__ = "2.1.0"

__all__ = [
    "NO_ROUTE",
    "UNREACHED",
    "GridError",
    "Play",
    "Plays",
    "Route",
    "Routes",
    "Solution",
    "__version__",
    "backend",
    "best_route",
    "best_route_batch",
    "final_health",
    "final_health_batch",
    "health_table",
    "health_table_batch",
    "min_cap",
    "min_cap_batch",
    "min_health",
    "min_health_batch",
    "play",
    "play_batch",
    "plot",
    "reach_table",
    "reach_table_batch",
]
