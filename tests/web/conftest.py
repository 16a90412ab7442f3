"""The real application, without Airflow's login and database. tests/in_airflow has it with them.

These tests are one xdist group, so that only one worker imports Airflow.
"""

from contextlib import closing

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient


class Pages:
    def __init__(self, client):
        self.client = client
        self.token = "token"
        """None for a read-only user."""
        self.paused_dags = set()
        self.triggered = []

    def get(self, path, status=200, /, **query):
        reply = self.client.get(f"/{path}", params=query or None)
        assert reply.status_code == status, reply.text
        return BeautifulSoup(reply.text, "lxml").main

    def text(self, path, status=200, /, **query):
        return " ".join(self.get(path, status, **query).get_text(" ").split())

    def submit(self, form):
        """Returns the path that the form leads to."""
        reply = self.client.post(form["action"].removeprefix("/seekcat"), data={"token": self.token})
        assert reply.status_code == 303, reply.text
        return reply.headers["Location"].removeprefix("/seekcat/")


@pytest.fixture
def pages(home, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(home.folder / "airflow"))
    from airflow.api_fastapi.auth.managers.simple.user import SimpleAuthManagerUser
    from airflow.api_fastapi.core_api.security import get_user
    from airflow.models import DagModel

    from seekcat.web import access, actions, opening
    from seekcat.web.app import app

    def open_watch():
        with home.watch() as watch:
            yield watch

    with closing(TestClient(app, follow_redirects=False)) as client:
        pages = Pages(client)
        overrides = {
            access.MAY_LOOK.dependency: lambda: None,
            access.form_token: lambda: pages.token,
            get_user: lambda: SimpleAuthManagerUser(username="admin", role="admin"),
            opening.open_watch: open_watch,
        }
        monkeypatch.setattr(app, "dependency_overrides", overrides)
        monkeypatch.setattr(actions, "trigger_dag", lambda dag_id, conf, **_: pages.triggered.append(conf))
        monkeypatch.setattr(
            DagModel, "get_dagmodel", lambda dag_id: DagModel(dag_id=dag_id, is_paused=dag_id in pages.paused_dags)
        )
        yield pages
