"""Words the verdicts of `labels.py`: a note for a total, and a question for a doubt."""

from collections.abc import Collection, Iterable

from ..errors import Ambiguous, quoted
from .grid import Grid
from .labels import SUMS_THE_OTHERS, Axis, Judge
from .source import Source

Place = tuple[Axis, int]

_MOST_LISTED = 4


class Questions:
    """A subclass says where the rows and columns lie in the file, and what can choose."""

    source: Source
    judge: Judge

    def line_of(self, axis: Axis, at: int) -> int:
        raise NotImplementedError

    def column_of(self, j: int) -> int:
        return j + 1

    def range_without(self, places: Collection[Place]) -> str:
        """The --cells that leaves out these and the totals; or "" if there is none."""
        return ""

    def flags_for(self, place: Place) -> tuple[str, str]:
        """A flag that leaves it out, and one that reads it as cells. Either may be ""."""
        return "", ""

    def settle(self) -> Grid:
        """The cells, unless anything is in doubt."""
        axes = self.judge.rows, self.judge.columns
        if doubted := [(axis, at) for axis in axes for at in sorted(axis.doubts)]:
            raise Ambiguous(self._question(doubted), self.line_of(*doubted[0]))
        for axis in axes:
            if axis.totals and axis.noun not in self.source.notes:
                place = axis, axis.totals[0]
                note = f"{self._subject(place)} is a total, and was left out"
                self.source.notes[axis.noun] = f"line {self.line_of(*place)}: {note}"
        return self.judge.without_totals()

    def _question(self, doubted: list[Place]) -> str:
        (axis, at), *others = doubted
        reason, other_reading, is_by_name = axis.doubts[at]
        problem = (
            f"{self._subject(doubted[0])} {reason}, so it may be {other_reading} or cells"
        )
        if others:
            problem += f", and {self._subjects(others)} may be no cells either"

        them = "them" if others else "it"
        flags = [self.flags_for(place) for place in doubted]
        ways = []
        if way := _way([each[0] for each in flags], self.range_without(doubted)):
            ways.append(f"pass {way} to leave {them} out")
        surest = [(x, k) for x, k in doubted if x.doubts[k].is_by_name] or doubted[:1]
        if surest != doubted and (area := self.range_without(surest)):
            ways.append(f"pass --cells {area} to leave out only {self._subjects(surest)}")
        ways = ways or [f"delete {them} to leave {them} out"]
        rename = (
            "rename" if is_by_name else "put a series such as c1,c2 as the header above"
        )
        way = _way([each[1] for each in flags], self.range_without(()))
        keep = f"pass {way}" if way else f"{rename} {them}"
        return f"{problem}; {', '.join(ways)}, or {keep} to read {them} as cells"

    def _subjects(self, places: list[Place]) -> str:
        listed = [*map(self._subject, places[:_MOST_LISTED])]
        if len(places) > _MOST_LISTED:
            listed.append(f"{len(places) - _MOST_LISTED} more")
        return " and ".join(listed)

    def _subject(self, place: Place) -> str:
        axis, at = place
        if at in axis.doubts and axis.doubts[at].reason == SUMS_THE_OTHERS.reason:
            is_first = at < next(axis.kept(), 0)
            return f"the {'first' if is_first else 'last'} {axis.noun}"
        if name := axis.names.get(at):
            return f"the {axis.noun} {quoted(name)}"
        if axis is self.judge.columns:
            return f"column {self.column_of(at)}"
        return "the first row" if at == 0 else f"line {self.line_of(axis, at)}"


def _way(flags: Iterable[str], area: str) -> str:
    """Flags serve only if each doubt has one."""
    flags = list(dict.fromkeys(flags))
    ways = [" ".join(flags)] if all(flags) else []
    if area:
        ways.append(f"--cells {area}")
    return " or ".join(ways)
