"""The examples in docs/command.md, run in a shell."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from support import ROOT, child_environment

MANUAL = ROOT / "docs" / "command.md"

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def blocks(language):
    text = MANUAL.read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M))


def shell(script, folder):
    python = shlex.quote(sys.executable)
    functions = f'python() {{ {python} "$@"; }}; dungeon() {{ python -m dungeon "$@"; }}\n'
    return subprocess.run(
        ["sh", "-c", functions + script],
        cwd=folder,
        env=child_environment(COLUMNS="80"),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_the_transcripts(tmp_path):
    examples = re.split(r"^\$ ", blocks("console"), flags=re.M)[1:]
    assert examples
    for example in examples:
        command, _, expected = example.partition("\n")
        assert shell(command, tmp_path).stdout == expected, command
