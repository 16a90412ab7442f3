"""One user's Seekcat, in a folder of its own."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext
from itertools import count

import yaml
from sqlalchemy import text

from seekcat import pipeline
from seekcat.domain.clock import Period, SetClock
from seekcat.settings.project import Project
from seekcat.store import Store
from seekcat.watch import Run, Watch
from tests.children import child_environment
from tests.forking import Forked
from tests.standins.telegram import TOKEN

START = 1_800_000_000.0
MINUTE, HOUR, DAY = 60, 3_600, 86_400
HOME = {"name": "Home", "telegram": "100", "operator": True}


class Household:
    forks_commands = True
    """Otherwise `cli` starts Python afresh, as a shell does."""

    def __init__(self, folder, site, telegram, database_url=None):
        self.folder, self.site, self.telegram = folder, site, telegram
        self.clock = telegram.clock = SetClock(START)
        self.project = Project.at(folder)
        self.environment = {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_API_URL": telegram.url}
        self.environment |= {"SEEKCAT_DATABASE_URL": database_url} if database_url else {}
        self.settings = {"heartbeat": "never", "fetch": {"host_delay": 0}, "subscribers": [HOME]}
        self.run_numbers = count(1)
        self._open_store = None
        self.watch_shelters("maple")

    def configure(self, **changes):
        self.settings |= changes
        self.project.settings_file.parent.mkdir(parents=True, exist_ok=True)
        self.project.settings_file.write_text(yaml.safe_dump(self.settings))

    def watch_shelters(self, *names):
        self.configure(shelters=[{"name": name.title(), "url": self.site.address(name)} for name in names])

    @contextmanager
    def watch(self):
        with self.store() as store:
            watch = Watch.open(self.project, store=store)
            watch.clock = self.clock
            yield watch

    def store(self):
        os.environ.update(self.environment)
        if self._open_store:
            return nullcontext(self._open_store)
        return closing(Store(self.project.database_url(), durable=False))

    @contextmanager
    def staying_connected(self):
        """For hundreds of runs. Each new connection to PostgreSQL is a new process there."""
        with self.store() as self._open_store:
            try:
                yield
            finally:
                self._open_store = None

    def run(self, run_id=None, *, after=10 * MINUTE, only=None, **options):
        """A whole run, or only the given steps. Returns the failures."""
        self.clock.moment += after
        self.last_run = run = Run(run_id or f"run-{next(self.run_numbers)}", **options)
        with self.watch() as watch:
            self.outcomes = [step(watch, run) for step in only] if only else list(pipeline.run_all(watch, run))
        return [outcome.failure for outcome in self.outcomes if outcome.failure]

    def sees(self, animals, **options):
        self.site.list(animals)
        return self.run(**options)

    def start_with(self, animals=range(4)):
        """Gets the first run out of the way."""
        assert not self.sees(animals)
        self.telegram.messages.clear()
        self.telegram.calls.clear()

    def backfill(self, start=0, end=float("inf")):
        return self.run(after=0, replay=Period(start, min(end, self.clock.now() + 1)))

    def query(self, sql):
        with self.store() as store, store.writing() as db:
            result = db.execute(text(sql))
            return [tuple(row) for row in result] if result.returns_rows else None

    def stays(self):
        return self.query(
            "SELECT stays.shelter_id, stays.cat_id, arrived_at, counted_from, missing_since, gone_at IS NOT NULL "
            "FROM seekcat_stays AS stays ORDER BY 1, 2, 3"
        )

    def command(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "seekcat", *arguments],
            **{"cwd": self.folder, "env": child_environment(self.environment), "text": True, "stdin": subprocess.PIPE}
            | {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            | options,
        )

    def fork(self, *arguments, typed=""):
        return Forked(arguments, self.folder, child_environment(self.environment), typed)

    def cli(self, *arguments, typed="", status=0):
        """Runs the real command, on the real clock."""
        self.telegram.limits_rate = False
        if self.forks_commands:
            ended_with, output = self.fork(*arguments, typed=typed).finish()
        else:
            process = self.command(*arguments, start_new_session=True)
            output = process.communicate(typed, timeout=120)[0]
            ended_with = process.returncode
        assert "Traceback" not in output, output
        assert ended_with == status, output
        return output
