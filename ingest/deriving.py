"""All that the graph holds of an edition, derived from its statute and written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ingest.correcting import entities_of
from ingest.embedding import Embedding
from ingest.indexing import indexed_terms
from ingest.markdown.writing import write_markdown
from ingest.ontology.duties import duties_of
from kg.citations.numbering import articles_of, edition_of
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import Statute
from kg.law.triplet import Ontology
from kg.progress import Progress
from kg.store import corrections, spaces, vectors, writer
from kg.store.library import Library
from kg.store.sources import Source, current_versions

if TYPE_CHECKING:
    from llama_index.core.embeddings import BaseEmbedding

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
    def __init__(
        self,
        library: Library,
        embedder: "BaseEmbedding",
        extractor: Extractor,
        former: "BaseEmbedding | None" = None,
    ) -> None:
        """A store that the `former` embedder filled goes on with it."""
        self._library = library
        self._database = library.database
        self.embedder = embedder
        self._former = former
        self._extractor = extractor

    @property
    def fitting_embedder(self) -> "BaseEmbedding":
        return spaces.fitting(self._database, self.embedder, self._former)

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
        embedding = Embedding(self.fitting_embedder, progress)
        space = spaces.require(self._database, embedding.model.model_name)
        self._database.require_room(writer.least_size(len(provisions)))
        progress(f"{edition.act.name}: понятия и связи")
        ontology = self._extractor.extract(articles, progress)
        embedded = embedding.of_provisions(
            provisions,
            vectors.vectors_of(self._database, space, edition.act),
            f"{edition.act.name}: векторы положений",
        )
        made = corrections.stored(self._database.kept, edition.act)
        names = ontology.entities | entities_of(each.corrected for each in made)
        entities = embedding.of_texts(
            vectors.new_entities(self._database, names),
            f"{edition.act.name}: векторы понятий",
        )
        prepared = writer.PreparedEdition(
            edition,
            articles,
            {provision: indexed_terms(provision) for provision in provisions},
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
            space,
            duties_of(articles),
        )
        progress(f"{edition.act.name}: запись в граф")
        if spaces.stored(self._database) is None:
            spaces.adopt(self._database, space.model, embedding.dimensions)
        writer.store(self._library, prepared, replacing)
        return Written(edition, embedding.count)
