"""Real servers and outside material that some tests need."""

import os
import shutil
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.standins.mail import free_port

REPOSITORY = Path(__file__).parents[1]
SHARED = Path(os.environ.get("SEEKCAT_TEST_SHARED") or REPOSITORY.parent / "shared")
_THROWAWAY = "-c fsync=off -c synchronous_commit=off -c full_page_writes=off -c autovacuum=off"


def lacking(what):
    """CI provides every service and all the outside material, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def program(name, *other_places):
    found = shutil.which(name, path=os.pathsep.join([*map(str, other_places), os.environ["PATH"]]))
    return found or lacking(name)


def shared(path):
    """Other people's pages and texts, which the project does not hold."""
    if not (SHARED / path).exists():
        lacking(f"{SHARED / path}, of the real pages and histories")
    return SHARED / path


def shared_files(folder, pattern):
    """Names to parametrize by. With none there it gives the pattern, since pytest would skip an empty list."""
    return sorted(str(path.relative_to(SHARED / folder)) for path in (SHARED / folder).glob(pattern)) or [pattern]


def eventually(condition, seconds=120, pause=0.3):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(pause)
    return result


@contextmanager
def postgres_server():
    """Yields a function that makes an empty database, and gives its address."""
    tools = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            subprocess.run(
                [tools / tool, "-D", "data", *arguments], user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL
            )

        def new_database():
            name = f"test_{uuid.uuid4().hex}"
            with psycopg.connect(f"postgresql://cats@127.0.0.1:{port}/postgres", autocommit=True) as db:
                db.execute(f"CREATE DATABASE {name}")
            return f"postgresql://cats:made-up-db-password@127.0.0.1:{port}/{name}"

        run("initdb", "--username=cats", "--auth=trust", "--encoding=UTF8", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k '' {_THROWAWAY}")
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
