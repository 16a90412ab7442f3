"""`add` fetches a list twice, and keeps only an id that is the same both times."""

import json
from itertools import count
from uuid import uuid4

import pytest

from seekcat.cli.trying import combined
from tests.sources.test_discovery import CATS, found_at
from tests.standins.platforms import FORMATS, page

NAMES = "Pickle", "Juniper", "Otto", "Clementine", "Wasabi"
IDS_CHANGE = "ids change at each visit"


def token():
    return f"t{uuid4().hex}x"


def cards(names, link="/cats/{name}", photo="/up/{name}.jpg", css="pet"):
    """`{token}` differs each time."""
    html = ""
    for name in names:
        image = f'<img src="{photo.format(name=name, token=token())}">'
        if link:
            image = f'<a href="{link.format(name=name, token=token())}">{image}</a>'
        html += f'<div class="{css}">{image}<h3>{name}</h3><p>Female, 2 years</p></div>'
    return f'<div class="{css}s">{html}</div>'


def serve(site, body):
    """`body` is given the number of the visit, from 0."""
    visits = count()
    site.pages["/cats"] = lambda request: request.reply(body(next(visits)))
    return f"{site.url}/cats"


def ids(listing):
    return [animal.id for animal in listing.animals]


def read_again(read, found):
    return read(**found.shelter.model_dump(exclude_defaults=True))


@pytest.mark.parametrize(
    ("link", "photo", "first_id"),
    [
        ("/cats/{name}/{token}", "/up/{name}.jpg", "Pickle"),
        ("/cats/{name}-{token}", "/up/{token}.jpg", "Pickle"),
        ("/view?id={token}&pet={name}", "/up/{token}.jpg", "Pickle"),
        ("/go/{token}", "/up/{name}.jpg", "Pickle.jpg"),
        ("", "/up/{token}=w1280", "Pickle"),
    ],
)
def test_an_id_that_changes_gives_way_to_one_that_lasts(site, read, caplog, link, photo, first_id):
    [found] = found_at(serve(site, lambda _: page(cards(NAMES, link, photo))))
    assert ids(found.listing)[0] == first_id
    assert ids(read_again(read, found)) == ids(found.listing)
    assert len(set(ids(found.listing))) == len(NAMES)
    assert ("the name stands in" in caplog.text) == (not link)
    assert ("the photo's address stands in" in caplog.text) == first_id.endswith(".jpg")
    assert IDS_CHANGE not in caplog.text


def test_a_token_that_a_cookie_keeps_is_seen_to_change(site):
    def answer(request):
        session = request.headers.get("Cookie", f"s={token()}")
        request.reply(page(cards(NAMES, f"/cats/{{name}}-{session[2:]}")), headers={"Set-Cookie": session})

    site.pages["/cats"] = answer
    [found] = found_at(f"{site.url}/cats")
    assert ids(found.listing) == list(NAMES)


def test_a_lasting_id_is_found_in_spite_of_turnover_and_a_new_order(site):
    visits = NAMES[:4], NAMES[:0:-1]
    [found] = found_at(serve(site, lambda visit: page(cards(visits[visit], "/cats/{name}/{token}"))))
    assert ids(found.listing) == list(NAMES[:4])


def test_a_notice_is_still_skipped_under_the_new_id(site, read):
    notice = '<div class="pet"><a href="/help/{}"><img src="/tin.jpg"></a><h3>Donate</h3><p>Thanks</p></div></div>'

    def body(_):
        return page(cards(NAMES, "/cats/{name}/{token}").removesuffix("</div>") + notice.format(token()))

    [found] = found_at(serve(site, body))
    assert ids(read_again(read, found)) == list(NAMES)


def test_each_layout_has_its_own_id(site, read):
    described = '<section class="media"><img src="/up/{}.jpg"><h4>{}</h4><p>Male, 3 years, tabby</p></section>'

    def body(_):
        special = described.format(token(), "Fig") + described.format(token(), "Moss")
        return page(f"<h1>Adopt a cat</h1>{cards(NAMES, '/cats/no-{name}')}<h2>Special needs</h2>{special}")

    [found] = found_at(serve(site, body))
    assert ids(read_again(read, found)) == [*(f"no-{name}" for name in NAMES), "Fig", "Moss"]


def test_with_no_lasting_id_the_list_is_added_with_a_caution(home, site):
    url = serve(site, lambda _: page(cards([*NAMES, "Otto"], "", "/up/{token}.jpg")))
    shown = " ".join(home.cli("add", url, "--name", "Hill", "--yes").split())
    assert IDS_CHANGE in shown
    assert "by name, photo and facts" in shown
    assert "stands in" not in shown
    assert "6 animals" in home.cli("try", "Hill")


@pytest.mark.parametrize(
    "later",
    [
        cards(reversed(NAMES)),
        cards(NAMES[2:]),
        cards(["Fig", "Moss", *NAMES[2:]]),
        cards(["Fig"]),
        cards(NAMES).replace("/cats/Otto", "/cats/Otto-2"),
        "<h1>Back soon</h1>",
    ],
    ids=["a new order", "two left", "two for two", "all new", "a namesake took its place", "down"],
)
def test_real_changes_between_the_visits_leave_the_id_alone(site, caplog, later):
    [steady] = found_at(serve(site, lambda _: page(cards(NAMES))))
    [found] = found_at(serve(site, lambda visit: page(later if visit else cards(NAMES))))
    assert (found.shelter, found.listing) == (steady.shelter, steady.listing)
    assert site.requests.count("/cats") == 4
    assert not caplog.text


def test_a_second_visit_that_is_refused_changes_nothing(site, caplog):
    statuses = iter([200, 429])
    site.pages["/cats"] = lambda request: request.reply(page(cards(NAMES)), next(statuses))
    [found] = found_at(f"{site.url}/cats")
    assert ids(found.listing) == list(NAMES)
    assert site.requests.count("/cats") == 2
    assert not caplog.text


@pytest.mark.parametrize(
    ("columns", "first_id"),
    [
        ({"ref": "A-{name}"}, "A-Pickle"),
        ({"url": "/cats/no-{name};s={token}"}, "no-Pickle"),
        ({}, "Pickle"),
    ],
)
def test_a_feed_that_numbers_its_shuffled_rows_gets_another_id(site, read, columns, first_id):
    def body(visit):
        rows = []
        for number, name in enumerate(NAMES[visit:] + NAMES[:visit]):
            others = {key: value.format(name=name, token=token()) for key, value in columns.items()}
            rows.append({"id": number, "name": name} | others)
        return json.dumps(rows)

    [found] = found_at(serve(site, body))
    assert ids(found.listing)[0] == first_id
    assert sorted(ids(read_again(read, found))) == sorted(ids(found.listing))


def rss(link):
    item = f"<item><title>{{name}}</title><link>https://cats.example{link}</link></item>"
    items = "".join(item.format(name=name, token=token()) for name in NAMES)
    return f"<rss><channel>{items}</channel></rss>"


@pytest.mark.parametrize(
    ("link", "lasts"),
    [("/{name};jsessionid={token}", True), ("/{name}?PHPSESSID={token}", True), ("/{token}", False)],
)
def test_rss_drops_a_session_from_its_ids_and_warns_of_any_other_token(site, read, caplog, link, lasts):
    [found] = found_at(serve(site, lambda _: rss(link)))
    assert (ids(read_again(read, found)) == ids(found.listing)) == lasts
    assert (IDS_CHANGE not in caplog.text) == lasts


def test_a_known_platform_is_fetched_once(site):
    found_at(FORMATS["petango"].serve(site, CATS)["url"])
    assert len(site.requests) == 1


def test_animals_that_share_an_untrusted_id_are_all_shown_once(site):
    [found] = found_at(serve(site, lambda _: rss("/cats")))
    assert [animal.name for animal in combined([found, found]).animals] == list(NAMES)
