"""Run numbered tasks on threads that do not outlive the call."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from threading import Thread

# Below this much work for each, starting threads costs more than it saves.
CELLS_PER_THREAD = 1 << 21
# Only the main thread hears Ctrl-C, so the others do at most this between checks.
CELLS_PER_TASK = 1 << 22
# On Windows, Ctrl-C does not end a wait, so waits are kept short.
_WAIT_SECONDS = 0.02


def worthwhile(threads: int, cells: int) -> int:
    """How many of the allowed threads this much work can keep busy."""
    return max(1, min(threads, cells // CELLS_PER_THREAD))


class _Stopped(Exception):
    """Unwinds a task after another one has failed."""


class Crew:
    """Threads that take tasks in order. The calling thread is one of them."""

    def __init__(self) -> None:
        import threading

        self._changed = threading.Condition()
        self._errors: list[BaseException] = []
        self._next_task = 0

    def run(self, task: Callable[[int], None], count: int, threads: int) -> None:
        """Call `task` with each number below `count`, or until one of them raises."""
        import threading

        helpers = []
        try:
            for _ in range(min(threads, count) - 1):
                helpers.append(threading.Thread(target=self._work, args=(task, count)))
                try:
                    helpers[-1].start()
                except RuntimeError:  # The system has no more threads; fewer will do.
                    helpers.pop()
                    break
            self._work(task, count)
        except BaseException as error:
            self._errors.append(error)
        while helpers:
            try:
                _join(helpers[-1])
                helpers.pop()
            except BaseException as error:
                self._errors.append(error)
        if self._errors:
            try:
                # Ctrl-C outranks an ordinary error that came at the same time.
                raise min(self._errors, key=lambda error: isinstance(error, Exception))
            finally:
                self._errors.clear()  # Their tracebacks refer back to this crew.

    def check(self) -> None:
        """End the current task if the call has already failed."""
        if self._errors:
            raise _Stopped

    def wait_until(self, ready: Callable[[], bool]) -> None:
        """Wait for another task to make `ready` true and `announce` it."""
        with self._changed:
            while not (self._errors or ready()):
                self._changed.wait(_WAIT_SECONDS)
        self.check()

    def announce(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _work(self, task: Callable[[int], None], count: int) -> None:
        try:
            while not self._errors:
                with self._changed:
                    number = self._next_task
                    self._next_task += 1
                if number >= count:
                    return
                task(number)
        except _Stopped:
            pass
        except BaseException as error:
            self._errors.append(error)


def _join(thread: Thread) -> None:
    # Ctrl-C may have cut start() short, just before or after it launched the thread.
    if thread.ident is None:
        time.sleep(_WAIT_SECONDS)
    while thread.is_alive():
        thread.join(_WAIT_SECONDS)
