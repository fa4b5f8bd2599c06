"""The flags, and the checks that need no input."""

import argparse
import glob
import os
from collections.abc import Sequence
from typing import NoReturn

import dungeon

from .errors import Refusal, require_extra
from .read import FORMATS, STANDARD_INPUT
from .read.numbers import BadNumber, parse_integer

_PLOT_SUFFIXES = (".png", ".svg")
_SHELL_EXPANDS_WILDCARDS = os.name != "nt"


class Arguments(argparse.Namespace):
    files: list[str]
    floor: int
    cap: int | None
    start: int | None
    route: bool
    table: bool
    show: bool
    plot: str | None
    json: bool
    format: str
    threads: int
    flags: set[str]  # Those that were given, which may settle a doubt about a file.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message} (see --help)")


def _integer(text: str) -> int:
    try:
        return parse_integer(text, lambda _: None)
    except BadNumber as error:
        raise argparse.ArgumentTypeError(str(error) if text else "it is empty") from None


def _parser() -> _Parser:
    parser = _Parser(
        prog="dungeon",
        description="Print the least starting health that survives each grid, going "
        "right and down from its top-left cell to its bottom-right one. X is a wall.",
        epilog="The exit status is 1 if some grid has no route, and 2 for bad input.",
        allow_abbrev=False,
    )
    add = parser.add_argument

    def number(flag: str, default: int | None, text: str) -> None:
        add(flag, type=_integer, default=default, metavar="N", help=text)

    def switch(flag: str, text: str) -> None:
        add(flag, action="store_true", help=text)

    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON, a table, a contest, an ESRI grid or .npy; - or none is standard input",
    )
    number("--floor", 1, "health must stay at least this (default: 1)")
    number("--cap", None, "health never rises above this")
    number("--start", None, "print the most health left after starting with this")
    switch("--route", "also print the route that needs the least health")
    switch("--table", "also print the health needed on entering each cell")
    switch("--show", "draw the grid and that route in the terminal")
    add("--plot", metavar="OUT", help="draw them in a .png or .svg file")
    switch("--json", "print one JSON object per grid")
    add("--format", choices=FORMATS, default="auto", help="default: told by the content")
    header = parser.add_mutually_exclusive_group().add_argument
    header("--header", action="store_true", help="a table's first row names its columns")
    header("--no-header", action="store_true", help="a table's first row is cells")
    number("--threads", 1, "the most threads to use, or -1 for every core (default: 1)")
    version = f"dungeon {dungeon.__version__} ({dungeon.backend()} backend)"
    add("--version", action="version", version=version)
    return parser


def parse_arguments(words: Sequence[str]) -> Arguments:
    # Before Python 3.12, parse_intermixed_args loses the meaning of "--".
    end = words.index("--") if "--" in words else len(words)
    arguments = Arguments()
    _parser().parse_intermixed_args(words[:end], arguments)
    arguments.files = [*arguments.files, *words[end + 1 :]] or [STANDARD_INPUT]
    if not _SHELL_EXPANDS_WILDCARDS:
        arguments.files = [path for name in arguments.files for path in _expand(name)]
    arguments.flags = {word.partition("=")[0] for word in words[:end]}
    if arguments.json and arguments.show:
        raise Refusal("--show cannot be combined with --json, whose output it would spoil")
    if arguments.plot is not None:
        if os.path.splitext(arguments.plot)[1].lower() not in _PLOT_SUFFIXES:
            raise Refusal("--plot needs a file name that ends in .png or .svg")
        require_extra("matplotlib", "plot", "--plot")
    _check_rules(arguments)
    return arguments


def _expand(name: str) -> list[str]:
    """Only * and ? are wildcards on Windows. A name that matches nothing is kept."""
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]


def _check_rules(arguments: Arguments) -> None:
    """Have the library judge the numbers now, rather than after a long read."""
    floor, cap, threads = arguments.floor, arguments.cap, arguments.threads
    start = floor if arguments.start is None else arguments.start
    try:
        dungeon.final_health([[0]], start, floor=floor, cap=cap, threads=threads)
    except ValueError as error:
        raise Refusal(f"--{error}") from None
