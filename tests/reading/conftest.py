import pytest

from ingest.convert import convert
from tests.reading.trees import TITLE


@pytest.fixture
def read(tmp_path):
    """Converts a file of the given content; every conversion of it is returned."""

    def read(content, name="act.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return convert(path, **options)

    return read


@pytest.fixture
def law(read):
    """Converts a body under a fictional law's title block."""
    return lambda body: read(f"{TITLE}\n{body}")[0]
