"""What the steps of a brief hand on."""

from dataclasses import dataclass

from msgspec import Struct
from pydantic import BaseModel, Field


class PageSummary(Struct, frozen=True):
    url: str
    title: str
    text: str
    """Markdown."""
    by_model: bool
    """Otherwise it is the page's own text."""
    links: list[str]
    """The addresses that the page's own text links to. A model may link to no other."""


class SiteSummary(Struct, frozen=True):
    """What became of one given address and the pages that it led to."""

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


class ReportSection(BaseModel):
    heading: str
    text: str = Field(min_length=1, description="Markdown: short paragraphs, lists and tables.")


# The model fills this in, so it reads the name, the docstring and the descriptions. Code adds the sources.
class Report(BaseModel):
    """The finished brief."""

    title: str = Field(min_length=1)
    key_points: list[str] = Field(description="The three to six facts that matter most, a sentence each.")
    sections: list[ReportSection] = Field(min_length=1)
    key_points_heading: str = Field("Key points", description="These words in the report's language.")
    sources_heading: str = Field("Sources", description="This word in the report's language.")


@dataclass(frozen=True)
class Draft:
    """Everything that goes into the PDF."""

    summaries: list[SiteSummary]
    pages: list[PageSummary]
    """Each page once, though several addresses may have led to it."""
    report: Report | None = None
    polish_fault: str | None = None

    @property
    def failures(self) -> list[str]:
        failures = []
        for summary in self.summaries:
            if summary.failure and summary.failure not in failures:
                failures.append(summary.failure)
        if self.polish_fault:
            failures.append(self.polish_fault)
        return failures


@dataclass(frozen=True)
class Brief:
    pdf: bytes
    pages_read: int
    failures: list[str]
    """What the PDF lacks, and why."""
