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
from subprocess import DEVNULL, Popen

import numpy as np

from gssl.localdb import LocalDatabase
from gssl.sources import Documents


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
    """A whole process, from its start to its exit."""
    start = time.perf_counter()
    process = Popen([sys.executable, *map(str, arguments)], stdout=DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"Failed: {arguments}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def gssl(*arguments: object) -> Cost:
    return python("-m", "gssl", *arguments)


def with_few_labels(documents: Documents, per_class: int) -> Documents:
    """A seeded draw among the non-blank documents keeps its labels."""
    labels: list[str | None] = [None] * len(documents.ids)
    drawn: Counter[str | None] = Counter()
    for i in np.random.default_rng(0).permutation(len(labels)).tolist():
        if drawn[label := documents.labels[i]] < per_class and documents.texts[i].strip():
            labels[i] = label
            drawn[label] += 1
    return replace(documents, labels=labels)
