"""Sets a brief in HTML. What a page or a model wrote may choose a list or a table, and nothing more."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime

from babel import UnknownLocaleError
from babel.dates import format_date
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from seekcat.briefs.order import Order
from seekcat.briefs.reading import site_of
from seekcat.briefs.summaries import Draft
from seekcat.delivery.rendering import Renderer
from seekcat.domain.redaction import redact
from seekcat.domain.text import count, some
from seekcat.watch import Watch

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable(["image", "code"])
_EMPTY_HEAD = re.compile(r"<thead>\n<tr>\n(?:<th></th>\n)+</tr>\n</thead>")
_BOLD = re.compile(r"\*\*([^*\n]+?)([\u3002\uff01\uff0c\uff1a\uff1f]?)\*\*")
_FENCED = re.compile(r"(?s)\A```(?:markdown|md)?\n(.*)\n```\Z")


def lay_out(watch: Watch, order: Order, draft: Draft) -> str:
    report, pages = draft.report, draft.pages
    known = {url for page in pages for url in (_MARKDOWN.normalizeLink(redact(page.url)), *page.links)}
    parts = [(part.heading, part.text) for part in report.sections] if report else [(p.title, p.text) for p in pages]
    title = report.title if report else pages[0].title
    by_model = any(page.by_model for page in pages)
    language = order.language if by_model else "en"
    unread = {url: cause for summary in draft.summaries for url, cause in summary.unread.items()}
    values = {
        "title": title,
        "language": language,
        "date": _date(watch.settings.local_time(watch.clock.now()), language),
        "sites": some(list(dict.fromkeys(site_of(page.url) for page in pages)), 3),
        "focus": order.focus if by_model else "",
        "remarks": list(_remarks(draft, len(unread))),
        "key_points_heading": report.key_points_heading if report else "",
        "key_points": [_html(point, known) for point in report.key_points] if report else [],
        "sections": [{"heading": heading, "html": _html(text, known, heading)} for heading, text in parts],
        "sources_heading": report.sources_heading if report else "Sources",
        "sources": [{"title": page.title, "url": redact(page.url)} for page in pages],
        "unread": [{"url": redact(url), "cause": cause} for url, cause in unread.items()],
        "by_model": by_model,
    }
    return Renderer(watch.project).render_file(watch.project.template("brief.html.j2"), values)


def links_in(text: str) -> list[str]:
    urls = (str(link.attrs["href"]) for link in _links(_MARKDOWN.parse(text)))
    return [url for url in dict.fromkeys(urls) if url.startswith(("http://", "https://", "mailto:", "tel:"))]


def _remarks(draft: Draft, unread: int) -> Iterator[str]:
    plain = [page.title for page in draft.pages if not page.by_model]
    if fault := next((summary.model_fault for summary in draft.summaries if summary.model_fault), None):
        yield f"The model gave no summary of {some(plain)}, so this holds the extracted text. {fault}"
    elif plain:
        yield "No model is configured, so this is the text extracted from the pages, not a summary."
    if draft.polish_fault:
        yield draft.polish_fault
    if unread:
        yield f"{count(unread, 'page')} could not be read. The reasons follow the sources."


def _html(text: str, known: Collection[str], under: str = "") -> Markup:
    # Markdown ends no bold text between a sign and a letter, and Chinese puts no space there.
    tokens = _MARKDOWN.parse(_BOLD.sub(r"**\1**\2", _FENCED.sub(r"\1", text.strip())))
    if tokens and tokens[0].type == "heading_open" and tokens[1].content.casefold() == under.casefold():
        del tokens[:3]
    for link in _links(tokens):
        link.attrs = {"href": link.attrs["href"]} if link.attrs["href"] in known else {}
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(levels.index(token.tag) + 3, 6)}"  # Below the section's own.
    return Markup(_EMPTY_HEAD.sub("", _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})))


def _links(tokens: list[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or () if child.type == "link_open")


def _date(moment: datetime, language: str) -> str:
    try:
        return format_date(moment, "long", language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):  # A language may be given by name.
        return moment.date().isoformat()
