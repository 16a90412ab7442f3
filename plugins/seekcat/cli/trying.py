"""`seekcat try`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from seekcat import logs
from seekcat.discovery import Found, discover
from seekcat.domain.animals import Listing
from seekcat.domain.text import clip, count
from seekcat.errors import FetchError, ParseError, SeekcatError, SettingsError
from seekcat.logs import log
from seekcat.net.client import Client, Pace
from seekcat.settings import Shelter, load_settings, validate
from seekcat.settings.project import Project
from seekcat.settings.schema import Fetch
from seekcat.sources import read_listing
from seekcat.sources.download import download


def read_now(client: Client, shelter: Shelter) -> Listing:
    """The animals that the shelter's settings select."""
    with _naming(shelter):
        return combined([Found(shelter, read_listing(shelter, download(client, shelter, {}).pages or []))])


def look_at(shelter: Shelter, options: Fetch, *, profiles: bool = False) -> list[Found]:
    """Works out how to read an address. `try`, `add` and `init` all see it this way."""
    with _naming(shelter), _client(shelter, options) as client:
        found = discover(client, shelter, profiles=profiles)
    for one in found:
        if one.caution:
            log.warning("%s", one.caution)
    return found


def combined(found: list[Found]) -> Listing:
    animals = {a: a for one in found for a in one.listing.animals if one.shelter.watches(a)}
    return Listing(tuple(animals.values()), sum(one.listing.unreadable for one in found))


@contextmanager
def _naming(shelter: Shelter) -> Iterator[None]:
    try:
        yield
    except (FetchError, ParseError) as error:
        raise SeekcatError(f"{shelter.label}: {error}.") from None


def _client(shelter: Shelter, options: Fetch) -> Client:
    return Client(shelter.host, options.timeout, Pace(options.host_delay))


def fetch_options(project: Project) -> Fetch:
    """An address can be tried with no settings file, or with one that is being mended."""
    try:
        return load_settings(project.settings_file).fetch
    except SettingsError:
        return Fetch()


def show(project: Project, url_or_name: str, *, as_json: bool, browser: bool = False) -> None:
    project.load_env_file()
    if "//" in url_or_name:
        shelter = validate(Shelter, {"url": url_or_name, "species": "any", "browser": browser}, "")
        listing = combined(look_at(shelter, fetch_options(project), profiles=True))
    else:
        settings = load_settings(project.settings_file)
        shelter = settings.shelters_called([url_or_name])[0]
        with _client(shelter, settings.fetch) as client:
            listing = read_now(client, shelter)
    if as_json:
        print(
            json.dumps(
                list(map(msgspec.structs.asdict, listing.animals)),
                indent=1,
                ensure_ascii=sys.stdout.encoding.lower() != "utf-8",
            )
        )
    else:
        tabulate(listing)


def tabulate(listing: Listing) -> None:
    rows = [
        [
            clip(a.id, 30),
            clip(a.name, 30),
            a.species,
            a.sex,
            clip(a.age or "", 30),
            clip(a.breed or "", 30),
            "yes" if a.photo_url else None,
            "reserved" if a.reserved else None,
        ]
        for a in listing.animals
    ]
    logs.table(["Id", "Name", "Species", "Sex", "Age", "Breed", "Photo", "Status"], rows)
    unreadable = f", and {count(listing.unreadable, 'card')} with no id" if listing.unreadable else ""
    log.info("%s%s.", count(len(rows), "animal"), unreadable)
