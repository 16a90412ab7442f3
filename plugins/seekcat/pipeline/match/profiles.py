"""Reads new animals' own pages, for the description and a larger photo. A failure holds no card back."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from seekcat.domain.animals import Animal, Profile
from seekcat.errors import SeekcatError
from seekcat.logs import log
from seekcat.net.client import Client
from seekcat.net.crawl import crawl
from seekcat.net.robots import RobotsPolicy
from seekcat.sources import PLATFORMS
from seekcat.sources.base import Source
from seekcat.store import animals
from seekcat.watch import Watch

TIMEOUT = 5
BUDGET = 15
"""Seconds for all the profiles of a run."""
Job = list[tuple[Source, Animal]]


def read_profiles(watch: Watch, wanted: Iterable[tuple[str, Animal]]) -> None:
    """Takes (configured host, animal) pairs."""
    by_host: dict[str, Job] = defaultdict(list)
    for host, animal in dict.fromkeys(wanted):
        sources = [source for source in PLATFORMS.values() if source.has_profile(animal.profile_url or "")]
        if sources and not animal.description and not watch.offline:
            by_host[host].append((sources[0], animal))
    work = partial(_read, deadline=time.monotonic() + BUDGET)
    for profiles in crawl(by_host.items(), work, delay=watch.settings.fetch.host_delay, timeout=TIMEOUT):
        with watch.store.writing() as db:
            for key, profile in profiles.items():
                animals.keep_profile(db, key, profile)


def _read(client: Client, job: Job, deadline: float) -> dict[str, Profile]:
    visitor, profiles = RobotsPolicy(client), {}
    for done, (source, animal) in enumerate(job):
        if time.monotonic() > deadline:
            log.info("No time is left for %d more profiles. Their cards go without.", len(job) - done)
            break
        try:
            profiles[animal.key] = source.profile(visitor.page(str(animal.profile_url)))
        except SeekcatError as error:
            log.info("%s's card goes without the profile: %s.", animal.name, error)
        except Exception:
            log.exception("The parser failed on %s's profile. The card goes without.", animal.name)
    return profiles
