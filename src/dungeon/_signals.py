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
    import signal

    entry = error.__traceback__ if error is not None else None
    if not entry or not entry.tb_next:  # The first is the frame that caught it.
        return False
    handlers = map(signal.getsignal, signal.valid_signals())
    installed = [getattr(each, "__code__", None) for each in handlers]
    while entry := entry.tb_next:
        if _is_handler(entry.tb_frame) or entry.tb_frame.f_code in installed:
            return True
    return False


def _is_handler(frame: FrameType) -> bool:
    """A handler is passed the frame that it interrupts, which is also its caller.

    That shows even one that is wrapped, or has uninstalled itself. One that has deleted
    its arguments is looked for among those installed.
    """
    held = [x[-1] if type(x) is tuple and x else x for x in frame.f_locals.values()]
    return any(type(each) is FrameType and each is frame.f_back for each in held)
