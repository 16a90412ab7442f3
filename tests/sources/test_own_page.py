"""An animal's own page on a site with no known platform. The pages are made up."""

import pytest

from seekcat.domain.animals import Animal
from seekcat.errors import ParseError
from seekcat.net.client import Page
from seekcat.settings import Shelter
from seekcat.sources import profile_reader

SITE = "https://www.hillside.example"
SHELTER = Shelter(url=f"{SITE}/cats", selectors={"card": ".pet", "id": "h3"})
STORY = "Mia turned up in a greenhouse in spring. She naps in the sink, and greets every visitor at the door."
MAIN = f'<h1>Meet Mia</h1><img src="/up/a81.jpg"><p>{STORY}</p>'


def mia(link=f"{SITE}/cats/mia", name="Mia", **facts):
    return Animal("hillside.example", "mia", name, profile_url=link, **facts)


def read(body, title="Mia | Hillside", url=f"{SITE}/cats/mia", **facts):
    html = f"<html><head><title>{title}</title></head><body>{body}</body></html>"
    return profile_reader(SHELTER, mia(**facts))(Page(url, "text/html", html.encode()))


def card(name):
    return f'<div><a href="/cats/{name}"><img src="/up/{name}.jpg"></a><h3>{name}</h3><p>{name} is FIV+.</p></div>'


@pytest.mark.parametrize(
    ("link", "has_reader"),
    [
        (f"{SITE}/cats/mia", True),
        ("http://hillside.example/?p=12", True),
        ("https://adopt.hillside.example/mia", True),
        (f"{SITE}/cats?id=7", True),
        (None, False),
        (f"{SITE}/cats/#mia", False),
        (f"{SITE}/cats?page=2#mia", False),
        (f"{SITE}/", False),
        (f"{SITE}/adoption-application?cat=mia", False),
        (f"{SITE}/up/mia.jpg", False),
        ("https://www.facebook.com/hillside/posts/1", False),
        ("https://nothillside.example/mia", False),
    ],
)
def test_only_a_page_of_its_own_on_the_shelters_site_is_read(link, has_reader):
    assert bool(profile_reader(SHELTER, mia(link))) == has_reader


@pytest.mark.parametrize(
    ("description", "has_reader"),
    [
        ("Mia turned up in a…", True),
        ("Mia turned up [...]", True),
        ("Mia is shy. Read more »", True),
        ("Mia turned […] The post Mia appeared first on Hillside.", True),
        ("Mia is shy... at first.", False),
        (STORY, False),
    ],
)
def test_a_whole_description_needs_no_page(description, has_reader):
    assert bool(profile_reader(SHELTER, mia(description=description))) == has_reader


@pytest.mark.parametrize(("platform", "has_reader"), [("rss", True), (None, True), ("sheltermanager", False)])
def test_a_known_platforms_pages_are_not_guessed_at(platform, has_reader):
    assert bool(profile_reader(Shelter(url=f"{SITE}/feed", platform=platform), mia())) == has_reader


@pytest.mark.parametrize(
    "layout",
    ["<main>{}{}</main>", "<article>{}</article>{}", "{}{}", '<form><div class="has-sidebar">{}{}</div></form>'],
)
@pytest.mark.parametrize(
    "clutter",
    [
        '<nav><a href="/fiv">Our FIV cats</a></nav>',
        '<footer><img src="/up/seal.jpg"><p>We have rehomed FIV cats since 1990.</p></footer>',
        "<aside><p>Cat of the month: Leo is FIV+.</p></aside>",
        '<div class="cookie-notice"><p>This FIV site remembers you.</p></div>',
        '<section id="comments"><p>My FIV cat looks like Mia!</p></section>',
        "<div><label>Would you take an FIV cat?</label><select><option>FIV is fine.</select></div>",
        "<h2>Other cats you may like</h2><div><img src='/up/leo.jpg'><p>Leo is FIV+ and bonded.</p></div>",
        '<div><div class="title">You may also like</div><p>Leo is FIV+ and bonded.</p></div>',
        f"<div>{card('Leo')}{card('Fig')}</div>",
        '<ul><li><img src="/up/leo.jpg">No. 12</li><li><img src="/up/fig.jpg">No. 13</li></ul>',
        "<p>Our FIV cats cost a lot to keep. Please donate today.</p>",
        "<h3>Support us</h3><p>Ten pounds feeds an FIV cat for a week.</p>",
        '<img src="/up/hillside-logo.png"><img src="/up/paw.png" width="20"><script>"FIV."</script><!-- FIV. -->',
    ],
)
def test_the_rest_of_the_site_is_left_out(layout, clutter):
    header = '<header><img src="/up/top.jpg"><p>FIV week starts on Monday.</p></header>'
    profile = read(header + layout.format(MAIN, clutter))
    assert (profile.description, profile.photos, profile.tags) == (STORY, (f"{SITE}/up/a81.jpg",), ())


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [
        ("<ul>", "<li><b>{}:</b> {}</li>", "</ul>"),
        ("<dl>", "<dt>{}</dt><dd>{}</dd>", "</dl>"),
        ("<table>", "<tr><th>{}</th><td>{}</td></tr>", "</table>"),
        ("<p>", "{}: {}<br>", "</p>"),
        ("<aside>", '<div><span class="k">{}:</span><span class="v">{}</span></div>', "</aside>"),
    ],
)
def test_labelled_facts(start, row, end):
    facts = {"Sex": "Female", "Good with dogs": "No", "Colour": "black", "Date of birth": "4 March 2024"}
    facts |= {"Adoption fee": "$75.00", "Bonded with": "Leo", "FIV status": "Negative", "Children": "Over 12"}
    rows = "".join(row.format(*fact) for fact in facts.items())
    profile = read(f"<main>{MAIN}{start}{rows}{end}</main>", tags=("Shy",))
    assert (profile.good_with_dogs, profile.color, profile.birthday, profile.fee) == (
        False,
        "black",
        "2024-03-04",
        "$75",
    )
    assert (profile.bonded_with, profile.tags) == ("Leo", ("Shy", "FIV status: Negative", "Children: Over 12"))
    assert profile.description == STORY


def test_a_story_keeps_its_sections_and_what_follows_a_word_of_thanks():
    more = "<h2>Life with other cats</h2><p>Donations paid for the vet. She is FIV+.</p><ul><li>No dogs</li></ul>"
    profile = read(MAIN + more)
    assert (profile.description, profile.good_with_dogs) == (f"{STORY} She is FIV+.", False)


@pytest.mark.parametrize(
    ("images", "main"),
    [
        ('<img src="/up/hall.jpg"><img src="/up/b22.jpg">', "/up/b22.jpg"),
        ('<img src="/up/hall.jpg"><img src="/up/c33.jpg" alt="Mia asleep">', "/up/c33.jpg"),
        ('<a href="/up/mia-big.jpg"><img src="/up/t.jpg" width="80"></a>', "/up/mia-big.jpg"),
        ('<img src="/up/hall.jpg">', "/up/b22-150x150.jpg"),
        ('<img src="/logo.png" alt="Mia at Hillside">', "/up/b22-150x150.jpg"),
    ],
)
def test_the_listings_photo_gives_way_only_to_one_that_is_surely_the_cats(images, main):
    photo = f"{SITE}/up/b22-150x150.jpg"
    profile = read(f"<h1>Mia</h1>{images}<p>{STORY}</p>", photo_url=photo)
    assert mia(photo_url=photo).with_profile(profile).photo_url == SITE + main


@pytest.mark.parametrize("name", ["MIA (in foster)", "RESERVED - Mia", "Mia & Leo", "*Mia"])
def test_notes_in_the_name_do_not_hide_the_page(name):
    assert read(MAIN, title="Hillside", name=name).description == STORY


def test_a_page_with_less_than_the_teaser_leaves_it_alone():
    assert read("<h1>Mia</h1><p>Loading.</p>", description=f"{STORY}…").description is None


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Hillside", "<h1>Page not found</h1><p>Mia may have moved.</p>"),
        ("Hillside", "<h1>Oops</h1><p>There is nothing here.</p>"),
        ("Mia", '<h1>Mia</h1><form><input type="password"></form>'),
        ("Our cats", f"<h1>Our cats</h1>{card('Leo')}{card('Mia')}"),
        ("Our cats", f"<h1>Our cats</h1>{card('Mia')}"),
        ("Leo | Hillside", "<h1>Leo</h1><p>Like his sister Mia, he loves the sink.</p>"),
        ("Leo | Hillside", f"<h1>Leo</h1><p>He loves the sink.</p><h2>More cats</h2>{card('Mia')}"),
        ("", ""),
    ],
)
def test_a_page_that_is_not_this_cats_is_refused(title, body):
    with pytest.raises(ParseError):
        read(body, title, link=f"{SITE}/cats/Mia")


def test_so_is_a_redirect_to_the_listing():
    with pytest.raises(ParseError, match="not Mia's own page"):
        read(MAIN, url=f"{SITE}/cats/")
