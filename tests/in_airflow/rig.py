"""Installs Seekcat as users do, and drives a real Airflow through its REST API."""

import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
import requests

from tests.children import child_environment
from tests.services import REPOSITORY, eventually
from tests.standins.mail import free_port

BIN = Path(sys.executable).parent
YEARLY = "0 0 1 1 *"
"""Gives one scheduled run at the start, and leaves the rest to the test."""
HOSTILE = "<script>top.hacked = 1</script>"


def uv(*arguments):
    """Offline: `make test` has filled uv's cache."""
    subprocess.run([BIN / "uv", "--offline", "--quiet", *arguments], check=True, cwd=REPOSITORY)


def new_environment(folder, *requirements):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "--constraints", "constraints.txt", *requirements)
    lend_bytecode(folder)
    return folder / "bin"


def lend_bytecode(environment):
    """Compiling Airflow takes longer than starting it. Python checks each file's bytecode against its source."""
    ours = Path(sysconfig.get_path("purelib"))
    theirs = environment / ours.relative_to(sys.prefix)
    for compiled in ours.rglob("__pycache__"):
        copy = theirs / compiled.relative_to(ours)
        if copy.parent.exists() and not copy.exists():
            shutil.copytree(compiled, copy)


def drop_in(folder, home):
    for name in ("dags", "plugins"):
        shutil.copytree(REPOSITORY / name, folder / name)
    shutil.copytree(home.folder / "include", folder / "include")


class Airflow:
    def __init__(self, url, password, user="admin"):
        self.url, self.password = url, password
        self._session = requests.Session()
        token = requests.post(f"{url}/auth/token", json={"username": user, "password": password}).json()
        self._session.headers["Authorization"] = f"Bearer {token['access_token']}"

    def call(self, method, path, body=None):
        def attempt():
            reply = self._session.request(method, f"{self.url}/api/v2/{path}", json=body)
            # Airflow takes minutes to mark the previous backfill as finished.
            return None if (reply.status_code, path) == (409, "backfills") else [reply]

        [reply] = eventually(attempt, 300)
        assert reply.ok, reply.text
        return reply.json()

    def page(self, path):
        reply = self._session.get(f"{self.url}/seekcat/{path}")
        assert reply.ok, reply.text
        return reply.text

    def runs(self, dag="seekcat_watch"):
        return self.call("GET", "dags/~/dagRuns?limit=100&order_by=id&dag_id_pattern=" + dag)["dag_runs"]

    def first_run(self, dag="seekcat_watch"):
        return self.finish(eventually(lambda: self.runs(dag))[0]["dag_run_id"], dag)

    def pause(self, dag, is_paused=True):
        self.call("PATCH", f"dags/{dag}", {"is_paused": is_paused})

    def import_errors(self, dag="seekcat_watch"):
        """Has the DAG's file read again, sooner than Airflow would."""
        token = self.call("GET", f"dags/{dag}")["file_token"]
        self._session.put(f"{self.url}/api/v2/parseDagFile/{token}")
        return self.call("GET", "importErrors")["import_errors"]

    @contextmanager
    def next_run(self):
        """Waits for the run that the block starts, and fills it into the dict that it yields."""
        before, run = len(self.runs()), {}
        yield run
        run |= self.finish(eventually(lambda: self.runs()[before:])[0]["dag_run_id"])

    def _run(self, run_id, dag="seekcat_watch"):
        return f"dags/{dag}/dagRuns/{quote(run_id)}"

    def finish(self, run_id, dag="seekcat_watch"):
        def ended():
            run = self.call("GET", self._run(run_id, dag))
            return run["state"] in ("success", "failed") and run

        return eventually(ended, 300, pause=0.5)

    def start(self, dag="seekcat_watch", note=None, **conf):
        return self.call("POST", f"dags/{dag}/dagRuns", {"logical_date": None, "note": note, "conf": conf})[
            "dag_run_id"
        ]

    def trigger(self, dag="seekcat_watch", **conf):
        return self.finish(self.start(dag, **conf), dag)

    def clear(self, run, task=None, downstream=False):
        run_id = run["dag_run_id"]
        if task:
            which = {"dag_run_id": run_id, "task_ids": [task], "include_downstream": downstream, "only_failed": False}
            self.call("POST", f"dags/{run['dag_id']}/clearTaskInstances", which | {"dry_run": False})
        else:
            self.call("POST", f"{self._run(run_id, run['dag_id'])}/clear", {"dry_run": False})
        return self.finish(run_id, run["dag_id"])

    def backfill(self, start, end, dag="seekcat_watch", **options):
        period = {"dag_id": dag, "from_date": start, "to_date": end, "reprocess_behavior": "completed"}
        self.call("POST", "backfills", period | options)

    def tasks(self, run):
        return self.call("GET", f"{self._run(run['dag_run_id'], run['dag_id'])}/taskInstances")["task_instances"]

    def states(self, run):
        return {task["task_id"]: task["state"] for task in self.tasks(run)}

    def links(self, run, task):
        return self.call("GET", f"{self._run(run['dag_run_id'], run['dag_id'])}/taskInstances/{task}/links")[
            "extra_links"
        ]

    def log(self, run, task):
        [attempt] = [one["try_number"] for one in self.tasks(run) if one["task_id"] == task]
        path = f"{self._run(run['dag_run_id'], run['dag_id'])}/taskInstances/{task}/logs/{attempt}"
        return "\n".join(line["event"] for line in self.call("GET", path)["content"])


@contextmanager
def seekcat_up(folder, environment, command=BIN / "seekcat"):
    output = folder / "up.txt"
    with output.open("w") as file:
        arguments = [command, "up", "--port", str(free_port())]
        process = subprocess.Popen(arguments, cwd=folder, env=child_environment(environment), stdout=file, stderr=file)
    family = []
    try:
        eventually(lambda: "Password" in output.read_text() or process.poll() is not None, 300)
        assert process.poll() is None, output.read_text()
        url, password = re.search(r"(?s)Open +(http://\S+)/dags/.*Password +(\S+)", output.read_text()).groups()
        airflow = Airflow(url, password)
        airflow.launcher = psutil.Process(process.pid)
        yield airflow
        family = airflow.launcher.children(recursive=True)
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(60)
    assert process.returncode == 0
    eventually(lambda: not any(map(is_alive, family)), 10)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def kill(process):
    """A process that the test started, with all its children."""
    with suppress(psutil.NoSuchProcess):
        for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()
