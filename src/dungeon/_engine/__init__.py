"""Whole calls on planes in memory, without the GIL. Each module's .pxd is its interface.

A module cimports only those before it: single_row, kernel, job, grid, doors, check,
threads, sweep, early_exit, route, batch. They are imported here so that freezers find them.
"""

from . import (
    batch,
    check,
    doors,
    early_exit,
    grid,
    job,
    kernel,
    route,
    single_row,
    sweep,
    threads,
)
