"""Pages that must work when something else does not."""

import pytest
from fastapi import HTTPException

from seekcat.store import briefs

pytestmark = pytest.mark.xdist_group("web")


@pytest.mark.parametrize("refusal", [HTTPException(401, "Token Expired"), HTTPException(403, "Invalid JWT token")])
def test_a_login_that_has_ended_leads_to_the_login_page_and_back(pages, refusal):
    from seekcat.web.access import MAY_LOOK

    def refuse():
        raise refusal

    pages.client.app.dependency_overrides[MAY_LOOK.dependency] = refuse
    page = pages.get("cost", 401)
    assert refusal.detail not in page.text
    assert page.select_one("#login")["href"] == "/api/v2/auth/login?next=http%3A%2F%2Ftestserver%2Fcost"


def test_a_brief_is_served_while_the_settings_have_a_typo(home, pages, monkeypatch):
    from seekcat.web import brief_download, opening

    with home.watch() as watch, watch.store.writing() as db:
        briefs.keep(db, "0" * 16, briefs.PDF, b"%PDF", home.clock.now())
    home.configure(hartbeat="daily")
    monkeypatch.setattr(opening, "_project", lambda: home.project)
    monkeypatch.setattr(opening, "with_connections", lambda credentials, *_, **__: credentials)
    pages.client.app.dependency_overrides[brief_download.router.dependencies[0].dependency] = lambda: None
    assert "hartbeat" in pages.text("cost", 503)
    assert pages.client.get(f"/briefs/{'0' * 16}.pdf").content == b"%PDF"
