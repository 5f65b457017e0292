"""From a statute's tree to provisions with ids and citations."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count

from kg.citations.commencement import mark_terms
from kg.citations.printing import print_citation
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import Article, Statute, Unit, UnitKind

_TOP_LEVEL = {UnitKind.ARTICLE: "st", UnitKind.POINT: "p", UnitKind.PARAGRAPH: "_"}
_NAMED = {UnitKind.NOTE: "note", UnitKind.PREAMBLE: "preamble", UnitKind.TABLE: "table"}
_LATER_FIELDS = ("repealed_from", "repealed_by", "excerpt", "issuer")


def edition_of(statute: Statute) -> Edition:
    return Edition(
        statute.act,
        statute.amended,
        statute.effective,
        statute.repealed,
        statute.ocr,
        digest=_digest(statute),
        repealed_from=statute.repealed_from,
        repealed_by=statute.repealed_by,
        fetched_from=statute.fetched_from,
        fetched_at=statute.fetched_at,
        excerpt=tuple(map(_segment, statute.articles)) if statute.excerpt else (),
    )


def articles_of(statute: Statute) -> list[Provision]:
    """The preamble and the articles, each the root of its own linked provisions."""
    edition = edition_of(statute)
    units = [statute.preamble, *statute.articles] if statute.preamble else statute.articles
    order = count()
    taken: Counter[str] = Counter()
    articles = [_provision(unit, edition, None, order, taken) for unit in units]
    for article in articles:
        article.cautions += tuple(statute.cautions)
        for provision in article.walk():
            provision.citation = print_citation(provision)
    mark_terms(articles)
    return articles


def _provision(
    unit: Unit,
    edition: Edition,
    parent: Provision | None,
    order: Iterator[int],
    taken: Counter[str],
) -> Provision:
    path = f"{parent.id if parent else edition.act.id}/{_segment(unit)}"
    taken[path] += 1
    provision = Provision(
        edition,
        # Acts do print one number twice; the second keeps an id of its own.
        id=path if taken[path] == 1 else f"{path}~{taken[path]}",
        kind=unit.kind,
        number=unit.number,
        text=unit.text,
        order=next(order),
        positional=unit.positional,
        repealed=unit.repealed,
        page=unit.page,
        notes=tuple(unit.notes),
        cautions=tuple(unit.cautions),
        parent=parent,
    )
    if isinstance(unit, Article):
        provision.title, provision.divisions = unit.title, unit.divisions
    provision.children = [_provision(c, edition, provision, order, taken) for c in unit.children]
    return provision


def _segment(unit: Unit) -> str:
    # Below the article the kind stays out: one act's «1.» is a часть, another's a пункт.
    prefix = _NAMED.get(unit.kind, "_" if unit.positional else "")
    if not isinstance(unit, Article):
        return prefix + unit.number
    annex = f"annex{unit.divisions.annex}-" if unit.divisions.annex else ""
    return annex + (prefix or _TOP_LEVEL.get(unit.kind, "")) + unit.number


def _digest(statute: Statute) -> str:
    # Stored digests must stay true: fields that came later are hashed only where they are set.
    content = {k: v for k, v in asdict(statute).items() if v or k not in _LATER_FIELDS}
    content["act"] = {k: v for k, v in content["act"].items() if v or k not in _LATER_FIELDS}
    # The same text is the same edition, whenever it was downloaded.
    del content["fetched_from"], content["fetched_at"]
    encoded = json.dumps(content, default=str, ensure_ascii=False, sort_keys=True).encode()
    return hashlib.sha256(encoded).hexdigest()
