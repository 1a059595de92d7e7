"""Performs jobs side by side, and sees each through to its end."""

import queue
import threading
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from riprap.cluster.job import FAILED, INTERRUPTED, Ending, Job, perform, stop

ATTEMPTS = 3
PATIENCE = 0.1  # seconds between looks at whether to stop

# Gives a finished job's ending, or raises ClusterError.
Answer = Callable[[], Ending]


class ClusterError(Exception):
    """The cluster cannot be reached, or has been lost. The message names the cause."""


class Pool(ABC):
    def __init__(self) -> None:
        self.owner = uuid.uuid4().hex

    @abstractmethod
    def submit(self, job: Job, done: Callable[[Answer], None]) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Stops the jobs under way, at a checkpoint."""

    def endings(self, jobs: list[Job], stopping: threading.Event) -> Iterator[tuple[int, Ending]]:
        """Each with its job's index, as they come, until `stopping` is set."""
        answers: queue.SimpleQueue[tuple[int, Answer]] = queue.SimpleQueue()
        attempts = [0] * len(jobs)

        def start(index: int) -> None:
            attempts[index] += 1
            self.submit(jobs[index], lambda answer: answers.put((index, answer)))

        for index in range(len(jobs)):
            start(index)
        left = len(jobs)
        while left and not stopping.is_set():
            try:
                index, answer = answers.get(timeout=PATIENCE)
            except queue.Empty:
                continue
            ending = answer()
            # Someone else has stopped it, as a batch system does when a worker's time is up.
            if ending.exit_status < 0 or ending.exit_status == INTERRUPTED:
                if attempts[index] < ATTEMPTS:
                    start(index)
                    continue
                cause = f"error: The run was killed {ATTEMPTS} times. `riprap check` estimates its memory."
                ending = Ending(FAILED, [cause], ending.seconds, ending.worker)
            left -= 1
            yield index, ending


class LocalPool(Pool):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.threads = ThreadPoolExecutor(size)

    def submit(self, job: Job, done: Callable[[Answer], None]) -> None:
        self.threads.submit(partial(perform, job, self.owner)).add_done_callback(lambda future: done(future.result))

    def close(self) -> None:
        stop(self.owner)
        self.threads.shutdown(cancel_futures=True)


def connect(address: str) -> Pool:
    """Dask is slow to import, and optional."""
    try:
        from riprap.cluster.dask_pool import DaskPool
    except ImportError as error:
        raise ClusterError(
            f"A cluster needs {error.name}. In Riprap's folder, run: pip install '.[cluster]'"
        ) from error
    return DaskPool(address)
