"""Saves the picture of `dungeon.plot` in a file."""

import io
import os
import shutil
import warnings
from pathlib import Path

import matplotlib
from matplotlib import pyplot
from matplotlib.figure import Figure

import dungeon

from ..answers import Answer, rules_for
from ..arguments import Arguments
from ..console import say
from ..errors import Refusal
from ..read import Grid
from .text import other_route


def write_plot(grid: Grid, answer: Answer, arguments: Arguments, path: str) -> None:
    matplotlib.use("agg")  # It needs no display.
    # Given no route but a start, `plot` finds the richest, and says so in its title.
    route = answer.play or (None if arguments.richest else answer.route)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        rules = rules_for(grid, arguments)
        figure = dungeon.plot(grid.cells, route, start=arguments.start, **rules).figure
    for warning in caught:
        say(f"warning: {warning.message}")
    assert isinstance(figure, Figure)
    if caption := other_route(answer, arguments, "draws"):
        figure.suptitle(f"{figure.get_suptitle()}\n{caption}")

    picture = io.BytesIO()
    figure.savefig(picture, format=path[-3:].lower())
    pyplot.close(figure)
    try:
        _write_whole(Path(os.path.realpath(path)), picture.getvalue())
    except OSError as error:
        raise Refusal(f"cannot write {path}: {error.strerror}") from None


def _write_whole(path: Path, content: bytes) -> None:
    """If the writing fails, the old picture is kept, wherever it can be replaced."""
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    if path.exists() and not (path.is_file() and is_writable):
        path.write_bytes(content)
        return
    draft = path.with_name(f".dungeon-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
