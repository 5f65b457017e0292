"""The main clause as noun phrases and single words. Any other clause is one chunk, an aside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.ontology import lexicon
from ingest.ontology.phrases import Phrase, phrase_at
from ingest.ontology.words import Kind, Word
from kg.russian.clauses import ITEM_BREAK, ClauseKind, find_segments
from kg.russian.words import Phrase as Sentence

PREDICATES = (Kind.MODAL, Kind.FINITE, Kind.SHORT)


@dataclass(frozen=True)
class Chunk:
    """A noun phrase with its preposition, or any other single word, or a whole aside."""

    word: Word
    phrase: Phrase | None = None
    preposition: str = ""
    aside: Sequence[Word] = ()
    idiom: str = ""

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
        if self.idiom:
            return False
        if self.preposition:
            return not (self.phrase and self.phrase.head.lemma in lexicon.ADVERBIAL_NOUNS)
        return self.kind in (Kind.NOMINAL, Kind.PRONOUN) or self.text == "-"


def main_clause(words: Sequence[Word]) -> list[Chunk]:
    chunks: list[Chunk] = []
    end = 0
    for segment in find_segments(Sentence([word.token for word in words])):
        own = [words[place] for place in segment.places]
        marks = words[end : segment.places[0]]
        mark = max(reversed(marks), key=lambda word: word.text == ITEM_BREAK, default=None)
        end = segment.places[-1] + 1
        is_main = segment.clause.kind is ClauseKind.MAIN
        if chunks and mark and (is_main or mark.text in (ITEM_BREAK, ";")):
            chunks.append(Chunk(mark))
        chunks += _chunks(own) if is_main else [Chunk(own[0], aside=own)]
    return chunks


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
    idiom = " ".join(word.text for word in segment[start : start + 2])
    if idiom in lexicon.IDIOMS:
        # «до сведения потребителя» has its addressee in the genitive.
        told = phrase_at(segment, start + 2) if idiom == "до сведения" else None
        end = told.end if told and "gent" in told.cases else start + 2
        return Chunk(preposition, None, preposition.lemma, idiom=idiom), end
    place = start + 1
    while place < len(segment) and segment[place].kind is Kind.NUMBER:
        place += 1
    phrase = phrase_at(segment, place)
    if phrase is None:
        # A participle is left to stand by itself, since the nouns after it are its own.
        following = segment[place] if place < len(segment) else preposition
        is_pronoun = following.kind in (Kind.PRONOUN, Kind.NOMINAL) and not following.is_participle
        return Chunk(preposition, None, preposition.lemma), place + is_pronoun
    if _ends_at_head(segment, start, phrase):
        phrase = phrase.head_only
    end = phrase.end
    # «в течение трех рабочих дней» is one phrase.
    while end < len(segment) and segment[end].kind is Kind.NUMBER:
        counted = phrase_at(segment, end + 1)
        end = counted.end if counted else end + 1
    return Chunk(preposition, phrase if place == start + 1 else None, preposition.lemma), end
