"""Downloads photos for the channels that must upload them: each once, however many are sent it."""

import threading
from collections import defaultdict
from functools import lru_cache

from seekcat.errors import FetchError
from seekcat.logs import log
from seekcat.net.client import Client, Page


class Photos:
    def __init__(self) -> None:
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._download = lru_cache(maxsize=16)(_download)

    def get(self, url: str, trusted_host: str) -> Page | None:
        with self._locks[url]:
            return self._download(url, trusted_host)


def _download(url: str, trusted_host: str) -> Page | None:
    try:
        with Client(trusted_host, timeout=10) as client:
            return client.page(url)
    except FetchError as error:
        log.warning("The photo %s cannot be had: %s.", url, error)
        return None
