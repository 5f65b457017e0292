"""A pasted text as the sentences to check, each with the citations that it gives."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import razdel

from kg.citations.citation import Citation
from kg.citations.finding import scan
from kg.citations.mention import ActMention
from kg.errors import BadInputError
from kg.russian.words import clean, read_words
from steering.claims.references import anchored
from steering.claims.sentences import Sentence

_BULLET = re.compile(r"\s*(?:[-–—•*·▪]|\d{1,3}(?:\.\d{1,2})*[.)]|[а-я]\))\s+")
_MARKDOWN = re.compile(r"^[ \t]*(?:#{1,6}|>)\s+|\*\*|__|`", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_CLOSING = tuple('.!?:;…»")')
_POINTS_BACK = re.compile(r"(?:см|основание|источник|так же|также|и)?", re.IGNORECASE)
_SAME_ACT = re.compile(
    r"(?:(?:того|этого) же|этого|(?:выше)?(?:указанного|названного)) ", re.IGNORECASE
)
_LEADING_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]\.?")
# A lead-in is read again with each item of its list.
_MOST_REPEATED_CHARS = 100_000


@dataclass(frozen=True)
class Statement:
    text: str
    citations: tuple[Citation, ...]


def read_memo(text: str) -> list[Statement]:
    """Headings and greetings, with no verb, number, citation or full stop, are left out."""
    sentences = [s for paragraph in _paragraphs(text) for s in _sentences(paragraph)]
    joined: list[str] = []
    for sentence in sentences:
        if joined and _is_only_citations(sentence):
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    earlier: dict[bool, ActMention] = {}
    statements = [Statement(sentence, citations_in(sentence, earlier)) for sentence in joined]
    return [s for s in statements if s.citations or _asserts(s.text)] or statements


def citations_in(text: str, earlier: dict[bool, ActMention] | None = None) -> tuple[Citation, ...]:
    """A bare «ст. 80» is of the act named last, and «того же закона» of the last that is no code.

    `earlier` carries the last code and the last other act on to the next sentence.
    """
    found, earlier = scan(anchored(text)), {} if earlier is None else earlier
    mentions = (*found.acts, *(citation.act for citation in found.citations))
    named = deque(sorted((a for a in mentions if a and a.definite), key=lambda act: act.start))
    count = len(named)

    def pass_to(place: int) -> None:
        while named and named[0].start < place:
            act = named.popleft()
            is_code = any(known.code for known in act.known)
            earlier.pop(is_code, None)
            earlier[is_code] = act

    citations = []
    for citation in found.citations:
        pass_to(citation.start)
        act, last = citation.act, next(reversed(earlier.values()), None)
        if act and _SAME_ACT.match(act.text):
            act = earlier.get("кодекс" in act.text.lower(), last or act)
        elif act is None and any(address.article for address in citation.addresses):
            act = named[0] if len(named) == count > 0 else last
        citations.append(replace(citation, act=act))
    pass_to(len(text))
    return tuple(citations)


def _paragraphs(text: str) -> Iterator[str]:
    """Wrapped lines are joined, and each item of a list is given the words that lead in to it."""
    blocks: list[tuple[bool, str]] = []
    is_open = False
    for line in _MARKDOWN.sub("", _LINK.sub(r"\1", clean(text))).splitlines():
        bullet = _BULLET.match(line)
        words = " ".join(line[bullet.end() if bullet else 0 :].split())
        if words and is_open and not bullet and _continues(blocks[-1][1], words):
            blocks[-1] = (blocks[-1][0], f"{blocks[-1][1]} {words}")
        elif words:
            blocks.append((bool(bullet), words))
        is_open = bool(words)
    lead_in, repeated = "", 0
    for (is_item, words), following in zip(blocks, [*blocks[1:], (False, "")], strict=False):
        if words.endswith(":") and following[1]:
            *before, lead_in = _sentences(words)
            yield from before
        else:
            if (repeated := repeated + len(lead_in)) > _MOST_REPEATED_CHARS:
                raise BadInputError("Перечень слишком длинный: проверьте его по частям.")
            yield f"{lead_in} {words}".strip()
            lead_in = lead_in if is_item and following[0] else ""


def _continues(line: str, following: str) -> bool:
    if not following[0].isupper():
        return not line.endswith(":")
    # A wrap before a name («…ст. 80⏎ТК РФ»), unlike the end of a short heading.
    return not line.endswith(_CLOSING) and (len(line) > 55 or following[:2].isupper())


def _sentences(paragraph: str) -> list[str]:
    cited = {at for c in scan(paragraph).citations for at in range(c.start + 1, c.end)}
    ends = [sentence.stop for sentence in razdel.sentenize(paragraph) if sentence.stop not in cited]
    pieces: list[str] = []
    for start, stop in zip([0, *ends], ends, strict=False):
        sentence = paragraph[start:stop].strip()
        # «…две недели. (ст. 80 ТК РФ) Кроме того…»: the citation is the last sentence's.
        aside = _LEADING_ASIDE.match(sentence)
        if pieces and aside and _is_only_citations(aside[0]):
            pieces += [aside[0], sentence[aside.end() :].strip()]
        else:
            pieces.append(sentence)
    return [piece for piece in pieces if piece]


def _is_only_citations(sentence: str) -> bool:
    citations = scan(sentence).citations
    for citation in reversed(citations):
        sentence = sentence[: citation.start] + sentence[citation.end :]
    return bool(citations) and all(map(_POINTS_BACK.fullmatch, re.findall(r"\w+", sentence)))


def _asserts(text: str) -> bool:
    sentence = Sentence(read_words(text))
    return (
        len(sentence.words) > 8
        or text.endswith(".")
        or bool(sentence.predications or sentence.quantities)
    )
