"""One limit on the threads of the linear algebra libraries, shared by all work that runs at the same time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The limit holds for the whole process, so the first to enter sets it, and the last to leave lifts it.

    If each job set a limit of its own, one that began during another would take the limit for the usual state, and
    restore it for good.
    """

    def __init__(self) -> None:
        self._turn = Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._turn:
            if not self._holders:
                self._limit.enter_context(_process_wide_blas().limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._turn:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


def _process_wide_blas() -> ThreadpoolController:
    """Select the loaded BLAS libraries, but not those on OpenMP, whose limit belongs to the thread that sets it."""
    blas = ThreadpoolController().select(user_api="blas")
    return blas.select(filepath=[info["filepath"] for info in blas.info() if info.get("threading_layer") != "openmp"])


one_blas_thread = _SharedLimit()
