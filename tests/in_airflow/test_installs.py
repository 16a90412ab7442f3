"""Seekcat, dropped into an Airflow that is already there."""

import json
import subprocess
import sys

import pytest

from tests.children import child_environment
from tests.household import HOME
from tests.in_airflow.rig import BIN, YEARLY, drop_in, lend_bytecode, new_environment, uv
from tests.services import REPOSITORY
from tests.standins.mail import PASSWORD
from tests.standins.model import AWS_SECRET
from tests.standins.shelter import cat_id
from tests.standins.telegram import TOKEN

pytestmark = pytest.mark.airflow


def test_dropped_in_with_only_connections(home, site, telegram, mail, model, tmp_path, new_database):
    tools, folder = new_environment(tmp_path / "venv", "apache-airflow", "psycopg[binary]"), tmp_path / "host"
    before = {path.name for path in tmp_path.glob("venv/lib/*/site-packages/*.dist-info")}
    uv("pip", "install", "--python", tools / "python", "--requirements", "requirements.txt")
    lend_bytecode(tools.parent)
    assert before < {path.name for path in tmp_path.glob("venv/lib/*/site-packages/*.dist-info")}

    home.configure(schedule=YEARLY, subscribers=[HOME | {"email": "home@example.org"}])
    drop_in(folder, home)
    site.list(range(4))
    telegram.limits_rate = False
    connections = {
        "seekcat_db": new_database().replace("postgresql", "postgres"),
        "telegram_default": {"conn_type": "telegram", "password": TOKEN, "extra": {"api_url": telegram.url}},
        "smtp_default": {"conn_type": "smtp", "host": "127.0.0.1", "port": mail.port, "login": "cats"}
        | {"password": PASSWORD, "extra": {"disable_ssl": True, "from_email": "cats@example.org"}},
        "aws_default": {"conn_type": "aws", "login": "MADEUPKEYID", "password": AWS_SECRET}
        | {"extra": {"region_name": "us-east-1", "service_config": {"bedrock-runtime": {"endpoint_url": model.url}}}},
    }
    (tmp_path / "connections.json").write_text(json.dumps(connections))
    environment = child_environment({"AIRFLOW_HOME": str(folder), "AIRFLOW__CORE__LOAD_EXAMPLES": "false"})
    environment |= {"SSL_CERT_FILE": str(mail.authority_file)}

    def airflow(*arguments):
        done = subprocess.run([tools / "airflow", *arguments], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    airflow("db", "migrate")
    airflow("connections", "import", tmp_path / "connections.json")
    plugins = airflow("plugins", "--output", "json")
    assert plugins.count('"name": "seekcat"') == 1
    assert "Failed to import" not in plugins
    airflow("dags", "test", "seekcat_watch")
    assert "seekcat" not in airflow("dags", "list-import-errors", "--local")
    assert telegram.cats() == mail.cats() == [cat_id(0)]
    assert "lovely" in telegram.messages[-1].text
    assert not (folder / ".seekcat").exists()


def python(home, script, **environment):
    environment = child_environment(
        {"AIRFLOW_HOME": str(home.folder), "SEEKCAT_PROJECT": str(home.folder)}, environment
    )
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


LOAD_DAG = f"import runpy; dag = runpy.run_path('{REPOSITORY}/dags/seekcat_watch.py')['dag']"


def test_parsing_the_dag_touches_no_network_or_store_and_imports_no_langchain(home):
    script = f"""
import sys
touched = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "sqlite3.connect") and touched.append(event))
{LOAD_DAG}
print("Result:", touched, [name for name in sys.modules if name.startswith("lang")], dag.task_ids)
"""
    home.configure(model="bedrock:made-up")
    assert "Result: [] [] ['fetch', 'parse', 'diff', 'match', 'notify']" in python(home, script)


def test_too_old_an_airflow_gets_a_clear_error(home):
    (home.folder / "airflow.py").write_text("__version__ = '2.11.0'")
    assert "needs Airflow 3.4 or later, and this is 2.11.0" in python(home, LOAD_DAG, PYTHONPATH=str(home.folder))


def test_a_remote_executor_with_sqlite_gets_a_clear_error(home, site):
    environment = child_environment({"AIRFLOW_HOME": str(home.folder), "AIRFLOW__CORE__LOAD_EXAMPLES": "false"})
    subprocess.run([BIN / "airflow", "db", "migrate"], env=environment, check=True, capture_output=True)
    options = {"AIRFLOW__CORE__EXECUTOR": "CeleryExecutor", "AIRFLOW__CORE__DAGS_FOLDER": str(REPOSITORY / "dags")}
    output = python(home, f"{LOAD_DAG}; dag.test()", **options, AIRFLOW__CORE__LOAD_EXAMPLES="false")
    assert "CeleryExecutor runs tasks on workers that do not share a SQLite file" in output
    assert not site.requests
