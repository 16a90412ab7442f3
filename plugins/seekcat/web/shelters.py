"""Each shelter's health, and when cats come and go."""

import statistics
from bisect import bisect
from collections import Counter
from typing import Annotated, Any

from airflow.api_fastapi.core_api.security import GetUserDep
from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import PlainTextResponse

from seekcat.domain.clock import DAY
from seekcat.domain.redaction import redact
from seekcat.settings import Shelter
from seekcat.sources.markup import text_of
from seekcat.store import archive, reports, shelters
from seekcat.watch import Watch, health
from seekcat.web.access import MAY_ACT
from seekcat.web.actions import run_now
from seekcat.web.charts import Bar, last_days
from seekcat.web.opening import OpenWatch
from seekcat.web.rendering import View

PAGE = 30
STAYS = {
    "< 6 h": DAY / 4,
    "< 1 d": DAY,
    "< 3 d": 3 * DAY,
    "< 7 d": 7 * DAY,
    "< 30 d": 30 * DAY,
    "longer": float("inf"),
}
router = APIRouter()


@router.get("/shelters")
def overview(page: View, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    watch = page.watch
    with watch.store.reading() as db:
        healths = sorted(health.of_shelters(db, watch), key=lambda found: (found.word == "healthy", found.state.name))
        shown = healths[start : start + PAGE]
        last_good = reports.last_good_checks(db, [found.state.id for found in shown])
        charts = _charts(watch, reports.arrival_times(db), reports.stay_lengths(db))
    stored = {shelter.key for shelter in watch.shelters.values()}
    new = [shelter for shelter in watch.settings.shelters if shelter.key not in stored]
    following = start + PAGE if healths[start + PAGE :] else None
    return page("shelters.html", healths=shown, last_good=last_good, new=new[:PAGE], following=following, **charts)


def _charts(watch: Watch, arrivals: list[float], stays: list[float]) -> dict[str, Any]:
    times = [watch.settings.local_time(moment) for moment in arrivals]
    by_day = Counter(time.date() for time in times)
    limits = list(STAYS.values())
    by_length = Counter(bisect(limits, length) for length in stays)
    return {
        "arrivals": len(times),
        "per_day": [Bar(label, by_day[day]) for day, label in last_days(watch).items()],
        "per_hour": Counter((time.weekday(), time.hour) for time in times),
        "per_length": [Bar(label, by_length[number]) for number, label in enumerate(STAYS)],
        "median_stay": statistics.median(stays) if stays else None,
        "zone": watch.settings.timezone,
    }


def _configured(watch: Watch, number: int) -> Shelter:
    if number not in watch.shelters:
        raise HTTPException(404, "That shelter is not in the settings.")
    return watch.shelters[number]


@router.get("/shelters/{number}/page")
def archived_page(watch: OpenWatch, number: int, download: bool = False) -> Response:
    """Show the newest page as text. Rendered, it would run the shelter's scripts as the user."""
    _configured(watch, number)
    with watch.store.reading() as db:
        pages = archive.pages_of(db, shelters.states(db, [number])[number].page_id or 0)
    if not pages:
        raise HTTPException(404, "No page has been fetched from that shelter yet.")
    headers = {
        "Content-Security-Policy": "default-src 'none'; sandbox allow-downloads",
        "X-Content-Type-Options": "nosniff",
    }
    if download:
        headers["Content-Disposition"] = f'attachment; filename="shelter-{number}.txt"'
    return PlainTextResponse(redact("\n\n".join(map(text_of, pages))), headers=headers)


@router.post("/shelters/{number}/check", dependencies=[MAY_ACT])
def check_now(watch: OpenWatch, user: GetUserDep, number: int) -> Response:
    return run_now(user, [_configured(watch, number).label], back_to="shelters")
