"""The gallery, and each cat's page."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response

from seekcat.domain.clock import DAY
from seekcat.domain.messages import reference
from seekcat.settings.wants import Wants
from seekcat.store import Db, animals, arrivals, catalog, reports
from seekcat.store.catalog import Sighting, Status
from seekcat.watch import Watch, roster
from seekcat.web.rendering import View

PAGE = 24
AGES = {
    "kitten": {"max_age": "364 days"},
    "adult": {"min_age": "1 year", "max_age": "8 years"},
    "senior": {"min_age": "8 years"},
}
router = APIRouter()
Position = Annotated[int, Query(ge=0, le=10**9)]


@router.get("/")
def gallery(
    page: View,
    q: Annotated[str, Query(max_length=200)] = "",
    shelter: Position = 0,
    sex: Literal["", "female", "male"] = "",
    age: Literal["", "kitten", "adult", "senior"] = "",
    status: Status = "listed",
    run: str = "",
    start: Position = 0,
) -> Response:
    watch, wants = page.watch, Wants.model_validate({"sex": sex or None} | AGES.get(age, {}))
    with watch.store.reading() as db:
        if run:
            found = _of_run(db, watch, run, start)
        else:
            found = roster.browse(db, watch, status, q.split()[:10], shelter, skip=start)
        shown, following = roster.page(
            found, PAGE, lambda one: wants.verdict(one.animal, "", watch.clock.now()) == ([], ())
        )
    return page("gallery.html", cats=shown, following=following, shelters=watch.shelters, day=DAY)


def _of_run(db: Db, watch: Watch, run: str, start: int) -> Iterator[Sighting]:
    keys = list(dict.fromkeys(news.animal for news in arrivals.announced_by(db, run)))
    for position, key in enumerate(keys[start:], start):
        if found := roster.find(db, watch, reference(key)):
            yield found._replace(position=position)


@router.get("/cats/{ref}")
def cat(page: View, ref: str) -> Response:
    watch = page.watch
    with watch.store.reading() as db:
        if (found := roster.find(db, watch, ref)) is None:
            raise HTTPException(404, "No watched shelter has listed that cat.")
        timeline = sorted(_timeline(db, watch, found), reverse=True)
        told = reports.deliveries(db, 500, animal=found.animal.key)
    return page(
        "cat.html", one=found, cat=found.animal, shelter=watch.shelters[found.shelter_id], timeline=timeline, told=told
    )


def _timeline(db: Db, watch: Watch, found: Sighting) -> Iterator[tuple[float, str, str]]:
    met = set()
    for stay in reversed(catalog.stays_of(db, reference(found.animal.key))):
        shelter = watch.shelters[stay.shelter_id].label if stay.shelter_id in watch.shelters else "an earlier address"
        yield stay.since, "Back" if stay.shelter_id in met else "Arrived", shelter
        met.add(stay.shelter_id)
        if stay.gone and stay.missing_since:
            yield stay.missing_since, "Left", f"No longer listed at {shelter}"
    for change in animals.changes_of(db, found.animal.key):
        special = {
            "photo_url": "A new photo" if change.after else "Photo removed",
            "reserved": "Reserved" if change.after else "No longer reserved",
        }
        plain = f"{change.fact.title()}: {change.before or 'not stated'} → {change.after or 'not stated'}"
        yield change.at, "Changed", special.get(change.fact, plain)
