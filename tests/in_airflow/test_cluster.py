"""docker-compose.yaml, read by Compose and run as plain processes."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import ExitStack

import psutil
import pytest

from tests.children import child_environment
from tests.in_airflow.rig import BIN, YEARLY, Airflow, drop_in, kill
from tests.services import REPOSITORY, eventually, program
from tests.standins.mail import free_port
from tests.standins.shelter import Site, cat_id


def compose(folder, variables=""):
    shutil.copy(REPOSITORY / "docker-compose.yaml", folder)
    (folder / ".env").write_text(variables)
    subprocess.run(
        ["make", "-s", "-f", REPOSITORY / "Makefile", "compose-env"],
        cwd=folder,
        check=True,
        env=os.environ | {"HOME": str(folder)},
    )
    config = subprocess.check_output([program("docker-compose"), "config", "--format", "json"], cwd=folder)
    return json.loads(config)["services"]


def test_compose_publishes_only_on_loopback_and_has_no_default_secret(tmp_path):
    services = compose(tmp_path)
    assert services["scheduler"]["environment"]["AIRFLOW__CORE__EXECUTOR"] == "LocalExecutor"
    assert "worker" not in services
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}

    lines = (tmp_path / ".env").read_text().split()
    for missing in lines:
        (tmp_path / ".env").write_text("\n".join(line for line in lines if line != missing))
        done = subprocess.run([program("docker-compose"), "config"], cwd=tmp_path, capture_output=True, text=True)
        assert "run make compose-env" in done.stderr


class Cluster(ExitStack):
    """Each service has a folder of its own, as in a container."""

    def __init__(self, home, database):
        super().__init__()
        variables = "".join(f"{name}={value}\n" for name, value in home.environment.items())
        self.services = compose(
            home.folder, f"{variables}COMPOSE_PROFILES=celery\nPOSTGRES_PASSWORD=made-up-password\n"
        )
        self.home, self.port, self.redis_port = home, free_port(), free_port()
        self.places = {
            "airflow:made-up-password@postgres:5432/airflow": database.partition("//")[2],
            "redis:6379": f"127.0.0.1:{self.redis_port}",
            "api-server:8080": f"127.0.0.1:{self.port}",
        }

    def local(self, text, name):
        for place, here in (self.places | {"/opt/airflow": str(self.home.folder / name), "$$": "$"}).items():
            text = text.replace(place, here)
        return text

    def _options(self, service, name):
        environment = {key: self.local(value, name) for key, value in self.services[service]["environment"].items()}
        environment |= {"AIRFLOW_HOME": str(self.home.folder / name), "PATH": f"{BIN}:{os.environ['PATH']}"}
        environment |= {"AIRFLOW__API__HOST": "127.0.0.1", "AIRFLOW__API__PORT": str(self.port), "HOSTNAME": name}
        environment |= {"AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "25", "AIRFLOW__CORE__PARALLELISM": "2"}
        environment |= {"AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "600"}  # The files do not change.
        return {"env": child_environment(environment), "cwd": self.home.folder / name}

    def start(self, service, *more, name=None):
        name = name or service
        drop_in(self.home.folder / name, self.home)
        output = self.enter_context((self.home.folder / f"{name}.log").open("w"))
        command = [self.local(part, name) for part in (*self.services[service]["command"], *more)]
        process = subprocess.Popen(command, stdout=output, stderr=output, **self._options(service, name))
        self.callback(kill, process)
        return process

    def is_healthy(self, service, name=None):
        check = self.local(self.services[service]["healthcheck"]["test"][1], service)
        options = self._options(service, name or service)
        return subprocess.run(check, shell=True, capture_output=True, **options).returncode == 0


@pytest.mark.airflow
def test_two_celery_workers_share_the_shards_and_survive_the_death_of_one(home, site, telegram, new_database):
    program("redis-server")
    telegram.limits_rate = False
    with Site("127.0.0.4") as other, Cluster(home, new_database()) as cluster:
        site.list(range(4))
        other.list(range(10, 14))
        shelters = [site.address(), other.address()]
        home.configure(schedule=YEARLY, shelters=shelters, fetch={"host_delay": 0, "shard_size": 1, "timeout": 200})
        cluster.start("redis", "--bind", "127.0.0.1", "--port", str(cluster.redis_port))
        assert cluster.start("migrate").wait() == 0
        cluster.start("api-server")
        cluster.start("dag-processor")
        workers = {name: cluster.start("worker", "--celery-hostname", name, name=name) for name in ("one", "two")}
        eventually(lambda: cluster.is_healthy("api-server"), pause=1)
        cluster.start("scheduler")
        password = cluster.services["api-server"]["environment"]["AIRFLOW_ADMIN_PASSWORD"]
        airflow = Airflow(f"http://127.0.0.1:{cluster.port}", password)

        run = airflow.first_run()
        assert run["state"] == "success"
        assert sorted(task["map_index"] for task in airflow.tasks(run) if task["task_id"] == "fetch") == [0, 1]
        assert len(site.listing_requests) == len(other.listing_requests) == 1
        assert cluster.is_healthy("scheduler")
        assert cluster.is_healthy("worker", "one")

        telegram.messages.clear()
        site.list(range(5))
        hanging = threading.Event()
        other.serve(lambda request: hanging.set() or other.closing.wait(300))
        run_id = airflow.start()
        assert hanging.wait(120)
        kill(eventually(lambda: [worker for worker in workers.values() if _is_talking_to(worker, "127.0.0.4")])[0])
        other.list(range(10, 15))
        assert airflow.finish(run_id)["state"] == "failed"
        assert airflow.trigger()["state"] == "success"

    assert sorted(telegram.cats()) == [cat_id(4), cat_id(14)]
    assert not list(home.folder.rglob("seekcat.db"))


def _is_talking_to(worker, address):
    children = psutil.Process(worker.pid).children(recursive=True)
    return any(
        one.raddr and one.raddr.ip == address
        for one in psutil.net_connections()
        if one.pid in {c.pid for c in children}
    )
