"""Doing the same work for many chunks: here, or on a Dask cluster's workers."""

import io
import pickle
import pkgutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from gssl.errors import GsslError, MissingExtraError
from gssl.progress import note

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
WORKER_SECONDS = 30  # that work waits on a cluster without a worker
CHUNKS_A_THREAD = 4  # on their way at once, so that no worker waits and the client's memory stays level

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[None]:
    """Let a Dask cluster embed and predict within this block.

    `scheduler` is a `distributed.Client` or a scheduler's address. None changes nothing.
    """
    with ExitStack() as cleanup:
        if scheduler is not None:
            client = cleanup.enter_context(_connected(scheduler)) if isinstance(scheduler, str) else scheduler
            _check_installed(client)
            cleanup.callback(_client.reset, _client.set(client))
        yield


def for_each(work: Callable[[Any, T], R], shared: Any, chunks: Iterable[T]) -> Iterator[R]:
    """Yield `work(shared, chunk)` for each of the `chunks`, in order.

    Within `on_cluster` the workers do it, and `shared` is sent only once. `work` may then run twice for a chunk, if a
    worker dies.
    """
    client = _client.get()
    if client is None:
        yield from (work(shared, chunk) for chunk in chunks)
        return
    # As a task, unlike scattered data, it can be made again after the death of the workers that held it.
    held = client.submit(_itself, _Opaque(shared), pure=False)
    waiting = deque[Any]()
    for chunk in chunks:
        waiting.append(client.submit(_apply, work, held, _Opaque(chunk), pure=False))
        if len(waiting) >= CHUNKS_A_THREAD * max(1, sum(client.nthreads().values())):
            yield _result(waiting.popleft())
    while waiting:
        yield _result(waiting.popleft())


class _Opaque:
    """Dask would search a list for tasks, item by item."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        """Paths travel as strings, since Python 3.13 pickles them by a module that other versions lack."""
        import cloudpickle

        class Pickler(cloudpickle.Pickler):
            def reducer_override(self, value: Any) -> Any:
                return (_path, (str(value),)) if isinstance(value, Path) else super().reducer_override(value)

        file = io.BytesIO()
        Pickler(file).dump(self.value)
        return _unpickled, (file.getvalue(),)


def _path(text: str) -> Path:
    return Path(text)


def _unpickled(data: bytes) -> _Opaque:
    return _Opaque(pickle.loads(data))


def _check_installed(client: Any) -> None:
    """Refuse a cluster on which the scheduler or a worker lacks gssl. Dask would fail there, and tell nobody."""
    for who, run in [("The Dask scheduler", client.run_on_scheduler), ("A Dask worker", client.run)]:
        try:
            run(pkgutil.resolve_name, "gssl:__name__")
        except ImportError as error:
            raise GsslError(
                f"{who} lacks {error.name}. Install this version of gssl on the scheduler and on all workers."
            ) from None


def _await_done(future: Any) -> None:
    """Wait for a task to end, but not for long on a cluster that has no worker."""
    idle = 0
    while not future.done():
        with suppress(Exception):  # the task's own error is raised again by whoever asks for its result
            future.result(timeout=1)
        idle = 0 if future.done() or future.client.nthreads() else idle + 1
        if idle == 1:
            note(f"The Dask cluster has no worker. Waiting {WORKER_SECONDS} seconds for one.")
        if idle >= WORKER_SECONDS:
            raise GsslError("The Dask cluster has no worker. Start one with `dask worker`, and run the command again.")


def _itself(shared: _Opaque) -> _Opaque:
    return shared


def _apply(work: Callable[[Any, T], R], shared: _Opaque, chunk: _Opaque) -> R:
    return work(shared.value, chunk.value)


def _result(future: Any) -> Any:
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError
    from distributed.comm import CommClosedError

    try:
        _await_done(future)
        return future.result()
    except KilledWorker as error:
        raise GsslError(
            "Workers died again and again on one chunk. Give them more memory, or use smaller parts."
        ) from error
    except (FutureCancelledError, CommClosedError) as error:
        raise GsslError("The Dask scheduler was lost. Start it, and run the command again.") from error
    except ModuleNotFoundError as error:
        raise GsslError(f"A worker lacks {error.name}. Install this version of gssl on all of them.") from error


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise MissingExtraError("A Dask cluster", "dask") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GsslError(
            f"Cannot reach a Dask scheduler at {address}: {error}. It looks like tcp://host:8786."
        ) from error
