"""Progress reporting for long loops."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from absa_corpora.utils.logging import logger

_LOG_INTERVAL_SECONDS = 30


@contextmanager
def track_progress(title: str, total: int, initial_count: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a progress bar. If stderr is not a terminal, progress is logged at intervals."""
    if logger.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(title, total=total, completed=initial_count)
            yield lambda amount: bar.advance(task, amount)
        return
    start_time = last_log_time = time.monotonic()
    count = initial_count

    def advance(amount: int) -> None:
        nonlocal count, last_log_time
        count += amount
        if (now := time.monotonic()) - last_log_time > _LOG_INTERVAL_SECONDS and count > initial_count:
            last_log_time = now
            remaining = timedelta(seconds=round((now - start_time) * (total - count) / (count - initial_count)))
            logger.info("%s: %.0f%%, %s left", title, 100 * count / total, remaining)

    yield advance
