"""Shared words are not support: each thing that a claim names must be the source's, in its place.

The entailment model accepts «капитальный ремонт» on «текущий ремонт», and «по заявлению банка» on
«по заявлению клиента». Verbs are left to it, for a retelling changes those most.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from kg.russian.clauses import ClauseKind
from kg.russian.thesaurus import legal_terms, thesaurus
from kg.russian.words import Word, content, marker, printed, read_words
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import GENERALLY, Sentence
from steering.runs.records.claims import Check, Verdict

# The words that any statement of law is framed in.
_FRAME = frozenset(
    """закон законодательство кодекс норма правило рф вид число количество размер величина сумма
    срок период время факт счет основание ситуация составлять составить грозить лежать служить
    выступать нести предусмотреть предусматривать устанавливать установить влечь повлечь считаться
    признаваться обойтись иначе обязательный максимальный минимальный предельный общий
    нарушитель плательщик оказание осуществление совершение""".split()  # noqa: SIM905
)
# Empty in most sentences, but not before a noun: «общий срок», «первый день», «равные доли».
_TELLING = frozenset({"общий", "первый", "последний", "равный"})
_FAILING = frozenset({"невыполнение", "неисполнение", "уклонение"})
_CAP = marker(
    r"""превы[шс]\w+|ограничен[аоы]?|ограничива[ею]тся|предел\w*|максим\w+|свыше|сверх|
    больше|более|выше|дольше"""
)
_CASES = ("gent", "datv", "accs", "ablt", "loct")
_LISTING = frozenset({"и", "или", "либо", "также", "плюс"})
_LONGEST_TERM, _GENUS_WORDS = 10, 5
# The letters that two words of one family share.
_FAMILY = 6
_ATTRIBUTE, _LISTED = "attribute", "listed"


@dataclass(frozen=True)
class _Tie:
    """A word and the one that it hangs on: «ремонт» and «текущий», «согласия» and «жены»."""

    head: Word
    # A preposition, nothing, _ATTRIBUTE or _LISTED.
    link: str
    word: Word

    def is_like(self, other: "_Tie") -> bool:
        """It fills the same place."""
        is_same_case = _share_case(self.word, other.word)
        is_same_head = self.head.agrees(other.head) and _is_noun(self.head) == _is_noun(other.head)
        return (
            is_same_head
            and self.link == other.link != _LISTED
            and (is_same_case or bool(self.link))
        )


def check_grounding(part: Part) -> Iterator[Fault]:
    unknown = unknown_words(part)
    if len(part.places) == len(part.sentence.words) and unknown == terms(part) != []:
        yield Fault(Check.WORDING, Verdict.NOT_STATED, "В норме нет ни одного из слов утверждения.")
    for word in unknown:
        if word.party in thesaurus().authorities:
            name = [w for w in part.words if w.party == word.party]
            yield Fault(Check.ROLE, Verdict.NOT_STATED, f"В норме нет слов «{printed(name)}».")
    for clause in part.sentence.clauses:
        case = content(part.sentence.at(at for at in clause.places if at in part.places))
        if clause.kind is not ClauseKind.MAIN and len(case) > 2 and set(case) <= set(unknown):
            reason = f"В норме нет этого случая: «{printed(part.sentence.at(clause.places))}»."
            yield Fault(Check.WORDING, Verdict.NOT_STATED, reason)
    stated = [tie for rule in part.ranked for tie in _ties(rule)]
    for tie in (tie for tie in _ties(part.sentence) if tie.word in part.words):
        if fault := _displaced(part, tie, stated):
            yield fault
        elif tie.link == _LISTED and tie.word in unknown:
            reason = f"В норме нет этого добавления: «{printed(_between(part.sentence, tie))}»."
            yield Fault(Check.WORDING, Verdict.NOT_STATED, reason)
    yield from _strangers(part, unknown)
    yield from _widened(part, stated)
    yield from _definition(part)
    caps = [at for at in part.sentence.places(_CAP) if at.start in part.places]
    if caps and not part.quantities and not any(rule.places(_CAP) for rule in part.closest):
        reason = (
            f"В норме нет такого предела: «{printed(part.sentence.words[caps[0].start :], 6)}»."
        )
        yield Fault(Check.WORDING, Verdict.NOT_STATED, reason)


def foreign_phrases(part: Part) -> list[str]:
    """Where a thing of the source is narrowed by one that it lacks: «аренды автомобиля»."""
    known = [*(word for rule in part.rules for word in rule.words), *part.setting]
    lemmas = {word.lemma for word in unknown_words(part)}
    phrases: dict[Word, str] = {}
    for tie in (tie for tie in _ties(part.sentence) if tie.word in part.words):
        for ours, other in ((tie.word, tie.head), (tie.head, tie.word)):
            is_telling = ours.lemma in _TELLING and not is_among(ours, known)
            is_thing = ours.lemma in lemmas and (_is_noun(ours) or "ADJF" in ours.tags)
            if (is_telling or is_thing) and _is_noun(other) and other.among(known):
                phrases.setdefault(ours, printed(_between(part.sentence, tie)))
    return list(phrases.values())


def is_rearranged(part: Part) -> bool:
    """A thing comes from outside the part's own rule, or has another place in it."""
    claim, rule = part.sentence, part.rule
    things = [w for w in terms(part) if _is_noun(w) or ("ADJF" in w.tags and not w.may_be("PRTF"))]
    first = next((word for word in content(part.words) if _is_noun(word)), None)
    borrowed = [first] if first and any(first.among(other.words) for other in part.rules) else []
    if not all(is_among(w, rule.words) or w in part.setting for w in (*things, *borrowed)):
        return True
    # The case and its consequence have changed places.
    ours, theirs = (sentence.words_of(ClauseKind.CONDITION) for sentence in (claim, rule))
    moved_in = any(w in ours and not w.among(theirs) for w in things)
    if moved_in and any(w not in ours and _is_only_in(w, theirs, rule) for w in things):
        return True
    # The first branch's number, with a later one's things.
    measures = {q.measure for q in part.quantities}
    places = [q.place.start for q in rule.quantities if q.measure in measures]
    later = rule.words[rule.branches[0].stop :]
    is_first = bool(places) and max(places) in rule.branches[0]
    return is_first and any(_is_only_in(word, later, rule) for word in things)


def _is_only_in(word: Word, some: Sequence[Word], rule: Sentence) -> bool:
    return word.among(some) and not word.among(w for w in rule.words if w not in some)


def terms(part: Part) -> list[Word]:
    counted = part.sentence.counted
    words = content(part.sentence.at(place for place in part.places if place not in counted))
    return [w for w in words if not is_general(w)]


def unknown_words(part: Part) -> list[Word]:
    """The part's words that nothing in the sources answers to."""
    known = [*(word for rule in part.rules for word in rule.words), *part.setting]
    return [word for word in terms(part) if not is_among(word, known)]


def is_among(word: Word, known: Sequence[Word]) -> bool:
    if not word.is_content:
        return any(word.lemma == other.lemma for other in known)
    # «неуведомление» for «невыполнение обязанности по уведомлению»
    if word.text.startswith("не") and any(w.lemma in _FAILING for w in known):
        word = word if word.among(known) else read_words(word.text[2:] or word.text)[0]
    # «наследство» for «наследование», but no party for its kin.
    family = word.lemma[:_FAMILY]
    kin = (w for w in known if w.is_content and not (w.party or word.party or "anim" in w.tags))
    if len(word.lemma) > _FAMILY + 1 and any(w.lemma.startswith(family) for w in kin):
        return True
    spelt_out = (content(read_words(term)) for term in legal_terms(word.text))
    return word.among(known) or any(
        2 * sum(w.among(known) for w in term) > len(term) for term in spelt_out
    )


def _displaced(part: Part, tie: _Tie, stated: Sequence[_Tie]) -> Fault | None:
    """The rule has another word in this very place."""
    word, rule = tie.word, part.rule
    alike = [other for other in stated if tie.is_like(other)]
    if word.lemma in _FRAME - _TELLING or any(is_among(word, [other.word]) for other in alike):
        return None
    own = [o for o in alike if o.word in rule.words and not is_general(o.word)]
    if _is_someone(word) and word.among(rule.words):
        own = [] if _is_listed(rule, word) else [o for o in own if _is_someone(o.word)]
        check, verdict = Check.ROLE, Verdict.CONTRADICTED
    else:
        is_known = word.lemma in thesaurus().persons or is_among(word, [*rule.words, *part.setting])
        own = [] if is_known else [o for o in own if not o.word.among(part.sentence.words)]
        check, verdict = Check.WORDING, Verdict.NOT_STATED
    if not own:
        return None
    theirs = _between(rule, own[0])
    return Fault(check, verdict, difference(_between(part.sentence, tie), theirs), theirs)


def _strangers(part: Part, unknown: Sequence[Word]) -> Iterator[Fault]:
    """«пенсионерам» for «инвалидам»: someone whom the source lacks, where it has someone else."""
    theirs = [w for w in part.rule.words if _is_someone(w) and not w.among(part.sentence.words)]
    for word in filter(_is_someone, unknown):
        if other := next((w for w in theirs if _share_case(word, w)), None):
            yield Fault(Check.ROLE, Verdict.NOT_STATED, difference([word], [other]), [other])


def _widened(part: Part, stated: Sequence[_Tie]) -> Iterator[Fault]:
    """«бухгалтер» for «главный бухгалтер»: the source never speaks of them all."""
    claim = part.sentence.words
    for word in (word for word in part.words if _is_someone(word) and not word.party):
        same = [w for rule in part.rules for w in rule.words if w.lemma == word.lemma]
        kinds = [
            t for t in stated if t.head in same and t.link == _ATTRIBUTE and "ADJF" in t.word.tags
        ]
        is_always = kinds and {tie.head for tie in kinds} == set(same)
        if is_always and not any(tie.word.among(claim) for tie in kinds):
            theirs = [kinds[0].word, kinds[0].head]
            yield Fault(Check.CONDITION, Verdict.NOT_STATED, difference([word], theirs), theirs)


def _definition(part: Part) -> Iterator[Fault]:
    """Every word of a definition narrows it, so a retelling keeps its genus and half the rest."""
    ours, theirs = _defined(part.sentence.words), _defined(part.rule.words[part.rule.own_start :])
    if not (ours and theirs and all(word.among(theirs[0]) for word in content(ours[0]))):
        return
    said = content(ours[1])
    cuts = [at for at, word in enumerate(theirs[1]) if word.text == "либо"]
    cases = [content(theirs[1][a:b]) for a, b in pairwise([0, *cuts, len(theirs[1])])]
    genus = next((word for word in said if _is_noun(word)), None)
    is_of_kind = genus is None or is_among(genus, content(theirs[1])[:_GENUS_WORDS])
    if not (is_of_kind and any(2 * sum(w.among(said) for w in c) > len(c) for c in cases)):
        reason = f"Определение в норме другое: «{printed(theirs[1], 40)}»."
        yield Fault(Check.WORDING, Verdict.NOT_STATED, reason, theirs[1])


def _defined(words: Sequence[Word]) -> tuple[Sequence[Word], Sequence[Word]] | None:
    """«TERM - [это] NOUN…», as the term and what it is."""
    for place, word in enumerate(words[1:_LONGEST_TERM], 1):
        if word.text == "это" or (word.text == "-" and word.start > words[place - 1].end):
            first = content(words[place:])[:1]
            is_noun = first and first[0].may_be("nomn") and content(words[:place])
            has_verb = any(w.is_finite for w in takewhile(lambda w: w.text != ",", words))
            return (words[:place], words[place + 1 :]) if is_noun and not has_verb else None
    return None


def _ties(sentence: Sentence) -> Iterator[_Tie]:
    words = sentence.words
    skipped = sentence.counted.union(*sentence.places(GENERALLY))
    for place, word in enumerate(words):
        if place in skipped or not (_is_noun(word) and word.is_content):
            continue
        at = place - 1
        while at >= 0 and (words[at].tags & {"ADJF", "PRTF", "NPRO"}) and at not in skipped:
            if words[at].is_content or words[at].lemma in _TELLING:
                yield _Tie(word, _ATTRIBUTE, words[at])
            at -= 1
        link = ""
        if at >= 0 and "PREP" in words[at].tags:
            link, at = {"об": "о", "со": "с", "во": "в"}.get(words[at].text, words[at].text), at - 1
        while sentence.text_at(at) in _LISTING:
            link, at = _LISTED, at - 1
        if at < 0 or at in skipped or not (words[at].is_content or link == _LISTED):
            continue
        cases = ("gent",) if _is_noun(words[at]) else _CASES
        if link or any(word.may_be(case) for case in cases):
            yield _Tie(words[at], link, word)


def _between(sentence: Sentence, tie: _Tie) -> Sequence[Word]:
    first, last = sorted(map(sentence.place_of, (tie.head, tie.word)))
    return sentence.words[first : last + 1]


def _is_noun(word: Word) -> bool:
    return "NOUN" in word.tags


def is_general(word: Word) -> bool:
    return word.lemma in _FRAME or (word.lemma in thesaurus().persons and not word.party)


def _is_someone(word: Word) -> bool:
    return _is_noun(word) and bool(word.party or "anim" in word.tags) and not is_general(word)


def _is_listed(rule: Sentence, someone: Word) -> bool:
    """«субъекта или его представителя»: the list hides what governs it."""
    for place, word in enumerate(rule.words):
        if word.agrees(someone) and _share_case(word, someone):
            before = (w for w in reversed(rule.words[:place]) if not w.tags & {"ADJF", "NPRO"})
            if next((w.text for w in before if w.text != "из"), "") in {*_LISTING, ",", "("}:
                return True
    return False


def _share_case(one: Word, other: Word) -> bool:
    return any(one.may_be(case) and other.may_be(case) for case in _CASES)
