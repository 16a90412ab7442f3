"""Prunes the runs and logs of an Airflow that is Seekcat's own. No DAG calls this, so a host's are safe."""

import os
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path

from seekcat.domain.clock import DAY
from seekcat.launcher.services import AIRFLOW
from seekcat.logs import log

KEPT_FOR = 30 * DAY


def prune_daily(first_wait: float = 600) -> None:
    time.sleep(first_wait)  # Out of the way of starting up.
    while True:
        prune(time.time() - KEPT_FOR)
        time.sleep(DAY)


def prune(before: float) -> None:
    """Delete the runs and log files that are older than a moment."""
    _prune_runs(before)
    _prune_logs(before)


def _prune_runs(before: float) -> None:
    moment = datetime.fromtimestamp(before, UTC).isoformat()
    tables = "dag_run,task_instance,task_instance_history,xcom,log,job,asset_event"
    arguments = ["db", "clean", "--yes", "--skip-archive", "--tables", tables, "--clean-before-timestamp", moment]
    if subprocess.run([*AIRFLOW, *arguments], check=False).returncode != 0:
        log.warning("Old runs were not pruned. The next try is in a day.")


def _prune_logs(before: float) -> None:
    folder = Path(os.environ["AIRFLOW_HOME"]) / "logs"
    # All are listed first, because deleting a file makes its folder look new.
    old_paths = [path for path in folder.rglob("*") if not path.is_symlink() and path.stat().st_mtime < before]
    for path in sorted(old_paths, reverse=True):  # Files before their folders.
        if path.is_file():
            path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()
