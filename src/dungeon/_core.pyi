from array import array
from typing import Any, final

from ._fallback import Played
from ._results import Table
from ._tile import Border, Tile

__pyx_capi__: dict[str, object]
__test__: dict[str, str]

def supported_backends() -> list[str]: ...
def choose(name: str) -> Core: ...

@final
class Core:
    @property
    def name(self) -> str: ...
    def solve_at_once(
        self, grid: object, walls: object, floor: object, cap: object, threads: object, /
    ) -> Any: ...
    def sweep(
        self, tile: Tile, bottom: Border, right: Border, table: Table | None
    ) -> tuple[array[int], array[int]] | None: ...
    def can_walk(self, tile: Tile) -> bool: ...
    def walk(
        self, tile: Tile, bottom: Border, right: Border
    ) -> tuple[str, list[int]] | None: ...
    def play(
        self, floor: int, moves: str, cells: list[int], cap: int | None
    ) -> Played | None: ...
    def settle_early(self, tile: Tile, at_any_cost: bool = False) -> Any: ...
    def solve_stack(
        self,
        grids: object,
        walls: object,
        floor: int,
        cap: int | None,
        answers: object,
        start: int,
        stop: int,
    ) -> list[int]: ...
