"""Serves the made-up shelter, where a cat arrives now and then."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from seekcat.launcher.demo import cats, pages

ARRIVAL_EVERY = 100
CATS_AT_FIRST = 8
MAX_LISTED = 12


class _DemoFile(NamedTuple):
    media_type: str
    text: str


@contextmanager
def serve() -> Iterator[str]:
    """Serve the shelter on loopback, and yield its listing's address."""
    opened_at = time.monotonic()

    class DemoHandler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            arrivals = int((time.monotonic() - opened_at) / ARRIVAL_EVERY)
            file = _file_at(self.path, CATS_AT_FIRST + arrivals)
            if file is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", f"{file.media_type}; charset=utf-8")
            self.end_headers()
            self.wfile.write(file.text.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing: the terminal is for the launcher."""

    with ThreadingHTTPServer(("127.0.0.1", 0), DemoHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/wsAdoptableAnimals2.aspx?species=Cat"
        finally:
            server.shutdown()


def _file_at(path: str, cats_so_far: int) -> _DemoFile | None:
    if path.startswith("/wsAdoptableAnimals2"):
        listed = [cats.cat(number) for number in range(cats_so_far)[-MAX_LISTED:]]
        return _DemoFile("text/html", pages.listing(listed))
    cat_id = re.search(r"\d{8}", path)
    if not cat_id:
        return None
    number = int(cat_id[0]) - cats.FIRST_ID
    if path.endswith(".svg"):
        return _DemoFile("image/svg+xml", cats.portrait(number))
    return _DemoFile("text/html", pages.profile(cats.cat(number)))
