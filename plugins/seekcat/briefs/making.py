"""The steps of a brief, which the command and the DAG share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from seekcat.briefs import layout
from seekcat.briefs.chain import brief_chain
from seekcat.briefs.editor import Editor
from seekcat.briefs.order import Order
from seekcat.briefs.printing import to_pdf
from seekcat.briefs.reading import PageText, read
from seekcat.briefs.summaries import Draft, PageSummary, Summary
from seekcat.briefs.trail import Trail
from seekcat.domain.text import count
from seekcat.errors import FetchError, ModelError, ParseError
from seekcat.logs import log
from seekcat.net.client import Client, Pace
from seekcat.watch import Run, Watch


@dataclass(frozen=True)
class Brief:
    pdf: bytes
    pages_read: int
    failures: list[str]
    """What the PDF lacks, and why."""


class Maker:
    def __init__(self, watch: Watch, run: Run, order: Order) -> None:
        self._watch, self._order = watch, order
        model = watch.settings.model
        self._editor = Editor(watch, run, model, order.language, order.focus) if model else None
        self._pace = Pace(watch.settings.fetch.host_delay)
        self._taken = set(order.urls)

    def cost(self) -> str:
        return self._editor.cost() if self._editor else "No model is configured."

    def make(self, summarise: Callable[[str], Summary] | None = None) -> Brief:
        """`summarise` stands in for ours when other tasks have done that step."""
        return brief_chain(summarise or self.summarise, self._polish, self._render).invoke(self._order.urls)

    def summarise(self, url: str) -> Summary:
        log.info("Reading %s (%d of %d)", url, self._order.urls.index(url) + 1, len(self._order.urls))
        with Client(urlsplit(url).hostname or "", self._watch.settings.fetch.timeout, self._pace) as client:
            try:
                first = read(client, url)
            except (FetchError, ParseError) as error:
                return Summary(url, unread={url: str(error)})
            self._taken.add(first.url)
            trail = Trail(
                client, replace(first, text=f"{first.text}\n\n{first.footer}"), self._order.focus, self._taken
            )
            fault = self._browse(trail) if self._order.follow else None
        pages = []
        for page in trail.pages:
            written = None
            if self._editor and not fault:
                try:
                    written = self._editor.summarise(page.title, page.text)
                except ModelError as error:
                    fault = str(error)
            pages.append(_page_summary(page, written))
        return Summary(url, pages, trail.unread, fault)

    def _browse(self, trail: Trail) -> str | None:
        """Returns the model's fault, if it had one."""
        fault = None
        if self._editor and not trail.is_over():
            try:
                self._editor.browse(trail.view(trail.pages[0]), trail.open, trail.is_over)
                return None
            except ModelError as error:
                fault = str(error)
        trail.follow_usual_links()
        return fault

    def _polish(self, summaries: list[Summary]) -> Draft:
        by_url = {page.url: page for summary in summaries for page in summary.pages}
        draft = Draft(summaries, list(by_url.values()))
        if not draft.pages:
            raise FetchError("\n".join([*draft.failures, "No PDF was made."]))
        if not self._editor or self._order.quick or not all(page.by_model for page in draft.pages):
            return draft
        log.info("Polishing the summaries of %s", count(len(draft.pages), "page"))
        try:
            return replace(draft, report=self._editor.polish([(page.title, page.text) for page in draft.pages]))
        except ModelError as error:
            return replace(draft, polish_fault=f"The summaries were not polished. {error}")

    def _render(self, draft: Draft) -> Brief:
        log.info("Setting the PDF")
        markup = layout.lay_out(self._watch, self._order, draft)
        return Brief(to_pdf(markup), len(draft.pages), draft.failures)


def _page_summary(page: PageText, written: str | None) -> PageSummary:
    return PageSummary(page.url, page.title, written or page.text, bool(written), layout.links_in(page.text))
