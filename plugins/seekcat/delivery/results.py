"""What became of a sender's messages. A run may send any number, so most successes are only counted."""

import threading
from typing import NamedTuple

from seekcat.delivery.channels.base import SendError
from seekcat.domain.messages import Address
from seekcat.logs import MOST_ROWS
from seekcat.store.outbox import QueuedMessage


class SendResult(NamedTuple):
    address: Address
    queued: QueuedMessage
    error: SendError | None


class Results:
    def __init__(self) -> None:
        self.total = 0
        self.first: list[SendResult] = []
        """For the log."""
        self.alerts: list[SendResult] = []
        self.failures: dict[int, SendResult] = {}
        """By message."""
        self._unreviewed: dict[Address | int, SendResult] = {}
        self._lock = threading.Lock()

    def add(self, result: SendResult) -> None:
        with self._lock:
            self.total += 1
            if len(self.first) < MOST_ROWS:
                self.first.append(result)
            if result.queued.content.kind == "alert":
                self.alerts.append(result)
            if result.error:
                self.failures[result.queued.id] = result
            key = result.queued.id if result.error else result.address
            self._unreviewed.pop(key, None)
            self._unreviewed[key] = result

    def unreviewed(self) -> list[SendResult]:
        """Give, in order, each failure and each address's latest success."""
        return list(self._unreviewed.values())

    def take_for_review(self) -> list[SendResult]:
        results = self.unreviewed()
        self._unreviewed.clear()
        return results
