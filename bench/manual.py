"""Records a run in the manual."""

import platform
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import product
from pathlib import Path

import batches as stacks
import dungeon
from measure import Row, duration, effort, markdown, markdown_row, times
from sizes import CALLS, EVEN, TYPES, timed

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/speed.png"


def speed_up(seconds: Sequence[float]) -> float:
    return seconds[1] / seconds[0]


def overview() -> Iterator[Row]:
    """Each call's speed over Numba's."""
    sides = effort.sides
    yield Row(("", *(f"{side}x{side}" for side in sides)))
    yield Row(("one `min_health`", *(duration(timed(CALLS[0], side)[0]) for side in sides)))
    for name in *CALLS, *TYPES, EVEN:
        yield Row((name, *(times(speed_up(timed(name, side))) for side in sides)))


def batches() -> Iterator[Row]:
    """The speed over Numba for stacks."""
    kinds = list(product((7, 40), ("int8", "int32")))
    yield Row(("", *(f"{side}x{side} {dtype}" for side, dtype in kinds)))
    for name in stacks.JOBS:
        yield Row((name, *(times(speed_up(stacks.timed(name, *kind))) for kind in kinds)))


def processor() -> str:
    """A virtual machine may hide the model's name, so its numbers are given too."""
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", text, re.M))
    if len(facts) < 3:
        return platform.processor() or platform.machine()
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"


def replace(pattern: str, text: str) -> None:
    page = re.sub(pattern, lambda _: text, PAGE.read_text("utf-8"), flags=re.M)
    PAGE.write_text(page, "utf-8")


def put_between(marker: str, text: str) -> None:
    replace(rf"(?<=<!-- {marker} -->\n)(?s:.*?)(?=<!-- /{marker} -->)", text + "\n")


def draw_chart() -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="side of an int32 grid")
    for name in CALLS:
        sides = effort.sides
        ratios = [speed_up(timed(name, side)) for side in sides]
        axes.plot(sides, ratios, marker="o", markersize=4, label=name.strip("`"))
    axes.axhline(1, color="black", linewidth=0.8, linestyle="--", label="Numba")
    low, high = axes.get_ylim()
    ticks = [tick for tick in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50) if low <= tick <= high]
    axes.set_yticks(ticks, [f"{tick}x" for tick in ticks])
    axes.set_xticks(effort.sides, [str(side) for side in effort.sides])
    axes.minorticks_off()
    axes.grid(color="#e5e5e5")
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_ylabel("speed over Numba")
    axes.set_title(f"One core of {processor()}, {dungeon.backend()}", fontsize=10)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(CHART, dpi=110)


def record(section: str, rows: Sequence[Row]) -> None:
    """Two sections are whole tables. Of the others, the page names the rows it wants."""
    if section in ("overview", "batches"):
        put_between(section, markdown(rows))
    else:
        for row, _ in rows[1:]:
            # Four cells only, since a row of a whole table may have the same name.
            replace(rf"^\| {re.escape(row[0])} \|([^|\n]*\|){{3}}$", markdown_row(row[:-1]))
    if section == "overview":
        machine = f"one core of {processor()}, on the `{dungeon.backend()}` backend"
        software = f"CPython {platform.python_version()}, NumPy {version('numpy')}"
        software += f" and Numba {version('numba')} on {platform.system()}"
        put_between("machine", f"The figures are from {machine},\nwith {software}.")
        draw_chart()
