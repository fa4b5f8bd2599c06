"""How much memory and how many cores this process may use."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from ._signals import unless_signalled

_PROC = "/proc/self"


def usable_cores() -> int:
    """The cores that this process may run on, or fewer under a CPU quota."""
    if hasattr(os, "process_cpu_count"):
        cores = int(os.process_cpu_count() or 1)
    elif hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    for group in _control_groups("cpu"):
        quota = _numbers(group, "cpu.max") or (
            _numbers(group, "cpu.cfs_quota_us") + _numbers(group, "cpu.cfs_period_us")
        )
        if len(quota) == 2 and min(quota) > 0:
            cores = min(cores, -(-quota[0] // quota[1]))
    return cores


def usable_memory() -> int:
    """The bytes that the machine has, or the least limit of this process's containers."""
    limits = [_physical_memory()]
    for group in _control_groups("memory"):
        limits += _numbers(group, "memory.max") + _numbers(group, "memory.limit_in_bytes")
    return min(limit for limit in limits if limit > 0)


def _physical_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        # A MEMORYSTATUSEX holds its own size and a percentage, and then the total.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1]) or sys.maxsize
    try:
        pages = os.sysconf("SC_PHYS_PAGES")
    except unless_signalled(AttributeError, ValueError, OSError):
        return sys.maxsize
    return pages * os.sysconf("SC_PAGE_SIZE") if pages > 0 else sys.maxsize


def _control_groups(controller: str) -> Iterator[str]:
    """The folders of this process's cgroup and of those above it, whose limits all hold."""
    paths = {}
    for line in _text(_PROC, "cgroup").splitlines():
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            paths["cgroup" if controllers else "cgroup2"] = path
    for line in _text(_PROC, "mountinfo").splitlines() if paths else ():
        mount, _, system = line.partition(" - ")
        kind = system.partition(" ")[0]
        options = system.rpartition(" ")[2].split(",")
        if kind not in paths or (kind == "cgroup" and controller not in options):
            continue
        root, folder = map(_unescaped, mount.split(" ")[3:5])
        yield folder
        # A container may have only its own part of the hierarchy mounted.
        above, names = _names(root), _names(paths[kind])
        if names[: len(above)] == above and ".." not in names:
            for name in names[len(above) :]:
                folder = os.path.join(folder, name)
                yield folder


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name]


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _numbers(folder: str, name: str) -> list[int]:
    """The integers in a file; none if it is absent or says "max"."""
    try:
        return [int(word) for word in _text(folder, name).split()]
    except unless_signalled(ValueError):
        return []


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return os.fsdecode(file.read())
    except unless_signalled(OSError):
        return ""
