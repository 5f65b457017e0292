"""What the reranker reads of a question and of a provision."""

from collections.abc import Sequence

from kg.law.provision import Provision
from retrieval.context import best_sentences
from retrieval.models.reranker import Reranker
from retrieval.ranking.query import Query

_SHORT_CHARS = 900


def reread(
    reranker: Reranker, question: Query, provisions: Sequence[Provision]
) -> dict[Provision, float]:
    """The reranker does not know that «утечка» is a «неправомерная передача», so it is told."""
    texts = [_digest(provision, question.text) for provision in provisions]
    glossed = f"{question.text} ({'; '.join(question.synonyms)})".removesuffix(" ()")
    return dict(zip(provisions, reranker.score(glossed, texts), strict=True))


def _digest(provision: Provision, query: str) -> str:
    """What the reranker reads of a provision: it has room for about 700 characters."""
    lead_in = " ".join(p.text for p in provision.lead_ins[-1:])
    if len(lead_in) > 200:
        lead_in = f"{_start(lead_in, 100)} … {lead_in[-100:].partition(' ')[2]}"
    own = provision.full_text
    if len(provision.text) > 2 * _SHORT_CHARS:
        own = best_sentences(provision.text, query, _SHORT_CHARS // 2, padded=False) or own
    title = provision.article.title and _start(provision.article.title, 120) + "."
    return " ".join(piece for piece in (title, lead_in, own[:_SHORT_CHARS]) if piece)


def _start(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rpartition(" ")[0]
