"""Draws the README's chart from the rows of `sweeps.arrays`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import dungeon
from measure import Row

SIDE = "4000"
COLOURS = {"C": "#c9c9c9", "Numba": "#8f8f8f", "dungeon": "#1f6fb2"}


def draw(table: list[Row], path: Path) -> None:
    rows = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    rows = [row for row in rows if (row["side"], row["order"]) == (SIDE, "C")]
    figure = Figure(figsize=(7, 3), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(rows))
    for offset, (name, colour) in enumerate(COLOURS.items(), -1):
        rates = [float(row[name]) for row in rows]
        bars = axes.bar(places + 0.28 * offset, rates, 0.26, label=name, color=colour)
        axes.bar_label(bars, fmt="%.2g")
    axes.set_xticks(places, [row["cells"] for row in rows])
    axes.set_ylabel("billion cells per second")
    axes.set_title(f"min_health on {SIDE}x{SIDE}, one core, {dungeon.backend()}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
