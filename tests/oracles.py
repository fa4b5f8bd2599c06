"""Independent answers, which share no code with the package.

All but `simple_table` play the rules forwards, and know nothing of the recurrence.
"""

import pickle
from functools import wraps
from hashlib import sha1
from itertools import accumulate, combinations

ANSWERS = {}


def remembered(oracle):
    """Computes each answer once for all backends. Callers must not change it."""

    @wraps(oracle)
    def recall(*arguments, **options):
        key = oracle, sha1(pickle.dumps((arguments, options), 5)).digest()
        if key not in ANSWERS:
            ANSWERS[key] = oracle(*arguments, **options)
        return ANSWERS[key]

    return recall


def routes(height, width):
    steps = height + width - 2
    for downs in combinations(range(steps), height - 1):
        yield "".join("D" if step in downs else "R" for step in range(steps))


def path_of(moves):
    def move(place, letter):
        return place[0] + (letter == "D"), place[1] + (letter == "R")

    return tuple(accumulate(moves, move, initial=(0, 0)))


def enter(health, cell, floor, cap):
    health = health + cell if cap is None else min(health + cell, cap)
    return health if health >= floor else None


def replay(grid, path, start, walls=None, floor=1, cap=None):
    """The health after each cell of a path, or None if it dies."""
    if start < floor:
        return None
    levels = [start]
    for i, j in path:
        if walls and walls[i][j]:
            return None
        levels.append(enter(levels[-1], grid[i][j], floor, cap))
        if levels[-1] is None:
            return None
    return tuple(levels[1:])


def least_start(survives, grid, floor, cap):
    """Binary search, since more health never hurts."""
    losses = sum(-cell for row in grid for cell in row if cell < 0)
    low, high = floor, floor + losses if cap is None else min(cap, floor + losses)
    if not survives(high):
        return None
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if survives(middle) else (middle + 1, high)
    return low


def every_path(grid):
    return [path_of(moves) for moves in routes(len(grid), len(grid[0]))]


@remembered
def brute_min_health(grid, walls=None, floor=1, cap=None):
    paths = every_path(grid)

    def survives(start):
        return any(replay(grid, path, start, walls, floor, cap) for path in paths)

    return least_start(survives, grid, floor, cap)


def brute_final_health(grid, start, **rules):
    endings = (replay(grid, path, start, **rules) for path in every_path(grid))
    return max((levels[-1] for levels in endings if levels), default=None)


@remembered
def forward_final_health(grid, start, walls=None, floor=1, cap=None):
    """For a known start, more health at a cell is always better."""
    best = {(0, -1): start} if start >= floor else {}
    for i, row in enumerate(grid):
        for j, cell in enumerate(row):
            ways = [best[place] for place in ((i - 1, j), (i, j - 1)) if place in best]
            if ways and not (walls and walls[i][j]):
                health = enter(max(ways), cell, floor, cap)
                if health is not None:
                    best[i, j] = health
    return best.get((len(grid) - 1, len(grid[0]) - 1))


@remembered
def searched_min_health(grid, walls=None, floor=1, cap=None):
    def survives(start):
        return forward_final_health(grid, start, walls, floor, cap) is not None

    return least_start(survives, grid, floor, cap)


@remembered
def simple_table(grid, walls=None, floor=1, cap=None):
    height, width = len(grid), len(grid[0])
    table = [[None] * (width + 1) for _ in range(height + 1)]
    table[height][width - 1] = floor
    for i in reversed(range(height)):
        for j in reversed(range(width)):
            ways = [need for need in (table[i + 1][j], table[i][j + 1]) if need is not None]
            if ways and not (walls and walls[i][j]):
                need = max(floor, min(ways) - grid[i][j])
                table[i][j] = need if cap is None or need <= cap else None
    return [row[:-1] for row in table[:-1]]


def moves_through(table):
    """The route by the tie rule: to the smaller need, and down if they are equal."""
    if table[0][0] is None:
        return None
    moves, i, j = "", 0, 0
    while (i, j) != (len(table) - 1, len(table[0]) - 1):
        down = table[i + 1][j] if i + 1 < len(table) else None
        right = table[i][j + 1] if j + 1 < len(table[0]) else None
        if right is None or (down is not None and down <= right):
            moves, i = moves + "D", i + 1
        else:
            moves, j = moves + "R", j + 1
    return moves


def array_final_health(grid, start, walls=None, floor=1, cap=None):
    """`forward_final_health` by anti-diagonals, for large arrays of moderate cells."""
    import numpy

    dead = -(2**62)
    height, width = grid.shape
    health = numpy.full(height + 1, dead)  # health[i + 1] is that of row i.
    health[1] = start if start >= floor else dead
    for diagonal in range(height + width - 1):
        top, stop = max(0, diagonal - width + 1), min(height, diagonal + 1)
        after = numpy.maximum(health[top:stop], health[top + 1 : stop + 1])
        after += grid[:, ::-1].diagonal(width - 1 - diagonal).astype(numpy.int64)
        if cap is not None:
            after = numpy.minimum(after, cap)
        if walls is not None:
            after[walls[:, ::-1].diagonal(width - 1 - diagonal) != 0] = dead
        health[top + 1 : stop + 1] = numpy.where(after < floor, dead, after)
    return None if health[height] == dead else int(health[height])


@remembered
def is_least_start(grid, answer, walls=None, floor=1, cap=None):
    """Whether `answer` is the `min_health` of a large array."""

    def survives(start):
        return array_final_health(grid, start, walls, floor, cap) is not None

    if answer is None:
        return not survives(2**60 if cap is None else cap)
    return survives(answer) and not survives(answer - 1)
