"""Shows what would be sent. It works on a scratch store, with no model and no channel."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from tempfile import TemporaryDirectory

from seekcat import logs, pipeline
from seekcat.delivery import addressing
from seekcat.delivery.channels.task_log import TaskLog
from seekcat.delivery.rendering import Renderer
from seekcat.domain.clock import SetClock
from seekcat.domain.text import count
from seekcat.pipeline.digest import queue_digests
from seekcat.store import Store, attempts, scratch
from seekcat.watch import Outcome, Run, Watch


def preview_now(real: Watch, run: Run) -> Iterator[Outcome]:
    with _scratch(real) as watch:
        with real.store.reading() as source, watch.store.writing() as db:
            scratch.copy_present(source, db)
        for step in (pipeline.fetch, pipeline.parse, pipeline.diff, pipeline.match):
            yield step(watch, run)
        queue_digests(watch)
        yield Outcome(f"Would send {count(_show_due(watch), 'message')}. Nothing was sent or stored.")


def preview_since(real: Watch, since: float) -> Iterator[Outcome]:
    """Plays the archive back, run by run, under today's settings. No page is requested."""
    clock = SetClock(since)
    with _scratch(real) as watch:
        watch.clock, watch.offline = clock, True
        watch.settings = watch.settings.model_copy(update={"heartbeat": "never"})
        with real.store.reading() as source, watch.store.writing() as db:
            later = scratch.copy_past(source, db, since)
        _play(watch, Run("before"))
        _show_due(watch, silently=True)
        shown = 0
        for run_id, own in groupby(later, key=lambda check: check.run):
            with watch.store.writing() as db:
                for check in own:
                    scratch.replay(db, check)
                    clock.sleep_until(check.at)
            _play(watch, Run(run_id))
            shown += _show_due(watch)
    span = f"{count(len(later), 'check')} since {real.settings.show_time(since)}"
    yield Outcome(f"{span} would have sent {count(shown, 'message')}. Nothing was sent or stored.")


@contextmanager
def _scratch(real: Watch) -> Iterator[Watch]:
    with (
        TemporaryDirectory() as folder,
        closing(Store(f"sqlite:///{folder}/scratch.db", durable=False)) as store,
    ):
        yield replace(real, store=store)


def _play(watch: Watch, run: Run) -> None:
    with logs.silenced():
        for step in (pipeline.parse, pipeline.diff, pipeline.match):
            step(watch, run)
        queue_digests(watch)


def _show_due(watch: Watch, *, silently: bool = False) -> int:
    due = [(recipient, entry) for recipient, entries in addressing.due(watch).items() for entry in entries]
    page, when = TaskLog(Renderer(watch.project)), watch.settings.show_time(watch.clock.now())
    for recipient, entry in [] if silently else due:
        page.show(f"{when}, to {recipient}", entry.content)
    if due:
        with watch.store.writing() as db:
            attempts.record(db, [entry.id for _, entry in due], state="sent")
    return len(due)
