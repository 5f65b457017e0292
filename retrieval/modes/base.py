"""What all modes share: each is a LlamaIndex retriever over one shelf."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date

from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from kg.law.provision import Provision
from kg.law.triplet import Triplet
from kg.store.library import StoredShelf
from kg.store.search import Search
from retrieval.context import Context, Passage, pack
from retrieval.result import Hit, Relation


@dataclass(frozen=True)
class Retrieved:
    # Best first. The first k are the search's hits; the context may draw on the rest.
    hits: list[Hit] = field(default_factory=list)
    triplets: list[Relation] = field(default_factory=list)
    steps: tuple[str, ...] = ()
    # What to quote and what to put in the context, where these are not simply the hits.
    closest: list[Provision] = field(default_factory=list)
    reading: list[Provision] = field(default_factory=list)
    # The reranker's best score, where it ran.
    confidence: float | None = None
    # By score alone, where the hits give the first places to different articles.
    ranked: list[Hit] = field(default_factory=list)


class ProvisionRetriever(BaseRetriever):
    def __init__(self, shelf: StoredShelf, k: int) -> None:
        super().__init__()
        self.shelf = shelf
        self.k = k
        self.graph = Search(shelf)

    @abstractmethod
    def find(self, query: str) -> Retrieved: ...

    def context(self, query: str, found: Retrieved, budget: int) -> Context:
        return pack((hit.provision for hit in found.hits), budget, query)

    def hits_of(self, scores: Mapping[str, float]) -> list[Hit]:
        """A key that the shelf lacks is of a text that was replaced during this request."""
        found = self.shelf.provisions(scores)
        ranked = sorted(found, key=lambda key: (-scores[key], key))
        return [Hit(found[key], scores[key]) for key in ranked]

    def relations_of(self, triplets: Collection[Triplet]) -> list[Relation]:
        found = self.shelf.provisions(triplet.provision_key for triplet in triplets)
        return [
            Relation(triplet.subject, triplet.predicate, triplet.object, provision)
            for triplet in triplets
            if (provision := found.get(triplet.provision_key))
        ]

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return [
            _node(hit, self.shelf.as_of) for hit in self.find(query_bundle.query_str).hits[: self.k]
        ]


def _node(hit: Hit, as_of: date | None) -> NodeWithScore:
    provision = hit.provision
    metadata = {
        "citation": provision.citation,
        "act": provision.edition.act.name,
        "article": provision.article.number,
        "edition": provision.edition.amended.isoformat(),
        "warnings": " ".join(provision.warnings(as_of)),
    }
    node = TextNode(id_=provision.key, text=Passage(provision).text, metadata=metadata)
    return NodeWithScore(node=node, score=hit.score)
