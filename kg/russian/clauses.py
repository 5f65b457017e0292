"""Which words of a sentence state the rule, and which limit it. Told by commas and conjunctions.

The verifier and the triplet extractor both read it.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import dropwhile, product

from kg.russian.thesaurus import thesaurus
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


@dataclass(eq=False)
class Clause:
    kind: ClauseKind
    places: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Segment:
    """The words between two marks, and the clause that they belong to."""

    places: list[int]
    clause: Clause


# Stands between a lead-in and its item, where the colon is not kept.
ITEM_BREAK = "¶"

_JOINED = r"(?:(?:а|и|но|либо|или|также|равно|только|лишь|даже|еще|уже|однако|причем) )*"
_CONDITION = re.compile(rf"{_JOINED}(?:если|когда|пока|поскольку|как только|при условии)\b")
_EXCEPTION = re.compile(rf"{_JOINED}(?:за исключением|кроме (?!того)|исключая|не считая)")
_OTHERWISE = re.compile(
    r"\b(?:ино[ей]|иного|иные|иных|друг(?:ой|ое|ие)|законами|законом|договором)\b"
)
_NOT_PROVIDED = re.compile(r"\bне (?:предусм|установ|устанав|вытек|следу|согласов|указ)")
_RELATIVE = re.compile(r"(?:[\w-]+ ){0,8}котор\w+\b|(?:\w+ ){0,3}чь\w+\b|(?:кто|кого|кому|где)\b")
_ASIDE = re.compile(
    rf"{_JOINED}(?:что|чтобы|прежде чем|то есть|в том числе|в частности|например|включая|как|чем"
    r"|хотя(?! бы)|насколько|о чем)\b"
)
_NEEDS_VERB = re.compile(rf"{_CONDITION.pattern}(?<!условии)|{_RELATIVE.pattern}|{_JOINED}что\b")
_MODAL = re.compile(r"обязан[аоы]?|обязу[ею]тся|долж(?:ен|н[аоы])|вправе|может|могут")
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
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")


def find_clauses(phrase: Phrase) -> list[Clause]:
    """The main clause comes first. Every word but the marks between clauses belongs to one."""
    found = list(dict.fromkeys(segment.clause for segment in find_segments(phrase)))
    main = next((c for c in found if c.kind is ClauseKind.MAIN), Clause(ClauseKind.MAIN))
    others = [clause for clause in found if clause is not main]
    for clause in others:
        if clause.kind is ClauseKind.CONDITION and _is_unless(_line(phrase.at(clause.places))):
            clause.kind = ClauseKind.EXCEPTION
    return [main, *others, *_circumstances(phrase, main)]


def find_segments(phrase: Phrase) -> list[Segment]:
    reader = _Reader(phrase)
    return [Segment(places, reader.add(places, aside)) for places, aside in _between_marks(phrase)]


class _Reader:
    """Takes a sentence's segments in order, and tells which clause each begins or continues."""

    def __init__(self, phrase: Phrase) -> None:
        self._phrase = phrase
        self._main = self._previous = self._latest = Clause(ClauseKind.MAIN)
        # The condition or exception that a later segment may continue.
        self._opened: Clause | None = None
        # Subordinate clauses that have yet to come to their verb, the innermost last.
        self._waiting: list[Clause] = []
        self._with_verb: set[Clause] = set()
        self._awaits_infinitive = False

    def add(self, places: list[int], in_parentheses: bool) -> Clause:
        words = self._phrase.at(places)
        is_first = self._phrase.text_at(places[0] - 1) in ("", ":", ITEM_BREAK)
        kind = _opening_kind(words, is_first=is_first)
        # «за исключением случаев, предусмотренных…» and «…случаев, когда…» are one exception.
        if (
            kind in _NARROWING
            and self._latest.kind is ClauseKind.EXCEPTION
            and _ends_in_cases(self._phrase, self._latest)
        ):
            clause = self._latest
        elif in_parentheses and kind is not ClauseKind.EXCEPTION:
            clause = self._latest = Clause(ClauseKind.ASIDE)
        elif kind is None:
            clause = self._continued(places)
        else:
            clause = self._latest = Clause(kind)
        clause.places += places
        if not in_parentheses:
            self._note(clause, words, opens=kind is not None)
        return clause

    def _note(self, clause: Clause, words: list[Word], *, opens: bool) -> None:
        self._previous = clause
        if clause.kind in (ClauseKind.CONDITION, ClauseKind.EXCEPTION):
            self._opened = clause
        elif clause is self._main:
            self._opened, self._waiting = None, []
            for word in words:
                if word.is_finite or "INFN" in word.tags:
                    self._awaits_infinitive = bool(_MODAL.fullmatch(word.text))
        if any(word.is_finite for word in words):
            self._with_verb.add(clause)
            self._waiting = [other for other in self._waiting if other is not clause]
        elif opens and _NEEDS_VERB.match(_line(words)):
            self._waiting.append(clause)

    def _continued(self, places: list[int]) -> Clause:
        words, main, opened = self._phrase.at(places), self._main, self._opened
        first, mark = words[0].text, self._phrase.text_at(places[0] - 1)
        has_verb = any(word.is_finite for word in words)
        if first in ("а", "но") and not main.places:
            return opened or main
        if self._waiting and first != "то" and mark not in (";", "-"):
            return self._waiting[-1]
        goes_on = first in ("и", "или", "либо")
        # «лицо, которое руководит, а также выполняет…»: the main verb is still to come.
        follows_verb = self._previous in self._with_verb and main not in self._with_verb
        if has_verb and follows_verb and (goes_on or first == "а"):
            return self._previous
        if opened is None or first in ("то", "а", "но") or mark in (";", ":", "-", ITEM_BREAK):
            return main
        return opened if goes_on or not (has_verb or self._resumes_main(words)) else main

    def _resumes_main(self, words: list[Word]) -> bool:
        """«…, работник, который…», «обязан, если…, передать вещь»."""
        if self._awaits_infinitive and any("INFN" in word.tags for word in words):
            return True
        if words[0].party and "nomn" in words[0].tags:
            return True
        noun = next((word for word in words if not word.tags & {"ADJF", "PRTF"}), words[0])
        is_subject = noun.may_be("NOUN", "nomn") and not noun.may_be("gent")
        return is_subject and not self._main.places and self._opened in self._with_verb


def _line(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _ends_in_cases(phrase: Phrase, clause: Clause) -> bool:
    return phrase.words[clause.places[-1]].lemma == "случай"


def _is_unless(line: str) -> bool:
    """«если иное не предусмотрено», «если законом не установлена…», «если не докажут»"""
    return " не дока" in line or bool(_OTHERWISE.search(line) and _NOT_PROVIDED.search(line))


def _between_marks(phrase: Phrase) -> list[tuple[list[int], bool]]:
    segments: list[tuple[list[int], bool]] = [([], False)]
    depth = 0
    for place, word in enumerate(phrase.words):
        before = phrase.words[place - 1]
        is_dash = word.text == "-" and before.end != word.start
        # «и (или)» is one conjunction.
        if "или" in (phrase.text_at(place + 1), before.text) and word.text in "()":
            continue
        if word.text in (*",;:()", ITEM_BREAK) or is_dash:
            depth = max(depth + (word.text == "(") - (word.text == ")"), 0)
            segments.append(([], depth > 0))
        elif word.text in ("если", "когда") and before.text in ("случае", "случаях", "либо", "или"):
            segments.append(([place], depth > 0))
        else:
            segments[-1][0].append(place)
    return [segment for segment in segments if segment[0]]


def _opening_kind(words: list[Word], *, is_first: bool) -> ClauseKind | None:
    line = _line(words)
    if _EXCEPTION.match(line):
        return ClauseKind.EXCEPTION
    if _CONDITION.match(line):
        return ClauseKind.CONDITION
    if _RELATIVE.match(line):
        return ClauseKind.RELATIVE
    headed = list(dropwhile(lambda word: word.text == "не" or "ADVB" in word.tags, words)) or words
    if "GRND" in headed[0].tags or _ASIDE.match(line):
        return ClauseKind.ASIDE
    # A participle that opens a segment with a verb of its own is only an adjective of its subject.
    if is_first or any(word.is_finite for word in words):
        return None
    return ClauseKind.RELATIVE if _describes_noun_before(*headed[:2]) else None


def _describes_noun_before(head: Word, following: Word | None = None) -> bool:
    """«…, заключивший договор», «…, необходимые для», but not «…, управляющая организация»."""
    agrees = following is not None and any(
        head.may_be(case, number) and following.may_be(case, number)
        for case, number in product(_CASES, ("sing", "plur"))
    )
    if head.may_be("PRTF"):
        if following is None:
            return not head.may_be("NOUN")
        # In «лицом, уполномоченным работодателем» the second noun is the participle's own.
        is_agent = following.may_be("ablt") and following.lemma not in thesaurus().persons
        is_name = head.may_be("NOUN") or bool(head.tags & {"ADJF", "Subx"})
        return is_agent or not (is_name and agrees)
    if following is None or "ADJF" not in head.tags or head.may_be("NOUN") or head.may_be("NPRO"):
        return False
    return bool(following.tags & {"PREP", "INFN"}) or ("NOUN" in following.tags and not agrees)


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
