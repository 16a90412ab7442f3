"""What every platform provides. Only `cards` is required, and nothing here may read the clock or the network."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from seekcat.domain.animals import Animal, Profile
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources.markup import describe


class Source(ABC):
    trusted_ids = True
    """The platform gives each animal an id of its own, for good. A link or a row number is no such id."""

    def knows(self, url: str) -> bool:
        """Whether the address alone shows that it is a listing of this platform."""
        return False

    def recognises(self, page: Page) -> bool:
        return False

    def data_address(self, shelter: Shelter) -> str:
        """What to request, where the address that people see holds no animals."""
        return shelter.url

    def headers(self) -> dict[str, str]:
        """Credentials. They go to the configured host alone."""
        return {}

    @abstractmethod
    def cards(self, page: Page) -> Iterator[Animal | None]:
        """Each animal, or None for a card with no id. Raises ParseError unless the page is a whole listing."""

    def is_animal(self, card: Animal) -> bool:
        return True

    def gist(self, page: Page) -> bytes | None:
        """The part of a page that decides its listing, if that can be told without parsing it."""
        return None

    def next_page(self, page: Page) -> str | None:
        return None

    def total(self, page: Page) -> int | None:
        """How many cards all the pages hold, if the page says."""
        return None

    def has_profile(self, url: str) -> bool:
        return False

    def portrait(self, page: Page) -> Animal | None:
        """The animal, if this is one animal's own page."""
        return None

    def profile(self, page: Page) -> Profile:
        if (animal := self.portrait(page)) is None:
            raise ParseError(f"{describe(page)} is not an animal's profile")
        stated = {fact: getattr(animal, fact) for fact in Profile.__struct_fields__}
        stated["photos"] = animal.photos or tuple(filter(None, [animal.photo_url]))
        return Profile(**stated)
