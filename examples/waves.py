"""Draws route.png, the picture in the README. It needs the extra `plot`."""

import numpy as np

import dungeon

rows, columns = np.indices((30, 30))
waves = 7 * np.sin(rows / 2.3 + columns / 6) + 7 * np.cos(columns / 2.1 + 2) - 3
walls = (rows == 9) & (columns < 8) | (rows == 20) & (columns > 22)

axes = dungeon.plot(waves.round(), start=30, walls=walls, exits="bottom")
axes.figure.savefig("route.png")
print("Saved route.png")
