"""A brief in stages that hand over through the store, for the DAG's tasks."""

from hashlib import sha256

import msgspec

from seekcat.briefs.builder import BriefBuilder
from seekcat.briefs.request import BriefRequest
from seekcat.briefs.results import SiteSummary
from seekcat.domain.clock import DAY
from seekcat.domain.text import count
from seekcat.store import briefs
from seekcat.watch import Outcome, Run, Watch

KEPT_FOR = 90 * DAY


class BriefStages:
    def __init__(self, watch: Watch, run: Run, request: BriefRequest) -> None:
        self.id = _digest(run.id)
        self._watch = watch
        self._request = request
        self._builder = BriefBuilder(watch, run, request)

    def summarise(self, url: str) -> Outcome:
        """Summarise one address and store the result, unless this run has done so without a failure."""
        stored = self._load_summary(url)
        if stored and not stored.failure:
            return Outcome("This run has summarised the address already. No request and no model call.")
        summary = self._builder.summarise(url)
        self._save(self._summary_key(url), msgspec.json.encode(summary))
        return Outcome(f"Read {count(len(summary.pages), 'page')}. {self._builder.cost()}", failure=summary.failure)

    def publish(self) -> Outcome:
        """Make the PDF from the stored summaries, and store it."""
        brief = self._builder.build(self._summary_or_failure)
        self._save(briefs.PDF, brief.pdf)
        headline = f"The PDF is ready, from {count(brief.pages_read, 'page')}."
        failure = " ".join(brief.failures) or None
        return Outcome(f"{headline} {self._builder.cost()}", failure=failure, headline=headline)

    def _summary_key(self, url: str) -> str:
        """Name a summary by all that shapes it, so that a run cleared with other options makes it again."""
        request = self._request
        has_model = bool(self._watch.settings.model)
        return _digest([url, request.focus, request.language, request.follow, has_model])

    def _summary_or_failure(self, url: str) -> SiteSummary:
        stored = self._load_summary(url)
        return stored or SiteSummary(url, unread={url: "its task did not finish. See that task's log"})

    def _load_summary(self, url: str) -> SiteSummary | None:
        with self._watch.store.reading() as db:
            content = briefs.find(db, self.id, self._summary_key(url))
        if not content:
            return None
        return msgspec.json.decode(content, type=SiteSummary)

    def _save(self, key: str, content: bytes) -> None:
        now = self._watch.clock.now()
        with self._watch.store.writing() as db:
            briefs.prune(db, now - KEPT_FOR)
            briefs.keep(db, self.id, key, content, now)


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:16]
