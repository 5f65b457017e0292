"""What the graph says must be read with the best provisions."""

from collections.abc import Iterator, Mapping, Sequence

from kg.law.provision import Provision
from kg.russian.terms import stems
from kg.store.references import references
from kg.store.search import Search

_MOST_CITING = 40
_CITING_READ = 2
# Of a provision that refers to a list of others, each says little.
_MOST_REFERRED = 4


def support_of(
    leading: Sequence[Provision], query: str, scores: Mapping[Provision, float], graph: Search
) -> list[Provision]:
    """Definitions of the question's terms, what they refer to, and the aptest that cite them."""
    edges = references(graph.shelf, leading)
    referred = (edges.outgoing(provision) for provision in leading)
    citing = {
        unit
        for provision in leading
        for source in edges.incoming(provision, above=True, most=_MOST_CITING)
        for unit in source.walk()
        if unit in scores and unit.article != provision.article
    }
    aptest = sorted(citing - set(leading), key=lambda p: (-scores[p], p.key))[:_CITING_READ]
    found = (
        *_defining(leading, query, graph),
        *(target for targets in referred if len(targets) <= _MOST_REFERRED for target in targets),
        *aptest,
    )
    return [provision for provision in dict.fromkeys(found) if not provision.repealed]


def _defining(leading: Sequence[Provision], query: str, graph: Search) -> Iterator[Provision]:
    """The question has the term's head word: «блокирование» for «блокирование данных»."""
    asked = set(stems(query))
    defined = graph.definitions(provision.key for provision in leading)
    yield from graph.shelf.provisions(
        key for term, key in defined if asked.intersection(stems(term)[:1])
    ).values()
