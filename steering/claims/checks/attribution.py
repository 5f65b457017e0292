"""A citation inside a claim's own words must name its source, or what the source names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kg.citations.citation import Address, Citation, Step
from kg.citations.finding import find_citations, scan
from kg.citations.mention import ActMention
from kg.law.act import ActKind
from steering.claims.propositions import Fault
from steering.claims.references import anchored
from steering.runs.records.claims import Check, Verdict
from steering.runs.records.ledger import Entry, Source

# Stands for a citation while the words around it are matched.
_CITED = "\ue000"
_LIST = re.compile(rf"{_CITED}(?: ?(?:[,;и] ?)?(?:см\. )?(?:также )?{_CITED})*", re.IGNORECASE)
_ACCORDING = (
    r"согласно|в соответствии со?|в силу|на основании|исходя из|по смыслу|по правилам|по|см\.?:?"
    r"|(?:как|что|это) (?:\w+ ){1,2}(?:из|в)|как (?:гласит|устанавливает|предусматривает|требует)"
    r"|(?:основание|источник):"
)
_IN_FORCE = r"(?:(?:действующ|положени|норм|требовани|правил|разъяснени)\w* ){0,2}"
_SAYS = (
    r"(?:прямо |также )?(?:гласит|говорит(?:ся)?|сказано|указ(?:ано|ывает)|устан(?:авливает|овлено)"
    r"|предусм(?:атривает|отрено)|закреп(?:ляет|лено)|определ(?:яет|ено)|следует"
    r"|разъясн(?:ено|яет|ил)|указал)"
)
_ATTRIBUTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s*[(\[](?:(?:{_ACCORDING})\s*)?{_CITED}\.?[)\]]",
        rf"(?:\b(?:в|из) )?{_CITED},? {_SAYS}(?:,? (?:о том, )?что|:)\s*",
        rf",?\s*\b(?:{_ACCORDING}) {_IN_FORCE}{_CITED},?",
        rf"^{_CITED}\s*[:.—–-]|[,—–-]\s*{_CITED}(?=\W*$)|(?<=[.»\"])\s*{_CITED}\W*$",
        # A writer's way into a sentence.
        r"^(?:таким образом|следовательно|кроме того|вместе с тем|при этом|в свою очередь|так,"
        r"|напомн\w+|между тем|в то же время|иными словами|однако)(?:, что|,|(?= ))",
        r"^\s*(?:(?:следует|важно|необходимо|просим|стоит) )?(?:отмет|уч[еи][стн]\w*|помнить"
        r"|име\w+ в виду|обра\w+ (?:ваше )?внимание(?: на то)?)\w*, что",
    )
]
_PLENUM_SAYS = re.compile(
    rf"^(?:пленум|верховный суд)(?: [\w]+){{0,4}} {_SAYS}, что", re.IGNORECASE
)


def without_rulings(text: str) -> tuple[str, list[Fault]]:
    """A court's decision in a case is a source that nothing here can check."""
    rulings = [
        act
        for act in scan(text).acts
        if ActKind.COURT_RULING in act.kinds
        and ActKind.PLENUM_RULING not in act.kinds
        and act.number
    ]
    for ruling in reversed(rulings):
        text = f"{text[: ruling.start]}{_CITED}{text[ruling.end :]}"
    reasons = (f"С судебным актом сверить нельзя, он не загружен: «{r.text}»." for r in rulings)
    return text, [Fault(Check.SOURCE, Verdict.UNRESOLVED, reason) for reason in reasons]


def without_citations(text: str) -> str:
    """What the sentence says, whatever it cites."""
    text, _ = without_rulings(text)
    return _without(text, find_citations(text))


def check_attributions(text: str, law: Sequence[Entry]) -> Iterator[Fault]:
    found = scan(anchored(text))
    strangers = [
        c.text
        for c in found.citations
        if not _is_source(c, law) and (not _is_named(c, law) or _is_speaker(c, anchored(text)))
    ]
    strangers += [act.text for act in found.acts if act.known and not _is_act_named(act, law)]
    for stranger in strangers:
        reason = f"Утверждение ссылается на «{stranger}», а этого нет среди его источников."
        yield Fault(Check.SOURCE, Verdict.UNRESOLVED, reason)


def without_attributions(text: str, law: Sequence[Entry]) -> str:
    """«Согласно ст. 80 ТК РФ, …» and «… (ст. 80 ТК РФ)» say where the rule is, not what it is."""
    own = [c for c in find_citations(text) if _is_source(c, law) and not _is_named(c, law)]
    text = _without(text, own)
    is_plenum = all(entry.source and "Пленум" in entry.source.act for entry in law)
    return _PLENUM_SAYS.sub("", text).lstrip() if is_plenum else text


def _without(text: str, citations: Sequence[Citation]) -> str:
    for citation in reversed(citations):
        text = f"{text[: citation.start]}{_CITED}{text[citation.end :]}"
    text = _LIST.sub(_CITED, " ".join(text.split()))
    for attribution in _ATTRIBUTIONS:
        text = " ".join(attribution.sub(" ", text).split())
    return _LIST.sub("закон", text).lstrip(",: ")


def _is_speaker(citation: Citation, text: str) -> bool:
    """«Статья 200 устанавливает…» is not borne out by a provision that only refers to it."""
    before, after = text[: citation.start].strip(), text[citation.end :]
    opens = re.fullmatch(rf"(?:{_ACCORDING}|в|из)?", before, re.IGNORECASE)
    return bool(opens) and (not citation.own or bool(re.match(rf" {_SAYS}\b", after)))


def _is_source(citation: Citation, law: Sequence[Entry]) -> bool:
    own = [(e.source, a) for e in law if e.source for a in _addresses(e.source.citation)]
    return all(
        any(_is_act(citation.act, source) and _overlaps(address, known) for source, known in own)
        for address in citation.addresses
    )


def _is_named(citation: Citation, law: Sequence[Entry]) -> bool:
    """The source itself refers there: «в соответствии со статьей 200 настоящего Кодекса»."""
    named = [address for entry in law for address in _addresses(entry.text)]
    is_known_act = citation.act is None or _is_act_named(citation.act, law)
    return is_known_act and all(
        any(address.article == known.article and _overlaps(address, known) for known in named)
        for address in citation.addresses
    )


def _is_act_named(act: ActMention, law: Sequence[Entry]) -> bool:
    sources = [entry.source for entry in law if entry.source]
    if any(_is_act(act, source) for source in sources):
        return True
    found = [scan(entry.text) for entry in law]
    named = [m for f in found for m in (*f.acts, *(c.act for c in f.citations if c.act))]
    return any(act.name == other.name for other in named)


def _is_act(act: ActMention | None, source: Source) -> bool:
    if act is None or not (act.known or act.number):
        return True
    if act.known:
        return any(known.act.name == source.act for known in act.known)
    return (
        re.search(rf"(?<![\d-]){re.escape(act.number)}(?!\d)", source.act, re.IGNORECASE)
        is not None
    )


@lru_cache(maxsize=256)
def _addresses(text: str) -> tuple[Address, ...]:
    return tuple(address for citation in find_citations(text) for address in citation.addresses)


def _overlaps(one: Address, other: Address) -> bool:
    """One is the other or holds it. People call a часть a пункт, so only the numbers count."""
    ours, theirs = ([step for step in a.steps if step.number] for a in (one, other))
    if other.article and not one.article:
        theirs = theirs[1:]
    return all(_covers(a, b) or _covers(b, a) for a, b in zip(ours, theirs, strict=False))


def _covers(step: Step, other: Step) -> bool:
    first, inner, last = (
        [int(n) for n in re.findall(r"\d{1,9}", number)]
        for number in (step.number, other.number, step.last)
    )
    return step.number == other.number or bool(last and first <= inner <= last)
