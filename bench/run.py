"""Runs the benchmarks and prints them as Markdown tables."""

import argparse
import os
import re
from importlib import import_module
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
# Each section's module. Dask's workers import this file, so it imports none of them yet.
SECTIONS = {
    **dict.fromkeys(["arrays", "shapes", "small_calls"], "sweeps"),
    **dict.fromkeys(["rules", "batches", "early_exit"], "features"),
    **dict.fromkeys(["memory", "cluster"], "scale"),
    "text_files": "files",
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
        for row in getattr(import_module(SECTIONS[name]), name)():
            rule = "" if rows else "\n|" + " --- |" * len(row)
            rows.append(row)
            lines.append(f"| {' | '.join(row)} |{rule}")
            print(lines[-1], flush=True)
        if arguments.write:
            record(name, lines)
            if name == "arrays":
                import_module("chart").draw(rows, DOCS / "speed.png")


if __name__ == "__main__":
    main()
