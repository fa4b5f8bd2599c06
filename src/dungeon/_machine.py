"""How much memory and how many cores this process may use."""

import os
import sys
from collections.abc import Iterator

_OWN_GROUPS = "/proc/self/cgroup"
_ALL_GROUPS = "/sys/fs/cgroup"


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
    if "SC_PHYS_PAGES" not in getattr(os, "sysconf_names", ()):
        return sys.maxsize
    pages = os.sysconf("SC_PHYS_PAGES")
    return pages * os.sysconf("SC_PAGE_SIZE") if pages > 0 else sys.maxsize


def _control_groups(controller: str) -> Iterator[str]:
    """The folders of this process's cgroup and of those above it, whose limits all hold."""
    for line in _text(_OWN_GROUPS).splitlines():
        controllers, _, path = line.partition(":")[2].partition(":")
        if controllers and controller not in controllers.split(","):
            continue
        top = os.path.join(_ALL_GROUPS, controllers and controller)
        names = path.split("/")
        while names and not os.path.isdir(os.path.join(top, *names)):
            del names[0]  # A container may have only its own part of the hierarchy mounted.
        yield from (os.path.join(top, *names[:depth]) for depth in range(len(names) + 1))


def _numbers(folder: str, name: str) -> list[int]:
    """The numbers in a file. With no limit it is absent, or says "max" or -1."""
    return [int(x) for x in _text(os.path.join(folder, name)).split() if x.isdecimal()]


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except TimeoutError:
        raise  # It is an OSError too, but comes from the caller's signal handler.
    except OSError:
        return ""
