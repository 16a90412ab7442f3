"""What every process that a test starts is given. pytest-socket guards only the tests' own."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

DEAD_END = socket.socket()
DEAD_END.bind(("127.0.0.1", 0))  # It never listens.
_PROXY = f"http://127.0.0.1:{DEAD_END.getsockname()[1]}"
_LOOPBACK_ONLY = {"http_proxy": _PROXY, "https_proxy": _PROXY, "no_proxy": "127.0.0.1,localhost,127.0.0.0/8"}
_START_UP = str(Path(__file__).parent / "every_child")


def child_environment(*variables):
    """Ours with these variables. A request to anything but loopback ends at a proxy that refuses."""
    environment = dict(os.environ)
    for more in variables:
        environment |= more
    return environment | _LOOPBACK_ONLY


@contextmanager
def guarding_all():
    """Covers what Seekcat and the libraries start from the tests' process too, whatever environment they pass."""
    start = subprocess.Popen.__init__

    def start_guarded(process, *arguments, env=None, **options):
        environment = dict(os.environ if env is None else env) | _LOOPBACK_ONLY
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [environment.get("PYTHONPATH"), _START_UP]))
        start(process, *arguments, env=environment, **options)

    with patch.object(subprocess.Popen, "__init__", start_guarded):
        yield
