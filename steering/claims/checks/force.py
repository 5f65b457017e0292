"""«Вправе» is not «обязан», a «не» is neither added nor lost, and the same party is bound."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.russian.clauses import ClauseKind
from kg.russian.words import SAME_ROOT, SYNONYM, Word, content, marker, printed
from steering.claims.predications import Force, Predication
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

# What the source must say of an action for the claim to say this of it.
_BORNE_OUT_BY = {
    Force.DUTY: {Force.DUTY, Force.PLAIN},
    Force.RIGHT: {Force.RIGHT, Force.PLAIN},
    Force.PLAIN: {Force.PLAIN, Force.DUTY, Force.RIGHT},
    Force.BAN: {Force.BAN, Force.DENIAL},
    Force.DENIAL: {Force.DENIAL, Force.BAN, Force.EXEMPTION},
    Force.EXEMPTION: {Force.EXEMPTION, Force.RIGHT, Force.DENIAL},
}
# «не вправе отказать» is a duty, and «может отказаться» is the lack of one.
_REFUSING = {Force.BAN: Force.DUTY, Force.RIGHT: Force.EXEMPTION}
_DISCRETION = marker(
    r"""по (?:сво\w+ |собственному |его )?усмотрению|по желанию(?! \w+(?:а|я|ов|ей)\b)|
    сочтет нужным|сам\w? реша\w+|реша\w+ сам\w?|(?:это|-) (?:\w+ ){0,2}право|добровольн\w+|
    не (?:\w+ )?обязанность|обязанности (?:\w+ ){0,3}нет|нет (?:\w+ )?обязанности|
    если захочет|рекомендуется|желательно|(?:вправе|мо\w+) (?:\w+ ){0,2}не делать"""
)
_ONLY = marker(r"только|лишь|исключительно")
_LACKING = marker(
    r"""без|помимо|против (?:\w+ )?воли|пока|иначе|сам по себе|досрочно|
    по (?:своей|собственной) инициативе"""
)
_WITHOUT = marker("без")
_ONLY_IF = marker(r"(?:только|лишь) (?:если|при|с|по|в случае|после)")

_Said = tuple[Sentence, Predication]


def check_force(part: Part) -> Iterator[Fault]:
    yield from _discretion(part)
    yield from _needless_consent(part)
    for claimed in part.predications:
        if claimed.clause is ClauseKind.CONDITION and claimed.action:
            yield from _turned_condition(part, claimed, claimed.action)
        elif claimed.clause is not ClauseKind.MAIN:
            continue
        elif claimed.action and (stated := _of_same_action(part, claimed.action)):
            yield from _compared(part, claimed, stated)
        elif claimed.action and "NOUN" in claimed.action.tags and _is_named(part, claimed):
            yield from _prerequisite(part, claimed, claimed.action)
        elif not _is_named(part, claimed):
            yield from _by_tenor(part, claimed)


def _of_same_action(part: Part, action: Word) -> list[_Said]:
    """What the nearest rule that has this action says of it: the very word before a synonym."""
    for rules in (part.closest, part.ranked):
        for likeness in (SAME_ROOT, SYNONYM):
            found = [
                (rule, said)
                for rule in rules
                for said in rule.predications
                if said.action and action.likeness([said.action]) >= likeness
                if said.clause is ClauseKind.MAIN
                or (likeness == SAME_ROOT and _is_aside(rule, said))
            ]
            lesser = [w for rule in rules for w in _lesser_verbs(rule)]
            if found or action.likeness(lesser) >= likeness:
                return found
    return []


def _is_aside(rule: Sentence, said: Predication) -> bool:
    """«…перерыв, который в рабочее время не включается.» states a rule of its own."""
    return said.clause is ClauseKind.RELATIVE and all(said.place > p.place for p in rule.main)


def _lesser_verbs(rule: Sentence) -> list[Word]:
    """«вправе расторгнуть, предупредив…» does not make the warning a right."""
    words = rule.words_of(ClauseKind.ASIDE, ClauseKind.RELATIVE)
    return [word for word in words if word.is_finite or "GRND" in word.tags]


def _is_named(part: Part, claimed: Predication) -> bool:
    """The action is in the rule, though not as its predicate."""
    siblings = [p.action for p in part.predications if p.place == claimed.place and p.action]
    return any(
        action.agrees(word) and ("NOUN" in action.tags or "NOUN" not in word.tags)
        for action in siblings
        for word in part.rule.words
    )


def _compared(part: Part, claimed: Predication, stated: Sequence[_Said]) -> Iterator[Fault]:
    same_actor = [(rule, said) for rule, said in stated if not _has_other_actor(claimed, said)]
    if same_actor:
        if not any(_bears_out(part.sentence, claimed, *said) for said in same_actor):
            yield _conflict(part, claimed, *same_actor[0])
    # The other side of a duty is a right: «работник вправе получить».
    elif not (claimed.force is Force.RIGHT and stated[0][1].force is Force.DUTY):
        # One whom the source never names may be the writer's word for its party.
        is_named = any(w.party == claimed.actors[0].party for r in part.rules for w in r.words)
        yield _other_party(
            claimed, *stated[0], Verdict.CONTRADICTED if is_named else Verdict.NOT_STATED
        )


def _has_other_actor(claimed: Predication, said: Predication) -> bool:
    ours, theirs = ({actor.party for actor in p.actors} for p in (claimed, said))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _bears_out(claim: Sentence, claimed: Predication, rule: Sentence, said: Predication) -> bool:
    if claimed.force is Force.RIGHT and said.force is Force.PLAIN and _is_by_party(claimed, said):
        # A statute's «оператор назначает» is an order. «Приобретает» and «имеет» are not.
        return bool(said.action and said.action.lemma.startswith(("приобрет", "польз", "получ")))
    if said.force in _BORNE_OUT_BY[claimed.force]:
        return True
    # «не должен» is a ban in a statute, and often only «не обязан» in a memo.
    if said.force is Force.EXEMPTION and claimed.force is Force.BAN:
        return claim.text_at(claimed.place).startswith("долж")
    turns = claimed.force.is_negative != said.force.is_negative
    return turns and claimed.force is not Force.EXEMPTION and _is_converse(claim, claimed, rule)


def _is_by_party(claimed: Predication, said: Predication) -> bool:
    is_same_verb = (
        claimed.action and said.action and claimed.action.likeness([said.action]) == SAME_ROOT
    )
    return bool(said.actors and (claimed.actors or is_same_verb))


def _is_converse(claim: Sentence, claimed: Predication, rule: Sentence) -> bool:
    """The claim speaks of the case that the rule leaves out: «при ликвидации уволить можно»."""
    if any(word.text == "даже" for word in claim.words):
        return False
    if claimed.force.is_negative:
        is_limited = rule.words_of(ClauseKind.CONSENT, ClauseKind.CONDITION) or rule.places(_ONLY)
        conditions = [p for p in claim.predications if p.clause is ClauseKind.CONDITION]
        is_unmet = claim.places(_LACKING) or any(p.force.is_negative for p in conditions)
        return bool(is_limited and is_unmet and not rule.places(_LACKING))
    lacked = [
        w for at in rule.places(_LACKING) for w in content(rule.words[at.start : at.stop + 2])
    ]
    if lacked and not claim.places(_LACKING):
        return any(word.among(claim.words) for word in lacked)
    main = rule.words_of(ClauseKind.MAIN)
    excepted = [w for w in content(rule.words_of(ClauseKind.EXCEPTION)) if not w.among(main)]
    case = claim.words_of(ClauseKind.CONDITION, ClauseKind.CONSENT) or claim.words[:3]
    return any(word.among(case) for word in excepted) or bool(claim.places(_ONLY_IF))


def _by_tenor(part: Part, claimed: Predication) -> Iterator[Fault]:
    """The action is put in other words, so only what the rule says of its party can be compared."""
    rule = part.rule
    if claimed.action and claimed.action.lemma.startswith("отказ"):
        claimed = replace(claimed, force=_REFUSING.get(claimed.force, claimed.force))
    if not rule.main or claimed.force in (Force.PLAIN, Force.DENIAL, Force.BAN):
        return
    bound = [said for said in rule.main if said.actors]
    others = [said for said in bound if _has_other_actor(claimed, said)]
    is_same_party = bool(claimed.actors and bound and not others)
    if claimed.force is Force.DUTY and bound and others == bound:
        if not claimed.actors[0].among(rule.words_of(ClauseKind.CONDITION)):
            yield _other_party(claimed, rule, bound[0], Verdict.NOT_STATED)
    elif claimed.force is Force.DUTY and rule.is_negative:
        # «должен держать в тайне» for «обязан не раскрывать»
        return
    elif (
        claimed.force is Force.EXEMPTION or is_same_party or _is_about_main(part, claimed)
    ) and not any(_bears_out(part.sentence, claimed, rule, said) for said in rule.main):
        yield _conflict(part, claimed, rule, rule.main[0])


def _is_about_main(part: Part, claimed: Predication) -> bool:
    """A duty whose object is the rule's own, unlike «нужно подать заявление» for «по заявлению»."""
    rule = part.rule
    things = [word for word in content(part.words) if not word.party and word.among(rule.words)]
    conditions = rule.words_of(ClauseKind.CONDITION, ClauseKind.CONSENT, ClauseKind.ASIDE)
    following = [word for word in things if part.sentence.place_of(word) > claimed.place] or things
    return (
        claimed.force is Force.DUTY
        and bool(claimed.actors and following)
        and not following[0].among(conditions)
    )


def _needless_consent(part: Part) -> Iterator[Fault]:
    """«только с согласия» against «согласие не требуется»"""
    asked = [word for word in part.sentence.words_of(ClauseKind.CONSENT) if word in part.words]
    for said in part.rule.main if part.sentence.places(_ONLY) else ():
        if said.force is Force.EXEMPTION and said.action and said.action.among(asked):
            words = _words(part.rule, said)
            yield Fault(Check.NEGATION, Verdict.CONTRADICTED, difference(asked, words), words)


def _prerequisite(part: Part, claimed: Predication, thing: Word) -> Iterator[Fault]:
    """«Согласие не требуется» against «не допускается без согласия», and the other way round."""
    rule = part.rule
    without = [at for at in rule.places(_WITHOUT) if thing.among(rule.words[at.stop : at.stop + 2])]
    is_required = thing.among(rule.words_of(ClauseKind.CONSENT)) or bool(
        without and rule.is_negative
    )
    is_waived = bool(without) and not rule.is_negative
    if (claimed.force is Force.EXEMPTION and is_required) or (
        claimed.force is Force.DUTY and is_waived
    ):
        words = (
            rule.words_of(ClauseKind.CONSENT) or rule.words[without[0].start : without[0].stop + 2]
        )
        reason = difference(_words(part.sentence, claimed), words)
        if not _is_converse(part.sentence, claimed, rule) or is_waived:
            yield Fault(Check.NEGATION, Verdict.CONTRADICTED, reason, words)


def _discretion(part: Part) -> Iterator[Fault]:
    """«По своему усмотрению», «это право», «но не обязан» need a rule that leaves a choice."""
    claim, rule = part.sentence, part.rule
    marks = [claim.at(at) for at in claim.places(_DISCRETION) if at.start in part.places]
    governing = {p.place for p in claim.predications if p.action}
    marks += [
        _words(claim, p)
        for p in claim.main
        if p.force is Force.EXEMPTION and p.place in part.places and p.place not in governing
    ]
    if not marks or rule.places(_DISCRETION):
        return
    meant = [p for p in rule.main if p.action and p.action.among(claim.words)] or rule.main
    duties = [said for said in meant if said.force is Force.DUTY]
    if duties or (meant and all(said.force in (Force.PLAIN, Force.BAN) for said in meant)):
        words = _words(rule, (duties or meant)[0])
        reason = f"В утверждении — выбор («{printed(marks[0])}»), в норме — «{printed(words)}»."
        yield Fault(Check.MODALITY, Verdict.CONTRADICTED, reason, words)


def _turned_condition(part: Part, claimed: Predication, action: Word) -> Iterator[Fault]:
    """«Если представил» for «если не представил», with the consequence left as it was."""
    rule = part.rule
    stated = [
        said
        for said in rule.predications
        if said.clause is ClauseKind.CONDITION
        and said.action
        and action.likeness([said.action]) == SAME_ROOT
        if "NOUN" not in said.action.tags
    ]
    is_turned = all(said.force.is_negative != claimed.force.is_negative for said in stated)
    if stated and is_turned and part.sentence.is_negative == rule.is_negative:
        yield _conflict(part, claimed, rule, stated[0])


def _other_party(
    claimed: Predication, rule: Sentence, said: Predication, verdict: Verdict
) -> Fault:
    words = [*said.actors[:1], *_words(rule, said)]
    reason = f"В утверждении действует «{claimed.actors[0].raw}», в норме — «{printed(words)}»."
    return Fault(Check.ROLE, verdict, reason, words)


def _conflict(part: Part, claimed: Predication, rule: Sentence, said: Predication) -> Fault:
    is_modal = {claimed.force, said.force}.isdisjoint({Force.PLAIN, Force.DENIAL})
    reason = (
        f"В утверждении — {claimed.force} («{printed(_words(part.sentence, claimed))}»), "
        f"в норме — {said.force} («{printed(_words(rule, said))}»)."
    )
    check = Check.MODALITY if is_modal else Check.NEGATION
    return Fault(check, Verdict.CONTRADICTED, reason, _words(rule, said))


def _words(sentence: Sentence, said: Predication) -> list[Word]:
    places = {said.place, sentence.place_of(said.action) if said.action else said.place}
    places |= {place - 1 for place in places if sentence.text_at(place - 1) == "не"}
    places |= {place + 1 for place in places if sentence.text_at(place + 1) in ("право", "быть")}
    return sentence.at(sorted(places))
