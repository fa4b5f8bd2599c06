"""Runs every example: in the docstrings, in the manual, and in examples/."""

import doctest
import re
import runpy

import pytest

import dungeon
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    "demo.py": ["min_health: 7", "RRDD", "backend: "],
    "level_picker.py": ["easy: needs 2 by", "hard: needs 29 by", "player 2\n"],
    "replays_and_battery.py": ["finished", "cheats", "smallest battery", "plan survives"],
    "rover.py": ["Leave with at least", "Tightest", "smallest battery", "west edge"],
    "solar_sensor.py": ["The least charge", "the most is left", "breaks the reserve"],
    "waves.py": ["Saved route.png"],
}


def skip_unless_importable(source):
    for name in re.findall(r"(?:import|from) (numpy|dask|matplotlib|numba)", source):
        pytest.importorskip(name)
    if "dungeon.plot(" in source:
        pytest.importorskip("matplotlib").use("Agg")


def test_docstrings(backend):
    runner, names = doctest.DocTestRunner(), vars(dungeon)
    for name in "__doc__", *dungeon.__all__:
        text = names[name] if name == "__doc__" else getattr(dungeon, name).__doc__
        runner.run(
            doctest.DocTestParser().get_doctest(text or "", dict(names), name, "", 0)
        )
    assert runner.tries > 8
    assert not runner.failures


@pytest.mark.parametrize("page", [*PAGES, ROOT / "pyproject.toml"], ids=lambda p: p.name)
def test_pages(backend, page):
    text = page.read_text("utf-8")
    assert "```python" not in text, "only a pycon block is run"
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.S))
    skip_unless_importable(source)
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    broken = []
    for name, heading in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        target = page.parent / name if name else page
        if not target.exists() or (heading and heading not in anchors_in(target)):
            broken.append(f"{name}#{heading}")
    assert broken == []


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name
)
@pytest.mark.slow_in_python
def test_examples(backend, path, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    skip_unless_importable(path.read_text("utf-8"))
    runpy.run_path(str(path), run_name="__main__")
    output = capsys.readouterr().out
    assert [part for part in EXAMPLES[path.name] if part not in output] == []
