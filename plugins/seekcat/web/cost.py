"""Tokens and money per day."""

from collections import defaultdict
from typing import NamedTuple

from fastapi import APIRouter, Response

from seekcat.domain.clock import DAY
from seekcat.store import reports
from seekcat.store.reports import Spending
from seekcat.web.charts import DAYS, Bar, last_days
from seekcat.web.rendering import View

router = APIRouter()


class DailyCost(NamedTuple):
    label: str
    calls: int
    cards: int
    other: int
    dollars: float
    unpriced: bool

    @classmethod
    def of(cls, label: str, calls: list[Spending]) -> "DailyCost":
        cards = sum(call.tokens for call in calls if call.purpose == "cards")
        total = sum(call.tokens for call in calls)
        dollars = [call.dollars for call in calls]
        return cls(label, len(calls), cards, total - cards, sum(filter(None, dollars)), None in dollars)


@router.get("/cost")
def cost(page: View) -> Response:
    watch = page.watch
    by_day = defaultdict(list)
    with watch.store.reading() as db:
        for call in reports.spending(db, watch.clock.now() - (DAYS + 1) * DAY):
            by_day[watch.settings.local_time(call.at).date()].append(call)
        checks = reports.checks_without_model(db)
    days = [DailyCost.of(label, by_day[day]) for day, label in last_days(watch).items()]
    return page(
        "cost.html",
        days=days,
        bars=[Bar(day.label, day.cards) for day in days],
        model=watch.settings.model,
        free=checks.without_model,
        checks=checks.total,
    )
