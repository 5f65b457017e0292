"""Where a definition holds: «для целей настоящей статьи», «далее в настоящей главе - …»."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache

from kg.citations.finding import find_citations
from kg.citations.resolving import resolve
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.law.tree import UnitKind
from kg.russian.spelling import fold, stem

_DEFINING = r"(?:под|понима\w+|призна\w+|счита\w+|использу\w+|применя\w+|следует)\b"
# Of a defining sentence, the surer first.
_SIGNS = (r"понима[еют]", r"призна[еюв]|счита[еют]|\s-\s", r"явля[ею]тся")
_UNIT = r"(?:стат|глав|раздел|подраздел|параграф|част|пункт|подпункт|абзац|приложени)"
_HERE = re.compile(rf"(?:настоящ|данн)\w+\s+({_UNIT})\w*")
_TARGET = rf"(?=(?:(?:настоящ|данн)\w+\s+)?{_UNIT})"
# «указанных в настоящей статье» only refers; these words confine.
_OPENING = re.compile(
    rf"\b(?:(?:для\s+целей|в\s+целях)(?:\s+применения)?|применительно\s+к)\s+{_TARGET}"
    rf"|(?:^|\b(?:далее|(?:использу|применя)\w+)\s+)в\s+{_TARGET}"
    rf"|(?P<loose>\bв\s+)(?=(?:настоящ\w+\s+{_UNIT}|статьях))"
)
_CLOSING = re.compile(rf"\s{_DEFINING}|\s-\s|:|$")
_REFERS = re.compile(r"(?:нн|[ая]щ|ем)(?:ы[йехм]|ыми|о[йем]|ого|ому|ая|ую|и[йехм]|ими)\s+$")
_EVERYWHERE = re.compile(r"\b(?:других|иных)\s+стать")
_SENTENCE_END = re.compile(r"(?<=[а-я)\"»]{2}\.)\s+(?=[А-Я])")
# It explains a word of the sentence before it.
_IN_PASSING = re.compile(r"(?:при\s+этом|здесь|в\s+(?:этом|данном|таком)\s+случае)\s+под\b")
_ALIAS = re.compile(r"\((далее\b[^()]{0,200}?\s?-\s)([^()]{1,300})\)")
_WORD = re.compile(r"[^\W_]+")
_GLOSSARY = re.compile(r"\b(?:поняти[яй]|термин(?:ы|ов)|определения)\b")
# In the order of `Divisions`.
_DIVISIONS = ("част", "раздел", "подраздел", "глав", "параграф")
_KINDS = {
    "част": UnitKind.PART,
    "пункт": UnitKind.POINT,
    "подпункт": UnitKind.SUBPOINT,
}


@dataclass(frozen=True)
class Definition:
    provision: Provision
    # The provisions that it is confined to, with all inside them. Empty for the whole act.
    within: frozenset[Provision] = frozenset()
    # For a reader: «для целей настоящей статьи».
    scope: str = ""
    # «далее - реестр»: a short name, which holds only from there on.
    is_short_name: bool = False

    def holds_in(self, provision: Provision) -> bool:
        if self.is_short_name and provision.order < self.provision.article.order:
            return False
        return not self.within or not self.within.isdisjoint((*provision.ancestors, provision))


def definitions_of(term: str, provisions: Sequence[Provision], shelf: Shelf) -> list[Definition]:
    """One term's definitions in one edition, given in reading order."""
    found = [_definition(term, provision, shelf) for provision in provisions]
    if len({definition.provision.article for definition in found}) == 1:
        return found
    # An act that defines a term again means each definition for its own article. The act's
    # glossary still holds everywhere else, and so does a definition beside mere short names.
    proper = {d.provision.article for d in found if not d.is_short_name and not d.within}
    return [
        definition
        if definition.within
        or _is_in_glossary(definition.provision)
        or (not definition.is_short_name and len(proper) == 1)
        else Definition(
            definition.provision,
            frozenset({definition.provision.article}),
            f"в пределах {definition.provision.article.citation}",
            definition.is_short_name,
        )
        for definition in found
    ]


def applying_in(provision: Provision, definitions: Sequence[Definition]) -> list[Definition]:
    """A narrower definition displaces a wider one."""

    def width(definition: Definition) -> tuple[bool, int, int]:
        depth = min((len(unit.ancestors) for unit in definition.within), default=0)
        return not definition.within, -depth, len(definition.within)

    holding = [definition for definition in definitions if definition.holds_in(provision)]
    least = min(map(width, holding), default=None)
    return [definition for definition in holding if width(definition) == least]


def _definition(term: str, provision: Provision, shelf: Shelf) -> Definition:
    alias = next((a for a in _ALIAS.finditer(fold(provision.text)) if _has(a[2], term)), None)
    # A sentence's own limit is not that of a short name given in passing.
    own = [alias[1]] if alias else _defining_sentences(provision.text, term)
    above = [_SENTENCE_END.split(p.text)[-1] for p in reversed(provision.lead_ins)]
    title = [provision.article.title] if _GLOSSARY.search(fold(provision.article.title)) else []
    for words in own if alias else (*own, *above, *title):
        if limit := _limit(fold(words)):
            phrase, target = limit
            within = frozenset(_units(target, provision, shelf))
            if _EVERYWHERE.search(target):
                break
            scope = words[phrase.start : phrase.stop].strip(" ,")
            # A limit that cannot be read still limits.
            return Definition(
                provision, within or frozenset({provision.article}), scope, bool(alias)
            )
    if not alias and own and all(_IN_PASSING.match(fold(sentence)) for sentence in own):
        return Definition(provision, frozenset({provision}), f"в пределах {provision.citation}")
    return Definition(provision, is_short_name=bool(alias))


def _defining_sentences(text: str, term: str) -> list[str]:
    sentences = [sentence for sentence in _SENTENCE_END.split(text) if _has(sentence, term)]
    marked = ([s for s in sentences if re.search(sign, fold(s))] for sign in _SIGNS)
    return next(filter(None, marked), sentences)


@lru_cache(maxsize=4096)
def _limit(sentence: str) -> tuple[slice, str] | None:
    """The words that confine a definition, and those of them that say to what."""
    for opening in _OPENING.finditer(sentence):
        closing = _CLOSING.search(sentence, opening.end())
        assert closing
        if opening["loose"] and (
            _REFERS.search(sentence, max(opening.start() - 12, 0), opening.start())
            or not re.search(_DEFINING, sentence)
        ):
            continue
        target = sentence[opening.end() : closing.start()]
        ends = [here.end() for here in _HERE.finditer(target)]
        ends += [citation.end for citation in find_citations(target)]
        end = max(ends, default=len(target))
        return slice(opening.start(), opening.end() + end), target
    return None


def _units(target: str, provision: Provision, shelf: Shelf) -> Iterator[Provision]:
    citations = find_citations(target)
    for citation in citations:
        try:
            yield from resolve(citation, shelf, provision)
        except BadInputError:
            yield provision.article
    for here in _HERE.finditer(target):
        if not any(citation.start <= here.start() < citation.end for citation in citations):
            yield from _around(here[1], provision, shelf.articles(provision.edition))


def _around(word: str, provision: Provision, articles: Sequence[Provision]) -> list[Provision]:
    article = provision.article
    if word == "абзац":
        return [provision]
    if word in _KINDS:
        line = reversed((*provision.ancestors, provision))
        return [next((unit for unit in line if unit.kind is _KINDS[word]), article)]
    if word == "стат":
        return [article]
    depth = _DIVISIONS.index(word) + 1 if word in _DIVISIONS else 0

    def place(top: Provision) -> tuple[str, ...]:
        return top.divisions.annex, *astuple(top.divisions)[:depth]

    is_known = place(article)[-1]
    return [top for top in articles if place(top) == place(article)] if is_known else [article]


def _is_in_glossary(provision: Provision) -> bool:
    above = " ".join(lead_in.text for lead_in in provision.lead_ins)
    return bool(_GLOSSARY.search(fold(f"{above} {provision.article.title}")))


def _has(text: str, term: str) -> bool:
    """In any grammatical case."""
    words = _WORD.findall(fold(text))
    beginnings = (stem(word)[:5] for word in _WORD.findall(fold(term)))
    return all(any(word.startswith(start) for word in words) for start in beginnings)
