"""Refuses a table that was read, but may as well be something else.

Each check asks for more than chance would give, and names the flag that settles it.
"""

import re
from itertools import islice, pairwise, product

from .grid import Grid, Table, transposed
from .layout import Layout
from .lines import HEAD_LINES
from .names import are_a_series, are_names
from .source import Source

_STATED_SIZE = r"(?im)^n?%s[ \t:=]+(\d{1,18})$"
_COORDINATES = re.compile(
    r"""x,y | y,x | i,j | r,c | row,col\w* | col\w*,row | lon\w*,lat\w* | lat\w*,lon\w*
    | easting,northing | northing,easting""",
    re.IGNORECASE | re.VERBOSE,
)


def check_header(source: Source, layout: Layout, grid: Grid) -> None:
    rows, line = grid.rows(HEAD_LINES), layout.lines[layout.top].number
    is_x = layout.labels and rows[0] == [None]  # It may be the name of the one column.
    if rows[1:] and not layout.names and (is_x or _are_labels(rows, layout.labels > 0)):
        choice = "pass --header to skip it, or --no-header to read it as cells"
        source.ask(line, f"this may name the columns or be cells; {choice}", "header")


def check(source: Source, layout: Layout, grid: Grid) -> None:
    line, rows = layout.lines[layout.top].number, grid.rows(HEAD_LINES)
    columns = transposed(rows)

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
    for noun, lines, count in ("row", rows, grid.height), ("column", columns, grid.width):
        if (layout.labels or layout.names) and len(lines) == count and _ends_in_sums(lines):
            ask(f"the last {noun} sums the others; call it Total")

    if min(grid.height, grid.width) > 1 and _may_be_an_index(layout, columns):
        column = layout.margin + layout.labels + 1
        choice = "pass --index to skip it, or --no-index to read it as cells"
        if layout.labels:
            choice = "head it index to skip it, or pass --index to skip only those before"
        problem = f"column {column} may number the rows or be cells; {choice}"
        source.ask(line, problem, "index")


def _may_be_an_index(layout: Layout, columns: Table) -> bool:
    names, top = layout.names[layout.labels :], layout.top
    if are_a_series(names[:2]):
        return False
    if layout.labels:
        return _are_labels(columns, has_others=True)
    # A line of names may be a header that leaves out the index.
    above = layout.starts[top - 1] if top and are_names(layout.starts[top - 1]) else []
    is_short = 1 < len(above) == layout.width - 1
    has_room = names[:1] == [""] or (is_short and are_a_series(above))
    has_header = bool(names) or is_short
    return has_room or layout.has_quoted_index(top) or _are_labels(columns, has_header)


def _are_labels(lines: Table, has_others: bool) -> bool:
    """Whether the first row or column looks like labels, and the rest do not."""
    first, *rest = lines
    if first[0] is None or None in first:
        return False
    start = first[0]
    first = [*dict.fromkeys(first)] if start > 999 else first  # Years may repeat.
    length = len(first)
    if _steps(first) == {1} or first == [0] or (_steps(first) == {-1} and start > 999):
        # Short runs of small numbers come by chance, and are what people type as cells.
        is_telling = length > 2 or has_others or start == 0 or start > 9
        steps = range(1, 2 if has_others or length == 2 else 1000)
        is_a_pattern = all(
            len(found := _steps(line)) == 1
            and min(found) in steps
            and abs((line[0] or 0) - start) < 1000
            for line in rest
        )
        return is_telling and (start >= 0 or length > 3) and not is_a_pattern
    return has_others and length > 2 and _rises(first) and not all(map(_rises, rest))


def _steps(line: list[int | None]) -> set[int]:
    return {(after or 0) - (before or 0) for before, after in pairwise(line)}


def _rises(line: list[int | None]) -> bool:
    return min(_steps([-1, *line])) > 0


def _ends_in_sums(lines: Table) -> bool:
    """Small sums, and sums of a single number, match by chance and are not counted."""
    bits = 0
    for *others, last in transposed(lines):
        if sum(filter(None, others)) != (last or 0):
            return False
        bits += int(last or 0).bit_length() * (sum(map(bool, others)) > 1)
    return bits > 6 and len(lines[0]) > 1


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
        if layout.width > 2 and _COORDINATES.fullmatch(pair):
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
    if max(len(_steps(xs)), len(_steps(ys))) > 1 or not (is_cut or (xs[1:] and ys[1:])):
        return False
    orders = product(xs, ys), ((x, y) for y, x in product(ys, xs))
    return any(points == [*islice(each, HEAD_LINES)] for each in orders)
