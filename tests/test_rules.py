"""The pure rules for stays, arrivals, incidents and pairing."""

import pytest

from seekcat.domain.animals import Animal
from seekcat.domain.arrivals import Arrival, ListedCat, Occasion, Presence, classify_arrivals
from seekcat.domain.changes import compare
from seekcat.domain.incidents import Incident, IncidentKind, alert_for, rest_seconds
from seekcat.domain.pairing import pair_rows
from seekcat.domain.stays import Check, History, HistoryState, looks_partial
from tests.household import DAY, HOUR, MINUTE


@pytest.mark.parametrize(
    ("expected", "listed", "is_partial"),
    [(40, 19, True), (40, 20, False), (6, 1, True), (5, 1, False), (3, 0, True), (2, 0, False), (0, 0, False)],
)
def test_only_a_much_shorter_listing_looks_partial(expected, listed, is_partial):
    assert looks_partial(expected, listed) == is_partial


def test_an_absence_is_only_the_time_in_which_the_shelter_was_seen():
    history = History(HistoryState(), [])
    for day, listed in enumerate([{1, 2}, {1}, {1}, None, None, {1}, {1, 2}], 1):
        check = Check(day, day * DAY, listed and day, None)
        history.see(check, listed, 0) if listed else history.miss(check)
    first, second = (stay for (cat_id, _), stay in history.changed.items() if cat_id == 2)
    assert (first.missing_since, first.gone_at) == (2 * DAY, 3 * DAY)
    assert (second.arrived_at, second.counted_from - first.missing_since) == (7 * DAY, 2 * DAY)


def kinds(cats, occasion):
    decided = classify_arrivals(cats, 1, 9 * DAY, occasion, back_after=3 * DAY, may_summarise=True)
    return [(arrival.number, arrival.kind) for arrival in decided.arrivals], decided.is_baseline


def met(shelter_id, *presences):
    return ListedCat(1, presences, [Arrival(1, shelter_id, 1, DAY, "news")])


def test_arrivals():
    unknown = [ListedCat(number) for number in range(6)]
    assert kinds([], Occasion.FIRST_LISTING) == ([], True)
    assert kinds(unknown[:1], Occasion.FIRST_LISTING) == ([(1, "silent")], True)
    assert kinds(unknown[:5], Occasion.NEW_SETTINGS) == ([(1, "news")] * 5, False)
    assert kinds(unknown, Occasion.NEW_SETTINGS) == ([(1, "silent")] * 6, True)
    assert kinds(unknown, Occasion.USUAL) == ([(1, "news")] * 6, False)
    assert kinds([cat._replace(is_doubtful=True) for cat in unknown], Occasion.USUAL) == ([(1, "doubt")] * 6, False)
    assert kinds([met(2, Presence(DAY, None))], Occasion.FIRST_LISTING) == ([(1, "silent")], False)
    assert kinds([met(1, Presence(DAY, 7 * DAY), Presence(9 * DAY, None))], Occasion.USUAL) == ([], False)
    assert kinds([met(1, Presence(DAY, 6 * DAY), Presence(9 * DAY, None))], Occasion.USUAL) == ([(2, "news")], False)


def test_the_operator_hears_once_of_a_fault_and_once_of_its_end():
    fault = Incident("x", "Maple", IncidentKind.FAILING, "HTTP 503.", failures=3)
    assert alert_for(fault).title == "⚠️ Maple has failed 3 times in a row"
    assert alert_for(fault._replace(failures=1, kind=IncidentKind.STOPPED)).title == "⚠️ Maple has stopped working"
    assert alert_for(fault._replace(told=True, over=True)).title == "✅ Maple works again"
    for unremarkable in ({"failures": 2}, {"told": True}, {"over": True}):
        assert alert_for(fault._replace(**unremarkable)) is None


def test_a_failing_shelter_rests_longer_and_longer():
    assert [rest_seconds(failures, 0) / MINUTE for failures in range(1, 8)] == [0, 0, 15, 30, 45, 55, 55]
    assert rest_seconds(1, DAY) == 6 * HOUR


def test_rows_are_paired_one_to_one_and_by_the_best_key_first():
    configured = [(["a"], ["old"]), (["b"], ["old"]), (["c"], ["old"])]
    assert pair_rows(configured, {7: (["b"], ["old"]), 8: (["x"], ["old"])}) == {0: 8, 1: 7}


@pytest.mark.parametrize(("changed", "noted"), [(1, 1), (10, 0)])
def test_photos_that_all_get_new_addresses_have_not_changed(changed, noted):
    before, after = ({n: Animal("site", str(n), "Tom", photo_url=f"/{n}{end}") for n in range(changed)} for end in "ab")
    assert len(compare(before, after, 0, listed=10).timeline) == noted
