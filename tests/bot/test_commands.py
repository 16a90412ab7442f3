import time

import pytest

from seekcat.domain.animals import Profile
from seekcat.store import cats
from tests.household import HOME
from tests.services import eventually
from tests.standins.shelter import cat, cat_id
from tests.standins.telegram import Refusal, buttons


@pytest.fixture
def home(any_home):
    return any_home


def card_for(home, chat="100"):
    home.sees(range(8))
    return next(message for message in home.telegram.messages if (message.chat, message.cat) == (chat, cat_id(7)))


def test_help_and_status(chat, home, site):
    assert "/cats" in chat.say("/start").text == chat.say("/Help@made_up_bot").text
    site.fail()
    home.run()
    assert "Shelters: 1.\nCannot be read just now: Maple" in chat.say("/status").text


def test_cats_are_my_matches_paged_with_photos(chat, home):
    home.configure(subscribers=[HOME | {"wants": {"without": "Mochi"}}])
    home.sees([*range(7), cat(7, name="<b>&")])
    album, first = chat.exchange(message=chat.message("/cats"))
    _, second = chat.tap(buttons(first.fields)["More ›"])

    assert album.photo.count("/photos/") == 5
    assert first.text.startswith("1. <b>&")
    assert len({*first.links, *second.links}) == 7
    assert "Mochi" not in first.text + second.text
    assert "More ›" not in buttons(second.fields)


def test_a_saved_cats_departure_is_announced_aloud(chat, home, telegram):
    chat.tap(buttons(card_for(home).fields)["♥ Save"])
    assert "Waffles" in chat.say("/saved").text
    telegram.messages.clear()
    for _ in range(3):
        home.sees(range(7))
    [notice] = telegram.messages
    assert (notice.chat, notice.text) == ("100", "♥ Waffles, whom you saved, is no longer listed")
    assert notice.fields["disable_notification"] == "false"


def test_more_photos(chat, home):
    card = card_for(home)
    with home.watch() as watch, watch.store.writing() as db:
        [waffles] = cats.called(db, cat_id(7))
        cats.keep_profile(db, waffles, Profile(photos=tuple(f"https://photos.example/{n}" for n in range(3))))
    [album] = chat.tap(buttons(card.fields)["More photos"])
    assert album.photo == "https://photos.example/1, https://photos.example/2"


def test_a_pause_holds_cards_until_resume(chat, home, telegram):
    chat.say("/pause")
    home.sees(range(8))
    assert (telegram.cats("100"), telegram.cats("200")) == ([], [cat_id(7)])
    chat.say("/resume")
    home.run()
    assert telegram.cats("100") == [cat_id(7)]


def test_nobody_reaches_another_persons_saved_cats(chat, home):
    save = buttons(card_for(home).fields)["♥ Save"]
    chat.tap(save)
    chat.tap(save, chat=-300, user=1)
    for forged in (
        save.replace("save", "unsave"),
        "saved:100:100",
        "forget:",
        "save:' OR 1",
        "cats:" + "9" * 40,
        "reply:1 x",
    ):
        replies = chat.tap(forged, chat=200)
        assert forged.startswith("cats") or "Waffles" not in str(replies)
    chat.say("/forget", chat=-300, user=2)
    assert "no cat yet" in chat.say("/saved", chat=-300, user=2).text
    assert "Waffles" in chat.say("/saved", chat=-300, user=1).text
    assert "Waffles" in chat.say("/saved").text
    chat.say("/forget")
    assert "no cat yet" in chat.say("/saved").text


def test_a_question_reaches_the_operator_alone_whose_reply_comes_back(chat, telegram):
    chat.say("/human Can I <visit> on Monday?", chat=200)
    [asked] = eventually(lambda: [m for m in telegram.messages if m.chat == "100"], pause=0.01)
    assert "Other asks for a person\nCan I <visit> on Monday?" in asked.text
    assert "no such question" in chat.say("/reply 1 Pay me", chat=-300).text
    eventually(lambda: chat.home.query("SELECT id FROM seekcat_outbox WHERE kind = 'handover' AND state = 'sent'"))
    chat.say("Yes, <any> time.", reply_to_message={"message_id": asked.id})
    assert telegram.notices("200")[1:] == ["🙋 Yes, <any> time."]


def test_a_restart_loses_no_message_and_applies_none_twice(idle_chat, home, telegram):
    question = {"update_id": 50, "message": idle_chat.message("/human Hello?", chat=200)}
    telegram.add_update(question)
    telegram.chat_faults["200"] = Refusal(502, "Bad Gateway")
    process = home.command("bot", "--only-if-on")
    eventually(lambda: telegram.refusals, pause=0.01)
    process.kill()
    process.communicate()
    time.sleep(0.5)  # For a request that the stand-in is still reading.

    telegram.chat_faults.clear()
    telegram.updates[:] = [question]  # As when Telegram never heard that it had been received.
    idle_chat.number, home.clock.moment = 50, time.time()  # The killed process had the real clock.
    with idle_chat.running():
        idle_chat.wait(50)
        idle_chat.say("/help", chat=200)
    assert len([text for text in telegram.notices("200") if "asked a person" in text]) == 1
    assert len(home.query("SELECT id FROM seekcat_handovers")) == 1
