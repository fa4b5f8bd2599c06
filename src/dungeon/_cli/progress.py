"""One line on standard error that says how far a long job has come."""

import shutil
import sys
from time import monotonic

# Seconds before the first report, so that quick jobs show none, and between reports.
INTERVAL = 0.2


class Progress:
    """Writes only to a terminal."""

    def __init__(self) -> None:
        self.file_name = ""
        self._enabled = sys.stderr is not None and sys.stderr.isatty()
        self._due = monotonic() + INTERVAL
        self._length_shown = 0

    def reading(self, done: int, total: int) -> None:
        if self._is_due():
            self._show(f"{100 * done // total}% read")

    def receiving(self, size: int) -> None:
        if self._is_due():
            self._show(f"{size >> 20:,} MiB loaded")

    def solving(self, number: int, total: int) -> None:
        if self._is_due():
            self._show(f"solving grid {number:,} of {total:,}")

    def clear(self) -> None:
        if self._length_shown:
            self._write("")

    def _is_due(self) -> bool:
        return self._enabled and monotonic() >= self._due

    def _show(self, status: str) -> None:
        self._due = monotonic() + INTERVAL
        # A line that wrapped could not be erased.
        room = max(1, shutil.get_terminal_size().columns - 1)
        self._write(f"{self.file_name}: {status}"[-room:])

    def _write(self, text: str) -> None:
        sys.stderr.write(f"\r{' ' * self._length_shown}\r{text}")
        sys.stderr.flush()
        self._length_shown = len(text)
