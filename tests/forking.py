"""Runs `seekcat` in a fork of a process that has done the imports, which are most of a short command's time."""

import multiprocessing
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from seekcat.cli import main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        *(f"seekcat.{module}" for module in ("pipeline", "discovery", "agent.bedrock", "agent.writer")),
        *(f"seekcat.cli.{module}" for module in ("doctor", "init", "trying", "waiting_list")),
        *("sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql", "psycopg"),
    ]
)


class Forked:
    def __init__(self, arguments, folder, environment, typed=""):
        self._streams = TemporaryDirectory()
        stdin, self._stdout = Path(self._streams.name, "in"), Path(self._streams.name, "out")
        stdin.write_text(typed)
        self._stdout.touch()
        self._process = _CONTEXT.Process(
            target=_become_command, args=(arguments, folder, environment, stdin, self._stdout), daemon=True
        )
        self._process.start()

    def kill(self):
        self._process.kill()

    def finish(self):
        """Gives the exit status and the output."""
        self._process.join(120)
        self.kill()
        self._process.join()
        with self._streams:
            return self._process.exitcode, self._stdout.read_text()


def _become_command(arguments, folder, environment, stdin, stdout):
    os.setsid()  # Away from the terminal, where a password would be asked for.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    with stdin.open() as typed, stdout.open("a") as output:
        for number, stream in enumerate([typed, output, output]):
            os.dup2(stream.fileno(), number)
    sys.stdin = open(0)  # noqa: SIM115 - It lasts as long as the process.
    sys.argv = ["seekcat", *map(str, arguments)]
    main()
