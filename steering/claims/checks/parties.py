"""Who does what to whom: a party that is swapped, replaced or brought in."""

from collections.abc import Iterator
from dataclasses import replace

from kg.russian.clauses import ClauseKind
from kg.russian.thesaurus import thesaurus
from kg.russian.words import SAME_ROOT, Word, printed
from steering.claims.predications import Predication, is_dependent
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

_CASES = ("gent", "datv", "accs", "ablt")


def check_parties(part: Part) -> Iterator[Fault]:
    known = [*(word for rule in part.rules for word in rule.words), *part.setting]
    for place in part.places:
        word = part.sentence.words[place]
        if word.party in thesaurus().authorities and not word.among(known):
            name = [w for w in part.words if w.party == word.party]
            yield Fault(Check.ROLE, Verdict.NOT_STATED, f"В норме нет слов «{printed(name)}».")
        if word.party:
            yield from _other_party(part, place)
    for claimed in part.predications:
        for said in part.rule.main:
            yield from _swapped(part.sentence, claimed, part.rule, said)
            yield from _made_active(claimed, part.rule, said)
        yield from _other_chooser(claimed, part.rule)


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


def _made_active(claimed: Predication, rule: Sentence, said: Predication) -> Iterator[Fault]:
    """«работник должен известить» for «работник должен быть извещен»"""
    ours, theirs = claimed.action, said.action
    if ours and theirs and _is_active(ours) and "PRTS" in theirs.tags and ours.agrees(theirs):
        patient = _subject(rule, replace(said, actors=()))
        if patient and any(_is_same(patient, actor) for actor in claimed.actors):
            stated = rule.at(sorted({rule.place_of(patient), said.place, rule.place_of(theirs)}))
            reason = difference([claimed.actors[0], ours], stated)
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
            is_someone = (
                word.may_be("anim") or word.lemma in thesaurus().persons or "ADJF" in word.tags
            )
            return word if is_someone else None
    return None


def _other_party(part: Part, place: int) -> Iterator[Fault]:
    """«по желанию работодателя» for «по желанию работника»: one word governs another party."""
    word = part.sentence.words[place]
    governor = _governor(part.sentence, place)
    if governor is None or "nomn" in word.tags or _is_listed(part.rule, word):
        return
    same = [
        (head, other)
        for rule in part.ranked
        for at, other in enumerate(rule.words)
        if other.party and (head := _governor(rule, at)) and _is_same_tie(governor, head)
        if any(word.may_be(case) and other.may_be(case) for case in _CASES)
    ]
    if same and not any(other.party == word.party for _, other in same):
        head, other = same[0]
        reason = difference([governor, word], [head, other])
        yield Fault(Check.ROLE, Verdict.CONTRADICTED, reason, [head, other])


def _is_listed(rule: Sentence, party: Word) -> bool:
    """«субъекта персональных данных или его представителя»: the list hides what governs it."""
    return any(
        word.party == party.party
        and {"или", "либо", "и"} & {rule.text_at(at - 1), rule.text_at(at - 2)}
        for at, word in enumerate(rule.words)
    )


def _governor(sentence: Sentence, place: int) -> Word | None:
    """The word before a party and its adjectives, or before the list that it stands in."""
    if "NOUN" not in sentence.words[place].tags:
        return None
    for at in range(place - 1, -1, -1):
        word = sentence.words[at]
        is_listed = word.text == "," or (word.may_be("anim") and sentence.text_at(at + 1) == ",")
        if not (is_listed or word.tags & {"ADJF", "PRTF"} or word.text in ("его", "их", "ее")):
            governs = word.is_content and not word.party and sentence.text_at(at + 1) != ","
            return word if governs or word.text == "перед" else None
    return None


def _is_same_tie(one: Word, other: Word) -> bool:
    if not one.is_content or not other.is_content:
        return one.text == other.text
    return one.agrees(other) and ("NOUN" in one.tags) == ("NOUN" in other.tags)
