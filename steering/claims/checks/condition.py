"""A claim keeps the conditions and exceptions of its rule, or says that there are some."""

from collections.abc import Iterator

from steering.claims.checks.quantity import states
from steering.claims.clauses import Clause, ClauseKind
from steering.claims.model import Check, Verdict
from steering.claims.predications import Force
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import Sentence
from steering.claims.thesaurus import thesaurus
from steering.claims.words import Word, content, marker, printed, read_words

HEDGE = marker(
    r"""по общему правилу|как правило|обычно|в общем случае|по умолчанию|в принципе|
    в (?:некоторых|отдельных|определенных|ряде|\w+нных) (?:\w+ )?случа(?:ях|ев)|иногда|
    при (?:определенных|некоторых|соблюдении) (?:\w+ )?услови\w+|
    исключения не (?:применя|действу)\w+"""
)
_ABSOLUTE = marker(
    r"""(?<!не )всегда|никогда|(?:в|во|при) (?:люб\w+|всех|всяк\w+) (?:\w+ ){0,2}(?:случа|обстоятельств|услови|ситуаци)\w*|
    ни (?:в|при) (?:как\w+|коем) \w+|без (?:\w+ )?(?:исключени|оговорок|услови)\w*|безусловно|безоговорочно|
    исключени\w+ (?:\w+ ){0,3}(?:нет|не (?:допуска|быва|предусм|существу|зна)\w+)|нет (?:\w+ )?исключений|
    всякий раз|абсолютно|автоматически"""
)
_REGARDLESS = marker(
    r"бы (?:\w+ ){0,3}ни|(?:независимо|вне зависимости) от|невзирая на|несмотря на|даже|неважно"
)
_ANY = marker(r"люб(?:ой|ая|ое|ые|ого|ому|ую|ых|ым|ыми|ом)|всяк\w+|все|всех|всем|кажд\w+")
_CONCESSIVE = marker(
    r"независимо|вне зависимости|в том числе|включая|даже|несмотря|и (?:в случае|до|после|при|без)|люб\w+|всяк\w+"
)
_OCCASION = marker(r"из - за|вследствие|в связи с")
_CONSENTING = read_words("согласие")
_LIMITS = (ClauseKind.CONDITION, ClauseKind.CONSENT, ClauseKind.EXCEPTION)
_NAMES = {
    ClauseKind.EXCEPTION: "Опущено исключение",
    ClauseKind.CONSENT: "Опущено условие",
    ClauseKind.CONDITION: "Опущено условие",
    ClauseKind.RELATIVE: "Опущено ограничение",
}


def check_conditions(part: Part) -> Iterator[Fault]:
    sentence = part.sentence
    absolute = _absolute_words(part)
    if absolute:
        yield from _against_absolute(part, absolute)
    yield from _of_another_rule(part)
    if not _states_rule(part) or sentence.places(HEDGE):
        return
    near = [r for r in part.ranked if part.nearness[r] >= 0.9 * part.nearness[part.rule]]
    dropped = [next((c for c in _limits(part, r) if not _is_kept(part, r, c)), None) for r in near]
    if all(dropped) and dropped[0]:
        words = part.rule.at(dropped[0].places)
        reason = f"{_NAMES[dropped[0].kind]}: «{printed(words)}»."
        yield Fault(Check.CONDITION, Verdict.NOT_STATED, reason, words)


def _states_rule(part: Part) -> bool:
    """Unlike a part that only explains another, or tells a detail from outside the main clause."""
    rule = part.rule
    main = rule.words_of(ClauseKind.MAIN)
    actions = [p.action for p in rule.predications if p.action and p.clause is ClauseKind.MAIN]
    if part.quantities or any(p.action and p.action.among(actions) for p in part.predications):
        return True
    known = [word for word in content(part.words) if word.among(rule.words)]
    in_main = sum(word.among(main) for word in known)
    return in_main >= max(2, len(known) / 2)


def _of_another_rule(part: Part) -> Iterator[Fault]:
    """The consequence is this rule's, but the case is the one that its neighbour describes."""
    kinds = (ClauseKind.CONDITION, ClauseKind.RELATIVE)
    case, own = content(part.sentence.words_of(*kinds)), part.rule.words_of(*kinds)
    for other in part.ranked[1:] if case and own and not part.rule.own_start else ():
        theirs = other.words_of(*kinds)
        borrowed = [w for w in case if w.among(theirs) and not w.among(part.rule.words)]
        telling = [
            w for w in content(own) if not w.among(theirs) and w.lemma not in thesaurus().persons
        ]
        if borrowed and telling and not any(word.among(part.sentence.words) for word in telling):
            if any(
                w.among(other.words_of(ClauseKind.MAIN)) and not w.among(part.rule.words)
                for w in part.sentence.words_of(ClauseKind.MAIN)
            ):
                continue
            reason = f"В норме это сказано о другом случае: «{printed(own)}»."
            yield Fault(Check.CONDITION, Verdict.CONTRADICTED, reason, own)


def _absolute_words(part: Part) -> list[Word]:
    """«всегда», «что бы ни…», «любой», unless the rule itself says so."""
    sentence, rule = part.sentence, part.rule
    found = [] if rule.places(_ABSOLUTE) else sentence.places(_ABSOLUTE)
    if not rule.places(_CONCESSIVE):
        found += sentence.places(_REGARDLESS)
    if not rule.places(_ANY):
        found += [
            f
            for f in sentence.places(_ANY)
            if sentence.text_at(f.start).startswith(("люб", "всяк"))
        ]
    return next((sentence.at(f) for f in found if f.start in part.places), [])


def _against_absolute(part: Part, absolute: list[Word]) -> Iterator[Fault]:
    """Every limit on the same action counts here, in whichever sentence it stands."""
    whole = Part(part.sentence, range(len(part.sentence.words)), part.rules)
    actions = [
        p.action for p in whole.rule.predications if p.action and p.clause is ClauseKind.MAIN
    ]
    actions = [action for action in actions if action.among(whole.words)] or actions
    for rule in whole.ranked:
        is_own = rule is whole.rule
        if not is_own and rule.own_start:
            continue
        for clause in _limits(whole, rule, strictly=is_own):
            is_unmet = _follows(part.sentence, absolute[-1], rule, clause) or not _is_told(
                whole, rule, clause
            )
            if clause.kind is ClauseKind.EXCEPTION or (
                is_unmet and (is_own or _qualifies(rule, actions))
            ):
                yield _overstated(absolute, rule.at(clause.places))
    for found in [] if whole.rule.places(_CONCESSIVE) else part.sentence.places(_REGARDLESS):
        if part.sentence.text_at(found.start) != "даже":
            reason = f"В норме нет оговорки «{printed(part.sentence.words[found.start : found.stop + 2])}»."
            yield Fault(Check.CONDITION, Verdict.NOT_STATED, reason)
    for rule in whole.ranked[1:]:
        bans = [
            p
            for p in rule.predications
            if p.action and p.force in (Force.BAN, Force.DENIAL) and p.clause is ClauseKind.MAIN
        ]
        allows = any(
            p.force not in (Force.BAN, Force.DENIAL)
            for p in whole.predications
            if p.clause is ClauseKind.MAIN
        )
        if allows and any(p.action and p.action.among(actions) for p in bans):
            yield _overstated(absolute, rule.words)


def _overstated(absolute: list[Word], limit: "list[Word] | tuple[Word, ...]") -> Fault:
    reason = f"В утверждении — «{printed(absolute)}», а норма оговаривает: «{printed(limit)}»."
    return Fault(Check.CONDITION, Verdict.CONTRADICTED, reason, limit)


def _qualifies(rule: Sentence, actions: list[Word]) -> bool:
    return any(
        p.action and p.action.among(actions)
        for p in rule.predications
        if p.clause is ClauseKind.MAIN
    )


def _follows(sentence: Sentence, mark: Word, rule: Sentence, clause: Clause) -> bool:
    """«независимо от его согласия» names the condition only to set it aside."""
    if mark.text not in ("от", "на") and mark.text != "даже":
        return False
    start = sentence.words.index(mark) + 1
    if mark.text == "даже" and sentence.text_at(start) != "без":
        return False
    return any(word.among(sentence.words[start : start + 4]) for word in _terms(rule, clause))


def _limits(part: Part, rule: Sentence, *, strictly: bool = False) -> Iterator[Clause]:
    """The clauses that limit what the part says. Those of another branch limit that branch."""
    branch = max(rule.branches, key=lambda branch: _overlap(part, rule, branch))
    predicates = [p.place for p in rule.predications if p.clause is ClauseKind.MAIN]
    is_ban = any(p.force is Force.BAN and p.clause is ClauseKind.MAIN for p in rule.predications)
    first_relative = next((c for c in rule.clauses if c.kind is ClauseKind.RELATIVE), None)
    if first_relative and rule.kind_at(first_relative.places[0] - 2) is not ClauseKind.MAIN:
        first_relative = None
    if rule.own_start:
        first_relative = None
    for clause in rule.clauses:
        if not clause.places:
            continue
        start = clause.places[0]
        is_last = clause.places[-1] >= len(rule.words) - 2
        if clause.kind is ClauseKind.EXCEPTION and rule.text_at(start - 1) == "(":
            # It limits only the thing that it follows.
            if all(w.among(part.words) for w in content(rule.words[max(start - 3, 0) : start])):
                yield clause
        elif clause.kind is ClauseKind.EXCEPTION and is_last:
            yield clause
        elif clause.kind in _LIMITS:
            if (start in branch or start < rule.own_start) and not _is_setting(rule, start):
                yield clause
        elif clause.kind is ClauseKind.RELATIVE and start in branch:
            before = rule.words[max(start - 2, 0)]
            limits_subject = (
                bool(predicates)
                and start < predicates[0]
                and not rule.at(
                    p for c in rule.clauses if c.kind in _LIMITS for p in c.places if p == start - 2
                )
            )
            # «Запрещается распространение информации, которая…» bans only that information.
            narrows_ban = (
                (strictly or is_ban) and clause is first_relative and start > rule.own_start
            )
            if narrows_ban or (before.party and (limits_subject or _numbers(rule, clause))):
                yield clause


def _is_setting(rule: Sentence, start: int) -> bool:
    """«испытание при приеме» names the thing; «…или в случае утраты» adds a case to it."""
    if rule.text_at(start) == "при" and start not in (0, rule.own_start):
        return not rule.text_at(start + 1).startswith(
            ("налич", "отсутств", "услов", "соблюд", "не")
        )
    return rule.text_at(start) in ("в", "по") and rule.text_at(start - 1) in ("или", "либо", "и")


def _overlap(part: Part, rule: Sentence, branch: range) -> float:
    words = rule.at(branch)
    numbers = [q for q in rule.quantities if q.place.start in branch and states(part, rule, q)]
    return sum(word.among(words) for word in content(part.words)) + 10 * len(numbers)


def _numbers(rule: Sentence, clause: Clause) -> list["object"]:
    return [q for q in rule.quantities if q.place.start in clause.places and q.unit]


def _terms(rule: Sentence, clause: Clause) -> list[Word]:
    """What the clause says that the rule's main words do not."""
    places = clause.places
    subjects = [
        rule.words.index(p.actors[0]) if p.actors else p.place
        for p in rule.predications
        if p.clause is ClauseKind.MAIN
    ]
    if places[0] == 0 and subjects:
        # An opening condition takes with it all that stands before the subject.
        places = list(range(max(min(subjects), places[-1] + 1)))
    main = {word.lemma for word in rule.words_of(ClauseKind.MAIN) if word not in rule.at(places)}
    terms = content(rule.at(places))
    return [word for word in terms if word.lemma not in main] or terms


def _is_named(part: Part, rule: Sentence, clause: Clause) -> bool:
    terms = _terms(rule, clause)
    return not terms or any(word.among(part.sentence.words) for word in terms)


def _is_told(part: Part, rule: Sentence, clause: Clause) -> bool:
    """More than named: the claim has a condition of its own, or most of this one's words."""
    terms = _terms(rule, clause)
    named = sum(word.among(part.sentence.words) for word in terms)
    return 2 * named > len(terms) or bool(named and part.sentence.words_of(ClauseKind.CONDITION))


def _is_kept(part: Part, rule: Sentence, clause: Clause) -> bool:
    sentence = part.sentence
    if clause.kind is ClauseKind.EXCEPTION:
        return bool(sentence.words_of(ClauseKind.EXCEPTION)) or _speaks_of_exception(
            part, rule, clause
        )
    if clause.kind is ClauseKind.CONSENT:
        return any(word.among(_CONSENTING) for word in sentence.words) or _is_negative(part)
    numbers = [q for q in rule.quantities if q.place.start in clause.places and q.unit]
    if numbers and not any(states(part, rule, number) for number in numbers):
        return False
    alternatives = [
        c
        for c in rule.clauses
        if c.kind is clause.kind and c is not clause and _is_alternative(rule, c, clause)
    ]
    has_own = (
        bool(sentence.words_of(ClauseKind.CONDITION) or sentence.places(_OCCASION))
        or "GRND" in sentence.words[0].tags
    )
    return (
        bool(numbers) or has_own or any(_is_named(part, rule, c) for c in (clause, *alternatives))
    )


def _is_alternative(rule: Sentence, one: Clause, other: Clause) -> bool:
    later = max(one.places[0], other.places[0])
    return bool({rule.text_at(later), rule.text_at(later - 1)} & {"или", "либо", "также", "равно"})


def _is_negative(part: Part) -> bool:
    return all(
        p.force in (Force.BAN, Force.DENIAL)
        for p in part.predications
        if p.clause is ClauseKind.MAIN
    ) and bool(part.predications)


def _speaks_of_exception(part: Part, rule: Sentence, clause: Clause) -> bool:
    return _is_named(part, rule, clause) and (
        bool(part.sentence.words_of(ClauseKind.CONDITION))
        or any(word.among(part.words[:3]) for word in _terms(rule, clause))
    )
