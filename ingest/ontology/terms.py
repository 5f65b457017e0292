"""The terms that an act defines, and the short names that it introduces with «далее - …»."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ingest.ontology import lexicon
from ingest.ontology.arguments import Argument, series_at
from ingest.ontology.checking import is_cut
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
    # What kinds of thing it is, as far as they can be named.
    genera: tuple[str, ...]
    # The definition lists several, so that none is the whole of it.
    is_list: bool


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
    rest = words[dash + 1 :]
    chunks = main_clause(rest[1:] if rest and rest[0].text == "это" else rest)
    return _defined(_name(words[:dash]), chunks, series_at(chunks, 0, len(chunks), "nomn"))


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
    # In «контролируемой иностранным лицом организацией» the first noun is not the term.
    is_agent = following.bare is not None and "ablt" in following.bare.cases
    if is_agent or (following.preposition and following.narrows):
        return None
    # «является» also lists parties and grounds; it defines what the article is named after.
    is_titled = verb.main.lemma == "являться" and lemmas(title)[
        -len(lemmas(term.name)) :
    ] == lemmas(term.name)
    if verb.main.lemma not in lexicon.DEFINING_VERBS and not is_titled:
        return None
    return _defined(term.name, chunks, subjects_after(chunks, verb, len(chunks)))


def _defined(term: str, chunks: Sequence[Chunk], genera: Sequence[Argument]) -> Definition:
    """A list may go on after a long first member: «организация, которая …, либо гражданин»."""
    later = chunks[genera[0].place + 1 :] if genera else []
    members = (chunk.bare for before, chunk in pairwise(later) if before.joins)
    is_list = any(member and "nomn" in member.cases for member in members)
    is_list = is_list or any(chunk.text == "также" for chunk in chunks)
    names = (genus.phrase.name for genus in genera if not is_cut(chunks, genus))
    return Definition(
        term, tuple(name for name in names if name not in ("", term, *term.split())), is_list
    )


def aliases_in(text: str) -> Iterator[Alias]:
    for match in _ALIAS.finditer(text):
        near = text[max(match.start() - _FULL_NAME_CHARS, 0) : match.start()]
        before = read_words(near.rpartition(". ")[2])[-_MAX_FULL_NAME_WORDS:]
        written, *others = (part.strip() for part in re.split(r"[,;]", match[1]))
        # «орган, осуществляющий учет» is one name, and «орган» alone is not it.
        if others and any(word.is_participle for word in read_words(others[0])[:1]):
            continue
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
    wanted = {word.lemma for word in head.words[:-1]} if head else set()
    place, found, likest = 0, None, 0
    while head and place < len(words):
        group = group_at(words, place)
        if group and any(reading.lemma == head.lemma for reading in group.readings):
            shared = len(wanted.intersection(word.lemma for word in group.words))
            if shared >= likest:
                # The last of a series, «суд или третейский суд», is not all that is named.
                found = None if place and words[place - 1].kind is Kind.CONJUNCTION else place
                likest = shared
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
