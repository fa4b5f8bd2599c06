"""What a reader is given, and how it refuses to guess."""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass, field

from ..console import Progress
from ..errors import Ambiguous, Refusal

# What a file may state beside its grid, by the flag or the step that applies it.
_SETTINGS = {
    "pass --cap": "cap|capacity|max_?(?:health|hp)",
    "pass --floor": "floor",
    "pass --finish": "finish",
    "pass --start": "start|(?:start|starting|initial)_?(?:health|hp)",
    "pass --entrance": "entrances?",
    "pass --exit": "exits?",
    "write each wall as X": "walls?|no_?data(?:_?value)?|_?(?:fill|missing)_?value|null",
    "call the library": "right|down",
    "save the decoded cells": "scale_factor|add_offset",
}
_DEFAULT = re.compile("(floor|scale_factor)=1|(right|down|add_offset)=0", re.IGNORECASE)
SETTING_NAME = "|".join(_SETTINGS.values())
SETTING = re.compile(
    rf"""["']? \b(?P<name>{SETTING_NAME}) ["']? (?:\s*[:\uff1a=,;]|[ ]*\t)\s* ["']?
    (?P<value> -?[\d.]+(?![-/:\d.]) | [\[({{]\s*[^\s\])}}]
            | (?:top|bottom|left|right)\b )""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Source:
    """The text of a file, and the flags that were given, such as "--header" or "--cap"."""

    text: str
    flags: Collection[str]
    decimals: int | None
    progress: Progress
    notes: dict[str, str] = field(default_factory=dict)  # The first of each kind.

    def ask(self, line: int, problem: str, flag: str = "format") -> None:
        """Refuse a file that has two readings, unless --flag or --no-flag chose one."""
        if not {f"--{flag}", f"--no-{flag}"} & {*self.flags}:
            raise Ambiguous(problem, line)

    def check_comments(
        self, width: int, has_names: bool = False, start: int = 0, stop: int = sys.maxsize
    ) -> None:
        """Refuse a comment that is a row of `width`, if # is a wall or #1 a name."""
        first = r"#+\d*" if has_names else "#+"
        row = rf"(?m)^ *{first}(?: +(?:[-+\u2212]?\d[\d.,]*|#+|[xX])){{{width - 1}}} *$"
        has_comments = self.text.find("#", start, stop) >= 0
        if has_comments and (found := re.compile(row).search(self.text, start, stop)):
            problem = "this may be a row, where a wall is X, or a comment; if so, delete it"
            raise Refusal.at(self.text, problem, found.start())

    def check_settings(self, title: str, line: int) -> None:
        for setting in SETTING.finditer(title):
            if problem := self.unapplied(setting):
                raise Ambiguous(problem, line)

    def unapplied(self, setting: re.Match[str]) -> str:
        """What to do about a setting, or "" if it is the default or a flag overrides it."""
        name = setting["name"]
        value = setting["value"]
        step = next(
            step for step, names in _SETTINGS.items() if re.fullmatch(names, name, re.I)
        )
        if step == "pass --start" and not re.match(r"[-\d]", value):
            step = "pass --entrance"
        if step.split()[-1] in self.flags or _DEFAULT.fullmatch(f"{name}={value}"):
            return ""
        return f"{name!r} is not applied from a file; {step}, or remove it to ignore it"
