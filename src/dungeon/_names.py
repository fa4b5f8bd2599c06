"""What the name of a row or a column says about it. The command and the library share this.

Three kinds of name matter. A key, such as `room_id` or `Hour`, tells rows apart and is no
gain. A summary, such as `Total (kWh)`, is computed from the other rows or columns. A
series, such as `q1`, `q2`, `q3`, names things of one kind, so those are all cells.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

# A word ends at anything but a letter, and where a capital follows, as in "roomId".
_WORD_START = r"(?: (?<![^\W\d_]) | (?<=[a-z])(?=[A-Z]) )"
_WORD_END = r"(?: (?![^\W\d_]) | (?<=[a-z])(?=[A-Z]) )"
_UNIT = r"(?: [(\[] [^][()]* [)\]] )"

_KEY_WORDS = """id | uid | uuid | idx | index | key | no | nr | num | number | code | zip
    | row | rownames? | rank | seq | step | year | yr | quarter | month | mo | week | day
    | dy | doy | weekday | hour | hr | minute | date | time | datetime | timestamp | epoch
    | period | lat | latitude | lon | lng | longitude | easting | northing | depth
    | altitude"""
# A rate, such as "cost per hour" or "kWh/day", is no key.
_KEY = re.compile(
    rf"""(?<!/) (?<![pP]er[-_ ]) {_WORD_START} (?i: {_KEY_WORDS} )
    (?: [ ._]* {_UNIT} | [ _] (?i: [ck]?m | ft | m?s | h | utc | deg ) )? [ .:*]* $""",
    re.VERBOSE,
)

_TOTAL_WORDS = """totals? | totale | totaal | sums? | summe | somme | suma | gesamt | итого
    | 合計 | 合计 | Σ"""
_SUMMARY = re.compile(
    rf"""{_WORD_START} (?i: (?: grand | sub | row | col )? (?: {_TOTAL_WORDS} )
    | ^all (?= \W* {_UNIT}? $ ) | overall | cumulative | cumsum | net | balance | ytd
    | mean | median | average | avg | mittelwert | moyenne | std | stdev
    | (?<![(\[]) min | minimum | max | maximum ) {_WORD_END}""",
    re.VERBOSE,
)
_TOTAL = re.compile(
    rf"""\W* (?: (?: grand | sub | row | col | column ) [-_ ]? )? (?: {_TOTAL_WORDS} | all )
    (?: [ _]* {_UNIT} | [ _,/]+ (?:in[ _])? (?: [kmg]?wh? | eur | usd | gbp | hp | kg ) )?
    \W*""",
    re.VERBOSE | re.IGNORECASE,
)

# What R, MATLAB, pandas, Polars, Arrow, DuckDB, Spark and Excel call columns with no name.
_MADE_UP = re.compile(
    r"""(?: V | X\.? | Var | level_ | Unnamed:[ ] | [Cc]olumn_? | field_? | f | _c | \.{3} )
    \d+""",
    re.VERBOSE,
)
_MONTHS = """jan(?:uary?|vier|v)? | feb(?:ruary?|rero)? | f[eé]v(?:rier|r)? | ene(?:ro)?
    | mar(?:ch|s|zo)? | m[aä]rz? | mrz | a[bpv]r(?:il)? | ma[iy]o? | jun[ei]?o? | juin
    | jul[iy]?o? | juil(?:let)? | aug(?:ust)? | ago(?:sto)? | ao[uû]t
    | (?: sept? | nov | d[eéi][cz] ) (?:i?emb(?:er|re))? | o[ck]t(?:ober|obre|ubre)?"""
_WEEKDAYS = """(?: mon | tues? | wed(?:nes)? | thu(?:rs?)? | fri | sat(?:ur)? | sun )
    (?:day)? | mo | tu | we | th | fr | sa | su | di | mi | do | so"""
# The part in which the names of one series differ.
_COUNTER = re.compile(
    rf"""(?P<number> (?: (?<!\w) [-+\u2212] )? \d+ (?: [.,:]\d+ )* (?: e[-+]\d+ )?
        (?i: (?: st | nd | rd | th | [ ]?[ap]m ) \b )? )
    | {_WORD_START} (?i: (?P<month> {_MONTHS} ) | (?P<weekday> {_WEEKDAYS} ) ) {_WORD_END}
    \.?""",
    re.VERBOSE,
)
# A letter that counts, as in "b" or "Mode B". A spreadsheet goes on from Z to AA.
_LETTERED = re.compile(r"(|.*[-_ .]|.*[a-z](?=[A-Z]$))([A-Z]{1,2}|[a-z])", re.DOTALL)
_LONGEST_NAME = 200  # Only so much of a name is looked at, which bounds the time.


def is_key(name: str) -> bool:
    """Whether the last word of a name, before any unit, is one such as id or year."""
    return bool(_KEY.search(name[-_LONGEST_NAME:]))


def summary_words(name: str) -> set[str]:
    """The words such as total, mean or balance that a name holds."""
    return {word.lower() for word in _SUMMARY.findall(name[:_LONGEST_NAME])}


def is_total(name: str) -> bool:
    """Whether a name is just Total, Sum or All, with any unit."""
    return bool(_TOTAL.fullmatch(name[:_LONGEST_NAME]))


def series_in(names: Sequence[str]) -> list[list[int]]:
    """For each series that two or more of the names form, the places of those names."""
    by_pattern: dict[str, list[int]] = {}
    by_stem: dict[str, list[tuple[int, int]]] = {}
    for place, name in enumerate(name.strip()[:_LONGEST_NAME] for name in names):
        if _MADE_UP.fullmatch(name):
            continue
        pattern = _COUNTER.sub(lambda counter: f"<{counter.lastgroup}>", name)
        if pattern != name:
            by_pattern.setdefault(pattern.lower(), []).append(place)
        elif lettered := _LETTERED.fullmatch(name):
            by_stem.setdefault(lettered[1], []).append((_rank(lettered[2]), place))
    runs = [run for ranked in by_stem.values() for run in _runs(ranked)]
    return sorted(places for places in (*by_pattern.values(), *runs) if len(places) > 1)


def is_one_series(names: Sequence[str]) -> bool:
    return [*map(len, series_in(names))] == [len(names)]


def _rank(letters: str) -> int:
    """The number of a spreadsheet's column. Small letters lie far from the capitals."""
    rank = 0
    for letter in letters:
        rank = 26 * rank + ord(letter.upper()) - ord("A") + 1
    return -rank - 10 if letters.islower() else rank


def _runs(ranked: list[tuple[int, int]]) -> list[list[int]]:
    """The places of letters that follow each other, though one may have been left out."""
    ranked = sorted(ranked)
    runs = [[ranked[0][1]]]
    for (before, _), (rank, place) in pairwise(ranked):
        if rank - before > 2:
            runs.append([])
        runs[-1].append(place)
    return [sorted(run) for run in runs]
