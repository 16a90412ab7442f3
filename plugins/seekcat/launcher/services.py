"""Starts processes, restarts them when they die, and ends them with all their children."""

import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from seekcat.logs import log

AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
SEEKCAT = [sys.executable, "-P", "-m", "seekcat"]
_RESTART_AFTER = 10
_LOG_BYTES = 20_000_000


class Service:
    def __init__(self, name: str, command: list[str], environment: Mapping[str, str], logs: Path) -> None:
        self.name, self.log_file = name, logs / f"{name}.log"
        self._command, self._environment = command, environment
        self._family: set[psutil.Process] = set()
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        with self.log_file.open("ab") as output:
            # In its own session, so that Ctrl-C reaches only the launcher, which stops things in order.
            self.process = subprocess.Popen(
                self._command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def keep_alive(self) -> None:
        self._note_family()
        if self.process.poll() is not None and time.monotonic() - self._started > _RESTART_AFTER:
            log.warning("The %s stopped, and is being started again. See %s", self.name, self.log_file)
            self.stop()
            self._start()
        if self.log_file.exists() and self.log_file.stat().st_size > _LOG_BYTES:
            self.log_file.write_bytes(b"")

    def _note_family(self) -> None:
        """Children cannot be traced once their parent has died."""
        self._family = {member for member in self._family if member.is_running()}
        with suppress(psutil.Error):
            if self.process.poll() is None:
                self._family.update(psutil.Process(self.process.pid).children(recursive=True))

    def stop(self) -> None:
        self._note_family()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=8)
        self._note_family()
        self.process.kill()
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self.process.wait()
