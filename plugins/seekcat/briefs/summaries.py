"""What the steps of a brief hand on."""

from dataclasses import dataclass

from msgspec import Struct

from seekcat.briefs.report import Report


class PageSummary(Struct, frozen=True):
    url: str
    title: str
    text: str
    """Markdown."""
    by_model: bool
    """Otherwise it is the page's own text."""
    links: list[str]
    """The addresses that the page's own text links to. A model may link to no other."""


class Summary(Struct, frozen=True):
    """What became of one address."""

    url: str
    pages: list[PageSummary] = []
    unread: dict[str, str] = {}
    """Causes by address."""
    model_fault: str | None = None

    @property
    def failure(self) -> str | None:
        if not self.pages:
            return f"{self.url} was not read: {self.unread[self.url]}."
        return self.model_fault


@dataclass(frozen=True)
class Draft:
    summaries: list[Summary]
    pages: list[PageSummary]
    report: Report | None = None
    polish_fault: str | None = None

    @property
    def failures(self) -> list[str]:
        causes = [*(summary.failure for summary in self.summaries), self.polish_fault]
        return list(dict.fromkeys(filter(None, causes)))
