"""Prunes the runs and logs of an Airflow that is Seekcat's own. No DAG calls this, so a host's are safe."""

import os
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path

from seekcat.domain.clock import DAY
from seekcat.launcher.services import AIRFLOW
from seekcat.logs import log

KEEP = 30 * DAY


def keep_house(first_wait: float = 600) -> None:
    time.sleep(first_wait)  # Out of the way of starting up.
    while True:
        prune(time.time() - KEEP)
        time.sleep(DAY)


def prune(before: float) -> None:
    moment = datetime.fromtimestamp(before, UTC).isoformat()
    tables = "dag_run,task_instance,task_instance_history,xcom,log,job,asset_event"
    clean = ["db", "clean", "--yes", "--skip-archive", "--tables", tables, "--clean-before-timestamp", moment]
    if subprocess.run([*AIRFLOW, *clean], check=False).returncode:
        log.warning("Old runs were not pruned. The next try is in a day.")
    logs = Path(os.environ["AIRFLOW_HOME"]) / "logs"
    old = [path for path in logs.rglob("*") if not path.is_symlink() and path.stat().st_mtime < before]
    for path in sorted(old, reverse=True):  # Files before their folders.
        if path.is_file():
            path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()
