"""A column of lists of lists, as Parquet holds grids, read from its own buffers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise

from .._signals import unless_signalled
from .buffers import NumPyArray, is_instance
from .frames import Tabular


@dataclass(frozen=True, eq=False)
class Mixed:
    """Grids of several shapes, which lie end to end in one array."""

    cells: NumPyArray
    starts: NumPyArray
    heights: NumPyArray
    widths: NumPyArray

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[NumPyArray]:
        for start, m, n in zip(self.starts, self.heights, self.widths, strict=True):
            yield self.cells[start : start + int(m) * int(n)].reshape(m, n)

    def has_shapes_of(self, other: Mixed) -> bool:
        pairs = (self.heights, other.heights), (self.widths, other.widths)
        return all(import_module("numpy").array_equal(*pair) for pair in pairs)

    def by_shape(self) -> Iterator[tuple[NumPyArray, int, int]]:
        """The numbers of the grids that have each height and width, in rising order."""
        keys = self.heights.astype("i8") * (int(self.widths.max()) + 1) + self.widths
        # NumPy sorts 16 bits in linear time.
        order = (keys.astype("u2") if keys.max() < 1 << 16 else keys).argsort(kind="stable")
        keys = keys[order]
        ends = (keys[1:] != keys[:-1]).nonzero()[0] + 1
        for begin, end in pairwise([0, *ends.tolist(), len(order)]):
            first = order[begin]
            yield order[begin:end], int(self.heights[first]), int(self.widths[first])

    def as_stack(self, height: int, width: int) -> object:
        """A view whose layer k is the grid of this shape that would start at cell k."""
        cells, size = self.cells, self.cells.itemsize
        shape = len(cells) - height * width + 1, height, width
        return type(cells)(shape, cells.dtype, cells, 0, (size, size * width, size))


def grids_in_column(value: Tabular) -> NumPyArray | Mixed | None:
    """A stack if all grids have one shape, and otherwise `Mixed`.

    None if it is no such column, or has a null, or an empty or ragged grid. It is then
    read as any other object, which is slower but finds the fault.
    """
    if is_instance(value, "polars", "Series"):
        if (cell := _polars_cell(value)) is None or value.null_count() or not len(value):
            return None
        if (stack := _polars_stack(value, cell)) is not None:
            return stack
        parts = _polars_parts(value)
    elif is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        parts = _arrow_parts(value)
    elif is_instance(value, "pandas", "Series") and hasattr(value.dtype, "pyarrow_dtype"):
        parts = _arrow_parts(import_module("pyarrow").array(value))
    else:
        return None
    if parts is None:
        return None
    heights, widths, cells = parts
    if not len(widths) or (height := heights.min()) == 0 or (width := widths.min()) == 0:
        return None
    if int(height) * len(heights) == len(widths) and int(width) * len(widths) == len(cells):
        return cells.reshape(-1, height, width)
    last_rows, changes = heights.cumsum() - 1, widths[1:] != widths[:-1]
    changes[last_rows[:-1]] = False  # The width may change only from grid to grid.
    if changes.any():
        return None
    sizes = heights.astype("i8") * (widths := widths[last_rows])
    return Mixed(cells, sizes.cumsum() - sizes, heights, widths)


def _arrow_parts(column: Tabular) -> list[NumPyArray] | None:
    """The height of each grid, the width of each row, and all the cells."""
    types, parts = import_module("pyarrow").types, []
    if not len(column) or not column.type.num_fields:
        return None
    if hasattr(column, "chunks"):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    for _ in range(2):
        kind = column.type
        if column.null_count:
            return None
        if types.is_list(kind) or types.is_large_list(kind):
            offsets = column.offsets.to_numpy()
            parts.append(offsets[1:] - offsets[:-1])
        elif types.is_fixed_size_list(kind) or types.is_list_view(kind):
            parts.append(column.value_lengths().to_numpy())
        else:
            return None
        column = column.flatten()
    kind = column.type
    is_number = types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind)
    if column.null_count or not is_number:
        return None
    return [*parts, column.to_numpy(zero_copy_only=False)]


def _polars_cell(column: Tabular) -> Tabular:
    """The type of the cells, if they are numbers or bools that NumPy has; or None."""
    polars, kind = import_module("polars"), column.dtype
    if kind != polars.List or kind.inner != polars.List:
        return None
    cell = kind.inner.inner
    is_number = cell.is_integer() or cell.is_float() or cell == polars.Boolean
    return cell if is_number and "128" not in str(cell) else None


def _polars_stack(column: Tabular, cell: Tabular) -> NumPyArray | None:
    """One cast checks every length, far sooner than Polars can tell what they are."""
    polars = import_module("polars")
    if not len(grid := column[0]) or grid[0] is None:
        return None
    kind = polars.Array(cell, (len(grid), len(grid[0])))
    try:
        stack: NumPyArray = column.cast(kind).to_numpy()
    except unless_signalled(polars.exceptions.PolarsError):  # The grids differ.
        return None
    # A null turns integers into floats, and bools into objects.
    has_no_null = stack.dtype.kind in ("f" if cell.is_float() else "iub")
    return stack if stack.size and has_no_null else None


def _polars_parts(column: Tabular) -> list[NumPyArray] | None:
    rows = column.explode()
    cells = rows.explode()
    if rows.null_count() or cells.null_count():
        return None
    lengths = [each.list.len().to_numpy().view("i4") for each in (column, rows)]
    return [*lengths, cells.to_numpy()]
