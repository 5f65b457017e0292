"""Words that change the law however small they are: a party, an opposite, a «без»."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from steering.claims.clauses import ClauseKind
from steering.claims.model import Check, Verdict
from steering.claims.predications import Force
from steering.claims.propositions import Fault, Part
from steering.claims.sentences import Sentence
from steering.claims.thesaurus import root, thesaurus
from steering.claims.words import Word, content, marker, printed

_ALSO = marker("и|или|либо|а также|плюс")
_CASES = ("gent", "datv", "accs", "ablt")


def check_wording(part: Part) -> Iterator[Fault]:
    known = [word for rule in part.ranked for word in rule.words]
    for place in part.places:
        word = part.sentence.words[place]
        if word.party in thesaurus().authorities and not word.among([*known, *part.setting]):
            yield Fault(Check.ROLE, Verdict.NOT_STATED, f"В норме не назван «{word.raw}».")
        if word.party:
            yield from _other_party(part, place)
        elif word.is_content and (opposite := _opposite(part, place, known)):
            reason = f"В утверждении — «{word.raw}», в норме — «{opposite.raw}»."
            yield Fault(Check.WORDING, Verdict.CONTRADICTED, reason, [opposite])
    yield from _with_or_without(part)


def check_additions(part: Part) -> Iterator[Fault]:
    """«…срок действия и паспортные данные»: one more thing on a list, and not the source's."""
    unknown, sentence = unknown_words(part), part.sentence
    known = [word for word in terms(part) if word not in unknown]
    if (
        terms(part)
        and not known
        and not part.quantities
        and part.places.start == 0
        and part.places.stop == len(sentence.words)
    ):
        yield Fault(Check.WORDING, Verdict.NOT_STATED, "В норме нет ни одного из слов утверждения.")
    for found in sentence.places(_ALSO):
        added = list(
            takewhile(lambda w: not w.is_mark and not w.is_finite, sentence.words[found.stop :])
        )
        if (
            found.start in part.places
            and (named := content(added)[:2])
            and set(named) <= set(unknown)
        ):
            if not any("INFN" in word.tags for word in named):
                reason = f"В норме нет этого добавления: «{printed(added, 6)}»."
                yield Fault(Check.WORDING, Verdict.NOT_STATED, reason)


def unknown_words(part: Part) -> list[Word]:
    """The part's words that nothing in the sources answers to."""
    known = [*(word for rule in part.rules for word in rule.words), *part.setting]
    return [word for word in terms(part) if not word.among(known)]


def terms(part: Part) -> list[Word]:
    counted = {place for q in part.sentence.quantities for place in q.extent}
    words = content(part.sentence.at(place for place in part.places if place not in counted))
    return [word for word in words if word.lemma not in thesaurus().persons]


def _other_party(part: Part, place: int) -> Iterator[Fault]:
    """«по желанию работодателя» for «по желанию работника»: one word governs another party."""
    word = part.sentence.words[place]
    governor = _governor(part.sentence, place)
    if governor is None or "nomn" in word.tags or _is_listed(part.rule, word):
        return
    same = [
        (head, other)
        for rule in part.ranked
        for at, other in enumerate(rule.words)
        if other.party and (head := _governor(rule, at)) and _is_same_tie(governor, head)
        if any(word.may_be(case) and other.may_be(case) for case in _CASES)
    ]
    if same and not any(other.party == word.party for _, other in same):
        head, other = same[0]
        reason = (
            f"В утверждении — «{printed([governor, word])}», в норме — «{printed([head, other])}»."
        )
        yield Fault(Check.ROLE, Verdict.CONTRADICTED, reason, [head, other])


def _is_listed(rule: Sentence, party: Word) -> bool:
    """«субъекта персональных данных или его представителя»: the list hides what governs it."""
    return any(
        word.party == party.party
        and {"или", "либо", "и"} & {rule.text_at(at - 1), rule.text_at(at - 2)}
        for at, word in enumerate(rule.words)
    )


def _governor(sentence: Sentence, place: int) -> Word | None:
    """The word before a party and its adjectives, or before the list that it stands in."""
    if "NOUN" not in sentence.words[place].tags:
        return None
    for at in range(place - 1, -1, -1):
        word = sentence.words[at]
        is_listed = word.text == "," or (word.may_be("anim") and sentence.text_at(at + 1) == ",")
        if not (is_listed or word.tags & {"ADJF", "PRTF"} or word.text in ("его", "их", "ее")):
            governs = word.is_content and not word.party and sentence.text_at(at + 1) != ","
            return word if governs or word.text == "перед" else None
    return None


def _is_same_tie(one: Word, other: Word) -> bool:
    if not one.is_content or not other.is_content:
        return one.text == other.text
    return one.agrees(other) and ("NOUN" in one.tags) == ("NOUN" in other.tags)


def _opposite(part: Part, place: int, known: Sequence[Word]) -> Word | None:
    word = part.sentence.words[place]
    if word.among(known):
        return None
    is_denied = "не" in (part.sentence.text_at(place - 1), part.sentence.text_at(place - 2))
    if is_denied or any(p.force in (Force.BAN, Force.DENIAL) for p in part.predications):
        return None
    twin = root(word.lemma[2:] if word.lemma.startswith("не") else f"не{word.lemma}")
    rivals = {
        lemma
        for sides in thesaurus().contrasts
        if any(word.lemma in side for side in sides)
        for side in sides
        for lemma in side
    }
    for at, other in enumerate(part.rule.words):
        is_opposite = other.is_content and (other.lemma in rivals or root(other.lemma) == twin)
        is_used = other.among(part.sentence.words)
        if is_opposite and not is_used and part.rule.text_at(at - 1) != "не":
            return other
    return None


def _with_or_without(part: Part) -> Iterator[Fault]:
    """«без согласия» for «с согласия», where the rest of the sentence is not turned with it."""
    sentence, rule = part.sentence, part.rule
    if _is_negative(sentence) != _is_negative(rule):
        return
    stated = _companions(rule, range(len(rule.words)))
    for preposition, noun in _companions(sentence, part.places):
        same = [(p, n) for p, n in stated if n.agrees(noun)]
        if same and all((p.text == "без") != (preposition.text == "без") for p, _ in same):
            reason = (
                f"В утверждении — «{printed([preposition, noun])}», в норме — «{printed(same[0])}»."
            )
            yield Fault(Check.NEGATION, Verdict.CONTRADICTED, reason, same[0])


def _is_negative(sentence: Sentence) -> bool:
    main = [p for p in sentence.predications if p.clause is ClauseKind.MAIN]
    return any(p.force in (Force.BAN, Force.DENIAL, Force.EXEMPTION) for p in main)


def _companions(sentence: Sentence, places: range) -> list[tuple[Word, Word]]:
    pairs = []
    for place in places:
        if sentence.text_at(place) in ("без", "с", "со", "по"):
            following = sentence.words[place + 1 : place + 4]
            noun = next((word for word in following if "NOUN" in word.tags), None)
            if noun and noun.is_content:
                pairs.append((sentence.words[place], noun))
    return pairs
