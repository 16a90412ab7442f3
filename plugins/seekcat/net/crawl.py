"""Works through many addresses at once, politely per host."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from seekcat.net.client import Client, Pace

THREADS = 32
PER_HOST = 4
"""More than one, because a whole platform shares a host and one shelter's page may hang."""
Job = TypeVar("Job")
Result = TypeVar("Result")


def crawl(
    jobs: Iterable[tuple[str, Job]], work: Callable[[Client, Job], Result], *, delay: float, timeout: float
) -> Iterator[Result]:
    """Call `work` for each (host, job) pair in threads, and yield the results as they come."""
    queues: dict[str, deque[Job]] = defaultdict(deque)
    job_count = 0
    for host, job in jobs:
        queues[host].append(job)
        job_count += 1
    paces = {host: Pace(delay) for host in queues}
    results: SimpleQueue[Result | Exception] = SimpleQueue()
    # A job holds a slot until its result has been used, so that pages do not pile up in memory.
    slots = threading.Semaphore(2 * THREADS)

    def work_through_queue(host: str) -> None:
        with Client(host, timeout, paces[host]) as client:
            while slots.acquire():
                try:
                    job = queues[host].popleft()
                except IndexError:
                    slots.release()
                    return
                results.put(_result_or_error(work, client, job))

    with ThreadPoolExecutor(THREADS) as threads:
        try:
            for host in _hosts_for_workers(queues):
                threads.submit(work_through_queue, host)
            for _ in range(job_count):
                result = results.get()
                if isinstance(result, Exception):
                    raise result
                yield result
                slots.release()
        finally:
            for queue in queues.values():
                queue.clear()
            slots.release()  # Each waiting worker takes it, finds no job, and passes it on.


def _hosts_for_workers(queues: Mapping[str, Sized]) -> list[str]:
    """List a host for each worker. Every host gets its first worker before any gets a second."""
    hosts = []
    for workers_so_far in range(PER_HOST):
        for host, queue in queues.items():
            if len(queue) > workers_so_far:
                hosts.append(host)
    return hosts


def _result_or_error(work: Callable[[Client, Job], Result], client: Client, job: Job) -> Result | Exception:
    try:
        return work(client, job)
    except Exception as error:
        return error
