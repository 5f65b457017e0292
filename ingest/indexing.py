"""What the vector and full-text indexes hold for a provision."""

from dataclasses import dataclass

from kg.law.provision import Provision
from kg.russian.terms import terms

# About 128 tokens of Russian statute text, which is all that the default embedder reads.
WINDOW_CHARS = 540
OVERLAP_CHARS = 80


@dataclass(frozen=True)
class IndexText:
    # The first goes on the provision, the rest on its windows.
    embedded: list[str]
    # Of its own words, its lead-ins and its article's title.
    lemmas: str


def index_text(provision: Provision) -> IndexText:
    """Titles and lead-ins help the word index but blur a vector, so only words get them."""
    if any(unit.repealed for unit in (*provision.ancestors, provision)):
        return IndexText([], "")
    read = [provision.article.title, *(p.text for p in (*provision.lead_ins, provision))]
    lemmas = " ".join(terms(" ".join(read))) if provision.text else ""
    return IndexText(windows(provision.text or provision.title), lemmas)


def windows(text: str) -> list[str]:
    """Overlapping runs of whole words that cover the text."""
    found, start = [], 0
    while len(text) - start > WINDOW_CHARS + OVERLAP_CHARS:
        end = _word_end(text, start + WINDOW_CHARS)
        found.append(text[start:end].strip())
        start = _word_end(text, end - OVERLAP_CHARS)
    tail = text[start:].strip()
    return [*found, tail] if tail else found


def _word_end(text: str, limit: int) -> int:
    space = text.rfind(" ", limit - OVERLAP_CHARS, limit + 1)
    return space if space >= 0 else limit
