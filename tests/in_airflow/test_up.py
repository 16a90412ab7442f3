"""One Airflow, installed from a git URL, serves all these tests."""

import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
import yaml

from seekcat.launcher.airflow_sqlite import forget_future
from tests.children import child_environment
from tests.household import DAY, HOME, Household
from tests.in_airflow.rig import YEARLY, new_environment, seekcat_up, uv
from tests.in_airflow.snapshot import Snapshot
from tests.services import REPOSITORY, eventually
from tests.standins.mail import PASSWORD, MailServer
from tests.standins.model import AWS_SECRET, HAIKU, Model
from tests.standins.shelter import KEY, Site, cat_id
from tests.standins.telegram import TOKEN, Refusal, Telegram

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("up")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    source = folder / "source"
    for name in ("dags", "plugins"):
        shutil.copytree(REPOSITORY / name, source / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(REPOSITORY / name, source)
    git = "git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Copy"
    subprocess.run(git, shell=True, cwd=source, check=True)
    return new_environment(folder / "venv", f"git+file://{source}")


@pytest.fixture(scope="module")
def running(tmp_path_factory, installed):
    folder, command = tmp_path_factory.mktemp("up"), installed / "seekcat"
    with Site() as site, Telegram() as telegram, Model() as model, MailServer(folder) as mail:
        home = Household(folder, site, telegram)
        home.model, home.mail, telegram.limits_rate = model, mail, False
        home.environment |= model.environment | {"SSL_CERT_FILE": str(mail.authority_file)}
        site.list(range(14))
        flags = ["--url", site.address(), "--chat-id", "100", "--smtp-url", mail.url, "--force"]
        subprocess.run([command, "init", *flags], cwd=folder, env=child_environment(home.environment), check=True)
        del home.environment["TELEGRAM_BOT_TOKEN"]  # It is in .env now.
        telegram.messages.clear()  # Of the test card that `init` sends.
        home.settings = yaml.safe_load(home.project.settings_file.read_text()) | home.settings
        home.configure(schedule=YEARLY, model=f"bedrock:{HAIKU}", subscribers=[HOME | {"email": "home@example.org"}])
        with seekcat_up(folder, home.environment, command) as home.airflow:
            yield home


class Ended:
    """A run as it first ended, and all that had been sent by then. Tests go on to clear it."""

    def __init__(self, home, run):
        self.run, self.states = run, home.airflow.states(run)
        self.logs = {task: home.airflow.log(run, task) for task in ("diff", "notify") if self.states[task] == "success"}
        self.messages, self.mails = list(home.telegram.messages), len(home.mail.messages)
        self.mailed_cats, self.model_calls = home.mail.cats(), len(home.model.turns)


@pytest.fixture(scope="module")
def three_runs(running):
    first = Ended(running, running.airflow.first_run())
    running.site.list(range(18))
    return first, Ended(running, running.airflow.trigger()), Ended(running, running.airflow.trigger())


@pytest.fixture(scope="module")
def after_three_runs(running, three_runs):
    return Snapshot(running, running.mail.messages)


@pytest.fixture
def home(running, after_three_runs):
    yield running
    after_three_runs.restore()


def test_the_wheel_holds_what_a_git_url_installs(installed, tmp_path):
    uv("build", "--wheel", "--out-dir", tmp_path)
    [packages] = installed.parent.glob("lib/*/site-packages")
    [metadata] = packages.glob("seekcat-*.dist-info")
    files = [path for path in (packages / "seekcat").rglob("*") if path.is_file() and path.suffix != ".pyc"]
    files += [metadata / "METADATA", metadata / "entry_points.txt"]
    with ZipFile(*tmp_path.glob("*.whl")) as wheel:
        names = [name for name in wheel.namelist() if not name.endswith(("/WHEEL", "/RECORD"))]
        assert {packages / name: wheel.read(name) for name in names} == {path: path.read_bytes() for path in files}


def test_the_first_scheduled_run_sends_a_summary_and_a_sample(home, three_runs):
    first, _, _ = three_runs
    assert (first.run["run_type"], first.run["state"]) == ("scheduled", "success")
    assert [message.cat for message in first.messages] == [None, cat_id(0)]
    assert first.mails == 1
    assert [plugin["name"] for plugin in home.airflow.call("GET", "plugins")["plugins"]].count("seekcat") == 1


def test_four_new_cats_take_one_model_call_and_the_next_run_none(home, three_runs):
    first, news, quiet = three_runs
    new = [cat_id(number) for number in range(14, 18)]

    assert quiet.model_calls == news.model_calls == first.model_calls + 1
    assert [message.cat for message in quiet.messages[2:]] == quiet.mailed_cats[1:] == new
    assert all(message.photo and "lovely" in message.text for message in news.messages[2:])
    assert (news.run["note"], quiet.run["note"]) == ("4 new: Maple, Cosmo, Willow, Gnocchi", None)
    assert (quiet.run["state"], quiet.states["notify"]) == ("success", "skipped")
    assert re.search(rf"new +{new[0]} +Maple", news.logs["diff"])
    for step in ("::group::Prompt for 4 cats", "::group::Model reply: 4 tool calls", "1 model call", "Sent 8 messages"):
        assert step in news.logs["notify"]
    files = "".join(path.read_text() for path in home.project.home.rglob("*.log"))
    assert not any(secret in files for secret in (TOKEN, KEY, PASSWORD, AWS_SECRET))


def activity(home):
    return len(home.telegram.messages), len(home.mail.messages), len(home.model.turns), home.stays()


def test_clearing_sends_nothing_and_moves_nothing_back(home, three_runs):
    first, news, _ = (ended.run for ended in three_runs)
    before, requests = activity(home), len(home.site.requests)
    for run, task, downstream in [
        (first, None, True),
        (news, None, True),
        (news, "diff", True),
        (news, "notify", False),
    ]:
        assert home.airflow.clear(run, task, downstream)["state"] == "success"
    assert activity(home) == before
    assert len(home.site.requests) == requests


def test_a_backfill_requests_no_listing_and_skips_an_empty_slot(home):
    before, requests, year = activity(home), len(home.site.requests), datetime.now(UTC).year
    home.airflow.backfill(f"{year - 1}-01-01T00:00:00Z", f"{year}-01-01T00:00:00Z", run_backwards=True)
    runs = [home.airflow.finish(run["dag_run_id"]) for run in home.airflow.runs() if run["run_type"] == "backfill"]
    empty, full = sorted(runs, key=lambda run: run["logical_date"])

    assert set(home.airflow.states(empty).values()) == {"skipped"}
    assert "no page is archived" in empty["note"]
    assert "Found 3 archived checks" in home.airflow.log(full, "fetch")
    replay = home.airflow.trigger(replay_from=(datetime.now(UTC) - timedelta(days=7)).isoformat())
    assert "Read 3 checks" in home.airflow.log(replay, "parse")
    assert activity(home) == before
    assert len(home.site.requests) == requests


def test_the_form_sends_a_marked_test_card_through_the_agent(home):
    assert home.airflow.trigger(test_cat="mochi", shelters=["Maple"])["state"] == "success"
    assert home.telegram.cats()[-1] == cat_id(1)
    assert "Test card" in home.telegram.messages[-1].text
    assert "Mochi sounds lovely" in home.telegram.messages[-1].text


def test_a_failed_send_or_shelter_makes_the_run_red_and_the_next_run_retries(home):
    home.site.list(range(19))
    home.telegram.faults.append(Refusal(502, "Bad Gateway"))
    run = home.airflow.trigger()
    assert run["state"] == "failed"
    assert "Bad Gateway" in home.airflow.log(run, "notify")

    home.site.fail(403)
    run = home.airflow.trigger(note="Is it down?")
    assert run["state"] == "failed"
    assert run["note"].startswith("Is it down?\n\n⚠️ Failing: Maple: HTTP 403")
    assert "fetch failed: Every shelter failed. Maple: HTTP 403" in home.airflow.log(run, "notify")
    assert home.telegram.cats().count(cat_id(18)) == 1


def test_only_loopback_is_bound_and_secrets_are_private(home):
    sockets = [one for process in home.airflow.launcher.children(recursive=True) for one in process.net_connections()]
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    assert not any(path.stat().st_mode & 0o077 for path in (home.project.home / "airflow").glob("*.json"))


def test_a_scheduled_run_from_a_clock_that_was_ahead_is_forgotten(home):
    runs = home.airflow.runs()
    forget_future(home.project.home / "airflow/airflow.db", time.time() + 600)
    assert home.airflow.runs() == runs

    with closing(sqlite3.connect(home.project.home / "airflow/airflow.db", timeout=60)) as db, db:
        db.execute(
            "INSERT INTO dag_run (dag_id, run_id, run_type, state, run_after, clear_number) VALUES (?, ?, ?, ?, ?, 0)",
            ["seekcat_watch", "ahead", "scheduled", "success", "2099-01-01 00:00:00.000000"],
        )
    assert len(home.airflow.runs()) == len(runs) + 1
    forget_future(home.project.home / "airflow/airflow.db", time.time() + 600)
    assert home.airflow.runs() == runs


def test_housekeeping_prunes_old_runs_and_logs(home, installed, tmp_path):
    """On a copy, because the other tests need the runs."""
    original, copy = home.project.home / "airflow", tmp_path / "airflow"
    shutil.copytree(original / "logs", copy / "logs")
    environment = home.airflow.launcher.children()[-1].environ()
    environment = {name: value.replace(str(original), str(copy)) for name, value in environment.items()}

    def runs_and_logs_after_pruning(before):
        script = f"from seekcat.launcher.housekeeping import prune; prune({before})"
        subprocess.run([installed / "python", "-c", script], env=environment, check=True)
        runs = db.execute("SELECT id FROM dag_run WHERE dag_id = 'seekcat_watch'").fetchall()
        return len(runs), len(list(copy.glob("logs/dag_id=seekcat_watch/*")))

    with closing(sqlite3.connect(original / "airflow.db")) as live, closing(sqlite3.connect(copy / "airflow.db")) as db:
        live.backup(db)
        runs, logs = runs_and_logs_after_pruning(time.time() - DAY)
        assert runs == logs == len(home.airflow.runs())
        runs, logs = runs_and_logs_after_pruning(time.time())
        assert runs <= 1
        assert not logs


def test_a_wrong_setting_gives_the_same_message_in_the_ui_until_it_is_mended(home, after_three_runs):
    home.configure(hartbeat="daily")
    errors = eventually(home.airflow.import_errors, pause=1)
    assert home.cli("run", status=1).strip() in errors[0]["stack_trace"]
    assert "Traceback" not in errors[0]["stack_trace"]

    after_three_runs.restore()
    eventually(lambda: not home.airflow.import_errors(), pause=1)
