"""Refuses a table that was read, but may as well be something else.

Each check asks for more than chance would give, and names the flag that settles it.
"""

import re
from itertools import islice, pairwise, product

from .grid import Grid, Table
from .labels import steps_in
from .layout import Layout
from .lines import HEAD_LINES
from .source import Source

_STATED_SIZE = r"(?im)^n?%s[ \t:=]+(\d{1,18})$"
_COORDINATES = re.compile(
    r"""x,y | y,x | i,j | r,c | row,col\w* | col\w*,row | lon\w*,lat\w* | lat\w*,lon\w*
    | easting,northing | northing,easting""",
    re.IGNORECASE | re.VERBOSE,
)


def check(source: Source, layout: Layout, grid: Grid) -> None:
    line = layout.lines[layout.top].number
    rows = grid.rows(HEAD_LINES)

    def ask(problem: str) -> None:
        source.ask(line, f"{problem}, or pass --format table to read it as is")

    titles = "\n".join(title.text for title in layout.lines[: layout.top])
    stated = [re.findall(_STATED_SIZE % name, titles) for name in ("rows", "cols")]
    if all(stated) and stated != [[str(grid.height)], [str(grid.width)]]:
        size = f"{grid.height} x {grid.width}"
        ask(f"this has {size} cells, unlike what its header says; put each row on a line")
    if layout.separator == "," and _has_commas_in_numbers(layout, source):
        ask(
            "some commas may be inside numbers, as in 7,00; end each field with a semicolon"
        )
    if _is_a_list_of_points(layout, rows):
        ask("each line may be a point's coordinates and value; pivot them into a grid")


def _has_commas_in_numbers(layout: Layout, source: Source) -> bool:
    """The signs are zeros that no one writes, a header for half of the columns, or
    --decimals with no point in sight.
    """
    rows = [fields[layout.labels :] for fields in layout.starts[layout.top :]]
    shortest = min((len(field) for row in rows for field in row), default=0)
    if any(re.fullmatch(r"0\d\d", field) for row in rows for field in row[1:]):
        return shortest < 3
    halves = {field for row in rows for field in row[1::2]}
    may_be_pairs = source.decimals and not layout.names and len(rows[0]) % 2 == 0
    if may_be_pairs and all(
        re.fullmatch(r"[^.,]+,\d+", f"{a},{b}")
        for row in rows
        for a, b in zip(row[::2], row[1::2], strict=False)
    ):
        return True
    above = layout.starts[layout.top - 1] if layout.top else []
    is_halved = bool(halves) and 2 * (len(above) - layout.labels) == len(rows[0])
    rest = r"\d+" if above[1:] else r"0|\d{3}"  # One name may be a title.
    return halves == {"00"} or (is_halved and all(re.fullmatch(rest, x) for x in halves))


def _is_a_list_of_points(layout: Layout, rows: Table) -> bool:
    for j, pair in enumerate(map(",".join, pairwise(layout.names[:HEAD_LINES]))):
        if layout.width == 3 and _COORDINATES.fullmatch(pair):
            one, other = layout.column(layout.top, j), layout.column(layout.top, j + 1)
            is_dense = len({*one}) * len({*other}) < 2 * len(one)
            are_distinct = 1 < len(one) == len({*zip(one, other, strict=True)})
            return are_distinct and (is_dense or all(map(str.isdigit, one + other)))
    if len(rows[0]) != 3:  # Two columns of names that both repeat are coordinates too.
        kinds = (len({*layout.column(layout.top, j)}) for j in range(layout.labels))
        return len(rows[0]) == 1 and sum(1 < count < len(rows) for count in kinds) == 2
    points = [(x, y) for x, y, _ in rows]
    xs, ys = (list(dict.fromkeys(axis)) for axis in zip(*points, strict=True))
    # Points with no names must fill an even lattice in order, as far as the sample shows.
    is_cut = len(points) == HEAD_LINES
    if max(len(steps_in(xs)), len(steps_in(ys))) > 1 or not (is_cut or (xs[1:] and ys[1:])):
        return False
    orders = product(xs, ys), ((x, y) for y, x in product(ys, xs))
    return any(points == [*islice(each, HEAD_LINES)] for each in orders)
