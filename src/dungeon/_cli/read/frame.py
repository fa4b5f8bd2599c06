"""A frame that pandas wrote with `orient="split"`, which names its rows and columns."""

import json
from contextlib import suppress

from .grid import Grid, grid_of
from .labels import SUMS_THE_OTHERS, Axis, Judge
from .names import INDEX_NAME
from .questions import Place, Questions
from .source import Source


def cells_of_frame(
    source: Source, grid: Grid, labels: dict[str, list[str]], position: int
) -> Grid:
    """`labels` are as they are written. The frame begins at `position` in the text."""
    names, index = ([*map(_unquoted, labels.get(key, ()))] for key in ("columns", "index"))
    keeps_index = "--no-index" in source.flags
    while names[1:] and INDEX_NAME.fullmatch(names[0]) and not keeps_index:
        table = grid.rows()
        if any(row[0] is None or row[0] < 0 for row in table):
            break
        grid = grid_of([row[1:] for row in table])
        names = names[1:]
    rows = Axis(
        "row", grid.height, dict(enumerate(index)) if len(index) == grid.height else {}
    )
    columns = Axis("column", grid.width, dict(enumerate(names)), 0 if keeps_index else None)
    judge = Judge(grid, rows, columns, source.decimals)
    judge.judge_labelled(has_header=True, has_named_rows=False)
    if "--format" not in source.flags:
        judge.judge_outer_sums()
    return _Frame(source, judge, position).settle()


class _Frame(Questions):
    def __init__(self, source: Source, judge: Judge, position: int) -> None:
        self.source = source
        self.judge = judge
        self._position = position

    def line_of(self, axis: Axis, at: int) -> int:
        return self.source.text.count("\n", 0, self._position) + 1

    def flags_for(self, place: Place) -> tuple[str, str]:
        axis, at = place
        return "", "--format json" if axis.doubts[at] == SUMS_THE_OTHERS else ""


def _unquoted(label: str) -> str:
    with suppress(ValueError):
        return str(json.loads(label))
    return label.strip("\"'")
