"""A claim keeps the conditions and exceptions of its rule, or says that there are some."""

from collections.abc import Iterator

from kg.russian.clauses import ClauseKind
from kg.russian.thesaurus import thesaurus
from kg.russian.words import content, marker, printed, read_words
from steering.claims.limits import OTHER_TERM, Limit, gives, limits_of
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import Sentence
from steering.claims.stated import stated_in
from steering.runs.records.claims import Check, Verdict

_HEDGE = marker(
    r"""по общему правилу|как правило|обычно|в общем случае|по умолчанию|иногда|
    в (?:некоторых|отдельных|ряде|\w+нных) (?:\w+ ){0,2}случа(?:ях|ев)|
    при (?:определенных|некоторых|соблюдении) (?:\w+ )?услови\w+"""
)
_NO_EXCEPTION_APPLIES = marker(
    r"исключения не (?:применя|действу)\w+|не подпада\w+ под исключени\w+"
)
_OCCASION = marker(r"из - за|вследствие|в связи с")
_CONSENT = "согласие"
# They share a synonym with it, and are no one's consent.
_AGREEMENTS = ("договор", "контракт", "сделка")
_NAMES = {ClauseKind.EXCEPTION: "исключение", ClauseKind.RELATIVE: "ограничение"}
_CASES = (ClauseKind.CONDITION, ClauseKind.RELATIVE)


def check_conditions(part: Part) -> Iterator[Fault]:
    yield from _of_another_rule(part)
    if part.sentence.places(OTHER_TERM) and not part.sentence.quantities:
        for term in stated_in(part.rule)[:1]:
            reason = f"Опущен сам срок: «{printed(term.words)}»."
            yield Fault(Check.CONDITION, Verdict.NOT_STATED, reason, term.words)
    if not _states_rule(part):
        return
    dropped = [[x for x in limits_of(part, rule) if not _is_kept(part, x)] for rule in part.closest]
    if all(dropped):
        limit = dropped[0][0]
        reason = f"Опущено {_NAMES.get(limit.kind, 'условие')}: «{printed(limit.words)}»."
        yield Fault(Check.CONDITION, Verdict.NOT_STATED, reason, limit.words)


def _states_rule(part: Part) -> bool:
    """Unlike a part that only explains another, or tells a detail from outside the main clause."""
    rule = part.rule
    if part.quantities or any(p.action and p.action.among(rule.actions) for p in part.predications):
        return True
    known = [word for word in content(part.words) if word.among(rule.words)]
    in_main = sum(word.among(rule.words_of(ClauseKind.MAIN)) for word in known)
    return in_main >= max(2, len(known) / 2)


def _is_kept(part: Part, limit: Limit) -> bool:
    claim = part.sentence
    is_hedged = bool(claim.places(_HEDGE))
    if limit.kind is ClauseKind.EXCEPTION:
        has_own = claim.words_of(ClauseKind.EXCEPTION) or claim.places(_NO_EXCEPTION_APPLIES)
        # «При ликвидации…» speaks of the exception itself.
        case = [*claim.words_of(ClauseKind.CONDITION, ClauseKind.CONSENT), *part.words[:3]]
        return is_hedged or bool(has_own) or any(word.among(case) for word in limit.terms)
    if limit.kind is ClauseKind.CONSENT:
        said = (word for word in claim.words if word.lemma not in _AGREEMENTS)
        return read_words(_CONSENT)[0].among(said) or claim.is_negative
    # «По общему правилу» owns to provisos; it does not say when the rule applies at all.
    if is_hedged and not limit.is_leading:
        return True
    if limit.thresholds and (limit.is_leading or not _has_condition(claim)):
        return any(gives(claim, threshold) for threshold in limit.thresholds)
    is_named = any(x.is_told_in(claim) for x in (limit, *limit.alternatives))
    is_exclusion = limit.kind is ClauseKind.RELATIVE and limit.words[0].text == "не"
    return is_named or (_has_condition(claim) and not is_exclusion)


def _has_condition(claim: Sentence) -> bool:
    """In words of its own, which the entailment model then compares with the source's."""
    has_gerund = any("GRND" in word.tags for word in claim.words)
    return has_gerund or bool(claim.words_of(ClauseKind.CONDITION) or claim.places(_OCCASION))


def _of_another_rule(part: Part) -> Iterator[Fault]:
    """The consequence is this rule's, but the case is the one that its neighbour describes."""
    claim, rule = part.sentence, part.rule
    case, own = content(claim.words_of(*_CASES)), rule.words_of(*_CASES)
    if not case or rule.own_start:
        return
    for other in part.ranked[1:]:
        theirs = other.words_of(*_CASES)
        telling = [
            w for w in content(own) if not w.among(theirs) and w.lemma not in thesaurus().persons
        ]
        borrowed = [w for w in case if w.among(theirs) and not w.among(rule.words)]
        consequence = other.words_of(ClauseKind.MAIN)
        draws_on_both = any(
            w.among(consequence) and not w.among(rule.words)
            for w in claim.words_of(ClauseKind.MAIN)
        )
        if (
            telling
            and borrowed
            and not draws_on_both
            and not any(w.among(claim.words) for w in telling)
        ):
            reason = f"В норме это сказано о другом случае: «{printed(own)}»."
            yield Fault(Check.CONDITION, Verdict.CONTRADICTED, reason, own)
