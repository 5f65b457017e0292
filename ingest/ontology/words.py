"""Words as parts of a noun phrase or a verb chain, with the readings that must agree in one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any

from ingest.ontology import lexicon
from kg.russian import words as russian
from kg.russian.clauses import ITEM_BREAK
from kg.russian.morphology import parses, plain

_TOKEN = re.compile(r'["«][^"«»]*["»]|\d+(?:[.,\-]\d+)*(?:-\w+)?|[^\W\d_]+(?:-[^\W\d_]+)*|\S')
_BRACKETS = re.compile(r"\([^()]*\)")
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_SAME_CASE = {"gen2": "gent", "acc2": "accs", "loc2": "loct"}


class Kind(Enum):
    NOMINAL = auto()
    PRONOUN = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    MODAL = auto()
    FINITE = auto()
    # A short participle or adjective: «установлен», «ничтожна».
    SHORT = auto()
    INFINITIVE = auto()
    GERUND = auto()
    ADVERB = auto()
    NEGATION = auto()
    NUMBER = auto()
    BREAK = auto()
    OTHER = auto()


_KINDS = {
    "NPRO": Kind.PRONOUN,
    "PREP": Kind.PREPOSITION,
    "VERB": Kind.FINITE,
    "PRTS": Kind.SHORT,
    "ADJS": Kind.SHORT,
    "INFN": Kind.INFINITIVE,
    "GRND": Kind.GERUND,
    "ADVB": Kind.ADVERB,
    "COMP": Kind.ADVERB,
    "PRCL": Kind.ADVERB,
    "PRED": Kind.SHORT,
    "NUMR": Kind.NUMBER,
    "NOUN": Kind.NOMINAL,
    "ADJF": Kind.NOMINAL,
    "PRTF": Kind.NOMINAL,
}


@dataclass(frozen=True)
class Reading:
    lemma: str
    case: str
    number: str
    gender: str | None
    animate: bool | None
    parse: Any

    def agrees(self, noun: "Reading") -> bool:
        if (self.case, self.number) != (noun.case, noun.number):
            return False
        # Only the accusative of an adjective tells persons from things.
        if self.animate is not None and self.animate != noun.animate:
            return False
        return self.number == "plur" or noun.gender in (None, self.gender)


@dataclass(frozen=True)
class Word:
    text: str
    kind: Kind
    lemma: str = ""
    parse: Any = None
    nouns: tuple[Reading, ...] = ()
    attributes: tuple[Reading, ...] = ()

    @cached_property
    def token(self) -> russian.Word:
        return russian.read_word(self.text)

    @property
    def is_participle(self) -> bool:
        return any("PRTF" in reading.parse.tag for reading in self.attributes)

    def has(self, grammeme: str) -> bool:
        return self.parse is not None and grammeme in self.parse.tag.grammemes


def read_words(text: str) -> list[Word]:
    """What stands in brackets is an aside, and is left out."""
    text, removed = plain(text), 1
    while removed:
        text, removed = _BRACKETS.subn(" ", text)
    return [_word(token) for token in _TOKEN.findall(text.rstrip(" .;:,"))]


@lru_cache(maxsize=50_000)
def inflected(parse: Any, *grammemes: str | None) -> str:
    form = parse.inflect({grammeme for grammeme in grammemes if grammeme})
    return plain((form or parse).word)


@lru_cache(maxsize=100_000)
def _word(text: str) -> Word:
    if text in ",;:-–—" + ITEM_BREAK:
        return Word("-" if text in "–—" else text, Kind.BREAK)
    if not text[0].isalpha():
        return Word(text, Kind.NUMBER if text[0].isdigit() else Kind.OTHER, text)
    if text in ("не", "ни"):
        return Word(text, Kind.NEGATION, text)
    if text in lexicon.CONJUNCTIONS:
        return Word(text, Kind.CONJUNCTION, text)
    if text in lexicon.COMPOUND_PREPOSITIONS:
        return Word(text, Kind.PREPOSITION, text)
    if text == "обо":
        return Word(text, Kind.PREPOSITION, "о")
    found = parses(text)
    best = _likeliest(found)
    if best.tag.POS is None:
        # An abbreviation or a foreign word stands in any case.
        nouns = tuple(Reading(text, case, "sing", None, False, best) for case in _CASES)
        return Word(text, Kind.NOMINAL, text, best, nouns)
    kind = Kind.MODAL if text in lexicon.MODALS else _KINDS.get(best.tag.POS, Kind.OTHER)
    if kind is Kind.PREPOSITION:
        return Word(text, kind, {"об": "о", "обо": "о", "со": "с", "во": "в"}.get(text, text))
    if kind is not Kind.NOMINAL or text in lexicon.POSSESSIVES:
        return Word(text, kind, plain(best.normal_form), best)
    nouns, attributes = _readings(found, "NOUN"), _readings(found, "ADJF", "PRTF")
    if any("PRTF" in reading.parse.tag for reading in attributes):
        nouns = tuple(noun for noun in nouns if noun.lemma in lexicon.NOUN_PARTICIPLES)
    return Word(text, kind, (nouns or attributes)[0].lemma, best, nouns, attributes)


def _likeliest(found: Sequence[Any]) -> Any:
    """Rules are in the present tense, so «начала» and «стали» are nouns."""
    best = found[0]
    if best.normal_form in ("это", "то"):
        return next((p for p in found if p.tag.POS == "ADJF"), best)
    if best.tag.POS in ("VERB", "ADJS", "GRND", "COMP") and "3per" not in best.tag:
        return next((p for p in found if p.tag.POS in ("NOUN", "ADVB")), best)
    return best


def _readings(found: Sequence[Any], *parts_of_speech: str) -> tuple[Reading, ...]:
    return tuple(
        Reading(
            plain(parse.normal_form),
            _SAME_CASE.get(parse.tag.case, str(parse.tag.case)),
            str(parse.tag.number),
            parse.tag.gender and str(parse.tag.gender),
            "anim" in parse.tag if parse.tag.animacy else None,
            parse,
        )
        for parse in found
        if parse.tag.POS in parts_of_speech
    )
