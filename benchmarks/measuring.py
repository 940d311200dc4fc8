"""What the speed and growth benchmarks share."""

import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import check_output

import numpy as np

from gssl.localdb import LocalDatabase
from gssl.sources import Documents

_MEASURE = """import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


@contextmanager
def scratch_home() -> Iterator[Path]:
    """An empty GSSL_HOME, so that no server but the benchmark's own is ever written to."""
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GSSL_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            LocalDatabase(Path(folder)).stop()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def python(*arguments: object) -> Cost:
    """A whole process, from its start to its exit. A small one starts it, or it would inherit our peak memory."""
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *map(str, arguments)]
    taken, peak = check_output(command, text=True).split()
    return Cost(float(taken), int(peak) * (1 if sys.platform == "darwin" else 1024))


def gssl(*arguments: object) -> Cost:
    return python("-m", "gssl", *arguments)


def with_few_labels(documents: Documents, per_class: int) -> Documents:
    """A seeded draw among the non-blank documents keeps its labels."""
    labels: list[tuple[str, ...]] = [()] * len(documents.ids)
    drawn: Counter[str | None] = Counter()
    for i in np.random.default_rng(0).permutation(len(labels)).tolist():
        if drawn[label := documents.labels[i]] < per_class and documents.texts[i].strip():
            labels[i] = label
            drawn[label] += 1
    return replace(documents, labels=labels)
