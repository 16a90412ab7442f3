"""Sets a brief in HTML. What a page or a model wrote may choose a list or a table, and nothing more."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

from babel import UnknownLocaleError
from babel.dates import format_date
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from seekcat.briefs.request import BriefRequest
from seekcat.briefs.results import Draft, PageSummary, Report
from seekcat.delivery.rendering import Renderer
from seekcat.domain.redaction import redact
from seekcat.domain.text import count, some
from seekcat.sources import markup
from seekcat.watch import Watch

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable(["image", "code"])
_EMPTY_HEAD = re.compile(r"<thead>\n<tr>\n(?:<th></th>\n)+</tr>\n</thead>")
_BOLD = re.compile(r"\*\*([^*\n]+?)([\u3002\uff01\uff0c\uff1a\uff1f]?)\*\*")
_FENCED = re.compile(r"(?s)\A```(?:markdown|md)?\n(.*)\n```\Z")


def lay_out(watch: Watch, request: BriefRequest, draft: Draft) -> str:
    """Fill in the brief's template."""
    by_model = any(page.by_model for page in draft.pages)
    # Only a model writes in the language asked for, or heeds the focus.
    language = request.language if by_model else "en"
    focus = request.focus if by_model else ""
    unread: dict[str, str] = {}
    for summary in draft.summaries:
        unread.update(summary.unread)
    sites = dict.fromkeys(markup.host(page.url) for page in draft.pages)
    values = {
        "language": language,
        "date": _format_date(watch.settings.local_time(watch.clock.now()), language),
        "sites": some(list(sites), 3),
        "focus": focus,
        "remarks": _remarks(draft, len(unread)),
        "sources": [{"title": page.title, "url": redact(page.url)} for page in draft.pages],
        "unread": [{"url": redact(url), "cause": cause} for url, cause in unread.items()],
        "by_model": by_model,
    }
    allowed_links = _allowed_links(draft.pages)
    if draft.report:
        values.update(_polished_content(draft.report, allowed_links))
    else:
        values.update(_content_by_page(draft.pages, allowed_links))
    return Renderer(watch.project).render_file(watch.project.template("brief.html.j2"), values)


def links_in(text: str) -> list[str]:
    """List the addresses that a Markdown text links to, if they are of a kind that may be clickable."""
    urls = []
    for link in _link_tokens(_MARKDOWN.parse(text)):
        url = str(link.attrs["href"])
        if url.startswith(("http://", "https://", "mailto:", "tel:")):
            urls.append(url)
    return list(dict.fromkeys(urls))


def _allowed_links(pages: list[PageSummary]) -> set[str]:
    urls = set()
    for page in pages:
        urls.add(_MARKDOWN.normalizeLink(redact(page.url)))
        urls.update(page.links)
    return urls


def _polished_content(report: Report, allowed_links: Collection[str]) -> dict[str, Any]:
    return {
        "title": report.title,
        "key_points_heading": report.key_points_heading,
        "key_points": [_to_html(point, allowed_links) for point in report.key_points],
        "sections": [_section(section.heading, section.text, allowed_links) for section in report.sections],
        "sources_heading": report.sources_heading,
    }


def _content_by_page(pages: list[PageSummary], allowed_links: Collection[str]) -> dict[str, Any]:
    return {
        "title": pages[0].title,
        "key_points_heading": "",
        "key_points": [],
        "sections": [_section(page.title, page.text, allowed_links) for page in pages],
        "sources_heading": "Sources",
    }


def _section(heading: str, text: str, allowed_links: Collection[str]) -> dict[str, str]:
    return {"heading": heading, "html": _to_html(text, allowed_links, heading)}


def _remarks(draft: Draft, unread_pages: int) -> list[str]:
    """Tell the reader what the brief lacks."""
    remarks = []
    unsummarised = [page.title for page in draft.pages if not page.by_model]
    faults = [summary.model_fault for summary in draft.summaries if summary.model_fault]
    if faults:
        remarks.append(
            f"The model gave no summary of {some(unsummarised)}, so this holds the extracted text. {faults[0]}"
        )
    elif unsummarised:
        remarks.append("No model is configured, so this is the text extracted from the pages, not a summary.")
    if draft.polish_fault:
        remarks.append(draft.polish_fault)
    if unread_pages:
        remarks.append(f"{count(unread_pages, 'page')} could not be read. The reasons follow the sources.")
    return remarks


def _to_html(text: str, allowed_links: Collection[str], heading: str = "") -> Markup:
    """Render Markdown that is to stand under `heading`. Other links than the allowed ones lose their address."""
    text = _FENCED.sub(r"\1", text.strip())
    # Markdown ends no bold text between punctuation and a letter, and Chinese puts no space there.
    text = _BOLD.sub(r"**\1**\2", text)
    tokens = _MARKDOWN.parse(text)
    if tokens and tokens[0].type == "heading_open" and tokens[1].content.casefold() == heading.casefold():
        del tokens[:3]  # The repeated heading's opening, text and closing.
    for link in _link_tokens(tokens):
        url = link.attrs["href"]
        link.attrs = {}
        if url in allowed_links:
            link.attrs["href"] = url
    _demote_headings(tokens)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Markup(_EMPTY_HEAD.sub("", html))


def _demote_headings(tokens: list[Token]) -> None:
    """Renumber the headings from h3 down, so that they rank below their section's."""
    tags_in_use = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.type.startswith("heading_"):
            level = 3 + tags_in_use.index(token.tag)
            token.tag = f"h{min(level, 6)}"


def _link_tokens(tokens: list[Token]) -> list[Token]:
    links = []
    for token in tokens:
        for child in token.children or ():
            if child.type == "link_open":
                links.append(child)
    return links


def _format_date(moment: datetime, language: str) -> str:
    try:
        return format_date(moment, "long", language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):  # A language may be given by name.
        return moment.date().isoformat()
