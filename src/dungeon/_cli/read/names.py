"""Which fields are names. Any other is meant as a number, however it is spelt."""

import re

from ..._names import is_one_series

# Undecoded bytes may be a sign, but three in a row are a word. U+30FC is typed for a minus.
_LETTER = r"[^\W\d_\u30fc] | № | [\udc80-\udcff]{3}"
_DATE_OR_TIME = r"""\d{4} (?: [-/.]\d\d?[-/.]\d | -\d\d\b | -?[QW]\d | 年 )
    | \d\d? (?: [-/.]\d\d?[-/.]\d\d | /\d{4} | \.?[- ]\w{3,}\.?\ \d{4} | (?:st|nd|rd|th)\b
    | [- ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b | :\d\d | \ ?[ap]m\b )"""
_SPAN = r"\d+\ [-\u2013]\ \d+$ | \d\d[-\u2013]\d\d$"  # Such as the hours "00 - 01".
_NUMBERED = r"\#\d+\ +[^\W\d]"  # Such as "#1 north".
# A field such as "USD -12" or "hall: 5" is a cell with something before it, and no name.
_HOLDS_A_CELL = r"[-+\u2212] | .* (?: \s[-\u2212] | (?<!named):\s ) [\d.,]+ $"
_NAME = re.compile(
    rf"""\D+$ | (?!{_HOLDS_A_CELL}) \D*? (?:{_LETTER})
    | {_DATE_OR_TIME} | {_SPAN} | {_NUMBERED}""",
    re.IGNORECASE | re.VERBOSE,
)
_WALL_OR_MISSING = re.compile(
    r"x|[-+]?(nan|inf|infinity)|<?n/?a>?|null|none|true|false|#\S*|[-?\u2013\u2014\u2212]",
    re.IGNORECASE,
)
INDEX_NAME = re.compile(
    r"""|\#|id|idx|index|no\.?|nr\.? | row([._ ]?(names?|id|index|n[or]|num(ber)?))?
    | unnamed:\ 0(\.\d+)? | \.\.\.1 | __index_level_\d__""",
    re.IGNORECASE | re.VERBOSE,
)
NOTE_NAME = re.compile(r"(?:note|remark|comment)s?", re.IGNORECASE)
LOSS = re.compile(r"[-\N{MINUS SIGN}\N{EN DASH}]\d")


def is_name(field: str) -> bool:
    return bool(_NAME.match(field)) and not _WALL_OR_MISSING.fullmatch(field)


def is_word(field: str) -> bool:
    return is_name(field) and bool(re.match(r"[^\W\d]|[\udc80-\udcff]", field))


def are_names(fields: list[str]) -> bool:
    """Blanks do not count. Among names, a single x or # is a name as well."""
    names = [field for field in fields if is_name(field)]
    others = [field for field in fields if field and not is_name(field)]
    if len(others) == 1 and _WALL_OR_MISSING.fullmatch(others[0]):
        return len(names) > 1 or is_one_series(fields)
    return bool(names) and not others
