"""The register of duties: each main clause in which someone must, may or does something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from textwrap import shorten

from ingest.ontology.parties import LONGEST_FIELD, Parties
from ingest.ontology.reading import in_force, whole_sentences
from kg.law.duty import Duty, Modality
from kg.law.provision import Provision
from kg.russian.clauses import ClauseKind, find_clauses
from kg.russian.quantities import find_quantities
from kg.russian.words import Word, marker

_MODALS = {
    Modality.NEED_NOT: marker(r"не обязан[аоы]?|вправе не"),
    Modality.MUST_NOT: marker(
        r"""не (?:вправе|имее?ю?т права|может|могут|долж(?:ен|н[аоы])|допуска[ею]тся)|
        (?:обязан[аоы]?) не(?! позднее| реже| менее)|запреща[ею]тся|запрещен[аоы]?"""
    ),
    Modality.MUST: marker(
        r"обязан[аоы]?|обязу[ею]тся|долж(?:ен|н[аоы])|нес[еу]т (?:\w+ )?обязанност[ьи]|подлеж[иа]т"
    ),
    Modality.MAY: marker(
        r"вправе|име[ею]т (?:также |\w+[ое]е )?прав[оа]|облада[ею]т правом|может|могут"
    ),
}
# «Право на отказ имеют родители», «право отказа принадлежит залогодержателю».
_OWNS_RIGHT = marker(r"име[ею]т|облада[ею]т|принадлежит")
_BEARS_DUTY = marker("возлагается|лежит")
# «К полномочиям органа относятся:», «В обязанности правления входят:».
_REMITS = {
    Modality.MAY: marker(r"^[кв] (?:\w+ )?(?:полномочия|полномочиям|компетенци[июя]|ведению)"),
    Modality.MUST: marker(r"^[кв] обязанност(?:и|ям)"),
}
_INCLUDES = marker("относ[ия]тся|вход[ия]т")
_OF_EVERYONE = ("допуска", "запрещ")
_STATES = frozenset(
    """являться иметь обладать нести находиться состоять считаться включать пользоваться
    отвечать""".split()  # noqa: SIM905
)
# These end as a passive does.
_OWN_DEEDS = frozenset({"обращаться", "отчитываться", "руководствоваться", "заботиться"})
_LIMITS = (ClauseKind.CONDITION, ClauseKind.CONSENT, ClauseKind.EXCEPTION)
_BEFORE_A_DEADLINE = re.compile(r"течение|позднее|позже|срок|реже|истечени|предел")
_BY_A_DAY = marker(r"не позднее \w+(?: ?- ?\w+)? (?:числа|рабочего дня|дня)(?: месяца)?")
_AT_ONCE = marker("немедленно|незамедлительно")
_SINCE = re.compile(r" (?:срок )?(?:со? (?:дня|даты|момента)|после|до)(?: [\w-]+){1,4}")
_LONGEST_SENTENCE = 4000


def duties_of(articles: Sequence[Provision]) -> list[Duty]:
    found = (
        duty
        for provision in in_force(articles)
        for text in whole_sentences(provision)
        for duty in _Sentence(text[:_LONGEST_SENTENCE]).duties(provision.key)
    )
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class _Predicate:
    place: range
    modality: Modality


class _Sentence(Parties):
    def duties(self, key: str) -> Iterator[Duty]:
        yield from self._remit(key)
        start = 0
        subjects: list[int] = []
        end = _Predicate(range(len(self.words), 0), Modality.DOES)
        for said, following in pairwise([*self._predicates(), end]):
            before, after = (
                range(start, said.place.start),
                range(said.place.stop, following.place.start),
            )
            subjects, start = self.subjects(before, subjects), said.place.stop
            heads, action = self._bound(said, before, after, subjects)
            if heads is not None and self._is_own(said, after, heads):
                named = [self.party(head, said.place.start) for head in heads] or [("", "")]
                for party, who in named:
                    yield Duty(key, party, who, said.modality, self._action(action), *self._terms)

    def _remit(self, key: str) -> Iterator[Duty]:
        for (modality, opening), verb in product(_REMITS.items(), self.places(_INCLUDES)[:1]):
            action = self.said(range(max(verb.stop, self.own), len(self.words)))
            for place in self.places(opening) if action else ():
                for head in self.owners(range(place.stop, verb.start)):
                    yield Duty(key, *self.party(head, head, "gent"), modality, action, *self._terms)

    def _bound(
        self, said: _Predicate, before: range, after: range, subjects: list[int]
    ) -> tuple[list[int] | None, range]:
        """Whom it binds, and the words of the action. A ban on everyone has an empty list."""
        whole = range(before.start, after.stop)
        verb_said = self.text_at(said.place.stop - 1)
        if verb_said in ("возлагается", "лежит"):
            return self.bearers(after) or None, whole
        if said.modality is Modality.MUST_NOT and verb_said.startswith(_OF_EVERYONE):
            addressees = self.addressees(before)
            return addressees, after if addressees else range(after.stop)
        if (verb := self._passive_verb(said, after)) is not None:
            # «работник должен быть извещен» is the duty of whoever is to tell him.
            return self.agents(range(verb + 1, after.stop)) or None, whole
        if subjects:
            is_deed = said.modality is Modality.DOES
            return subjects, range(said.place.start, after.stop) if is_deed else after
        if verb_said == "принадлежит":
            return self.addressees(after) or None, whole
        return self.subjects_after(after) or None, whole

    def _predicates(self) -> list[_Predicate]:
        found: dict[int, _Predicate] = {}
        patterns = list(_MODALS.items())
        if any(self.text_at(at) in ("право", "правом") for at in self.main):
            patterns.append((Modality.MAY, _OWNS_RIGHT))
        if any(self.words[at].lemma in ("обязанность", "бремя") for at in self.main):
            patterns.append((Modality.MUST, _BEARS_DUTY))
        for modality, pattern in patterns:
            for place in self.places(pattern):
                if place.start in self.main and not any(at in found for at in place):
                    found |= dict.fromkeys(place, _Predicate(place, modality))
        deed = self._first_deed(min(found, default=None))
        if deed is not None and not any(at <= deed for at in found):
            found[deed] = _Predicate(range(deed, deed + 1), Modality.DOES)
        # The items of «если:» are conditions, whatever they say.
        stop = self.own if self.text_at(self.own - 2) == "если" else len(self.words)
        own = {said for at, said in found.items() if at < stop}
        return sorted(own, key=lambda said: said.place.start)

    def _first_deed(self, first_modal: int | None) -> int | None:
        """Verbs before «…, обязан», or before an item's own, belong to the subject's clauses."""
        if first_modal and self.text_at(first_modal - 1) == ",":
            return None
        deeds = [at for at in sorted(self.main) if _is_deed(self.words[at])]
        deeds = [at for at in deeds if self.text_at(at - 1) != "не"]
        return self.own if self.own in deeds else next(iter(deeds), None)

    def _passive_verb(self, said: _Predicate, after: range) -> int | None:
        verb: int | None = said.place.start
        if self.text_at(said.place.start).startswith("подлеж"):
            return said.place.stop
        if said.modality is not Modality.DOES:
            verb = next((at for at in after if "INFN" in self.words[at].tags), None)
        if verb is None or self.words[verb].lemma in _OWN_DEEDS:
            return None
        if self.text_at(verb) == "быть":
            return verb + 1
        # «вправе отказаться» and «может обратиться» are the subject's own deeds.
        is_of_things = self.text_at(said.place.stop - 1).startswith(("мо", "долж"))
        may_be = said.modality is Modality.DOES or (
            is_of_things and "impf" in self.words[verb].tags
        )
        return verb if may_be and self.text_at(verb).endswith("ся") else None

    def _is_own(self, said: _Predicate, after: range, heads: Sequence[int]) -> bool:
        """A list is its lead-in's duty if that has the verb, and otherwise each item is one."""
        words = [word for word in self.at(after) if not word.is_mark]
        has_verb = any("INFN" in word.tags for word in words) or said.modality is Modality.DOES
        if said.place.start >= self.own:
            return (bool(words) or not heads) and (has_verb or self.words[-1].text != ":")
        lead_in = [word for word in self.at(range(said.place.stop, self.own)) if not word.is_mark]
        verbs = ["INFN" in word.tags for word in lead_in]
        is_object = bool(verbs) and not verbs[-1] and (any(verbs) or said.modality is Modality.DOES)
        is_new = self._item_has_verb or self._is_timed or any(at >= self.own for at in heads)
        return after.stop > self.own and (is_new or not is_object)

    @cached_property
    def _item_has_verb(self) -> bool:
        return any("INFN" in self.words[at].tags for at in self.main if at >= self.own)

    @cached_property
    def _is_timed(self) -> bool:
        return any(place.start >= self.own for place in self._deadlines)

    def _action(self, places: range) -> str:
        """An item's verb is its own, or else its lead-in's."""
        if places.start >= self.own or not places.start <= self.own < places.stop:
            return self.said(places)
        lead_in = "" if self._item_has_verb else self.said(range(places.start, self.own))
        item = self.said(range(self.own, places.stop))
        return f"{shorten(lead_in, LONGEST_FIELD // 4, placeholder='…')} {item}".strip()

    @cached_property
    def _deadlines(self) -> list[range]:
        found = [place for place in self.places(_AT_ONCE) if place.start in self.main]
        for quantity in find_quantities(self):
            extent = range(max(quantity.place.start - 6, 0), quantity.place.stop)
            cues = [at for at in extent if self._opens_deadline(at, quantity.place.start)]
            if cues and quantity.dimension == "time" and cues[0] in self.main:
                start = cues[0] - (self.text_at(cues[0] - 1) in ("в", "не", "по"))
                found.append(range(start, extent.stop))
        days = (place for place in self.places(_BY_A_DAY) if place.start in self.main)
        found += [place for place in days if not any(place.start in other for other in found)]
        return sorted(found, key=lambda place: place.start)

    def _opens_deadline(self, cue: int, quantity: int) -> bool:
        """Only «в срок, не превышающий трех дней» goes on over a comma."""
        commas = (at for at in range(cue, quantity) if self.text_at(at) == ",")
        is_joined = all(self.text_at(at + 2).startswith("превыша") for at in commas)
        return is_joined and bool(_BEFORE_A_DEADLINE.match(self.text_at(cue)))

    @cached_property
    def _terms(self) -> tuple[str, str]:
        """The deadlines and the conditions of the whole sentence."""
        deadlines = []
        for place in self._deadlines:
            since = _SINCE.match(self.text, self.words[place.stop - 1].end)
            deadlines.append(self.said(place) + (f"{since[0]}…" if since else ""))
        limits = (c.places for c in find_clauses(self) if c.kind in _LIMITS and c.places)
        conditions = (self.said(range(min(places), max(places) + 1)) for places in limits)
        return "; ".join(deadlines), "; ".join(conditions)[:LONGEST_FIELD]


def _is_deed(word: Word) -> bool:
    return word.may_be("VERB", "pres") and word.lemma not in _STATES
