"""All that the graph holds of an edition, derived from its statute and written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ingest.indexing import index_text
from ingest.markdown.writing import write_markdown
from kg.citations.numbering import articles_of, edition_of
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import Statute
from kg.law.triplet import Ontology
from kg.progress import Progress
from kg.store import vectors, writer
from kg.store.library import Library
from kg.store.sources import Source, current_versions
from kg.store.vectors import Embedded, Vector, text_hash

if TYPE_CHECKING:
    from llama_index.core.embeddings import BaseEmbedding

_TEXTS_PER_STEP = 512
_ENTITIES_PER_WRITE = 8 * _TEXTS_PER_STEP
RULES = "rules"


@dataclass(frozen=True)
class Extractor:
    name: str
    extract: Callable[[Sequence[Provision], Progress], Ontology]


@dataclass(frozen=True)
class Written:
    edition: Edition
    # How many texts went through the embedding model.
    embedded: int


class Deriver:
    def __init__(self, library: Library, embedder: "BaseEmbedding", extractor: Extractor) -> None:
        self._library = library
        self._database = library.database
        self._embedder = embedder
        self._extractor = extractor

    def would_improve(self, source: Source) -> bool:
        """A model's triplets took hours: a command run without its setting must not undo them."""
        return self._extractor.name not in (RULES, source.extractor)

    def write(
        self,
        statute: Statute,
        files: Sequence[str],
        progress: Progress,
        replacing: Edition | None = None,
        digest: str | None = None,
    ) -> Written:
        """`digest` is that of the same text as stored, which paused runs and grants rest on."""
        read, articles = edition_of(statute), articles_of(statute)
        edition = replace(read, digest=digest or read.digest)
        provisions = [provision for article in articles for provision in article.walk()]
        for provision in provisions:
            provision.edition = edition
        vectors.require_model(self._database, self._embedder.model_name)
        self._database.require_room(writer.least_size(len(provisions)))
        progress(f"{edition.act.name}: понятия и связи")
        ontology = self._extractor.extract(articles, progress)
        indexed = {provision: index_text(provision) for provision in provisions}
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
        prepared = writer.PreparedEdition(
            edition,
            articles,
            {provision: text.lemmas for provision, text in indexed.items()},
            embedded,
            ontology,
            entities,
            write_markdown(statute),
            Source(
                tree=read.digest,
                files=files,
                extractor=self._extractor.name,
                versions=current_versions(),
            ),
        )
        progress(f"{edition.act.name}: запись в граф")
        if vectors.stored_model(self._database) is None:
            self._adopt_model()
        writer.store(self._library, prepared, replacing)
        return Written(edition, fresh + len(entities))

    @property
    def needs_reembedding(self) -> bool:
        return vectors.stored_model(self._database) not in (None, self._embedder.model_name)

    def reembed(self, progress: Progress) -> int:
        """Replace every vector with the configured model's, and return the number of editions.

        What an interrupted run had written with this model is not embedded again.
        """
        database, model = self._database, self._embedder.model_name
        # A model that does not load, or a disk too full, must fail before old vectors are given up.
        dimensions = self._dimensions()
        database.require_room(vectors.size_of(vectors.count(database), dimensions))
        vectors.disown_model(database)
        editions, done = self._library.editions(), vectors.reembedded_editions(database, model)
        for edition in (edition for edition in editions if edition.key not in done):
            articles = self._library.articles(edition)
            texts = {p: index_text(p).embedded for article in articles for p in article.walk()}
            embedded, _ = self._embed_provisions(texts, {}, edition, progress)
            size = vectors.size_of(sum(map(len, embedded.values())), dimensions)
            with database.transaction(size) as tx:
                vectors.delete_windows(tx, edition.key)
                vectors.write_provision_vectors(tx, embedded)
                vectors.mark_reembedded_edition(tx, edition.key, model)
        names = vectors.entities_to_reembed(database, model)
        for start in range(0, len(names), _ENTITIES_PER_WRITE):
            batch = names[start : start + _ENTITIES_PER_WRITE]
            entities = self._embed(batch, "Векторы понятий", progress)
            with database.transaction(vectors.size_of(len(batch), dimensions)) as tx:
                vectors.write_entity_vectors(tx, entities)
                vectors.mark_reembedded_entities(tx, batch, model)
        self._adopt_model()
        return len(editions)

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

    def _dimensions(self) -> int:
        return len(self._embedder.get_text_embedding("закон"))

    def _adopt_model(self) -> None:
        vectors.adopt_model(self._database, self._embedder.model_name, self._dimensions())
