"""How large the store is after a year, under the default settings: python -m benchmarks.growth

Every cat has a description, stays for 30 days, and is sent to one Telegram chat, whose card is edited when it leaves.
A year of ten-minute checks would take hours, so two runs are added up:

- Cats and messages come from months of checks that are two days apart.
- Checks, pages and listings come from some days of ten-minute checks, scaled to the days that are kept.
"""

import html
import json
import random
import tempfile
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from benchmarks import measuring
from benchmarks.made_up import row
from seekcat import pipeline
from seekcat.logs import silenced
from seekcat.store import Store, pruning
from seekcat.store.database import WAL_BYTES_KEPT
from seekcat.watch import Run, Watch
from tests.household import DAY, MINUTE, START, Household
from tests.standins.shelter import Site
from tests.standins.telegram import Telegram

YEAR = 365
STAY = 30
DAYS_KEPT = 31.5
"""`keep_pages`, and on average the day and a half back to a checkpoint."""
PARTS = {
    "Cats": ("cats", "entries", "shelter_cats", "changes", "stays", "arrivals", "announcements"),
    "Messages": ("outbox",),
    "Checks": ("checks",),
    "Pages": ("pages", "bodies"),
    "Listings": ("listings", "checkpoints"),
}
BY_THE_CHECK = ("Checks", "Pages", "Listings")
REST = "Free pages, log and the rest"
BYTES_BY_TABLE = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1"
BYTES_IN_ALL = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"


def as_feed(rows, token):
    return json.dumps({"token": token, "cats": rows})


def as_page(rows, token):
    cards = ("".join(f"<p class={key}>{html.escape(str(fact))}</p>" for key, fact in one.items()) for one in rows)
    listed = "".join(f"<div class=pet>{card}</div>" for card in cards)
    return f"<html><body><input type=hidden value={token}>{listed}</body></html>"


READINGS = {
    as_feed: {"feed": {key: key for key in row(0)} | {"rows": "cats"}},
    as_page: {"selectors": {key: {"css": f".{key}", "regex": ".+"} for key in row(0)} | {"card": ".pet"}},
}


class Simulation:
    def __init__(self, home, watch, shelters, size, render):
        self.home = home
        self.watch = watch
        self.shelters = shelters
        self.size = size
        self.render = render

    def check(self, day, token="", *, is_whole=True):
        """Cats arrive at an even pace, and leave at the same pace, but at other moments."""
        self.home.clock.moment = START + day * DAY
        turnover = day * self.size / STAY
        for shelter in range(self.shelters):
            first = shelter * 100_000
            rows = [row(first + number) for number in range(int(turnover), int(turnover + 0.5) + self.size)]
            self.home.site.pages[f"/{shelter}"] = self.render(rows, token)
        run = Run(f"scheduled__{datetime.fromtimestamp(self.home.clock.now(), UTC).isoformat()}")
        outcomes = list(pipeline.run_all(self.watch, run)) if is_whole else [pipeline.fetch(self.watch, run)]
        assert not any(outcome.failure or outcome.flawed for outcome in outcomes)

    def bytes_by_part(self):
        with self.watch.store.reading() as db:
            by_table = dict(db.exec_driver_sql(BYTES_BY_TABLE).all())
            whole = db.exec_driver_sql(BYTES_IN_ALL).scalar()
        parts = Counter({part: sum(by_table[f"seekcat_{name}"] for name in names) for part, names in PARTS.items()})
        parts[REST] = whole - parts.total()
        return parts


@contextmanager
def simulation(shelters, size, render=as_feed):
    with tempfile.TemporaryDirectory() as folder, Site() as site, Telegram() as telegram:
        telegram.limits_rate = False
        home = Household(Path(folder), site, telegram)
        home.configure(shelters=[{"url": f"{site.url}/{n}"} | READINGS[render] for n in range(shelters)])
        with home.watch() as durable:
            store = Store(durable.credentials.database_url, durable=False)
        watch = Watch(home.project, durable.settings, durable.credentials, store, home.clock, offline=True)
        yield Simulation(home, watch, shelters, size, render)
        store.close()


def by_the_cat(shelters, size, days):
    """Measure after some days, and let the last 30 days' growth go on for the rest of the year."""
    with simulation(shelters, size) as simulated:
        for day in range(0, days + 1, 2):
            simulated.check(day)
            simulated.home.telegram.calls.clear()
            if day == days - 30:
                earlier = simulated.bytes_by_part()
        parts = simulated.bytes_by_part()
    parts["Cats"] += (parts["Cats"] - earlier["Cats"]) * (YEAR - days) / 30
    return {part: parts[part] for part in parts if part not in BY_THE_CHECK}


def by_the_check(size, days, *, has_token=False, render=as_feed):
    with simulation(1, size, render) as simulated:
        empty = simulated.bytes_by_part()
        for number in range(days * 144 + 1):
            token = f"{random.Random(number).getrandbits(128):032x}" if has_token else ""
            simulated.check(number * 10 * MINUTE / DAY, token, is_whole=number % 144 == 0)
        parts = simulated.bytes_by_part()
    return {part: (parts[part] - empty[part]) * DAYS_KEPT / days for part in BY_THE_CHECK}


def report(name, parts):
    parts[REST] += WAL_BYTES_KEPT
    sizes = [parts[part] for part in (*PARTS, REST)]
    measuring.row(name, *(f"{size / 1e6:,.0f}" for size in sizes), f"**{sum(sizes) / 1e6:,.0f}**")


def main():
    measuring.header("MB after a year", *PARTS, REST, "In all")
    cases = {
        "": {},
        ", as HTML with a new hidden token at every check": {"has_token": True, "render": as_page},
        ", as JSON with a new token at every check": {"has_token": True},
    }
    cats = by_the_cat(1, 1_000, 150)
    for words, options in cases.items():
        report(f"One list of 1,000{words}", cats | by_the_check(1_000, 2, **options))

    # Ten shelters stand for a thousand, so they get a hundredth of what is kept whatever its age.
    with (
        patch.object(pruning, "MESSAGES_KEPT", pruning.MESSAGES_KEPT // 100),
        patch.object(pruning, "DEPARTURES_KEPT_WHOLE", pruning.DEPARTURES_KEPT_WHOLE // 100),
    ):
        cats = {part: size * 100 for part, size in by_the_cat(10, 100, 130).items()}
    for words, options in cases.items():
        checks = {part: size * 1_000 for part, size in by_the_check(100, 16, **options).items()}
        report(f"1,000 shelters x 100{words}", cats | checks)


if __name__ == "__main__":
    with silenced():
        main()
