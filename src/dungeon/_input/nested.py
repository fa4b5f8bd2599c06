"""A column of lists of lists, as Parquet holds grids, read from its own buffers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from typing import NamedTuple

from .buffers import NumPyArray, is_instance
from .frames import Tabular, open_frame

_GRIDS_PER_CONVERSION = 1 << 10


@dataclass(frozen=True, eq=False)
class Mixed:
    """The grids of a column, which lie end to end in one array and have several shapes.

    An odd grid has a null, or is empty or ragged. Its height and width are 0 here, and it
    is read from the column as any other object would be, which finds its fault.
    """

    column: Tabular
    cells: NumPyArray
    starts: NumPyArray
    heights: NumPyArray
    widths: NumPyArray
    odd: NumPyArray  # The numbers of the odd grids, in rising order.

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[object]:
        odd = self.originals(self.odd.tolist())
        for start, m, n in zip(self.starts, self.heights, self.widths, strict=True):
            stop = start + int(m) * int(n)
            yield self.cells[start:stop].reshape(m, n) if m else next(odd)

    def originals(self, numbers: list[int]) -> Iterator[object]:
        """Some grids as the column holds them, converted only when their turn is near."""
        is_polars = is_instance(self.column, "polars", "Series")
        take = self.column.gather if is_polars else self.column.take
        for first in range(0, len(numbers), _GRIDS_PER_CONVERSION):
            frame = open_frame(take(numbers[first : first + _GRIDS_PER_CONVERSION]))
            assert frame is not None
            yield from frame.values

    def has_shapes_of(self, other: Mixed) -> bool:
        pairs = (self.heights, other.heights), (self.widths, other.widths)
        return all(import_module("numpy").array_equal(*pair) for pair in pairs)

    def by_shape(self) -> Iterator[tuple[NumPyArray, tuple[int, int]]]:
        """The numbers of the grids that have each height and width, but for odd ones."""
        keys = self.heights.astype("i8") * (int(self.widths.max()) + 1) + self.widths
        # NumPy sorts 16 bits in linear time.
        order = (keys.astype("u2") if keys.max() < 1 << 16 else keys).argsort(kind="stable")
        keys = keys[order]
        begins = [0, *((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist()]
        firsts = order[begins]
        shapes = zip(
            self.heights[firsts].tolist(), self.widths[firsts].tolist(), strict=True
        )
        for (begin, end), shape in zip(
            pairwise([*begins, len(order)]), shapes, strict=True
        ):
            if 0 not in shape:
                yield order[begin:end], shape

    def as_stack(self, height: int, width: int) -> object:
        """A view whose layer k is the grid of this shape that would start at cell k."""
        cells = self.cells
        size = self.cells.itemsize
        shape = len(cells) - height * width + 1, height, width
        return type(cells)(shape, cells.dtype, cells, 0, (size, size * width, size))


class _Parts(NamedTuple):
    """A column in pieces. A null grid or row counts as empty; a null cell has any value."""

    heights: NumPyArray  # of each grid
    widths: NumPyArray  # of each row
    cells: NumPyArray
    nulls: NumPyArray  # The places of the null cells.


def grids_in_column(column: Tabular) -> NumPyArray | Mixed | None:
    """A stack if all grids have one shape, or else `Mixed`; None for any other object."""
    if is_instance(column, "pandas", "Series") and hasattr(column.dtype, "pyarrow_dtype"):
        column = import_module("pyarrow").array(column)
    if is_instance(column, "polars", "Series"):
        if (cell := _polars_cell(column)) is None or not len(column):
            return None
        if (stack := _polars_stack(column, cell)) is not None:
            return stack
        parts = _polars_parts(column, cell)
    elif is_instance(column, "pyarrow", "Array", "ChunkedArray"):
        parts = _arrow_parts(column)
    else:
        return None
    if parts is None or not len(parts.cells):
        return None
    heights, widths, cells, nulls = parts
    height, width = int(heights.min()), int(widths.min())
    is_even = height * len(heights) == len(widths) and width * len(widths) == len(cells)
    if is_even and not len(nulls):
        return cells.reshape(-1, height, width)
    return _mixed(column, parts)


def _mixed(column: Tabular, parts: _Parts) -> Mixed:
    numpy = import_module("numpy")
    heights, row_widths, cells, nulls = parts
    first_rows = heights.cumsum() - heights
    widths = row_widths.take(first_rows, mode="clip")
    sizes = heights.astype("i8") * widths

    # The width may change only from one grid to the next.
    changes = numpy.zeros(len(row_widths) + 1, bool)
    changes[1:-1] = row_widths[1:] != row_widths[:-1]
    changes[first_rows] = False
    ragged = first_rows.searchsorted(changes.nonzero()[0], "right") - 1
    if len(ragged):
        row_starts = numpy.append(0, row_widths.cumsum())
        sizes = row_starts[first_rows + heights] - row_starts[first_rows]
    starts = sizes.cumsum() - sizes

    is_odd = sizes == 0
    is_odd[ragged] = is_odd[starts.searchsorted(nulls, "right") - 1] = True
    if len(odd := is_odd.nonzero()[0]):
        heights, widths = heights * ~is_odd, widths * ~is_odd
    return Mixed(column, cells, starts, heights, widths, odd)


def _arrow_parts(column: Tabular) -> _Parts | None:
    numpy = import_module("numpy")
    types = import_module("pyarrow").types
    lengths = []
    if not len(column) or not column.type.num_fields:
        return None
    if hasattr(column, "chunks"):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    for _ in range(2):
        kind = column.type
        is_list = types.is_list(kind) or types.is_large_list(kind)
        if is_list and not column.null_count:
            lengths.append(numpy.diff(column.offsets.to_numpy()))
        elif is_list or types.is_fixed_size_list(kind) or types.is_list_view(kind):
            lengths.append(column.value_lengths().fill_null(0).to_numpy())
        else:
            return None
        column = column.flatten()
    kind = column.type
    nulls = numpy.empty(0, int)
    if not (types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind)):
        return None
    if column.null_count:
        nulls = import_module("pyarrow.compute").indices_nonzero(column.is_null())
        nulls = nulls.to_numpy().view("i8")
        # Without its bitmap of nulls, it needs no copy.
        buffers = [None, column.buffers()[1]]
        column = column.from_buffers(kind, len(column), buffers, offset=column.offset)
    return _Parts(lengths[0], lengths[1], column.to_numpy(zero_copy_only=False), nulls)


def _polars_cell(column: Tabular) -> Tabular:
    """The type of the cells, if they are numbers or bools that NumPy has; or None."""
    polars = import_module("polars")
    kind = column.dtype
    nestings = polars.List, polars.Array
    if kind not in nestings or kind.inner not in nestings:
        return None
    cell = kind.inner.inner
    is_number = cell.is_integer() or cell.is_float() or cell == polars.Boolean
    if not is_number or "128" in str(cell):
        return None
    # Arrays of arrays are a stack as they are, unless they hold a null.
    is_array = kind == polars.Array and kind.inner == polars.Array
    return None if is_array and not _holds_a_null(column) else cell


def _polars_stack(column: Tabular, cell: Tabular) -> NumPyArray | None:
    """One cast checks every length, far sooner than Polars can tell what they are."""
    polars = import_module("polars")
    if column.null_count() or not len(grid := column[0]) or grid[0] is None:
        return None
    kind = polars.Array(cell, (len(grid), len(grid[0])))
    try:
        arrays = column.cast(kind)
    except polars.exceptions.PolarsError:  # The grids differ.
        return None
    stack: NumPyArray = arrays.to_numpy()
    # A null turns integers into floats and bools into objects, which is quick to see.
    has_null = _holds_a_null(arrays) if cell.is_float() else stack.dtype.kind not in "iub"
    return stack if stack.size and not has_null else None


def _holds_a_null(arrays: Tabular) -> bool:
    """Whether any grid, row or cell is null, in a Polars column of arrays of arrays."""
    return bool(arrays.explode().explode().null_count())


def _polars_parts(column: Tabular, cell: Tabular) -> _Parts | None:
    polars = import_module("polars")
    lengths = []
    column = column.cast(polars.List(polars.List(cell)))
    for _ in range(2):
        counts = column.list.len().fill_null(0)
        lengths.append(counts.to_numpy().view("i4"))
        # To explode a null or an empty list would make a null item out of nothing.
        column = (column if counts.min() else column.filter(counts > 0)).explode()
    nulls = column.is_null().arg_true().to_numpy()
    cells = column.fill_null(strategy="zero") if len(nulls) else column
    return _Parts(lengths[0], lengths[1], cells.to_numpy(), nulls.astype("i8"))
