"""Runs the benchmarks, and prints each as a Markdown table."""

import argparse
import json
import os
import time
from importlib import import_module
from pathlib import Path

import dungeon
from measure import Row, effort, markdown, markdown_row

# Dask's workers import this file, so a module is imported only when its section runs.
MODULES = {
    "questions": ["questions"],
    "jobs": ["jobs", "forms"],
    "sizes": ["squares", "failed_exit"],
    "batches": ["stacks", "from_numba", "batch_inputs"],
    "thin": ["thin"],
    "search": ["search"],
    "options": ["doors", "moves"],
    "inputs": ["layouts", "lists", "importing"],
    "cliffs": ["sentinels", "objects", "interrupts"],
    "scale": ["threads", "memory", "cluster"],
    "files": ["text_files"],
    "manual": ["overview", "batches"],
}
SECTIONS = {name: module for module, names in MODULES.items() for name in names}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument(
        "--sides",
        type=lambda text: [int(side) for side in text.split(",")],
        help="such as 32,200, for the sections that go by size",
    )
    parser.add_argument("--seed", type=int, default=0, help="of the search for cliffs")
    parser.add_argument("--jobs", type=int, default=effort.jobs, help="that it draws")
    parser.add_argument("--quick", action="store_true", help="few turns, sides up to 1000")
    parser.add_argument("--write", action="store_true", help="update the manual")
    parser.add_argument("--costs", type=Path, help="a JSON file for each row's ratio")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if arguments.write and (arguments.quick or arguments.sides):
        parser.error("--write takes neither --quick nor --sides")
    return arguments


def run(section: str) -> list[Row]:
    print(f"\n## {section}\n")
    start, rows = time.perf_counter(), []
    for row in getattr(import_module(SECTIONS[section]), section)():
        print(markdown_row(row.fields) if rows else markdown([row]), flush=True)
        rows.append(row)
    print(f"\nIt took {time.perf_counter() - start:.0f} s.")
    return rows


def main() -> None:
    arguments = parse_arguments()
    if arguments.quick:
        effort.rounds, effort.sides = 3, effort.sides[:-1]
    effort.sides = arguments.sides or effort.sides
    effort.seed, effort.jobs = arguments.seed, arguments.jobs
    # An installed package has its bytecode, so the children that are timed get it too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"# dungeon {dungeon.__version__} on {dungeon.backend()}")
    costs = {}
    for section in arguments.sections or SECTIONS:
        rows = run(section)
        costs |= {row.fields[0]: row.cost for row in rows if row.cost is not None}
        if arguments.write:
            import_module("manual").record(section, rows)
    if arguments.costs:
        arguments.costs.write_text(json.dumps(costs))


if __name__ == "__main__":
    main()
