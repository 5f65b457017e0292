"""Text as words that know their place, their grammar and what they mean."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate

from kg.russian.morphology import lemma, parses, plain
from kg.russian.thesaurus import LONGEST_PHRASE, root, thesaurus

SYNONYM, SAME_ROOT = 1, 2

_TOKEN = re.compile(r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)|\d+(?:[.,/]\d+)*|[^\W\d_]+|\S")
_LOOKALIKES = str.maketrans("aeopcxykmthb", "аеорсхукмтнв")
_MARKS = str.maketrans("ё–—‒−‑«»„“”", 'е-----"""""')
_FUNCTION_PARTS = frozenset({"PREP", "CONJ", "PRCL", "INTJ", "NPRO", "PRED", "NUMR", "COMP"})
_PREDICATIVES = frozenset({"невозможно", "возможно", "необходимо", "достаточно", "неизвестно"})
# Words that say nothing about which rule is meant.
_EMPTY = frozenset(
    lemma(word)
    for word in """быть являться иметь мочь должен обязан нужно право вправе случай настоящий
    указанный соответствующий соответствие также данный статья часть пункт подпункт абзац ст ч п
    течение порядок общему правило обычно уже еще потом тогда здесь там где как когда связь
    делать сделать стать становиться иной другой есть положено отводится равен равняется чем более
    менее максимум минимум позднее ранее только лишь всегда никогда почему угодно момент дата
    допускается допускает подлежит следует требуется обязанность обязательно запрещается запрещено
    запретить разрешено придется пока""".split()  # noqa: SIM905
)


@dataclass(eq=False)
class Word:
    """A word, a number or a punctuation mark."""

    raw: str
    start: int
    # The ledger entry that it stands in; empty in a claim.
    entry: str = ""
    # Lower case, with ё, dashes and quotation marks folded.
    text: str = ""
    lemma: str = ""
    # Grammemes of the likeliest reading, and of each reading that is likely enough.
    tags: frozenset[str] = frozenset()
    readings: tuple[frozenset[str], ...] = field(default=(), repr=False)
    # Two words agree if they share a meaning: a root, a group of synonyms or a party.
    meanings: frozenset[str] = frozenset()
    party: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def is_mark(self) -> bool:
        return not self.text[0].isalnum()

    @property
    def is_content(self) -> bool:
        return bool(self.meanings)

    @property
    def is_finite(self) -> bool:
        return bool(self.tags & {"VERB", "PRTS", "ADJS", "PRED"}) or self.text in _PREDICATIVES

    def may_be(self, *grammemes: str) -> bool:
        return any(reading.issuperset(grammemes) for reading in self.readings)

    def agrees(self, other: "Word") -> bool:
        return not self.meanings.isdisjoint(other.meanings)

    def likeness(self, words: Iterable["Word"]) -> int:
        """To the likest of the words: SAME_ROOT, SYNONYM or 0."""
        agreeing = [word for word in words if self.agrees(word)]
        is_same = any(root(word.lemma) == root(self.lemma) for word in agreeing)
        return SAME_ROOT if is_same else SYNONYM if agreeing else 0

    def among(self, words: Iterable["Word"]) -> bool:
        return any(self.agrees(word) for word in words)


class Phrase:
    """A run of words that patterns can be matched against. It may join a lead-in to its item."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = tuple(words)

    @cached_property
    def _line(self) -> tuple[str, dict[int, int]]:
        starts = accumulate((len(word.text) + 1 for word in self.words), initial=0)
        return " ".join(w.text for w in self.words), {at: i for i, at in enumerate(starts)}

    def find(self, pattern: re.Pattern[str]) -> Iterator[tuple[range, re.Match[str]]]:
        """The places of a `marker`'s matches."""
        line, places = self._line
        for match in pattern.finditer(line):
            yield range(places[match.start()], places[match.end() + 1]), match

    def places(self, pattern: re.Pattern[str]) -> list[range]:
        return [place for place, _ in self.find(pattern)]

    def at(self, places: Iterable[int]) -> list[Word]:
        return [self.words[place] for place in places]

    @cached_property
    def _places(self) -> dict[Word, int]:
        return {word: place for place, word in enumerate(self.words)}

    def place_of(self, word: Word) -> int:
        return self._places[word]

    def text_at(self, place: int) -> str:
        return self.words[place].text if 0 <= place < len(self.words) else ""


def marker(pattern: str) -> re.Pattern[str]:
    """Matches whole words of a Phrase: lower case, marks apart, one space between them."""
    one_line = re.sub(r"\s*\n\s*", "", pattern)
    return re.compile(rf"(?<!\S)(?:{one_line})(?!\S)")


def clean(text: str) -> str:
    """Without what a reader does not see, which could otherwise hide a «не» from the checks."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(c for c in composed if unicodedata.category(c) not in ("Cf", "Mn"))


def read_words(text: str, entry: str = "", offset: int = 0) -> list[Word]:
    words = [read_word(m[0], m.start() + offset, entry) for m in _TOKEN.finditer(text)]
    known = thesaurus()
    for size in range(2, LONGEST_PHRASE + 1):
        for start in range(len(words) - size + 1):
            run = words[start : start + size]
            phrase = tuple(word.lemma for word in run)
            party = known.parties.get(phrase, "")
            if meanings := {party} if party else known.synonyms.get(phrase):
                for word in run:
                    word.party = party or word.party
                    word.meanings |= meanings if word.is_content else frozenset()
    return words


def content(words: Iterable[Word]) -> list[Word]:
    """The words that carry meaning, each once."""
    return list({word.lemma: word for word in words if word.is_content}.values())


def printed(
    words: Sequence[Word], most: int = 24, instead: Mapping[Word, str] | None = None
) -> str:
    """As they were written, less the marks at the ends. `instead` respells some, or drops them."""
    spoken = [place for place, word in enumerate(words) if word.text not in ",;:.-("]
    kept = words[spoken[0] : spoken[-1] + 1] if spoken else []
    text = ""
    for before, word in zip([*kept[:1], *kept], kept[:most], strict=False):
        if spelling := (instead or {}).get(word, word.raw):
            is_joined = before is word or before.end == word.start or word.text in ",;:"
            text += spelling if is_joined else f" {spelling}"
    return text + ("…" if len(kept) > most else "")


def read_word(raw: str, start: int = 0, entry: str = "") -> Word:
    text = "".join(raw.lower().translate(_MARKS).split())
    if re.search("[а-я]", text):
        text = text.translate(_LOOKALIKES)
    if not text.isalpha():
        return Word(raw, start, entry, text, text)
    form, readings, meanings, party = _looked_up(text)
    return Word(raw, start, entry, text, form, readings[0], readings, meanings, party)


@lru_cache(maxsize=50_000)
def _looked_up(text: str) -> tuple[str, tuple[frozenset[str], ...], frozenset[str], str]:
    form, known = lemma(text), thesaurus()
    found = [p for p in parses(text) if form != "данные" or p.normal_form == form]
    readings = tuple(frozenset(p.tag.grammemes) for p in found if p.score >= found[0].score / 50)
    if party := known.parties.get((form,), ""):
        return form, readings, frozenset({party}), party
    is_empty = readings[0] & _FUNCTION_PARTS or readings[0] & {"Apro", "Anum"} or form in _EMPTY
    if is_empty or len(text) < 2:
        return form, readings, frozenset(), ""
    likely = (plain(p.normal_form) for p in found if p.score >= found[0].score / 2)
    roots = {root(form), *map(root, likely)}
    groups = (group for stem in roots for group in known.synonyms.get((stem,), ()))
    return form, readings, frozenset({*roots, *groups}), ""
