"""Times every other interface, on small and large inputs: python -m benchmarks.interfaces [NAME ...]"""

import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from benchmarks import measuring
from benchmarks.households import household, milliseconds
from benchmarks.listings import listing
from benchmarks.made_up import row
from benchmarks.shelters import Shelters
from benchmarks.watchers import write_settings
from seekcat import pipeline
from seekcat.domain.clock import Clock
from seekcat.logs import silenced
from seekcat.net.client import Client
from seekcat.settings import Shelter
from seekcat.sources import read_listing
from seekcat.sources.download import download
from seekcat.watch import Run
from tests.bot.conftest import Chat
from tests.household import DAY, HOME
from tests.in_airflow.rig import BIN, YEARLY, seekcat_up
from tests.services import eventually
from tests.standins import own_site, platforms
from tests.standins.shelter import Site, cat

COPY_DELIVERIES = """
INSERT INTO seekcat_outbox (topic, address_id, inbox, kind, cat_id, shelter_id, content, queued_at, state, run, sent_at)
WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 10)
SELECT cat_id || ' ' || n, 1, 'email', 'new', cat_id, shelter_id,
       (SELECT content FROM seekcat_outbox WHERE kind = 'sample'), 1, 'sent', 'run ' || cat_id, 1
FROM seekcat_shelter_cats, copies
"""


def command(folder, *arguments):
    return measuring.of_command([BIN / "seekcat", *arguments], cwd=folder)[0]


def parsers():
    measuring.header("Parser, per 100 animals", "of 100", "of 1,000")
    os.environ["RESCUEGROUPS_API_KEY"] = platforms.RESCUEGROUPS_KEY
    platforms.PER_PAGE = 30
    for name, platform in platforms.FORMATS.items():
        cells = []
        for size in (100, 1_000):
            with Site() as site:
                shelter = Shelter.model_validate(platform.serve(site, [cat(number) for number in range(size)]))
                with Client(shelter.host, 60) as client:
                    pages = download(client, shelter, {}).pages
            started = time.process_time()
            assert len(read_listing(shelter, pages).animals) == size
            cells.append(f"{(time.process_time() - started) * 100_000 / size:.1f} ms")
        measuring.row(name, *cells)


def stores():
    """Pages, bot commands, export and digest, with 100 cats and with 100,000."""
    results = [dict(_with_store(shelters)) for shelters in (1, 1_000)]
    measuring.header("Interface", "100 cats, 1,000 deliveries", "100,000 cats, 1,000,000 deliveries")
    for name in results[0]:
        measuring.row(name, *(result[name] for result in results))


def _with_store(shelters):
    with household() as home, Shelters(shelters, 100) as site:
        choosy = {"name": "Choosy", "telegram": "200", "wants": {"breed": "Sphynx"}}
        home.configure(
            shelters=site.addresses, schedule=YEARLY, subscribers=[HOME, choosy], assistant={"embeddings": "none"}
        )
        home.run()
        home.query(COPY_DELIVERIES)
        home.telegram.limits_rate = False
        with Chat(home).running() as chat:
            for text, sender in (("/cats", 100), ("/cats", 200), ("/saved", 100), ("/status", 100), ("/forget", 100)):
                yield (
                    f"bot {text}{', nothing matches' * (sender == 200)}",
                    milliseconds(partial(_reply, chat, text, sender)),
                )
        yield "seekcat cats --csv, CPU s / wall s / MB", command(home.folder, "cats", "--csv")
        with seekcat_up(home.folder, home.environment) as airflow:
            airflow.first_run()
            for path in (
                "",
                "?q=mochi",
                "?q=nobody",
                "?q=domestic&sex=male&max_age=1+year",
                "?good_with=dogs&without=FIV&order=youngest",
                "?status=gone",
                f"cats/{home.query('SELECT ref FROM seekcat_cats WHERE id = 5')[0][0]}",
                "deliveries",
                "deliveries?state=failed",
                "shelters",
                "subscribers",
                "cost",
            ):
                yield f"page /{path.partition('/')[0]}", milliseconds(partial(airflow.page, path))
        home.configure(subscribers=[HOME | {"digest": "daily"}])
        yield "a digest", milliseconds(lambda: home.run(only=[pipeline.digest], after=2 * DAY), 3)


def _reply(chat, text, sender):
    before = len(chat.telegram.notices())
    chat.post(message=chat.message(text, sender))
    eventually(lambda: chat.telegram.messages[-1].text and len(chat.telegram.notices()) > before, pause=0.001)


def history():
    """Ten-minute checks of one shelter, whose page has a new hidden token each time. `keep_pages` bounds their number.

    To save time, the later steps catch up only every few hours.
    """
    measuring.header("History: 50 cats, on a page that shows the time", "Wall time")
    with household() as home:
        page = listing(range(50))
        home.clock.moment = time.time() - 34 * DAY
        with home.watch() as watch:

            def check(step=lambda *arguments: list(pipeline.run_all(*arguments))):
                home.clock.moment += 600
                home.site.serve(page.replace("<body>", f"<body><p>As of {home.clock.now()}</p>"))
                step(watch, Run(f"scheduled__{datetime.fromtimestamp(home.clock.now(), UTC).isoformat()}"))

            measuring.row("A check, at first", milliseconds(check, 21))
            for _ in range(32 * 4):
                for _ in range(35):
                    check(pipeline.fetch)
                check()
            measuring.row("A check, with 30 days archived", milliseconds(check, 21))
        home.query("UPDATE seekcat_pages SET parser_version = 'older'")
        home.query(f"UPDATE seekcat_checks SET listing_id = NULL WHERE at > {home.clock.now() - 7 * DAY}")
        replay = milliseconds(lambda: home.backfill(home.clock.now() - 7 * DAY), 1)
        measuring.row("Replaying the last week's 1,008 pages", replay)


def features():
    """What a list's own ways add to a command, at a usual size and ten times it."""
    columns = [dict(_feature_costs(size)) for size in (100, 1_000)]
    measuring.header("CPU s / wall s / peak MB", "100 cats", "1,000 cats")
    for name in columns[0]:
        measuring.row(name, *(column[name] for column in columns))


def _feature_costs(size):
    for case in (_discovery, _changing_ids, _paged_list, _profiles):
        with household() as home:
            write_settings(home.folder, [home.site.address()])
            yield from case(home, size)


def _discovery(home, size):
    home.site.pages["/cats"] = own_site.old_layout(range(size))
    yield "Discovery: `seekcat try` on an unknown site", command(home.folder, "try", f"{home.site.url}/cats")
    yield "`seekcat add --yes` there", command(home.folder, "add", "--yes", f"{home.site.url}/cats")


def _changing_ids(home, size):
    def serve(visit):
        rows = [row(number) | {"id": f"{number}-{visit}", "name": f"Cat {_letters(number)}"} for number in range(size)]
        home.site.pages["/cats"] = json.dumps(rows)

    write_settings(home.folder, [{"url": f"{home.site.url}/cats", "feed": {key: key for key in row(0)}}])
    serve("a")
    command(home.folder, "run")
    yield "`seekcat run`, quiet, to compare with", command(home.folder, "run")
    serve("b")
    yield "Identity: every id changes", command(home.folder, "run")
    assert home.query("SELECT count(*) FROM seekcat_cats") == [(size,)]


def _letters(number):
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(number)).title()


def _paged_list(home, size):
    with Shelters(1, size, kind="Real 24Petconnect") as site:
        write_settings(home.folder, site.settings)
        yield "A list in pages of 30: `seekcat try`", command(home.folder, "try", "127.0.0.1")
        command(home.folder, "run")
        site.change("a new cat on every page")
        yield "`seekcat run`, with a new cat on its first page", command(home.folder, "run")
    assert home.query("SELECT count(*) FROM seekcat_cats") == [(size + 1,)]


def _profiles(home, size):
    home.site.list(range(size))
    command(home.folder, "run")
    home.site.list(range(size + size // 10))
    yield "Profiles: a tenth as many cats are new, each with a profile and a card", command(home.folder, "run")


def delivery():
    measuring.header("Delivery", "")
    with household() as home:
        home.start_with()
        home.configure(subscribers=[{"name": str(chat), "telegram": chat} for chat in range(1, 301)])
        home.telegram.limits_rate = False
        home.start_with()  # Their catch-ups.
        home.telegram.limits_rate = True
        home.site.list(range(5))
        home.telegram.clock, home.telegram.on_send = Clock(), lambda _: time.sleep(0.15)
        command(home.folder, "run")
        times = [message.at for message in home.telegram.messages]
        rate = f"{len(times) / (times[-1] - times[0]):.1f} a second, {len(home.telegram.refusals)} refused"
        measuring.row(f"one cat to {len(times)} chats, each send taking 150 ms", rate)
        home.configure(subscribers=[HOME], schedule=YEARLY)
        with seekcat_up(home.folder, home.environment) as airflow:
            airflow.first_run()
            waits = []
            for last in range(6, 11):
                home.site.list(range(last))
                started = time.time()
                airflow.trigger()
                waits.append(home.telegram.messages[-1].at - started)
        measuring.row(
            "trigger to card under `seekcat up`", f"{statistics.median(waits):.1f} s, at worst {max(waits):.1f} s"
        )


def fetching():
    measuring.header("Fetching", "CPU s / wall s / peak MB")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        measuring.row("seekcat --help", command(folder, "--help"))
        slow = [stack.enter_context(Shelters(1, 50, f"127.0.0.{n}", delay=1, first=n)) for n in range(1, 101)]
        write_settings(Path(folder), [site.addresses[0] for site in slow], fetch={})
        measuring.row("100 hosts that each take a second", command(folder, "run"))
    for number in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder, Shelters(number, 10) as site:
            write_settings(Path(folder), site.addresses)
            command(folder, "run")
            site.change("a hidden token changes")
            measuring.row(f"{number:,} shelters x 10, a token changes", command(folder, "run"))


def briefs():
    measuring.header("Brief, with no model", "CPU s / wall s / peak MB of the command")
    with tempfile.TemporaryDirectory() as folder, Site() as site:
        for paragraphs in (100, 1_000):
            text = "".join(f"<p>{number}. {cat(number).description * 3}</p>" for number in range(paragraphs))
            site.pages["/about"] = f"<html><title>About</title><main>{text}</main></html>"
            measuring.row(
                f"a page of {len(text) // 1000} kB", command(folder, "brief", f"{site.url}/about", "-o", "out.pdf")
            )


if __name__ == "__main__":
    with silenced():
        for name in sys.argv[1:] or ["parsers", "stores", "history", "features", "delivery", "fetching", "briefs"]:
            globals()[name]()
