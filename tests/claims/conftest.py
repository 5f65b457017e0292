from pathlib import Path

import pytest

from steering.claims.options import VerifierOptions
from steering.claims.verifier import Verifier


@pytest.fixture(scope="session")
def sets():
    return Path(__file__).parent / "sets"


@pytest.fixture(scope="session")
def verifier():
    """With the real entailment model."""
    return Verifier(VerifierOptions())
