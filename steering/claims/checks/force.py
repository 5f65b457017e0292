"""«Вправе» is not «обязан», a «не» is neither added nor lost, and the same party is bound."""

from collections.abc import Iterator

from steering.claims.clauses import ClauseKind
from steering.claims.model import Check, Verdict
from steering.claims.predications import Force, Predication
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import Sentence
from steering.claims.thesaurus import root
from steering.claims.words import Word, content, marker, printed

# What the source must say of an action for the claim to say this of it.
_BORNE_OUT_BY = {
    Force.DUTY: {Force.DUTY, Force.PLAIN},
    Force.RIGHT: {Force.RIGHT, Force.PLAIN},
    Force.PLAIN: {Force.PLAIN, Force.DUTY, Force.RIGHT},
    Force.BAN: {Force.BAN, Force.DENIAL},
    Force.DENIAL: {Force.DENIAL, Force.BAN, Force.EXEMPTION},
    Force.EXEMPTION: {Force.EXEMPTION, Force.RIGHT, Force.DENIAL},
}
_NEGATIVE = {Force.BAN, Force.DENIAL, Force.EXEMPTION}
_DISCRETION = marker(
    r"""по (?:сво\w+ |собственному )?усмотрению|по желанию(?! \w+(?:а|я|ов|ей)\b)|сочтет нужным|
    (?:сам\w? реша\w+|реша\w+ сам\w?)|(?:это|-) (?:\w+ )?право|не (?:\w+ )?обязанность|
    обязанности (?:\w+ ){0,3}нет|нет (?:\w+ )?обязанности|добровольн\w+|если захочет|рекомендуется"""
)
_ONLY = marker(r"только|лишь|исключительно")
_LACKING = marker(r"без|помимо|против|пока|только|лишь|иначе|по (?:своей|собственной) инициативе")

Found = tuple[Sentence, Predication]


def check_force(part: Part) -> Iterator[Fault]:
    yield from _discretion(part)
    for claimed in part.predications:
        if claimed.clause is ClauseKind.CONDITION and claimed.action:
            yield from _condition_polarity(part, claimed, claimed.action)
        if claimed.clause is not ClauseKind.MAIN:
            continue
        stated = _same_action(part, claimed.action) if claimed.action else []
        if stated:
            yield from _compared(part, claimed, stated)
        elif not claimed.action or not _is_named(part, claimed.action):
            yield from _unmatched(part, claimed)


def _same_action(part: Part, action: Word) -> list[Found]:
    """What the nearest rule that has this action says of it: the very word before a synonym."""
    nearest = part.nearness[part.rule]
    close = [rule for rule in part.ranked if part.nearness[rule] >= 0.75 * nearest]
    for rules in (close, part.ranked):
        for is_same in (_same_root, Word.agrees):
            found = [
                (rule, stated)
                for rule in rules
                for stated in rule.predications
                if stated.action and is_same(action, stated.action)
                if stated.clause is ClauseKind.MAIN
                or (is_same is _same_root and _is_told_in_passing(rule, stated))
            ]
            if found:
                return found
            if any(is_same(action, word) for rule in rules for word in _lesser_verbs(rule)):
                return []
    return []


def _is_told_in_passing(rule: Sentence, said: Predication) -> bool:
    """«…перерыв, который в рабочее время не включается.» states a rule of its own."""
    main = [p.place for p in rule.predications if p.clause is ClauseKind.MAIN]
    return said.clause is ClauseKind.RELATIVE and said.place > max(main, default=0)


def _same_root(one: Word, other: Word) -> bool:
    return root(one.lemma) == root(other.lemma)


def _lesser_verbs(rule: Sentence) -> list[Word]:
    """«предупредив», «не включается» of a relative clause: said, but not by the main predicate."""
    words = rule.words_of(ClauseKind.ASIDE, ClauseKind.RELATIVE)
    return [word for word in words if word.is_finite or "GRND" in word.tags]


def _is_named(part: Part, action: Word) -> bool:
    return action.among(word for word in part.rule.words if "NOUN" not in word.tags)


def _compared(part: Part, claimed: Predication, stated: list[Found]) -> Iterator[Fault]:
    same_actor = [(rule, s) for rule, s in stated if not _other_actor(claimed, s)]
    if not same_actor:
        # The other side of a duty is a right: «работник вправе получить».
        rule, source = stated[0]
        reason = (
            f"В утверждении действует «{claimed.actors[0].raw}», а в норме — "
            f"«{source.actors[0].raw}»: «{printed(_words(rule, source))}»."
        )
        yield Fault(
            Check.ROLE, Verdict.CONTRADICTED, reason, [*source.actors, *_words(rule, source)]
        )
    elif not any(_bears_out(part, claimed, rule, source) for rule, source in same_actor):
        yield _conflict(part, claimed, *same_actor[0])


def _other_actor(claimed: Predication, source: Predication) -> bool:
    ours, theirs = ({actor.party for actor in p.actors} for p in (claimed, source))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _bears_out(part: Part, claimed: Predication, rule: Sentence, source: Predication) -> bool:
    if source.force in _BORNE_OUT_BY[claimed.force]:
        return True
    turns = (claimed.force in _NEGATIVE) != (source.force in _NEGATIVE)
    return turns and claimed.force is not Force.EXEMPTION and _is_converse(part, claimed, rule)


def _is_converse(part: Part, claimed: Predication, rule: Sentence) -> bool:
    """The claim speaks of the case that the rule leaves out: «при ликвидации уволить можно»."""
    sentence = part.sentence
    if any(word.text == "даже" for word in sentence.words):
        return False
    if claimed.force in _NEGATIVE:
        is_limited = rule.words_of(ClauseKind.CONSENT, ClauseKind.CONDITION) or rule.places(_ONLY)
        is_unmet = any(
            p.clause is ClauseKind.CONDITION and p.force in _NEGATIVE for p in sentence.predications
        )
        return bool(is_limited and (sentence.places(_LACKING) or is_unmet))
    lacked = [
        w for f in rule.places(_LACKING) for w in content(rule.words[f.stop : f.stop + 2])[:1]
    ]
    if lacked and not any(word.text == "без" for word in sentence.words):
        return any(word.among(sentence.words) for word in lacked)
    main = rule.words_of(ClauseKind.MAIN)
    excepted = [w for w in content(rule.words_of(ClauseKind.EXCEPTION)) if not w.among(main)]
    case = sentence.words_of(ClauseKind.CONDITION, ClauseKind.CONSENT) or part.words[:3]
    return any(word.among(case) for word in excepted)


def _unmatched(part: Part, claimed: Predication) -> Iterator[Fault]:
    """The action is put in other words, so only the rule's general tenor can be compared."""
    rule = part.rule
    stated = [s for s in rule.predications if s.clause is ClauseKind.MAIN]
    forces = {source.force for source in stated}
    if not stated:
        return
    if claimed.force is Force.EXEMPTION and not forces & _BORNE_OUT_BY[Force.EXEMPTION]:
        yield _conflict(part, claimed, rule, stated[0])
    bound = [source for source in stated if source.actors]
    if claimed.force is Force.DUTY and bound and all(_other_actor(claimed, s) for s in bound):
        actor = claimed.actors[0]
        if not actor.among(rule.words_of(ClauseKind.CONDITION)):
            reason = f"Норма не возлагает обязанность на «{actor.raw}»: в ней действует «{bound[0].actors[0].raw}»."
            yield Fault(Check.ROLE, Verdict.NOT_STATED, reason, bound[0].actors)


def _discretion(part: Part) -> Iterator[Fault]:
    """«По своему усмотрению», «это право», «но не обязан» need a rule that leaves a choice."""
    sentence, rule = part.sentence, part.rule
    marks = [found for found in sentence.places(_DISCRETION) if found.start in part.places]
    marks += [
        range(p.place - 1, p.place + 1)
        for p in part.predications
        if p.force is Force.EXEMPTION
        and p.clause is ClauseKind.MAIN
        and not any(o.place == p.place and o.action for o in part.predications)
    ]
    if not marks or rule.places(_DISCRETION):
        return
    main = [source for source in rule.predications if source.clause is ClauseKind.MAIN]
    spoken_of = [s for s in main if s.action and s.action.among(sentence.words)] or main
    duties = [source for source in spoken_of if source.force is Force.DUTY]
    if spoken_of and (duties or all(s.force in (Force.PLAIN, Force.BAN) for s in spoken_of)):
        words = _words(rule, (duties or spoken_of)[0])
        reason = f"В утверждении — выбор («{printed(sentence.at(marks[0]))}»), в норме его нет: «{printed(words)}»."
        yield Fault(Check.MODALITY, Verdict.CONTRADICTED, reason, words)


def _condition_polarity(part: Part, claimed: Predication, action: Word) -> Iterator[Fault]:
    """«Если представил» for «если не представил»."""
    stated = [
        source
        for source in part.rule.predications
        if source.clause is ClauseKind.CONDITION
        and source.action
        and _same_root(action, source.action)
    ]
    is_negative = claimed.force in _NEGATIVE
    if stated and all((source.force in _NEGATIVE) != is_negative for source in stated):
        ours, theirs = (
            {p.force in _NEGATIVE for p in s.predications if p.clause is ClauseKind.MAIN}
            for s in (part.sentence, part.rule)
        )
        if ours == theirs:
            yield _conflict(part, claimed, part.rule, stated[0])


def _conflict(part: Part, claimed: Predication, rule: Sentence, source: Predication) -> Fault:
    plain = {Force.PLAIN, Force.DENIAL}
    check = Check.NEGATION if {claimed.force, source.force} & plain else Check.MODALITY
    reason = (
        f"В утверждении — {claimed.force} («{printed(_words(part.sentence, claimed))}»), "
        f"в норме — {source.force} («{printed(_words(rule, source))}»)."
    )
    return Fault(check, Verdict.CONTRADICTED, reason, _words(rule, source))


def _words(sentence: Sentence, predication: Predication) -> list[Word]:
    places = {predication.place}
    if predication.action:
        places.add(sentence.words.index(predication.action))
    places |= {place - 1 for place in places if sentence.text_at(place - 1) == "не"}
    places |= {place + 1 for place in places if sentence.text_at(place + 1) in ("право", "быть")}
    return sentence.at(sorted(places))
