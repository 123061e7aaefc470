"""Map a function over tasks, in order: in this process, in several processes, or on a Dask cluster."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context, parent_process
from typing import Any

lazy import distributed

from absa_corpora.errors import ExecutionError, InputError, format_option, require_positive
from absa_corpora.utils.random_state import preserve_random_state

_TASK_LOCK = threading.Lock()
_CONNECTION_TIMEOUT_SECONDS = 10


class TaskExecutor(ExitStack):
    """Each process loads the resources once. At most two tasks per worker are pending, to bound memory."""

    def __init__(self, worker_count: int, scheduler: str | None = None) -> None:
        super().__init__()
        require_positive("workers", worker_count)
        self._executor: Executor | None = None
        self._count_workers: Callable[[], int] = lambda: worker_count
        self._lost_worker_errors: tuple[type[BaseException], ...] = (BrokenExecutor, CancelledError)
        if scheduler:
            with preserve_random_state():  # Dask's client waits a random time before a retry
                self._connect_to_scheduler(scheduler)
        elif worker_count > 1:
            self._executor = ProcessPoolExecutor(worker_count, get_context("spawn"), _exit_with_parent)
            self.callback(self._executor.shutdown, cancel_futures=True)

    def map_tasks[K, T](
        self, function: Callable[..., T], tasks: Iterable[tuple[K, tuple[Any, ...]]]
    ) -> Iterator[tuple[K, T]]:
        """For each (key, arguments), yield (key, `function(*arguments)`). The key is not sent to a worker."""
        if self._executor is None:
            yield from ((key, _run_with_lock(function, *arguments)) for key, arguments in tasks)
            return
        pending: deque[tuple[K, Future[T]]] = deque()
        try:
            for key, arguments in tasks:
                pending.append((key, self._executor.submit(_run_with_lock, function, *arguments)))
                if len(pending) > 2 * self._count_workers():
                    key, future = pending.popleft()
                    yield key, future.result()
            yield from ((key, future.result()) for key, future in pending)
        except self._lost_worker_errors:
            raise ExecutionError(
                "The workers were lost, perhaps for lack of memory. Run again to resume, with fewer on each machine. "
                'A script that starts workers needs `if __name__ == "__main__":`.'
            ) from None

    def _connect_to_scheduler(self, address: str) -> None:
        option = format_option("scheduler", address)
        try:
            client_class = distributed.Client
        except ImportError:
            raise InputError(f"{option} needs Dask. Install robust-absa with its `dask` extra.") from None
        try:
            client = self.enter_context(
                client_class(address, timeout=_CONNECTION_TIMEOUT_SECONDS, set_as_default=False)
            )
        except OSError, ValueError:
            raise InputError(f"{option}: no Dask scheduler answers there. Check the address.") from None
        self._executor, self._count_workers = client.get_executor(pure=False), lambda: max(1, len(client.nthreads()))
        self._lost_worker_errors += (distributed.KilledWorker,)


def _run_with_lock[T](function: Callable[..., T], *arguments: Any) -> T:
    """The threads of a Dask worker, or of a caller, must not share the parser or the global random state."""
    with _TASK_LOCK:
        return function(*arguments)


def _exit_with_parent() -> None:
    """Start a thread that ends this worker when its parent process is killed."""

    def wait_for_parent() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_for_parent, daemon=True).start()
