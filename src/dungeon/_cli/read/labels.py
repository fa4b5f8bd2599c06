"""Which numbers of a table are cells. They count only where the table shows that they are.

Values cannot show that a column is a key, since ids and hours come in any order. So names
decide where they can, and elsewhere an edge of the table must look like cells. A total is
left out. Anything else that is in doubt is for `questions.py` to ask about.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from ..._names import is_key, is_one_series, is_total, series_in, summary_words
from .grid import Grid, grid_of
from .lines import HEAD_LINES
from .names import INDEX_NAME, NOTE_NAME
from .numbers import Number

Values = Iterable[Number | None]  # None is a wall.

_MOST_KEYS = 12  # At one side of a table.
_BITS_BY_CHANCE = 6  # Sums of so few bits in all may match by chance.


class Doubt(NamedTuple):
    reason: str  # It follows the name of the row or the column in a sentence.
    other_reading: str  # What it may be, besides cells.
    is_by_name: bool


SUMS_THE_OTHERS = Doubt("sums the others", "a total", is_by_name=False)


@dataclass(eq=False)
class Axis:
    """The rows of a table or its columns, and the verdict on each."""

    noun: str
    count: int
    names: dict[int, str]  # Those that are known.
    settled: int | None = None  # One that a flag declares to be cells.
    totals: list[int] = field(default_factory=list)
    doubts: dict[int, Doubt] = field(default_factory=dict)

    def kept(self, backwards: bool = False) -> Iterator[int]:
        gone = {*self.totals, *self.doubts}
        return (at for at in range(self.count)[:: -1 if backwards else 1] if at not in gone)

    def doubt(self, at: int, reason: str, other: str, is_by_name: bool = False) -> None:
        if at != self.settled:
            self.doubts.setdefault(at, Doubt(reason, other, is_by_name))


class Judge:
    """Fills in the verdicts on the rows and columns of a grid."""

    def __init__(self, grid: Grid, rows: Axis, columns: Axis, decimals: int | None) -> None:
        self.grid = grid
        self.rows, self.columns = rows, columns
        self._half_unit = Decimal(10) ** -(decimals or 0) / 2

    def without_totals(self) -> Grid:
        if not self.rows.totals and not self.columns.totals:
            return self.grid
        columns = list(self.columns.kept())
        return grid_of([[self.grid.cell(i, j) for j in columns] for i in self.rows.kept()])

    def judge_labelled(self, has_header: bool, has_named_rows: bool) -> None:
        """A table with names must show where its cells begin and end."""
        self._judge_summaries(self.rows)
        self._judge_summaries(self.columns)
        self._judge_first_rows(must_show_cells=has_named_rows and not has_header)
        if not self._names_settle_columns():
            self._judge_outer_columns()

    def judge_unlabelled(self) -> None:
        """Numbers alone are cells, unless the first row or column counts as years do."""
        rows = self.grid.rows(HEAD_LINES)
        if rows[1:] and _counts_alone(rows):
            self.rows.doubt(0, "counts", "a header")
        if (
            rows[1:]
            and rows[0][1:]
            and _counts_alone([*map(list, zip(*rows, strict=True))])
        ):
            self.columns.doubt(0, "counts", "an index")

    def judge_outer_sums(self) -> None:
        """A first or last row or column that sums the others is in doubt under any name."""
        for axis, across in (self.rows, self.columns), (self.columns, self.rows):
            if across.count == 1:
                continue
            for backwards, end in (True, axis.count - 1), (False, 0):
                # Keys may lie beyond the total, or it may be in doubt for a lesser reason.
                for at in {end, *islice(axis.kept(backwards), 1)} - {*axis.totals}:
                    if self._sums_those_within(axis, at, is_last=backwards):
                        axis.doubts[at] = SUMS_THE_OTHERS._replace(
                            is_by_name=at in axis.doubts
                        )

    def _cell(self, axis: Axis, at: int, across: int) -> Number | None:
        return (
            self.grid.cell(at, across) if axis is self.rows else self.grid.cell(across, at)
        )

    def _across(self, axis: Axis) -> Axis:
        return self.columns if axis is self.rows else self.rows

    def _judge_summaries(self, axis: Axis) -> None:
        """A total sums all the others, and a subtotal those since the last summary."""
        words = {at: summary_words(name) for at, name in axis.names.items()}
        shared = set.intersection(*words.values()) if len(words) == axis.count else set()
        summaries = {at: each for at, each in sorted(words.items()) if each - shared}
        others = (
            [at for at in range(axis.count) if at not in summaries] if summaries else []
        )
        for before, at in pairwise([-1, *summaries]):
            name = axis.names[at]
            is_subtotal = "sub" in name.lower()
            groups = [range(before + 1, at), others] if is_subtotal else [others]
            # Beside a single other, a mean or a maximum would be its sum too.
            groups = [each for each in groups if len(each) >= (1 if is_total(name) else 2)]
            if any(self._is_the_sum(axis, at, group) for group in groups):
                axis.totals.append(at)
            elif others:
                axis.doubt(at, "is not the sum of the others", "a summary", is_by_name=True)

    def _is_the_sum(self, axis: Axis, at: int, others: Iterable[int]) -> bool:
        return all(
            self._agree(self._cell(axis, at, k), [self._cell(axis, x, k) for x in others])
            for k in range(self._across(axis).count)
        )

    def _agree(self, total: Number | None, terms: list[Number | None]) -> bool:
        """Each fraction that is written may have been rounded by half of its last digit."""
        if total is None:
            return False
        numbers = [total, *filter(None, terms)]
        if not (error := abs(total - sum(numbers[1:]))):
            return True
        places = [x.as_tuple().exponent for x in numbers if isinstance(x, Decimal)]
        rounding = (len(terms) + 1) * Decimal(10) ** int(min(places)) / 2 if places else 0
        return bool(error <= rounding or error < self._half_unit)

    def _sums_those_within(self, axis: Axis, end: int, is_last: bool) -> bool:
        bits = 0
        for k in islice(self._across(axis).kept(), HEAD_LINES):
            within = (at for at in axis.kept() if (at < end if is_last else at > end))
            terms = [self._cell(axis, at, k) for at in within]
            total = self._cell(axis, end, k) or 0
            if not self._agree(total, terms):
                return False
            bits += int(total).bit_length() * (sum(map(bool, terms)) > 1)
        return bits > _BITS_BY_CHANCE

    def _judge_first_rows(self, must_show_cells: bool) -> None:
        rows = self.rows
        for i in list(islice(rows.kept(), min(rows.count - 1, _MOST_KEYS))):
            name = rows.names.get(i)
            if name is not None and (not name or is_key(name)):
                reason = "is named as a key" if name else "has no name"
                rows.doubt(i, reason, "a header", is_by_name=True)
            elif i == 0 and must_show_cells and (reason := self._unlike_cells(rows, i)):
                rows.doubt(i, reason, "a header")
            elif i == 0 and must_show_cells and self.grid.rows(2)[0] == [None]:
                rows.doubt(i, "is a lone X", "a header")
            else:
                return

    def _names_settle_columns(self) -> bool:
        """Doubt the columns that their names speak against. True if a series is left."""
        columns = self.columns
        names = {j: columns.names[j] for j in columns.kept() if j in columns.names}
        if is_one_series([*names.values()]):
            return True
        for j, name in names.items():
            if (
                is_key(name)
                or NOTE_NAME.fullmatch(name)
                or (j == 0 and INDEX_NAME.fullmatch(name))
            ):
                reason = "is named as a key" if name else "may number the rows"
                columns.doubt(j, reason, "a label", is_by_name=True)
        rest = [j for j in columns.kept() if j in names]
        series = [[rest[at] for at in each] for each in series_in([names[j] for j in rest])]
        if not series:
            return False
        # Of the series and the columns outside them, the likeliest cells are kept.
        loose = sorted({*rest}.difference(*series))
        likeliest = max(
            reversed([loose, *series]),
            key=lambda group: (
                self._any_is_like_cells(group),
                group is not loose,
                len(group),
            ),
        )
        for j in sorted({*rest} - {*likeliest}):
            reason = "is not of one series with the others"
            columns.doubt(j, reason, "a key or a summary", is_by_name=True)
        return True

    def _any_is_like_cells(self, group: list[int]) -> bool:
        return not all(self._unlike_cells(self.columns, j) for j in group[:_MOST_KEYS])

    def _judge_outer_columns(self) -> None:
        columns = self.columns
        sides = [list(islice(columns.kept(back), _MOST_KEYS)) for back in (False, True)]
        for side in sides if sides[0][1:] else ():
            found = ((j, self._unlike_cells(columns, j)) for j in side)
            unlike = list(takewhile(lambda each: each[1], found))
            # Keys often come several in a row. But if no column looks like cells, this is
            # rather a table of gains, and only its edge is in doubt.
            for j, reason in unlike[:1] if len(unlike) == len(side) else unlike:
                columns.doubt(j, reason, "a key")

    def _unlike_cells(self, axis: Axis, at: int) -> str:
        """Why a row or a column does not show that it is cells; or "" if it does."""

        def values() -> Values:
            return (self._cell(axis, at, k) for k in self._across(axis).kept())

        if at == axis.settled:
            return ""
        if not any(value is None or value < 0 for value in values()):
            return "holds no loss"
        return "runs in equal steps" if _runs_in_equal_steps(values()) else ""


def _runs_in_equal_steps(values: Values) -> bool:
    steps = (None if a is None or b is None else b - a for a, b in pairwise(values))
    first = next(steps, None)
    second = next(steps, None)
    return bool(first) and first == second and all(step == first for step in steps)


def steps_in(values: Values) -> set[Number]:
    return {(after or 0) - (before or 0) for before, after in pairwise(values)}


def _counts_alone(lines: list[list[Number | None]]) -> bool:
    """Whether the first row or column counts, and the others follow no such pattern."""
    first, *rest = lines
    if first[0] is None or None in first:
        return False
    start = first[0]
    first = [*dict.fromkeys(first)] if start > 999 else first  # Years may repeat.
    if not (
        steps_in(first) == {1} or first == [0] or (steps_in(first) == {-1} and start > 999)
    ):
        return False
    # Short runs of small numbers come by chance, and are what people type as cells.
    is_telling = len(first) > 2 or start == 0 or start > 9
    allowed = range(1, 2 if len(first) == 2 else 1000)
    is_a_pattern = all(
        len(steps := steps_in(line)) == 1
        and min(steps) in allowed
        and abs((line[0] or 0) - start) < 1000
        for line in rest
    )
    return is_telling and (start >= 0 or len(first) > 3) and not is_a_pattern
