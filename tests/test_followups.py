import pytest

from tests.household import HOME
from tests.standins.platforms import FORMATS
from tests.standins.shelter import cat, cat_id


@pytest.mark.parametrize("photo", ["sent", "refused", "none"])
def test_a_card_is_edited_when_its_cat_leaves_and_when_it_is_soon_back(any_home, site, telegram, photo):
    newcomer = cat(4, photo_url=None) if photo == "none" else cat(4)
    if photo == "refused":
        telegram.fetches_photos, site.pages[newcomer.photo_url] = False, "<html>"
    any_home.start_with()
    any_home.sees([*range(4), newcomer])
    any_home.sees(range(4))
    [card] = telegram.messages
    assert not card.edits

    assert not any_home.sees(range(4))
    any_home.backfill()
    any_home.sees([*range(4), newcomer])
    assert ["No longer listed" in text for text in card.edits] == [True, False]
    assert card.edits[1] == card.text
    assert len(telegram.messages) == 1


@pytest.mark.parametrize("fetches", [True, False])
def test_a_photo_is_added_when_one_appears(home, telegram, fetches):
    telegram.fetches_photos = fetches
    home.start_with()
    home.sees([*range(4), cat(4, photo_url=None)])
    home.sees(range(5))
    home.sees(range(5))
    [card] = telegram.messages
    assert card.photo
    assert len(card.edits) == 1


def test_an_edit_goes_to_the_chat_that_has_the_card_and_a_deleted_card_is_no_fault(home, telegram):
    home.start_with()
    home.sees(range(6))
    del telegram.messages[0]
    home.configure(subscribers=[HOME | {"telegram": "101"}])
    home.sees(range(4))
    assert not home.sees(range(4))
    assert [(message.chat, len(message.edits)) for message in telegram.messages] == [("100", 1)]


def test_a_reservation_is_edited_in_and_its_end_is_news_to_those_who_turn_reserved_cats_down(home, site, telegram):
    def shows(*statuses):
        cards = (f'<p id="{n}"><a href="?id={cat_id(n)}"></a><b>{status}</b></p>' for n, status in enumerate(statuses))
        site.serve("".join(cards))
        home.run()

    selectors = {"card": "p", "id": {"attr": "id"}, "link": "a", "status": "b"}
    choosy = {"name": "Choosy", "telegram": "200", "wants": {"reserved": False}}
    home.configure(shelters=[{"url": site.address(), "selectors": selectors}], subscribers=[HOME, choosy])
    shows("")
    telegram.messages.clear()
    shows("", "", "Reserved")
    assert (telegram.cats("100"), telegram.cats("200")) == ([cat_id(1), cat_id(2)], [cat_id(1)])

    shows("", "Reserved", "")
    first, second = (message for message in telegram.messages if message.chat == "100")
    assert ("Reserved" in first.edits[0], "Reserved" in second.text, "Reserved" in second.edits[0]) == (
        True,
        True,
        False,
    )
    assert telegram.cats("200") == [cat_id(1), cat_id(2)]


def test_a_cat_that_is_stated_not_to_be_reserved_needs_no_edit(home, site, telegram):
    def shows(*cats):
        stated = '"HASACTIVERESERVE": 0, "ID"'
        home.configure(shelters=[FORMATS["sheltermanager"].serve(site, cats, lambda js: js.replace('"ID"', stated))])
        home.run()

    shows(cat(0))
    shows(cat(0), cat(1))
    shows(cat(0), cat(1), cat(2))
    assert cat(2).name in telegram.messages[-1].text
    assert not [method for method, _ in telegram.calls if method.startswith("edit")]
