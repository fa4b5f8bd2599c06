"""A column of lists of lists, as Parquet holds grids, read from its own buffers."""

from __future__ import annotations

from importlib import import_module

from .._signals import unless_signalled
from .buffers import NumPyArray, is_instance
from .frames import Tabular


def grids_in_column(value: Tabular) -> NumPyArray | list[NumPyArray] | None:
    """A stack if all grids have one shape, and otherwise a list of them.

    None if it is no such column, or has a null, or an empty or ragged grid. It is then
    read as any other object, which is slower but finds the fault.
    """
    if is_instance(value, "polars", "Series"):
        if (cell := _polars_cell(value)) is None:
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
    grid_widths = widths[heights.cumsum() - heights]
    if (grid_widths.repeat(heights) != widths).any():
        return None
    stops = (heights.astype("i8") * grid_widths).cumsum().tolist()
    shapes = zip(stops, heights.tolist(), grid_widths.tolist(), strict=True)
    return [cells[stop - m * n : stop].reshape(m, n) for stop, m, n in shapes]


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
    if (
        kind != polars.List
        or kind.inner != polars.List
        or column.null_count()
        or not len(column)
    ):
        return None
    cell = kind.inner.inner
    is_number = cell.is_integer() or cell.is_float() or cell == polars.Boolean
    return cell if is_number and "128" not in str(cell) else None


def _polars_stack(column: Tabular, cell: Tabular) -> NumPyArray | None:
    """One cast checks every length, far sooner than Polars can tell what they are."""
    polars = import_module("polars")
    if not len(grid := column[0]) or grid[0] is None:
        return None
    try:
        stack: NumPyArray = column.cast(
            polars.Array(cell, (len(grid), len(grid[0])))
        ).to_numpy()
    except unless_signalled(polars.exceptions.PolarsError):  # The grids differ.
        return None
    # A null turns integers into floats, and bools into objects.
    return (
        stack
        if stack.size and stack.dtype.kind in ("f" if cell.is_float() else "iub")
        else None
    )


def _polars_parts(column: Tabular) -> list[NumPyArray] | None:
    rows = column.explode()
    cells = rows.explode()
    if rows.null_count() or cells.null_count():
        return None
    return [
        *(each.list.len().to_numpy().view("i4") for each in (column, rows)),
        cells.to_numpy(),
    ]
