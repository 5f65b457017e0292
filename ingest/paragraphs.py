"""Any supported file as plain paragraphs, for texts that are not statutes."""

from pathlib import Path

from ingest.readers import formats
from kg.progress import Progress, silent


def read_paragraphs(path: Path, progress: Progress = silent) -> list[str]:
    with formats.naming(path):
        source = formats.parse(formats.load(path), path, progress)
    return [block.text for block in source.blocks if block.is_text]
