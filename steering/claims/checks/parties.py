"""Who does what to whom: a party that is swapped, or a verb that has another subject."""

from collections.abc import Iterator
from dataclasses import replace

from kg.russian.clauses import ClauseKind
from kg.russian.thesaurus import thesaurus
from kg.russian.words import SAME_ROOT, Word, marker
from steering.claims.checks.grounding import is_among
from steering.claims.predications import Predication, is_dependent, is_impersonal
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

_LAID_ON = marker(r"(?:возлага[ею]тся|возложен[аоы]?|лежит) на \w+")


def check_parties(part: Part) -> Iterator[Fault]:
    for said in part.rule.main:
        yield from _made_agent(part.sentence, part.rule, said)
    yield from _other_bearer(part)
    for claimed in part.predications:
        for said in part.rule.main:
            yield from _swapped(part.sentence, claimed, part.rule, said)
        yield from _other_chooser(claimed, part.rule)
        yield from _other_subject(part, claimed)


def _other_bearer(part: Part) -> Iterator[Fault]:
    """«обязанность … возлагается на оператора» names who is bound with no subject at all."""
    for place in part.rule.places(_LAID_ON):
        bearer = part.rule.words[place.stop - 1]
        others = [word for word in part.words if word.party and word.party != bearer.party]
        if bearer.party and others and not bearer.among(part.sentence.words):
            yield Fault(Check.ROLE, Verdict.NOT_STATED, difference(others[:1], [bearer]), [bearer])


def _other_subject(part: Part, claimed: Predication) -> Iterator[Fault]:
    """The rule's very verb, said of something else: in a near copy the model does not notice."""
    verb = claimed.action
    if verb is None or claimed.clause is not ClauseKind.MAIN or "NOUN" in verb.tags:
        return
    ours = _nominatives(part.sentence, claimed)[:1]
    alike = [
        (said.action.text == verb.text, _nominatives(rule, said))
        for rule in part.ranked
        for said in rule.main
        if said.action and (said.action.text == verb.text or said.action.agrees(verb))
    ]
    stated = [subjects for is_same, subjects in alike if is_same]
    if not (ours and stated and all(stated)) or is_impersonal(part.sentence, claimed.place):
        return
    subject, theirs = ours[0], stated[0][0]
    # «компания» may be the operator, but «лицо, которое…» is someone in particular.
    if _is_anyone(subject) and part.sentence.text_at(part.sentence.place_of(subject) + 1) == ",":
        is_same = any(word.lemma == subject.lemma for each in stated for word in each)
    else:
        is_same = _is_anyone(subject) or any(is_among(subject, each) for _, each in alike)
    if not (is_same or _is_anyone(theirs)):
        reason = difference([subject, verb], [theirs, verb])
        yield Fault(Check.ROLE, Verdict.NOT_STATED, reason, [theirs])


def _is_anyone(word: Word) -> bool:
    return word.lemma in thesaurus().persons and not word.party


def _nominatives(sentence: Sentence, said: Predication) -> list[Word]:
    """What may be the verb's subject, the likeliest first."""
    places = [
        place
        for place, word in enumerate(sentence.words[: said.place])
        if "NOUN" in word.tags and word.may_be("nomn") and not is_dependent(sentence, place)
    ]
    in_main = [place for place in places if sentence.kind_at(place) is ClauseKind.MAIN]
    # With no comma after it, an opening condition seems to run on to the verb.
    swallowed = [said.place - 1] if sentence.kind_at(said.place - 1) is not ClauseKind.MAIN else []
    nearest = [place for place in swallowed if sentence.words[place].may_be("NOUN", "nomn")]
    return [*said.actors, *sentence.at(in_main or nearest)]


def _swapped(
    claim: Sentence, claimed: Predication, rule: Sentence, said: Predication
) -> Iterator[Fault]:
    """Each sentence's subject is the other's object. This needs no list of parties."""
    ours, theirs = claimed.action, said.action
    if not (ours and theirs and _is_active(ours) and _is_active(theirs)):
        return
    subject, stated = _subject(claim, claimed), _subject(rule, said)
    if (
        subject
        and stated
        and ours.likeness([theirs]) == SAME_ROOT
        and not _is_same(subject, stated)
    ):
        is_ours_object = any(_is_same(stated, w) for w in claim.words[claim.place_of(ours) :])
        is_theirs_object = any(_is_same(subject, w) for w in rule.words[rule.place_of(theirs) :])
        is_coordinated = any(_is_same(subject, w) for w in said.actors)
        if is_ours_object and is_theirs_object and not is_coordinated:
            reason = difference([subject, ours], [stated, theirs])
            yield Fault(Check.ROLE, Verdict.CONTRADICTED, reason, [stated, theirs])


def _made_agent(claim: Sentence, rule: Sentence, said: Predication) -> Iterator[Fault]:
    """«работник должен известить» or «извещение работником» for «работник должен быть извещен»"""
    theirs = said.action
    if not (
        theirs and "PRTS" in theirs.tags and (patient := _subject(rule, replace(said, actors=())))
    ):
        return
    deeds = [
        (a, p.action)
        for p in claim.predications
        if p.action and _is_active(p.action)
        for a in p.actors
    ]
    deeds += [(agent, deed) for deed, agent in claim.ties if "ablt" in agent.tags]
    for agent, deed in deeds:
        if deed.agrees(theirs) and _is_same(patient, agent):
            stated = rule.at(sorted({rule.place_of(patient), said.place, rule.place_of(theirs)}))
            reason = difference(sorted([agent, deed], key=claim.place_of), stated)
            yield Fault(Check.ROLE, Verdict.CONTRADICTED, reason, stated)


def _other_chooser(claimed: Predication, rule: Sentence) -> Iterator[Fault]:
    """«выбирает работодатель» for «по выбору работника»"""
    if not (claimed.action and claimed.actors) or claimed.action.among(rule.actions):
        return
    stated = [
        (noun, party)
        for noun, party in rule.ties
        if party.party
        and noun.agrees(claimed.action)
        and rule.text_at(rule.place_of(noun) - 1) == "по"
    ]
    if stated and not any(party.among(claimed.actors) for _, party in stated):
        reason = difference([claimed.actors[0], claimed.action], stated[0])
        yield Fault(Check.ROLE, Verdict.CONTRADICTED, reason, stated[0])


def _is_active(verb: Word) -> bool:
    return bool(verb.tags & {"VERB", "INFN"}) and not verb.text.endswith(("ся", "сь"))


def _is_same(one: Word, other: Word) -> bool:
    return one.lemma == other.lemma or bool(one.party and one.party == other.party)


def _subject(sentence: Sentence, said: Predication) -> Word | None:
    if said.actors:
        return said.actors[0]
    for place, word in enumerate(sentence.words[: said.place]):
        stands_alone = "NOUN" in word.tags or "PREP" in sentence.words[place + 1].tags
        is_main = sentence.kind_at(place) is ClauseKind.MAIN and not is_dependent(sentence, place)
        if word.is_content and stands_alone and is_main and word.may_be("nomn"):
            is_named = word.party or word.lemma in thesaurus().persons
            is_someone = is_named or word.may_be("anim") or "ADJF" in word.tags
            return word if is_someone else None
    return None
