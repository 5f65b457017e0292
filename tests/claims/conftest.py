from pathlib import Path

import pytest

from api.settings import Settings
from api.wiring import Application


@pytest.fixture(scope="session")
def sets():
    return Path(__file__).parent / "sets"


@pytest.fixture(scope="session")
def verifier():
    """With the real entailment model."""
    return Application(Settings()).verifier
