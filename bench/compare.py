"""Compares two saved outputs of run.py, and prints the work that became slower."""

import argparse
from pathlib import Path

from measure import UNITS, duration, markdown, times

NOISE = 1.1


def read_times(path: Path) -> dict[str, float]:
    section, times_by_work = "", {}
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("## "):
            section = line[3:]
        elif line.startswith("| "):
            work, time = line[2:].split(" | ")[:2]
            number, _, unit = time.partition(" ")
            if unit in UNITS:
                times_by_work.setdefault(f"{section}: {work}", float(number) * UNITS[unit])
    return times_by_work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    arguments = parser.parse_args()
    before, after = read_times(arguments.before), read_times(arguments.after)
    ratios = {work: after[work] / before[work] for work in before if work in after}
    slower = [
        (work, duration(before[work]), duration(after[work]), times(ratio))
        for work, ratio in ratios.items()
        if ratio > NOISE
    ]
    print(markdown([("work", "before", "after", "time"), *slower]))
    print(f"\n{len(slower)} of {len(ratios)} take over {NOISE}x their time before.")


if __name__ == "__main__":
    main()
