"""Parts of web addresses. Every task process imports this through the plugin, so it must stay cheap."""

from urllib.parse import urlsplit

PAGES_PATH = "/seekcat"
"""Where Seekcat's pages are, below Airflow's prefix."""


def hostname(url: str) -> str:
    return urlsplit(url).hostname or ""


def airflow_prefix(base_url: str | None) -> str:
    """Return the path that Airflow is served under, from its [api] base_url. At the root it is empty."""
    return urlsplit(base_url or "").path.rstrip("/")
