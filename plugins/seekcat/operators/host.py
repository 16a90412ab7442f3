"""What Seekcat needs of the Airflow that it runs in."""

import airflow

from seekcat.errors import SettingsError

OLDEST_AIRFLOW = (3, 4)


def require_supported_airflow() -> None:
    major, minor = airflow.__version__.split(".")[:2]
    if (int(major), int(minor)) < OLDEST_AIRFLOW:
        raise SettingsError(
            f"Seekcat needs Airflow 3.4 or later, and this is {airflow.__version__}. "
            "Upgrade Airflow, or run Seekcat beside it with `seekcat up`."
        )


def require_shared_store(executor: str, database_url: str) -> None:
    if database_url.startswith("sqlite") and not executor.strip().endswith("LocalExecutor"):
        raise SettingsError(
            f"{executor} runs tasks on workers that do not share a SQLite file, so every run could take "
            "itself for the first and never alert. Add a PostgreSQL Connection called seekcat_db, "
            "or set SEEKCAT_DATABASE_URL."
        )
