"""What the vector and full-text indexes hold for a provision."""

from kg.law.provision import Provision
from kg.russian.terms import terms

# About 128 tokens of Russian statute text. A longer run blurs the rules that it holds.
WINDOW_CHARS = 540
OVERLAP_CHARS = 80
_CONTEXT_CHARS = 120
# It reads 128 tokens, so a title before a window would push the window's end out.
_SHORT_SIGHTED = "paraphrase-multilingual-MiniLM"


def indexed_terms(provision: Provision) -> str:
    """Of its own words, its lead-ins and its article's title."""
    if not provision.text or provision.is_gone:
        return ""
    read = [provision.article.title, *(p.text for p in (*provision.lead_ins, provision))]
    return " ".join(terms(" ".join(read)))


def embedded_texts(provision: Provision, model: str) -> list[str]:
    """The first goes on the provision, the rest on its windows."""
    if provision.is_gone:
        return []
    if _SHORT_SIGHTED in model:
        return windows(provision.text or provision.title)
    article = provision.article
    chapter = article.divisions.chapter or article.divisions.section
    if not provision.text:
        place = [_start(article.edition.act.title), _start(chapter)]
        return [". ".join(filter(None, (*place, provision.title)))] if provision.title else []
    above = [article.title or chapter, *(p.text for p in provision.lead_ins[-1:])]
    context = "".join(f"{_start(text)}\n" for text in above if text)
    return [context + window for window in windows(provision.text)]


def _start(text: str) -> str:
    return text if len(text) <= _CONTEXT_CHARS else text[: _word_end(text, _CONTEXT_CHARS)]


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
