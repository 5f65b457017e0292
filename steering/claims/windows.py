"""What the entailment model reads: the few sentences that a claim is about."""

from collections.abc import Iterator, Sequence

from kg.russian.clauses import ClauseKind
from kg.russian.words import SYNONYM, Word, content, printed
from steering.claims.checks.quantity import sources_of
from steering.claims.propositions import Part
from steering.claims.sentences import GENERALLY, Sentence

# Words and marks. With a claim they fit the model's 512 tokens.
_WINDOW = 190
_MOST_RULES = 4


def windows(parts: Sequence[Part]) -> Iterator[str]:
    """The parts' own rules, and then those with whatever else the claim draws on."""
    own = list(dict.fromkeys(part.rule for part in parts))
    glosses = {word: gloss for part in parts for word, gloss in _glosses(part)}
    claim = parts[0].sentence
    readings = [
        (rules, glosses) for rules in (own, _widened(parts, own), _with_neighbours(parts, own))
    ]
    if claim.places(GENERALLY):
        # The claim owns to exceptions, and the model doubts any rule that has one.
        excepted = (word for rule in own for word in rule.words_of(ClauseKind.EXCEPTION))
        readings.insert(1, (own, glosses | dict.fromkeys(excepted, "")))
    yield from dict.fromkeys(
        _premise([rule for rule in parts[0].rules if rule in rules], claim, respelt)
        for rules, respelt in readings
    )


def hypothesis(words: Sequence[Word], sentence: Sentence) -> str:
    """Without «по общему правилу», which the model takes for a fact that the text must state."""
    dropped = {word for found in sentence.places(GENERALLY) for word in sentence.at(found)}
    text = printed([word for word in words if word not in dropped], len(words)).replace(", ,", ",")
    return f"{text[:1].upper()}{text[1:]}."


def _widened(parts: Sequence[Part], own: list[Sentence]) -> list[Sentence]:
    rules = list(own)
    while len(rules) < _MOST_RULES:
        known = [word for rule in rules for word in rule.words]
        lacking = [w for part in parts for w in content(part.words) if not w.among(known)]
        gains = {
            r: sum(w.among(r.words) for w in lacking) for r in parts[0].ranked if r not in rules
        }
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or not gains[best]:
            break
        rules.append(best)
    return rules


def _with_neighbours(parts: Sequence[Part], own: list[Sentence]) -> list[Sentence]:
    """«Указанный срок» and «такое уведомление» lean on the sentence before."""
    rules = list(parts[0].rules)
    before = [rules[at - 1] for rule in own if (at := rules.index(rule)) and not rule.own_start]
    return [*own, *before]


def _glosses(part: Part) -> Iterator[tuple[Word, str]]:
    """Words of the source as the claim has them: «суток» for 24 hours, «(Роскомнадзор)» added.

    The model cannot tell that these are equal, and the deterministic checks already have.
    """
    for quantity in part.quantities:
        for source in sources_of(part, quantity)[:1]:
            if source.quantity.unit != quantity.unit and quantity.unit:
                first, *rest = source.sentence.at(source.quantity.place)
                yield first, printed(part.sentence.at(quantity.place))
                yield from ((word, "") for word in rest)
    for word in part.words:
        same = [w for w in part.rule.words if w.party == word.party and "NOUN" in w.tags]
        if word.party and word.likeness(same) == SYNONYM:
            yield from ((theirs, f"{theirs.raw} ({word.raw})") for theirs in same)


def _premise(rules: Sequence[Sentence], claim: Sentence, glosses: dict[Word, str]) -> str:
    shortened = (_shortened(rule, claim, _WINDOW // len(rules)) for rule in rules)
    return " ".join(f"{printed(words, len(words), glosses)}." for words in shortened)


def _shortened(rule: Sentence, claim: Sentence, room: int) -> list[Word]:
    """A long sentence loses the stretches between commas that share least with the claim.

    Those with a main predicate stay, so that no «не» is lost.
    """
    if len(rule.words) <= room:
        return list(rule.words)
    predicates = {said.place for said in rule.main}
    kept: set[int] = set()
    for stretch in rule.stretches_for(content(claim.words), predicates, rest=True):
        if len(kept) + len(stretch) <= room:
            kept.update(stretch)
    return [word for word in rule.at(sorted(kept)) if word.text not in "()"] or list(
        rule.words[:room]
    )
