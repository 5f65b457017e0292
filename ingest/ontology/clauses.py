"""The main clause of a sentence, with its subordinate clauses and asides set apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.ontology import lexicon
from ingest.ontology.phrases import Phrase, group_at, phrase_at
from ingest.ontology.words import ITEM_BREAK, Kind, Word

PREDICATES = (Kind.MODAL, Kind.FINITE, Kind.SHORT)


@dataclass(frozen=True)
class Chunk:
    """A noun phrase with its preposition, or any other single word, or a whole aside."""

    word: Word
    phrase: Phrase | None = None
    preposition: str = ""
    aside: Sequence[Word] = ()

    @property
    def bare(self) -> Phrase | None:
        return None if self.preposition else self.phrase

    @property
    def kind(self) -> Kind:
        return Kind.OTHER if self.aside or self.preposition else self.word.kind

    @property
    def text(self) -> str:
        return "" if self.aside or self.phrase or self.preposition else self.word.text

    @property
    def joins(self) -> bool:
        return self.kind is Kind.CONJUNCTION or self.text in (",", ";")

    @property
    def is_lone_attribute(self) -> bool:
        """An adjective or a participle that is parted from its noun."""
        return bool(self.text and self.word.attributes)

    @property
    def narrows(self) -> bool:
        """Whether it may restrict the noun before it."""
        if self.aside:
            return not _opens_with(self.aside, lexicon.WIDENERS)
        if self.preposition:
            return not (self.phrase and self.phrase.head.lemma in lexicon.ADVERBIAL_NOUNS)
        return self.kind in (Kind.NOMINAL, Kind.PRONOUN) or self.text == "-"


def main_clause(words: Sequence[Word]) -> list[Chunk]:
    chunks: list[Chunk] = []
    # Subordinate clauses that have begun and not yet come to their verb.
    waiting = 0
    for opener, segment in _segments(words):
        is_first = not chunks or opener.text == ITEM_BREAK
        opens = _subordinate_start(segment)
        if opens and not waiting:
            # «… работодатель обязан в случае если …», with the comma left out.
            chunks += [Chunk(opener), *_chunks(segment[:opens])]
            segment = segment[opens:]
        is_inside = waiting > 0 or opens is not None
        waiting += opens is not None
        if waiting and any(word.kind in PREDICATES for word in segment):
            waiting -= 1
        if is_inside or _is_aside(segment, is_first) or _continues_clause(chunks, segment):
            chunks += [Chunk(opener)] if opener.text in (ITEM_BREAK, ";") else []
            chunks.append(Chunk(segment[0], aside=segment))
        else:
            chunks += [Chunk(opener)] if chunks else []
            chunks += _chunks(segment)
    return chunks


def _segments(words: Sequence[Word]) -> Iterator[tuple[Word, list[Word]]]:
    """Runs of words between punctuation, each with the mark before it."""
    opener, segment = Word("", Kind.BREAK), list[Word]()
    for word in words:
        if word.kind is not Kind.BREAK:
            segment.append(word)
            continue
        if segment:
            yield opener, segment
        if segment or opener.text != ITEM_BREAK:
            opener, segment = word, []
    if segment:
        yield opener, segment


def _subordinate_start(segment: Sequence[Word]) -> int | None:
    if any(word.lemma in ("который", "какой", "чей") for word in segment):
        return 0
    for place, word in enumerate(segment):
        if word.text in ("если", "когда"):
            return place if any(w.kind in PREDICATES for w in segment[:place]) else 0
    first = next((word for word in segment if word.kind not in _LEADING), segment[0])
    has_verb = any(word.kind in PREDICATES for word in segment)
    is_comparison = first.text in ("чем", "как", "чтобы") and not has_verb
    return 0 if first.text in lexicon.SUBORDINATORS and not is_comparison else None


_LEADING = (Kind.CONJUNCTION, Kind.PREPOSITION)


def _continues_clause(chunks: Sequence[Chunk], segment: Sequence[Word]) -> bool:
    """«лицо, которое руководит, а также выполняет …»: the main verb is still to come."""
    if not chunks or not any(word.kind in PREDICATES for word in chunks[-1].aside):
        return False
    is_joined = segment[0].kind is Kind.CONJUNCTION or _opens_with(segment, lexicon.WIDENERS)
    has_verb = any(word.kind in PREDICATES for word in segment)
    return is_joined and has_verb and not any(chunk.kind in PREDICATES for chunk in chunks)


def _is_aside(segment: Sequence[Word], is_first: bool) -> bool:
    if any(word.kind in PREDICATES for word in segment):
        return False
    if _opens_with(segment, lexicon.ASIDE_OPENERS):
        return True
    skipped = (Kind.NEGATION, Kind.ADVERB, Kind.CONJUNCTION)
    place = next((n for n, word in enumerate(segment) if word.kind not in skipped), 0)
    word = segment[place]
    if word.kind is Kind.GERUND:
        return True
    if is_first or not word.attributes:
        return False
    group = group_at(segment, place)
    is_participle = any("PRTF" in reading.parse.tag for reading in word.attributes)
    if group is None or len(group.words) == 1:
        return group is None or group.lemma not in lexicon.NOUN_PARTICIPLES
    return is_participle and group.lemma != "орган"


def _opens_with(segment: Sequence[Word], openings: tuple[str, ...]) -> bool:
    text = " ".join(word.text for word in segment[:3]) + " "
    return any(text.startswith(opening + " ") for opening in openings)


def _chunks(segment: Sequence[Word]) -> Iterator[Chunk]:
    place = 0
    last: Chunk | None = None
    while place < len(segment):
        word = segment[place]
        if word.kind is Kind.PREPOSITION:
            last, place = _prepositional(segment, place)
            yield last
        elif phrase := phrase_at(segment, place):
            if _tail_is_object(segment, phrase):
                phrase = phrase.head_only
            # «за нарушение или неисполнение»: the preposition governs both.
            is_joined = place > 0 and segment[place - 1].kind is Kind.CONJUNCTION
            shares = is_joined and last and last.phrase and _same_case(last.phrase, phrase)
            last = Chunk(word, phrase, last.preposition if last and shares else "")
            place = phrase.end
            yield last
        else:
            last = last if word.kind is Kind.CONJUNCTION else None
            place += 1
            yield Chunk(word)


def _tail_is_object(segment: Sequence[Word], phrase: Phrase) -> bool:
    """«имеет право на отдых», «предоставлять работодателю справки»."""
    if not phrase.tail or not phrase.start:
        return False
    verb, (link, group) = segment[phrase.start - 1], phrase.tail[0]
    if verb.lemma == "иметь" and phrase.head.words[0].lemma == "право":
        return link == "на"
    is_addressee = verb.has("tran") and phrase.is_addressee
    return is_addressee and not link and "accs" in group.cases and not group.acts


def _same_case(first: Phrase, second: Phrase) -> bool:
    cases = first.cases.union(*(group.cases for _, group in first.tail))
    return bool((cases - {"nomn"}) & second.cases)


def _ends_at_head(segment: Sequence[Word], start: int, phrase: Phrase) -> bool:
    """In «требовать от должника (в судебном порядке) возмещения» the genitive is the verb's."""
    if phrase.head.lemma in ("порядок", "форма") and segment[start].lemma == "в":
        return len(phrase.head.words) > 1
    demands = any(word.lemma in lexicon.GENITIVE_VERBS for word in segment[:start])
    is_deed = bool(phrase.tail) and phrase.tail[0][1].lemma.endswith(lexicon.DEED_ENDINGS)
    return demands and phrase.acts and is_deed


def _prepositional(segment: Sequence[Word], start: int) -> tuple[Chunk, int]:
    preposition = segment[start]
    place = start + 1
    while place < len(segment) and segment[place].kind is Kind.NUMBER:
        place += 1
    phrase = phrase_at(segment, place)
    if phrase is None:
        is_pronoun = place < len(segment) and segment[place].kind in (Kind.PRONOUN, Kind.NOMINAL)
        return Chunk(preposition, None, preposition.lemma), place + is_pronoun
    if _ends_at_head(segment, start, phrase):
        phrase = phrase.head_only
    end = phrase.end
    # «в течение трех рабочих дней» is one phrase.
    while end < len(segment) and segment[end].kind is Kind.NUMBER:
        counted = phrase_at(segment, end + 1)
        end = counted.end if counted else end + 1
    return Chunk(preposition, phrase if place == start + 1 else None, preposition.lemma), end
