"""Words that change the law however small they are: an opposite, a «без»."""

from collections.abc import Iterator, Sequence
from itertools import product

from kg.russian.clauses import ClauseKind
from kg.russian.thesaurus import root, thesaurus
from kg.russian.words import Word, marker, printed
from steering.claims.predications import Force
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import GENERALLY, Sentence
from steering.runs.records.claims import Check, Verdict

# Opposite prepositions differ in sign.
_SIDES = {"без": -1, "с": 1, "со": 1, "по": 1, "до": -2, "после": 2}
# They turn, or put in doubt, the whole of what follows.
_DISOWNED = marker(
    r"""(?:неверно|неправда|ошибочно|ложь|миф|заблуждение|не так)(?: \w+){0,2} , (?:что|будто)|
    якобы|вряд ли|едва ли"""
)
_EVERY, _ONE_OF = marker(r"кажд\w+|все|всех"), marker(r"хотя бы од\w+")
_DENIED = marker(r"не|нет|без|отсутстви\w")


def check_wording(part: Part) -> Iterator[Fault]:
    for found in part.sentence.places(_DISOWNED):
        reason = f"Оборот «{printed(part.sentence.at(found))}» не проверяется: скажите прямо."
        yield Fault(Check.NEGATION, Verdict.NOT_STATED, reason)
    known = [word for rule in part.ranked for word in rule.words]
    if part.sentence.places(GENERALLY):
        # What the exception says is not the general rule.
        known = [w for w in known if w not in part.rule.words_of(ClauseKind.EXCEPTION)]
    for every, one in product(part.sentence.places(_EVERY), part.rule.places(_ONE_OF)):
        if not part.sentence.places(_ONE_OF):
            reason = difference(part.sentence.at(every), part.rule.at(one))
            yield Fault(Check.WORDING, Verdict.NOT_STATED, reason, part.rule.at(one))
    for place in part.places:
        word = part.sentence.words[place]
        if word.is_content and not word.party and (opposite := _opposite(part, place, known)):
            reason = difference([word], [opposite])
            yield Fault(Check.WORDING, Verdict.CONTRADICTED, reason, [opposite])
    yield from _turned_prepositions(part)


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
        if word.lemma not in side
        for lemma in side
    }
    for at, other in enumerate(part.rule.words):
        is_twin = root(other.lemma) == twin and ("NOUN" in other.tags) == ("NOUN" in word.tags)
        is_opposite = other.is_content and (other.lemma in rivals or is_twin)
        is_used = any(other.lemma == w.lemma for w in part.sentence.words) or other not in known
        if is_opposite and not is_used and not _DENIED.fullmatch(part.rule.text_at(at - 1)):
            return other
    return None


def _turned_prepositions(part: Part) -> Iterator[Fault]:
    """«без» for «с» or «после» for «до», where the rest of the sentence is not turned with it."""
    sentence, rule = part.sentence, part.rule
    if sentence.is_negative != rule.is_negative:
        return
    stated = _companions(rule, range(len(rule.words)))
    for preposition, noun in _companions(sentence, part.places):
        same = [
            (p, n)
            for p, n in stated
            if n.agrees(noun) and abs(_SIDES[p.text]) == abs(_SIDES[preposition.text])
        ]
        if same and all(_SIDES[p.text] == -_SIDES[preposition.text] for p, _ in same):
            reason = difference([preposition, noun], same[0])
            yield Fault(Check.NEGATION, Verdict.CONTRADICTED, reason, same[0])


def _companions(sentence: Sentence, places: range) -> list[tuple[Word, Word]]:
    pairs = []
    for place in places:
        if sentence.text_at(place) in _SIDES:
            following = sentence.words[place + 1 : place + 4]
            noun = next((word for word in following if "NOUN" in word.tags), None)
            if noun and noun.is_content:
                pairs.append((sentence.words[place], noun))
    return pairs
