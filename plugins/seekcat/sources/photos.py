"""Tells an animal's photo from the other pictures on a page or in a feed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from seekcat.domain import lazy_re
from seekcat.domain.animals import Animal
from seekcat.sources import markup
from seekcat.sources.cards import extract
from seekcat.sources.elements import Element, attribute, attribute_names

# Pages that load photos late keep a stand-in in `src`, so their own attributes come first.
PHOTO_ATTRIBUTES = (
    *("data-src", "data-lazy-src", "data-lazy", "data-lazyload", "data-original", "data-image", "data-thumbnail"),
    *("data-bg", "data-background-image", "data-bg-image", "data-background", "data-img", "nitro-lazy-src"),
    *("src", "data-srcset", "data-lazy-srcset", "data-bgset", "srcset", "style"),
)
DECORATION = lazy_re.compile(
    r"(?i)(?<![a-z])(icons?|logo|spacer|blank|pixel|arrow|button|badge|ribbon|heart)(?![a-z])|\.svg"
)
_STAND_IN_FILE = lazy_re.compile(
    r"(?i)(ajax-)?(wait|load(ing|er)|lazy(-?load)?|spinner|transparent|trans|clear|empty|dummy|1x1|px|gr[ae]y)"
    r"\.(gif|png)($|\?)"
)
_EMOJI_OR_COUNTER = lazy_re.compile(r"emoji|smil(ey|ies)/|wp-smiley|/(stats?|track(ing)?|counter)/|/count(er)?\.")
_LIKE_AN_ADDRESS = lazy_re.compile("[./?]")
_BACKGROUND = lazy_re.compile(r"url\(\s*['\"]?([^'\")]+)")
_MAX_ICON_PIXELS = 40
_MAX_PAIR = 2
_MAX_GROUP = 4
_MAX_LITTER = 8


def photo_address(element: Element) -> str:
    """Returns the address of the picture that an element shows, as the page writes it."""
    present = set(attribute_names(element))
    for name in filter(present.__contains__, PHOTO_ATTRIBUTES):
        address = attribute(element, name)
        if name == "style" or address.startswith("url("):
            address = extract(address, _BACKGROUND)
        if not _LIKE_AN_ADDRESS.search(address) or address.startswith(("data:", "{")):
            continue
        if name.endswith("set"):
            return address.split()[0].rstrip(",")
        if not _STAND_IN_FILE.match(_file_name(address)):
            return address
    return ""


def is_decoration(element: Element) -> bool:
    """Whether an element shows no picture, or only an icon, a logo, an emoji or a counter."""
    return _is_decoration(element, photo_address(element))


def addresses_in(images: Iterable[Element]) -> Iterator[str]:
    """Yields the addresses of those that are no decoration."""
    for image in images:
        address = photo_address(image)
        if not _is_decoration(image, address):
            yield address


def _is_decoration(element: Element, address: str) -> bool:
    if not address:
        return True
    marks = f"{address} {attribute(element, 'class')}".lower()
    if DECORATION.search(_file_name(address)) or _EMOJI_OR_COUNTER.search(marks):
        return True
    # A photo that is loaded late may have the size of its stand-in.
    return address == attribute(element, "src") and is_smaller_than(element, _MAX_ICON_PIXELS)


def is_smaller_than(element: Element, pixels: int) -> bool:
    sizes = [attribute(element, side).removesuffix("px") for side in ("width", "height")]
    return any(size.isdecimal() and len(size) < 4 and int(size) < pixels for size in sizes)


def in_markup(html: str) -> list[str]:
    """Returns the addresses of the photos in a piece of HTML, such as a feed's story."""
    if "<img" not in html.lower():
        return []
    return list(addresses_in(markup.parse(f"<div>{html}".encode(errors="replace")).iter("img")))


def _file_name(address: str) -> str:
    return address.rpartition("/")[2]


def without_default_photos(animals: Sequence[Animal]) -> list[Animal]:
    """Takes away a picture that so many animals share that it must be the site's stand-in for a missing one."""
    by_photo: dict[str, list[Animal]] = defaultdict(list)
    for animal in animals:
        if animal.photo_url:
            by_photo[animal.photo_url].append(animal)
    defaults = {photo for photo, sharing in by_photo.items() if not _may_share_a_photo(sharing)}
    return [_without(animal, defaults) if animal.photo_url in defaults else animal for animal in animals]


def _may_share_a_photo(animals: list[Animal]) -> bool:
    """Whether they may be a pair or a litter."""
    if len(animals) <= _MAX_PAIR:
        return True
    ages = {animal.birthday or animal.age for animal in animals}
    if ages == {None}:
        return len(animals) <= _MAX_GROUP
    return len(ages) == 1 and len(animals) <= _MAX_LITTER


def _without(animal: Animal, defaults: set[str]) -> Animal:
    own = tuple(photo for photo in animal.photos if photo not in defaults)
    return replace(animal, photo_url=next(iter(own), None), photos=own if len(own) > 1 else ())
