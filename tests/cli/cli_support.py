"""Runs the command, in this process or in another."""

import io
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from dungeon._cli import main
from support import child_environment

CLASSIC = "[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]"
COMMAND = [sys.executable, "-m", "dungeon"]


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Terminal(io.StringIO):
    def isatty(self):
        return True


def run(content, *flags, stdout=None, stderr=None):
    """The command in this process, with `content` on its standard input."""
    out, err = stdout or io.StringIO(), stderr or io.StringIO()
    with tempfile.TemporaryFile() as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.seek(0)
        with (
            mock.patch.object(sys, "stdin", mock.Mock(buffer=file)),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                status = main([str(flag) for flag in flags])
            except SystemExit as stop:  # From --help and --version.
                status = stop.code
    return Result(status, out.getvalue(), err.getvalue())


def answers(content, *flags):
    """The lines printed by a run that must succeed."""
    result = run(content, *flags)
    assert (result.status, result.err) == (0, "")
    return result.out.splitlines()


def refusal(content, *flags):
    """The message of a run that must be refused in one line, with no answer."""
    result = run(content, *flags)
    assert (result.status, result.out) == (2, "")
    [message] = result.err.splitlines()
    assert message.startswith("dungeon: ")
    return message


def spawn(*flags, **options):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, *map(str, flags)]
    return subprocess.Popen(command, env=child_environment(), **{**streams, **options})
