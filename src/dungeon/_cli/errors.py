"""The failure that the command reports in one line."""

import re
from importlib import import_module

_LONGEST_QUOTE = 40


class Refusal(Exception):
    """Bad input or usage. Lines and columns count from 1."""

    def __init__(
        self, problem: str, line: int | None = None, column: int | None = None
    ) -> None:
        place = f"line {line}" if column is None else f"line {line}, column {column}"
        super().__init__(problem if line is None else f"{place}: {problem}")
        self.line = line
        self.column = column

    @classmethod
    def at(cls, text: str, problem: str, position: int) -> "Refusal":
        """A refusal placed at `text[position]`."""
        line = text.count("\n", 0, position) + 1
        return cls(problem, line, position - text.rfind("\n", 0, position))


class Ambiguous(Refusal):
    """A file that was understood, but has two readings. No other reader is tried on it."""


def quoted(text: str) -> str:
    """A piece of the input, short and printable."""
    if len(text) > _LONGEST_QUOTE:
        text = text[: _LONGEST_QUOTE - 3] + "..."
    return repr(re.sub("[\udc80-\udcff]", "\N{REPLACEMENT CHARACTER}", text))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def require_extra(module: str, extra: str, purpose: str) -> None:
    try:
        import_module(module)
    except ImportError:
        raise Refusal(
            f"{purpose} needs {module}; install it, or the extra dungeon-dp[{extra}]"
        ) from None
