"""Search, start-up and memory once the store holds thousands of editions."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil
from pydantic import BaseModel

from evaluation.journal import Journal
from evaluation.reports.model import Cell, Column, Report, Table
from kg.law.act import Act, ActKind, Edition
from kg.law.provision import Provision
from kg.progress import Progress
from kg.store.copying import Copy, write_copies
from kg.store.library import Library
from retrieval.options import Mode
from retrieval.searcher import Searcher

_HITS = 10
_PROVISIONS_AT_ONCE = 5000
# No real federal law has such a number.
_FIRST_NUMBER = 10_000
# Of so many editions one is superseded, so that a shelf is not simply the whole store.
_EDITIONS_TO_ONE_OLD = 10
_SEARCH_COLUMNS = (
    Column("p50", "медиана, мс", 0),
    Column("p95", "p95, мс", 0, plotted=True),
    Column("cpu_p50", "ЦП, медиана, мс", 0),
    Column("cpu_p95", "ЦП, p95, мс", 0),
)
_STORE_COLUMNS = (
    Column("editions", "редакций", 0),
    Column("provisions", "положений", 0),
    Column("start_seconds", "запуск, с"),
    Column("start_cpu_seconds", "запуск, с ЦП"),
    Column("own_mib", "память приложения, МиБ", 0),
    Column("neo4j_mib", "память Neo4j, МиБ", 0),
)
_LEGEND = (
    "Добавленные редакции — копии статей исходного корпуса с их векторами и связями. Запуск — от "
    "нового соединения до первого поиска, при уже прочитанных моделях. Память — резидентная, после "
    "всех запросов. ЦП — приложения и Neo4j вместе."
)


class Asked(BaseModel):
    hits: list[str]
    seconds: float
    cpu_seconds: float


class Stage(BaseModel):
    store: dict[str, float]
    everywhere: list[Asked]
    # With the corpus's acts named in the request.
    in_corpus: list[Asked]


@dataclass(frozen=True)
class Thousands:
    """A store that holds the corpus, and perhaps the copies that an interrupted run had made."""

    # Connects anew, with nothing cached but the models, and warms up as the server does.
    start: Callable[[], tuple[Library, Searcher]]
    # This process, and Neo4j's.
    processes: Sequence[psutil.Process]
    folder: Path
    progress: Progress

    def measure(self, queries: Sequence[str], editions: int, provisions: int) -> Report:
        journal = Journal(self.folder, "thousands", None, Stage)
        # The first start reads the models, and its searches give Java's compiler its work.
        library, searcher = self.start()
        corpus = [edition for edition in library.editions() if not _is_copy(edition)]
        acts = [edition.act.id for edition in corpus]
        for query in queries[:_HITS]:
            searcher.search(query, library.shelf(), Mode.FULL)
        before = journal.result("corpus", partial(self._stage, queries, acts))
        self._fill(library, corpus, editions, provisions)
        after = journal.result([editions, provisions], partial(self._stage, queries, acts))
        stages = {"исходный корпус": before, "с копиями": after}
        searches = {
            f"{where}: {name}": _times(getattr(stage, field))
            for field, where in (("everywhere", "все акты"), ("in_corpus", "акты корпуса"))
            for name, stage in stages.items()
        }
        tables = [
            Table("store", "Хранилище", _STORE_COLUMNS, {n: s.store for n, s in stages.items()}),
            Table("search", "Поиск", _SEARCH_COLUMNS, searches),
        ]
        pairs = zip(before.in_corpus, after.in_corpus, strict=True)
        same = sum(one.hits == other.hits for one, other in pairs)
        facts = {
            f"Те же {_HITS} результатов в актах корпуса": f"в {same} запросах из {len(queries)}",
            "Переранжирование": "да" if searcher.options.rerank else "нет",
        }
        return Report("scale", "Тысячи редакций", tables, facts, [_LEGEND], [before, after])

    def _stage(self, queries: Sequence[str], acts: Sequence[str]) -> Stage:
        began, spent = time.perf_counter(), self._cpu()
        library, searcher = self.start()
        store = {
            "start_seconds": time.perf_counter() - began,
            "start_cpu_seconds": self._cpu() - spent,
        }

        def ask(query: str, named: Sequence[str]) -> Asked:
            began, spent = time.perf_counter(), self._cpu()
            found = searcher.search(query, library.shelf(acts=named), Mode.FULL, _HITS)
            seconds, cpu = time.perf_counter() - began, self._cpu() - spent
            hits = [hit.provision.key for hit in found.hits]
            return Asked(hits=hits, seconds=seconds, cpu_seconds=cpu)

        self.progress("Поиск")
        everywhere, in_corpus = ([ask(query, named) for query in queries] for named in ((), acts))
        sizes = library.catalogue().sizes
        own, neo4j = (process.memory_info().rss / 2**20 for process in self.processes)
        store |= {"editions": len(sizes), "provisions": sum(sizes.values())}
        store |= {"own_mib": own, "neo4j_mib": neo4j}
        return Stage(store=store, everywhere=everywhere, in_corpus=in_corpus)

    def _fill(self, library: Library, corpus: list[Edition], editions: int, size: int) -> None:
        stored = library.catalogue().sizes
        texts = [library.articles(edition) for edition in corpus]
        size -= sum(stored[edition.key] for edition in corpus)
        planned = _copies(texts, editions - len(corpus), size)
        due = [copy for copy in planned if copy.edition.key not in stored]
        step = max(_PROVISIONS_AT_ONCE * editions // max(size, 1), 1)
        for done in range(0, len(due), step):
            self.progress("Запись копий", done, len(due))
            write_copies(library, due[done : done + step])

    def _cpu(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)


def _copies(texts: Sequence[Sequence[Provision]], count: int, size: int) -> Iterator[Copy]:
    """Runs of articles that go round the corpus, and come to about `size` provisions in all."""
    turns, written = cycle(texts), 0
    left = iter(next(turns))
    for number in range(count):
        run: list[Provision] = []
        while not run or written < size * (number + 1) / count:
            if taken := list(islice(left, 1)):
                run += taken
                written += sum(1 for _ in taken[0].walk())
            elif run:
                break
            else:
                left = iter(next(turns))
        is_old = number % _EDITIONS_TO_ONE_OLD == 1
        yield Copy(_edition(number - is_old, is_old), run, latest=not is_old)


def _edition(place: int, is_old: bool) -> Edition:
    name = f"{_FIRST_NUMBER + place}-ФЗ"
    act = Act(ActKind.FEDERAL_LAW, date(2001, 1, 1), name, f"О предмете замера {place}", name)
    return Edition(act, date(2010 if is_old else 2020, 1, 1), digest="copy")


def _is_copy(edition: Edition) -> bool:
    return edition.digest == "copy"


def _times(asked: Sequence[Asked]) -> dict[str, Cell]:
    series = {"": [a.seconds for a in asked], "cpu_": [a.cpu_seconds for a in asked]}
    return {
        f"{kind}p{rank}": 1000 * float(np.percentile(values, rank))
        for kind, values in series.items()
        for rank in (50, 95)
    }
