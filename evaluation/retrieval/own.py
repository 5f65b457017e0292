"""A user's own retriever: a Python file that finds citations, and needs none of our classes."""

import runpy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evaluation.questions import Gold
from evaluation.retrieval.metrics import Retrieved
from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from retrieval.context import pack


class OwnRetriever:
    def __init__(self, file: Path, shelf: Shelf) -> None:
        self._file = file
        self._shelf = shelf
        articles = (article for edition in shelf.editions for article in shelf.articles(edition))
        in_force = (p for article in articles for p in article.walk() if p.text and not p.is_gone)
        self._by_citation = {provision.citation: provision for provision in in_force}
        with self._blamed():
            defined = runpy.run_path(str(file))
            if index := defined.get("index"):
                index([_offered(provision) for provision in self._by_citation.values()])
        if not callable(defined.get("search")):
            raise BadInputError(f"В {file} нет функции search(question, k).")
        self._search: Callable[[str, int], Any] = defined["search"]

    def search(self, query: str, k: int, budget: int) -> Retrieved:
        with self._blamed():
            found = [p for cited in list(self._search(query, k))[:k] for p in self._named(cited)]
        context = pack(found, budget, query)
        shown = {provision for passage in context.passages for provision in passage.provisions}
        return Retrieved([Gold.of(p) for p in found], context.text, provisions=shown)

    def _named(self, citation: object) -> list[Provision]:
        if not isinstance(citation, str):
            raise TypeError("search должна вернуть список ссылок, таких как «ст. 21 152-ФЗ»")
        known = self._by_citation.get(citation)
        return [known] if known else look_up(citation, self._shelf)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise BadInputError(
                f"Ошибка в {self._file}: {type(error).__name__}: {error}"
            ) from error


def _offered(provision: Provision) -> dict[str, str]:
    return {
        "citation": provision.citation,
        "act": provision.edition.act.name,
        "article": provision.article.number,
        "title": provision.article.title,
        "text": provision.text,
    }
