"""Reads new animals' own pages, for the description and a larger photo. A failure holds no card back."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from seekcat.domain.animals import Profile
from seekcat.errors import SeekcatError
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.crawl import crawl
from seekcat.net.robots import RobotsPolicy
from seekcat.sources import PLATFORMS
from seekcat.sources.base import Source
from seekcat.store import cats
from seekcat.store.cats import ShelterCat
from seekcat.watch import Watch

TIMEOUT = 5
BUDGET = 15
"""Seconds for all the profiles of a run."""
Job = list[tuple[Source, ShelterCat]]


def read_profiles(watch: Watch, wanted: Iterable[ShelterCat]) -> None:
    by_host: dict[str, Job] = defaultdict(list)
    for cat in dict.fromkeys(wanted):
        animal = cat.animal
        sources = [source for source in PLATFORMS.values() if source.has_profile(animal.profile_url or "")]
        if sources and not animal.description and not watch.offline:
            by_host[watch.shelters[cat.shelter_id].host].append((sources[0], cat))
    work = partial(_read, deadline=time.monotonic() + BUDGET)
    for profiles in crawl(by_host.items(), work, delay=watch.settings.fetch.host_delay, timeout=TIMEOUT):
        with watch.store.writing() as db:
            for cat, profile in profiles.items():
                cats.keep_profile(db, cat, profile)


def _read(client: Client, job: Job, deadline: float) -> dict[ShelterCat, Profile]:
    visitor, profiles = RobotsPolicy(client), {}
    for done, (source, cat) in enumerate(job):
        animal = cat.animal
        if time.monotonic() > deadline:
            log.info("No time is left for %d more profiles. Their cards go without.", len(job) - done)
            break
        try:
            profiles[cat] = source.profile(visitor.page(str(animal.profile_url)))
        except SeekcatError as error:
            log.info("%s's card goes without the profile: %s.", animal.name, error)
        except Exception:
            log.exception("The parser failed on %s's profile. The card goes without.", animal.name)
    return profiles
