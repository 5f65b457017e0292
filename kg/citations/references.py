"""The references that a provision's own words make."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from kg.citations.aliases import with_alias
from kg.citations.citation import DIVISIONS, Address, Citation, Level
from kg.citations.finding import Found, scan
from kg.citations.mention import ActMention
from kg.citations.resolving import cited_act, resolve_address
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.spelling import is_amending

_GOES_ON = re.compile(r",\s*\d|\s+(?:и|или|либо|к)\s|\s*\(")
_CLAUSE_END = re.compile(r"^\)|[.;]\s")


@dataclass(frozen=True)
class Reference:
    """One member of a list, such as the «9» of «статьями 3 - 5 и 9». Spans never overlap."""

    # In the provision's `text`.
    start: int
    end: int
    targets: tuple[Provision, ...] = ()
    # Why there are none: ActNotLoadedError, NoSuchProvisionError or AmbiguousError.
    failure: BadInputError | None = None
    # A chapter or an annex, whose articles are all targets, and none of them by name.
    division: bool = False


def references_in(provision: Provision, shelf: Shelf) -> list[Reference]:
    """In reading order, those that lead nowhere too."""
    references = []
    for citation, address in _addresses(provision, shelf):
        level = address.steps[-1].level
        division = level in DIVISIONS or level is Level.ANNEX
        try:
            targets = tuple(resolve_address(citation, address, shelf, provision))
        except BadInputError as error:
            references.append(Reference(address.start, address.end, (), error, division))
        else:
            references.append(Reference(address.start, address.end, targets, None, division))
    return _apart(references)


def linked(provision: Provision, shelf: Shelf) -> list[Provision]:
    """The provisions that it names by number, other than itself."""
    references = references_in(provision, shelf)
    named = (target for r in references if not r.division for target in r.targets)
    return [target for target in dict.fromkeys(named) if target != provision]


def other_acts(provision: Provision, shelf: Shelf) -> Iterator[ActMention]:
    """Each other act that it names, once for each citation or bare mention."""
    found, edition = _scanned(provision.text), provision.edition
    for citation in (with_alias(each, provision, shelf) for each in found.citations):
        acts = (cited_act(citation, address, provision) for address in citation.addresses)
        yield from {act.name: act for act in acts if act}.values()
    for mention in found.acts:
        act = mention.as_written_on(edition.amended)
        if not act.fit(edition.act):
            yield act


def _addresses(provision: Provision, shelf: Shelf) -> Iterator[tuple[Citation, Address]]:
    # An amending law's bare «в статье 5» is the amended act's article.
    amends = is_amending(provision.edition.act.title)
    citations = _scanned(provision.text).citations
    for place, citation in enumerate(citations):
        if not citation.act and amends and "настоящего Федерального" not in citation.text:
            continue
        if not _is_cut_short(citation, citations[place + 1 : place + 9], provision.text):
            addresses = (a for a in citation.addresses if not _is_code_part(citation, a))
            if meant := _as_meant(citation, provision, shelf):
                yield from ((meant, address) for address in addresses)


def _as_meant(citation: Citation, provision: Provision, shelf: Shelf) -> Citation | None:
    """A ruling has no articles: its «(статья 13)» is of the one act that the абзац has named."""
    if citation.act or citation.own or not provision.edition.act.force.explains:
        return with_alias(citation, provision, shelf)
    if not citation.addresses[0].article or _GOES_ON.match(provision.text, citation.end):
        return None
    found = _scanned(provision.text)
    cited = (with_alias(c, provision, shelf).act for c in found.citations if c.end < citation.start)
    named = (*filter(None, cited), *(act for act in found.acts if act.end < citation.start))
    acts = {act.name: act for act in named}
    return replace(citation, act=acts.popitem()[1]) if len(acts) == 1 else None


def _is_cut_short(citation: Citation, later: list[Citation], text: str) -> bool:
    """A list that the grammar lost track of must not be taken for the act's own provisions."""
    if citation.act or citation.own:
        return False
    if not citation.addresses[-1].article and _GOES_ON.match(text, citation.end):
        return True
    closed = next((other for other in later if other.act or other.own), None)
    if closed is None or closed.act is None:
        return False
    return not _CLAUSE_END.search(text[citation.end : closed.start])


def _is_code_part(citation: Citation, address: Address) -> bool:
    """«частью первой настоящего Кодекса» is a part of the act, not of an article."""
    head = address.steps[0]
    return head.level is Level.PART and not head.here and bool(citation.own or citation.act)


@lru_cache(maxsize=4096)
def _scanned(text: str) -> Found:
    return scan(text)


def _apart(references: list[Reference]) -> list[Reference]:
    """«пункт 1 статей 5 и 6» has one «пункт 1» for two targets."""
    merged: list[Reference] = []
    for reference in sorted(references, key=lambda r: r.start):
        if merged and reference.start < merged[-1].end:
            last = merged.pop()
            targets = last.targets + reference.targets
            failure = None if targets else last.failure
            reference = Reference(
                last.start, max(last.end, reference.end), targets, failure, last.division
            )
        merged.append(reference)
    return merged
