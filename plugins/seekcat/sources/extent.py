"""Weighs the evidence that a listing's pages are not the whole list."""

from collections.abc import Collection, Sequence

from seekcat.domain import lazy_re
from seekcat.domain.animals import Animal
from seekcat.domain.coverage import Coverage, Gap
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import markup, pager, totals
from seekcat.sources.base import Source

_END_TAG = lazy_re.compile(r"(?i)</(html|body)\s*>")
_SEVERAL_NAMES = lazy_re.compile(r"(?i)[&+]| (?:and|und|et|y) ")
_UNLESS_WHOLE = "If nothing is missing, set assume_complete: true."
_FIRST_PAGE_ONLY = Gap("It has later pages. To read them, remove first_page_only from its settings.", is_chosen=True)


def coverage_of(
    shelter: Shelter, source: Source, pages: Sequence[Page], animals: Collection[Animal], unreadable: int
) -> Coverage:
    """Judges a listing by all its distinct cards, the adopted among them."""
    if shelter.assume_complete:
        return Coverage()
    if source.shows_latest_only:
        return Coverage(pages[-1].gap, posts=tuple(animal.id for animal in animals))
    held = len(animals) + unreadable + sum(map(source.passed_over, pages))
    gap = pages[-1].gap or _gap_in_figures(shelter, source, pages, held)
    if not shelter.is_own_page:
        return Coverage(gap)
    return Coverage(gap or _gap_on_page(shelter, source, pages, animals, held), _has_end_tag(pages))


def _gap_in_figures(shelter: Shelter, source: Source, pages: Sequence[Page], held: int) -> Gap | None:
    last = pages[-1]
    total = source.total(last) or last.total or source.total(pages[0]) or pages[0].total
    if total:
        return _short_of(total, held, shelter, pages) if held < total else None
    page_count = source.page_count(last) or last.page_count or 0
    if len(pages) < page_count:
        return _gap(f"It states {page_count:,} pages, but {len(pages)} could be read.", shelter, pages)
    if source.says_more(pages):
        return _gap("It says that more animals follow, or fills its limit.", shelter, pages)
    return None


def _gap_on_page(
    shelter: Shelter, source: Source, pages: Sequence[Page], animals: Collection[Animal], held: int
) -> Gap | None:
    root = source.outside_cards(pages[-1])
    stated = totals.statements_in(root, held)
    if not stated.totals and len(pages) > 1:  # Some sites count on the first page alone.
        stated = stated._replace(totals=totals.statements_in(source.outside_cards(pages[0]), held).totals)
    total = stated.total_beyond(held)
    if total:
        companions = sum(len(_SEVERAL_NAMES.findall(animal.name)) for animal in animals)
        notices = len(shelter.selectors.skip) if shelter.selectors else 0
        is_explained = total <= held + companions + notices
        return None if is_explained else _short_of(total, held, shelter, pages)
    if held in stated.totals or source.total(pages[-1]):
        return None
    if shelter.first_page_only:
        return (
            _FIRST_PAGE_ONLY
            if stated.has_later_pages or pager.next_link(source.outside_cards(pages[0]), pages[0])
            else None
        )
    if stated.has_later_pages or (len(pages) == 1 and pager.numbers_a_next_page(root, pages[0])):
        return _gap("It states more pages than could be read.", shelter, pages)
    if len(pages) == 1 and not shelter.browser and (button := pager.scripted_button(root)):
        return _gap(f'It has a button, "{button}", that only a browser can press.', shelter, pages)
    return None


def _short_of(total: int, held: int, shelter: Shelter, pages: Sequence[Page]) -> Gap:
    return _gap(f"It states {total:,} animals, but its pages hold {held:,}.", shelter, pages)


def _gap(evidence: str, shelter: Shelter, pages: Sequence[Page]) -> Gap:
    # A list that changes between two of its pages can come out one short.
    return Gap(f"{evidence} {_remedy(shelter)} {_UNLESS_WHOLE}", may_pass=len(pages) > 1)


def _remedy(shelter: Shelter) -> str:
    if shelter.first_page_only:
        return "Remove first_page_only from its settings, or use an address that shows them all."
    if shelter.selectors and not shelter.browser:
        return (
            "If scripts load the rest, set browser: true (--browser for `seekcat add`). "
            "Or else set selectors.next_page, or use an address that shows them all."
        )
    if shelter.selectors:
        return "Check selectors.card, set selectors.next_page, or use an address that shows them all."
    if shelter.is_own_page:
        return "Use an address that shows them all, or add the page again with `seekcat add --browser`."
    if shelter.feed:
        return "Set feed.page_parameter, feed.offset_parameter or feed.next_page, or ask for more rows in the address."
    return "Compare `seekcat try` with the shelter's own page, and check the address."


def _has_end_tag(pages: Sequence[Page]) -> bool:
    """Whether each page is closed. A later one that was never opened is a fragment, and needs no end."""
    for page in pages:
        text = markup.text_of(page)
        is_document = page is pages[0] or "<html" in text[:2_000].lower()
        if is_document and not _END_TAG.search(text, len(text) // 4):
            return False
    return True
