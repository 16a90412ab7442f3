import subprocess
import sys

import pytest

from seekcat.errors import SettingsError
from seekcat.settings import Shelter, editing, load_settings
from tests.household import DAY
from tests.standins.platforms import FORMATS
from tests.standins.shelter import cat, cat_id

OLD, NEW = "https://old.example/", "https://new.example/"
ENTRY = f"- name: new.example\n  url: {NEW}\n"
# Valid, and unlike anything that a YAML library writes.
UNUSUAL = """---
timezone:    "Europe/Oslo"   # aligned
model: ~
bot: NO
subscribers:
      - name: 'Home'
        telegram: 0700
        operator: True
        quiet_hours: 22:00-07:00
        wishes: A calm cat,
           please
        wants: &wants { good_with: [ dogs,
                                     children ] }
      - {name: Twin, telegram: 22:00, operator: no, wants: *wants}
"""


def test_add_shows_asks_and_gives_a_working_watch(home, site, telegram):
    url = FORMATS["html"].serve(site, [cat(number) for number in range(3)])["url"]
    site.list([9])
    before = home.project.settings_file.read_text()
    assert "3 animals." in home.cli("add", url, typed="n\n")
    assert home.project.settings_file.read_text() == before

    assert cat(2).name in home.cli("add", url, "--name", "Hill", typed="y\n")
    assert 'already has this address, as "Hill"' in home.cli("add", url, "--yes", status=1)
    assert not home.run()
    telegram.messages.clear()
    FORMATS["html"].serve(site, [cat(number) for number in (3, 2, 1, 0)])
    assert not home.run()
    [card] = telegram.messages
    assert cat(3).name in card.text


def test_init_works_out_the_same_settings(home, site):
    url = FORMATS["csv"].serve(site, [cat(0), cat(1)])["url"]
    assert "Found 2 cats" in home.cli("init", "--url", url, "--chat-id", "7", "--model", "none", "--force")
    assert cat_id(1) in home.cli("try", "127.0.0.1")


@pytest.mark.parametrize(
    ("above", "addition", "below"),
    [
        (f"# Ours\nshelters:\n- {OLD}  # near\n", ENTRY, "\n# Who is told\nsubscribers: []\n"),
        (
            f"\ufeffShelters:\r\n    - url: '{OLD}'\r\n      # species: dog\r\n",
            f"    - name: new.example\r\n      url: {NEW}\r\n",
            "",
        ),
        (f"shelters: ['{OLD}'", f', {{"name": "new.example", "url": "{NEW}"}}', "]  # few\n"),
        ("shelters:  # none yet\n", f"  - name: new.example\n    url: {NEW}\n", "timezone: UTC\n"),
        ("# Nothing\n", f"shelters:\n  - name: new.example\n    url: {NEW}\n", ""),
        (f"{UNUSUAL}shelters:\n- {OLD}\n", ENTRY, "# End\n...\n"),
        (f"shelters:\n- {OLD}\n", ENTRY, f"\n{UNUSUAL.removeprefix('---')}"),
        (UNUSUAL, f"shelters:\n  - name: new.example\n    url: {NEW}\n", ""),
        (f"shelters:\n  -   url: {OLD}\n", f"  -   name: new.example\n      url: {NEW}\n", ""),
        (f"  shelters:\n  - {OLD}\n", f"  - name: new.example\n    url: {NEW}\n", "  timezone: UTC\n"),
        (f"shelters:\n- url:\t{OLD}\t# tabs\n", ENTRY, ""),
        (f"shelters: &all\n- {OLD}\n", ENTRY, ""),
        (f"shelters:\n- {OLD}", f"\n{ENTRY}", ""),
        (f"shelters:\r- {OLD}\r", ENTRY.replace("\n", "\r"), "timezone: UTC\r"),
        ("shelters:\n", f"  - name: new.example\n    url: {NEW}\n", "\n# Where we are\ntimezone: UTC\n"),
    ],
)
def test_every_line_of_the_file_is_kept(tmp_path, above, addition, below):
    path = tmp_path / "seekcat.yaml"
    path.write_bytes((above + below).encode())
    editing.plan(path, [Shelter(url=NEW)], None).write()
    assert path.read_bytes().decode() == above + addition + below


def test_empty_brackets_become_a_list_and_keep_their_comment(tmp_path):
    path = tmp_path / "seekcat.yaml"
    path.write_text("shelters: []  # none yet\ntimezone: UTC\n")
    editing.plan(path, [Shelter(url=NEW)], None).write()
    assert path.read_text() == f"shelters:  # none yet\n  - name: new.example\n    url: {NEW}\ntimezone: UTC\n"


def test_the_first_shelter_makes_the_file_and_each_gets_its_own_name(tmp_path):
    path = tmp_path / "include/seekcat.yaml"
    for url in (NEW, f"{NEW}kittens"):
        editing.plan(path, [Shelter(url=url)], None).write()
    assert [shelter.name for shelter in load_settings(path).shelters] == ["new.example", "new.example 2"]


def test_a_broken_file_is_left_alone(tmp_path):
    path = tmp_path / "seekcat.yaml"
    path.write_text(f"shelters: [{OLD}]\nshedule: x\n")
    with pytest.raises(SettingsError, match='Did you mean "schedule"'):
        editing.plan(path, [Shelter(url=NEW)], None)


@pytest.mark.parametrize("name", ["22:00", "0700", "yes", "no", "1e3", "null", "a: b #c", "猫の家", "'Tis"])
@pytest.mark.parametrize("text", [f"shelters:\n- {OLD}\n", f"shelters: ['{OLD}']\n", ""])
def test_a_new_value_means_what_was_given(tmp_path, text, name):
    path = tmp_path / "seekcat.yaml"
    path.write_text(text)
    shelter = Shelter(url=f"{NEW}?a=1,2#b", selectors={"card": "#cats > [data-id]", "id": {"attr": "on"}})
    editing.plan(path, [shelter], name).write()
    added = load_settings(path).shelters[-1]
    assert (added.name, added.url, added.selectors) == (name, shelter.url, shelter.selectors)


def test_a_comment_that_would_be_lost_gets_the_entry_to_paste(tmp_path):
    path = tmp_path / "seekcat.yaml"
    path.write_text(f"shelters: [\n  '{OLD}',  # near\n]\n")
    with pytest.raises(SettingsError, match="cannot be extended") as error:
        editing.plan(path, [Shelter(url=NEW)], None)
    assert str(error.value).endswith(f"by hand:\n\n{ENTRY}")


@pytest.mark.parametrize(
    "text",
    [f"# near\nshelters: [\n  '{OLD}',\n]\n", f'{{\n  "shelters": ["{OLD}"],\n  "timezone": "UTC"\n}}\n'],
    ids=["brackets over several lines", "JSON"],
)
def test_brackets_over_several_lines_are_extended_and_keep_their_comments(tmp_path, text):
    path = tmp_path / "seekcat.yaml"
    path.write_text(text)
    editing.plan(path, [Shelter(url=NEW)], None).write()
    assert [shelter.url for shelter in load_settings(path).shelters] == [OLD, NEW]
    assert ("# near" in text) == ("# near" in path.read_text())


def test_a_quiet_run_imports_nothing_that_only_editing_or_news_needs(home):
    home.clock.moment -= 400 * DAY
    home.start_with()
    command = [sys.executable, "-X", "importtime", "-m", "seekcat", "run"]
    imports = subprocess.run(command, cwd=home.folder, capture_output=True, text=True, check=True).stderr
    assert "sqlalchemy" in imports
    for library in ("ruamel", "tabulate", "wcwidth", "langchain_text_splitters"):
        assert library not in imports
