"""Recent uploads with their progress and reports, in the home, where every process sees them."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import psutil
from pydantic import BaseModel, ValidationError

from api.loading import FileResult
from steering.runs.store import new_id

_KEPT = 50
_SECONDS_APART = 0.5
_INTERRUPTED = "Сервер остановился до конца загрузки: загрузите файл снова."


class Step(BaseModel):
    step: str
    done: int
    # 0 where the step's length is not known.
    total: int


class Logged(BaseModel):
    format: Literal[1] = 1
    id: str
    name: str
    owner: str
    process: int
    progress: Step | None = None
    # None while it is going.
    result: FileResult | None = None


class UploadLog:
    """A convenience: a load never fails because its log cannot be written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written = 0.0

    def begin(self, name: str, owner: str) -> Logged:
        for old in self._files()[:-_KEPT]:
            old.unlink(missing_ok=True)
        order = f"{time.time_ns():x}{new_id()}"
        return self.write(Logged(id=order, name=name, owner=owner, process=os.getpid()))

    def step(self, upload: Logged, step: Step) -> None:
        is_new = upload.progress is None or upload.progress.step != step.step
        upload.progress = step
        if is_new or time.monotonic() - self._written > _SECONDS_APART:
            self.write(upload)

    def write(self, upload: Logged) -> Logged:
        self._written, path = time.monotonic(), self._folder / f"{upload.id}.json"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".part").write_text(upload.model_dump_json(), encoding="utf-8")
            path.with_suffix(".part").replace(path)
        return upload

    def of(self, owner: str) -> list[Logged]:
        """Oldest first."""
        uploads = []
        for path in self._files():
            with suppress(OSError, ValidationError):
                uploads.append(Logged.model_validate_json(path.read_bytes()))
        for upload in uploads:
            if upload.result is None and not psutil.pid_exists(upload.process):
                upload.result = FileResult(file=upload.name, acts=[], error=_INTERRUPTED)
        return [upload for upload in uploads if upload.owner == owner]

    def forget(self, upload_id: str, owner: str) -> None:
        for upload in self.of(owner):
            if upload.id == upload_id and upload.result:
                (self._folder / f"{upload.id}.json").unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"))
