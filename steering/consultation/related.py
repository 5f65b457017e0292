"""What else bears on an answer: the provisions that refer to those that it rests on."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import shorten

from kg.law.provision import Provision
from kg.russian.spelling import fold
from kg.store.explanations import explained_by, is_repealed
from kg.store.library import StoredShelf
from kg.store.references import References, references
from retrieval.ranking.figures import PENALTY, gives
from steering.consultation.findings import Findings, sources_of
from steering.runs.records.answer import Bearing, Related
from steering.runs.records.ledger import Ledger

_MOST_OF_A_KIND = 8
_MOST_READ = 200
_OPENING_CHARS = 200
_EXCEPTING = re.compile(r"(?:за исключением|кроме случа|если иное)((?:[^.;()]|\.(?=\d)){0,300})")
_DISAPPLYING = re.compile(r"\bне (?:применя[ею]тся|распространя[ею]тся|подлеж[иа]т применению)")
_ON_LIABILITY = re.compile(r"\b(?:ответственност|неустойк|штраф)")


def related_to(findings: Findings, ledger: Ledger, shelf: StoredShelf) -> tuple[list[Related], int]:
    """The first of each kind, and how many more there are. What the answer quotes is left out."""
    sound = [claim for claim in findings.claims if claim.verified]
    leading = [claim for claim in sound if claim.id not in findings.nearest] or sound[:1]
    keys = (entry.source.key for entry in sources_of(leading, ledger) if entry.source)
    basis = list(shelf.provisions(keys).values())
    quoted = [entry for entry in sources_of(findings.claims, ledger) if entry.source]

    def is_quoted(provision: Provision) -> bool:
        line = {unit.key for unit in (*provision.ancestors, provision)}
        return any(e.source and e.source.key in line and provision.text in e.text for e in quoted)

    found = references(shelf, basis)
    links: dict[Provision, Related] = {}
    for about in basis:
        for bearing, other in _bearing_on(about, found):
            if not (is_quoted(other) or is_repealed(other, shelf.as_of)):
                # A point that returns to a provision in each абзац is one explanation.
                unit = other.article if bearing is Bearing.EXPLANATION else other
                links.setdefault(unit, _related(bearing, other, about, shelf))
    taken: Counter[Bearing] = Counter()
    shown = []
    for link in sorted(links.values(), key=lambda link: list(Bearing).index(link.bearing)):
        taken[link.bearing] += 1
        if taken[link.bearing] <= _MOST_OF_A_KIND:
            shown.append(link)
    return shown, len(links) - len(shown)


def bearing_of(source: Provision, about: Provision) -> Bearing:
    """Of a provision of law that refers to `about`."""
    # An offence is described in one абзац, and punished in the next.
    sentence = " ".join(p.full_text for p in (*source.lead_ins[:1], source))
    if gives(sentence, [PENALTY]):
        return Bearing.LIABILITY
    if _excepts(source, about) or _DISAPPLYING.search(_wording(source)):
        return Bearing.EXCEPTION
    is_elsewhere = source.article != about.article
    if is_elsewhere and _ON_LIABILITY.search(fold(source.article.title)):
        return Bearing.LIABILITY
    return Bearing.REFERENCE


def _bearing_on(about: Provision, found: References) -> Iterator[tuple[Bearing, Provision]]:
    for unit in (*about.lead_ins, *about.walk()):
        yield from ((Bearing.EXCEPTION, p) for p in found.outgoing(unit) if _excepts(unit, p))
    for above in (False, True):
        law = found.incoming(
            about,
            inside=True,
            above=above,
            among=lambda e: not e.act.force.explains,
            most=_MOST_READ,
        )
        yield from ((bearing_of(source, about), source) for source in law)
    yield from ((Bearing.EXPLANATION, source) for source in explained_by(found, about))


def _excepts(source: Provision, target: Provision) -> bool:
    """Whether it names the target among its own exceptions."""
    number = rf"стать\w+ [\d., и-]*?(?<![\d.]){re.escape(target.article.number)}(?!\.?\d)"
    named = "настоящ(?:ей стать|его пункт|ей част)" if source.article == target.article else number
    return any(re.search(named, words) for words in _EXCEPTING.findall(_wording(source)))


def _wording(provision: Provision) -> str:
    return fold(" ".join(p.text for p in (*provision.lead_ins, provision)))


def _related(bearing: Bearing, other: Provision, about: Provision, shelf: StoredShelf) -> Related:
    words = other.article.title, other.full_text[: 2 * _OPENING_CHARS]
    return Related(
        bearing=bearing,
        id=other.id,
        key=other.key,
        citation=other.citation,
        act=other.edition.act.name,
        article=other.article.number,
        edition=other.edition.amended,
        force=other.edition.act.force,
        opening=shorten(". ".join(filter(None, words)), _OPENING_CHARS, placeholder="…"),
        warnings=tuple(other.warnings(shelf.as_of)),
        about=about.citation,
    )
