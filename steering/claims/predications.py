"""Who must, may or may not do what, as one sentence has it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from kg.russian.clauses import Clause, ClauseKind
from kg.russian.thesaurus import thesaurus
from kg.russian.words import Phrase, Word, marker


class Force(StrEnum):
    """The values are what a reason calls them."""

    DUTY = "обязанность"
    RIGHT = "право"
    BAN = "запрет"
    EXEMPTION = "отсутствие обязанности"
    PLAIN = "утверждение"
    DENIAL = "отрицание"

    @property
    def is_negative(self) -> bool:
        return self in (Force.BAN, Force.EXEMPTION, Force.DENIAL)


@dataclass(frozen=True)
class Predication:
    force: Force
    # The modal word, or the verb where there is none.
    place: int
    # None where the modal governs nothing of its own: «…, но не обязан».
    action: Word | None
    actors: tuple[Word, ...]
    clause: ClauseKind


_MODALS = {
    Force.DUTY: marker(
        """обязан[аоы]?|обязу[ею]тся|обязывает|долж(?:ен|на|но|ны)|нуж(?:ен|на|но|ны)|
        необходим[аоы]?|надо|следует|надлежит|подлеж[иа]т|требу[ею]тся|придется|
        обязател(?:ен|ьна|ьно|ьны)|положен[аоы]?|вынужден[аы]?"""
    ),
    Force.RIGHT: marker(
        r"""вправе|с?может|с?могут|с?можете|можно|(?:име\w+|есть) (?:\w+ )?прав[оа]|допуска[ею]тся|
        допустим[аоы]|разрешен[аоы]?|разреша[ею]тся|разрешает|позволяет"""
    ),
    Force.BAN: marker(r"нельзя|запрещен[аоы]?|запреща[ею]т(?:ся)?|недопустим[аоы]?|невозможно"),
    Force.EXEMPTION: marker(r"необязател(?:ен|ьна|ьно|ьны)|незачем|освобожд(?:ен[аы]?|а[ею]тся)"),
}
_FORBIDS_WHEN_NEGATED = ("долж", "подлеж", "положен", "следует")
_NEGATED_MODAL = {
    Force.DUTY: Force.EXEMPTION,
    Force.RIGHT: Force.BAN,
    Force.BAN: Force.RIGHT,
    Force.EXEMPTION: Force.DUTY,
}
_NEGATED_ACTION = {
    Force.DUTY: Force.BAN,
    Force.RIGHT: Force.EXEMPTION,
    Force.BAN: Force.DUTY,
    Force.EXEMPTION: Force.RIGHT,
}
_LIGHT_VERB = re.compile(r"нести|являться|осуществ|произв[ое]|пров[ое][дс]|обеспеч|гарантир")
_WITHOUT_FAIL = ("обязательно", "непременно")
_IMPERSONAL = frozenset({"нужно", "надо", "необходимо", "следует", "придется", "можно", "нельзя"})


def find_predications(phrase: Phrase, clauses: Sequence[Clause]) -> list[Predication]:
    modals = _modals(phrase)
    found = []
    for clause in clauses:
        own = {place: modals[place] for place in clause.places if place in modals}
        governed = _governed(phrase, clause, list(own))
        for place, force in own.items():
            actions = [at for at, modal in governed.items() if modal == place]
            for at in actions or _nominal_actions(phrase, clause, place):
                is_negated = at in governed and _is_negated(phrase, at)
                turned = _NEGATED_ACTION[force] if is_negated else force
                actors = _actors(phrase, clause, place, phrase.words[at])
                found.append(Predication(turned, place, phrase.words[at], actors, clause.kind))
            if not actions:
                found.append(Predication(force, place, None, (), clause.kind))
        for place in clause.places:
            word = phrase.words[place]
            if (
                word.is_finite
                and (word.is_content or word.lemma == "являться")
                and not {place} & {*modals, *governed}
            ):
                force = Force.DENIAL if _is_negated(phrase, place) else Force.PLAIN
                if force is Force.PLAIN and phrase.text_at(place - 1) in _WITHOUT_FAIL:
                    force = Force.DUTY
                actors = _actors(phrase, clause, place, word)
                found.append(Predication(force, place, word, actors, clause.kind))
        found += filter(
            None, [_by_noun(phrase, clause, p) for p in found if _is_light(phrase, clause, p)]
        )
    return found


def _is_light(phrase: Phrase, clause: Clause, said: Predication) -> bool:
    return said.place in clause.places and bool(
        said.action and _LIGHT_VERB.match(said.action.lemma)
    )


def _by_noun(phrase: Phrase, clause: Clause, said: Predication) -> Predication | None:
    """In «несет ответственность» and «выплата производится» the action is the noun."""
    nouns = [
        place
        for place in clause.places
        if (word := phrase.words[place]).is_content
        and not word.party
        and (word.may_be("NOUN", "accs") or word.may_be("NOUN", "nomn"))
        and not is_dependent(phrase, place)
    ]
    nearest = min(
        nouns, key=lambda place: (place < said.place, abs(place - said.place)), default=None
    )
    return None if nearest is None else replace(said, action=phrase.words[nearest])


def _modals(phrase: Phrase) -> dict[int, Force]:
    modals = {}
    for force, pattern in _MODALS.items():
        for found in phrase.places(pattern):
            place = found.start
            if not _is_negated(phrase, place):
                modals[place] = force
            elif phrase.text_at(place).startswith(_FORBIDS_WHEN_NEGATED):
                modals[place] = Force.BAN
            else:
                modals[place] = _NEGATED_MODAL[force]
    return modals


def _is_negated(phrase: Phrase, place: int) -> bool:
    """«не выплачивается», «не будет выплачено», «отнюдь не всегда обязан»"""
    place -= 1
    while phrase.text_at(place) in ("будет", "будут", "был", "была", "было", "были", "всегда"):
        place -= 1
    return phrase.text_at(place) == "не"


def _governed(phrase: Phrase, clause: Clause, modals: list[int]) -> dict[int, int]:
    """Each infinitive's place to its modal's."""
    governed: dict[int, int] = {}
    be = min(
        (at for at in clause.places if phrase.text_at(at) == "быть"), default=len(phrase.words)
    )
    for place in clause.places:
        word = phrase.words[place]
        is_passive = be < place and bool(word.tags & {"PRTS", "ADJS"})
        if not word.is_content or place in modals or not ("INFN" in word.tags or is_passive):
            continue
        # «вправе требовать указывать»: the second verb is not what the right is to.
        if (
            governed
            and _unbroken(phrase, max(governed), place)
            and not _is_joined(phrase, max(governed), place, modals)
        ):
            continue
        before = [modal for modal in modals if modal < place]
        after = [modal for modal in modals if modal > place]
        # «отозвать его вы не можете»
        if after and not (before and _unbroken(phrase, before[-1], place)):
            takes_own = any("INFN" in w.tags for w in phrase.words[after[0] : after[0] + 4])
            if not takes_own and (not before or _unbroken(phrase, place, after[0])):
                governed[place] = after[0]
                continue
        if before:
            governed[place] = before[-1]
    return governed


def _is_joined(phrase: Phrase, start: int, stop: int, modals: list[int]) -> bool:
    return any(
        at in modals or phrase.text_at(at) in ("или", "либо", "(") for at in range(start, stop)
    )


def _unbroken(phrase: Phrase, start: int, stop: int) -> bool:
    return not any(phrase.text_at(at) in (",", ";", ":", "и") for at in range(start, stop))


def _nominal_actions(phrase: Phrase, clause: Clause, modal: int) -> list[int]:
    """«Уступка не допускается», «подлежит сдаче», «требуется согласие»"""
    nouns = [
        place
        for place in clause.places
        if "NOUN" in (word := phrase.words[place]).tags and word.is_content and not word.party
    ]
    after = [place for place in nouns if place > modal and _unbroken(phrase, modal, place)]
    if phrase.text_at(modal).startswith(("подлеж", "име")):
        return after[:1] or [place for place in nouns if "datv" in phrase.words[place].tags][-1:]
    subjects = [
        place
        for place in (*after, *nouns)
        if phrase.words[place].may_be("nomn") and not is_dependent(phrase, place)
    ]
    return subjects[:1]


def _actors(phrase: Phrase, clause: Clause, predicate: int, action: Word) -> tuple[Word, ...]:
    is_passive = bool(action.tags & {"PRTS", "ADJS", "NOUN"}) or (
        action.text.endswith("ся")
        and "impf" in action.tags
        and action.lemma not in ("считаться", "являться", "становиться")
        and _has_thing_for_subject(phrase, clause)
    )
    case = "ablt" if is_passive else "datv" if is_impersonal(phrase, predicate) else "nomn"
    candidates = [
        place
        for place in clause.places
        if _is_person(word := phrase.words[place], phrase.words[place + 1 : place + 2])
        and word.may_be(case)
        and (case != "nomn" or _in_number(word, phrase.words[predicate]))
        and not is_dependent(phrase, place)
    ]
    before = [place for place in candidates if place < predicate]
    after = [
        place for place in candidates if place > predicate and _unbroken(phrase, predicate, place)
    ]
    if case == "nomn":
        # An inanimate object looks like a subject: «уведомить уполномоченный орган».
        after = [
            p
            for p in after
            if phrase.words[p].may_be("anim", "nomn")
            or not any("INFN" in w.tags for w in phrase.words[predicate:p])
        ]
    # A later subject replaces an earlier one that has had its own predicate.
    verbs = (
        at for at in clause.places if before and at < before[-1] and phrase.words[at].is_finite
    )
    last_verb = max(verbs, default=-1)
    latest = [place for place in before if place >= last_verb]
    actors = phrase.at(latest or (after if case != "datv" else ()))
    # «вы» or «лицо» among the subjects may be anyone.
    return tuple(actors) if all(actor.party for actor in actors) else ()


def is_impersonal(phrase: Phrase, predicate: int) -> bool:
    return phrase.text_at(predicate) in _IMPERSONAL


def _is_person(word: Word, following: Sequence[Word]) -> bool:
    if word.party:
        return "NOUN" in word.tags or not any("NOUN" in other.tags for other in following)
    return word.lemma in thesaurus().persons or word.text in ("вы", "он", "она", "они", "тот")


def _in_number(noun: Word, predicate: Word) -> bool:
    return "sing" not in predicate.tags or noun.may_be("nomn", "sing")


def _has_thing_for_subject(phrase: Phrase, clause: Clause) -> bool:
    first = next((w for w in phrase.at(clause.places) if w.may_be("NOUN", "nomn")), None)
    return first is None or not first.party


def is_dependent(phrase: Phrase, place: int) -> bool:
    """It follows a preposition, or another noun that it belongs to."""
    noun = phrase.words[place]
    place -= 1
    while place >= 0 and phrase.words[place].tags & {"ADJF", "PRTF"}:
        place -= 1
    if place < 0:
        return False
    before = phrase.words[place]
    return "PREP" in before.tags or (
        "NOUN" in before.tags and (noun.may_be("gent") or "ablt" in noun.tags)
    )
