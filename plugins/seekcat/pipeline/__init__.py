"""The five steps of a watch. Each takes all the unfinished work in the store, whichever run left it."""

from collections.abc import Iterator

from seekcat.pipeline.diff import diff
from seekcat.pipeline.digest import digest, queue_digests
from seekcat.pipeline.fetch import fetch
from seekcat.pipeline.match import match
from seekcat.pipeline.notify import notify
from seekcat.pipeline.parse import parse
from seekcat.watch import Outcome, Run, Watch

__all__ = ["diff", "digest", "fetch", "match", "notify", "parse", "run_all"]


def run_all(watch: Watch, run: Run) -> Iterator[Outcome]:
    """Do what the DAGs do, without Airflow."""
    yield fetch(watch, run)
    yield parse(watch, run)
    yield diff(watch, run)
    matched = match(watch, run)
    yield matched
    digests = 0 if run.replay else queue_digests(watch)
    if digests or not matched.idle:
        yield notify(watch, run)
