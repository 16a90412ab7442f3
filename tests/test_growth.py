"""The store stays small, and a run's memory stays level, without a cat being lost or repeated."""

import gc
import random

import pytest
from sqlalchemy import event

from seekcat import pipeline
from seekcat.delivery import bundles, results, sender
from seekcat.launcher.demo import pages
from seekcat.pipeline.match import edits
from seekcat.store import archive, bodies, outbox, pruning
from seekcat.watch import Run
from tests.household import DAY, HOME, HOUR
from tests.standins.shelter import cat, cat_id
from tests.standins.telegram import Refusal


def wordy(number):
    return cat(number, breed=random.Random(number).randbytes(300).hex())


def test_pages_are_kept_as_differences_and_each_comes_back_whole(any_home, site, monkeypatch):
    monkeypatch.setattr(bodies, "DRIFTS_PER_CHAIN", 12)
    any_home.configure(keep_pages="30 hours", subscribers=[])
    chance = random.Random(1)
    served = []
    for number in range(70):
        page = pages.listing(map(wordy, range(number // 2, number // 2 + 40))) + f"<p>{chance.random()}</p>"
        served.append(served[-7] if number % 10 == 9 else page)  # A cache hands out an old page now and then.
        site.serve(served[-1])
        assert not any_home.run(after=HOUR)

    page_ids = [page_id for (page_id,) in any_home.query("SELECT page_id FROM seekcat_checks ORDER BY at")][-30:]
    with any_home.watch() as watch, watch.store.reading() as db:
        assert [archive.pages_of(db, page_id)[0].body.decode() for page_id in page_ids] == served[-30:]
    sizes = dict(any_home.query("SELECT page_id, length(packed) FROM seekcat_bodies"))
    assert sum(sizes.values()) < 7 * max(sizes.values())
    assert len(sizes) < 35

    site.fail()
    any_home.run(after=9 * DAY)
    any_home.run()
    left = any_home.query("SELECT page_id, base_id FROM seekcat_bodies")
    assert {page_id for page_id, _ in left} == {page_ids[-1]} | {base_id for _, base_id in left if base_id}


def test_a_page_with_only_a_new_hidden_token_is_not_archived_and_hides_no_later_cat(home, site, telegram):
    home.start_with([0])
    for token, cats in enumerate([1, 1, 1, 2, 2]):
        site.serve(pages.listing(map(cat, range(cats))).replace("<body>", f"<body><input type=hidden value={token}>"))
        assert not home.run(after=HOUR)
    assert home.query("SELECT count(*), count(DISTINCT page_id) FROM seekcat_checks") == [(6, 3)]
    assert telegram.cats() == [cat_id(1)]


def test_a_large_page_with_a_small_change_costs_a_few_bytes(home, site):
    home.configure(subscribers=[])
    filler = random.Random(1).randbytes(1_000_000).hex()
    for token in ("a", "bb"):
        site.serve(pages.listing([cat(1)]).replace("<body>", f"<body><p>{token} {filler} {token}</p>"))
        home.run()
    assert home.query("SELECT min(length(packed)) FROM seekcat_bodies")[0][0] < 500


@pytest.fixture
def keeps_little(monkeypatch):
    monkeypatch.setattr(pruning, "MESSAGES_KEPT", 1)
    monkeypatch.setattr(pruning, "DEPARTURES_KEPT_WHOLE", 1)


def come_and_go(home):
    """Cat 4 comes, is described, and goes. So does cat 5, and weeks pass."""
    home.configure(keep_pages="2 days")
    home.start_with()
    for listed in (range(5), range(4), range(4), [*range(4), 5], range(4), range(4)):
        assert not home.sees(listed, after=DAY)
    for _ in range(8):
        home.run(after=DAY + HOUR)


def traces(home, words):
    columns = {"entries": "facts", "shelter_cats": "profile", "outbox": "content"}
    query = "SELECT count(*) FROM seekcat_{} WHERE {} LIKE '%{}%'"
    return {table for table, column in columns.items() if home.query(query.format(table, column, words))[0][0]}


def test_a_small_watch_keeps_everything(home):
    come_and_go(home)
    assert traces(home, cat(4).description[:12]) == {"shelter_cats", "outbox"}


def test_a_cat_that_left_long_ago_loses_its_details_and_is_known_again(any_home, telegram, keeps_little):
    come_and_go(any_home)
    assert not traces(any_home, cat(4).description[:12])
    assert "shelter_cats" in traces(any_home, cat(5).description[:12])
    assert traces(any_home, cat(4).color) >= {"entries"}  # From its profile.
    assert cat(4).name in any_home.cli("cats", "--all", cat(4).name)

    telegram.messages.clear()
    any_home.sees(range(5))
    any_home.run(after=DAY)
    [card] = telegram.messages
    assert "Back Again" in card.text
    assert cat(4).description[:25] in card.text
    assert any_home.query("SELECT count(*) FROM seekcat_cats") == [(6,)]


def test_the_card_of_a_listed_cat_is_never_pruned(home, telegram, keeps_little):
    home.start_with()
    home.sees(range(5))
    home.sees(range(6))
    for _ in range(3):
        home.run(after=40 * DAY)
    home.sees([*range(4), cat(4, name="Renamed"), 5])
    assert telegram.cats() == [cat_id(4), cat_id(5)]
    assert "Renamed" in telegram.messages[0].shown


def test_one_run_ahead_tidies_nothing(home, keeps_little):
    home.start_with()
    for listed in (range(5), range(4), range(4), range(3), range(3)):
        home.sees(listed, after=7 * HOUR)
    home.run(after=900 * DAY)
    assert traces(home, cat(4).description[:12]) == {"shelter_cats", "outbox"}


def test_a_long_outbox_is_loaded_a_little_at_a_time_and_all_arrives(any_home, telegram, monkeypatch):
    class Counted(outbox.QueuedMessage):
        alive = most = 0

        def __init__(self, *_):
            Counted.alive += 1
            Counted.most = max(Counted.most, Counted.alive)

        def __del__(self):
            Counted.alive -= 1

    chats = [str(chat) for chat in range(200, 208)]
    any_home.configure(subscribers=[HOME, *({"name": chat, "telegram": chat} for chat in chats)])
    any_home.start_with()
    monkeypatch.setattr(outbox, "QueuedMessage", Counted)
    monkeypatch.setattr(sender, "MESSAGES_IN_MEMORY", 1)
    monkeypatch.setattr(results, "MOST_ROWS", 1)
    monkeypatch.setattr(edits, "CARDS_AT_ONCE", 7)
    telegram.limits_rate = False
    telegram.faults.extend([Refusal(502, "Bad Gateway")] * 99)
    for listed in (range(19), [*range(4), *(cat(number, name="Renamed") for number in range(4, 19))]):
        assert any_home.sees(listed)
        gc.collect()  # The run's errors, which a process of its own would take with it.
    telegram.faults.clear()

    assert not any_home.run()
    for chat in chats:
        assert sorted(telegram.cats(chat)) == [cat_id(number) for number in range(4, 19)]
    assert all("Renamed" in message.text for message in telegram.messages if message.cat)
    assert 0 < Counted.most < 70  # Of 135.


def test_a_mail_holds_only_so_many_cards(home, mail, monkeypatch):
    home.configure(subscribers=[{"name": "Home", "email": "home@example.org"}])
    home.start_with()
    monkeypatch.setattr(bundles, "MESSAGES_PER_BUNDLE", 2)
    home.sees(range(9))
    sent = "SELECT count(*) FROM seekcat_outbox WHERE kind = 'new' AND state = 'sent' GROUP BY bundle ORDER BY 1"
    assert home.query(sent) == [(1,), (2,), (2,)]


def test_no_check_reads_the_whole_of_a_table_that_grows(home):
    growing = "checks pages bodies listings checkpoints cats entries shelter_cats stays arrivals announcements outbox"
    statements = []

    home.start_with()
    home.run()  # The day's tidying may read more.
    home.site.list(range(1, 6))
    home.clock.moment += 600
    with home.watch() as watch:
        with watch.store.reading() as db:
            driver = db.connection.dbapi_connection
        driver.set_trace_callback(statements.append)
        event.listen(db.engine, "connect", lambda another, _: another.set_trace_callback(statements.append))
        list(pipeline.run_all(watch, Run("watched")))
        driver.set_trace_callback(None)
        scans = set()
        for statement in statements:
            if "DESC\n LIMIT" not in statement:  # Those stop at the latest rows.
                plan = [step for *_, step in driver.execute(f"EXPLAIN QUERY PLAN {statement}")]
                scans.update(step.removeprefix("SCAN seekcat_") for step in plan)
                if "json_each" in statement:  # It names its rows, so it has no need to read all that wait.
                    assert not any(step.endswith("(state=?)") for step in plan), statement
    assert any("INSERT INTO seekcat_entries" in statement for statement in statements)
    assert "incidents USING INDEX sqlite_autoindex_seekcat_incidents_1" in scans
    assert not scans.intersection(growing.split())
