"""From a citation to the provisions on a shelf. Where two readings fit, it lists them."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

from kg.act import Edition
from kg.act_names import editions_named, missing_parts, read_name
from kg.citations.citation import Address, Citation, Level
from kg.citations.errors import ActNotLoadedError, NoSuchProvisionError
from kg.citations.finding import find_citations
from kg.citations.locating import locate
from kg.citations.mention import ActMention
from kg.citations.printing import described
from kg.errors import AmbiguousError, BadInputError, NotFoundError
from kg.known_acts import parts_of
from kg.provision import Provision
from kg.shelf import Shelf

LONGEST_CITATION = 2000
_EXAMPLE = "пример: «п. 1 ч. 3.1 ст. 21 152-ФЗ» или «ст. 81 ТК РФ»"
_FILLER = re.compile(r"(?:\W|\b(?:и|или|а|также|в|во|по|см|согласно)\b)*", re.IGNORECASE)


def look_up(text: str, shelf: Shelf) -> list[Provision]:
    """What a user typed: one citation, several, or a provision's id."""
    if len(text) > LONGEST_CITATION:
        raise BadInputError(f"Ссылка длиннее {LONGEST_CITATION} знаков; {_EXAMPLE}.")
    text = " ".join(unicodedata.normalize("NFC", text).split())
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
    Raises ActNotLoadedError, NoSuchProvisionError or AmbiguousError.
    """
    found = (resolve_address(citation, address, shelf, within) for address in citation.addresses)
    return list(dict.fromkeys(provision for provisions in found for provision in provisions))


def resolve_address(
    citation: Citation, address: Address, shelf: Shelf, within: Provision | None = None
) -> list[Provision]:
    act = cited_act(citation, address, within)
    if act is not None:
        return _in_named_act(act, address, shelf)
    if within is None:
        raise _no_act(citation, address, shelf)
    steps, edition = address.steps, within.edition
    # «пункт 2 настоящего постановления» counts from the top, wherever it stands.
    is_relative = steps[0].here or not citation.own or steps[0].level.depth > Level.POINT.depth
    return locate(steps, edition, shelf.articles(edition), within if is_relative else None)


def cited_act(citation: Citation, address: Address, within: Provision | None) -> ActMention | None:
    """The other act that an address leads to; None if it names none, or its own."""
    act = citation.act
    if within is None:
        return act and act.holding(address.article)
    own = within.edition.act
    if act is None and own.code_part and address.article:
        # «настоящий Кодекс» is all its parts.
        act = ActMention(own.name, 0, 0, known=tuple(parts_of(own.name)))
    if act is None:
        return None
    act = act.as_written_on(within.edition.amended).holding(address.article)
    is_own = len(act.known) == 1 and act.fit(own) and not address.steps[-1].last
    return None if is_own else act


def _in_named_act(act: ActMention, address: Address, shelf: Shelf) -> list[Provision]:
    head = address.steps[0]
    if head.level is Level.ARTICLE and head.last and act.known and act.known[0].code:
        across = ActMention(act.text, 0, 0, known=tuple(parts_of(act.known[0].code))).holding(
            head.last
        )
        if act.known[0].articles and len(across.known) == 1 and across.known != act.known:
            raise BadInputError(
                f"Статьи {head.number} – {head.last} стоят в разных частях кодекса: укажите их отдельно."
            )
    editions = editions_named(act, shelf.editions)
    found: list[Provision] = []
    failure: NotFoundError | None = None
    for edition in editions:
        try:
            found += locate(address.steps, edition, shelf.articles(edition), None)
        except NoSuchProvisionError as error:
            failure = error
    if found or failure is None:
        return found
    if len(act.known) > 1 and not address.article and missing_parts(editions):
        # A chapter's number does not tell which part of the code has it.
        absent = [k.act for k in act.known if not any(k.is_act(e.act) for e in editions)]
        raise ActNotLoadedError(", ".join(map(described, absent)))
    raise failure


def _no_act(citation: Citation, address: Address, shelf: Shelf) -> BadInputError:
    candidates = []
    if address.article:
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
        elif last.act.run_on and last.act.end == last.end and not last.act.definite:
            citations[-1] = replace(last, act=read_name(text[last.act.start :].strip(" ,.")))
        elif re.search(r"\d", after):
            raise _unread(after)
    if not _FILLER.fullmatch(before):
        if citations[0].act is not None:
            raise _unread(before)
        citations[0] = replace(first, act=read_name(before.strip(" ,.:")))
    for one, following in zip(citations, citations[1:], strict=False):
        if not _FILLER.fullmatch(between := text[one.end : following.start]):
            raise _unread(between)
    return citations


def _unread(words: str) -> BadInputError:
    return BadInputError(f"В ссылке не удалось прочитать «{words.strip()}»; {_EXAMPLE}.")


def _by_id(text: str, shelf: Shelf) -> list[Provision]:
    editions: list[Edition] = [e for e in shelf.editions if text.startswith(e.act.id + "/")]
    return [p for e in editions for top in shelf.articles(e) for p in top.walk() if p.id == text]
