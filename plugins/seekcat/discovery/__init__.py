"""Works out, with no model, how to read the address that a user pasted. Later checks need none of this."""

import re
from typing import Any, NamedTuple

from seekcat.discovery import columns, embeds, structure
from seekcat.domain.animals import Listing
from seekcat.errors import FetchError, ParseError
from seekcat.net.client import Client, Page
from seekcat.net.robots import RobotsPolicy
from seekcat.settings import Shelter, validate
from seekcat.sources import PLATFORMS, markup, read_listing, records, source_for
from seekcat.sources.download import data_address, first_answer, with_later_pages

MAX_EMBEDS = 6
_ALL_ADOPTED = "Every card is marked as adopted. If a browser shows otherwise, set selectors.status."
_CLOSED = {
    r"petfinder\.com": "Petfinder",
    r"adoptapet\.com": "Adopt-a-Pet",
    r"adopets\.com": "Adopets",
    r"petharbor\.com": "PetHarbor",
}


class Found(NamedTuple):
    shelter: Shelter
    listing: Listing
    caution: str | None = None


def discover(client: Client, shelter: Shelter, *, profiles: bool = False) -> list[Found]:
    """One for each list that the address leads to. With `profiles`, one animal's own page will do."""
    if platform := _closed_platform(shelter.host):
        raise ParseError(f"Seekcat does not read {platform}. Use the list on the shelter's own site, if it has one")
    shelter = _changed(shelter, url=data_address(shelter))
    page = first_answer(client, shelter, {}).page
    assert page, "only a conditional request can come back without a page"
    fault = None
    try:
        if source_for(shelter, page):
            return [_read(client, shelter, page)]
    except ParseError as error:
        if source_for(shelter):
            raise
        fault = error  # A page that only embeds a platform can carry its signs.
    if not records.is_json(page) and (
        animal := next(filter(None, (s.portrait(page) for s in PLATFORMS.values())), None)
    ):
        if not profiles:
            raise ParseError(f"this is {animal.name}'s own page. Use the page that lists all the animals")
        return [Found(shelter, Listing((animal,)))]
    if found := _on_unknown_page(client, shelter, page):
        return found
    raise fault or ParseError(_why_nothing(shelter, page))


def _on_unknown_page(client: Client, shelter: Shelter, page: Page) -> list[Found]:
    if not _is_html(page):
        feed, caution = columns.propose(page)
        return [_read(client, _changed(shelter, feed=feed, browser=False), page, caution)]
    if addresses := embeds.of_platforms(page):
        return _embedded(client, shelter, addresses, must_work=True)
    if found := _by_structure(client, shelter, page):
        return [found]
    # A link is weaker evidence than cards: it may lead to the lost and found.
    return _embedded(client, shelter, embeds.others(page), must_work=False)[:1]


def _by_structure(client: Client, shelter: Shelter, page: Page) -> Found | None:
    if not (proposal := structure.propose(page)):
        return None
    found = _read(client, _changed(shelter, selectors=proposal.selectors), page, proposal.caution)
    return found if found.listing.animals else found._replace(caution=_ALL_ADOPTED)


def _embedded(client: Client, outer: Shelter, addresses: list[str], *, must_work: bool) -> list[Found]:
    found, faults, visitor = [], [], RobotsPolicy(client)
    for address in addresses[:MAX_EMBEDS]:
        shelter = _changed(outer, url=address, name=outer.name or markup.host(outer.url), browser=False)
        shelter = _changed(shelter, url=data_address(shelter))
        try:
            page = visitor.page(shelter.url)
            read = _read if source_for(shelter, page) else _by_structure
            found.append(read(client, shelter, page))
        except (FetchError, ParseError) as error:
            faults.append(f"{shelter.url}: {error}")
    lists = [one for one in found if one]
    if must_work and faults:
        if not lists:
            raise ParseError(f"the page embeds {faults[0]}")
        lists = [one._replace(caution=f"The page also embeds {faults[0]}.") for one in lists[:1]] + lists[1:]
    if len(addresses) > MAX_EMBEDS and must_work:
        lists[-1] = lists[-1]._replace(caution=f"Only the first {MAX_EMBEDS} of {len(addresses)} lists were read.")
    # A list of dogs alone is left out, and an empty one is kept.
    wanted = [one for one in lists if not one.listing.animals or any(map(outer.watches, one.listing.animals))]
    return wanted or lists


def _read(client: Client, shelter: Shelter, first: Page, caution: str | None = None) -> Found:
    try:
        return Found(shelter, read_listing(shelter, with_later_pages(client, shelter, first)), caution)
    except (FetchError, ParseError) as error:
        # The paging was our own guess, so the first page is still worth having.
        if shelter.selectors:
            shelter = _changed(shelter, selectors=shelter.selectors.model_dump() | {"first_page_only": True})
        elif shelter.feed:
            shelter = _changed(shelter, feed=shelter.feed.model_dump(exclude={"next_page", "page_parameter", "pages"}))
        else:
            raise
        caution = f"Only the first page is read, so animals on later pages would be missed. The cause: {error}."
        return Found(shelter, read_listing(shelter, [first]), caution)


def _changed(shelter: Shelter, **changes: Any) -> Shelter:
    return validate(Shelter, shelter.model_dump(exclude_defaults=True) | changes, "The proposed settings")


def _is_html(page: Page) -> bool:
    return not records.is_json(page) and bool(re.search(r"(?m)^\s*<[!a-zA-Z]", markup.text_of(page).lstrip()[:1_000]))


def _closed_platform(text: str) -> str | None:
    return next((name for sign, name in _CLOSED.items() if re.search(rf"\b{sign}", text)), None)


def _why_nothing(shelter: Shelter, page: Page) -> str:
    soup, what = markup.soup(page), f"{markup.describe(page)} has no repeated animal cards"
    widgets = " ".join(str(tag.get("src")) for tag in soup.select("iframe[src], script[src]"))
    if platform := _closed_platform(widgets):
        return f"{what}. It embeds {platform}, which Seekcat does not read. Ask the shelter for another list or a feed"
    if "rescuegroups.org" in widgets:
        return f"{what}. It embeds RescueGroups, whose API needs your own key: see docs/platforms.md"
    advice = ["check that this is the page that lists the animals, and that it has some now"]
    if not shelter.browser and soup.find("script"):
        advice.append("if scripts draw them, try `seekcat add --browser URL`")
    if feed := soup.select_one("link[type$='rss+xml'], link[type$='atom+xml']"):
        advice.append(f"try its feed, {markup.absolute(page.url, str(feed.get('href')))}")
    return f"{what}. Next: {'; '.join(advice)}; or write selectors, as in docs/platforms.md"
