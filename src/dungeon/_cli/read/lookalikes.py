"""What else a table may have been. Each check asks for more than chance would give."""

import re
from itertools import islice, pairwise, product

from .grid import Grid
from .labels import Head, are_a_series, counts
from .lines import HEAD_LINES, SPACES
from .source import Source

HASH_IS_NO_WALL = "what follows # was skipped as a comment; a wall is X"

_HEADER_FLAGS = ("--header", "--no-header")
_STATED_SIZE = r"(?im)^n?%s[ \t:=]+(\d{1,18})$"
_COORDINATES = re.compile(
    r"""x,y | y,x | i,j | r,c | row,col\w* | col\w*,row | lon\w*,lat\w* | lat\w*,lon\w*
    | easting,northing | northing,easting""",
    re.IGNORECASE | re.VERBOSE,
)


def doubt_size(source: Source, head: Head, grid: Grid) -> None:
    """Titles may state a size, as the header of a raster does whose rows wrap."""
    titles = "\n".join(line.text for line in head.lines[: head.top])
    rows, columns = (re.search(_STATED_SIZE % name, titles) for name in ("rows", "cols"))
    if rows and columns and (int(rows[1]), int(columns[1])) != (grid.height, grid.width):
        problem = (
            f"this was read as {grid.height} x {grid.width} cells, but its header says "
            f"{rows[1]} x {columns[1]}; put each row on a line"
        )
        source.doubt("size", head.lines[head.top].number, problem, "--format table")


def doubt_hashes(source: Source, head: Head, grid: Grid) -> bool:
    """Whether a comment may be a row with # for a wall, or the end of one."""
    line = source.hashes.get(0)
    if head.separator == SPACES:
        line = source.hashes.get(head.labels + grid.width, line)
    if line:
        source.doubt("hashes", line, HASH_IS_NO_WALL)
    return bool(line)


def doubt_labels(source: Source, head: Head, grid: Grid) -> None:
    """A first row or column that was read as cells, but may say where the cells are."""
    if grid.height < 2:
        return
    line = head.lines[head.top].number
    if _is_a_list_of_points(head, grid):
        problem = (
            "each line was read as a row of cells; if it is a point's coordinates "
            "and value, pivot the points into a grid first"
        )
        source.doubt("points", line, problem, "--format table", *_HEADER_FLAGS)
    elif _has_row_numbers(head, grid):
        flag = "--header" if head.is_full(head.names) else "--no-header"
        problem = (
            "the first column was read as cells; if it names the rows, "
            f"save the grid without it, and if not, pass {flag}"
        )
        source.doubt("first column", line, problem, *_HEADER_FLAGS)
    elif _has_column_numbers(head, grid):
        problem = (
            "this line was read as cells; if it numbers the columns, "
            "pass --header, and if not, --no-header"
        )
        source.doubt("first row", line, problem, *_HEADER_FLAGS)


def _is_a_list_of_points(head: Head, grid: Grid) -> bool:
    names = head.names if head.is_full(head.names) else []
    named = [
        left
        for left, pair in enumerate(pairwise(names[:HEAD_LINES]))
        if len(names) > 2 and _COORDINATES.fullmatch(",".join(pair))
    ]
    if not named and grid.width != 3:
        return False
    left = named[0] if named else head.labels
    points = [tuple(fields[left : left + 2]) for fields in head.starts[head.top :]]
    if len(set(points)) < len(points) or any(len(point) < 2 for point in points):
        return False
    xs, ys = (list(dict.fromkeys(axis)) for axis in zip(*points, strict=True))
    if named:
        return all(map(str.isdigit, xs + ys)) or len(xs) * len(ys) < 2 * len(points)
    # Unnamed points must fill a rectangle in order, as far as the head shows.
    is_cut = grid.height > len(points)
    is_spread = is_cut or min(len(xs), len(ys)) > 1
    are_indices = counts(xs, 0, 1) and (counts(ys, 0, 1) or counts(ys[::-1], 0, 1))
    if not is_spread or not (are_indices or min(map(len, xs + ys)) > 2):
        return False
    orders = product(xs, ys), ((x, y) for y, x in product(ys, xs))
    return any(
        points == [*islice(order, len(points) if is_cut else None)] for order in orders
    )


def _has_row_numbers(head: Head, grid: Grid) -> bool:
    if head.labels or grid.width < 2:
        return False
    rows, column = head.lines[head.top :], head.column(head.top)
    # R quotes the names of rows, and no numbers. A spreadsheet quotes "1,000".
    is_quoted = all(row.text[0] == '"' and row.text.count('"') == 2 for row in rows)
    if is_quoted and all(map(str.isdigit, column)):
        return True
    first, is_long = grid.cell(0, 0) or 0, len(column) > 2
    if head.is_full(head.names):  # Such as years, under a name unlike the others.
        is_apart = are_a_series(head.names[1:]) or (is_long and first > 9)
        return is_apart and not are_a_series(head.names) and counts(column, first)
    neighbours = [grid.cell(i, 1) for i in range(len(column))]
    is_count = counts(column, first if first > 9 else 1)
    return is_long and is_count and not _is_a_pattern(neighbours)


def _has_column_numbers(head: Head, grid: Grid) -> bool:
    """Whether the first row counts, as years do, from any number."""
    columns, first = range(min(grid.width, HEAD_LINES)), grid.cell(0, 0)
    if first is None or grid.width < 2 or head.is_full(head.names):
        return False
    if any(grid.cell(0, j) != first + j for j in columns):
        return False
    below = [grid.cell(1, j) for j in columns]
    if first > 9 or head.labels:
        return below[0] != first + grid.width
    # 1 2 3 is what anyone types first, unless the other rows look like a real level.
    is_typed = grid.width == 3 and all(0 <= (cell or 0) <= 9 for cell in below)
    goes_on = _is_a_pattern(below) or below[0] == first + grid.width
    return grid.width > 2 and not is_typed and not goes_on


def _is_a_pattern(cells: list[int | None]) -> bool:
    """Whether cells rise in equal steps, as in a grid of 1 to 9 or a times table."""
    steps = {(right or 0) - (left or 0) for left, right in pairwise(cells)}
    return len(steps) == 1 and min(*steps, cells[0] or 0) > 0
