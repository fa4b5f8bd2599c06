"""Independent answers, which share no code with the package.

`Level` states the rules plainly. `BruteLevel` gets the same tables by playing every route
forwards, and knows nothing of the recurrence; nor do the functions for large arrays.
"""

import pickle
from functools import wraps
from hashlib import sha1
from itertools import accumulate, product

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


def path_of(moves, entrance=(0, 0)):
    def move(place, letter):
        return place[0] + (letter == "D"), place[1] + (letter == "R")

    return tuple(accumulate(moves, move, initial=entrance))


def spread(plane, height, width):
    """An integer, a row or rows, broadcast to rows of the full shape."""
    if isinstance(plane, int):
        plane = [plane]
    if not plane or not hasattr(plane[0], "__len__"):
        plane = [plane]
    rows = [row if len(row) == width else [*row] * width for row in plane]
    return rows if len(rows) == height else rows * height


def doors_of(doors, height, width):
    """The set of cells that an `entrances` or `exits` option names."""
    if isinstance(doors, str):
        rows = {"top": [0], "bottom": [height - 1]}.get(doors, range(height))
        columns = {"left": [0], "right": [width - 1]}.get(doors, range(width))
        return set(product(rows, columns))
    pairs = doors if hasattr(doors[0], "__len__") else [doors]
    return {(int(i) % height, int(j) % width) for i, j in pairs}


def least_start(survives, low, high):
    """Binary search, since more health never hurts."""
    if not survives(high):
        return None
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if survives(middle) else (middle + 1, high)
    return low


class Level:
    """Rows of integers and the options of a call. None is no route, or death."""

    def __init__(
        self,
        grid,
        walls=None,
        floor=1,
        cap=None,
        right=0,
        down=0,
        entrances=(0, 0),
        exits=(-1, -1),
        finish=None,
    ):
        self.height, self.width = height, width = len(grid), len(grid[0])
        self.grid, self.floor, self.cap, self.finish = grid, floor, cap, finish
        self.walls = walls or spread(0, height, width)
        self.right = spread(right, height, width - 1)
        self.down = spread(down, height - 1, width)
        self.entrances = doors_of(entrances, height, width)
        self.exits = doors_of(exits, height, width)

    @property
    def goal(self):
        """The least health that may be left at an exit."""
        return self.floor if self.finish is None else max(self.floor, self.finish)

    def after(self, health, gain):
        if health is None:
            return None
        health += gain
        if self.cap is not None and health > self.cap:
            return self.cap
        return health if health >= self.floor else None

    def before(self, need, gain):
        if need is None:
            return None
        need -= gain
        if need < self.floor:
            return self.floor
        return need if self.cap is None or need <= self.cap else None

    def ways_out(self, needs, i, j):
        """What the move down needs, and the move right."""
        down = right = None
        if i + 1 < self.height:
            down = self.before(needs[i + 1][j], self.down[i][j])
        if j + 1 < self.width:
            right = self.before(needs[i][j + 1], self.right[i][j])
        return down, right

    def ways_in(self, reach, i, j):
        """What the move from above brings, and the move from the left."""
        above = self.after(reach[i - 1][j], self.down[i - 1][j]) if i else None
        left = self.after(reach[i][j - 1], self.right[i][j - 1]) if j else None
        return above, left

    def health_table(self):
        needs = [[None] * self.width for _ in range(self.height)]
        for i in reversed(range(self.height)):
            for j in reversed(range(self.width)):
                need, other = self.ways_out(needs, i, j)
                if need is None or (other is not None and other < need):
                    need = other
                if (i, j) in self.exits and (self.cap is None or self.goal <= self.cap):
                    need = self.goal if need is None else min(need, self.goal)
                if not self.walls[i][j]:
                    needs[i][j] = self.before(need, self.grid[i][j])
        return needs

    def reach_table(self, start):
        reach = [[None] * self.width for _ in range(self.height)]
        for i in range(self.height if start >= self.floor else 0):
            for j in range(self.width):
                health, other = self.ways_in(reach, i, j)
                if health is None or (other is not None and other > health):
                    health = other
                if (i, j) in self.entrances and (health is None or start > health):
                    health = start
                if not self.walls[i][j]:
                    reach[i][j] = self.after(health, self.grid[i][j])
        return reach

    def min_health(self, needs):
        return min({needs[i][j] for i, j in self.entrances} - {None}, default=None)

    def final_health(self, reach):
        left = {reach[i][j] for i, j in self.exits} - {None}
        return max((health for health in left if health >= self.goal), default=None)

    def safest_route(self, needs):
        """The fields of the `Route` without a start, by the rule for ties."""
        start = self.min_health(needs)
        if start is None:
            return None
        entrance = i, j = min((i, j) for i, j in self.entrances if needs[i][j] == start)
        moves = ""
        while True:
            down, right = self.ways_out(needs, i, j)
            if (i, j) in self.exits and min({down, right, self.goal} - {None}) == self.goal:
                break
            if right is None or (down is not None and down <= right):
                moves, i = moves + "D", i + 1
            else:
                moves, j = moves + "R", j + 1
        return self.route(moves, start, entrance)

    def richest_route(self, reach, start):
        """The fields of the `Route` with a start, by the rule for ties."""
        most = self.final_health(reach)
        if most is None:
            return None
        i, j = min((i, j) for i, j in self.exits if reach[i][j] == most)
        backwards = ""
        while True:
            above, left = self.ways_in(reach, i, j)
            brought = max({above, left} - {None}, default=None)
            if (i, j) in self.entrances and (brought is None or brought <= start):
                return self.route(backwards[::-1], start, (i, j))
            if above == brought:
                backwards, i = backwards + "D", i - 1
            else:
                backwards, j = backwards + "R", j - 1

    def gains(self, moves, entrance):
        """Of the first cell, the first move, the second cell, and so on."""
        i, j = entrance
        gains = [self.grid[i][j]]
        for letter in moves:
            gains.append((self.down if letter == "D" else self.right)[i][j])
            i, j = i + (letter == "D"), j + (letter == "R")
            gains.append(self.grid[i][j])
        return gains

    def replay(self, gains, start):
        """The health after each gain. The first that is below the floor is the last."""
        levels, health = [], start
        for gain in gains:
            if health < self.floor:
                break
            health = health + gain if self.cap is None else min(health + gain, self.cap)
            levels.append(health)
        return levels

    def left_after(self, gains, start):
        health = [start, *self.replay(gains, start)][-1]
        return health if health >= self.floor else None

    def need_of(self, gains):
        def finishes(start):
            left = self.left_after(gains, start)
            return left is not None and left >= self.goal

        plenty = self.goal + sum(map(abs, gains)) if self.cap is None else self.cap
        return least_start(finishes, self.floor, plenty)

    def route(self, moves, start, entrance):
        levels = self.replay(self.gains(moves, entrance), start)
        assert min(levels) >= self.floor
        tightest = (levels.index(min(levels)) + 1) // 2
        return start, moves, path_of(moves, entrance), tuple(levels[::2]), tightest

    def play(self, moves, start, entrance=(0, 0)):
        """The fields of a `Play`: survived, path, health and need."""
        gains = self.gains(moves, entrance)
        levels = self.replay(gains, start)
        health = levels[::2] if len(levels) % 2 else levels[::2] + levels[-1:]
        path = path_of(moves, entrance)[: len(health)]
        survived = self.left_after(gains, start) is not None
        return survived, path, tuple(health), self.need_of(gains)


def verdict(level, moves, start, entrance=(0, 0)):
    """The members of `Plays` for one play, with None for the marks."""
    i, j = entrance
    if moves is None or level.walls[i][j]:
        return False, False, 0, None, None, 0
    for at, letter in enumerate(moves):
        i, j = i + (letter in "Dd"), j + (letter in "Rr")
        is_inside = i < level.height and j < level.width
        if letter not in "RrDd" or not is_inside or level.walls[i][j]:
            return False, False, 0, None, None, at
    survived, path, health, need = level.play(moves.upper(), start, entrance)
    finished = survived and (i, j) in level.exits and health[-1] >= level.goal
    return survived, finished, len(path), health[-1] if health else None, need, -1


class BruteLevel(Level):
    """For tiny grids: both tables come from playing every route."""

    def walks(self, i, j, moves=""):
        """Each string of moves from a cell that meets no wall, and where it ends."""
        if i < self.height and j < self.width and not self.walls[i][j]:
            yield moves, (i, j)
            yield from self.walks(i + 1, j, moves + "D")
            yield from self.walks(i, j + 1, moves + "R")

    def health_table(self):
        def need(cell):
            routes = [moves for moves, end in self.walks(*cell) if end in self.exits]
            needs = {self.need_of(self.gains(moves, cell)) for moves in routes}
            return min(needs - {None}, default=None)

        return [[need((i, j)) for j in range(self.width)] for i in range(self.height)]

    def reach_table(self, start):
        held = [[set() for _ in range(self.width)] for _ in range(self.height)]
        for entrance in self.entrances:
            for moves, (i, j) in self.walks(*entrance):
                held[i][j].add(self.left_after(self.gains(moves, entrance), start))
        return [[max(each - {None}, default=None) for each in row] for row in held]


@remembered
def brute_min_health(grid, *arguments, **rules):
    level = BruteLevel(grid, *arguments, **rules)
    needs = {
        level.need_of(level.gains(moves, entrance))
        for entrance in level.entrances
        for moves, end in level.walks(*entrance)
        if end in level.exits
    }
    return min(needs - {None}, default=None)


@remembered
def simple_table(grid, *arguments, **rules):
    return Level(grid, *arguments, **rules).health_table()


def forward_final_health(grid, start, *arguments, **rules):
    level = Level(grid, *arguments, **rules)
    return level.final_health(level.reach_table(start))


@remembered
def searched_min_health(grid, walls=None, floor=1, cap=None):
    def survives(start):
        return forward_final_health(grid, start, walls, floor, cap) is not None

    losses = sum(-cell for row in grid for cell in row if cell < 0)
    return least_start(survives, floor, floor + losses if cap is None else cap)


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
