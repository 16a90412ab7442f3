"""The folder, secrets and configuration of Seekcat's own Airflow."""

import json
import secrets
from collections.abc import Mapping
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import seekcat
from seekcat.settings.project import Project, write_private

USER = "admin"


@dataclass(frozen=True)
class AirflowHome:
    project: Project
    port: int

    @property
    def folder(self) -> Path:
        return self.project.home / "airflow"

    @property
    def url(self) -> str:
        """Behind a proxy, the user may have set a prefix in airflow.cfg."""
        config = ConfigParser(interpolation=None)
        config.read(self.folder / "airflow.cfg")
        return f"http://127.0.0.1:{self.port}{urlsplit(config.get('api', 'base_url', fallback='')).path.rstrip('/')}"

    @property
    def password(self) -> str:
        return str(json.loads(self._passwords().read_text())[USER])

    def _passwords(self) -> Path:
        return self._kept("passwords.json", {USER: secrets.token_urlsafe(12)})

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        fresh = {
            "jwt": secrets.token_hex(48),
            "api": secrets.token_hex(32),
            "fernet": f"{secrets.token_urlsafe(32)}=",
        }
        keys = json.loads(self._kept("keys.json", fresh).read_text())
        package = Path(seekcat.__file__).parent
        # A wheel holds the DAGs. In a checkout they are beside plugins/.
        ours, theirs = (
            package / "dags" if (package / "dags").is_dir() else package.parents[1] / "dags",
            self.project.root / "dags",
        )
        bundles = {"seekcat": ours} | (
            {"own": theirs} if theirs.is_dir() and not (theirs / "seekcat_watch.py").exists() else {}
        )
        options = {
            "core.dags_folder": ours,
            "dag_processor.dag_bundle_config_list": json.dumps([_bundle(*named) for named in bundles.items()]),
            "core.load_examples": False,
            "core.dags_are_paused_at_creation": False,
            "core.dagbag_import_error_tracebacks": False,
            "core.executor": "LocalExecutor",
            "core.parallelism": 3,  # LocalExecutor forks all of its workers up front.
            "core.execution_api_server_url": f"{self.url}/execution/",
            "core.fernet_key": keys["fernet"],
            "core.simple_auth_manager_passwords_file": self._passwords(),
            "database.sql_alchemy_conn": f"sqlite:///{self.folder / 'airflow.db'}",
            "database.sql_alchemy_connect_args": "seekcat.launcher.airflow_sqlite.CONNECT_ARGS",
            "api.host": "127.0.0.1",
            "api.port": self.port,
            "api.secret_key": keys["api"],
            "api.instance_name": "Seekcat",
            "api_auth.jwt_secret": keys["jwt"],
        }
        # Settings meant for another Airflow must not send this one to its database.
        own = {name: value for name, value in inherited.items() if not name.startswith(("AIRFLOW__", "AIRFLOW_CONFIG"))}
        own |= {f"AIRFLOW__{name.replace('.', '__').upper()}": str(value) for name, value in options.items()}
        return own | {
            "AIRFLOW_HOME": str(self.folder),
            "SEEKCAT_PROJECT": str(self.project.root),
            "SEEKCAT_CONFIG": str(self.project.settings_file),
            "SEEKCAT_HOME": str(self.project.home),
            "NO_PROXY": ",".join(filter(None, ["127.0.0.1", inherited.get("NO_PROXY") or inherited.get("no_proxy")])),
        }

    def _kept(self, name: str, fresh: dict[str, str]) -> Path:
        path = self.folder / name
        if not path.exists():
            write_private(path, json.dumps(fresh))
        return path


def _bundle(name: str, folder: Path) -> dict[str, object]:
    return {
        "name": name,
        "classpath": "airflow.dag_processing.bundles.local.LocalDagBundle",
        "kwargs": {"path": str(folder)},
    }
