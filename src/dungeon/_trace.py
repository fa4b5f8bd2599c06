"""Find the best route in little memory.

One sweep keeps the borders of coarse tiles. Only the tiles that the route crosses are
swept again, and a table is built only for a tile that is small.
"""

from __future__ import annotations

from bisect import bisect_right

from . import _backend, _fallback
from ._arrays import is_dask
from ._errors import Unreadable
from ._inputs import Level
from ._mosaic import Mosaic, cuts
from ._options import Options
from ._results import require_memory
from ._route import Route
from ._solve import useful_threads
from ._tile import Tile, closed_border, cut_border

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from ._tile import Border

    # The moves from a tile's first cell to the outside, and the cells that they leave.
    # Both are empty if there is no route.
    Trail: TypeAlias = tuple[str, list[int]]

# The largest tile whose table is built, across and along the runs of its memory.
TABLE_SHAPE = (128, 1024)
# The most tiles in one mosaic, likewise. This bounds the borders that are kept.
_MOST_TILES = (32, 8)
_FEWEST_THREADS = 3  # On fewer, a mosaic is no faster than the core alone.
_ROUTE_BYTES_PER_CELL = 150


def trace(tile: Tile, bottom: Border, right: Border, threads: int = 1) -> Trail:
    core, threads = _backend.core, useful_threads(tile, threads)
    is_small = tile.size <= TABLE_SHAPE[0] * TABLE_SHAPE[1]
    if core and (is_small or (core.can_walk(tile) and threads < _FEWEST_THREADS)):
        trail = core.walk(tile, bottom, right)
        if trail is not None:
            return trail
    if is_small:
        return _fallback.walk(tile, bottom, right)

    mosaic = Mosaic(*_route_cuts(tile), bottom, right, keep=True)
    mosaic.sweep(tile, threads)
    return follow(mosaic, lambda span, *borders: trace(tile.part(*span), *borders))


def _route_cuts(tile: Tile) -> tuple[list[int], list[int]]:
    def cut(length: int, axis: int) -> list[int]:
        unit = TABLE_SHAPE[axis]
        return cuts(length, -(-length // (unit * _MOST_TILES[axis])) * unit)

    along_rows = int(tile.is_column_major)
    return cut(tile.height, along_rows), cut(tile.width, 1 - along_rows)


def follow(
    mosaic: Mosaic, trace_part: Callable[[tuple[int, int, int, int], Border, Border], Trail]
) -> Trail:
    """Join the trails through the tiles of a swept mosaic that the route crosses."""
    if mosaic.first_need is None:
        return "", []
    moves: list[str] = []
    cells: list[int] = []
    row = column = 0
    while row < mosaic.rows[-1] and column < mosaic.columns[-1]:
        i = bisect_right(mosaic.rows, row) - 1
        j = bisect_right(mosaic.columns, column) - 1
        bottom, right = mosaic.kept[i, j]
        part_moves, part_cells = trace_part(
            (row, mosaic.rows[i + 1], column, mosaic.columns[j + 1]),
            cut_border(bottom, column - mosaic.columns[j]),
            cut_border(right, row - mosaic.rows[i]),
        )
        if not part_moves:  # The first sweep found a route, so the grid has changed.
            raise Unreadable
        moves.append(part_moves)
        cells += part_cells
        row += part_moves.count("D")
        column += part_moves.count("R")
    return "".join(moves), cells


def outer_borders(height: int, width: int) -> tuple[Border, Border]:
    """The borders of a whole grid whose route is wanted, once the route is known to fit."""
    require_memory(_ROUTE_BYTES_PER_CELL * (height + width))
    return closed_border(width, 0), closed_border(height)


def find_route(grid: object, walls: object, options: Options) -> Route | None:
    """`best_route`."""
    if is_dask(grid) or is_dask(walls):
        from ._dask import Chunks

        moves, cells = Chunks(grid, walls).trace(options.headroom)
    else:
        with Level(grid, walls) as level:
            whole = Tile(level.cells, level.walls, 0, options.headroom)
            borders = outer_borders(whole.height, whole.width)
            moves, cells = trace(whole, *borders, options.threads)
    if not moves:
        return None
    moves = moves[:-1]  # The last one leaves the grid.
    # The route follows the least needs, so the least start of its own is the answer.
    arguments = options.floor, moves, cells, options.cap
    played = _backend.core and _backend.core.play(*arguments)
    start, path, health, tightest = played or _fallback.play(*arguments)
    return Route(start, moves, path, health, tightest)
