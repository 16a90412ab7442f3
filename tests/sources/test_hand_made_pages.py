"""Made-up cats on pages that people put together by hand, between an introduction and an appeal."""

import pytest

from seekcat.discovery import structure
from seekcat.net.client import Page
from tests.sources.test_site_builders import NAMES, URL, read
from tests.standins.platforms import page

STORIES = (
    "was found in a barn with her kittens, and is ready for a lap of her own.",
    "is a big soft boy who loves food. He is 4 years old and neutered.",
    "came in when her owner died. Shy at first.",
    "loves everyone!",
    "needs a garden and no dogs. She is about 2.",
    "must stay indoors, and is a true gentleman about it.",
    "is a playful kitten, born in May 2026.",
)
CARD = '<div class="cat"><img src="{photo}"><h3>{name}</h3><p>{story}</p></div>'
PHOTO_BLOCK = '<div class="block image"><figure><img data-src="{photo}"></figure></div>'
TEXT_BLOCK = '<div class="block text"><h3>{name}</h3><p>{story}</p></div>'
DESCRIBED = '<div class="media"><img src="{photo}"><h4>{name}</h4><p>Male, 3 years. {story}</p></div>'


def each(*templates, numbers=range(7)):
    """The templates take turns."""
    return "".join(
        templates[n % len(templates)].format(n=n, name=NAMES[n], photo=f"/p{n}.jpg", story=f"{NAMES[n]} {STORIES[n]}")
        for n in numbers
    )


def in_rows(row, card):
    return "".join(row.format(each(card, numbers=range(n, min(n + 3, 7)))) for n in (0, 3, 6))


PAGES = {
    "three to a table": in_rows(
        '<table class="columns"><tr>{}</tr></table>',
        '<td class="column"><div><img src="{photo}" alt="Picture"></div><div><b>{name}</b><br>{story}</div></td>',
    ),
    "three to a row": in_rows('<div class="row">{}</div>', f'<div class="col">{PHOTO_BLOCK}{TEXT_BLOCK}</div>'),
    "stacked in columns": in_rows('<div class="col">{}</div>', PHOTO_BLOCK + TEXT_BLOCK),
    "left and right in turn": each(
        '<div class="pair"><figure><img src="{photo}"></figure><div><p><b>{name}</b></p><p>{story}</p></div></div>',
        '<div class="pair flip"><div><h3>{name}</h3><p>{story}</p></div><figure><img src="{photo}"></figure></div>',
    ),
    "a paragraph each": each('<p><img src="{photo}"><strong>{name}</strong> - {story}</p><p>&nbsp;</p>'),
    "a name in bold": each('<p><b>{name}</b></p><p><img src="{photo}"></p><p>{story}</p>'),
    "a photo, then a paragraph": each('<p><img src="{photo}"></p><p><strong>{name}</strong> {story}</p>'),
    "line breaks": "<div>" + each('<b>{name}</b><br><img src="{photo}"><br>{story}<br><br>') + "</div>",
    "rules": "<div>" + each('<hr><img src="{photo}"><font size=4>{name}</font><br>{story}') + "</div>",
    "the name only in the story": each('<div class="item"><img src="{photo}"><p>{story}</p></div>'),
    "a greeting": each(CARD.replace("{name}", "Hi, my name is {name}!")),
    "two table rows each": "<table>"
    + each('<tr><td colspan=2><b>{name}</b></td></tr><tr><td><img src="{photo}"></td><td>{story}</td></tr>')
    + "</table>",
    "a row of photos, then a row of names": "<table>"
    + "".join(
        f"<tr>{each(cell, numbers=row)}</tr>"
        for row in (range(4), range(4, 7))
        for cell in ('<td><img src="{photo}"></td>', "<td><b>{name}</b></td>", "<td>Male, {n} years</td>")
    )
    + "</table>",
    "a gallery each": each('<h2>{name}</h2><p>{story}</p><figure><img src="{photo}"><img src="/q{n}.jpg"></figure>'),
    "pop-ups": each('<div class="tile"><a href="#m{n}"><img src="{photo}"></a><h4>{name}</h4></div>')
    + each('<div class="modal" id="m{n}"><h2>{name}</h2><img src="{photo}?big"><p>Female, 2 years</p></div>'),
    "a forgotten end tag": each(CARD, CARD, CARD, CARD.removesuffix("</div>")),
    "a theme with a sidebar": f'<div class="content-sidebar-wrap"><div class="has-sidebar">{each(CARD)}</div></div>',
    "two layouts": f"<div>{each(CARD, numbers=range(5))}</div><h2>Special needs</h2>{each(DESCRIBED, numbers=[5, 6])}",
    "a cat of the month": f"<div>{each(CARD, numbers=range(6))}</div><section>{each(DESCRIBED, numbers=[6])}</section>",
    "one of them again": f"<div>{each(CARD)}</div><section>{each(DESCRIBED, numbers=[2])}</section>",
}


def listing(body):
    introduction = (
        "<h1>Adopt a cat</h1><p>All our cats are neutered. Kittens under 6 months are homed in pairs.</p>"
        '<p><img src="/banner.jpg"></p><p><a href="/form.pdf">Application form</a></p>'
    )
    appeal = '<h2>Can you help?</h2><p><a href="/donate"><img src="/tin.gif"></a></p><p>We are short of food.</p>'
    return Page(URL, "text/html", page(f'<div class="entry">{introduction}{body}{appeal}</div>').encode())


def found(body, later=None):
    return read(structure.propose(listing(body)).selectors, listing(later or body))


@pytest.mark.parametrize("layout", PAGES)
def test_each_cat_is_found_once_with_its_own_photo(layout):
    assert [(cat.name, cat.photo_url.removesuffix("?big")) for cat in found(PAGES[layout])] == [
        (name, f"https://hillside.example/p{n}.jpg") for n, name in enumerate(NAMES)
    ]


def test_cats_without_a_photo_or_a_link_are_known_by_their_anchors():
    bare = '<article class="cat" id="cat-{name}"><h2>{name}</h2><p>{story} She is neutered.</p></article>'
    cats = found(each(bare, bare, bare.replace("<h2>", '<img src="{photo}"><h2>')))
    assert [cat.id for cat in cats] == [f"cat-{name}" for name in NAMES]
    assert [bool(cat.photo_url) for cat in cats[:3]] == [False, False, True]


def test_the_name_is_the_id_only_where_a_cat_would_otherwise_be_missed():
    assert found(each(CARD))[0].id == "p0.jpg"
    today = each(CARD, CARD, CARD.replace('<img src="{photo}">', ""))
    assert "the name stands in" in " ".join(structure.propose(listing(today)).cautions)
    later = today.replace("<h3>Otto", "<h3>Otto (reserved)")
    assert tuple(cat.id for cat in found(today, later)) == NAMES


def test_two_photos_of_one_cat_side_by_side_are_not_two_cats():
    table = (
        '<table class="cat"><tr><td><img src="{photo}"></td><td><img src="/q{n}.jpg"></td></tr>'
        "<tr><td>Name</td><td>{name}</td></tr><tr><td>Sex</td><td>Male</td></tr></table>"
    )
    assert tuple(cat.name for cat in found(each(table))) == NAMES


def test_a_builders_slot_is_no_id():
    cats = found(each(CARD.replace('"cat"', '"cat" id="comp-k{n}x"')))
    assert cats[0].id == "p0.jpg"


def test_add_writes_both_layouts_and_checks_read_them(home, site):
    site.pages["/cats"] = listing(PAGES["two layouts"]).body
    assert "also:" in home.cli("add", f"{site.url}/cats", "--name", "Hill", "--yes")
    assert "7 animals" in home.cli("try", "Hill")


@pytest.mark.parametrize(("query", "is_linked"), [("", True), ("?token=s3cr3t", False)])
def test_a_cat_with_no_page_of_its_own_links_to_the_list_unless_that_is_secret(home, site, telegram, query, is_linked):
    url = f"{site.url}/cats{query}"
    home.configure(shelters=[{"url": url, "selectors": {"card": ".cat", "id": "h3"}}])
    for count in (3, 4):
        site.pages["/cats"] = listing(each(CARD, numbers=range(count))).body
        home.run()
    _, sample, new = telegram.messages
    assert "Otto" in new.text
    assert sample.links == new.links == [url] * is_linked
