"""Any supported file as plain paragraphs, for texts that are not statutes."""

from functools import partial
from pathlib import Path

from ingest.options import IngestOptions
from ingest.readers import formats
from ingest.readers.worker import apart
from kg.progress import Progress, silent

_DEFAULTS = IngestOptions()


def read_paragraphs(
    path: Path,
    progress: Progress = silent,
    *,
    limits: IngestOptions = _DEFAULTS,
    data: bytes | None = None,
) -> list[str]:
    """Read in a worker, so any thread may call it. With `data`, the path only names the file."""
    with formats.naming(path):
        data = formats.read(path) if data is None else data
        return apart(partial(_paragraphs, data, path), limits, progress)


def _paragraphs(data: bytes, path: Path, progress: Progress) -> list[str]:
    return [block.text for block in formats.parse(data, path, progress).blocks if block.is_text]
