"""Which fields are names. Any other is meant as a number, however it is spelt."""

import re
from string import digits

# Undecoded bytes may be a sign, but three in a row are a word. U+30FC is typed for a minus.
_LETTER = r"[^\W\d_\u30fc] | № | [\udc80-\udcff]{3}"
_DATE_OR_TIME = r"""\d{4} (?: [-/.]\d\d?[-/.]\d | -\d\d\b | -?[QW]\d | 年 )
    | \d\d? (?: [-/.]\d\d?[-/.]\d\d | /\d{4} | \.?[- ]\w{3,}\.?\ \d{4} | (?:st|nd|rd|th)\b
    | [- ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b | :\d\d | \ ?[ap]m\b )"""
# As "USD -12" and "hall: 5" do.
_HOLDS_A_CELL = r"[-+\u2212] | .* (?: \s[-\u2212] | (?<!named):\s ) [\d.,]+ $"
_NAME = re.compile(
    rf"\D+$ | (?!{_HOLDS_A_CELL}) \D*? (?:{_LETTER}) | {_DATE_OR_TIME}", re.I | re.VERBOSE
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
SUMMARY = re.compile(
    r"""\W* ((grand|sub|row|col|column)[-_ ]?)?
    (totals?|totale|totaal|sums?|summe|somme|suma|gesamt|итого|合計|合计|Σ
    |all|mean|median|average|avg|mittelwert|moyenne)
    (?P<remark>(?<!all)[_ ]\w.{0,40})? \W*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_name(field: str) -> bool:
    return bool(_NAME.match(field)) and not _WALL_OR_MISSING.fullmatch(field)


def is_word(field: str) -> bool:
    return is_name(field) and bool(re.match(r"[^\W\d]|[\udc80-\udcff]", field))


def are_names(fields: list[str]) -> bool:
    """Blanks do not count. Among names, a single x or # is a name as well."""
    names = [field for field in fields if is_name(field)]
    others = [field for field in fields if field and not is_name(field)]
    if len(others) == 1 and _WALL_OR_MISSING.fullmatch(others[0]):
        return len(names) > 1 or are_a_series(fields)
    return bool(names) and not others


def are_a_series(names: list[str]) -> bool:
    """Whether the second name follows from the first, as in c1, c2 or A, B."""
    first, second, *_ = *names, "", ""
    if first[-1:].isdigit() and second[-1:].isdigit():
        return first.rstrip(digits) == second.rstrip(digits)
    return bool(first) and second == first[:-1] + chr(ord(first[-1]) + 1)
