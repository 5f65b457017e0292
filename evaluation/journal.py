"""Results kept as they come, so that an interrupted benchmark goes on where it stopped."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from steering.private_files import open_private

FORMAT = 1

Result = TypeVar("Result", bound=BaseModel)


class Journal(Generic[Result]):
    """`setup` is all that the results depend on: another setup is another journal."""

    def __init__(self, folder: Path, name: str, setup: object, model: type[Result]) -> None:
        self.path = folder / "unfinished" / f"{name}-{digest([FORMAT, setup])}.tsv"
        self._results: dict[str, Result] = {}
        if self.path.exists():
            for line in self.path.read_bytes().splitlines():
                key, _, result = line.partition(b"\t")
                # A kill can cut the last line short; that result is then measured again.
                with suppress(ValidationError):
                    self._results[key.decode()] = model.model_validate_json(result)
        self._writing = Lock()
        self.resumed = len(self._results)

    def result(self, case: object, measure: Callable[[], Result]) -> Result:
        """The kept result of a case (anything that JSON can hold), or else a new one."""
        key = digest(case)
        if key not in self._results:
            self._results[key] = result = measure()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._writing, open_private(self.path, "ab") as journal:
                journal.write(f"\n{key}\t{result.model_dump_json()}".encode())
        return self._results[key]

    def results(
        self,
        cases: Sequence[tuple[object, Callable[[], Result]]],
        jobs: int,
        advanced: Callable[[int, int], None],
    ) -> list[Result]:
        """As `result`, with so many cases at once: a model serves several faster than in turn."""
        advanced(0, len(cases))
        # This pool's threads do not keep an interrupted process alive.
        with ThreadPool(jobs) as pool:
            # In any order, so that a case that fails is heard of at once.
            ended = pool.imap_unordered(lambda pair: self.result(*pair), cases)
            for done, _ in enumerate(ended, 1):
                advanced(done, len(cases))
        return [self._results[digest(case)] for case, _ in cases]

    def discard(self) -> None:
        """Call once the report is written: the next run then measures afresh."""
        self._results.clear()
        self.resumed = 0
        self.path.unlink(missing_ok=True)


def digest(content: object) -> str:
    return hashlib.sha256(to_json(content)).hexdigest()[:20]
