"""The terms that an act defines, and the short names that it introduces with «далее - …»."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.ontology import lexicon
from ingest.ontology.chunks import Chunk, main_clause
from ingest.ontology.phrases import entity_name, group_at, phrase_at
from ingest.ontology.subjects import subjects_after
from ingest.ontology.verbs import verbs_of
from ingest.ontology.words import Kind, Word, read_words
from kg.russian.morphology import lemmas, plain

_ALIAS = re.compile(r"\(\s*далее(?: также| по тексту| именуем\w+)?\s*[-–—]\s*+([^()]+)\)")
_GLOSSARY = {"понятие", "термин", "определение"}
_MAX_TERM_WORDS = 12
_MAX_FULL_NAME_WORDS = 30
_FULL_NAME_CHARS = 1000


@dataclass(frozen=True)
class Definition:
    term: str
    # What kind of thing it is; empty where the definition names none.
    genus: str


@dataclass(frozen=True)
class Alias:
    short: str
    # Empty where the start of the full name cannot be told.
    full: str
    is_abbreviation: bool


def definition_in(words: Sequence[Word], lead_in: str, title: str) -> Definition | None:
    """Only a glossary's items define: other lists use the dash for a verb left out."""
    if not lead_in:
        return _by_dash(words, in_glossary=False) or _by_verb(words, title)
    is_glossary = not _GLOSSARY.isdisjoint(lemmas(lead_in)[-8:])
    return _by_dash(words, in_glossary=True) if is_glossary else None


def _by_dash(words: Sequence[Word], *, in_glossary: bool) -> Definition | None:
    """«Трудовой договор - соглашение между …»."""
    dash = next((n for n, word in enumerate(words) if word.text == "-"), 0)
    term = phrase_at(words, 0)
    if not term or "nomn" not in term.cases or not 0 < dash <= _MAX_TERM_WORDS:
        return None
    if not in_glossary and _has_verb_of_its_own(main_clause(words)):
        return None
    genus = phrase_at(words, dash + 1 + (dash + 1 < len(words) and words[dash + 1].text == "это"))
    genus = genus and genus.read_as("nomn")
    return Definition(_name(words[:dash]), genus.name if genus else "")


def _by_verb(words: Sequence[Word], title: str) -> Definition | None:
    """«Сделками признаются действия …», «Под информацией понимается …»."""
    if not any(word.lemma in (*lexicon.DEFINING_VERBS, "являться") for word in words):
        return None
    chunks = main_clause(words)
    verb = next(verbs_of(chunks), None)
    if verb is None or len(verb.words) > 1:
        return None
    opening = next((c for c in chunks[: verb.start] if _may_be_term(c)), None)
    term = opening and opening.phrase and opening.phrase.read_as("ablt")
    if not opening or not term or not term.name:
        return None
    following = chunks[chunks.index(opening) + 1]
    if following.preposition and following.narrows:
        return None
    # «является» also lists parties and grounds; it defines what the article is named after.
    is_titled = verb.main.lemma == "являться" and lemmas(title)[
        -len(lemmas(term.name)) :
    ] == lemmas(term.name)
    if verb.main.lemma not in lexicon.DEFINING_VERBS and not is_titled:
        return None
    genera = subjects_after(chunks, verb, len(chunks))
    return Definition(term.name, genera[0].phrase.name if len(genera) == 1 else "")


def aliases_in(text: str) -> Iterator[Alias]:
    for match in _ALIAS.finditer(text):
        near = text[max(match.start() - _FULL_NAME_CHARS, 0) : match.start()]
        before = read_words(near.rpartition(". ")[2])[-_MAX_FULL_NAME_WORDS:]
        written = re.split(r"[,;]", match[1])[0].strip()
        is_abbreviation = " " not in written and sum(c.isupper() for c in written) > 1
        short = plain(written) if is_abbreviation else entity_name(written)
        start = _initials_start(short, before) if is_abbreviation else _head_start(short, before)
        # What follows a comma agrees with the case that the full name had in its sentence.
        full = "" if start is None else _name(before[start:]).partition(",")[0]
        if short:
            is_series = full.startswith((f"{short} и ", f"{short} или "))
            is_longer = len(full.split()) > len(short.split()) and not is_series
            yield Alias(short, full if is_longer else "", is_abbreviation)


def _has_verb_of_its_own(chunks: Sequence[Chunk]) -> bool:
    """«Работодатель - физическое лицо обязан …» is a rule; a verb after «, а» is not the term's."""
    verb = next(verbs_of(chunks), None)
    return verb is not None and not any(chunk.text == "а" for chunk in chunks[: verb.start])


def _may_be_term(chunk: Chunk) -> bool:
    return (
        chunk.phrase is not None
        and "ablt" in chunk.phrase.cases
        and chunk.preposition in ("", "под")
    )


def _head_start(short: str, words: Sequence[Word]) -> int | None:
    """A short name keeps the noun of the full one: «оператор связи (далее - оператор)»."""
    head = group_at(read_words(short), 0)
    place, found = 0, None
    while head and place < len(words):
        group = group_at(words, place)
        if group and any(reading.lemma == head.lemma for reading in group.readings):
            # The last of a series, «суд или третейский суд», is not all that is named.
            found = None if place and words[place - 1].kind is Kind.CONJUNCTION else place
        place += len(group.words) if group else 1
    return found


def _initials_start(abbreviation: str, words: Sequence[Word]) -> int | None:
    """«ПДн» is spelt by the words before it: a letter or more from each, in order."""
    for start in reversed(range(len(words))):
        spelt = [word.text for word in words[start:] if word.kind is Kind.NOMINAL]
        # Each word gives its first letter, and perhaps some of its others.
        pattern = "".join(f"{re.escape(text[0])}[{re.escape(text)}]*" for text in spelt)
        if (
            len(spelt) > 1
            and words[start].kind is Kind.NOMINAL
            and re.fullmatch(pattern, abbreviation)
        ):
            return start
    return None


def _name(words: Sequence[Word]) -> str:
    return entity_name(" ".join(word.text for word in words))
