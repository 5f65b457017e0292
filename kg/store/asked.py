"""The shelf for a question that names an edition."""

from dataclasses import replace

from kg.citations.editions import swapped
from kg.citations.finding import scan
from kg.citations.stated_editions import adjoining, is_of_a_document, stated_editions
from kg.errors import BadInputError
from kg.law.act import Edition
from kg.store.library import StoredShelf

_MOST_EDITIONS = 20


def as_asked(shelf: StoredShelf, question: str) -> StoredShelf:
    """An edition is of the act named nearest to it. Raises EditionNotLoadedError."""
    statements = list(stated_editions(question))
    if not statements:
        return shelf
    if len(statements) > _MOST_EDITIONS:
        raise BadInputError(f"В вопросе названо больше {_MOST_EDITIONS} редакций: разделите его.")
    found, loaded = scan(question), shelf.library.editions()
    known = [*shelf.editions, *shelf.withheld, *shelf.too_late]
    named = {(act.start, act.end): act for act in found.acts if act.definite or act.among(known)}
    for citation in found.citations:
        if citation.act:
            head = citation.addresses[0].steps[0]
            act = citation.act.holding(head.number, head.last, head.level)
            named[citation.start, citation.end] = act
    spans, editions = sorted(named), list(shelf.editions)
    chosen: dict[str, list[Edition]] = {}
    for stated in statements:
        place = adjoining(stated, spans, question)
        if place is None and is_of_a_document(stated, question):
            continue
        if place is not None:
            acts = named[spans[place]].among(known)
        elif spans:
            nearest = min(spans, key=lambda s: max(s[0] - stated.end, stated.start - s[1]))
            acts = named[nearest].among(known)
        else:
            acts = known if len({edition.act.name for edition in known}) == 1 else []
        if acts:
            editions = swapped(editions, stated, acts, loaded, shelf.as_of)
            own = [edition for edition in editions if edition.act.id == acts[0].act.id]
            if chosen.setdefault(acts[0].act.id, own) != own:
                raise BadInputError(
                    f"В вопросе названы разные редакции {acts[0].act.name}: спросите о каждой "
                    "отдельно или сравните редакции."
                )
    opened = {edition.act.id for edition in editions}
    return replace(
        shelf,
        editions=editions,
        asked=[edition for edition in editions if edition not in shelf.editions],
        too_late=[edition for edition in shelf.too_late if edition.act.id not in opened],
        withheld=[edition for edition in shelf.withheld if edition.act.id not in opened],
    )
