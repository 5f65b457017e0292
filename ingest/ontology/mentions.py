"""Where an act's entities occur in its text, in any case."""

from collections.abc import Iterable

from ingest.ontology.words import read_words


class MentionFinder:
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
