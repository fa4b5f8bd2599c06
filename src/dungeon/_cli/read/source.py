"""What a reader is given, and where it leaves its doubts."""

import re
from typing import NamedTuple

from ..console import Progress

# Rules that a file may state beside its grid, by the flag that applies them.
_SETTINGS = {
    "cap": "cap|capacity|max_?(?:health|hp)",
    "floor": "floor",
    "finish": "finish",
    "start": "start|(?:start|starting|initial)_?(?:health|hp)",
    "entrance": "entrances?",
    "exit": "exits?",
    "walls": "walls?|no_?data(?:_?value)?|_?fill_?value|missing_?value|null",
    "moves": "right|down",
}
_NO_FLAG = {"walls": "write each wall as X", "moves": "call the library"}
SETTING_NAME = "|".join(_SETTINGS.values())
SETTING = re.compile(
    rf"""["']? \b(?P<name>{SETTING_NAME}) ["']? \s*[:\uff1a=,;\t]\s* ["']?
    (?P<value> -?[\d.]+(?![-/:\d.]) | [\[({{]\s*[^\s\])}}]
            | (?:top|bottom|left|right)\b )""",
    re.VERBOSE | re.IGNORECASE,
)


class Doubt(NamedTuple):
    """`text` names the other reading, and how to get it."""

    line: int
    text: str
    settled_by: tuple[str, ...]


class Source:
    """The text of a file. `header` is the flag."""

    def __init__(self, text: str, header: bool | None, progress: Progress) -> None:
        self.text = text
        self.header = header
        self.progress = progress
        self.doubts: dict[str, Doubt] = {}
        # Lines that would be rows if # were a wall, by their width; 0 if only their end.
        self.hashes: dict[int, int] = {}

    def doubt(self, kind: str, line: int, text: str, *settled_by: str) -> None:
        """Only the first doubt of each kind is kept."""
        self.doubts.setdefault(kind, Doubt(line, text, settled_by))

    def doubt_settings(self, title: str, line: int) -> None:
        for setting in SETTING.finditer(title):
            self.doubt_setting(setting, line)

    def doubt_setting(self, setting: re.Match[str], line: int) -> None:
        name, value = setting["name"], setting["value"]
        rule = next(
            rule for rule, names in _SETTINGS.items() if re.fullmatch(names, name, re.I)
        )
        if rule == "start" and not re.match(r"[-\d]", value):
            rule = "entrance"
        if (rule, value) != ("floor", "1"):
            advice = _NO_FLAG.get(rule, f"pass --{rule}")
            self.doubt(
                rule, line, f"{name!r} is ignored; to apply it, {advice}", f"--{rule}"
            )
