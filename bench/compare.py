"""Runs the benchmarks on the last release and on this source, and lists what became slower.

Two releases cannot share a process, so they take turns, a section at a time. What is
compared is each row's ratio to its peer, which ran beside it and met the same noise. The
status is 1 if any row became slower. Options that are not listed here go to run.py.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Row, markdown
from run import SECTIONS

ROOT = Path(__file__).resolve().parents[1]
LAST_RELEASE = "ccbb733"
NOISE = 1.1  # A row must be slower by more than this.
MOST_ROUNDS = 3  # A section is measured again while any of its rows seems slower.
# These only repeat other rows, or have no ratio to a peer.
NOT_COMPARED = "overview", "batches", "interrupts"


def installed(commit: str) -> Path:
    """A folder that holds the package as it was at a commit. It is built only once."""
    folder = ROOT / "build" / "releases" / commit
    if not folder.exists():
        source = f"git+{ROOT.as_uri()}@{commit}"
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps"]
        environment = os.environ | {"DUNGEON_REQUIRE_EXTENSION": "1"}
        subprocess.run([*install, "--target", folder, source], env=environment, check=True)
    return folder


def costs(package: Path, section: str, options: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "costs.json")
        subprocess.run(
            [sys.executable, ROOT / "bench/run.py", section, "--costs", path, *options],
            env=os.environ | {"PYTHONPATH": str(package)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return json.loads(path.read_text())


def changes(release: Path, section: str, options: list[str]) -> dict[str, float]:
    """Each row's cost as a multiple of the release's, from the best rounds of both."""
    before: dict[str, float] = {}
    after: dict[str, float] = {}
    for _ in range(MOST_ROUNDS):
        for best, package in (before, release), (after, ROOT / "src"):
            for work, cost in costs(package, section, options).items():
                best[work] = min(cost, best.get(work, cost))
        ratios = {work: after[work] / before[work] for work in after if work in before}
        if max(ratios.values(), default=1) <= NOISE:
            break
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="those of run.py")
    parser.add_argument("--release", default=LAST_RELEASE, help="a commit")
    arguments, options = parser.parse_known_args()
    release = installed(arguments.release)
    slower = []
    for section in arguments.sections or [x for x in SECTIONS if x not in NOT_COMPARED]:
        ratios = changes(release, section, options)
        found = [(work, ratio) for work, ratio in ratios.items() if ratio > NOISE]
        print(f"{section}: {len(found)} of {len(ratios)} rows became slower", flush=True)
        slower += [Row((section, work, f"{ratio:.2f}x")) for work, ratio in found]
    if slower:
        header = Row(("section", "work", f"cost over that of {arguments.release}"))
        raise SystemExit("\n" + markdown([header, *slower]))


if __name__ == "__main__":
    main()
