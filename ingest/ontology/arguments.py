"""What subjects and objects share: series of phrases, and how far a verb reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ingest.ontology import lexicon
from ingest.ontology.chunks import Chunk
from ingest.ontology.phrases import Phrase
from ingest.ontology.words import Kind
from kg.russian.clauses import ITEM_BREAK

# Each subject pairs with each object, so two long lists would swamp the graph.
_MAX_SERIES = 30
_STOPS = (Kind.INFINITIVE, Kind.NUMBER, Kind.NEGATION)


@dataclass(frozen=True)
class Argument:
    phrase: Phrase
    place: int
    # The text says more of it than its name does.
    narrowed: bool
    # What joins an object to its verb: a preposition or the question of its case.
    link: str = ""
    # A genitive that the phrase could not take in: «по обязательствам [созданных ими лиц]».
    has_lost_tail: bool = False


def series_at(chunks: Sequence[Chunk], first: int, stop: int, case: str) -> list[Argument]:
    """The phrase at a place, and those listed with it in the same case."""
    found: list[Argument] = []
    place = first
    while place < stop and (whole := chunks[place].phrase) and (phrase := whole.read_as(case)):
        if found and not _is_listed(chunks[place], whole, found[-1].phrase, chunks[first]):
            break
        after = place + 1
        points = any(group.has_attribute(lexicon.POINTERS) for group in whole.groups)
        narrowed = points or (after < stop and chunks[after].narrows)
        lost = after < stop and chunks[after].is_lone_attribute
        is_genitive = lost and any(r.case == "gent" for r in chunks[after].word.attributes)
        found.append(
            Argument(phrase, place, narrowed, has_lost_tail=is_genitive and not phrase.acts)
        )
        place = after
        while place < stop and chunks[place].joins:
            place += 1
        # «…, а ценности передаются банку» opens another clause.
        joints = {chunk.text for chunk in chunks[after:place]}
        if place == after or (joints & {"а", "но"} and not joints & {"также", "равно"}):
            break
    return _with_shared_tails(found[:_MAX_SERIES])


def reach_of(chunks: Sequence[Chunk], start: int, stop: int) -> list[int]:
    """The places after a verb that are surely still its own."""
    places = []
    for place in range(start, stop):
        chunk = chunks[place]
        before = next((c for c in reversed(chunks[start:place]) if not c.aside), None)
        if chunk.aside or (chunk.text == "," and chunks[place - 1].aside):
            if before and before.bare and "datv" not in before.bare.cases:
                break
        elif chunk.text == ITEM_BREAK:
            if not _awaits_items(chunks[start:place]):
                break
        elif chunk.joins and chunk.text != "также":
            if not (place + 1 < stop and chunks[place + 1].preposition and chunk.text != ","):
                break
        elif chunk.kind in _STOPS or chunk.text in ("-", ":") or (not before and _is_it(chunk)):
            break
        places.append(place)
    return places


def _is_listed(chunk: Chunk, phrase: Phrase, previous: Phrase, first: Chunk) -> bool:
    if chunk.preposition not in ("", first.preposition):
        return False
    # After «орган власти», «и организации» may be one more genitive.
    tail_cases = {"gent"}.union(*(group.cases for link, group in previous.tail if link))
    return not (previous.tail and phrase.cases & tail_cases)


def _with_shared_tails(series: list[Argument]) -> list[Argument]:
    """In «заключение и расторжение договора» the contract belongs to both."""
    for place in reversed(range(len(series) - 1)):
        phrase, following = series[place].phrase, series[place + 1].phrase
        is_bare = len(phrase.head.words) == 1 and not phrase.tail
        if not (is_bare and following.tail and phrase.head.is_open):
            continue
        # Not so in «форма, требования к размещению» or «наименование и место нахождения».
        link, first = following.tail[0]
        is_term = following.head.lemma in ("место", "время") or first.lemma in lexicon.DEEDS
        if following.head.is_open and not link and not is_term:
            series[place] = replace(series[place], phrase=replace(phrase, tail=following.tail))
        else:
            series[place] = replace(series[place], has_lost_tail=True)
    # What follows the last of a series may restrict them all.
    return [replace(each, narrowed=each.narrowed or series[-1].narrowed) for each in series]


def _is_it(chunk: Chunk) -> bool:
    """A pronoun that is the object already."""
    return chunk.text in (*lexicon.POSSESSIVES, "себя", "это")


def _awaits_items(rest: Sequence[Chunk]) -> bool:
    """Whether items continue the verb itself, given the words between it and the colon."""
    if rest and rest[-1].aside and rest[-1].aside[-1].text in ("исключением", "кроме"):
        return False
    last = next((chunk for chunk in reversed(rest) if not chunk.aside and not chunk.joins), None)
    if last is None or last.phrase is None:
        return True
    if last.preposition:
        return last.phrase.head.lemma not in lexicon.LISTING_NOUNS
    return "datv" in last.phrase.cases or last.phrase.head.has_attribute({"следующий"})
