"""Runs the benchmarks and prints them as Markdown tables."""

import argparse
import os
import re
from pathlib import Path

import chart
import features
import files
import scale
import sweeps

DOCS = Path(__file__).resolve().parents[1] / "docs"
SECTIONS = {
    section.__name__: section
    for section in (
        *(sweeps.arrays, sweeps.shapes, sweeps.small_calls),
        *(features.rules, features.batches, features.early_exit),
        *(scale.memory, files.text_files, scale.cluster),
    )
}


def record(name: str, lines: list[str]) -> None:
    """Replace the table that follows a section's marker in the manual."""
    page, marker = DOCS / "performance.md", f"<!-- {name} -->\n"
    table = marker + "\n".join(lines) + "\n"
    text = re.sub(rf"{marker}(\|.*\n)*", lambda _: table, page.read_text("utf-8"))
    page.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--write", action="store_true", help="update the manual and chart")
    arguments = parser.parse_args()
    # An installed package has its bytecode, so the children that are timed get it too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in arguments.sections or SECTIONS:
        print(f"\n## {name}\n")
        rows, lines = [], []
        for row in SECTIONS[name]():
            rule = "" if rows else "\n|" + " --- |" * len(row)
            rows.append(row)
            lines.append(f"| {' | '.join(row)} |{rule}")
            print(lines[-1], flush=True)
        if arguments.write:
            record(name, lines)
            if name == "arrays":
                chart.draw(rows, DOCS / "speed.png")


if __name__ == "__main__":
    main()
