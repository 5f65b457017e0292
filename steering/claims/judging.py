"""One sentence against the rules that it cites: the cheap checks first, then entailment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.errors import UnavailableError
from kg.russian.words import Word, content, printed
from steering.claims.checks.absolute import check_absolutes
from steering.claims.checks.condition import check_conditions
from steering.claims.checks.edits import check_edits
from steering.claims.checks.force import check_force
from steering.claims.checks.grounding import (
    check_grounding,
    foreign_phrases,
    is_rearranged,
    terms,
    unknown_words,
)
from steering.claims.checks.parties import check_parties
from steering.claims.checks.quantity import check_quantities, sources_of
from steering.claims.checks.sanction import Offence
from steering.claims.checks.start import check_start
from steering.claims.checks.wording import check_wording
from steering.claims.entailment import Judge, Scores
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import GENERALLY
from steering.claims.spans import spans
from steering.claims.windows import hypothesis, windows
from steering.runs.records.claims import Check, Proposition, Verdict

_CHECKS = (
    check_quantities,
    check_start,
    check_force,
    check_parties,
    check_wording,
    check_edits,
    check_absolutes,
    check_conditions,
    check_grounding,
)
# The model calls much a contradiction that is only put differently, so it must be sure.
_SURE_OF_CONTRADICTION = 0.9
# How far the bar rises from the threshold towards certainty: for other words, for a denial,
# and for things that are not the rule's or not in their place.
_FARTHEST, _DENIED, _REARRANGED = 0.6, 0.75, 0.78
# The least entailment of a phrase with a word that the source lacks.
_PHRASE = 0.5
_VETO = 0.5
_NOT_REACHED = "Не проверялось: другая часть утверждения уже не подтвердилась."


def judge_sentence(parts: Sequence[Part], judge: Judge, threshold: float) -> list[Proposition]:
    faults = [_worst(fault for check in _CHECKS for fault in check(part)) for part in parts]
    return _judged(parts, faults, judge, threshold)


def judge_penalty(
    part: Part, offence: Offence, judge: Judge, threshold: float
) -> list[Proposition]:
    """The sanction's data decide who and how much. What for is a matter of words."""
    fault = _worst([*offence.faults(), *check_grounding(part)])
    # The model cannot compare sums, so where every word is the source's it has only a veto.
    return _judged([part], [fault], judge, threshold if unknown_words(part) else None)


def _worst(faults: Iterable[Fault]) -> Fault | None:
    """A contradiction before a silence."""
    return min(faults, key=lambda fault: fault.verdict is not Verdict.CONTRADICTED, default=None)


def _judged(
    parts: Sequence[Part], faults: Sequence[Fault | None], judge: Judge, threshold: float | None
) -> list[Proposition]:
    if any(faults):
        return [
            refused(part.text, fault) if fault else _unchecked(part, _NOT_REACHED)
            for part, fault in zip(parts, faults, strict=True)
        ]
    try:
        return _entailed(parts, judge, threshold)
    except UnavailableError as error:
        return [_unchecked(part, str(error)) for part in parts]


def refused(text: str, fault: Fault) -> Proposition:
    return Proposition(
        text=text,
        verdict=fault.verdict,
        check=fault.check,
        reason=fault.reason,
        spans=spans(fault.words),
    )


@dataclass(frozen=True)
class _Reading:
    scores: Scores
    is_entailed: bool
    premise: str = ""


def _entailed(parts: Sequence[Part], judge: Judge, threshold: float | None) -> list[Proposition]:
    """A part leans on those before it, so the model reads it with them, the whole first."""
    whole = _read(parts, judge, threshold)
    propositions: list[Proposition] = []
    for count, part in enumerate(parts, 1):
        reading = whole
        if not whole.is_entailed and count < len(parts):
            reading = _read(parts[:count], judge, threshold)
        elif whole.is_entailed and len(parts) > 1 and _strangeness([part]) >= 0.5:
            # A long true beginning can carry a short invented ending.
            reading = _read([part], judge, threshold)
        if not reading.is_entailed:
            propositions.append(_not_entailed(part, reading.scores))
            return propositions + [_unchecked(later, _NOT_REACHED) for later in parts[count:]]
        if fault := _foreign(part, reading.premise, judge):
            propositions.append(refused(part.text, fault))
            return propositions + [_unchecked(later, _NOT_REACHED) for later in parts[count:]]
        propositions.append(_supported(part, reading.scores))
    return propositions


def _read(parts: Sequence[Part], judge: Judge, threshold: float | None) -> _Reading:
    """The less of a claim's wording the source has, the surer the model must be."""
    is_turned = parts[0].sentence.is_negative and not any(part.rule.is_negative for part in parts)
    distance = _DENIED if is_turned else min(_strangeness(parts), _FARTHEST)
    if any(map(is_rearranged, parts)) or any(map(_has_other_action, parts)):
        distance = _REARRANGED
    needed = threshold and threshold + (1 - threshold) * distance
    claim = hypothesis([word for part in parts for word in part.words], parts[0].sentence)
    tried = []
    for premise in windows(parts):
        tried.append(scores := judge(premise, claim))
        if scores.entails(needed) if needed else scores.contradiction < _VETO:
            return _Reading(scores, is_entailed=True, premise=premise)
        # More sentences bring more shared words, and the model forgets what it has just seen.
        if scores.contradiction >= _SURE_OF_CONTRADICTION and not parts[0].sentence.places(
            GENERALLY
        ):
            break
    return _Reading(max(tried, key=lambda scores: scores.entailment), is_entailed=False)


def _foreign(part: Part, premise: str, judge: Judge) -> Fault | None:
    """In a whole sentence the shared words drown a foreign one, so the model reads it alone."""
    for phrase in foreign_phrases(part):
        if judge(premise, phrase).entailment < _PHRASE:
            return Fault(Check.WORDING, Verdict.NOT_STATED, f"В норме нет этого: «{phrase}».")
    return None


def _has_other_action(part: Part) -> bool:
    """A copy but for what is allowed or banned: «хранить» for «раскрывать»."""
    unknown = unknown_words(part)
    return any([p.action] == unknown and "INFN" in unknown[0].tags for p in part.predications)


def _strangeness(parts: Sequence[Part]) -> float:
    """The share of words that nothing in the sources answers to. A noun counts twice."""
    count = sum(len(content(part.words)) for part in parts)
    unknown = [word for part in parts for word in unknown_words(part)]
    return sum(2 if "NOUN" in word.tags else 1 for word in unknown) / max(count, 1)


def _supported(part: Part, scores: Scores) -> Proposition:
    words = _supporting_words(part)
    return Proposition(
        text=part.text,
        verdict=Verdict.SUPPORTED,
        check=Check.ENTAILMENT,
        reason=f"Следует из слов нормы: «{printed(words, 40)}».",
        spans=spans(words),
        entailment=round(scores.entailment, 3),
    )


def _supporting_words(part: Part) -> list[Word]:
    """The stretches of the rule, from comma to comma, that bring the part's words and numbers."""
    rule = part.rule
    numbers = [s for q in part.quantities for s in sources_of(part, q)[:1] if s.sentence is rule]
    actions = [p.action for p in rule.predications if p.action and p.action.among(part.words)]
    anchors = {s.quantity.place.start for s in numbers} | {rule.place_of(a) for a in actions[:1]}
    kept = rule.stretches_for(terms(part), anchors)
    return rule.at(sorted(place for stretch in kept for place in stretch)) or list(rule.words)


def _not_entailed(part: Part, scores: Scores) -> Proposition:
    unknown = ", ".join(f"«{word.raw}»" for word in unknown_words(part)[:6])
    is_contradicted = scores.contradiction >= _SURE_OF_CONTRADICTION
    if is_contradicted:
        reason = f"По оценке модели проверки, норма говорит иное: «{printed(part.rule.words, 40)}»."
    elif unknown:
        reason = f"Из нормы это не следует: в ней ничего не отвечает словам {unknown}."
    else:
        nearest = printed(_supporting_words(part), 40)
        reason = f"Модель проверки не нашла, что это следует из слов нормы: «{nearest}»."
    return Proposition(
        text=part.text,
        verdict=Verdict.CONTRADICTED if is_contradicted else Verdict.NOT_STATED,
        check=Check.ENTAILMENT,
        reason=reason,
        spans=spans(part.rule.words) if is_contradicted else (),
        entailment=round(scores.entailment, 3),
    )


def _unchecked(part: Part, reason: str) -> Proposition:
    return Proposition(
        text=part.text, verdict=Verdict.UNCHECKED, check=Check.ENTAILMENT, reason=reason
    )
