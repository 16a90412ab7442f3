"""Links from a task to Seekcat's pages."""

from typing import Any
from urllib.parse import urlencode

from airflow.sdk import BaseOperatorLink, conf

from seekcat.domain.urls import PAGES_PATH, airflow_prefix
from seekcat.operators.params import run_name


def airflow_address() -> str:
    """Return the prefix that Airflow is served under, if any."""
    return airflow_prefix(conf.get("api", "base_url", fallback=""))


def pages_address() -> str:
    return airflow_address() + PAGES_PATH


class _RunLink(BaseOperatorLink):
    """Opens one of Seekcat's pages, narrowed to the task's run."""

    page: str

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        query = urlencode({"run": run_name(ti_key.dag_id, ti_key.run_id)})
        return f"{pages_address()}/{self.page}?{query}"


class CatsLink(_RunLink):
    name = "This run's cats"
    page = ""


class DeliveriesLink(_RunLink):
    name = "This run's deliveries"
    page = "deliveries"
