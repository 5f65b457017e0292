"""Which words of a sentence state the rule, and which limit it. Told by commas and conjunctions."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from kg.russian.words import Phrase, Word, marker


class ClauseKind(Enum):
    MAIN = auto()
    # «если…», «в случае…», «при…», «по заявлению…»
    CONDITION = auto()
    # «с письменного согласия…», «по соглашению сторон»
    CONSENT = auto()
    EXCEPTION = auto()
    # «работник, заключивший…», «срок, в который…»
    RELATIVE = auto()
    # «предупредив…», «чтобы…», «о том, что…», and whatever stands in parentheses.
    ASIDE = auto()


@dataclass
class Clause:
    kind: ClauseKind
    places: list[int] = field(default_factory=list)


_JOINED = r"(?:(?:а|и|но|либо|или|также|равно|только|лишь|даже|еще|уже|однако|причем) )*"
_CONDITION = re.compile(rf"{_JOINED}(?:если|когда|пока|поскольку|как только|при условии)\b")
_EXCEPTION = re.compile(rf"{_JOINED}(?:за исключением|кроме (?!того)|исключая|не считая)")
_OTHERWISE = re.compile(
    r"\b(?:ино[ей]|иного|иные|иных|друг(?:ой|ое|ие)|законами|законом|договором)\b"
)
_NOT_PROVIDED = re.compile(r"\bне (?:предусм|установ|устанав|вытек|следу|согласов|указ)")
_RELATIVE = re.compile(r"(?:\w+ ){0,3}(?:котор\w+|чь\w+)\b|(?:кто|кого|кому)\b")
_ASIDE = re.compile(rf"{_JOINED}(?:что|чтобы|прежде чем|то есть|в том числе|включая|как|чем)\b")
_MODIFIERS = r"(?:\w+(?:ого|ому|ой|его|ему|их|ее) ){0,2}(?:(?:одному )?лишь )?"
CONSENT = marker(
    rf"(?:с|по|при наличии) {_MODIFIERS}(?:согласи[яю]|соглашению|согласованию|разрешени[яю])"
)
_CIRCUMSTANCE = marker(
    rf"""в (?:\w+ )?случа(?:е|ях)|при(?! этом| чем)|(?:по|на основании) {_MODIFIERS}
    (?:заявлени[юя]|требовани[юя]|просьбе|желанию|запросу)"""
)
_NARROWING = (ClauseKind.CONDITION, ClauseKind.RELATIVE)
_LONGEST_CONSENT = 6


def find_clauses(phrase: Phrase) -> list[Clause]:
    """Every word but the marks between clauses belongs to one clause."""
    main = Clause(ClauseKind.MAIN)
    clauses = [main]
    # The conjunction's clause that a later segment may continue, and the segment before.
    opened: Clause | None = None
    previous = main
    for places, in_parentheses in _segments(phrase):
        words = phrase.at(places)
        kind = _opening_kind(words)
        # «за исключением случаев, предусмотренных…» and «…случаев, когда…» are one exception.
        if (
            kind in _NARROWING
            and clauses[-1].kind is ClauseKind.EXCEPTION
            and _ends_in_cases(phrase, clauses[-1])
        ):
            clauses[-1].places += places
            continue
        if in_parentheses and kind is not ClauseKind.EXCEPTION:
            clauses.append(Clause(ClauseKind.ASIDE, places))
            continue
        if kind is None:
            clause = _continued(phrase, places, opened, previous, main) or main
            clause.places += places
        else:
            clause = Clause(kind, places)
            clauses.append(clause)
        if clause.kind in (ClauseKind.CONDITION, ClauseKind.EXCEPTION) and not in_parentheses:
            opened = clause
        elif clause is main:
            opened = None
        previous = previous if in_parentheses else clause
    for clause in clauses:
        line = " ".join(word.text for word in phrase.at(clause.places))
        if clause.kind is ClauseKind.CONDITION and _is_unless(line):
            clause.kind = ClauseKind.EXCEPTION
    return clauses + _circumstances(phrase, main)


def _ends_in_cases(phrase: Phrase, clause: Clause) -> bool:
    return phrase.words[clause.places[-1]].lemma == "случай"


def _is_unless(line: str) -> bool:
    """«если иное не предусмотрено», «если законом не установлена…», «если не докажут»"""
    return " не дока" in line or bool(_OTHERWISE.search(line) and _NOT_PROVIDED.search(line))


def _segments(phrase: Phrase) -> list[tuple[list[int], bool]]:
    segments: list[tuple[list[int], bool]] = [([], False)]
    depth = 0
    for place, word in enumerate(phrase.words):
        before = phrase.words[place - 1]
        is_dash = word.text == "-" and before.end != word.start
        # «и (или)» is one conjunction.
        if "или" in (phrase.text_at(place + 1), before.text) and word.text in "()":
            continue
        if word.text in ",;:()" or is_dash:
            depth = max(depth + (word.text == "(") - (word.text == ")"), 0)
            segments.append(([], depth > 0))
        elif word.text == "если" and before.text in ("случае", "случаях", "либо", "или"):
            segments.append(([place], depth > 0))
        else:
            segments[-1][0].append(place)
    return [segment for segment in segments if segment[0]]


def _opening_kind(words: list[Word]) -> ClauseKind | None:
    line = " ".join(word.text for word in words)
    if _EXCEPTION.match(line):
        return ClauseKind.EXCEPTION
    if _CONDITION.match(line):
        return ClauseKind.CONDITION
    if _RELATIVE.match(line):
        return ClauseKind.RELATIVE
    head = next((w for w in words if w.text != "не" and "ADVB" not in w.tags), words[0])
    if "GRND" in head.tags or _ASIDE.match(line):
        return ClauseKind.ASIDE
    # A participle that opens a segment with a verb of its own is only an adjective of its subject.
    if "PRTF" in head.tags and not any(word.is_finite for word in words):
        return ClauseKind.RELATIVE
    return None


def _continued(
    phrase: Phrase, places: list[int], opened: Clause | None, previous: Clause, main: Clause
) -> Clause | None:
    words = phrase.at(places)
    if words[0].text in ("а", "но") and not main.places:
        return opened
    if words[0].text in ("то", "а", "но") or phrase.text_at(places[0] - 1) in (";", ":", "-"):
        return None
    has_verb = any(word.is_finite for word in words)
    goes_on = words[0].text in ("и", "или", "либо")
    for clause in filter(
        None, (previous if previous.kind is ClauseKind.RELATIVE else None, opened)
    ):
        own = phrase.at(clause.places)
        awaits_verb = clause.kind is ClauseKind.CONDITION or _RELATIVE.match(own[0].text + " ")
        if has_verb and awaits_verb and not any(word.is_finite for word in own):
            return clause
        if clause is opened and (goes_on or not (has_verb or _opens_with_subject(words))):
            return clause
    return None


def _opens_with_subject(words: list[Word]) -> bool:
    return bool(words[0].party) and "nomn" in words[0].tags


def _circumstances(phrase: Phrase, main: Clause) -> list[Clause]:
    """Conditions with no verb. Each runs up to the subject, the predicate or a mark."""
    found = []
    for kind, pattern in ((ClauseKind.CONSENT, CONSENT), (ClauseKind.CONDITION, _CIRCUMSTANCE)):
        for opener in phrase.places(pattern):
            if opener.start not in main.places:
                continue
            end = opener.stop
            while end in main.places and not _ends_circumstance(phrase, end):
                end += 1
            if kind is ClauseKind.CONSENT:
                end = min(end, opener.start + _LONGEST_CONSENT)
            found.append(Clause(kind, list(range(opener.start, end))))
            main.places = [place for place in main.places if not opener.start <= place < end]
    return found


def _ends_circumstance(phrase: Phrase, place: int) -> bool:
    word = phrase.words[place]
    is_subject = "nomn" in word.tags and "NOUN" in word.tags and not word.may_be("gent")
    is_addressee = bool(word.party) and "datv" in word.tags and phrase.text_at(place - 1) != "к"
    return word.is_finite or is_subject or is_addressee or word.text == "не" or "INFN" in word.tags
