"""The word or figure that an answer opens with, and the checks that allow it.

«Да» is a claim too. The chat model's opinion alone never makes it: it says yes where the law says no.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import razdel

from steering.claims.clauses import ClauseKind
from steering.claims.entailment import Judge
from steering.claims.model import Check, Claim, ClaimType, Proposition, Verdict
from steering.claims.quantities import Quantity
from steering.claims.sentences import Sentence, read_sentences, rules_of
from steering.claims.words import Word, content, printed, read_words, spans
from steering.ledger import Entry

YES, NO = "Да", "Нет"

_PARTICLE = re.compile(r"\s+ли\b")
_OPENS_WITH_MODAL = re.compile(r"(?:а\s+)?(?:можно|нужно|надо)\b", re.IGNORECASE)
# «Нет» to a question with «не» or «или» means either thing.
_TWO_WAYS = {"не", "нельзя", "или"}
_CALENDAR = {"час", "день", "сутки", "неделя", "месяц", "квартал", "год"}
_OWN_VERDICT = re.compile(r"\A(?:да|нет)\b[\s,.:!—-]*", re.IGNORECASE)
_MOST = 0.75
_SURE = 0.8
_DOUBTED = 0.2


@dataclass(frozen=True)
class Gist:
    text: str
    proposition: Proposition


def yes_or_no(question: str, entry: Entry, judge: Judge) -> Gist | None:
    """Where the entailment model and the force of the provision's own rule agree."""
    statement = _as_statement(question)
    rules = rules_of(entry)
    if statement is None or not rules:
        return None
    asked = content(statement.words)
    rule = max(rules, key=lambda rule: sum(word.among(rule.words) for word in asked))
    scores = judge(entry.text, statement.text)
    if scores.entailment >= _SURE and not rule.is_negative:
        word, reason = YES, f"Из нормы следует: «{statement.text}»"
    elif scores.entailment < _DOUBTED and (rule.is_negative or scores.contradiction >= _SURE):
        word, reason = NO, f"Норма исключает: «{statement.text}»"
    else:
        return None
    return Gist(word, _supported(word, Check.ENTAILMENT, reason, rule.words, scores.entailment))


def figure(said: str, entry: Entry) -> Gist | None:
    """The provision's only figure, in its own words, if the model has read off the same one."""
    stated = _figures(entry)
    read = {quantity.measure for sentence in _sentences(said) for quantity in sentence.quantities}
    if len(stated) != 1 or read != stated.keys():
        return None
    [(rule, quantity)] = stated.values()
    words = rule.at(quantity.extent)
    text = printed(words)
    return Gist(text[:1].upper() + text[1:], _supported(text, Check.QUANTITY, "Дословно.", words))


def has_every_figure(said: str, entry: Entry) -> bool:
    """Of two periods in a provision, one alone may be the other case's."""
    read = {quantity.measure for sentence in _sentences(said) for quantity in sentence.quantities}
    return read >= _figures(entry).keys()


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
            "text": f"{gist.text}{joint}{body}",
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
    is_two_ways = any(w.text in _TWO_WAYS for w in statement.words_of(ClauseKind.MAIN))
    # Entailment models do not compare figures: «раз в месяц» passes for «каждые полмесяца».
    counts = statement.quantities or any(word.lemma in _CALENDAR for word in statement.words)
    return None if is_two_ways or counts else statement


def _sentences(text: str) -> list[Sentence]:
    return [Sentence(words) for words in read_sentences(text)]


def _figures(entry: Entry) -> dict[object, tuple[Sentence, Quantity]]:
    return {q.measure: (rule, q) for rule in rules_of(entry) for q in rule.quantities if q.unit}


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
