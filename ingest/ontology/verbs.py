"""Verb chains with their modality and negation: «не вправе требовать», «может быть передан»."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.ontology import lexicon
from ingest.ontology.chunks import PREDICATES, Chunk
from ingest.ontology.words import Kind, Word, inflected
from kg.russian.clauses import ITEM_BREAK


@dataclass(frozen=True)
class Verb:
    words: tuple[Word, ...]
    # The chunks that it spans. A verb that shares an earlier modal starts at its own word.
    start: int
    end: int
    shares_modal: bool = False
    # «в известность» of «поставить в известность».
    idiom: str = ""

    @property
    def main(self) -> Word:
        return self.words[-1]

    @property
    def finite(self) -> Word:
        return next(word for word in self.words if word.kind in PREDICATES)

    @property
    def negated(self) -> bool:
        return any(word.kind is Kind.NEGATION for word in self.words)

    @property
    def number(self) -> str | None:
        return next((number for number in ("sing", "plur") if self.finite.has(number)), None)

    @property
    def passive(self) -> bool:
        return self.main.has("PRTS") or self.main.text.endswith("ся")

    @property
    def is_right(self) -> bool:
        """«имеет право», with no infinitive after it."""
        return self.main.lemma == "право"

    def printed(self, number: str, gender: str | None) -> str:
        """In agreement with the name of its subject, which need not be in the text's number."""
        return " ".join(_agreeing(word, number, gender) for word in self.words)


def verbs_of(chunks: Sequence[Chunk]) -> Iterator[Verb]:
    last: Verb | None = None
    for place, chunk in enumerate(chunks):
        if last and place < last.end:
            continue
        if last and (shared := _shared_modal(last, chunks, place)):
            last = _chain(chunks, place, shared)
        elif chunk.kind in PREDICATES:
            last = _chain(chunks, place, ())
        else:
            continue
        yield last


def _chain(chunks: Sequence[Chunk], start: int, shared: tuple[Word, ...]) -> Verb:
    words = [*shared, *_with_negation(chunks, start)]
    first = start - (len(words) - len(shared) - 1)
    end = start + 1
    following = chunks[end].bare if end < len(chunks) else None
    noun = following.head.words[0] if following and not following.tail else None
    if words[-1].lemma == "иметь" and noun and noun.lemma == "право":
        words.append(noun)
        end += 1
    while (place := _dependent_verb(words[-1], chunks, end)) is not None:
        words += _with_negation(chunks, place)
        end = place + 1
    return Verb(tuple(words), first, end, bool(shared), _idiom(chunks[end:]))


def _idiom(following: Sequence[Chunk]) -> str:
    """It may stand after the object, but a deed or a participle would take it for its own."""
    for chunk in following:
        is_deed = chunk.phrase and any(group.is_deed for group in chunk.phrase.groups)
        is_verb = chunk.is_lone_attribute or chunk.kind in (*PREDICATES, Kind.INFINITIVE)
        if chunk.idiom or is_deed or is_verb or chunk.joins:
            return chunk.idiom
    return ""


def _dependent_verb(word: Word, chunks: Sequence[Chunk], start: int) -> int | None:
    """Where the infinitive after a modal stands, or the participle after «быть»."""
    wanted = Kind.SHORT if word.lemma == "быть" else Kind.INFINITIVE
    reaches_far = word.kind is Kind.MODAL or word.lemma in ("право", "быть", *lexicon.IMPERSONAL)
    for place in range(start, len(chunks)):
        chunk = chunks[place]
        if chunk.kind is wanted:
            return place
        if chunk.kind in (*PREDICATES, Kind.INFINITIVE) or chunk.text == ";":
            return None
        if word.kind is not Kind.MODAL and chunk.bare and chunk.bare.cases & {"ablt", "accs"}:
            return None
        if word.lemma == "право" and chunk.preposition == "на" and place == start:
            return None
        if not reaches_far and chunk.kind not in (Kind.ADVERB, Kind.NEGATION):
            return None
    return None


def _shared_modal(last: Verb, chunks: Sequence[Chunk], place: int) -> tuple[Word, ...]:
    """«не вправе A или B»: the words that B takes from A."""
    chunk = chunks[place]
    if chunk.kind not in (Kind.INFINITIVE, Kind.SHORT):
        return ()
    between = chunks[last.end : place]
    # The verb may as well continue «отказа предоставить» or «который может».
    others = [word for c in between for word in c.aside or [c.word]]
    if any(word.kind in (Kind.INFINITIVE, chunk.kind) for word in others):
        return ()
    passed = (Kind.ADVERB, Kind.NEGATION)
    before = next((c for c in reversed(between) if c.kind not in passed), None)
    if before is None or not (before.joins or before.text == ITEM_BREAK):
        return ()
    if last.main.lemma in lexicon.CAUSATIVES and before.text == ",":
        return ()
    # The items after «должен разъяснять правила:» are the rules, and no further duties of his.
    has_object = any(c.bare and not c.bare.head.has_attribute({"следующий"}) for c in between)
    if before.text == ITEM_BREAK and has_object:
        return ()
    own = next((n for n, word in enumerate(last.words) if n and word.kind is chunk.kind), None)
    if own is None or last.words[own] is last.finite:
        return ()
    shared = last.words[: own - (last.words[own - 1].kind is Kind.NEGATION)]
    # «не вправе A, а B» turns the sense round.
    turns = any(c.text in ("а", "но") for c in between) and not any(
        c.text == "также" for c in between
    )
    return () if turns else shared


def _with_negation(chunks: Sequence[Chunk], place: int) -> list[Word]:
    is_negated = place > 0 and chunks[place - 1].text == "не"
    return [chunk.word for chunk in chunks[place - is_negated : place + 1]]


def _agreeing(word: Word, number: str, gender: str | None) -> str:
    if word.kind not in PREDICATES or word.text == "вправе":
        return word.text
    is_short = word.has("ADJS") or word.has("PRTS")
    return inflected(word.parse, number, gender if is_short and number == "sing" else None)
