import resource
import shutil
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from seekcat.errors import StoreError
from seekcat.launcher.airflow_sqlite import CONNECT_ARGS
from seekcat.store import Store, database, migrations, tables
from tests.household import DAY, HOUR
from tests.standins.shelter import cat, cat_id

NEXT_MIGRATION = """
from alembic import op
revision, down_revision = "9999", "{previous}"
def upgrade():
    op.execute("CREATE TABLE once (id INTEGER)")
"""


@pytest.mark.parametrize(
    "command", [["cats"], ["cats", "--for", "home"], ["run", "--dry-run"], ["doctor"]], ids=" ".join
)
def test_a_command_that_reads_changes_nothing_whatever_the_settings(any_home, site, command):
    def contents():
        return {table.name: any_home.query(f"SELECT * FROM {table.name}") for table in tables.metadata.sorted_tables}

    any_home.start_with()
    before = contents()
    site.list([9], "other")
    any_home.watch_shelters("other")
    any_home.configure(subscribers=[{"name": "Home", "log": True}])
    any_home.cli(*command)
    assert contents() == before


def test_an_entry_is_stored_once_and_old_history_is_pruned_behind_a_checkpoint(any_home, site, telegram):
    def sizes():
        return [
            any_home.query(f"SELECT count(*) FROM seekcat_{name}")[0][0] for name in ("checks", "listings", "entries")
        ]

    any_home.configure(keep_pages="3 days")
    any_home.start_with(range(10))
    for day in range(1, 13):
        any_home.sees([cat(0, age=f"{day} weeks"), *range(2 if day > 1 else 1, 10 + day)], after=DAY + HOUR)
    checks, listings, entries = sizes()
    assert checks == listings == 5
    assert entries == 21 + 5  # One for each cat, and the ages that the remaining listings give the first.

    stays = any_home.stays()
    telegram.messages.clear()
    any_home.query("UPDATE seekcat_checks SET todo = 'diff'")
    any_home.backfill()
    assert any_home.stays() == stays
    any_home.sees(range(22))
    assert [message.cat for message in telegram.messages] == [cat_id(1)]
    assert "would have sent 0" not in any_home.cli("run", "--dry-run", "--since", "2020-01-01")


def test_a_row_cannot_point_at_nothing(any_home):
    any_home.start_with()
    with pytest.raises(StoreError, match=r"(?i)foreign key"):
        any_home.query("DELETE FROM seekcat_cats")


def test_a_store_from_a_newer_release_is_refused_untouched(any_home):
    any_home.start_with()
    any_home.query("UPDATE seekcat_version SET version_num = '9999'")
    files = {path: path.read_bytes() for path in any_home.project.home.glob("*.db")}
    assert "from a newer Seekcat" in any_home.cli("run", status=1)
    assert files == {path: path.read_bytes() for path in files}


def test_a_migration_runs_once_after_a_backup(any_home, tmp_path, monkeypatch):
    any_home.start_with()
    [(previous,)], stays = any_home.query("SELECT * FROM seekcat_version"), any_home.stays()
    with any_home.watch() as watch:
        url = watch.credentials.database_url
    monkeypatch.setattr(migrations, "FOLDER", shutil.copytree(migrations.FOLDER, tmp_path / "migrations"))
    (migrations.FOLDER / "versions/9999_next.py").write_text(NEXT_MIGRATION.format(previous=previous))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda _: Store(url).close(), range(8)))

    assert any_home.query("SELECT * FROM seekcat_version") == [("9999",)]
    assert any_home.stays() == stays
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(any_home.project.home / f"seekcat.format-{previous}.bak")) as backup:
            assert backup.execute("SELECT * FROM seekcat_version").fetchall() == [(previous,)]
            assert len(backup.execute("SELECT * FROM seekcat_stays").fetchall()) == len(stays)


def test_a_locked_store_gives_a_clear_error_and_loses_nothing(any_home, telegram, monkeypatch):
    any_home.start_with()
    monkeypatch.setattr(database, "LOCK_WAIT", 1)
    with any_home.watch() as other, other.store.writing(), pytest.raises(StoreError, match="Close whichever program"):
        any_home.sees(range(5))
    any_home.run()
    assert telegram.cats() == [cat_id(4)]


@pytest.mark.parametrize("room", [33_000, 70_000, 130_000, 190_000])
def test_a_full_disk_gives_a_clear_error_and_loses_nothing(home, site, telegram, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    site.list(range(4))
    home.cli("run")
    site.list(range(6))
    output = home.command("run", preexec_fn=fill_disk).communicate()[0]
    assert "Traceback" not in output
    assert "that it is not full" in output
    home.clock.moment = time.time()
    home.run()
    assert set(telegram.cats()[1:]) == {cat_id(4), cat_id(5)}


def test_the_store_is_private(home):
    home.start_with()
    assert (home.project.home / "seekcat.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "url", ["mysql://cats:made-up-secret@127.0.0.1/x", "postgresql://cats:made-up-secret@127.0.0.1:1/x"]
)
def test_a_wrong_address_is_explained_without_its_password(url):
    with pytest.raises(StoreError) as error:
        Store(url)
    assert "made-up-secret" not in str(error.value)


def test_a_savepoint_in_airflows_own_database_is_not_seen_before_the_commit(tmp_path):
    with closing(sqlite3.connect(tmp_path / "airflow.db", **CONNECT_ARGS)) as db:
        for statement in ("CREATE TABLE runs (id)", "SAVEPOINT one", "INSERT INTO runs VALUES (1)", "RELEASE one"):
            db.cursor().execute(statement)
        db.rollback()
        assert db.execute("SELECT * FROM runs").fetchall() == []


def test_a_partial_index_is_partial_on_both_databases(any_home):
    any_home.start_with()
    with any_home.store() as store:
        query = "SELECT name, sql FROM sqlite_schema" if store.file else "SELECT indexname, indexdef FROM pg_indexes"
    definitions = dict(any_home.query(query))
    assert "WHERE" in definitions["seekcat_checks_todo"]
