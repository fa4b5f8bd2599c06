"""The limits of memory and CPU that a container sets, read from imitations of /proc."""

import os
import sys

import pytest

import dungeon
from dungeon._machine import usable_cores, usable_memory

pytestmark = pytest.mark.skipif(os.name != "posix", reason="cgroups have POSIX paths")

LIMIT = 100_000_000
UNLIMITED_V1 = 9223372036854771712


@pytest.fixture
def container(monkeypatch, tmp_path):
    """Sets up a process's cgroups and their files, on 64 cores."""
    mount = tmp_path / "mount"
    monkeypatch.setattr("dungeon._machine._OWN_GROUPS", str(tmp_path / "cgroup"))
    monkeypatch.setattr("dungeon._machine._ALL_GROUPS", str(mount))
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64, raising=False)

    def set_up(groups, files):
        (tmp_path / "cgroup").write_text(groups + "\n")
        for name, text in files.items():
            (mount / name).parent.mkdir(parents=True, exist_ok=True)
            (mount / name).write_text(f"{text}\n")

    return set_up


MEMORY = {
    "own namespace": ("0::/", {"memory.max": LIMIT}),
    "nested": ("0::/a/b:c", {"a/memory.max": 2 * LIMIT, "a/b:c/memory.max": LIMIT}),
    "set above": ("0::/a/b", {"a/memory.max": LIMIT, "a/b/memory.max": "max"}),
    "not a sibling's": ("0::/a", {"a/memory.max": LIMIT, "b/memory.max": 5}),
    "v1": (
        "5:cpu,cpuacct:/other\n4:memory:/jobs/7\n0::/",
        {
            "memory/memory.limit_in_bytes": UNLIMITED_V1,
            "memory/jobs/7/memory.limit_in_bytes": LIMIT,
            "memory/other/memory.limit_in_bytes": 5,
        },
    ),
    "v1, mounted from its own group": (
        "4:memory:/docker/1f/job",
        {"memory/job/memory.limit_in_bytes": LIMIT},
    ),
}


@pytest.mark.parametrize("layout", MEMORY)
def test_a_result_too_big_for_the_container(backend, container, layout):
    container(*MEMORY[layout])
    assert usable_memory() == LIMIT
    with pytest.raises(MemoryError, match="the result needs"):
        dungeon.health_table([[0] * 4000] * 4000)


@pytest.mark.parametrize(
    "layout",
    [
        None,
        ("0::/", {"memory.max": "max", "cpu.max": "max 100000"}),
        ("0::/gone", {}),
        ("0::/a", {"a/memory.max": "max", "b/memory.max": 5, "b/cpu.max": "1 1"}),
        ("nonsense", {"memory.max": ""}),
        (
            "2:cpu:/\n1:memory:/",
            {
                "cpu/cpu.cfs_quota_us": -1,
                "cpu/cpu.cfs_period_us": 100000,
                "memory/memory.limit_in_bytes": UNLIMITED_V1,
            },
        ),
    ],
)
def test_without_a_limit_the_machine_counts(container, layout):
    if layout:
        container(*layout)
    assert usable_memory() == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    assert usable_cores() == 64


@pytest.mark.parametrize(
    ("quota", "cores"), [(10_000, 1), (150_000, 2), (300_000, 3), (10**8, 64)]
)
@pytest.mark.parametrize("version", [1, 2])
def test_a_quota_is_rounded_up_to_whole_cores(container, version, quota, cores):
    if version == 1:
        files = {"cpu.cfs_quota_us": quota, "cpu.cfs_period_us": 100_000}
        files = {f"cpu/a/{name}": text for name, text in files.items()}
        container("4:cpuset:/b\n3:cpu,cpuacct:/a", files)
    else:
        container("0::/a/b", {"a/cpu.max": f"{quota} 100000", "a/b/cpu.max": "max 9"})
    assert usable_cores() == cores


def test_this_machine():
    assert 1 <= usable_cores() <= os.cpu_count()
    assert 2**26 < usable_memory() < sys.maxsize
