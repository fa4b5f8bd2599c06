"""Standard error: messages, and one line that says how far a long job has come."""

import os
import shutil
import sys
from contextlib import suppress
from time import monotonic
from typing import TextIO

# Seconds before the first report, so that quick jobs show none, and between reports.
INTERVAL = 0.2


def say(message: str) -> None:
    _write(f"dungeon: {_printable(message)}\n")


def abandon(stream: TextIO) -> None:
    """Python flushes again as it exits, and a second failure would change the status."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _printable(text: str) -> str:
    """A file's name may hold anything, such as an escape that the terminal would obey."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _write(text: str) -> None:
    """A message that cannot be delivered changes neither the answers nor the status."""
    if sys.stderr is not None:
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except OSError:
            abandon(sys.stderr)


class Progress:
    """Writes only to a terminal."""

    def __init__(self) -> None:
        self.file_name = ""
        self._enabled = sys.stderr is not None and sys.stderr.isatty()
        self._due = monotonic() + INTERVAL
        self._length_shown = 0

    def report(self, status: str, *figures: int) -> None:
        """The figures are put into the status only when it is due, which is seldom."""
        if self._enabled and monotonic() >= self._due:
            self._due = monotonic() + INTERVAL
            # A line that wrapped could not be erased.
            room = max(1, shutil.get_terminal_size().columns - 1)
            line = f"{self.file_name}: {status.format(*figures)}"
            self._replace(_printable(line)[-room:])

    def reading(self, done: int, total: int) -> None:
        self.report("{}% read", 100 * done // total)

    def clear(self) -> None:
        if self._length_shown:
            self._replace("")

    def _replace(self, text: str) -> None:
        _write(f"\r{' ' * self._length_shown}\r{text}")
        self._length_shown = len(text)
