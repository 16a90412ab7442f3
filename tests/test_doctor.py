"""Whether `seekcat doctor` and the live test find what stands between a card and its reader."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from seekcat.cli.doctor import examine
from tests.children import child_environment
from tests.household import HOME
from tests.standins.mail import NOT_VERIFIED
from tests.standins.shelter import cat_id
from tests.standins.telegram import Chat, Refusal
from tests.standins.webhook import Webhook

ROOT = Path(__file__).parents[1]
ADDRESS = "home@example.org"


@pytest.fixture
def doctor(home, site, telegram, caplog):
    site.list(range(4))
    telegram.limits_rate = False

    def doctor(**options):
        """Gives the lines that are no tick."""
        os.environ.update(home.environment)
        caplog.clear()
        is_well = examine(home.project, **options)
        assert is_well == ("✗" not in caplog.text)
        return [line for line in caplog.messages if line[0] in "✗!"]

    return doctor


@pytest.mark.parametrize(
    ("chat", "advice"),
    [
        (Chat("private", is_blocked=True), "blocked by the user"),
        (Chat("channel"), "Make it an administrator"),
        (Chat("channel", "administrator", {"can_post_messages": False}), "Post Messages"),
        (Chat("channel", "administrator", {"can_post_messages": True}), None),
        (Chat("supergroup", rights={"can_send_messages": False}), "Send Messages"),
        (Chat("supergroup", "restricted", {"can_send_messages": True, "can_send_photos": False}), "Send Photos"),
        (Chat("supergroup", "administrator"), None),
        (Chat("group", rights={"can_send_messages": True, "can_send_photos": True}), None),
    ],
)
def test_it_asks_whether_the_bot_may_post(doctor, telegram, chat, advice):
    telegram.chats["100"] = chat
    problems = doctor()
    assert len(problems) == bool(advice)
    assert advice is None or advice in problems[0]
    assert not telegram.messages


def test_an_adopter_who_blocked_the_bot_is_no_fault_but_a_bad_entry_is(doctor, home, telegram):
    many = [{"name": f"Adopter {chat}", "telegram": chat} for chat in range(200, 212)]
    home.configure(subscribers=[HOME, *many, {"name": "Typo", "email": "nowhere"}])
    telegram.chats["200"] = Chat("private", is_blocked=True)
    bad_entry, blocked = doctor()
    assert re.match("✗ Settings: .*email: expected one address", bad_entry)
    assert re.match("! Telegram chat of Adopter 200: .* counts as leaving", blocked)


def test_it_follows_a_moved_group_and_names_a_topic_that_cannot_be(doctor, home, telegram):
    home.configure(subscribers=[{"name": "Moved", "telegram": -1}, HOME | {"telegram": -2, "telegram_topic": 7}])
    telegram.chat_faults["-1"] = Refusal(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=-2)
    telegram.chats["-2"] = Chat("supergroup")
    [problem] = doctor()
    assert "Home: this group has no topics" in problem


@pytest.mark.parametrize(("bot", "sign"), [(True, "✗"), (False, "!")])
def test_a_webhook_is_named_without_its_secret(doctor, home, telegram, bot, sign):
    home.configure(bot=bot)
    telegram.webhook = "https://hooks.example/private-path"
    [problem] = doctor()
    assert problem.startswith(f"{sign} Telegram: a webhook takes this bot's messages to hooks.example.")
    assert "private-path" not in problem
    assert "/botTOKEN/deleteWebhook" in problem


def test_a_login_that_is_no_address_fails(doctor, home, mail):
    home.configure(subscribers=[{"name": "Home", "email": ADDRESS}])
    home.environment["SEEKCAT_SMTP_URL"] = mail.url.partition("?")[0]
    [problem] = doctor()
    assert "?from=you@example.org" in problem


def test_it_shows_what_is_refused_and_what_was_closed(doctor, home, telegram):
    home.start_with()
    telegram.chat_faults["100"] = Refusal(400, "Bad Request: CHAT_WRITE_FORBIDDEN")
    for listed in (range(6), range(5), range(5)):
        home.sees(listed)
    telegram.chat_faults.clear()
    refused, closed = doctor()
    assert re.match("✗ Outbox: .* refused. Home: .*CHAT_WRITE_FORBIDDEN", refused)
    assert closed.startswith("! Outbox: 1 card of the last week closed unsent. Home: The cat left")


def test_send_gives_the_operator_alone_a_card_on_each_channel(doctor, home, telegram, mail):
    with Webhook() as webhook:
        home.environment |= {"HOOK": webhook.address, "THEIRS": webhook.address}
        operator = HOME | {"email": ADDRESS, "apprise": "HOOK", "operator": True}
        home.configure(subscribers=[{"name": "Ann", "telegram": 200, "apprise": "THEIRS"}, operator])
        telegram.fetches_photos = False
        [untried] = doctor(send=True)
    assert telegram.cats() == telegram.cats("100") == mail.cats(ADDRESS) == webhook.cats() == [cat_id(0)]
    assert telegram.messages[0].photo == "upload"
    assert "Test card" in telegram.messages[0].text
    assert "none went by apprise:THEIRS" in untried
    assert not home.query("SELECT * FROM seekcat_outbox")


def test_send_finds_what_only_a_real_mail_can_even_with_no_cat_listed(doctor, home, site, mail, telegram):
    home.configure(subscribers=[HOME | {"email": ADDRESS}])
    site.list([])
    mail.account_fault = NOT_VERIFIED
    assert not doctor()
    [problem] = doctor(send=True)
    assert NOT_VERIFIED in problem
    assert "Test card" in telegram.messages[0].text


def test_the_live_test_passes_against_the_stand_ins(home, site, telegram, mail, model):
    home.configure(subscribers=[HOME | {"email": ADDRESS, "operator": True}, {"name": "Ann", "telegram": 200}])
    site.list(range(4))
    telegram.limits_rate = False
    chat = telegram.chats["100"] = Chat("private")
    recipe = re.search(r"^test-live:.*\n\t\$\(BIN\)/(.*) \$\(ARGS\)", (ROOT / "Makefile").read_text(), re.M)[1]
    command = [sys.executable, "-m", *shlex.split(recipe), "--allow-hosts=127.0.0.0/8", "-p", "no:cacheprovider"]
    environment = child_environment(
        home.environment, {"SEEKCAT_PROJECT": str(home.folder), "SEEKCAT_TEST_PAUSE": "0.01"}
    )
    output = ""
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            output += line
            if line.startswith("Now "):
                chat.is_blocked = line.startswith("Now block")
    assert " 5 passed" in output, output
    assert {message.chat for message in telegram.messages} == {"100"}
    assert {message["To"] for message in mail.messages} == {ADDRESS}
    assert not (home.folder / ".seekcat/seekcat.db").exists()
