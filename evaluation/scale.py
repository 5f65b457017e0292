"""How loading, search and memory change when a corpus grows."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from pydantic import BaseModel

from evaluation.journal import Journal
from evaluation.questions import QuestionSet
from evaluation.reports.model import Cell, Column, Report, Table
from evaluation.retrieval.benchmark import measure_retrieval
from evaluation.retrieval.contenders import of_modes
from evaluation.retrieval.metrics import Scored
from evaluation.usage import Usage, watching
from kg.progress import Progress
from kg.store.library import Library
from retrieval.options import Mode
from retrieval.searcher import Searcher

CLIENTS = 16
_HITS = 10
_LOAD_COLUMNS = (
    Column("provisions", "положений", 0),
    Column("megachars", "знаков, млн"),
    Column("seconds", "секунд", 0),
    Column("rate", "секунд на млн знаков", 0, plotted=True),
    Column("cpu_rate", "секунд ЦП на млн знаков", 0),
    Column("peak_mib", "пик памяти, МиБ", 0, plotted=True),
)
_LEGEND = (
    "Загрузка линейна, если секунды на миллион знаков не растут ни с заполнением графа, ни с "
    "размером файла. Память — резидентная, приложения и Neo4j вместе, со всеми тремя моделями."
)


class Load(BaseModel):
    """Of one file."""

    file: str
    error: str | None
    provisions: int
    characters: int
    usage: Usage


@dataclass(frozen=True)
class Growth:
    """An empty store, and the means to fill and watch it."""

    library: Library
    searcher: Searcher
    # Loads a file, and returns its fault if it has one.
    load: Callable[[Path], str | None]
    processes: Sequence[psutil.Process]
    # The journals lie in the store, so an interrupted run goes on with the graph that it left.
    folder: Path
    progress: Progress

    def measure(
        self, sets: Sequence[QuestionSet], corpus: Sequence[Path], added: Sequence[Path]
    ) -> Report:
        with watching(self.processes) as usage:
            first = self._loads(corpus)
            searches = {"исходный корпус": self._searches(sets, "before", repealed=False)}
            later = self._loads(added)
            searches["после добавления"] = self._searches(sets, "after", repealed=False)
            if self.library.shelf().withheld:
                searches["с утратившими силу"] = self._searches(sets, "all", repealed=True)
            crowd = self._crowd(sets)
        loads = [*first, *later]
        peak = max(each.peak_mib for each in (usage, *(load.usage for load in loads)))
        facts = {"Пик памяти": f"{peak / 1024:.2f} ГиБ", f"Клиентов сразу: {CLIENTS}": crowd}
        tables = [*_load_tables(first, later), _search_table(searches)]
        notes = [_LEGEND, *(f"Не загружен: {load.error}" for load in loads if load.error)]
        asked = ({"stage": stage, "rows": report.details} for stage, report in searches.items())
        return Report("scale", "Рост корпуса", tables, facts, notes, [*loads, *asked])

    def _loads(self, files: Sequence[Path]) -> list[Load]:
        journal = Journal(self.folder, "loads", None, Load)
        return [journal.result(file, partial(self._timed_load, file)) for file in files]

    def _timed_load(self, file: Path) -> Load:
        before = self.library.editions()
        with watching(self.processes) as usage:
            error = self.load(file)
        added = (edition for edition in self.library.editions() if edition not in before)
        units = [unit for e in added for top in self.library.articles(e) for unit in top.walk()]
        size = sum(len(unit.text) for unit in units)
        return Load(
            file=file.name, error=error, provisions=len(units), characters=size, usage=usage
        )

    def _searches(self, sets: Sequence[QuestionSet], stage: str, repealed: bool) -> Report:
        shelf = self.library.shelf(repealed=repealed)
        self.searcher.warm_up(shelf)
        field = of_modes(self.searcher, shelf, [Mode.FULL], _HITS)
        journal = Journal(self.folder, stage, None, Scored)
        return measure_retrieval(sets, field, shelf, journal, {}, self.progress)

    def _crowd(self, sets: Sequence[QuestionSet]) -> str:
        def search(query: str) -> object:
            found = self.searcher.search(query, self.library.shelf())
            return found.hits, found.context.text

        self.progress(f"Клиентов сразу: {CLIENTS}")
        queries = [row.question for group in sets for row in group.questions][: 2 * CLIENTS]
        alone = list(map(search, queries))
        with ThreadPoolExecutor(CLIENTS) as clients:
            together = list(clients.map(search, queries))
        same = sum(one == other for one, other in zip(alone, together, strict=True))
        return f"результат тот же, что у одного, в {same} запросах из {len(queries)}"


def _load_tables(first: Sequence[Load], later: Sequence[Load]) -> list[Table]:
    added = [load for load in later if load.characters]
    by_size = sorted(added, key=lambda load: load.characters)
    in_order = {
        "исходный корпус": _totals(first),
        **_quarters(added),
        "всё": _totals([*first, *added]),
    }
    return [
        Table("loading", "Загрузка по порядку", _LOAD_COLUMNS, in_order),
        Table("sizes", "Добавленные файлы, от малых к большим", _LOAD_COLUMNS, _quarters(by_size)),
    ]


def _quarters(loads: Sequence[Load]) -> dict[str, dict[str, Cell]]:
    quarters = (places for places in np.array_split(range(len(loads)), 4) if len(places))
    return {
        f"файлы {places[0] + 1}–{places[-1] + 1}": _totals([loads[place] for place in places])
        for places in quarters
    }


def _totals(loads: Sequence[Load]) -> dict[str, Cell]:
    megachars = sum(load.characters for load in loads) / 1e6
    seconds = sum(load.usage.seconds for load in loads)
    cpu_seconds = sum(load.usage.cpu_seconds for load in loads)
    return {
        "provisions": sum(load.provisions for load in loads),
        "megachars": megachars,
        "seconds": seconds,
        "rate": seconds / megachars if megachars else None,
        "cpu_rate": cpu_seconds / megachars if megachars else None,
        "peak_mib": max(load.usage.peak_mib for load in loads),
    }


def _search_table(searches: Mapping[str, Report]) -> Table:
    """Each report's last table is of all its questions that have an answer."""
    tables = {stage: report.tables[-1] for stage, report in searches.items()}
    rows = {
        f"{name}: {stage}": cells
        for stage, table in tables.items()
        for name, cells in table.rows.items()
    }
    return replace(next(iter(tables.values())), key="search", rows=rows)
