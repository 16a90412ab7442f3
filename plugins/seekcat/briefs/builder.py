"""The steps of a brief, which the command and the DAG share: summarise, polish, render."""

from collections.abc import Callable
from dataclasses import replace

from langchain_core.runnables import RunnableLambda

from seekcat.briefs import layout
from seekcat.briefs.editor import Editor
from seekcat.briefs.following import LinkFollower
from seekcat.briefs.printing import to_pdf
from seekcat.briefs.reading import read
from seekcat.briefs.request import BriefRequest
from seekcat.briefs.results import Brief, Draft, PageSummary, SiteSummary
from seekcat.domain.text import count
from seekcat.domain.urls import hostname
from seekcat.errors import FetchError, ModelError, ParseError
from seekcat.logs import log
from seekcat.net.client import Client, Pace
from seekcat.watch import Run, Watch


class BriefBuilder:
    def __init__(self, watch: Watch, run: Run, request: BriefRequest) -> None:
        self._watch = watch
        self._request = request
        self._editor: Editor | None = None
        if watch.settings.model:
            self._editor = Editor(watch, run, watch.settings.model, request.language, request.focus)
        self._pace = Pace(watch.settings.fetch.host_delay)
        self._seen_urls = set(request.urls)

    def cost(self) -> str:
        if self._editor is None:
            return "No model is configured."
        return self._editor.cost()

    def build(self, summarise: Callable[[str], SiteSummary] | None = None) -> Brief:
        """Make the brief. Pass `summarise` to look the summaries up, when other tasks have made them."""
        summarise_url = summarise or self.summarise

        def summarise_each(urls: list[str]) -> list[SiteSummary]:
            # In turn and in this thread: each address takes a browser, and Ctrl-C must stop the rest.
            return [summarise_url(url) for url in urls]

        chain = RunnableLambda(summarise_each) | RunnableLambda(self._polish) | RunnableLambda(self._render)
        return chain.invoke(self._request.urls)

    def summarise(self, url: str) -> SiteSummary:
        """Read an address and a few of its links, and summarise each page. A failure is part of the result."""
        urls = self._request.urls
        log.info("Reading %s (%d of %d)", url, urls.index(url) + 1, len(urls))
        model_fault = None
        with Client(hostname(url), self._watch.settings.fetch.timeout, self._pace) as client:
            try:
                first_page = read(client, url)
            except (FetchError, ParseError) as error:
                return SiteSummary(url, unread={url: str(error)})
            self._seen_urls.add(first_page.url)
            # A site's pages share their footer, so the first page's is enough.
            first_page = replace(first_page, text=f"{first_page.text}\n\n{first_page.footer}")
            follower = LinkFollower(client, first_page, self._request.focus, self._seen_urls)
            if self._request.follow:
                model_fault = self._follow_links(follower)

        summaries = []
        for page in follower.pages:
            summary = PageSummary(page.url, page.title, page.text, by_model=False, links=layout.links_in(page.text))
            if self._editor and not model_fault:
                try:
                    text = self._editor.summarise(page.title, page.text)
                    summary = PageSummary(page.url, page.title, text, by_model=True, links=summary.links)
                except ModelError as error:
                    model_fault = str(error)
            summaries.append(summary)
        return SiteSummary(url, summaries, follower.unread, model_fault)

    def _follow_links(self, follower: LinkFollower) -> str | None:
        """Follow the links that the model chooses, or else the promising ones. Return the model's fault, if any."""
        if self._editor is None:
            follower.follow_promising_links()
        elif not follower.is_done():
            try:
                self._editor.browse(follower)
            except ModelError as error:
                follower.follow_promising_links()
                return str(error)
        return None

    def _polish(self, summaries: list[SiteSummary]) -> Draft:
        pages_by_url = {}
        for summary in summaries:
            for page in summary.pages:
                pages_by_url[page.url] = page
        draft = Draft(summaries, list(pages_by_url.values()))
        if not draft.pages:
            raise FetchError("\n".join([*draft.failures, "No PDF was made."]))
        all_summarised = all(page.by_model for page in draft.pages)
        if self._editor is None or self._request.quick or not all_summarised:
            return draft
        log.info("Polishing the summaries of %s", count(len(draft.pages), "page"))
        try:
            return replace(draft, report=self._editor.polish(draft.pages))
        except ModelError as error:
            return replace(draft, polish_fault=f"The summaries were not polished. {error}")

    def _render(self, draft: Draft) -> Brief:
        log.info("Setting the PDF")
        html = layout.lay_out(self._watch, self._request, draft)
        return Brief(to_pdf(html), len(draft.pages), draft.failures)
