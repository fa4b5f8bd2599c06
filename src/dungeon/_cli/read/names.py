"""Which fields are names. Any other is meant as a number, however it is spelt."""

import re

# Undecoded bytes may be a sign, but three in a row are a word. U+30FC is typed for a minus.
_LETTER = r"[^\W\d_\u30fc] | № | [\udc80-\udcff]{3}"
_DATE_OR_TIME = r"""\d{4} (?: [-/.]\d\d?[-/.]\d | -\d\d\b | -?[QW]\d | 年 )
    | \d\d? (?: [-/.]\d\d?[-/.]\d\d | /\d{4} | \.?[- ]\w{3,}\.?\ \d{4} | (?:st|nd|rd|th)\b
    | [- ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b | :\d\d | \ ?[ap]m\b )"""
_NAME = re.compile(
    rf"\D+$ | (?![-+\u2212]) \D*? (?:{_LETTER}) | {_DATE_OR_TIME}", re.I | re.VERBOSE
)
_WALL_OR_MISSING = re.compile(
    r"x|[-+]?(nan|inf|infinity)|<?n/?a>?|null|none|true|false|#+|#[A-Z/0]+[!?]?|\?"
    r"|[-\u2013\u2014\u2212]",
    re.IGNORECASE,
)
INDEX_NAME = re.compile(
    r"""|\#|id|idx|index|no\.?|nr\.? | row([._ ]?(names?|id|index|n[or]|num(ber)?))?
    | unnamed:\ 0(\.\d+)? | \.\.\.1 | __index_level_\d__""",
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
        return len(names) > 1 or [*others, *names] in (["x", "y"], ["X", "Y"])
    return bool(names) and not others


def are_a_series(names: list[str]) -> bool:
    """Whether names differ only in a number or a letter, as in c1, c2 or A, B."""
    stems = {re.sub(r"\d{1,9}$|\b[A-Za-z]$", "", name) for name in names}
    return len(names) > 1 and len(stems) == 1 and all(names)
