"""The run from start to finish, and its exit status."""

import errno
import os
import sys
from collections.abc import Sequence

import dungeon

from .answers import Answer, solve
from .arguments import Arguments, parse_arguments
from .console import Progress, abandon, say
from .errors import Refusal
from .read import STANDARD_INPUT, Grid, read_grids
from .show.scene import Scene
from .show.terminal import draw
from .show.text import as_json, details, headline

SOLVED = 0
UNSOLVED = 1
REFUSED = 2
# What a shell reports for a program ended by SIGINT or SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141
_CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if hasattr(sys, "set_int_max_str_digits"):  # From Python 3.10.7.
        # PYTHONINTMAXSTRDIGITS could refuse numbers that are within our own limit.
        sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)
    progress = Progress()
    try:
        try:
            return _run(parse_arguments(sys.argv[1:] if argv is None else argv), progress)
        finally:
            progress.clear()
            if sys.stdout is not None:
                sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Refusal as refusal:
        return _fail(str(refusal))
    except OSError as error:
        abandon(sys.stdout)
        if error.errno in _CLOSED_PIPE_ERRORS:
            return PIPE_CLOSED
        return _fail(f"cannot write the output: {error.strerror}")
    except Exception as error:  # Python's own status for it would mean no route.
        return _fail(f"unexpected {type(error).__name__}: {error}")


def _fail(message: str) -> int:
    say(message)
    return REFUSED


def _run(arguments: Arguments, progress: Progress) -> int:
    status = SOLVED
    for path in arguments.files:
        progress.file_name = "<stdin>" if path == STANDARD_INPUT else path
        try:
            status = max(status, _answer_file(path, arguments, progress))
        except (Refusal, MemoryError) as error:  # Its content is the cause.
            problem = str(error) or "out of memory"
            raise Refusal(f"{progress.file_name}: {problem}") from None
    return status


def _answer_file(path: str, arguments: Arguments, progress: Progress) -> int:
    grids, notes = read_grids(
        path,
        arguments.format,
        arguments.flags,
        arguments.decimals,
        progress,
        arguments.cells,
    )
    if arguments.plot and (len(grids) > 1 or len(arguments.files) > 1):
        raise Refusal("--plot draws one grid, but was given several")
    if notes:
        progress.clear()
        say(f"{progress.file_name}: note: {'. Also, '.join(notes)}")
    shares_terminal = sys.stdout is not None and sys.stdout.isatty()
    status = SOLVED
    for number, grid in enumerate(grids, 1):
        progress.report("solving grid {:,} of {:,}", number, len(grids))
        try:
            answer = solve(grid, arguments)
        except (dungeon.GridError, OverflowError, Refusal) as error:
            # The cells of an array are judged only as it is solved.
            place = f"grid {number}: " if len(grids) > 1 else ""
            raise Refusal(f"{place}{error}") from None
        if shares_terminal or arguments.show or arguments.plot:  # A picture may warn.
            progress.clear()
        _report(grid, answer, arguments, path)
        if answer.headline is None:
            status = UNSOLVED
    return status


def _report(grid: Grid, answer: Answer, arguments: Arguments, path: str) -> None:
    if arguments.plot:
        from .show.plot import write_plot  # It imports matplotlib.

        write_plot(grid, answer, arguments, arguments.plot)
    if arguments.json:
        print(as_json(grid, answer, arguments, path))
        return
    print(headline(answer))
    if arguments.route or arguments.table:
        for line in details(answer, arguments):
            print(line)
    if arguments.show:
        print("", *draw(Scene(grid, answer, arguments)), sep="\n")
