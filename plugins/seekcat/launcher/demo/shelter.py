"""Serves the made-up shelter, where a cat arrives now and then."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from seekcat.launcher.demo import cats, pages

ARRIVAL_EVERY = 100
AT_FIRST, AT_MOST = 8, 12


@contextmanager
def serve() -> Iterator[str]:
    """Yields the listing's address."""
    opened = time.monotonic()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            so_far = AT_FIRST + int((time.monotonic() - opened) / ARRIVAL_EVERY)
            if (answer := _answer(self.path, so_far)) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", f"{answer[0]}; charset=utf-8")
            self.end_headers()
            self.wfile.write(answer[1].encode())
            return None

        def log_message(self, format: str, *args: object) -> None:
            """The terminal is for the launcher."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/wsAdoptableAnimals2.aspx?species=Cat"
        finally:
            server.shutdown()


def _answer(path: str, so_far: int) -> tuple[str, str] | None:
    if path.startswith("/wsAdoptableAnimals2"):
        return "text/html", pages.listing(map(cats.cat, range(so_far)[-AT_MOST:]))
    if not (found := re.search(r"\d{8}", path)):
        return None
    number = int(found[0]) - cats.FIRST_ID
    return (
        ("image/svg+xml", cats.portrait(number))
        if path.endswith(".svg")
        else ("text/html", pages.profile(cats.cat(number)))
    )
