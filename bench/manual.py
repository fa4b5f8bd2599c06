"""Records a run in the manual and the README, without its targets."""

import platform
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

import batches as stacks
import dungeon
from jobs import TYPES, timed
from measure import Row, duration, effort, markdown, times

ROOT = Path(__file__).resolve().parents[1]
PAGES = ROOT / "README.md", ROOT / "docs/performance.md"
CHART = ROOT / "docs/speed.png"

CALLS = (
    *("`min_health`", "with walls and a cap", "`final_health`", "`health_table`"),
    *("`reach_table`", "`best_route`"),
)
EVEN = "cells in [-1000, 1000]"
README_SIDES = 7, 32, 200, 4000


def speed_up(name: str, side: int) -> float:
    return timed(name, side).numba / timed(name, side).ours


def by_size(names: Sequence[str], sides: Sequence[int], form: str) -> Iterator[Row]:
    yield "", *(f"{side}x{side}" for side in sides)
    for name in names:
        figures = {
            side: form.format(
                time=duration(timed(name, side).ours), ratio=times(speed_up(name, side))
            )
            for side in sides
        }
        yield name, *(figures.get(side, "") for side in sides)


def overview() -> Iterator[Row]:
    """Each call's speed over Numba's."""
    names = *CALLS, "`best_route` with a start", EVEN
    return by_size(names, effort.sides, "{ratio}")


def batches() -> Iterator[Row]:
    """The speed over Numba for int8 and int32 stacks. The last column is for targets."""
    sides = 7, 19, 40
    yield "", *(f"{side}x{side}" for side in sides), ""
    for name in stacks.JOBS:
        seconds = [
            [stacks.timed(name, side, dtype) for dtype in ("int8", "int32")]
            for side in sides
        ]
        yield (
            name,
            *(
                ", ".join(times(numba / ours) for ours, numba, _ in pair)
                for pair in seconds
            ),
            "",
        )


def processor() -> str:
    """A virtual machine may hide the model's name, so its numbers are given too."""
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", text, re.M))
    if len(facts) < 3:
        return platform.processor() or platform.machine()
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"


def replace(marker: str, text: str) -> None:
    """Put the text between a pair of markers, on whichever page has them."""
    between = re.compile(rf"(?<=<!-- {marker} -->\n).*?(?=<!-- /{marker} -->)", re.S)
    for page in PAGES:
        page.write_text(
            between.sub(lambda _: text + "\n", page.read_text("utf-8")), "utf-8"
        )


def draw_chart() -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="side of an int32 grid")
    for name in CALLS:
        sides = effort.sides
        ratios = [speed_up(name, side) for side in sides]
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
    """Most sections have no place in the manual, and change nothing."""
    if section != "overview":
        replace(section, markdown([row[:-1] for row in rows]))
        return
    machine = f"one core of {processor()}, on the `{dungeon.backend()}` backend"
    headline = markdown([*by_size(CALLS, README_SIDES, "{time}, {ratio}")])
    replace("headline", f"Measured on {machine}:\n\n{headline}")
    software = f"CPython {platform.python_version()}, NumPy {version('numpy')}"
    software += f" and Numba {version('numba')} on {platform.system()}"
    replace("machine", f"The figures are from {machine},\nwith {software}.")
    replace("overview", markdown(rows))
    replace("times", markdown([*by_size(CALLS, effort.sides, "{time}")]))
    replace("types", markdown([*by_size(TYPES, effort.sides, "{ratio}")]))
    draw_chart()
