"""How much memory the server may use. These are ceilings: it takes only what the stored graphs need."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import psutil

from gssl.errors import InputError

MB = 1 << 20
STORED_BYTES_PER_INPUT_BYTE = 30  # of short texts, which make the most edges for their size
SMALLEST_HEAP_MB = 128


@dataclass(frozen=True)
class Memory:
    """The most megabytes that the server may take for Java's heap, and for its cache of the stored graph."""

    heap_mb: int
    page_cache_mb: int


def plan(machine_bytes: int, input_bytes: int) -> Memory:
    """Size the server for a machine of `machine_bytes` and a coming load of `input_bytes`.

    Room is left for a large load even when none is announced, since it may come while the server runs. GSSL_NEO4J_HEAP
    and GSSL_NEO4J_PAGE_CACHE override the result.
    """
    machine_mb = machine_bytes // MB
    heap_mb = min(max(machine_mb // 6, 512), 4096)
    store_mb = input_bytes * STORED_BYTES_PER_INPUT_BYTE // MB
    page_cache_mb = min(max(store_mb, min(machine_mb // 4, 16384)), machine_mb * 2 // 5)
    return Memory(
        _chosen_mb("GSSL_NEO4J_HEAP", SMALLEST_HEAP_MB) or heap_mb,
        _chosen_mb("GSSL_NEO4J_PAGE_CACHE", 8) or page_cache_mb,
    )


def machine_bytes(root: Path = Path("/")) -> int:
    """Return the physical memory, or the tightest limit of the control groups around this process if that is lower.
    /proc and /sys are looked for under `root`.
    """
    limits = [psutil.virtual_memory().total]
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):  # version 2, version 1
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            own = Path(group.lstrip("/"))
            files = [root / "sys/fs/cgroup" / controllers / level / name for level in (own, *own.parents)]
            values = [file.read_text().strip() for file in files if os.access(file, os.R_OK)]
            limits += [int(value) for value in values if value.isdigit()]
    return min(limits)


def _chosen_mb(variable: str, least: int) -> int | None:
    value = os.environ.get(variable, "").strip()
    if not value:
        return None
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])i?b?", value.lower())
    megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if megabytes < least:
        raise InputError(f"{variable} is {value!r}. Give a size of at least {least}m, such as 512m or 4g.")
    return megabytes
