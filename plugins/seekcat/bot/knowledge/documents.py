"""Reads files and pages, and cuts them into passages."""

import copy
import io
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from seekcat.domain.text import one_line
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.sources import markup

SUFFIXES = {
    ".md": "text/plain",
    ".txt": "text/plain",
    ".html": "text/html",
    ".htm": "text/html",
    ".pdf": "application/pdf",
}
PASSAGE_LENGTH = 700
MAX_PDF_PAGES = 300
_BLOCKS = ["p", "div", "table", "ul", "ol", "section", "details", "dt"]


class Passage(NamedTuple):
    source: str
    text: str


def passages(source: str, page: Page) -> Iterator[Passage]:
    """Each passage starts with its heading, so that it makes sense alone."""
    for heading, lines in _sections(_text(page)):
        pieces = [piece for line in lines for piece in textwrap.wrap(line, PASSAGE_LENGTH) or [""]]
        held: list[str] = []
        for piece in pieces:
            size = sum(map(len, held))
            if size + len(piece) > PASSAGE_LENGTH or (not piece and size > PASSAGE_LENGTH / 2):
                yield Passage(source, "\n".join(filter(None, [heading, *held])))
                held = []
            held.append(piece)
        if any(held):
            yield Passage(source, "\n".join(filter(None, [heading, *held])))


def _sections(text: str) -> Iterator[tuple[str, list[str]]]:
    """A heading is marked as in Markdown, or is a question on a line of its own."""
    heading, lines = "", list[str]()
    for line in map(one_line, text.splitlines()):
        is_rule = bool(re.fullmatch(r"[-=*_ ]+", line))
        if is_rule or line.startswith("#") or (line.endswith(("?", "\uff1f")) and len(line) < 150):
            if any(lines):
                yield heading, lines
            elif heading and not is_rule and not line.startswith("#"):
                line = f"{heading}: {line}"
            heading, lines = "" if is_rule and any(lines) else heading if is_rule else line.lstrip("# ")[:300], []
        else:
            lines.append(line)
    yield heading, lines


def _text(page: Page) -> str:
    if "pdf" in page.content_type:
        return _pdf_text(page.body)
    if "html" not in page.content_type:
        return markup.text_of(page).removeprefix("\ufeff")
    soup = copy.copy(markup.soup(page))
    for tag in soup(["script", "style", "nav", "head", "noscript"]):
        tag.decompose()
    for string in soup.find_all(string=True):
        string.replace_with(type(string)(re.sub(r"\s+", " ", string)))
    for tag in soup(["h1", "h2", "h3", "h4", "summary", "br", "li", "tr", "td", "th", *_BLOCKS]):
        is_heading = tag.name.startswith(("h", "summary"))
        tag.insert_before("\n# " if is_heading else " " if tag.name in ("td", "th") else "\n")
        tag.insert_after("\n" if is_heading or tag.name in _BLOCKS else "")
    return soup.get_text()


def _pdf_text(body: bytes) -> str:
    try:
        from pypdf import PdfReader
    except ImportError:
        raise ParseError("reading PDF needs the pdf extra: pip install pypdf") from None
    try:
        pages = PdfReader(io.BytesIO(body)).pages
        if len(pages) <= MAX_PDF_PAGES:
            return "\n\n".join(page.extract_text() for page in pages)
    except Exception as error:  # pypdf lets many kinds through.
        raise ParseError(f"it is not a readable PDF ({error})") from None
    raise ParseError(f"it has more than {MAX_PDF_PAGES} pages. Keep only those that adopters need")
