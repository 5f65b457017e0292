"""Noun phrases, and the one name that all the inflections of a phrase share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ingest.ontology import lexicon
from ingest.ontology.words import Kind, Reading, Word, inflected, read_words

MAX_NAME_WORDS = 10
_MAX_GROUP_WORDS = 20
# Stands in a name for «настоящий Кодекс», which is another thing in each act.
THIS_ACT = "\0"

_INSIDE_GROUP = lexicon.POSSESSIVES | lexicon.DEGREES


@dataclass(frozen=True)
class Group:
    """A noun with the attributes that agree with it."""

    words: tuple[Word, ...]
    readings: tuple[Reading, ...]

    @property
    def cases(self) -> set[str]:
        return {reading.case for reading in self.readings}

    @property
    def lemma(self) -> str:
        return self.readings[0].lemma

    @property
    def acts(self) -> bool:
        return bool(self.readings[0].animate) or self.lemma in lexicon.BODIES

    @property
    def is_deed(self) -> bool:
        if self.lemma in lexicon.SHORT_DEEDS:
            return True
        return self.lemma.endswith(lexicon.DEED_ENDINGS) and self.lemma not in lexicon.THINGS

    @property
    def is_open(self) -> bool:
        """It needs a complement to name anything: «порядок», «выдача»."""
        return not self.acts and (self.is_deed or self.lemma in lexicon.VAGUE)

    @property
    def is_this_act(self) -> bool:
        return self.has_attribute({"настоящий"}) and self.lemma in lexicon.ACT_WORDS

    @property
    def points_into_text(self) -> bool:
        return self.has_attribute({"настоящий"}) and not self.is_this_act

    @property
    def form(self) -> tuple[str, str | None]:
        """The number and gender of its name."""
        noun = self.readings[0]
        keeps_number = noun.lemma in lexicon.KEEPS_NUMBER or "Pltm" in noun.parse.tag
        return ("plur", None) if keeps_number and noun.number == "plur" else ("sing", noun.gender)

    def has_attribute(self, lemmas: frozenset[str] | set[str]) -> bool:
        return any(_is_one_of(word, lemmas) for word in self.words[:-1])

    def as_written(self) -> list[str]:
        if self.is_this_act:
            return [THIS_ACT]
        kept = self._attributes_but(lexicon.DETERMINERS - lexicon.CONTRASTS)
        return [word.text for word in (*kept, self.words[-1])]

    def nominative(self) -> list[str]:
        if self.is_this_act:
            return [THIS_ACT]
        noun = self.readings[0]
        number, gender = self.form
        spelt = []
        for word in self._attributes_but(lexicon.DETERMINERS):
            reading = next((r for r in word.attributes if r.agrees(noun)), None)
            spelt.append(inflected(reading.parse, "nomn", number, gender) if reading else word.text)
        return [*spelt, inflected(noun.parse, "nomn", number)]

    def _attributes_but(self, lemmas: frozenset[str]) -> list[Word]:
        kept = [
            word
            for word in self.words[:-1]
            if word.text not in lexicon.POSSESSIVES and not _is_one_of(word, lemmas)
        ]
        while kept and kept[-1].kind is Kind.CONJUNCTION:
            kept.pop()
        while kept and kept[0].kind is Kind.CONJUNCTION:
            kept.pop(0)
        return kept


@dataclass(frozen=True)
class Phrase:
    """A group, and the genitives and complements that follow it."""

    head: Group
    # Each with the preposition or conjunction before it, if there is one.
    tail: tuple[tuple[str, Group], ...]
    start: int
    end: int

    @property
    def cases(self) -> set[str]:
        return self.head.cases

    @property
    def acts(self) -> bool:
        return self.head.acts

    @property
    def groups(self) -> list[Group]:
        return [self.head, *(group for _, group in self.tail)]

    @property
    def is_addressee(self) -> bool:
        return self.acts and "datv" in self.cases and self.cases <= {"datv", "loct"}

    @property
    def head_only(self) -> "Phrase":
        return Phrase(self.head, (), self.start, self.start + len(self.head.words))

    def read_as(self, case: str, number: str | None = None) -> "Phrase | None":
        fitting = [r for r in self.head.readings if r.case == case and number in (None, r.number)]
        return replace(self, head=Group(self.head.words, tuple(fitting))) if fitting else None

    @cached_property
    def name(self) -> str:
        """Empty where the phrase names nothing outside its sentence, or is too long for a name."""
        groups = self.groups
        if any(group.points_into_text or group.lemma in lexicon.TEXT_UNITS for group in groups):
            return ""
        spelt = self.head.nominative()
        for link, group in self.tail:
            spelt += [link, *group.as_written()] if link else group.as_written()
        is_vague = len(spelt) == 1 and self.head.lemma in lexicon.VAGUE
        is_cut = groups[-1].lemma in lexicon.DEEDS
        return "" if is_vague or is_cut or len(spelt) > MAX_NAME_WORDS else " ".join(spelt)


def group_at(words: Sequence[Word], start: int) -> Group | None:
    """The longest run of attributes and a noun that agree."""
    found = None
    attributes: list[Word] = []
    for place in range(start, min(start + _MAX_GROUP_WORDS, len(words))):
        word = words[place]
        readings = word.nouns
        for attribute in attributes:
            readings = tuple(n for n in readings if any(r.agrees(n) for r in attribute.attributes))
        is_noun = word.lemma == "данные" or not _is_one_of(word, lexicon.DETERMINERS)
        if readings and is_noun and not (attributes and _joins(words[place - 1])):
            found = Group(tuple(words[start : place + 1]), readings)
        if found and attributes and word.lemma == "данные":
            # «персональных данных граждан» is not «данных граждан».
            break
        if word.attributes:
            attributes.append(word)
        elif word.text not in _INSIDE_GROUP and not (attributes and _joins(word)):
            break
    return found


def phrase_at(words: Sequence[Word], start: int) -> Phrase | None:
    head = group_at(words, start)
    if head is None:
        return None
    tail: list[tuple[str, Group]] = []
    end = start + len(head.words)
    while end < len(words) and (more := _continuation(words, end, head, tail)):
        tail.append(more)
        end += bool(more[0]) + len(more[1].words)
    return Phrase(head, tuple(tail), start, end)


def entity_name(text: str) -> str:
    """The name of a term in any case: «АРЕНДАТОРУ» is «арендатор»."""
    words = read_words(text)
    head = group_at(words, 0)
    if head is None:
        return " ".join(word.text for word in words)
    phrase = Phrase(head, (), 0, len(head.words))
    named = (phrase.read_as("nomn") or phrase).head.nominative()
    return " ".join([*named, *(word.text for word in words[phrase.end :])]).replace(" ,", ",")


def _continuation(
    words: Sequence[Word], place: int, head: Group, tail: Sequence[tuple[str, Group]]
) -> tuple[str, Group] | None:
    word, last = words[place], tail[-1][1] if tail else head
    if word.kind is Kind.PREPOSITION:
        group = group_at(words, place + 1)
        # «право работников на отдых» reaches over its owner.
        governor = head if last.acts and len(tail) == 1 else last
        is_governed = any(
            word.lemma in lexicon.NOUN_PREPOSITIONS.get(g.lemma, ()) for g in (last, governor)
        )
        is_adverbial = group and word.lemma != "о" and group.lemma in lexicon.ADVERBIAL_NOUNS
        return (word.text, group) if group and is_governed and not is_adverbial else None
    if _joins(word):
        # «защита прав и свобод», but not «представитель работников и работодатель».
        group = group_at(words, place + 1)
        if not (tail and group and group.cases & last.cases):
            return None
        # «орган опеки и попечительства»: a second head would be in the plural.
        as_head = {r.number for r in group.readings if r.case in head.cases}
        is_pair = len(group.words) == len(last.words) == 1 and not (group.acts or last.acts)
        is_unlike = is_pair and head.acts and as_head == {"plur"} and "gent" not in head.cases
        return (word.text, group) if not as_head or is_unlike else None
    group = group_at(words, place)
    if group is None or last.is_this_act:
        return None
    if "gent" in group.cases:
        return "", group
    is_governed = any(lexicon.NOUN_CASES.get(last.lemma) == case for case in group.cases)
    return ("", group) if is_governed else None


def _joins(word: Word) -> bool:
    return word.text in ("и", "или", "либо")


def _is_one_of(word: Word, lemmas: frozenset[str] | set[str]) -> bool:
    return any(reading.lemma in lemmas for reading in word.attributes)
