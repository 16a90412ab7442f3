"""A brief in stages that hand over through the store, for the DAG's tasks."""

from hashlib import sha256

import msgspec

from seekcat.briefs.making import Maker
from seekcat.briefs.order import Order
from seekcat.briefs.summaries import Summary
from seekcat.domain.clock import DAY
from seekcat.domain.text import count
from seekcat.store import briefs
from seekcat.watch import Outcome, Run, Watch

KEPT_FOR = 90 * DAY


class Stages:
    def __init__(self, watch: Watch, run: Run, order: Order) -> None:
        self._watch, self._maker = watch, Maker(watch, run, order)
        self._recipe = [order.focus, order.language, order.follow, bool(watch.settings.model)]
        self.id = _digest(run.id)

    def summarise(self, url: str) -> Outcome:
        if (kept := self._kept(url)) and not kept.failure:
            return Outcome("This run has summarised the address already. No request and no model call.")
        summary = self._maker.summarise(url)
        self._keep(self._part(url), msgspec.json.encode(summary))
        return Outcome(f"Read {count(len(summary.pages), 'page')}. {self._maker.cost()}", failure=summary.failure)

    def publish(self) -> Outcome:
        brief = self._maker.make(
            lambda url: self._kept(url) or Summary(url, unread={url: "its task did not finish. See that task's log"})
        )
        self._keep(briefs.PDF, brief.pdf)
        news = f"The PDF is ready, from {count(brief.pages_read, 'page')}."
        return Outcome(f"{news} {self._maker.cost()}", failure=" ".join(brief.failures) or None, headline=news)

    def _part(self, url: str) -> str:
        return _digest([url, *self._recipe])

    def _kept(self, url: str) -> Summary | None:
        with self._watch.store.reading() as db:
            content = briefs.find(db, self.id, self._part(url))
        return msgspec.json.decode(content, type=Summary) if content else None

    def _keep(self, part: str, content: bytes) -> None:
        now = self._watch.clock.now()
        with self._watch.store.writing() as db:
            briefs.prune(db, now - KEPT_FOR)
            briefs.keep(db, self.id, part, content, now)


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:16]
