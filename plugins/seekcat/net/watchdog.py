"""Cuts a request off at its deadline. A socket's own time-out cannot: every byte resets it."""

import threading
import time
from collections.abc import Callable


class Watchdog:
    """Keeps one thread for a client's whole life, because starting one costs a fifth of a request."""

    def __init__(self, timeout: float, cut_off: Callable[[], None]) -> None:
        self.deadline: float | None = None
        """Of the request in progress. It is set `timeout` ahead, so the thread always wakes in time."""
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, args=(timeout, cut_off), daemon=True).start()

    def _watch(self, timeout: float, cut_off: Callable[[], None]) -> None:
        pause = timeout
        while not self._stopped.wait(pause):
            deadline = self.deadline
            if deadline is None:
                pause = timeout
                continue
            pause = deadline - time.monotonic()
            if pause <= 0:
                cut_off()
                pause = min(timeout, 0.1)

    def stop(self) -> None:
        self._stopped.set()
