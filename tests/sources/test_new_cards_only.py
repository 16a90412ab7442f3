"""A check that reads only the new cards gives what a parse of the whole page gives."""

import ast
import gc
import random
from unittest.mock import patch

import pytest
from lxml import etree

from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import (
    css,
    frames,
    markup,
    pager,
    read_again,
    read_listing,
    source_for,
    spans,
    version,
)
from seekcat.sources.memo import Memo
from seekcat.sources.selected_facts import read_facts
from seekcat.sources.walk import fingerprint
from tests.standins import platforms
from tests.standins.platforms import FORMATS
from tests.standins.shelter import cat

SITE = "https://cats.example"
FACTS = {"id": {"css": "a", "attr": "href", "regex": r"\d+"}, "name": "h3", "photo": "img", "link": "a"}
SELECTORS = [
    FACTS | {"card": ".pet", "sex": "auto", "age": "auto", "species": "auto", "description": "p"},
    FACTS | {"card": ".cats .pet", "color": "div > p", "location": ".foster p", "tags": "ul"},
    FACTS | {"card": "div.pet, li.pet", "breed": "li:first-child p, :scope > p", "fee": "h3 + p"},
    FACTS | {"card": "article", "color": ".pet:nth-child(2n) p", "skip": ["3"]},
    FACTS | {"card": ".pet:has(h3)", "status": "span:not(.hidden)"},
    FACTS | {"card": ".pet", "breed": "section:-soup-contains('Tom') p", "also": [FACTS | {"card": ".star"}]},
    FACTS | {"card": "li", "age": "auto", "location": {"css": "input", "attr": "value"}},
    FACTS | {"card": "h3 ~ *", "sex": "auto", "color": "div > p", "fee": "h3 + p", "location": {"regex": ".{9}$"}},
    FACTS | {"card": ".pet ~ *", "age": "auto", "description": {"regex": ".*"}, "also": [FACTS | {"card": ".star"}]},
    FACTS | {"card": "table", "by_column": True, "sex": "auto", "color": "td:nth-child(2)", "description": "p"},
]
IN_CARDS = [
    "<p>Female, 2 years</p>",
    "<p>Tom<!-- -->cat, male</p>",
    "<p>Unclosed",
    "Bare words, and enough of them to be no mere caption\x0b\x01",
    "<p><div>Block in a paragraph</div></p>",
    "<span>Reserved</span>",
    "<span class=hidden>Adopted</span>",
    "<ul><li>Shy<li>FIV+</ul>",
    "<input type=hidden value=Foster>",
    "<script>var a = '</div></li></article>';</script>",
    "<!-- </div> -->",
    "<i title='</div>'>Zoë</i>",
    "<table><tr><td>Open cell",
    "</section>",
    "</div>",
    "<div>",
    "<div class=star><a href=/pets/99><h3>Star</h3></a></div>",
]
ROUND_CARDS = [
    "<h2>Our dogs</h2>",
    "<h2>Cats</h2>",
    "<h2>Happy tails</h2>",
    "<section class=cats>",
    "<section class=foster>",
    "<div class=adopted>",
    "</section>",
    "</div>",
    "<ul>",
    "<!--",
    "-->",
    "<div class=pet></div>",
    "<base href=/other/>",
    "<p>40 pets found</p>",
    "<button>Load more</button>",
    "</html>",
]


def random_card(pick, number, tag):
    odd = pick.choices(IN_CARDS, [12] * 7 + [1] * 10, k=pick.randrange(3))
    body = f'<a href="pets/{number}"><img src="{number}.jpg"></a><h3>{cat(number).name}</h3>{"".join(odd)}'
    if tag == "table":
        rows = [f"<tr><td>{body}<td><a href=pets/{number}00><img src=b{number}.jpg></a>", "<tr><td>Male<td>Female"]
        extra = pick.choice(["", "<tr><th>Ada<th>Bo", "<tr><td colspan=2>Title"])
        return f"<table>{extra}{''.join(pick.sample(rows, 2))}</table>"
    if tag == "none":
        return f"<h3><a href=pets/{number}>{cat(number).name}</a></h3>{pick.choice(['', 'Male '])}{''.join(odd)}"
    start = pick.choice(["", "", "\x0c"])
    if pick.random() < 0.04:
        return f"<{tag} class=pet @click='a\x02' :b {{{{c}}}} '>{start}{body}"
    return f'<{tag} class="pet wide">{start}{body}</{tag}>'


def listing_or_error(read, *arguments):
    frames.frame_of.cache_clear()
    try:
        return read(*arguments)
    except ParseError as error:
        return str(error)


def by_beautiful_soup(shelter, pages):
    with patch("seekcat.sources.selectors._html_cards", return_value=None):
        return listing_or_error(read_listing, shelter, pages)


@pytest.mark.parametrize("selectors", SELECTORS, ids=lambda selectors: selectors["card"])
def test_through_any_changes_to_a_page_the_quick_path_agrees_with_beautiful_soup(selectors):
    shelter = Shelter(url=f"{SITE}/list", selectors=selectors)
    spared = 0
    for seed in range(190, 215):
        pick = random.Random(seed)
        tag = selectors["card"] if selectors["card"].isalpha() else pick.choice(["div", "li"])
        tag = "none" if selectors["card"] == "h3 ~ *" else tag
        parts = ["<section class=cats>", *(random_card(pick, number, tag) for number in range(7))]
        known = {}
        for step in range(7, 13):
            pages = [Page(shelter.url, "text/html", platforms.page("".join(parts)).encode())]
            quick = listing_or_error(read_again, shelter, pages, known)
            if not isinstance(quick, str):
                spared += len(quick.readings.keys() & known.keys())
                quick, known = quick
            assert quick == by_beautiful_soup(shelter, pages), (seed, pages[0].body)
            new = pick.choice([random_card(pick, step, tag), pick.choice(ROUND_CARDS)])
            place = pick.randrange(len(parts))
            parts[place : place + pick.randrange(2)] = [new]
    assert spared > 250


@pytest.mark.parametrize("name", FORMATS)
def test_every_source_reads_only_its_new_cards_and_agrees_with_a_whole_parse(name, monkeypatch):
    monkeypatch.setattr(platforms, "PER_PAGE", 20)
    platform = FORMATS[name]
    shelter = Shelter(url=SITE + platform.path, **platform.settings)
    pick = random.Random(name)
    cats = [cat(number) for number in range(10)]
    known = {}
    for step in range(10, 22):
        pages = [Page(shelter.url, "text/html", platform.render(cats, {}).encode())]
        read = []
        with patch.object(Memo, "cleaned", side_effect=lambda animal, read=read: read.append(animal) or animal):
            listing, readings = read_again(shelter, pages, known)
        with patch.object(spans, "find", return_value=[]):
            assert listing == listing_or_error(read_listing, shelter, pages)
        frames.frame_of.cache_clear()
        assert [animal.id for animal in listing.animals] == [animal.id for animal in cats]
        assert len(read) <= 3 if known else len(read) == 10  # The first and the last card of a page are read uncut.
        known = readings
        place = pick.randrange(len(cats))
        cats[place : place + 1] = pick.choice([[], [cat(step), cats[place]], [cat(step)]])


@pytest.mark.parametrize(
    "selector",
    [
        *("div p", "section > div > p", "h3 ~ p", "h3+p", ":scope > p", ":scope > :nth-child(2)", "P", "[DATA-X]"),
        *("p:nth-of-type(2)", "p:not(.a)", ":is(h3, i)", "div:has(> p)", "div:has(+ p)", "p:-soup-contains('two')"),
        *(
            "[class*=a]",
            "[class='a b:c']",
            "[class^=a]",
            "[class~=a]",
            "[data-x='1 2']",
            ".b\\:c",
            "p:last-child, h3",
            "#x",
            "[data-x^='']",
        ),
    ],
)
def test_a_selector_means_what_it_does_to_beautiful_soup(selector):
    inside = "<h3>Name</h3><p class='a  b:c'>one</p><div><p>two <i id=x>three</i></p></div><p data-x='1 2'>four</p>"
    page = Page(SITE, "", f"<section><div class=card>{inside}</div><p>five</p></section>".encode())
    assert css.can_translate(selector)
    found = css.of(selector).inside(markup.tree(page).find(".//div"))
    assert ["".join(one.itertext()) for one in found] == [one.text for one in markup.soup(page).div.select(selector)]


@pytest.mark.parametrize("name", ["b:-soup-contains-own('T')", "i:empty + b", ":not(i, a)[class]", ":not(i, a, div)"])
def test_a_selector_that_has_no_xpath_still_works(name):
    shelter = Shelter(url=SITE, selectors=FACTS | {"card": ".pet", "name": name})
    body = b"<div class=pet><a href=/7></a><i> </i><b class=' x  y'>Tom</b></div>"
    assert [animal.name for animal in read_listing(shelter, [Page(SITE, "", body)]).animals] == ["Tom"]


def test_a_pager_that_is_built_like_a_card_is_followed():
    cards = "".join(random_card(random.Random(1), number, "div") for number in range(5))
    page = Page(f"{SITE}/list", "", platforms.page(f'{cards}<div class=pet><a href="?page=2">Next</a></div>').encode())
    source = source_for(Shelter(url=page.url, selectors=SELECTORS[0]))
    assert source.next_page(page) == f"{SITE}/list?page=2"


def test_a_page_is_parsed_for_its_pager_whenever_it_has_one():
    pick = random.Random(1)
    hrefs = [
        "?page=2",
        "/list?a=1&amp;page=2",
        "2",
        "page/2/",
        "/list/%32",
        f"{SITE}/list-2.html",
        "/list?p=&#50;",
        "/about",
    ]
    tags = ['<a href="{}">', "<a class=x HREF='{}'>", "<a href = {} >", '<a\nhref=" {}\n">', "<link rel=next href={}>"]
    before = ["", '<script>a = "</script>', "<base href=/list/>", "<!-- href=' -->"]
    found = spared = 0
    for _ in range(1_000):
        link = pick.choice(tags).format(pick.choice(hrefs))
        body = platforms.page(f"{pick.choice(before)}<p class=pager>1 {link}{pick.choice(['2', 'Next'])}</a>")
        encoding = pick.choice(["utf-8", "utf-16"])
        page = Page(SITE + pick.choice(["/list", "/list/", "/list?page=1"]), "", body.encode(encoding))
        if pager.next_link(markup.tree(page), page):
            found += 1
            assert pager.may_have_next_link(page), body
        spared += not pager.may_have_next_link(page)
    assert found > 300
    assert spared > 100


def test_a_feed_is_cut_where_its_entries_end_and_one_faulty_entry_changes_no_other():
    items = [
        "<item><guid>1</guid><title>Tom &amp; Jo</title><description><![CDATA[a </item> b]]></description></item>",
        "<!-- <item><guid>9</guid></item> -->",
        "<item><guid>2</guid><title>Salt & Pepper&nbsp;</title></item>",
        "<item xml:base='https://b.example/x/'><link>3</link><title>3</title>"
        "<description>&lt;img src=c.jpg></description></item>",
        "<item><guid>4</guid><title>Open</title>",
    ]

    def animals(*chosen):
        feed = f"<rss><channel><title>Cats</title>{''.join(chosen)}</channel></rss>"
        return read_listing(Shelter(url=SITE), [Page(SITE, "", feed.encode())]).animals

    together = animals(*items)
    assert [animal.name for animal in together] == ["Tom & Jo", "Salt & Pepper", "3", "Open"]
    assert together[2].photo_url == "https://b.example/x/c.jpg"
    assert together == sum(map(animals, items), ())


def test_a_run_reads_the_new_card_alone_and_every_card_after_a_change_of_settings(any_home, site):
    def cards_read(cats, **selectors):
        shelter = FORMATS["html"].serve(site, cats)
        any_home.configure(shelters=[shelter | {"selectors": shelter["selectors"] | selectors}])
        with patch.object(platforms, "PER_PAGE", 20), patch("seekcat.sources.selectors.read_facts") as read:
            read.side_effect = read_facts
            any_home.run()
        return read.call_count

    cats = [cat(number) for number in range(10)]
    assert cards_read(cats) == 10
    cats.insert(5, cat(10))
    assert cards_read(cats) == 1
    assert cards_read(cats, color="p") == 11


@pytest.mark.parametrize("name", ["petango", "24petconnect", "html"])
def test_a_pages_tree_is_freed_without_the_collector(name):
    """The collector does not see how large lxml's trees are, and lets hundreds pile up."""
    shelter = Shelter(url=SITE + FORMATS[name].path, **FORMATS[name].settings)
    pages = [Page(shelter.url, "text/html", FORMATS[name].render([cat(0), cat(1)], {}).encode())]
    gc.collect()
    read_listing(shelter, pages)
    frames.frame_of.cache_clear()
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    left_over = [thing for thing in gc.garbage if isinstance(thing, etree._Element)]
    gc.garbage.clear()
    assert not left_over


def hash_of(name, body):
    shelter = Shelter(url=SITE + FORMATS[name].path, **FORMATS[name].settings)
    page = Page(shelter.url, "text/html", body.encode())
    return fingerprint(page, source_for(shelter, page))


@pytest.mark.parametrize("name", ["petango", "24petconnect", "shelterbuddy", "html"])
def test_only_what_is_hidden_outside_the_cards_spares_the_parser(name):
    page = FORMATS[name].render([cat(0), cat(1)], {})
    for hidden in ("<input value={}>", "<!-- {} ms -->", "<script nonce={}>a<b</script>", "<meta x={}>"):
        for place in ("<body>", "</body>"):
            assert len({hash_of(name, page.replace(place, hidden.format(token) + place)) for token in (1, 2)}) == 1
        in_card = {hash_of(name, page.replace(cat(1).name, hidden.format(token))) for token in (1, 2)}
        assert len(in_card) == 2
    buttons = ("<input type=submit value={}>", "<input type=button value={}>")
    for seen in (
        *buttons,
        "<p>{} pets found</p>",
        "<a href=?page={}>Next</a>",
        "<meta charset=iso-8859-{}>",
        "<base href=/{}/>",
    ):
        assert len({hash_of(name, page.replace("<body>", f"<body>{seen.format(token)}")) for token in (1, 2)}) == 2


def test_a_short_cut_in_joining_addresses_changes_none():
    pick = random.Random(1)
    for _ in range(5_000):
        base = SITE + "".join(pick.choices(["/", "a", ".", "..", ";b", "?c", "#d", " "], k=pick.randrange(5)))
        link = "".join(pick.choices(["/", "/", "a", "b", ".", "..", ":", ";", "?", "=", "#", "%20", "é"], k=5))
        assert markup.absolute(base, link) == markup._resolved(base, link), (base, link)


def test_the_parsers_version_follows_its_code_and_not_its_comments():
    code = b'def f():\n    """Doc.\n\n    More."""\n    # Why.\n    return "#1"  # Note.\n'
    assert version.without_remarks(code) == version.without_remarks(b'# New.\n\ndef f():\n    return "#1"\n')
    assert version.without_remarks(code) != version.without_remarks(code.replace(b"#1", b"#2"))


def test_no_text_in_the_parsers_code_looks_like_a_comment():
    for file in version.parser_files():
        lines = file.read_bytes().splitlines()
        tree = ast.parse(file.read_bytes())
        docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes) and id(node) not in docstrings:
                text = node.value.encode(errors="replace") if isinstance(node.value, str) else node.value
                assert b"  # " not in text, (file, node.lineno)
                written = [line.lstrip() for line in lines[node.lineno - 1 : node.end_lineno]]
                assert not any(line.startswith((b'"""', b"#")) for line in written if b"\n" in text), (
                    file,
                    node.lineno,
                )
                assert not written[0].startswith(b'"""'), (file, node.lineno)
