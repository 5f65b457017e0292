import pytest

from tests.portal.replay import Document, future, january, replaying
from tests.support.applications import variant_of


@pytest.fixture
def replay():
    """901-ФЗ, with one edition in force and one to come."""
    with replaying() as server:
        server.documents.append(Document([january(), future()]))
        yield server


@pytest.fixture
def app(scratch, replay, tmp_path, monkeypatch):
    monkeypatch.delenv("PRAVOGRAPH_PORTAL_ENABLED")
    return variant_of(scratch, home=tmp_path, portal={"url": replay.url, "pause_seconds": 0})
