import re

import pytest

from seekcat import pipeline
from seekcat.bot.knowledge.library import Library
from seekcat.domain.clock import Period
from seekcat.errors import SettingsError
from seekcat.people.choices import Form
from seekcat.pipeline import troubles
from tests.household import DAY, HOME, HOUR
from tests.standins.own_site import new_layout, old_layout
from tests.standins.shelter import KEY, cat, cat_id
from tests.web.forms import form_with, press, words

pytestmark = pytest.mark.xdist_group("web")

COOKIE = "session=madeupcookie"


@pytest.fixture
def hill(home, site):
    """The address of a shelter that the file does not name."""
    home.configure(private_hosts=["127.0.0.1"])
    home.start_with()
    site.pages["/hill"] = old_layout(range(10, 16))
    return f"{site.url}/hill"


def add(pages, url, **typed):
    preview = press(pages, pages.get("shelters/add"), "Show", 200, url=url, **typed)
    press(pages, preview, "Add it", name="Hill")
    return preview


def edit(pages, number, status=303, /, **typed):
    return press(pages, pages.get(f"shelters/{number}/edit"), "Save", status, **typed)


def row(pages, name):
    return pages.get("shelters").find("h3", string=name).find_parent(class_="shelter")


def shelters(home):
    with home.watch() as watch:
        return {shelter.label: shelter for shelter in watch.settings.shelters}


def told(home, **options):
    """The made-up cats that the next run names."""
    home.telegram.messages.clear()
    assert not home.run(**options)
    text = " ".join(message.text for message in home.telegram.messages)
    numbers = [number for number in range(20) if cat(number).name != "Maple"]
    return [number for number in numbers if re.search(rf"\b{cat(number).name}\b", text)]


def asked_replay(home, pages):
    with home.watch() as watch:
        return Period(watch.settings.read_time(pages.triggered[-1]["replay_from"]), home.clock.now() + 1)


def test_a_shelter_is_previewed_added_and_watched_without_the_file(home, site, pages, hill):
    file = home.project.settings_file.read_bytes()
    preview = press(pages, pages.get("shelters/add"), "Show", 200, url=hill)
    assert [name.text for name in preview.select("h3")] == [cat(number).name for number in range(10, 16)]
    assert preview.img["src"] == f"{site.url}/photos/{cat_id(10)}.png"
    assert list(shelters(home)) == ["Maple"]

    press(pages, preview, "Add it", name="Hill")
    assert pages.triggered == [{"shelters": ["Hill"]}]
    assert not home.run()
    site.pages["/hill"] = old_layout(range(10, 17))
    assert told(home) == [16]
    assert home.project.settings_file.read_bytes() == file
    assert 'already, as "Hill"' in words(press(pages, preview, "Add it", 400, name="Twice"))
    assert cat(16).name in home.cli("try", "hill")


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"url": "hillside"}, "not a web address"),
        ({"url": "/missing"}, "HTTP 404"),
        ({"url": "/about"}, "no repeated animal cards"),
        ({"url": "/hill", "headers": COOKIE}, "a colon"),
    ],
)
def test_a_bad_address_brings_the_form_back(home, site, pages, hill, typed, problem):
    site.pages["/about"] = "<html><body><p>About us</p></body></html>"
    url = site.url + typed["url"] if typed["url"].startswith("/") else typed["url"]
    form = press(pages, pages.get("shelters/add"), "Show", 400, **typed | {"url": url})
    assert problem in words(form)
    assert form.select_one("[name=url]")["value"] == url
    assert COOKIE not in str(form)


def test_a_typed_address_reaches_no_private_host_at_the_preview(home, site, pages, hill):
    home.configure(private_hosts=[])
    site.requests.clear()
    assert "private_hosts: [127.0.0.1]" in words(press(pages, pages.get("shelters/add"), "Show", 400, url=hill))
    assert "private_hosts" in words(edit(pages, 1, 400, url=site.address("other")))
    assert not site.requests


def test_nor_at_a_later_check_profile_or_photo_even_beside_a_trusted_shelter(home, site, pages, hill):
    site.list(range(10, 14), "hill")
    add(pages, site.address("hill"))
    home.run()
    site.list([10, 11, 12, 13, 15], "hill")
    home.run(only=[pipeline.fetch, pipeline.parse, pipeline.diff])

    home.configure(private_hosts=[])
    home.telegram.fetches_photos = False
    site.requests.clear()
    assert told(home) == [15]
    assert [path for path in site.requests if "/hill/" in path or cat_id(15) in path] == []
    assert any("/maple/" in path for path in site.requests)
    assert "private_hosts" in words(row(pages, "Hill"))


def test_secrets_reach_no_page_and_outlive_an_edit(home, site, pages, hill, caplog):
    url = f"{hill}?key={KEY}"
    shown = [add(pages, url, headers=f"Cookie: {COOKIE}\r\nAccept: text/html")]
    home.run()
    shown += [pages.get(path) for path in ("shelters", "shelters/2/edit", "shelters/2/mend")]
    shown.append(edit(pages, 2, 400, url=url, name="maple", apply="?"))
    assert not re.search(f"{KEY}|{COOKIE}", f"{shown}{caplog.text}")

    edit(pages, 2, name="Hillside", headers="accept:")
    assert (shelters(home)["Hillside"].url, shelters(home)["Hillside"].headers) == (url, {"Cookie": COOKIE})
    elsewhere = hill.replace("http:", "https:")
    assert "meant for the old site: Cookie" in words(edit(pages, 2, 400, url=elsewhere))


def test_a_new_address_is_previewed_and_keeps_the_history(home, site, pages, hill):
    add(pages, hill)
    home.run()
    site.pages["/moved"] = old_layout(range(10, 17))
    press(pages, edit(pages, 2, 200, url=f"{site.url}/moved"), "Save")
    assert told(home) == [16]
    assert "Another shelter is called" in words(edit(pages, 2, 400, name="MAPLE"))


def test_for_each_key_the_latest_change_wins(home, site, pages):
    home.configure(subscribers=[HOME | {"wants": {"shelters": "Maple"}}])
    home.start_with()
    [entry] = home.settings["shelters"]
    edit(pages, 1, name="Maple Street", apply="adopt@maple.example")
    home.configure(shelters=[entry | {"apply": "https://maple.example/apply"}])
    site.list(range(5))
    assert 4 in told(home)
    maple = shelters(home)["Maple Street"]
    assert (maple.apply, maple.is_trusted) == ("https://maple.example/apply", True)


def test_the_file_owns_only_what_it_names(home, site, pages, hill):
    add(pages, hill)
    home.configure(subscribers=[HOME | {"wants": {"shelters": "hill"}}])
    site.list([], "oak")
    home.watch_shelters("oak")
    assert not home.run()
    assert list(shelters(home)) == ["Oak", "Hill"]
    site.pages["/hill"] = old_layout(range(10, 17))
    assert told(home) == [16]

    home.configure(shelters=[hill], private_hosts=[])
    site.pages["/hill"] = old_layout(range(10, 18))
    assert told(home) == [17]
    assert list(shelters(home)) == ["Hill"]


def test_a_typo_in_the_file_loses_no_edit_but_a_deleted_entry_does(home, site, pages, hill):
    [maple] = home.settings["shelters"]
    oak = {"name": "Oak", "url": site.address("oak")}
    edit(pages, 1, apply="adopt@maple.example")
    for meanwhile, kept in ([maple | {"speces": "cat"}], "adopt@maple.example"), ([], None):
        home.configure(shelters=[oak, *meanwhile])
        home.run(only=[pipeline.diff])
        assert list(shelters(home)) == ["Oak"]
        home.configure(shelters=[oak, maple])
        home.run(only=[pipeline.diff])
        assert shelters(home)["Maple"].apply == kept


def test_a_pause_is_no_absence_and_loses_no_cat(home, site, pages):
    home.start_with(range(6))
    home.sees(range(5))
    home.run()
    press(pages, row(pages, "Maple"), "Pause")
    site.requests.clear()
    home.clock.moment += 30 * DAY
    assert told(home) == []
    assert not site.requests
    with home.watch() as watch, pytest.raises(SettingsError, match="is paused"):
        watch.shelters_called(["maple"])
    assert "no shelter is watched" in home.cli("doctor", status=1)

    press(pages, row(pages, "Maple"), "Resume")
    site.list(range(8))
    assert told(home) == [6, 7]


def test_who_joins_during_a_pause_hears_of_its_cats_afterwards(home, pages):
    home.start_with()
    press(pages, row(pages, "Maple"), "Pause")
    home.configure(subscribers=[HOME, {"name": "Late", "telegram": "200"}])
    home.run()
    press(pages, row(pages, "Maple"), "Resume")
    assert told(home) == [0, 1, 2, 3]
    assert {message.chat for message in home.telegram.messages} == {"200"}


def test_a_paused_shelter_can_still_be_chosen(home, pages):
    home.configure(subscribers=[HOME | {"wants": {"shelters": "Maple"}}])
    home.start_with()
    press(pages, row(pages, "Maple"), "Pause")
    with home.watch() as watch:
        [option] = Form(watch, watch.subscribers[0]).questions["shelters"].options.values()
    assert (option.label, option.is_chosen) == ("Maple", True)


def test_a_removed_shelter_stays_out_and_comes_back_with_its_history(home, site, pages, hill):
    add(pages, hill)
    home.run()
    for number in (1, 2):
        press(pages, pages.get(f"shelters/{number}/edit"), "Remove")
    assert not home.run()
    assert not shelters(home)

    press(pages, row(pages, "Maple"), "Restore")
    site.pages["/hill"] = old_layout(range(10, 17))
    add(pages, hill)
    assert told(home) == [16]


def test_mend_keeps_the_ids_and_replays_the_missed_checks(home, site, pages, hill):
    add(pages, hill)
    home.run()
    assert "Mend" not in words(row(pages, "Hill"))
    site.pages["/hill"] = "<html><body><p>Back soon</p></body></html>"
    home.run()
    assert "shows no animals" in pages.text("shelters/2/mend")
    site.pages["/hill"] = new_layout(range(11, 18))
    home.run()

    site.requests.clear()
    proposal = pages.get(row(pages, "Hill").find("a", string="Mend")["href"].removeprefix("/seekcat/"))
    assert "find 5 of the 6 cats that we know" in words(proposal)
    assert "by name" not in words(proposal)
    assert f"have left: {cat(10).name}." in words(proposal)
    assert "replays 2 archived checks" in words(proposal)
    press(pages, proposal, "Mend and replay")
    assert not site.requests

    assert told(home, replay=asked_replay(home, pages)) == [16, 17]
    assert "Healthy" in words(row(pages, "Hill"))
    assert "present settings read this page best" in pages.text("shelters/2/mend")


def test_mend_reads_the_later_pages_too(home, site, pages, hill):
    add(pages, hill)
    home.run()
    site.pages["/hill"] = new_layout([16, 10, 11, 12]).replace("</ul>", '</ul><a rel="next" href="?page=2">Next</a>')
    site.pages["/hill?page=2"] = new_layout([13, 14, 15, 17])
    for _ in range(3):
        home.run()
    proposal = pages.get("shelters/2/mend")
    assert "find 6 of the 6 cats" in words(proposal)
    press(pages, proposal, "Mend and replay")
    assert told(home, replay=asked_replay(home, pages)) == [16, 17]
    assert told(home) == []
    assert not any(stay[-1] for stay in home.stays())


def test_mend_follows_a_feed_whose_columns_and_ids_changed(home, site, pages, hill):
    def serve(header, first_id, numbers):
        rows = [f"{first_id + number},{cat(number).name},{cat(number).sex},{cat(number).breed}" for number in numbers]
        site.pages["/hill"] = "\n".join([header, *rows])

    serve("id,name,sex,breed", 100, range(10, 16))
    add(pages, hill)
    home.run()
    serve("Animal ID,Pet name,Gender,Primary breed", 5000, range(10, 17))
    home.run()
    proposal = pages.get("shelters/2/mend")
    assert "find 6 of the 6 cats that we know 6 of them by name" in words(proposal)
    press(pages, proposal, "Mend and replay")
    assert told(home, replay=asked_replay(home, pages)) == [16]


def test_the_archived_page_has_its_date_and_says_that_a_later_check_failed(home, site, pages):
    home.start_with()
    site.fail(503)
    home.run()
    assert "Archived page from 2027-01-15 08:10 UTC" in words(row(pages, "Maple"))
    assert "brought no page" in words(row(pages, "Maple"))
    assert "Mend" not in words(row(pages, "Maple"))
    text = pages.client.get("/shelters/1/page").text
    assert text.startswith("Maple: the page that was fetched at 2027-01-15 08:10 UTC. Later checks brought no page.")
    assert "2027-01-15-0810" in pages.client.get("/shelters/1/page?download=1").headers["Content-Disposition"]


def test_healthy_means_read_in_full_and_still_being_checked(home, site, pages, hill):
    def badges():
        return [badge.text for badge in row(pages, "Hill").select(".badge")]

    add(pages, hill)
    home.run()
    assert badges() == ["Healthy"]
    pages.paused_dags.add("seekcat_watch")
    assert badges() == ["Not being checked"]
    pages.paused_dags.clear()
    home.clock.moment += 2 * HOUR
    assert badges() == ["Check overdue"]
    site.pages["/hill"] = old_layout(range(10, 16)).replace(f'href="/cats/{cat_id(12)}"', "")
    home.run()
    assert badges() == ["Read in part"]


def test_a_read_only_user_and_another_site_change_nothing(home, pages, hill):
    preview = press(pages, pages.get("shelters/add"), "Show", 200, url=hill)
    press(pages, preview, "Add it", 403, token="guessed")
    press(pages, preview, "Add it", 400, draft="made up")
    draft = form_with(preview, "Add it").select_one("[name=draft]")["value"]
    pages.token = None
    assert not pages.get("shelters").select("form, a.button")
    for path in ("add", "1/edit", "1/mend"):
        pages.get(f"shelters/{path}", 403)
    for path in ("add", "add/confirm", "1/edit", "1/edit/confirm", "1/mend", "1/pause", "1/resume", "1/remove"):
        assert pages.client.post(f"/shelters/{path}", data={"token": "token", "draft": draft}).status_code == 403
    assert list(shelters(home)) == ["Maple"]


def test_the_file_may_leave_every_shelter_to_the_ui(home, site, pages, hill):
    from seekcat.operators import FetchOperator  # Once `pages` has given Airflow a home.

    home.configure(shelters=[])
    assert not home.run()
    with home.watch() as watch:
        assert "No shelter is watched" in troubles.warnings(watch, home.last_run)[0]
        assert type(FetchOperator.sharded(watch.settings, task_id="fetch", project_dir=".")) is FetchOperator

    add(pages, hill)
    assert not home.run()
    site.pages["/hill"] = old_layout(range(10, 17))
    assert told(home) == [16]


def test_a_typo_in_the_files_only_shelter_stops_none_of_the_uis(home, site, pages, hill):
    add(pages, hill)
    assert not home.run()
    home.configure(shelters=[{"name": "Maple", "url": site.address(), "speceis": "cat"}])
    site.pages["/hill"] = old_layout(range(10, 17))
    assert told(home) == [16]
    assert any("speceis" in message.text for message in home.telegram.messages)


def test_stored_settings_that_are_no_longer_valid_stop_no_other_shelter(home, site, pages, hill):
    add(pages, hill)
    edit(pages, 1, apply="maple@example.org")
    assert not home.run()
    home.query("""UPDATE seekcat_shelters SET settings = '{"withdrawn": 1, ' || substr(settings, 2)""")
    site.list(range(5))
    assert told(home) == [4]
    assert any('"Hill", from the UI' in message.text for message in home.telegram.messages)
    assert "Add its address again" in pages.text("shelters")

    site.pages["/hill"] = old_layout(range(10, 17))
    add(pages, hill)
    assert list(shelters(home)) == ["Maple", "Hill"]
    assert told(home) == [16]
    assert "left out" not in pages.text("shelters")


def test_a_new_name_sends_nothing_and_the_old_one_still_means_the_shelter(home, site, pages):
    choosy = HOME | {"wants": {"shelters": "Maple"}}
    home.configure(subscribers=[choosy])
    home.start_with()
    edit(pages, 1, name="Maple Street")
    assert not home.run()
    press(pages, pages.get("subscribers/1/edit"), "Save", name="Our house")
    assert not home.run()
    assert not home.telegram.messages

    home.configure(subscribers=[choosy, {"name": "Later", "telegram": "200", "wants": {"shelters": "Maple"}}])
    assert not home.run()
    home.telegram.messages.clear()
    site.list(range(5))
    assert not home.run()
    assert home.telegram.cats("100") == home.telegram.cats("200") == [cat_id(4)]
    with home.watch() as watch:
        assert list(watch.shelters_called(["maple"])) == [1]


def test_the_documents_of_a_renamed_or_removed_shelter_never_become_everybodys(home, pages, hill):
    folder = home.folder / "include/knowledge/Hill"
    folder.mkdir(parents=True)
    (folder / "fees.md").write_text("# Fees\n\nKittens cost $120.")

    def owners():
        with home.watch() as watch:
            return [passage.shelter for passage in Library(watch, None).refresh().passages]

    add(pages, hill)
    edit(pages, 2, name="Hilltop")
    assert owners() == ["Hilltop"]
    press(pages, pages.get("shelters/2/edit"), "Remove")
    assert owners() == []
