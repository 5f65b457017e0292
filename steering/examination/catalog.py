"""The checklists: the shipped ones and the user's, which replace them by id."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import data
from ingest.documents import Clause
from kg.citations.resolving import look_up
from kg.errors import BadInputError, NotFoundError
from kg.law.shelf import Shelf
from kg.russian.cues import has_any
from retrieval.context import Passage
from steering.examination.checklist import Checklist, Item
from steering.examination.figures import figure_of, figures_in
from steering.procedures.catalog import files_in
from steering.procedures.checking import Checked, Finding, citation_faults
from steering.procedures.loading import read_as
from steering.procedures.problems import InvalidProcedureError

SHIPPED = Path(data.__file__).parent / "checklists"
# Asks for no checklist at all.
NONE = "none"
_TITLE_CLAUSES, _TITLE_CHARS = 8, 200


class Checklists:
    def __init__(self, user_dir: Path) -> None:
        self._user_dir = user_dir

    def paths(self) -> list[Path]:
        return [*files_in(SHIPPED), *files_in(self._user_dir)]

    def all(self) -> list[Checklist]:
        """A broken file is an error: the shipped one must not silently run in its place."""
        found = (_read(path, path.stat().st_mtime_ns) for path in self.paths())
        return list({checklist.id: checklist for checklist in found}.values())

    def get(self, checklist_id: str) -> Checklist | None:
        known = {checklist.id: checklist for checklist in self.all()}
        if checklist_id not in (*known, NONE):
            raise NotFoundError(
                f"Чек-листа «{checklist_id}» нет. Есть: {', '.join(known)}, {NONE}."
            )
        return known.get(checklist_id)

    def titled(self, clauses: Sequence[Clause]) -> Checklist | None:
        """By the first heading that names a kind of document. A title may take two lines."""
        opening = [c.words for c in clauses[:_TITLE_CLAUSES]]
        known = self.all()
        for place, words in enumerate(opening):
            is_title = len(words) <= _TITLE_CHARS and not words.endswith((".", ";"))
            title = " ".join(w for w in opening[place : place + 2] if len(w) <= _TITLE_CHARS)
            fitting = (c for c in known if has_any(c.titled, title) and is_title)
            if found := next(fitting, None):
                return found
        return None

    def worded(self, clauses: Sequence[Clause]) -> Checklist | None:
        """For a few clauses with no title: the one whose words most of them have."""
        texts = [clause.words for clause in clauses if not clause.is_heading]
        counts = {sum(has_any(c.worded, t) for t in texts): c for c in reversed(self.all())}
        return counts[max(counts)] if 2 * max(counts) >= max(len(texts), 1) else None


def check(path: Path, shelf: Shelf) -> Checked:
    """As `procedure check` does, and that each limit stands in the provision that it cites."""
    try:
        checklist, line = read_as(Checklist, path)
    except InvalidProcedureError as error:
        faults = [Finding(problem.line, "error", problem.message) for problem in error.problems]
        return Checked(error.procedure_id, str(path), False, faults)
    found = []
    for place, item in enumerate(checklist.items):
        at, name = line("items", place, "cite"), f"пункт «{item.id}»"
        for citation in item.cite:
            for severity, fault in citation_faults(citation, checklist.written_on, shelf):
                found.append(Finding(at, severity, f"{name}, {citation}: {fault}"))
        found += [
            Finding(at, "error", f"{name}: в норме нет величины «{limit}».")
            for limit in _unstated(item, shelf)
        ]
    return Checked(
        checklist.id, str(path), all(f.severity != "error" for f in found), sorted(found)
    )


def _unstated(item: Item, shelf: Shelf) -> Iterator[str]:
    try:
        texts = [Passage(p).text for citation in item.cite for p in look_up(citation, shelf)]
    except BadInputError:
        return
    stated = {figure.quantity.measure for text in texts for figure in figures_in(text)}
    for limit in (item.at_most, item.at_least, *(case.at_most for case in item.unless)):
        if (figure := figure_of(limit)) and figure.quantity.measure not in stated:
            yield limit


@lru_cache(maxsize=64)
def _read(path: Path, stamp: int) -> Checklist:
    return read_as(Checklist, path)[0]
