"""A near copy of the source with one word turned: what an entailment model is worst at seeing."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from kg.russian.words import Word
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

# Words on different sides of a line are opposites.
_OPPOSITES = {
    Check.MODALITY: [
        "обязать обязанный должный обязоваться | вправе мочь",
        "допускаться | запрещаться",
    ],
    Check.QUANTITY: [
        "более больше выше свыше | менее меньше ниже",
        "позднее позже | ранее раньше",
        "рабочий | календарный",
    ],
    Check.WORDING: ["до | после", "с | без"],
}
# Words that must be the same around a change, both sides together.
_ANCHOR = 4


def check_edits(part: Part) -> Iterator[Fault]:
    claim, rule = part.sentence, part.rule
    ours, theirs = ([word for word in s.words if not word.is_mark] for s in (claim, rule))
    said, written = ([word.lemma for word in words] for words in (ours, theirs))
    blocks = SequenceMatcher(None, said, written, autojunk=False).get_matching_blocks()[:-1]
    for before, after in pairwise(blocks):
        put = ours[before.a + before.size : after.a]
        taken = theirs[before.b + before.size : after.b]
        is_ours = ours[after.a] in part.words
        if is_ours and before.size + after.size >= _ANCHOR:
            joins_verbs = bool(ours[after.a].tags & {"INFN", "VERB"})
            if check := _turned(put, taken, joins_verbs) or _other_number(claim, put, rule, taken):
                was = theirs[before.b + before.size - 1 : after.b + 1]
                now = ours[before.a + before.size - 1 : after.a + 1]
                reason = difference(now, was)
                yield Fault(check, Verdict.CONTRADICTED, reason, was)


def _turned(put: Sequence[Word], taken: Sequence[Word], joins_verbs: bool) -> Check | None:
    if [word.text for word in (*put, *taken)] == ["не"]:
        return Check.NEGATION
    if len(put) != 1 or len(taken) != 1:
        return None
    one, other = put[0], taken[0]
    # «инвалиды I и II группы» are those of the one or the other; two acts are not so alike.
    if joins_verbs and {one.text, other.text} in ({"и", "или"}, {"и", "либо"}):
        return Check.WORDING
    if one.party and other.party and one.party != other.party:
        return Check.ROLE
    for check, lines in _OPPOSITES.items():
        for left, right in ([side.split() for side in line.split("|")] for line in lines):
            for a, b in ((one, other), (other, one)):
                if {a.lemma, a.text} & set(left) and {b.lemma, b.text} & set(right):
                    return check
    return None


def _other_number(
    claim: Sentence, put: Sequence[Word], rule: Sentence, taken: Sequence[Word]
) -> Check | None:
    ours, theirs = (
        {q.measure for q in sentence.quantities if set(words) & set(sentence.at(q.place))}
        for sentence, words in ((claim, put), (rule, taken))
    )
    is_bare = max(len(put), len(taken)) <= _ANCHOR
    return Check.QUANTITY if is_bare and ours and theirs and ours.isdisjoint(theirs) else None
