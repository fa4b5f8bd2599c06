"""The flags, and the checks that need no input."""

import argparse
import glob
import os
import re
from collections.abc import Sequence
from typing import Any, NoReturn

import dungeon

from .amounts import amount
from .doors import SIDES, Where
from .errors import Refusal, quoted, require_extra
from .read import FORMATS, STANDARD_INPUT
from .read.area import Area
from .read.numbers import BadNumber, Number, parse_number

_PLOT_SUFFIXES = (".png", ".svg")
_SHELL_EXPANDS_WILDCARDS = os.name != "nt"
_DESCRIPTION = """\
Print the least starting health that survives each grid, going right and down
from an entrance to an exit. X is a wall."""
_EPILOG = """\
example:
  $ echo '[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]' | dungeon --exit 1,2
  6

The exit status is 1 if some grid has no route, and 2 for bad input."""


class Arguments(argparse.Namespace):
    files: list[str]
    floor: Number
    cap: Number | None
    start: Number | None
    finish: Number | None
    decimals: int | None
    entrance: list[Where]
    exit: list[Where]
    richest: bool
    play: str | None
    route: bool
    table: bool
    show: bool
    plot: str | None
    json: bool
    format: str
    cells: Area | None
    threads: int
    flags: set[str]  # Those that were given, which may settle a doubt about a file.
    rules: dict[str, Any]  # The library's options that hold for every grid.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message} (see --help)")


def _number(name: str, text: str, decimals: int | None) -> Number:
    mark = ("." if "." in text else ",") if (decimals or 0) >= 3 else None
    try:
        return parse_number(text, lambda _: mark, decimals is not None)
    except BadNumber as error:
        problem = error if text else "it is empty"
        raise Refusal(f"argument --{name}: {problem} (see --help)") from None


def _where(text: str) -> Where:
    if text in SIDES:
        return text
    if cell := re.fullmatch(r" *(-?[0-9]{1,18}) *, *(-?[0-9]{1,18}) *", text):
        return int(cell[1]), int(cell[2])
    forms = f"ROW,COLUMN nor one of {', '.join(SIDES)}"
    raise argparse.ArgumentTypeError(f"{quoted(text)} is neither {forms}")


def _area(text: str) -> Area:
    if area := Area.parse(text):
        return area
    forms = "B2:F20, or B2: for all from there on"
    raise argparse.ArgumentTypeError(f"{quoted(text)} is no range such as {forms}")


def _parser() -> _Parser:
    parser = _Parser(
        prog="dungeon",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument

    def number(flag: str, default: str | None, text: str) -> None:
        add(flag, default=default, metavar="N", help=text)

    def switch(flag: str, text: str) -> None:
        add(flag, action="store_true", help=text)

    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON, a table, a contest, an ESRI grid or .npy; - or none is standard input",
    )
    number("--floor", "1", "health must stay at least this (default: 1)")
    number("--cap", None, "health never rises above this")
    number("--finish", None, "health must be at least this after the exit")
    number("--start", None, "print the most health left after starting with this")
    text = "allow fractions, and round every number to K decimals"
    add("--decimals", type=int, choices=range(10), metavar="K", help=text)
    for flag, corner in ("--entrance", "top-left"), ("--exit", "bottom-right"):
        text = f"ROW,COLUMN counted from 0, or a side; may be repeated (default: {corner})"
        add(flag, type=_where, action="append", default=[], metavar="WHERE", help=text)
    switch("--richest", "with --start, take the route that leaves the most health")
    add("--play", metavar="MOVES", help="with --start, play moves such as RRDD")
    switch("--route", "also print the route that needs the least health")
    switch("--table", "also print the health needed on entering each cell")
    switch("--show", "draw the grid and that route in the terminal")
    add("--plot", metavar="OUT", help="draw them in a .png or .svg file")
    switch("--json", "print one JSON object per grid")
    add("--format", choices=FORMATS, default="auto", help="default: told by the content")
    text = "a table's cells, as a spreadsheet names them: B2:F20, or B2: to the end"
    add("--cells", type=_area, metavar="RANGE", help=text)
    for name, line, across in ("header", "row", "columns"), ("index", "column", "rows"):
        either = parser.add_mutually_exclusive_group().add_argument
        first = f"a table's first {line}"
        either(f"--{name}", action="store_true", help=f"{first} names its {across}")
        either(f"--no-{name}", action="store_true", help=f"{first} is cells")
    number("--threads", "1", "the most threads to use, or -1 for every core (default: 1)")
    version = f"dungeon {dungeon.__version__} ({dungeon.backend()} backend)"
    add("--version", action="version", version=version)
    return parser


def parse_arguments(words: Sequence[str]) -> Arguments:
    # Before Python 3.12, parse_intermixed_args loses the meaning of "--".
    end = words.index("--") if "--" in words else len(words)
    arguments = Arguments()
    _parser().parse_intermixed_args(_with_doors_attached(words[:end]), arguments)
    arguments.files = [*arguments.files, *words[end + 1 :]] or [STANDARD_INPUT]
    if not _SHELL_EXPANDS_WILDCARDS:
        arguments.files = [path for name in arguments.files for path in _expand(name)]
    arguments.flags = {word.partition("=")[0] for word in words[:end]}
    if arguments.format == "auto":
        arguments.flags.discard("--format")
    if arguments.json and arguments.show:
        raise Refusal("--show cannot be combined with --json, whose output it would spoil")
    _check_start(arguments)
    _check_cells(arguments)
    if arguments.plot is not None:
        if os.path.splitext(arguments.plot)[1].lower() not in _PLOT_SUFFIXES:
            raise Refusal("--plot needs a file name that ends in .png or .svg")
        require_extra("matplotlib", "plot", "--plot")
    arguments.threads = _number("threads", str(arguments.threads), None)
    for name in "floor", "cap", "start", "finish":
        if (text := getattr(arguments, name)) is not None:
            number = _number(name, text, arguments.decimals)
            setattr(arguments, name, amount(number, arguments.decimals))
    arguments.rules = _checked_rules(arguments)
    return arguments


def _with_doors_attached(words: Sequence[str]) -> list[str]:
    """argparse would take the -1,0 of `--exit -1,0` for a flag."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] in (["--entrance"], ["--exit"]) and re.match(r"-\d", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _expand(name: str) -> list[str]:
    """Only * and ? are wildcards on Windows. A name that matches nothing is kept."""
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]


def _check_start(arguments: Arguments) -> None:
    plays = arguments.play is not None
    if arguments.start is None and (plays or arguments.richest):
        raise Refusal(f"{'--play' if plays else '--richest'} needs --start")
    if plays and arguments.richest:
        raise Refusal("--play cannot be combined with --richest, which picks other moves")
    if plays and arguments.finish is not None:
        raise Refusal("--play cannot be combined with --finish, as it may stop anywhere")
    entrances = arguments.entrance
    if plays and entrances and (len(entrances) > 1 or entrances[0] in SIDES):
        raise Refusal("--play needs one --entrance, as ROW,COLUMN")


def _check_cells(arguments: Arguments) -> None:
    if not arguments.cells:
        return
    for flag in sorted(
        arguments.flags & {"--header", "--no-header", "--index", "--no-index"}
    ):
        raise Refusal(f"--cells cannot be combined with {flag}, as it names all the cells")
    if arguments.format not in ("auto", "table"):
        raise Refusal(f"--cells is for one table, and not for --format {arguments.format}")


def _checked_rules(arguments: Arguments) -> dict[str, Any]:
    """Have the library judge the numbers now, rather than after a long read."""
    names = ("floor", "cap", "finish", "threads", "decimals")
    rules = {
        name: getattr(arguments, name) for name in names if f"--{name}" in arguments.flags
    }
    start = arguments.floor if arguments.start is None else arguments.start
    try:
        dungeon.final_health([[0]], start, **rules)
    except OverflowError:
        pass  # A real grid may lose enough.
    except ValueError as error:
        raise Refusal(f"--{error}") from None
    return rules
