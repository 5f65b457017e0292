"""The law's own words around what was found, with no deadline or exception left out."""

from collections.abc import Iterable, Sequence
from datetime import date

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from kg.store.references import references
from retrieval.context import Passage, pack
from steering.claims.verifier import Verifier
from steering.consultation.abstaining import NOT_COVERED
from steering.consultation.companions import exceptions_to, forbids, rules_behind
from steering.consultation.explaining import with_statute
from steering.consultation.findings import Findings, presented
from steering.consultation.inquiry import Inquiry
from steering.opinion.lapsed import apart
from steering.runs.records.claims import ClaimType, DraftClaim
from steering.runs.records.ledger import Entry, Ledger

# The best hit's article is quoted whole up to this length: its rule, and the exceptions.
_WHOLE_ARTICLE_CHARS = 1500
# A list up to this long is quoted whole when one of its items is found.
_WHOLE_LIST_CHARS = 2500
# What was itself found is quoted whole up to this length.
_WHOLE_HIT_CHARS = 12_000


def quote(inquiry: Inquiry, verifier: Verifier, ledger: Ledger, shelf: StoredShelf) -> Findings:
    """The whole answer where there is no model, and what a model's answer falls back on."""
    ranked = [hit.provision for hit in inquiry.found.ranked]
    passages = quoted_in_answer(
        with_statute(inquiry.closest, ranked, shelf),
        inquiry.found.query,
        shelf,
        is_answer=inquiry.is_sure,
    )
    claims = verifier.verify(quotations_of(map(ledger.add_passage, passages)), ledger)
    if not claims:
        return Findings(abstention=NOT_COVERED)
    return presented(claims, ledger, shelf, direct=inquiry.is_answered_by(claims[0], ledger))


def quote_whole(provisions: Sequence[Provision], verifier: Verifier, ledger: Ledger) -> Findings:
    entries = [ledger.add_passage(Passage(provision)) for provision in provisions]
    return Findings(verifier.verify(quotations_of(entries), ledger))


def quotations_of(entries: Iterable[Entry]) -> list[DraftClaim]:
    texts = {entry.label: entry.text for entry in entries}
    return [
        DraftClaim(type=ClaimType.QUOTE, text=text, sources=(label,))
        for label, text in texts.items()
    ]


def quoted_in_answer(
    closest: Sequence[Provision], query: str, shelf: StoredShelf, *, is_answer: bool = False
) -> list[Passage]:
    """The first provision with its exceptions, or its whole article if short; then the others.

    None comes without its rule: an exception alone can say the opposite of the law. Unless the
    first `is_answer`, a ban even stands before it.
    """

    def is_law(provision: Provision) -> bool:
        return not (provision.repealed or provision.lapse(shelf.as_of))

    targets = references(shelf, {provision.article for provision in closest}).outgoing
    wanted: list[Provision] = []
    for place, provision in enumerate(closest):
        if place and is_answer and not is_law(provision):
            continue
        rules = rules_behind(provision, targets)
        bans = [] if is_answer and not place else list(filter(forbids, rules))
        wanted += [*bans, provision, *rules]
        if not place:
            is_short = len(provision.article.full_text) <= _WHOLE_ARTICLE_CHARS
            wanted += filter(is_law, provision.article.children if is_short else ())
            wanted += exceptions_to(provision, targets)
    return passages_for(dict.fromkeys(wanted), query, shelf.as_of)


def passages_for(hits: Iterable[Provision], query: str, day: date | None) -> list[Passage]:
    """In the order of the hits. Those of one list share a passage."""
    found: dict[Provision, list[Provision]] = {}
    for hit in hits:
        found.setdefault(_unit_of(hit), []).append(hit)
    merged: dict[Provision, list[Provision]] = {}
    for unit, inside in found.items():
        outermost = next(p for p in (*unit.ancestors, unit) if p in found)
        merged.setdefault(outermost, []).extend(inside)
    return [
        passage
        for unit, inside in merged.items()
        for widened in _quote(unit, inside, query)
        for passage in apart(widened, inside, day)
    ]


def _unit_of(hit: Provision) -> Provision:
    """The whole statement that the hit is a piece of."""
    if hit.lead_ins:
        unit = next(p for p in hit.ancestors if p in hit.lead_ins or p is hit.parent)
    else:
        unit = hit
    parent = unit.parent
    # A later абзац qualifies its point; one that ends in a colon has its items beside it.
    is_later_paragraph = parent and parent.text and len(parent.full_text) <= _WHOLE_LIST_CHARS
    opens_list = unit.text.endswith(":") and not unit.children
    return parent if parent and (is_later_paragraph or opens_list) else unit


def _quote(unit: Provision, hits: list[Provision], query: str) -> Iterable[Passage]:
    if len(unit.full_text) <= _WHOLE_LIST_CHARS:
        return [Passage(unit)]
    wanted = {p for hit in hits for p in _needed_with(hit)}
    passage = Passage(unit, frozenset(p for p in unit.walk() if p not in wanted))
    if wanted <= {*hits[0].ancestors, *Passage(hits[0]).provisions, *hits[0].walk()}:
        # The same words, under the item's own citation.
        passage = Passage(hits[0])
    if len(passage.text) <= _WHOLE_HIT_CHARS:
        return [passage]
    return pack(hits, _WHOLE_HIT_CHARS, query).passages


def _needed_with(hit: Provision) -> list[Provision]:
    """Its lead-ins and items, and the words that close each list that it stands in."""
    needed = [*hit.ancestors, *hit.lead_ins, *hit.walk()]
    if hit.text.endswith(":") and not hit.children:
        needed += [p for sibling in _later(hit) if hit in sibling.lead_ins for p in sibling.walk()]
    for item in (*hit.ancestors, hit):
        if item.lead_ins and not item.positional:
            needed += [p for sibling in _later(item) if sibling.positional for p in sibling.walk()]
    return needed


def _later(provision: Provision) -> list[Provision]:
    siblings = provision.parent.children if provision.parent else [provision]
    return siblings[siblings.index(provision) + 1 :]
