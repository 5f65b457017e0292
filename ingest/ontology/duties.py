"""The register of duties: each main clause in which someone must, may or does something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise, takewhile
from textwrap import shorten

import yaml

from ingest.ontology.reading import in_force, whole_sentences
from ingest.ontology.terms import aliases_in
from kg.law.duty import Duty, Modality
from kg.law.provision import Provision
from kg.russian.clauses import ITEM_BREAK, ClauseKind, find_clauses, find_segments
from kg.russian.cues import has_any
from kg.russian.morphology import parses
from kg.russian.quantities import find_quantities
from kg.russian.words import Phrase, Word, marker, read_words

_MODALS = {
    Modality.NEED_NOT: marker(r"не обязан[аоы]?|вправе не"),
    Modality.MUST_NOT: marker(
        r"""не (?:вправе|имее?ю?т права|может|могут|долж(?:ен|н[аоы])|допуска[ею]тся)|
        (?:обязан[аоы]?) не(?! позднее| реже| менее)|запреща[ею]тся"""
    ),
    Modality.MUST: marker(r"обязан[аоы]?|обязу[ею]тся|долж(?:ен|н[аоы])"),
    Modality.MAY: marker(r"вправе|име[ею]т (?:также |\w+ое )?право|может|могут"),
}
_OF_EVERYONE = ("допускается", "допускаются", "запрещается", "запрещаются")
_ACTORS = frozenset(
    """орган лицо организация правительство банк суд оператор провайдер учреждение комиссия служба
    инспекция сторона общество товарищество кооператив фонд объединение союз собрание
    совет правление""".split()  # noqa: SIM905
)
# Alone these name nobody, so the words that describe them are part of the name.
_DESCRIBED = frozenset({"орган", "лицо", "организация"})
_STATES = frozenset("являться иметь обладать нести находиться состоять считаться".split())  # noqa: SIM905
_LIMITS = (ClauseKind.CONDITION, ClauseKind.CONSENT, ClauseKind.EXCEPTION)
_BEFORE_A_DEADLINE = re.compile(r"течение|позднее|позже|срок|реже|истечени|немедл|незамедл")
_SINCE = re.compile(r" (?:срок )?(?:со? (?:дня|даты|момента)|после|до)(?: [\w-]+){1,4}")
_LONGEST_SENTENCE, _LONGEST_FIELD = 4000, 700


def duties_of(articles: Sequence[Provision]) -> list[Duty]:
    return [
        duty
        for provision in in_force(articles)
        for text in whole_sentences(provision)
        for duty in _Sentence(text[:_LONGEST_SENTENCE]).duties(provision.key)
    ]


@dataclass(frozen=True)
class _Predicate:
    place: range
    modality: Modality


class _Sentence(Phrase):
    """An item's sentence begins in its lead-ins."""

    def __init__(self, text: str) -> None:
        super().__init__(read_words(text))
        self._text = text
        breaks = [at for at, word in enumerate(self.words) if word.text == ITEM_BREAK]
        self._own = breaks[-1] + 1 if breaks else 0

    @cached_property
    def _main(self) -> set[int]:
        main = (
            segment
            for segment in find_segments(self)
            # An item does not continue a clause that its lead-in ends in.
            if segment.clause.kind is ClauseKind.MAIN
            or (self._own in segment.places and 0 < segment.clause.places[0] < self._own)
        )
        return {place for segment in main for place in segment.places}

    def duties(self, key: str) -> Iterator[Duty]:
        predicates, start, subject = self._predicates(), 0, None
        end = _Predicate(range(len(self.words), 0), Modality.DOES)
        for said, following in pairwise([*predicates, end]):
            subject = self._subject(start, said.place.start, subject)
            action, start = range(said.place.stop, following.place.start), said.place.stop
            is_general = self.text_at(said.place.stop - 1) in _OF_EVERYONE
            if not ((is_general or subject is not None) and self._is_own(said, action)):
                continue
            if is_general or said.modality is Modality.DOES:
                action = range(0 if is_general else said.place.start, action.stop)
            if is_general or subject is None:
                party = who = ""
            elif self._is_passive(action):
                continue
            else:
                party, who = self._party(subject, said.place.start)
            yield Duty(key, party, who, said.modality, self._action(action), *self._terms)

    def _predicates(self) -> list[_Predicate]:
        found: dict[int, _Predicate] = {}
        for modality, pattern in _MODALS.items():
            for place in self.places(pattern):
                if place.start in self._main and not any(at in found for at in place):
                    found |= dict.fromkeys(place, _Predicate(place, modality))
        verbs = (at for at in sorted(self._main) if _is_deed(self.words[at]) and at not in found)
        first = next((at for at in verbs if self.text_at(at - 1) != "не"), None)
        if first is not None and not any(at < first for at in found):
            found[first] = _Predicate(range(first, first + 1), Modality.DOES)
        return sorted(set(found.values()), key=lambda said: said.place.start)

    def _is_own(self, said: _Predicate, action: range) -> bool:
        """A list is its lead-in's duty if that has the verb, and otherwise each item is one."""
        words = [word for word in self.at(action) if not word.is_mark]
        has_verb = any("INFN" in word.tags for word in words) or said.modality is Modality.DOES
        if said.place.start >= self._own:
            return bool(words) and (has_verb or self.words[-1].text != ":")
        lead_in = [word for word in self.at(range(said.place.stop, self._own)) if not word.is_mark]
        verbs = ["INFN" in word.tags for word in lead_in]
        is_object = (any(verbs) and not verbs[-1]) or said.modality is Modality.DOES
        return action.stop > self._own and (self._item_has_verb or not is_object or self._is_timed)

    @cached_property
    def _item_has_verb(self) -> bool:
        return any("INFN" in self.words[at].tags for at in self._main if at >= self._own)

    @cached_property
    def _is_timed(self) -> bool:
        return any(place.start >= self._own for place in self._deadlines)

    def _action(self, places: range) -> str:
        """An item's verb is its own, or else its lead-in's."""
        if places.start >= self._own or not places.start <= self._own < places.stop:
            return self._said(places)
        lead_in = "" if self._item_has_verb else self._said(range(places.start, self._own))
        item = self._said(range(self._own, places.stop))
        return f"{shorten(lead_in, _LONGEST_FIELD // 4, placeholder='…')} {item}".strip()

    def _is_passive(self, action: range) -> bool:
        """«работник должен быть извещен» is another's duty."""
        verb = next((word for word in self.at(action) if "INFN" in word.tags), None)
        return verb is not None and verb.text == "быть"

    def _subject(self, start: int, stop: int, earlier: int | None) -> int | None:
        places = [at for at in range(start, stop) if self._is_nominative(at)]
        actors = [at for at in places if _is_actor(self.words[at])]
        if own := [at for at in actors if at in self._main]:
            return own[0]
        if any(word.text in ("он", "она", "оно", "они") for word in self.at(range(start, stop))):
            return next(iter(actors), earlier)
        return earlier if self.text_at(stop - 1) in ("и", "либо", "или", "также", "а") else None

    def _is_nominative(self, place: int) -> bool:
        word, before = self.words[place], self._start_of_name(place) - 1
        if not (word.may_be("NOUN", "nomn") or (word.party and word.may_be("nomn"))):
            return False
        following = self.words[place + 1 : place + 2]
        if word.may_be("ADJF") or word.may_be("PRTF"):
            # «уполномоченный орган», but «уполномоченный вправе».
            return not any("NOUN" in other.tags or "ADJF" in other.tags for other in following)
        governor = self.words[before].tags if before >= 0 else frozenset()
        is_genitive = "NOUN" in governor and word.may_be("gent")
        return not (is_genitive or governor & {"PREP", "INFN", "ADJF", "PRTF", "GRND"})

    def _start_of_name(self, place: int) -> int:
        while place and self.words[place - 1].tags & {"ADJF", "PRTF"}:
            if not self.words[place - 1].may_be("nomn"):
                break
            place -= 1
        return place

    def _party(self, head: int, predicate: int) -> tuple[str, str]:
        start, noun = self._start_of_name(head), self.words[head]
        after = self.at(range(head + 1, predicate))
        owned = list(takewhile(lambda word: word.may_be("gent") or word.text.isdigit(), after))
        stop = head + 1 + len(owned)
        description = self.at(range(stop, predicate))
        # «орган по защите…», «орган, осуществляющий…»
        marks = [at for at, word in enumerate(description) if word.text == ","]
        if self.text_at(stop) == "," and len(marks) > 1:
            stop += marks[-1]
        elif self.text_at(stop) == "по" and noun.lemma == "орган":
            stop += 1 + len(list(takewhile(lambda w: "PREP" not in w.tags, description[1:])))
        who = self._said(range(start, stop))
        # «Владелец сайта, который… (далее - владелец агрегатора)» is that owner alone.
        aliases = aliases_in(self._text[noun.start : self.words[predicate].start])
        if short := next((a.short for a in aliases if a.short.startswith(f"{noun.lemma} ")), None):
            return short, who
        if body := next((name for name, cues in _bodies().items() if has_any(cues, who)), None):
            return body, who
        rest = range(head + 1, stop if noun.lemma in _DESCRIBED else head + 1 + len(owned))
        own = (_singular(word, noun) for word in self.at(range(start, head + 1)))
        comma = "," * (self.text_at(head + 1) == "," and bool(rest))
        return f"{' '.join(own)}{comma} {self._said(rest).lower()}".strip(), who

    @cached_property
    def _deadlines(self) -> list[range]:
        found = []
        for quantity in find_quantities(self):
            extent = range(max(quantity.place.start - 5, 0), quantity.place.stop)
            cues = [at for at in extent if _BEFORE_A_DEADLINE.match(self.text_at(at))]
            if cues and quantity.dimension == "time" and quantity.place.start in self._main:
                start = cues[0] - (self.text_at(cues[0] - 1) in ("в", "не", "по"))
                found.append(range(start, extent.stop))
        return found

    @cached_property
    def _terms(self) -> tuple[str, str]:
        """The deadlines and the conditions of the whole sentence."""
        deadlines = []
        for place in self._deadlines:
            since = _SINCE.match(self._text, self.words[place.stop - 1].end)
            deadlines.append(self._said(place) + (f"{since[0]}…" if since else ""))
        limits = (c.places for c in find_clauses(self) if c.kind in _LIMITS and c.places)
        conditions = (self._said(range(min(places), max(places) + 1)) for places in limits)
        return "; ".join(deadlines), "; ".join(conditions)[:_LONGEST_FIELD]

    def _said(self, places: range) -> str:
        if not places:
            return ""
        text = self._text[self.words[places.start].start : self.words[places.stop - 1].end]
        text = " ".join(text.replace(ITEM_BREAK, "").split()).strip(" ,;.:")
        return text if len(text) <= _LONGEST_FIELD else f"{text[:_LONGEST_FIELD]}…"


def _is_actor(word: Word) -> bool:
    return bool(word.party) or word.lemma in _ACTORS or "anim" in word.tags


def _is_deed(word: Word) -> bool:
    is_active = not word.text.endswith("ся") or word.lemma == "обращаться"
    return word.may_be("VERB", "pres") and is_active and word.lemma not in _STATES


def _singular(word: Word, noun: Word) -> str:
    reading = next((each for each in parses(word.text) if "nomn" in each.tag), None)
    gender = noun.tags & {"masc", "femn", "neut"} if word is not noun else set()
    inflected = reading and reading.inflect({"sing", "nomn", *gender})
    return str(inflected.word).replace("ё", "е") if inflected else word.text


@cache
def _bodies() -> dict[str, list[str]]:
    return dict(yaml.safe_load(files("data").joinpath("bodies.yaml").read_text(encoding="utf-8")))
