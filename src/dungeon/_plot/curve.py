"""The health along a route."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .scene import Course, Scene
from .words import axis_unit

ROUTE_COLOUR = "#1b1b1b"
_TIGHTEST = "#ffd21f"
_MOST_DOTS = 80


def draw_curve(axes: Axes, scene: Scene, course: Course) -> None:
    limits = scene.level.limits
    floor, finish = scene.amount(limits.floor), scene.amount(limits.finish)
    cap = None if limits.cap is None else scene.amount(limits.cap)
    levels = [*course.health] if course.start is None else [course.start, *course.health]
    last = len(course.health)
    unit, label = axis_unit([*levels, floor, finish], "health")

    entered = range(last + 1 - len(levels), last + 1)
    marker = "." if len(levels) <= _MOST_DOTS else ""
    axes.plot(entered, [each / unit for each in levels], color=ROUTE_COLOUR, marker=marker)
    axes.axhline(floor / unit, color="#b2182b", linestyle="--", label="floor")
    if cap is not None and cap in levels:  # A cap out of reach would flatten the curve.
        axes.axhline(cap / unit, color="#2166ac", linestyle=":", label="cap")
    if finish > floor:
        axes.hlines(finish / unit, 7 * last / 8, last, "#1b7837", "dashdot", label="finish")
    lowest = course.health[course.tightest] / unit
    name = "death" if course.is_fatal else "tightest cell"
    mark_tightest(axes, course.tightest + 1, lowest, 10, name)

    axes.set(xlabel="cells entered", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    if unit == 1 and not scene.level.decimals:
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False)


def mark_tightest(axes: Axes, x: float, y: float, size: float, label: str = "") -> None:
    axes.plot(
        x, y, "o", ms=size, mfc=_TIGHTEST, mec=ROUTE_COLOUR, clip_on=False, label=label
    )
