"""A term runs from the event that the source names, and in the same direction."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from kg.russian.words import SAME_ROOT, Word, marker, printed, read_words
from steering.claims.checks.quantity import sources_of
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

_FROM = marker(
    r"""(?:с|со|от) (?:того |той |следующего )?(?:дня|даты|момента|времени)(?: ,)?(?: когда| как)?|
    (?:счита|отсчитыва|исчисля)\w+ (?:с|со|от)(?! (?:того|дня|даты|момента|времени|учетом))|
    (?<=течь )в день|(?<=начинается )в день|(?:день|дня) после(?: того , как)?"""
)
# These name an event only straight after a term: «десять дней после отзыва».
_BESIDE = marker(r"после(?: того , как| дня)?|с|со|от|до(?: дня| даты| момента)?|перед")
# «после запроса» says no less than «со дня получения запроса».
_LIGHT = read_words("получение поступление предъявление подача наступление совершение вручение")
_LONGEST_EVENT = 12


@dataclass(frozen=True)
class _Event:
    place: int
    words: list[Word]
    # «за три дня до отпуска»
    is_ahead: bool = False

    @property
    def terms(self) -> list[Word]:
        """Up to a reference: «определяемого по статье 200 ГК РФ»."""
        own = takewhile(lambda word: word.lemma not in ("статья", "ст"), self.words)
        return [word for word in own if word.is_content]

    @property
    def head(self) -> Word:
        """What happens: the verb of «когда он узнал», or the first noun."""
        verbs = (w for w in self.terms if w.is_finite and self.words[0].may_be("nomn"))
        nouns = (w for w in self.terms if "NOUN" in w.tags and not w.party)
        return next(verbs, None) or next(nouns, self.terms[0])


def check_start(part: Part) -> Iterator[Fault]:
    yield from _term_of_its_start(part)
    for event in _events(part.sentence):
        if event.place not in part.places:
            continue
        stated = _stated_events(part, event)
        if not stated:
            if not event.head.among(w for rule in part.rules for w in rule.words):
                reason = f"В норме не сказано, что срок считается от «{printed(event.words)}»."
                yield Fault(Check.QUANTITY, Verdict.NOT_STATED, reason)
        elif not any(_is_same(event, source, part) for source in stated):
            reason = (
                f"Срок считается иначе: в утверждении — «{_shown(part.sentence, event)}», "
                f"в норме — от «{printed(stated[0].words)}»."
            )
            yield Fault(Check.QUANTITY, Verdict.CONTRADICTED, reason, stated[0].words)


def _term_of_its_start(part: Part) -> Iterator[Fault]:
    """«представить за десять дней» for «решить за десять дней со дня представления»"""
    actions, rule = part.sentence.actions, part.rule
    if not part.quantities or _events(part.sentence) or any(a.among(rule.actions) for a in actions):
        return
    for event in _events(rule):
        if actions and all(action.likeness([event.head]) == SAME_ROOT for action in actions):
            reason = f"В норме от этого срок только считается: «{_shown(rule, event)}»."
            yield Fault(Check.QUANTITY, Verdict.NOT_STATED, reason, event.words)


def _shown(sentence: Sentence, event: _Event) -> str:
    return printed(sentence.words[event.place : sentence.place_of(event.words[-1]) + 1])


def _stated_events(part: Part, event: _Event) -> list[_Event]:
    """Those that go with the claim's term; failing that, all that the source names."""
    terms = [q for q in part.quantities if q.dimension == "time"]
    term = min(terms, key=lambda q: abs(q.place.start - event.place), default=None)
    sources = sources_of(part, term) if term else []
    own = [e for s in sources for e in _events(s.sentence) if e.place in s.territory]
    shared = [e for s in sources for e in _events(s.sentence)]
    nearest = [] if sources else _events(part.rule)
    return own or shared or nearest or [e for rule in part.ranked for e in _events(rule)]


def _is_same(claimed: _Event, source: _Event, part: Part) -> bool:
    if claimed.is_ahead != source.is_ahead:
        return False
    head = claimed.head
    if head.agrees(source.head):
        ours = [word for word in claimed.terms if word is not head and "NOUN" in word.tags]
        words = [word for rule in part.rules for word in rule.words]
        rivals = [w for rule in part.rules for event in _events(rule) for w in event.terms]
        known = [*source.terms, *(w for w in words if not w.party and not w.among(rivals))]
        return not ours or any(word.among(known) for word in ours) or len(source.terms) == 1
    nouns = [word for word in source.terms if "NOUN" in word.tags and not word.party]
    objects = (
        source.terms if claimed.is_ahead else [word for word in nouns[1:2] if word.may_be("gent")]
    )
    is_light = source.head.among(_LIGHT) or claimed.is_ahead
    is_other_act = head.among(_LIGHT) and not head.among(source.terms)
    is_alternative = any(
        head.agrees(word) and before.text in ("или", "либо", "и", "(")
        for before, word in zip(source.words, source.words[1:], strict=False)
    )
    return is_alternative or (is_light and not is_other_act and head.among(objects))


def _events(sentence: Sentence) -> list[_Event]:
    openers = {found.start: found for found in sentence.places(_FROM)}
    term_ends = {q.extent.stop for q in sentence.quantities if q.dimension == "time"}
    term_starts = {q.extent.start for q in sentence.quantities} | {
        q.place.start for q in sentence.quantities
    }
    for found in sentence.places(_BESIDE):
        is_taken = any(found.start in other for other in openers.values())
        if (
            found.start in term_ends
            and not is_taken
            and not term_starts & {found.start, found.stop}
        ):
            following = sentence.words[found.stop : found.stop + 2]
            if sentence.text_at(found.start)[0] != "с" or any(
                w.may_be("gent") for w in following[:1]
            ):
                openers[found.start] = found
    events = []
    for found in openers.values():
        words = _event_words(sentence, found.stop, set(openers) | term_starts)
        is_ahead = sentence.text_at(found.start) in ("до", "перед")
        events.append(_Event(found.start, words, is_ahead))
    return [event for event in events if event.terms]


def _event_words(sentence: Sentence, start: int, stops: set[int]) -> list[Word]:
    words: list[Word] = []
    is_clause = sentence.text_at(start - 1) in ("когда", "как")
    for place in range(start, min(start + _LONGEST_EVENT, len(sentence.words))):
        word = sentence.words[place]
        is_predicate = (word.is_finite or "INFN" in word.tags) and not is_clause
        is_subject = not is_clause and bool(word.party) and "nomn" in word.tags
        if is_subject or place in stops or word.text in ",;:." or is_predicate:
            break
        words.append(word)
    return words
