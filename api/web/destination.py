"""Where the one box leads: to provisions, to an act, or to a search for words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from kg.citations.act_names import editions_named, read_name, unabbreviated
from kg.citations.finding import find_citations
from kg.citations.printing import described
from kg.errors import AmbiguousError, BadInputError, NotFoundError
from kg.law.act import Act
from kg.store.library import Library

_FILLER = re.compile(r"(?:\W|\b(?:и|см)\b)*")


class Choice(BaseModel):
    label: str
    # One of the two: a citation that names one thing, or an act's id.
    cite: str = ""
    key: str = ""


class Destination(BaseModel):
    kind: Literal["law", "words"]
    # More than one if what was typed is ambiguous.
    choices: list[Choice] = []


def destination(library: Library, typed: str) -> Destination:
    """An act that is surely named and is not loaded is an error, not a search for its name."""
    editions = library.editions()
    text = unabbreviated(typed.strip(), editions)
    if _only_cites(text):
        return Destination(kind="law", choices=_readings(library, text))
    if not re.match(r"\w", text):
        return Destination(kind="words")
    mention = read_name(text)
    # «персональные данные» is a title's words, and still something to search for.
    if not (mention.kinds or mention.known or mention.number):
        return Destination(kind="words")
    try:
        named = editions_named(mention, editions)
    except AmbiguousError:
        named = mention.among(editions)
    except NotFoundError:
        if mention.known or (mention.kinds and mention.number):
            raise
        named = []
    acts: Sequence[Act] = list({edition.act.id: edition.act for edition in named}.values())
    choices = [Choice(label=described(act), key=act.id) for act in acts]
    return Destination(kind="law" if choices else "words", choices=choices)


def _only_cites(text: str) -> bool:
    citations = find_citations(text)
    for citation in reversed(citations):
        text = text[: citation.start] + text[citation.end :]
    return bool(citations and _FILLER.fullmatch(text))


def _readings(library: Library, cite: str) -> list[Choice]:
    """Any other fault of the citation is the reader's to tell."""
    try:
        library.look_up(cite)
    except AmbiguousError as error:
        found = (next(_meant(library, cite, each), None) for each in error.candidates)
        if choices := list(filter(None, found)):
            return choices
    except BadInputError:
        pass
    return [Choice(label=cite, cite=cite)]


def _meant(library: Library, cite: str, candidate: str) -> Iterator[Choice]:
    """A candidate is a whole citation, an act, an edition or a chapter."""
    act = find_citations(cite)[0].act
    tried = [candidate, f"{cite} ({candidate})"]
    if act:
        before, after = cite[: act.start], cite[act.end :]
        tried += [before + candidate + after, f"{before}{candidate.partition('. ')[0]} {act.text}"]
    for reading in tried:
        with suppress(BadInputError):
            library.look_up(reading)
            yield Choice(label=reading, cite=reading)
