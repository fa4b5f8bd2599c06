"""The one primitive: from a tile's bottom and right borders, its top and left ones."""

from __future__ import annotations

from . import _backend, _fallback
from ._threads import CELLS_PER_TASK
from ._tile import Tile, cut_border, join_borders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._results import Table
    from ._threads import Crew
    from ._tile import Border

PYTHON_TILE_CELLS = 4096


def sweep(
    tile: Tile,
    bottom: Border,
    right: Border,
    table: Table | None = None,
    crew: Crew | None = None,
) -> tuple[Border, Border]:
    """Sweep a tile exactly, and write its needs to `table` if there is one.

    The core declines a tile in which anything does not fit int64. Halving it confines
    Python's integers to the parts that need them.
    """
    if crew is not None:
        crew.check()
    if _backend.core is not None and (crew is None or tile.size <= CELLS_PER_TASK):
        borders = _backend.core.sweep(tile, bottom, right, table)
        if borders is not None:
            return borders
    if tile.size <= PYTHON_TILE_CELLS:
        return _fallback.sweep(tile, bottom, right, table)

    height, width = tile.height, tile.width
    if height >= width:
        half = height // 2
        upper, lower = tile.part(0, half, 0, width), tile.part(half, height, 0, width)
        middle, lower_left = sweep(lower, bottom, cut_border(right, half), table, crew)
        top, upper_left = sweep(upper, middle, cut_border(right, 0, half), table, crew)
        return top, join_borders(upper_left, lower_left)
    half = width // 2
    near, far = tile.part(0, height, 0, half), tile.part(0, height, half, width)
    far_top, middle = sweep(far, cut_border(bottom, half), right, table, crew)
    near_top, left = sweep(near, cut_border(bottom, 0, half), middle, table, crew)
    return join_borders(near_top, far_top), left
