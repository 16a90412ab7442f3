import pytest
from bs4 import BeautifulSoup

from seekcat.people import leaving, sheets
from seekcat.settings.merging import changed
from seekcat.store import admissions
from seekcat.store.admissions import JoinRequest
from tests.household import DAY, HOME
from tests.standins.shelter import cat
from tests.web.forms import press, words

pytestmark = pytest.mark.xdist_group("web")

ANN = {"name": "Ann <b>", "email": "ann@example.org", "wishes": "calm,\nplease", "quiet_hours": "22:00-07:00"}
WANTS = [{"sex": "female", "max_age": "under 2 years", "breed": ['"Black and white"']}, {"bonded": True}]


@pytest.fixture(autouse=True)
def listed(home):
    home.configure(subscribers=[HOME, ANN | {"email": None, "telegram": "-100200", "wants": WANTS}])
    home.start_with([cat(number, sex="Female" if number < 3 else "Male") for number in range(5)])


def people(home):
    with home.watch() as watch:
        return {person.subscriber.name: person for person in watch.people()}


def row(pages, name):
    return words(pages.get("subscribers").find("h3", string=name).find_parent(class_="person"))


def add(pages, status=303, /, **typed):
    return press(pages, pages.get("subscribers/add"), "Add", status, **typed)


def upload(pages, content, status=200):
    reply = pages.client.post("/subscribers/import", data={"token": "token"}, files={"file": ("list.csv", content)})
    assert reply.status_code == status
    return words(BeautifulSoup(reply.text, "lxml").main)


def ask_to_join(home, chat, name):
    with home.watch() as watch, watch.store.writing() as db:
        admissions.save_request(db, JoinRequest(chat, name, None, "en", home.clock.now() + DAY))


def test_somebody_is_added_counted_told_and_removed(home, pages, telegram):
    add(pages, name="Bea", telegram="300", **{"0.sex": "female", "0.shelters": "maple"})
    assert "Telegram 300 Sex: Female · Shelters: Maple Each cat at once 3 cats fit now" in row(pages, "Bea")
    assert "5 cats fit now" in row(pages, "Home")
    link = pages.get("subscribers").find("a", string="3 cats fit now")
    assert len(pages.get(link["href"].removeprefix("/seekcat/")).select(".tile")) == 3
    home.run()
    assert "a fit for you: 3" in telegram.messages[-1].text

    press(pages, pages.get(f"subscribers/{people(home)['Bea'].row.id}/edit"), "Remove")
    assert "Bea" not in people(home)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({}, "Give an e-mail address or a Telegram chat id."),
        ({"telegram": "300", "0.max_age": "soon"}, "Oldest: "),
        ({"telegram": "300", "0.shelters": "Mapel"}, 'Did you mean "Maple"?'),
        ({"telegram": "300", "name": "home"}, "Give a fuller name"),
    ],
)
def test_a_mistake_names_its_field_and_loses_nothing(home, pages, typed, problem):
    form = add(pages, 400, **{"name": "Bea", "0.color": "black"} | typed)
    assert problem in words(form)
    assert form.find(attrs={"name": "0.color"})["value"] == "black"
    assert len(people(home)) == 2


def test_an_edit_changes_only_what_was_touched(home, pages):
    before = people(home)[ANN["name"]]
    form = pages.get("subscribers/2/edit")
    with home.watch() as watch, watch.store.writing() as db:  # As the bot would, while the form is open.
        watch.members(db).save(before.row, changed(before.subscriber, {"language": "de"}))
    press(pages, form, "Save", wishes="calm,please", digest="daily", **{"1.bonded": "", "2.color": "black"})
    home.run()
    given = before.subscriber.as_given
    expected = given | {"language": "de", "digest": "daily", "wants": [given["wants"][0], {"color": ["black"]}]}
    assert people(home)[ANN["name"]].subscriber.as_given == expected


def test_a_stop_stands(home, pages):
    with home.watch() as watch:
        watch.sync_audience()
        with watch.store.writing() as db:
            leaving.stop(db, watch, [("telegram", "-100200")])
    assert "Left" in row(pages, ANN["name"])
    assert "no more messages" in words(add(pages, 400, name="Again", telegram="-100200"))
    assert "no more messages" in words(press(pages, pages.get("subscribers/1/edit"), "Save", 400, telegram="-100200"))
    press(pages, pages.get("subscribers/2/edit"), "Save", telegram="301")
    assert "has left, and stays out" in upload(pages, f"name,telegram\n{ANN['name']},301\n")
    assert people(home)[ANN["name"]].has_left
    assert people(home)["Home"].subscriber.telegram == "100"


def test_requests_are_answered(home, pages, telegram):
    ask_to_join(home, "300", "Bea")
    ask_to_join(home, "301", "Bea")
    first = pages.get("subscribers")
    press(pages, first, "Approve", verdict="approved")
    press(pages, first, "Approve", 404, verdict="approved")
    press(pages, pages.get("subscribers"), "Decline", verdict="declined")
    assert "Asking to join" not in pages.text("subscribers")
    home.run()
    assert [message.chat for message in telegram.messages if "Welcome" in message.text] == ["300"]


def test_a_sheet_is_imported_and_its_bad_rows_are_named(home, pages):
    sheet = "\ufeffName;E-mail;Max age\r\nZoë;zoe@example.org;2 years\r\nBob;bob;\r\n".encode()
    assert "1 added, 0 updated, 0 unchanged Line 3: Bob: email" in upload(pages, sheet)
    assert "0 added, 0 updated, 1 unchanged" in upload(pages, sheet)
    assert "larger than 5 MB" in upload(pages, b"x" * (sheets.MAX_BYTES + 1), 400)
    assert [name.text for name in pages.get("subscribers", q="ZOE").select("h3")] == ["Zoë"]


def test_a_read_only_user_sees_no_name_or_address(home, pages):
    ask_to_join(home, "300300", "Bea")
    home.configure(subscribers=[*home.settings["subscribers"], {"name": "Cal", "email": "cal.example"}])
    pages.token = None
    page = pages.get("subscribers", q="Ann")
    assert "Subscriber 1 Operator Telegram Every cat Each cat at once 5 cats fit now" in words(page)
    assert not [secret for secret in ("Ann", "Bea", "cal.", "100200", "300300", "calm") if secret in str(page)]
    for path in ("add", "import", "2/edit"):
        pages.get(f"subscribers/{path}", 403)
    for path in ("add", "import", "requests", "2/edit", "2/remove"):
        assert pages.client.post(f"/subscribers/{path}", data={"token": "token"}).status_code == 403
