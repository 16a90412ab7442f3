"""Picks an animal's photos from its own page."""

import re
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

from seekcat.domain import lazy_re
from seekcat.domain.animals import Animal
from seekcat.sources import markup
from seekcat.sources.elements import attribute, class_and_id, element_text
from seekcat.sources.page_clutter import IMAGE_FILE, PICTURES
from seekcat.sources.photos import DECORATION, is_smaller_than, photo_address

if TYPE_CHECKING:
    from bs4 import Tag

_NO_PHOTO = lazy_re.compile(r"(?i)logo|banner|avatar|sponsor|donat|paypal|emoji|spinner|qr-?code|/themes?/|\.gif\b")
# What sites add to a file's name for each size of it.
_SIZE = lazy_re.compile(r"(?i)[-_](\d+x\d+|thumb(nail)?|tn|small|medium|large|sm|med|lg|full|scaled)\b|^(thumb|tn)[-_]")
_COMMON_STEM = lazy_re.compile(r"(image|img|photo|original|main)?[-_]?\d{0,2}")
_MAX_CARD_DEPTH = 4
_MIN_PIXELS = 100


class _Photo(NamedTuple):
    url: str
    caption: str


def find(region: "Tag", name: re.Pattern[str], animal: Animal, base: str) -> list[str]:
    """Returns the photos, the main one first. That stays the listing's, unless another is surely of this animal."""
    photos: dict[str, _Photo] = {}
    for element in region.select(PICTURES):
        photo = _photo(element, base)
        if photo and not _is_anothers(element, name):
            photos.setdefault(_picture(photo.url), photo)
    if not photos:
        return []
    urls = [photo.url for photo in photos.values()]
    same = photos.get(_picture(animal.photo_url)) if animal.photo_url else None
    if same:
        return [same.url, *urls]
    for photo in photos.values():
        if name.search(f"{photo.caption} {_picture(photo.url)}"):
            return [photo.url, *urls]
    return [animal.photo_url, *urls] if animal.photo_url else urls


def _photo(element: "Tag", base: str) -> _Photo | None:
    address = photo_address(element)
    caption = attribute(element, "alt")
    described = f"{address} {class_and_id(element)} {caption}"
    if not address or DECORATION.search(described) or _NO_PHOTO.search(described):
        return None
    link = element.find_parent("a", href=lambda href: bool(IMAGE_FILE.search(href or "")))
    if link:  # It leads to the full size.
        address = attribute(link, "href")
    elif is_smaller_than(element, _MIN_PIXELS):
        return None
    url = markup.absolute(base, address)
    return _Photo(url, caption) if url and urlsplit(url).path.strip("/") else None


def _is_anothers(image: "Tag", name: re.Pattern[str]) -> bool:
    """Whether a picture is one of a row in which each has its own words, and its words lack the animal's name."""
    for card in list(image.parents)[:_MAX_CARD_DEPTH]:
        text = element_text(card)
        if text:
            return not name.search(f"{text} {attribute(image, 'alt')}") and _is_one_of_a_row(card)
    return False


def _is_one_of_a_row(card: "Tag") -> bool:
    for other in [*card.find_previous_siblings(card.name, limit=1), *card.find_next_siblings(card.name, limit=1)]:
        if attribute(other, "class") == attribute(card, "class") and other.img and element_text(other):
            return True
    return False


def _picture(url: str) -> str:
    """Returns what all sizes of one picture share."""
    parts = urlsplit(url)
    if not IMAGE_FILE.search(parts.path):
        return f"{parts.path}?{parts.query}"
    file_name = unquote(parts.path).rpartition("/")[2]
    stem = _SIZE.sub("", file_name.rpartition(".")[0]).lower()
    # A name such as 1.jpg tells pictures apart only with its folder.
    return parts.path if _COMMON_STEM.fullmatch(stem) else stem
