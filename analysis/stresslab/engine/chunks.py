"""Run jobs in short chunks, on threads or on a Dask cluster, and add the chunks up."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from stresslab.engine.stopping import obey

LARGEST_CHUNK = 4_000_000
SMALLEST_CHUNK = 20_000


@dataclass(frozen=True)
class Job:
    """`prepare()` does the set-up once, and returns `play(first, count)`, whose results add with +.

    Both run on workers, so for a cluster they must pickle. A job of one trial is a single task.
    """

    prepare: Callable[[], Callable[[int, int], Any]]
    trials: int
    first: int = 0


@dataclass
class _Progress:
    job: Job
    index: int
    play: Any = None
    sent: int = 0
    done: int = 0
    total: Any = None


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    jobs: Iterable[Job],
    threads: int | None = None,
    client: Any = None,
    advance: Callable[[int], object] = lambda trials: None,
) -> Iterator[tuple[int, Any]]:
    """Yield each job's index and total as it finishes. `advance` hears of the trials played.

    Jobs are taken as workers come free, so memory does not grow with their number or their size.
    """
    stop = threading.Event()
    executor: Executor
    if client is None:
        workers = threads or all_cores()
        executor = ThreadPoolExecutor(workers, "stresslab", obey, (stop,))
    else:
        from stresslab.engine.remote import Remote

        workers, executor = max(1, sum(client.nthreads().values())), Remote(client)
    running: dict[Future[Any], tuple[_Progress, int]] = {}
    try:
        yield from _schedule(enumerate(jobs), executor, workers, running, advance)
    finally:
        stop.set()
        for future in running:
            future.cancel()
        executor.shutdown(wait=False)


def _schedule(
    jobs: Iterator[tuple[int, Job]],
    executor: Executor,
    workers: int,
    running: dict[Future[Any], tuple[_Progress, int]],
    advance: Callable[[int], object],
) -> Iterator[tuple[int, Any]]:
    ready: deque[_Progress] = deque()
    while True:
        while len(running) < 2 * workers:
            if ready:
                one = ready[0]
                left = one.job.trials - one.sent
                # Chunks shrink towards the end, so that the workers finish together.
                size = min(
                    left,
                    LARGEST_CHUNK,
                    max(SMALLEST_CHUNK, one.job.trials // 64, left // (2 * workers - 1)),
                )
                running[executor.submit(one.play, one.job.first + one.sent, size)] = one, size
                one.sent += size
                if size == left:
                    ready.popleft()
            elif entry := next(jobs, None):
                running[executor.submit(entry[1].prepare)] = _Progress(entry[1], entry[0]), 0
            else:
                break
        if not running:
            return
        for future in wait(running, timeout=0.25, return_when=FIRST_COMPLETED).done:
            one, size = running.pop(future)
            if not size:
                one.play = future.result()
                ready.append(one)
                continue
            one.total = future.result() if one.total is None else one.total + future.result()
            one.done += size
            advance(size)
            if one.done == one.job.trials:
                yield one.index, one.total
