"""A grid cut into tiles, swept as a wavefront from the last tile to the first."""

from __future__ import annotations

from itertools import pairwise

from . import _backend, _threads
from ._sweep import sweep
from ._tile import Tile, cut_border, first_need

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._results import Table
    from ._tile import Border


def cuts(length: int, step: int) -> list[int]:
    """Where pieces of at most `step` begin and end. An odd piece comes first."""
    return [0, *reversed(range(length, 0, -step))]


class Mosaic:
    """The borders between the tiles of a grid, as far as they have been swept.

    With `keep`, it remembers the borders that each tile was given, so that any tile
    can be swept again alone.
    """

    def __init__(
        self, rows: list[int], columns: list[int], bottom: Border, right: Border, keep: bool
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.bottoms = [cut_border(bottom, *span) for span in pairwise(columns)]
        self.rights = [cut_border(right, *span) for span in pairwise(rows)]
        self.kept: dict[tuple[int, int], tuple[Border, Border]] = {}
        self._keep = keep

    @property
    def first_need(self) -> int | None:
        return first_need(self.bottoms[0])

    def advance(self, i: int, j: int, top: Border, left: Border) -> None:
        """Record the sweep of tile `i`, `j`."""
        if self._keep:
            self.kept[i, j] = self.bottoms[j], self.rights[i]
        self.bottoms[j], self.rights[i] = top, left

    def sweep(self, whole: Tile, threads: int, table: Table | None = None) -> None:
        bands, band_length = len(self.rights), len(self.bottoms)

        def sweep_tile(i: int, j: int, crew: _threads.Crew | None = None) -> None:
            tile = whole.part(*self.rows[i : i + 2], *self.columns[j : j + 2])
            self.advance(i, j, *sweep(tile, self.bottoms[j], self.rights[i], table, crew))

        if threads == 1:
            for i in reversed(range(bands)):
                for j in reversed(range(band_length)):
                    sweep_tile(i, j)
            return

        crew = _threads.Crew()
        # The leftmost tile that each band has finished; the last entry is the border.
        reached = [band_length] * bands + [0]

        def sweep_band(number: int) -> None:
            i = bands - 1 - number
            while reached[i]:
                crew.wait_until(lambda: reached[i + 1] < reached[i])
                sweep_tile(i, reached[i] - 1, crew)
                reached[i] -= 1
                crew.announce()

        crew.run(sweep_band, bands, threads)


def wavefront_cuts(whole: Tile, threads: int) -> tuple[list[int], list[int]]:
    """Tiles that keep `threads` busy, and that each end soon enough for Ctrl-C."""

    def cut(length: int, longest: int, per_thread: int) -> list[int]:
        share = -(-length // (per_thread * threads * 64)) * 64
        return cuts(length, min(share, longest))

    # Long runs of memory are faster, so that side is cut as little as it can be.
    if _backend.core is None or not whole.is_buffer:
        return cut(whole.height, 64, 4), cut(whole.width, 512, 2)
    if whole.is_column_major:
        return cut(whole.height, 4096, 2), cut(whole.width, 1024, 4)
    return cut(whole.height, 1024, 4), cut(whole.width, 4096, 2)
