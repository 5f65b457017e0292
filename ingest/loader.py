"""From a parsed statute to the graph."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from ingest.indexing import index_text
from kg import vectors, writer
from kg.act import Edition
from kg.errors import ConflictError
from kg.library import Library
from kg.numbering import articles_of, edition_of
from kg.progress import Progress, silent
from kg.provision import Provision
from kg.tree import Statute
from kg.triplet import Ontology
from kg.vectors import Embedded, Vector, text_hash

if TYPE_CHECKING:
    from llama_index.core.embeddings import BaseEmbedding

Extractor = Callable[[Sequence[Provision], Progress], Ontology]

_TEXTS_PER_STEP = 512


class Outcome(StrEnum):
    LOADED = "loaded"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    # The same words, with other notes or pages: another publisher's copy of what is stored.
    SAME_TEXT = "same_text"


@dataclass(frozen=True)
class Loaded:
    edition: Edition
    outcome: Outcome
    # How many texts went through the embedding model.
    embedded: int = 0


class Loader:
    def __init__(self, library: Library, embedder: "BaseEmbedding", extract: Extractor) -> None:
        self._library = library
        self._database = library.database
        self._embedder = embedder
        self._extract = extract

    def load(self, statute: Statute, replace: bool = False, progress: Progress = silent) -> Loaded:
        edition, articles = edition_of(statute), articles_of(statute)
        twin = self._twin(edition, articles)
        if twin and not replace:
            if twin == edition:
                return Loaded(twin, Outcome.UNCHANGED)
            if _wording(self._library.articles(twin)) != _wording(articles):
                raise ConflictError(
                    f"{edition.act.name} в редакции от {edition.amended:%d.%m.%Y} уже загружен "
                    "с другим текстом: замените его с --replace или, если это другой текст той "
                    "же даты, укажите день его вступления в силу в --effective."
                )
            if edition.effective in (None, twin.effective):
                return Loaded(twin, Outcome.SAME_TEXT)
        vectors.require_model(self._database, self._embedder.model_name)
        prepared, embedded = self._prepare(edition, articles, progress)
        progress(f"{edition.act.name}: запись в граф")
        if vectors.stored_model(self._database) is None:
            self._adopt_model()
        writer.store(self._library, prepared, replacing=twin)
        return Loaded(edition, Outcome.REPLACED if twin else Outcome.LOADED, embedded)

    def reembed(self, progress: Progress = silent) -> int:
        """Replace every vector with the configured model's, and return the number of editions."""
        # A model that does not load must fail before the old vectors are given up.
        self._embedder.get_text_embedding("закон")
        vectors.disown_model(self._database)
        editions = self._library.editions()
        for edition in editions:
            articles = self._library.articles(edition)
            texts = {p: index_text(p).embedded for article in articles for p in article.walk()}
            embedded, _ = self._embed_provisions(texts, {}, edition, progress)
            with self._database.transaction() as tx:
                vectors.delete_windows(tx, edition.key)
                vectors.write_provision_vectors(tx, embedded)
        entities = self._embed(vectors.entity_names(self._database), "Векторы понятий", progress)
        with self._database.transaction() as tx:
            vectors.write_entity_vectors(tx, entities)
        self._adopt_model()
        return len(editions)

    def _twin(self, edition: Edition, articles: Sequence[Provision]) -> Edition | None:
        """The stored edition that this one would stand in for.

        The same text with and without its day of effect is one edition: kept side by side, the
        undated copy would answer for the days before that day.
        """
        same_date = [
            stored
            for stored in self._library.editions()
            if (stored.act.id, stored.amended) == (edition.act.id, edition.amended)
        ]
        restated = (
            stored
            for stored in same_date
            if None in (stored.effective, edition.effective)
            and _wording(self._library.articles(stored)) == _wording(articles)
        )
        return next((s for s in same_date if s.key == edition.key), None) or next(restated, None)

    def _prepare(
        self, edition: Edition, articles: Sequence[Provision], progress: Progress
    ) -> tuple[writer.PreparedEdition, int]:
        progress(f"{edition.act.name}: понятия и связи")
        ontology = self._extract(articles, progress)
        indexed = {p: index_text(p) for article in articles for p in article.walk()}
        embedded, fresh = self._embed_provisions(
            {provision: text.embedded for provision, text in indexed.items()},
            vectors.vectors_of(self._database, edition.act),
            edition,
            progress,
        )
        entities = self._embed(
            vectors.new_entities(self._database, ontology.entities),
            f"{edition.act.name}: векторы понятий",
            progress,
        )
        lemmas = {p: text.lemmas for p, text in indexed.items()}
        prepared = writer.PreparedEdition(edition, articles, lemmas, embedded, ontology, entities)
        return prepared, fresh + len(entities)

    def _embed_provisions(
        self,
        texts: Mapping[Provision, Sequence[str]],
        known: Mapping[str, Vector],
        edition: Edition,
        progress: Progress,
    ) -> tuple[dict[Provision, list[Embedded]], int]:
        wanted = {text for own in texts.values() for text in own if text_hash(text) not in known}
        fresh = self._embed(wanted, f"{edition.act.name}: векторы положений", progress)
        by_hash = {**known, **{text_hash(text): vector for text, vector in fresh.items()}}
        embedded = {
            provision: [Embedded(digest, by_hash[digest]) for digest in map(text_hash, own)]
            for provision, own in texts.items()
        }
        return embedded, len(fresh)

    def _embed(self, texts: Iterable[str], step: str, progress: Progress) -> dict[str, Vector]:
        # Texts of like length pad least, and a fixed order gives the same vectors every time.
        ordered = sorted(texts, key=lambda text: (len(text), text))
        found: list[Vector] = []
        for start in range(0, len(ordered), _TEXTS_PER_STEP):
            progress(step, start, len(ordered))
            batch = ordered[start : start + _TEXTS_PER_STEP]
            found += self._embedder.get_text_embedding_batch(batch)
        return dict(zip(ordered, found, strict=True))

    def _adopt_model(self) -> None:
        dimensions = len(self._embedder.get_text_embedding("закон"))
        vectors.adopt_model(self._database, self._embedder.model_name, dimensions)


def _wording(articles: Sequence[Provision]) -> list[tuple[str, str, str, bool]]:
    return [(p.id, p.title, p.text, p.repealed) for article in articles for p in article.walk()]
