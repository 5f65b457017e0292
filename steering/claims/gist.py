"""The word or figure that an answer opens with, and the checks that allow it.

«Да» is a claim too. The chat model alone never makes it: it says yes where the law says no.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import razdel

from kg.russian.clauses import ClauseKind
from kg.russian.quantities import Quantity
from kg.russian.words import Word, content, printed, read_words
from steering.claims.entailment import Judge
from steering.claims.sentences import Sentence, read_sentences, rules_of
from steering.claims.spans import spans
from steering.runs.records.claims import Check, Claim, ClaimType, Proposition, Verdict
from steering.runs.records.ledger import Entry

YES, NO = "Да", "Нет"

_PARTICLE = re.compile(r"\s+ли\b")
_OPENS_WITH_MODAL = re.compile(r"(?:а\s+)?(?:можно|нужно|надо)\b", re.IGNORECASE)
# «Нет» to a question with «не» or «или» means either thing.
_TWO_WAYS = {"не", "нельзя", "или"}
_CALENDAR = {"час", "день", "сутки", "неделя", "месяц", "квартал", "год"}
_OWN_VERDICT = re.compile(r"\A(?:да|нет)\b[\s,.:!—-]*", re.IGNORECASE)
_MEASURED = ("time", "рубль", "процент", "крат")
_MOST = 0.75
_UNLIKELY, _SURE, _CERTAIN = 0.1, 0.8, 0.95


@dataclass(frozen=True)
class Gist:
    text: str
    proposition: Proposition
    hedge: str = ""


def yes_or_no(question: str, entry: Entry, judge: Judge) -> Gist | None:
    """Where the entailment model and the force of the provision's own rule agree."""
    statement = _as_statement(question)
    rules = rules_of(entry)
    if statement is None or not rules:
        return None
    asked = content(statement.words)
    rule = max(rules, key=lambda rule: sum(word.among(rule.words) for word in asked))
    excepted = rule.words_of(ClauseKind.EXCEPTION)
    general = [word for word in rule.words if word not in excepted]
    # A question with a word of the exception, or one that the rule lacks, may be another case.
    if not all(_is_said(word, statement.words, general) for word in asked):
        return None
    # An exception makes the entailment model read a ban as a permission.
    premise = printed(general, len(general)) if rule.is_negative else entry.text
    scores = judge(premise, statement.text)
    is_barred = rule.is_negative and scores.entailment < min(_UNLIKELY, scores.contradiction)
    if scores.entailment >= _SURE and not rule.is_negative:
        word, reason = YES, f"Из нормы следует: «{statement.text}»"
    elif is_barred or scores.contradiction >= _CERTAIN:
        word, reason = NO, f"Норма исключает: «{statement.text}»"
    else:
        return None
    proposition = _supported(word, Check.ENTAILMENT, reason, rule.words, scores.entailment)
    # Nothing here has weighed the facts that come before the question.
    has_facts = not next(razdel.sentenize(question)).text.endswith("?") and "?" in question
    return Gist(word, proposition, "по общему правилу " if has_facts else "")


def figure(said: str, entry: Entry) -> Gist | None:
    """The provision's only figure, in its own words, if the model has read off the same one."""
    stated = _figures(rules_of(entry))
    if len(stated) != 1 or not has_only_figures_of(said, entry):
        return None
    [(rule, quantity)] = stated.values()
    words = rule.at(quantity.extent)
    text = printed(words)
    return Gist(text[:1].upper() + text[1:], _supported(text, Check.QUANTITY, "Дословно.", words))


def has_only_figures_of(said: str, entry: Entry) -> bool:
    """All of them and no other: of two periods, one alone may be the other case's."""
    return _figures(_sentences(said)).keys() == _figures(rules_of(entry)).keys()


def keeps_to(question: str, said: str, entry: Entry) -> bool:
    """The sentence has most of the words that the question and the provision share."""
    law, own = read_words(entry.text), read_words(said)
    shared = [word for word in content(read_words(question)) if word.among(law)]
    return sum(word.among(own) for word in shared) >= _MOST * len(shared)


def bare(sentence: str) -> str:
    """Without a yes or no of the model's own, which nothing has checked."""
    text = _OWN_VERDICT.sub("", sentence.strip())
    return text[:1].upper() + text[1:]


def led_by(gist: Gist, claim: Claim) -> Claim:
    """A verified claim that opens with its gist."""
    first = claim.text.partition(" ")[0]
    is_name = first[1:] != first[1:].lower()
    body = claim.text if is_name else claim.text[:1].lower() + claim.text[1:]
    joint = ": " if claim.type is ClaimType.QUOTE else ", "
    return claim.model_copy(
        update={
            "type": ClaimType.ASSERTION,
            "text": f"{gist.text}{joint}{gist.hedge}{body}",
            "reason": " ".join(dict.fromkeys((gist.proposition.reason, claim.reason))),
            "propositions": (gist.proposition, *claim.propositions),
        }
    )


def _as_statement(question: str) -> Sentence | None:
    """«Можно ли уволить?» as «Можно уволить.» None unless one plain yes or no answers it."""
    asked = [part.text for part in razdel.sentenize(question) if part.text.endswith("?")]
    text = (asked or [question.strip()])[0]
    if len(asked) > 1 or not (_PARTICLE.search(text) or _OPENS_WITH_MODAL.match(text)):
        return None
    sentences = _sentences(_PARTICLE.sub("", text).rstrip("?. ") + ".")
    if len(sentences) != 1 or len(_PARTICLE.findall(text)) > 1:
        return None
    [statement] = sentences
    is_two_ways = statement.is_negative or any(
        w.text in _TWO_WAYS for w in statement.words_of(ClauseKind.MAIN)
    )
    # Entailment models do not compare figures: «раз в месяц» passes for «каждые полмесяца».
    counts = statement.quantities or any(word.lemma in _CALENDAR for word in statement.words)
    return None if is_two_ways or counts else statement


def _is_said(word: Word, own: Sequence[Word], rule: Sequence[Word]) -> bool:
    """In the same sense: «уволиться» is not «уволить», nor «по причине» «без причины»."""
    is_reflexive = "INFN" in word.tags and word.text.endswith("ся")
    return any(
        _is_lacked(word, own) == _is_lacked(other, rule)
        for other in rule
        if (word.lemma == other.lemma if is_reflexive else word.among([other]))
    )


def _is_lacked(word: Word, words: Sequence[Word]) -> bool:
    place = words.index(word)
    return any(before.text == "без" for before in words[max(place - 2, 0) : place])


def _sentences(text: str) -> list[Sentence]:
    return [Sentence(words) for words in read_sentences(text)]


def _figures(sentences: Sequence[Sentence]) -> dict[object, tuple[Sentence, Quantity]]:
    return {
        quantity.measure: (sentence, quantity)
        for sentence in sentences
        for quantity in sentence.quantities
        if quantity.dimension in _MEASURED
    }


def _supported(
    text: str, check: Check, reason: str, words: Sequence[Word], entailment: float | None = None
) -> Proposition:
    return Proposition(
        text=text,
        verdict=Verdict.SUPPORTED,
        check=check,
        reason=reason,
        spans=spans(words),
        entailment=entailment and round(entailment, 3),
    )
