"""Keeps an `except` from catching what a signal handler raised, which may be any class."""

import sys
from types import FrameType
from typing import TypeVar

_Error = TypeVar("_Error", bound=BaseException)


def unless_signalled(*kinds: type[_Error]) -> tuple[type[_Error], ...]:
    """For `except unless_signalled(ValueError):`. A private class has no need of it."""
    return () if is_signalled(sys.exc_info()[1]) else kinds


def is_signalled(error: BaseException | None) -> bool:
    """Whether `error` came out of a signal handler."""
    entry = error.__traceback__ if error is not None else None
    while entry and (entry := entry.tb_next):  # The first is the frame that caught it.
        if _is_handler(entry.tb_frame):
            return True
    return False


def _is_handler(frame: FrameType) -> bool:
    """A handler is passed the frame that it interrupts, which is also its caller.

    That shows even one that is wrapped, or has uninstalled itself. One that has deleted
    its arguments is looked for among those installed.
    """
    import signal

    for value in frame.f_locals.values():
        for argument in value[-1:] if type(value) is tuple else [value]:
            if type(argument) is FrameType and argument is frame.f_back:
                return True
    handlers = map(signal.getsignal, signal.valid_signals())
    return any(getattr(each, "__code__", None) is frame.f_code for each in handlers)
