"""From a citation to the provisions on a shelf. Where two readings fit, it lists them."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

from kg.citations.act_names import editions_named, read_name
from kg.citations.citation import DIVISIONS, Address, Citation, Level, Step
from kg.citations.editions import dated_against, reopened
from kg.citations.errors import ActNotLoadedError, NoSuchProvisionError, OutsideExcerptError
from kg.citations.finding import find_citations
from kg.citations.locating import locate
from kg.citations.mention import ActMention
from kg.citations.printing import described
from kg.errors import AmbiguousError, BadInputError
from kg.law.act import Edition
from kg.law.known_acts import parts_of
from kg.law.provision import Provision
from kg.law.shelf import Shelf, newest_first
from kg.russian.spelling import title_stems

LONGEST_CITATION = 2000
_EXAMPLE = "пример: «п. 1 ч. 3.1 ст. 21 152-ФЗ» или «ст. 81 ТК РФ»"
# To list the acts that have an article, each must be read whole.
_MOST_CANDIDATES = 30
_THROUGH_PARTS = (Level.ARTICLE, Level.CHAPTER, Level.SECTION)
# The reader copies a provision's warnings after its citation.
_WARNING = " Внимание: "
_FILLER = re.compile(r"(?:\W|\b(?:и|или|а|также|в|во|по|см|согласно)\b)*", re.IGNORECASE)


def look_up(text: str, shelf: Shelf) -> list[Provision]:
    """What a user typed: one citation, several, or a provision's id."""
    if len(text) > LONGEST_CITATION:
        raise BadInputError(f"Ссылка длиннее {LONGEST_CITATION} знаков; {_EXAMPLE}.")
    text = " ".join(unicodedata.normalize("NFC", text).split()).partition(_WARNING)[0]
    if found := _by_id(text, shelf):
        return found
    citations = _whole(text)
    if len({edition.act.name for edition in shelf.editions}) == 1:
        only = read_name(described(replace(shelf.editions[0].act, code_part=None)))
        citations = [c if c.act or c.own else replace(c, act=only) for c in citations]
    return list(dict.fromkeys(p for citation in citations for p in resolve(citation, shelf)))


def resolve(citation: Citation, shelf: Shelf, within: Provision | None = None) -> list[Provision]:
    """Every provision that it names, or an error if one of them cannot be told.

    `within` is where the citation stands, which «настоящей статьи» and a bare «статья 5» need.
    Raises ActNotLoadedError, EditionNotLoadedError, NoSuchProvisionError or AmbiguousError.
    """
    found = (_as_stated(citation, address, shelf, within) for address in citation.addresses)
    return list(dict.fromkeys(provision for provisions in found for provision in provisions))


def resolve_address(
    citation: Citation, address: Address, shelf: Shelf, within: Provision | None = None
) -> list[Provision]:
    act = cited_act(citation, address, within)
    if act and within and (annex := _own_annex(act, within, shelf)):
        return _in_texts(address.steps, [within.edition], shelf, annex)
    if act is not None:
        return _in_named_act(act, address, shelf)
    if within is None:
        raise _no_act(citation, address, shelf)
    steps, edition = address.steps, within.edition
    # «пункт 2 настоящего постановления» counts from the top, wherever it stands.
    is_relative = steps[0].here or not citation.own or steps[0].level.depth > Level.POINT.depth
    try:
        return locate(steps, edition, shelf.articles(edition), within if is_relative else None)
    except NoSuchProvisionError:
        if not edition.excerpt or not steps[0].level.names(within.article.kind) or steps[0].here:
            raise
        return _in_texts(steps, [e for e in shelf.editions if e.act.id == edition.act.id], shelf)


def cited_act(citation: Citation, address: Address, within: Provision | None) -> ActMention | None:
    """The other act that an address leads to; None if it names none, or its own."""
    act, head = citation.act, address.steps[0]
    if within and act:
        act = act.as_written_on(within.edition.amended)
    elif within and within.edition.act.code_part and head.level in _THROUGH_PARTS and head.number:
        # «настоящий Кодекс» is all its parts.
        act = ActMention("", 0, 0, known=tuple(parts_of(within.edition.act.name)))
    if act is None:
        return None
    act = act.holding(head.number, head.last, head.level)
    is_own = within and len(act.known) == 1 and act.fit(within.edition.act) and not act.annex
    return None if is_own else act


def _in_named_act(act: ActMention, address: Address, shelf: Shelf) -> list[Provision]:
    loaded = shelf.editions
    if act.annex and len(namesakes := act.among(loaded)) > 1:
        # Of several acts of that number, «Правила № 354» is the one that approves правила.
        loaded = [e for e in namesakes if _has_annex(shelf.articles(e), act.annex)] or loaded
        loaded = [e for e in namesakes if e.act.id in {other.act.id for other in loaded}]
    editions = sorted(editions_named(act, loaded), key=lambda e: e.act.code_part or 99)
    if len(act.known) < 2 or address.steps[0].level not in _THROUGH_PARTS:
        texts = [edition for edition in editions if edition.act.id == editions[0].act.id]
        return _in_texts(address.steps, texts, shelf, act.annex)
    # A range may cross from one part of a code into the next.
    absent = [k.act for k in act.known if not any(k.is_act(e.act) for e in editions)]
    if parts := [described(part) for part in absent if part.code_part]:
        raise ActNotLoadedError(", ".join(parts))
    if partial := [e for e in editions if not any(_is_whole_of(e, other) for other in editions)]:
        raise _outside(partial)
    wholes = [edition for edition in editions if not edition.excerpt]
    articles = [article for edition in wholes for article in shelf.articles(edition)]
    return locate(address.steps, wholes[0], articles, None)


def _in_texts(
    steps: Sequence[Step], texts: Sequence[Edition], shelf: Shelf, annex: str = ""
) -> list[Provision]:
    """In one act's whole text and its excerpts. The latest of them that has it answers."""
    ordered = newest_first(texts)
    if steps[-1].level in DIVISIONS or steps[0].last:
        # An excerpt would give only some of a chapter or a range.
        ordered.sort(key=lambda edition: bool(edition.excerpt))
    absent: NoSuchProvisionError | None = None
    for edition in ordered:
        tops = shelf.articles(edition)
        # «Положение № 590-П» is an act itself, and an excerpt may not show its annex.
        is_itself = title_stems(edition.act.name)[:1] == (annex,)
        is_bare = bool(edition.excerpt) and not any(top.divisions.annex for top in tops)
        outer = [Step(Level.ANNEX, annex)] if annex and not (is_itself or is_bare) else []
        try:
            return locate([*outer, *steps], edition, tops, None)
        except NoSuchProvisionError as error:
            absent = absent if edition.excerpt else error
    raise absent or _outside(texts)


def _own_annex(act: ActMention, within: Provision, shelf: Shelf) -> str:
    """Rules call themselves just «Правила», and their neighbour «Основные положения»."""
    words = title_stems(act.text)
    if act.kinds or act.known or not 0 < len(words) <= 2 or not within.article.divisions.annex:
        return ""
    titles = {top.divisions.annex_title for top in shelf.articles(within.edition)}
    return words[0] if any(title_stems(title)[: len(words)] == words for title in titles) else ""


def _has_annex(tops: Sequence[Provision], word: str) -> bool:
    return any(word in title_stems(title)[:3] for title in {t.divisions.annex_title for t in tops})


def _is_whole_of(edition: Edition, other: Edition) -> bool:
    return other.act.id == edition.act.id and not other.excerpt


def _outside(excerpts: Sequence[Edition]) -> OutsideExcerptError:
    held = "; ".join(edition.excerpt_words for edition in excerpts)
    return OutsideExcerptError(described(excerpts[0].act), held)


def _as_stated(
    citation: Citation, address: Address, shelf: Shelf, within: Provision | None
) -> list[Provision]:
    act, stated = cited_act(citation, address, within), citation.edition
    if stated and act:
        opened = reopened(shelf, stated, editions_named(act, shelf.editions))
        return dated_against(resolve_address(citation, address, opened), shelf)
    found = resolve_address(citation, address, shelf, within)
    if stated:
        # Only the provision that it stands in tells the act, and the place that it counts from.
        opened = reopened(shelf, stated, [found[0].edition])
        if found[0].edition not in opened.editions:
            raise BadInputError(f"В ссылке «{citation.text}» назовите статью и акт; {_EXAMPLE}.")
    return found


def _no_act(citation: Citation, address: Address, shelf: Shelf) -> BadInputError:
    candidates = []
    if address.article and len(shelf.editions) <= _MOST_CANDIDATES:
        for edition in shelf.editions:
            with suppress(NoSuchProvisionError, AmbiguousError):
                candidates.append(
                    locate(address.steps, edition, shelf.articles(edition), None)[0].citation
                )
    if candidates:
        return AmbiguousError(f"В ссылке «{citation.text}» не назван акт; подходят", candidates)
    return BadInputError(f"В ссылке «{citation.text}» не назван акт; {_EXAMPLE}.")


def _whole(text: str) -> list[Citation]:
    """The citations of a text that holds nothing else: an unread word could change the meaning."""
    citations = find_citations(text)
    if not citations:
        raise BadInputError(f"В «{text}» нет ссылки на статью или пункт; {_EXAMPLE}.")
    first, last = citations[0], citations[-1]
    before, after = text[: first.start], text[last.end :]
    if not _FILLER.fullmatch(after) and not last.own:
        if last.act is None:
            citations[-1] = replace(last, act=read_name(after.strip(" ,.")))
        elif last.act.title and last.text.endswith(last.act.title) and after[:2].strip().isalpha():
            citations[-1] = replace(last, act=read_name(text[last.act.start :].strip(" ,.")))
        elif re.search(r"\d", after):
            raise _unread(after)
    if not _FILLER.fullmatch(before):
        if citations[0].act is not None:
            raise _unread(before)
        citations[0] = replace(first, act=read_name(before.strip(" ,.:")))
    for one, following in pairwise(citations):
        if not _FILLER.fullmatch(between := text[one.end : following.start]):
            raise _unread(between)
    return citations


def _unread(words: str) -> BadInputError:
    return BadInputError(f"В ссылке не удалось прочитать «{words.strip()}»; {_EXAMPLE}.")


def _by_id(text: str, shelf: Shelf) -> list[Provision]:
    editions = newest_first(e for e in shelf.editions if text.startswith(e.act.id + "/"))
    found = (p for e in editions for top in shelf.articles(e) for p in top.walk() if p.id == text)
    return list(islice(found, 1))
