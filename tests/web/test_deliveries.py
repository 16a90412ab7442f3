import re

import pytest

from tests.household import HOME, HOUR
from tests.standins.telegram import Refusal

pytestmark = pytest.mark.xdist_group("web")

ANNA = {"name": "Anna", "telegram": "200"}
NOT_FOUND = Refusal(400, "Bad Request: chat not found")


def annas_row(pages, **query):
    cards = pages.get("deliveries", **query).select("article:has(.photo)")
    [row] = [card for card in cards if re.search("(?s)Juniper.*Anna", card.text)]
    return row


def one_arrives(home, fault=None, **anna):
    """At 08:20 UTC."""
    home.configure(subscribers=[HOME, ANNA], bot=True, timezone="UTC", schedule="*/10 * * * *")
    home.start_with()
    home.configure(subscribers=[HOME, ANNA | anna])
    home.run(after=0)
    if fault:
        home.telegram.chat_faults["200"] = fault
    home.sees(range(5))
    home.telegram.chat_faults.clear()


@pytest.mark.parametrize(
    ("anna", "fault", "why"),
    [
        ({"quiet_hours": "08:15-09:30"}, None, "quiet hours"),
        ({"quiet_hours": "08:00-07:00", "timezone": "Europe/London"}, None, "quiet hours"),
        ({"digest": "daily", "digest_at": "18:00"}, None, "daily digest"),
        ({}, Refusal(502, "Bad Gateway"), "The last try failed"),
        ({}, NOT_FOUND, "the address rests"),
    ],
)
def test_a_message_goes_when_its_row_says_and_no_sooner(home, pages, anna, fault, why):
    one_arrives(home, fault, **anna)
    row = annas_row(pages)
    assert why in row.text
    assert bool(row.form) == bool(fault)
    with home.watch() as watch:
        until = watch.settings.read_time(re.search(r"Until (.+) UTC", row.text)[1])

    if until - home.clock.now() > 600:
        home.run(after=until - 600 - home.clock.now())
        assert "Until" in annas_row(pages).text
    home.run(after=until - home.clock.now())
    assert annas_row(pages).select_one(".badge").text in ("Sent", "In a list")


def test_a_paused_chat_and_a_paused_dag_are_named(home, pages):
    one_arrives(home, NOT_FOUND)
    pages.paused_dags.add("seekcat_watch")
    assert "seekcat_watch is paused" in annas_row(pages).text
    home.query("INSERT INTO seekcat_pauses VALUES ('200')")
    assert "/resume" in annas_row(pages).text
    assert not annas_row(pages).form


def test_retry_keeps_the_filter(home, pages):
    one_arrives(home, NOT_FOUND)
    assert pages.submit(annas_row(pages, state="failed").form) == "deliveries?state=failed&done=started"
    assert len(pages.triggered) == 1
    home.run(after=1)
    assert "Sent" in annas_row(pages).text
    assert "done" not in str(pages.get("deliveries", state="failed", done="started"))


@pytest.mark.parametrize("why", ["The cat is not listed now", "The subscriber has left", "It has gone already"])
def test_retry_starts_no_run_that_would_change_nothing(home, pages, why):
    one_arrives(home, NOT_FOUND)
    form = annas_row(pages, state="failed").form
    if "cat" in why:
        home.sees(range(4), after=1)
    elif "subscriber" in why:
        home.configure(subscribers=[HOME])
    else:
        home.run(after=24 * HOUR)
    address = pages.submit(form)
    assert address.startswith("deliveries?state=failed&")
    assert why in pages.get(address).select_one(".banner").text
    assert not pages.triggered
    assert not annas_row(pages).form


def test_a_read_only_user_sees_no_name_in_an_alert_or_a_cause(home, pages):
    one_arrives(home, Refusal(400, "Bad Request: chat not found: 200"))
    assert "Anna" in pages.get("deliveries").select_one(".notice").text
    pages.token = None
    assert not re.search("Anna|Home|200", pages.text("deliveries"))
