import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        length = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(length)
        if len(self.body) == length:
            self.server.standin.answer(self)

    do_POST = do_GET

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def reply(self, body, status=200, headers=None):
        kind = "text/html"
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def hang_up(self):
        self.close_connection = True

    def log_message(self, *args):
        pass


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 256


class Standin:
    def __init__(self, host="127.0.0.1", port=0):
        self.closing = threading.Event()
        self._server = _Server((host, port), Request)
        self._server.standin = self
        self.url = f"http://{host}:{self._server.server_address[1]}"
        self._serving = threading.Thread(target=self._serve, daemon=True)
        self._serving.start()

    def _serve(self):
        """Not `serve_forever`, which is either slow to stop or wakes all the time to see whether it should."""
        while not self.closing.is_set():
            self._server.handle_request()

    def use_tls(self, context):
        accept = self._server.get_request

        def accept_with_tls():
            connection, address = accept()
            return context.wrap_socket(connection, server_side=True), address

        self._server.get_request = accept_with_tls
        self.url = self.url.replace("http:", "https:")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        with socket.socket() as wake_up:
            wake_up.connect(self._server.server_address)
        self._serving.join()
        self._server.server_close()
