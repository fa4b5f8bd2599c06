"""Whole calls on planes in memory, without the GIL. Each module's .pxd is its interface.

A module cimports only those before it: single_row, kernel, jobs, grids, limits, doors,
check, scheduler, tiler, early_exit, route, stacks, walk, plays.
They are imported here so that freezers, such as PyInstaller, find them.
"""

from . import (
    check,
    doors,
    early_exit,
    grids,
    jobs,
    kernel,
    plays,
    route,
    scheduler,
    single_row,
    stacks,
    tiler,
    walk,
)
