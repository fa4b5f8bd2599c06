"""Refuses a frame whose names show that some of its numbers may be no cells.

Only the names count, never the values, so that a program fails on its first run.
"""

from .errors import quote
from .frames import Frame


def doubt_about(frame: Frame) -> str:
    """The rest of a message that begins with the frame's name; "" if all is cells."""
    if frame.columns is None:
        return ""
    from .. import _names  # Its patterns would double the time of `import dungeon`.

    advice = "drop it, or pass .to_numpy() if it holds cells"
    for name in map(_as_text, frame.last_row if len(frame.values) > 1 else ()):
        if _names.is_total(name):
            return f"has a last row called {quote(name)}, which may be a total; {advice}"
    if hasattr(frame.columns, "dtype") and frame.columns.dtype.kind != "O":
        return ""  # Numbers or dates are one series.

    names = [_as_text(name) for name in frame.columns]
    series = _names.series_in(names)
    longest = max(reversed(series), key=len, default=range(len(names)))
    if series and len(longest) == len(names):
        return ""
    for name in names:
        if _names.is_key(name):
            return f"has the column {quote(name)}, which is named as a key; {advice}"
        if _names.is_total(name) and len(names) > 1:
            return f"has the column {quote(name)}, which may be a total; {advice}"
    for place in sorted({*range(len(names))} - {*longest}):
        members = ", ".join(quote(names[each]) for each in longest[:2])
        return (
            f"has the column {quote(names[place])}, which stands outside the series "
            f"{members} and may be a key or a summary; {advice}"
        )
    return ""


def _as_text(label: object) -> str:
    """A label with several levels goes by the innermost that is not empty."""
    levels = label if type(label) is tuple else (label,)
    return next((str(level) for level in reversed(levels) if str(level)), "")
