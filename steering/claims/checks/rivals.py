"""Of several numbers in one provision, a claim must give the one for its own case."""

from collections.abc import Sequence

from kg.russian.clauses import ClauseKind
from kg.russian.words import Word, content, printed
from steering.claims.predications import Force
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import Sentence
from steering.claims.stated import Stated, stated_in
from steering.runs.records.claims import Check, Verdict

# What the claim's verb, or another of its numbers, counts for against an ordinary word.
_HEAVY = 3


def rival_fault(part: Part, claimed: Stated, source: Stated) -> Fault | None:
    if other := _of_another_pair(part, source):
        reason = f"«{printed(source.words)}» в норме относится не к «{printed(other.words)}»."
        return Fault(Check.QUANTITY, Verdict.NOT_STATED, reason, [*other.words, *source.words])
    context = _uncounted(part.sentence, claimed.territory)
    for rival in stated_in(*part.ranked):
        if not source.is_alike(rival) or rival.quantity.measure == source.quantity.measure:
            continue
        if rival.sentence is not source.sentence:
            verdict = _against_rule(part, claimed, source, rival)
        elif rival.territory != source.territory and not _is_told_by_period(claimed, source, rival):
            verdict = _against_branch(context, source, rival)
        else:
            verdict = None
        if verdict:
            rule = source.sentence
            case = rule.at(place for place in source.territory if place >= rule.own_start)
            reason = (
                f"«{printed(source.words)}» в норме относится к своему случаю: «{printed(case)}». "
                f"Для другого там «{printed(rival.words)}»."
            )
            return Fault(Check.QUANTITY, verdict, reason, [*case, *rival.words])
    return None


def _of_another_pair(part: Part, source: Stated) -> Stated | None:
    """In «на двух - треть, на трех - половина» a whole pair stands between two and a half."""
    used = {quantity.measure for quantity in part.quantities}
    before = [
        s
        for s in stated_in(source.sentence)
        if s.quantity.place.start < source.quantity.place.start
    ]
    own = [at for at, stated in enumerate(before) if stated.quantity.measure in used]
    if not own or before[own[-1]].quantity.measure == source.quantity.measure:
        return None
    first, *between = before[own[-1] :]
    is_pair = len(between) > 1 and between[0].is_alike(source) and between[-1].is_alike(first)
    return first if is_pair else None


def _against_rule(part: Part, claimed: Stated, source: Stated, rival: Stated) -> Verdict | None:
    """The sentence that has more of the claim's words, of those that tell the two apart, wins."""
    if _is_threshold(rival) and not _is_threshold(source):
        return None
    context = content(
        [*_uncounted(part.sentence, claimed.territory), *_uncounted(part.sentence, part.places)]
    )
    others = [s for s in stated_in(part.sentence) if s.quantity.place.start in claimed.territory]
    others.remove(claimed)
    ties = [pair for pair in part.sentence.ties if pair[1] in context]

    def lead(rule: Sentence, other: Sentence) -> int:
        words = [word for word in context if word.likeness(rule.words) > word.likeness(other.words)]
        numbers = sum(_holds(rule, s) and not _holds(other, s) for s in others)
        phrases = sum(rule.has_tie(*pair) and not other.has_tie(*pair) for pair in ties)
        weights = (
            _HEAVY if w in part.sentence.actions and not w.among(other.words) else 1 for w in words
        )
        return sum(weights) + _HEAVY * numbers + phrases

    ours, theirs = lead(source.sentence, rival.sentence), lead(rival.sentence, source.sentence)
    if ours != theirs:
        return Verdict.CONTRADICTED if ours < theirs else None
    is_general = part.rules.index(source.sentence) < part.rules.index(rival.sentence)
    # Of a list's deadlines, the first and shortest is when one must act at all.
    is_soonest = (
        source.quantity.dimension == "time" and source.quantity.measure < rival.quantity.measure
    )
    is_first_step = is_soonest and any(said.force is Force.DUTY for said in source.sentence.main)
    is_meant = is_general and (is_first_step or not source.sentence.own_start)
    return None if source.is_age or is_meant else Verdict.NOT_STATED


def _is_threshold(stated: Stated) -> bool:
    """It says when the rule applies, not what the rule is: «договор на срок до двух месяцев»."""
    kind = stated.sentence.kind_at(stated.quantity.place.start)
    has_other = len(stated.sentence.quantities) > 1
    return (
        has_other
        and kind is ClauseKind.CONDITION
        and stated.sentence.kind_at(stated.sentence.quantities[-1].place.start) is ClauseKind.MAIN
    )


def _holds(rule: Sentence, claimed: Stated) -> bool:
    is_stated = any(claimed.equals(s) and claimed.has_bound_of(s) for s in stated_in(rule))
    return is_stated or claimed.is_within(rule)


def _is_told_by_period(claimed: Stated, source: Stated, rival: Stated) -> bool:
    per = source.quantity.per
    return per != rival.quantity.per and any(word.lemma == per for word in claimed.sentence.words)


def _against_branch(context: Sequence[Word], source: Stated, rival: Stated) -> Verdict | None:
    """A later branch leaves out what it shares with the first, so only its own words tell it."""
    ours, theirs = _selectors(source, rival), _selectors(rival, source)
    own_hits, rival_hits = ([w for w in words if w.among(context)] for words in (ours, theirs))
    is_later = source.territory.start > rival.territory.start
    if not is_later and source.territory.start == 0 and not _has_predicate(rival):
        is_rivals = len(rival_hits) > 1 or any(
            w is theirs[0] or len(theirs) < 4 for w in rival_hits
        )
        return Verdict.CONTRADICTED if is_rivals else None
    if not ours:
        # «недвижимым имуществом … пятнадцати лет либо иным имуществом … пяти лет»
        main = [
            w
            for w in theirs
            if rival.sentence.kind_at(rival.sentence.place_of(w)) is not ClauseKind.EXCEPTION
        ]
        return Verdict.CONTRADICTED if is_later and set(main[-1:]) & set(rival_hits) else None
    if is_later and rival.territory.start == 0:
        return None if own_hits else Verdict.NOT_STATED
    return Verdict.CONTRADICTED if len(own_hits) < len(rival_hits) else None


def _has_predicate(stated: Stated) -> bool:
    return any(said.place in stated.territory for said in stated.sentence.main)


def _selectors(stated: Stated, other: Stated) -> list[Word]:
    """The words before a number that its rival's words lack."""
    sentence = stated.sentence
    own = _uncounted(sentence, range(stated.territory.start, stated.quantity.extent.start))
    return [word for word in own if not word.among(sentence.at(other.territory))]


def _uncounted(sentence: Sentence, places: range) -> list[Word]:
    return content(sentence.at(place for place in places if place not in sentence.counted))
