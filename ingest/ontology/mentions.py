"""Where an act's entities occur in its text, in any case."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ingest.ontology.words import read_words
from kg.law.bodies import bodies_in
from kg.law.provision import Provision
from kg.law.triplet import Ontology
from kg.russian.morphology import plain


def add_mentions(ontology: Ontology, provisions: Sequence[Provision]) -> None:
    """A provision mentions its triplets' ends, bodies, and the defined and recurring terms."""
    ends = {(t.provision_key, name) for t in ontology.triplets for name in (t.subject, t.object)}
    uses = Counter(name for _, name in ends)
    recurring = {name for name, count in uses.items() if count > 1}
    finder = _Finder(recurring.union(*ontology.definitions.values()))
    ontology.mentions = {p.key: names for p in provisions if (names := finder.find(p.text))}
    ends |= {(p.key, plain(body.name)) for p in provisions for body in bodies_in(p.text)}
    ends |= {(key, name) for key, names in ontology.delegations.items() for name in names}
    for key, name in sorted(ends):
        ontology.mentions.setdefault(key, set()).add(name)


class _Finder:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {key: name for name in sorted(names, reverse=True) if (key := stems(name))}
        self._beginnings = {key[:size] for key in self._names for size in range(1, len(key) + 1)}

    def find(self, text: str) -> set[str]:
        """The longest name wins: «субъект персональных данных» does not mention a «субъект»."""
        words = stems(text)
        found = set()
        start = 0
        while start < len(words):
            end = longest = start + 1
            while end <= len(words) and words[start:end] in self._beginnings:
                longest = end if words[start:end] in self._names else longest
                end += 1
            if name := self._names.get(words[start:longest]):
                found.add(name)
            start = longest
        return found


def stems(text: str) -> tuple[str, ...]:
    """The same for every inflection of a phrase."""
    return tuple(
        (w.attributes[0].lemma if w.attributes else w.lemma) or w.text for w in read_words(text)
    )
