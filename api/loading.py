"""Files into the graph, with one result for each, for the command line and for uploads."""

import hashlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from api.schemas import EditionOut
from api.wiring import Application
from ingest.convert import SUFFIXES, convert_apart
from ingest.loader import Origin, Outcome
from ingest.readers import formats
from ingest.report import Report
from kg.errors import BadInputError
from kg.progress import Progress

_OUTCOMES = {
    Outcome.LOADED: "загружен",
    Outcome.REPLACED: "заменён",
    Outcome.UNCHANGED: "уже загружен, ничего не изменилось",
    Outcome.SAME_TEXT: "уже загружен с тем же текстом; примечания этого файла возьмёт --replace",
    Outcome.UPDATED: "текст тот же, обновлены пометки об изменениях и утрате силы",
    Outcome.REREAD: "уже был загружен; разобран заново",
}


class LoadedAct(EditionOut):
    outcome: Outcome
    embedded: int
    report: Report

    @property
    def summary(self) -> str:
        return f"{self.act}, ред. от {self.edition:%d.%m.%Y}: {_OUTCOMES[self.outcome]}."


class FileResult(BaseModel):
    file: str
    acts: list[LoadedAct]
    error: str | None = None


def files_in(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for the statute files in it and below it."""
    files: list[Path] = []
    for path in paths:
        found = sorted(filter(_is_document, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise BadInputError(f"В папке {path} нет файлов {', '.join(sorted(SUFFIXES))}.")
        files += found
    return files


def _is_document(path: Path) -> bool:
    # Word's lock files and macOS's resource forks carry a document's suffix.
    return (
        path.is_file() and path.suffix.lower() in SUFFIXES and not path.name.startswith(("~$", "."))
    )


def load_file(
    app: Application,
    path: Path,
    *,
    replace: bool = False,
    act: str | None = None,
    edition: date | None = None,
    effective: date | None = None,
    progress: Progress | None = None,
    data: bytes | None = None,
) -> FileResult:
    """A fault of the file's is in the result. A server that is down is raised: no file can load.

    With `data`, the path only names the file.
    """
    progress = progress or app.progress
    result = FileResult(file=str(path), acts=[])
    try:
        with formats.naming(path):
            data = formats.read(path) if data is None else data
        acts = convert_apart(
            path,
            app.settings.ingest,
            act=act,
            edition=edition,
            effective=effective,
            data=data,
            progress=progress,
        )
        file = hashlib.sha256(data + f"{act!r} {edition} {effective}".encode()).hexdigest()[:32]
        for place, found in enumerate(acts, 1):
            states_day = effective is None and found.statute.effective is not None
            origin = Origin(f"{file} {place}/{len(acts)}", states_day)
            loaded = app.loader.load(found.statute, replace, progress, origin)
            details = {"outcome": loaded.outcome, "embedded": loaded.embedded}
            result.acts.append(LoadedAct.of(loaded.edition, report=found.report, **details))
    except BadInputError as error:
        result.error = str(error) if path.name in str(error) else f"{path.name}: {error}"
    return result
