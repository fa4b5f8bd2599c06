#!/bin/sh
# Draws route.png, the picture in the manual. Needs the extra `plot`.
python - > waves.txt <<'END'
from math import cos, sin
for i in range(30):
    print(*("X" if (i == 9 and j < 8) or (i == 20 and j > 22)
            else round(7 * sin(i / 2.3 + j / 6) + 7 * cos(j / 2.1 + 2) - 3) for j in range(30)))
END
dungeon waves.txt --entrance 0,0 --exit bottom --start 30 --richest --plot route.png
