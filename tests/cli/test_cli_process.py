"""The command as a process: pipes, signals, terminals and imports."""

import os
import re
import signal
import subprocess
import sys

import pytest

from cli_support import CLASSIC, Terminal, run, spawn
from dungeon._cli import console
from support import child_environment

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or devices")
needs_full_disk = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


@pytest.mark.parametrize(
    ("content", "status", "out"), [(CLASSIC, 0, "7"), ("X", 1, "no route"), ("1,,2", 2, "")]
)
def test_exit_status(content, status, out):
    with spawn(text=True) as child:
        printed, err = child.communicate(content)
    assert (child.returncode, printed.strip()) == (status, out)
    assert len(err.splitlines()) == (status == 2)


def test_imports_stay_light():
    script = (
        "import sys, dungeon; assert 'dungeon._cli' not in sys.modules\n"
        "from dungeon._cli import main; main(['--show'])\n"
        "assert not {'numpy', 'matplotlib'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=CLASSIC.encode(),
        env=child_environment(),
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("grids", [1, 5000])
def test_a_closed_pipe_ends_quietly(grids):
    with spawn("--json") as child:
        child.stdout.close()
        child.stdin.write(b"[[0]]\n" * grids)
        child.stdin.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


@needs_full_disk
def test_a_full_disk_is_one_line():
    with open("/dev/full", "wb") as full, spawn(stdout=full) as child:
        _, err = child.communicate(CLASSIC.encode())
    assert child.returncode == 2
    assert err == b"dungeon: cannot write the output: No space left on device\n"


@needs_full_disk
@pytest.mark.parametrize(
    ("content", "full_streams", "status"),
    [
        (CLASSIC, ["stdout", "stderr"], 2),
        ("1,,2", ["stderr"], 2),
        ("a,Total\n-5,-5", ["stderr"], 0),
    ],
)
def test_a_lost_message_keeps_the_status(content, full_streams, status, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with (
        open("/dev/full", "wb") as full,
        spawn(**dict.fromkeys(full_streams, full)) as child,
    ):
        child.communicate(content.encode())
    assert child.returncode == status


@posix_only
def test_ctrl_c_ends_quietly():
    def restore_default():  # A job in the background inherits an ignored SIGINT.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with spawn(preexec_fn=restore_default) as child:
        # This is more than a pipe holds, so it returns only once the child is reading.
        child.stdin.write(b"0 0 0\n" * 200_000)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        assert child.communicate() == (b"", b"")
    assert child.returncode == 130


@posix_only
def test_progress_shows_on_a_terminal_and_is_erased(monkeypatch):
    monkeypatch.setattr(console, "INTERVAL", 0)
    screen, terminal = os.openpty()
    with open(terminal, "w") as stderr:
        stderr.getvalue = str
        assert run("[[-1], [-2]]\n[[0]]\n", stderr=stderr) == (0, "4\n1\n", "")
        print(file=stderr, flush=True)
        with open(screen, "rb") as reader:
            shown = reader.readline().decode()
    assert re.search(r"<stdin>: \d+% read", shown)
    assert re.search(r"<stdin>: solving grid 2 of 2\r +\r+\n", shown)


@pytest.mark.parametrize("content", ["1,2\n3,4\n", "1 3\n1 2 3\n", "[[1]]"])
def test_progress_needs_a_terminal(content, monkeypatch):
    monkeypatch.setattr(console, "INTERVAL", 0)
    assert "% read" in run(content, stderr=Terminal()).err
    assert run(content).err == ""


def test_progress_makes_way_for_answers_and_errors(monkeypatch):
    monkeypatch.setattr(console, "INTERVAL", 0)
    screen = Terminal()
    assert run("[[-1]] [[-2]]", stdout=screen, stderr=screen).out.count(" \r3\n") == 1
    assert " \rdungeon: " in run("[[1], [o]]", stderr=Terminal()).err


@posix_only
@pytest.mark.parametrize("content", ["1,,2", "a,Total\n-5,-5"])
def test_a_name_cannot_steer_the_terminal(content, monkeypatch, tmp_path):
    monkeypatch.setattr(console, "INTERVAL", 0)
    monkeypatch.chdir(tmp_path)
    name = "a\x1b[2J\n\u202e"
    (tmp_path / name).write_text(content)
    shown = run("", name, stderr=Terminal()).err
    assert r"dungeon: a\x1b[2J\n\u202e: " in shown
    assert "% read" in shown
    assert "\x1b" not in shown


def test_a_quick_job_shows_no_progress(monkeypatch):
    monkeypatch.setattr(console, "monotonic", lambda: 0)
    assert run(CLASSIC, stderr=Terminal()) == (0, "7\n", "")
