"""Memory and ports, which need no server."""

import socket

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.errors import InputError
from gssl.localdb.memory import MB, machine_bytes, plan
from gssl.localdb.ports import Ports, choose

GB = 1024 * MB


@pytest.fixture(autouse=True, scope="module")
def no_chosen_heap():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GSSL_NEO4J_HEAP")
        yield


@given(st.integers(2 * GB, 2048 * GB), st.integers(0, 100 * GB), st.integers(0, GB))
def test_the_server_leaves_a_third_of_the_machine_and_grows_with_the_input(machine, size, more):
    memory = plan(machine, size)
    assert memory.heap_mb >= 512
    assert (memory.heap_mb + memory.page_cache_mb) * MB <= machine * 2 / 3
    assert plan(machine, size + more).page_cache_mb >= memory.page_cache_mb


def test_a_large_load_gets_room_whether_announced_or_not():
    assert plan(24 * GB, 0).page_cache_mb == 6144
    assert plan(16 * GB, 0).page_cache_mb == 4096
    assert plan(16 * GB, 200 * MB).page_cache_mb == 6000


@pytest.mark.parametrize(("value", "megabytes"), [("256m", 256), ("2G", 2048), (" 1.5 GB ", 1536), ("300MiB", 300)])
def test_a_chosen_size_wins(monkeypatch, value, megabytes):
    monkeypatch.setenv("GSSL_NEO4J_HEAP", value)
    monkeypatch.setenv("GSSL_NEO4J_PAGE_CACHE", value)
    memory = plan(8 * GB, 0)
    assert (memory.heap_mb, memory.page_cache_mb) == (megabytes, megabytes)


@pytest.mark.parametrize("value", ["512", "lots", "4m", "-1g"])
def test_an_unusable_size_is_refused_by_name(monkeypatch, value):
    monkeypatch.setenv("GSSL_NEO4J_HEAP", value)
    with pytest.raises(InputError, match="GSSL_NEO4J_HEAP"):
        plan(8 * GB, 0)


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/", {"memory.max": GB}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": GB}),
        ("4:memory:/a\n3:cpu:/\n0::/", {"memory/a/memory.limit_in_bytes": GB, "memory/memory.limit_in_bytes": 2**62}),
        ("4:memory:/seen/from/the/host", {"memory/memory.limit_in_bytes": GB}),
    ],
)
def test_the_tightest_control_group_counts(tmp_path, membership, limits):
    assert machine_bytes(tmp_path) == psutil.virtual_memory().total
    files = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": value for name, value in limits.items()}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert machine_bytes(tmp_path) == GB


def test_ports_are_the_first_preferred_that_are_free_and_unclaimed():
    first = choose([], ())
    second = choose([], first)
    assert len({*first, *second}) == 4
    assert choose([first, second], ()) == first
    assert choose([first, second], [first.http]) == Ports(first.bolt, second.http)
    with socket.create_server(("127.0.0.1", first.bolt)):
        assert choose([first, second], ()) == Ports(second.bolt, first.http)
        assert choose([first], ()).bolt not in first
