"""What counts as new, through all five steps."""

import pytest

from seekcat import pipeline
from tests.household import DAY, HOME, HOUR
from tests.standins.shelter import cat, cat_id


def ids(*numbers):
    return [cat_id(number) for number in numbers]


def test_the_first_run_sends_a_summary_and_one_sample_card(any_home, telegram):
    any_home.sees(range(14))

    summary, sample = telegram.messages
    assert "watching Maple" in summary.text
    assert "Listed now (14): Brigid, Mochi" in summary.text
    assert "Sample card" in sample.text


def test_first_run_all_sends_every_card(home, telegram):
    home.configure(first_run="all")
    home.sees(range(3))
    assert telegram.cats() == ids(0, 1, 2)
    assert not telegram.notices()


def test_a_new_cat_is_announced_once(any_home, telegram):
    any_home.start_with()
    any_home.sees(range(6))
    any_home.sees(range(6))
    assert telegram.cats() == ids(4, 5)
    assert any_home.outcomes[-1].idle


def test_order_renames_and_birthdays_are_no_news(home, telegram):
    home.start_with()
    home.sees([3, cat(2, name="Renamed"), cat(1, age="19 years"), cat(0, photo_url=None)])
    assert not telegram.messages


def test_a_return_as_another_cat_arrives_announces_only_the_newcomer(home, telegram):
    home.start_with()
    for listed in ([0, 1, 2], [0, 1, 2], [0, 1, 2, 3, 4]):
        home.sees(listed)
    assert telegram.cats() == ids(4)


def test_a_late_return_says_back_again_only_to_those_told_before(home, telegram):
    home.start_with()
    for listed in (range(5), range(4), range(4)):
        home.sees(listed)
    home.configure(subscribers=[HOME, {"name": "Newcomer", "telegram": "200"}])
    home.sees(range(5), after=3 * DAY)

    assert sorted((m.chat, m.text.splitlines()[0]) for m in telegram.messages[1:] if m.cat) == [
        ("100", "🐱 Back Again!"),
        ("200", "🐱 New Cat Found!"),
    ]


def test_one_check_without_a_cat_is_no_absence(home, telegram):
    home.start_with()
    home.sees(range(3))
    home.sees(range(4), after=5 * DAY)
    assert not telegram.messages


@pytest.mark.parametrize("fault", ["failing", "empty"])
def test_time_spent_blind_does_not_count_as_absence(home, site, telegram, fault):
    home.start_with()
    home.sees(range(3))
    home.sees(range(3))
    site.fail() if fault == "failing" else site.list([])
    for _ in range(5):
        home.run(after=DAY)
    home.sees(range(4))
    assert not telegram.cats()


def test_a_shrunken_listing_is_doubted_for_six_hours_but_its_new_cats_are_not(home, telegram):
    home.start_with(range(10))
    home.sees([0, 10])
    home.run(after=5 * HOUR)
    assert telegram.cats() == ids(10)
    assert not telegram.notices()
    assert not any(missing for *_, missing, _ in home.stays())

    home.run(after=HOUR)
    home.run()
    [told] = telegram.notices()
    assert "Maple lists few or no animals" in told
    assert sum(gone for *_, gone in home.stays()) == 9


def test_an_unreadable_card_is_no_departure(home):
    home.start_with()
    for _ in range(3):
        home.sees([0, 1, 2, cat(3, id="")])
    assert not any(missing for *_, missing, _ in home.stays())


def test_two_addresses_that_list_one_cat_give_one_card(home, site, telegram):
    home.watch_shelters("maple", "hill")
    site.list([10, 11], "hill")
    home.start_with()
    site.list([10, 11, 4], "hill")
    home.sees([0, 1, 2, 3, 4, 5])
    site.list([10, 11, 4, 5, 0], "hill")  # 0 was the sample card.
    home.run()
    assert telegram.cats() == ids(4, 5)


def test_a_baseline_silences_only_its_own_address(home, site, telegram):
    home.start_with()
    home.watch_shelters("hill", "maple")
    site.list([10, 11, 12], "hill")
    home.sees([0, 1, 2, 3, 12])
    assert sorted(telegram.cats()) == ids(10, 12)


def test_renaming_a_shelter_or_changing_its_key_keeps_its_history(home, site, telegram):
    home.start_with()
    home.configure(shelters=[{"name": "Renamed", "url": site.address()}])
    home.sees(range(5))
    home.configure(shelters=[site.address() + "2"])
    home.sees(range(6), after=5 * DAY)
    assert telegram.cats() == ids(4, 5)
    assert not telegram.notices()


def test_other_species_are_ignored_until_asked_for_and_then_flood_nobody(home, site, telegram):
    dogs = [cat(number, species="Dog") for number in range(10, 20)]
    home.start_with()
    home.sees([*range(4), *dogs])
    assert not telegram.messages

    home.configure(shelters=[{"url": site.address(), "species": "any"}])
    home.run()
    assert len(telegram.notices()) == 1
    assert len(telegram.cats()) <= 1


def test_a_corrected_species_is_news(home, telegram):
    home.start_with([0, 1, cat(2, species="Dog")])
    home.sees([0, 1, 2])
    assert telegram.cats() == ids(2)


def test_a_cat_that_flickers_before_the_diff_is_not_lost(home, site, telegram):
    home.start_with()
    for listed in (range(5), range(4)):
        site.list(listed)
        home.run(only=[pipeline.fetch])
    home.run(only=[pipeline.parse, pipeline.diff, pipeline.match])
    assert not telegram.messages
    home.sees(range(5))
    assert telegram.cats() == ids(4)


def test_filters_let_an_unknown_fact_through(home, telegram):
    home.configure(subscribers=[HOME | {"wants": {"sex": "Female", "max_age": "2 years"}}])
    home.start_with()
    young, unknown = {"age": "5 months"}, {"sex": None, "age": None}
    old = cat(6, sex="Female", age="2 years 1 month")
    home.sees([*range(4), cat(4, sex="Female", **young), cat(5, sex="Male", **young), old, cat(7, **unknown)])
    assert telegram.cats() == ids(4, 7)


@pytest.mark.parametrize("robots", [None, "User-agent: *\nDisallow: /*Details"])
def test_a_failed_or_forbidden_profile_holds_no_card_back(home, site, telegram, robots):
    home.start_with()
    site.requests.clear()
    site.pages |= {"/robots.txt": robots, "/maple/wsAdoptableAnimalDetails2.aspx": "<h1>Broken</h1>"}
    home.sees(range(5))
    assert telegram.cats() == ids(4)
    assert sum("Details" in path for path in site.requests) == (0 if robots else 1)


def test_the_daily_heartbeat_names_what_is_wrong(home, site, telegram):
    home.configure(heartbeat="daily")
    home.watch_shelters("maple", "hill")
    site.fail(shelter="hill")
    home.start_with([0, 1, cat(2, id="")])
    home.run(after=23 * HOUR)
    assert not telegram.messages

    home.run(after=2 * HOUR)
    home.run()
    [heartbeat] = [text for text in telegram.notices() if "nothing new" in text]
    assert "Cannot be read just now: Hill" in heartbeat
    assert "cards that cannot be read: Maple (1)" in heartbeat


def test_the_heartbeat_of_every_run_is_not_repeated_by_a_rerun(home, telegram):
    home.configure(heartbeat="every_run")
    home.start_with()
    home.run("quiet")
    home.run("quiet")
    assert len(telegram.notices()) == 1
    home.sees(range(5))
    assert len(telegram.notices()) == 1


def test_no_subscribers_means_only_recording(home, telegram):
    home.configure(subscribers=[])
    assert not home.sees(range(4))
    assert not home.sees(range(5))
    assert not telegram.calls
    assert len(home.stays()) == 5
