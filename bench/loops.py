"""The loop that one would write in Numba, specialised for any job.

Each option is a constant of a closure, so the compiled loop holds only what the job needs.
None of it checks for overflow or for bad input.
"""

import platform
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np
from numba import njit

from measure import Array, Call, Solve

FAR = 2**61
NO_ROUTE, UNREACHED = 2**63 - 1, -(2**63)
PARAMETERS = "grid", "walls", "right", "down", "cap", "start", "sources", "targets", "out"


class Rules(NamedTuple):
    result: str = "health"  # or "table", or "route"
    forwards: bool = False
    walls: bool = False
    cap: bool = False
    moves: str = ""  # or "constant", or "planes"
    doors: str = ""  # or "top to bottom", "left to right", or "masks"


def _sweep(rules: Rules) -> Callable[..., Any]:
    """Forwards, it runs from the first cell on negated health, which costs the same."""
    result, forwards, has_walls, has_cap, moves, doors = rules
    is_table, is_route = result == "table", result == "route"
    has_moves, has_planes = bool(moves), moves == "planes"
    has_doors, has_masks = bool(doors), doors == "masks"
    by_rows, by_columns = doors == "top to bottom", doors == "left to right"
    step, blank = (1, UNREACHED) if forwards else (-1, NO_ROUTE)
    has_low, has_high = has_cap or not forwards, has_cap or forwards
    tie = int(is_route and not forwards)  # The first door wins, and is met last.

    @njit(inline="always")
    def before(need, gain, low, high):
        need -= np.int64(gain)
        need = max(need, low) if has_low else need
        return FAR if has_high and need > high else need

    @njit(inline="always")
    def sweep(grid, walls, right, down, cap, start, sources, targets, row, out):
        height, width = grid.shape
        goal, low, high = (-start, -cap, -1) if forwards else (1, 1, cap)
        top, left = (0, 0) if forwards else (height - 1, width - 1)
        bottom, last = height - 1 - top, width - 1 - left
        row[:] = goal if by_rows else FAR
        row[left] = FAR if has_masks else goal
        best, best_i, best_j = FAR, bottom, last
        for i in range(top, bottom + step, step):
            need = goal if by_columns else FAR
            for j in range(left, last + step, step):
                other = row[j]
                if has_moves and i != top:
                    other = before(
                        other, down[i - forwards, j] if has_planes else down, low, high
                    )
                if has_moves and j != left:
                    need = before(
                        need, right[i, j - forwards] if has_planes else right, low, high
                    )
                if is_route:  # Whether to go down, and whether to go on past a door.
                    passes = forwards and has_doors and min(other, need) < goal
                    out[i, j] = (other <= need) + 2 * passes
                need = min(other, need)
                if has_masks and sources[i, j]:
                    need = min(need, goal)
                need = before(need, grid[i, j], low, high)
                row[j] = need = FAR if has_walls and walls[i, j] else need
                if is_table:
                    may_fail = has_high or has_walls or has_masks
                    out[i, j] = blank if may_fail and need > FAR // 2 else -step * need
                elif has_masks and targets[i, j] and need < best + tie:
                    best, best_i, best_j = need, i, j
            if by_columns and need < best + tie:
                best, best_i = need, i
        if by_rows:
            best_j = row.argmin()
        best = best if has_masks or by_columns else row[best_j]
        return blank if best > FAR // 2 else -step * best, best_i, best_j

    return sweep


def _single(rules: Rules) -> Callable[..., Any]:
    sweep, is_route, forwards = _sweep(rules), rules.result == "route", rules.forwards
    has_planes, has_moves, has_cap = rules.moves == "planes", bool(rules.moves), rules.cap
    by_rows, by_columns = rules.doors == "top to bottom", rules.doors == "left to right"
    has_masks, step = rules.doors == "masks", -1 if forwards else 1

    def solve(grid, walls, right, down, cap, start, sources, targets, out):
        row = np.empty(grid.shape[1], np.int64)
        return sweep(grid, walls, right, down, cap, start, sources, targets, row, out)[0]

    def route(grid, walls, right, down, cap, start, sources, targets, out):
        row, goes = np.empty(grid.shape[1], np.int64), np.empty(grid.shape, np.uint8)
        best, i, j = sweep(
            grid, walls, right, down, cap, start, sources, targets, row, goes
        )
        end_i, end_j = (0, 0) if forwards else (grid.shape[0] - 1, grid.shape[1] - 1)
        path = [(i, j)]
        while best not in (NO_ROUTE, UNREACHED):
            is_end = (i == end_i or by_columns) and (j == end_j or by_rows)
            if (sources[i, j] if has_masks else is_end) and not goes[i, j] & 2:
                break
            i, j = (i + step, j) if goes[i, j] & 1 else (i, j + step)
            path.append((i, j))
        if forwards:
            path.reverse()
        held, health, (i, j) = start if forwards else best, [best][:0], path[0]
        for place in path:
            if has_moves and place[0] != i:
                held += np.int64(down[i, j] if has_planes else down)
            elif has_moves and place[1] != j:
                held += np.int64(right[i, j] if has_planes else right)
            i, j = place
            held = min(held, cap) if has_cap and has_moves else held
            held += np.int64(grid[i, j])
            held = min(held, cap) if has_cap else held
            health.append(held)
        return best, path, health

    return route if is_route else solve


def _stack(rules: Rules) -> Callable[..., Any]:
    sweep, is_table = _sweep(rules), rules.result == "table"
    has_walls, has_planes = rules.walls, rules.moves == "planes"

    def solve(grids, walls, right, down, caps, start, sources, targets, out):
        row = np.empty(grids.shape[2], np.int64)
        for k in range(len(grids)):
            answer = sweep(
                grids[k],
                walls[k] if has_walls else walls,
                right[k] if has_planes else right,
                down[k] if has_planes else down,
                caps[k],
                start,
                sources,
                targets,
                row,
                out[k] if is_table else out,
            )[0]
            if not is_table:
                out[k] = answer

    return solve


@cache
def _builds(rules: Rules, is_stack: bool, names: tuple[str, ...]) -> list[Any]:
    """They take only the named parameters, since each shows in the time of a small call."""
    passed = ", ".join(name if name in names else "0" for name in PARAMETERS)
    source = f"lambda {', '.join(names)}: solve({passed})"
    make, inlined = _stack if is_stack else _single, njit(inline="always")
    return [njit(eval(source, {"solve": inlined(make(rules))})) for _ in range(2)]


def ready(builds: list[Any], *arguments: object) -> list[Any]:
    """Compiles two builds of one loop, of which the faster counts.

    Numba turns min and max into branches on x86. Those win where they can be predicted,
    and lose badly otherwise, so the second build has none.
    """
    if platform.machine() not in ("x86_64", "AMD64"):
        return builds[:1]
    for build, has_branches in zip(builds, ("true", "false"), strict=True):
        llvm.set_option("", f"-x86-cmov-converter={has_branches}")
        build(*arguments)
    return builds


def _mask(doors: Any, shape: tuple[int, ...], corner: int) -> Array:
    mask = np.zeros(shape[-2:], bool)
    mask[tuple(np.transpose(doors)) if doors is not None else (corner, corner)] = True
    return mask


def numba_for(call: str, grid: Array, **options: Any) -> list[Solve]:
    """What a call with these options does, as functions of a grid like this one."""
    get, is_stack = options.get, call.endswith("_batch")
    entrances, exits, right = get("entrances"), get("exits"), get("right", 0)
    sides = {"top": "top to bottom", "bottom": "top to bottom"}
    sides |= {"left": "left to right", "right": "left to right"}
    doors = exits if entrances is None else entrances
    rules = Rules(
        "table" if "table" in call else "route" if "route" in call else "health",
        "start" in options,
        "walls" in options,
        "cap" in options,
        "planes" if np.ndim(right) else "constant" if "right" in options else "",
        "" if doors is None else sides[doors] if isinstance(doors, str) else "masks",
    )
    given = {name: options[name] for name in PARAMETERS if name in options}
    if rules.doors == "masks":
        masks = [_mask(exits, grid.shape, -1), _mask(entrances, grid.shape, 0)]
        given["sources"], given["targets"] = masks[:: -1 if rules.forwards else 1]
    if is_stack:
        given["cap"] = np.broadcast_to(get("cap", 0), len(grid)).copy()
    fills = is_stack or rules.result == "table"
    start = get("start")

    def finished(build: Any) -> Solve:
        solve = partial(build, *given.values()) if given else build

        # NumPy allocates the tables: it asks for huge pages, and Numba does not.
        def into_array(grid: Array) -> Array:
            out = np.empty(grid.shape if rules.result == "table" else len(grid), np.int64)
            solve(grid, out)
            return out

        def as_tuples(grid: Array) -> Any:
            best, path, health = solve(grid)
            has_route = UNREACHED < best < NO_ROUTE
            return (start or best, tuple(path), tuple(health)) if has_route else None

        return into_array if fills else as_tuples if rules.result == "route" else solve

    names = *given, "grid", *["out"] * fills
    return ready(list(map(finished, _builds(rules, is_stack, names))), grid)


def numba_on(grid: Array, call: str = "min_health", **options: Any) -> list[Call]:
    return [partial(build, grid) for build in numba_for(call, grid, **options)]
