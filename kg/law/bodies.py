"""State bodies in a text. A statute describes one by its functions, and seldom names it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile

import yaml

from kg.russian.morphology import plain
from kg.russian.words import Word, read_words

_ENDING = r"(?:[аеиоуыяю]|ая|ей|ем|ее|ий|им|ой|ом|ую|ый|ым|[ое]го|[ое]му|)"
_ORGAN = r"федеральн(?:ый|ого|ому|ым|ом) орган(?:а|у|ом|е|) исполнительной власти"
_ANY = re.compile(
    rf"(?P<appointed>уполномоченн\w+ (?:правительством российской федерации )?)?{_ORGAN}"
)
_THE_SAME = re.compile(rf"\b(?:указанн|эт|данн)\w+ {_ORGAN}(?!, (?:осуществляющ|уполномоченн))")
_DESCRIBES = re.compile(r",? (?:осуществляющ|уполномоченн)(?:ий|ый|[ео]го|[ео]му|[иые]м|ом) | по ")
_FIELD = re.compile(r" в (?:сфере|области) ")
_LONGEST_DESCRIPTION = 400


@dataclass(frozen=True)
class Body:
    # The everyday name or, for a body that is not listed, its whole description in the nominative.
    name: str
    # In the nominative.
    description: str
    start: int
    end: int


def bodies_in(text: str) -> list[Body]:
    """In their order. «Федеральный орган исполнительной власти» alone is none of them."""
    said = plain(text)
    listed = (
        Body(name, description, *match.span())
        for pattern, name, description in _patterns()
        for match in pattern.finditer(said)
    )
    found: list[Body] = []
    again = (Body("", "", *match.span()) for match in _THE_SAME.finditer(said))
    for body in sorted((*listed, *_unlisted(said), *again), key=lambda body: body.start):
        earlier = [other for other in found if "орган" in other.description]
        if not body.name and earlier:
            body = replace(earlier[-1], start=body.start, end=body.end)
        if body.name and (not found or found[-1].end <= body.start):
            found.append(body)
    return found


def descriptions_of(name: str) -> Sequence[str]:
    """Of a listed body, whose name may be in lower case."""
    return _by_entity().get(plain(name), ())


def _unlisted(said: str) -> Iterator[Body]:
    for match in _ANY.finditer(said):
        rest = said[match.end() :][:_LONGEST_DESCRIPTION]
        own = rest[: _extent(rest)] if _DESCRIBES.match(rest) or _FIELD.match(rest) else ""
        own = re.sub(r"^(,? \w{8,}щ)\w+", r"\1ий", re.sub(r"^(,? уполномоченн)\w+", r"\1ый", own))
        # «уполномоченный орган, осуществляющий…» is the same body as without the first word.
        appointed = "" if own else re.sub(r"^\w+", "уполномоченный", match["appointed"] or "")
        if own or appointed:
            name = f"{appointed}федеральный орган исполнительной власти{own}"
            yield Body(name, name, match.start(), match.end() + (_extent(rest) if own else 0))


@lru_cache(maxsize=1024)
def _extent(rest: str) -> int:
    """A description runs to a mark or a verb, and over a comma only to more genitives."""
    words = read_words(rest)

    def goes_on(word: Word) -> bool:
        is_verb = word.is_finite and not rest.startswith("-", word.end)
        return not is_verb and word.text not in ".;:"

    own = list(takewhile(goes_on, words))
    for place, word in enumerate(own[1:], 1):
        following = list(takewhile(lambda w: w.text != ",", own[place + 1 :]))
        is_break = word.text == "," and not (following and all(map(_is_genitive, following)))
        is_other = word.text in ("и", "или") and _ANY.match(rest, word.end + 1)
        is_aside = word.text == "(" and following and following[0].text == "далее"
        is_free = not rest.startswith(",") and place > 1 and "PREP" in word.tags
        if is_break or is_other or is_aside or is_free:
            own = own[:place]
            break
    nouns = [word for word in own if word.may_be("NOUN") and "PREP" not in word.tags]
    return nouns[-1].end if nouns else 0


def _is_genitive(word: Word) -> bool:
    return word.text == "и" or (word.may_be("gent") and "PRTF" not in word.tags)


@cache
def _listed() -> dict[str, list[str]]:
    return dict(yaml.safe_load(files("data").joinpath("bodies.yaml").read_text(encoding="utf-8")))


@cache
def _by_entity() -> dict[str, list[str]]:
    return {plain(name): descriptions for name, descriptions in _listed().items()}


@cache
def _patterns() -> list[tuple[re.Pattern[str], str, str]]:
    def declined(word: re.Match[str]) -> str:
        return re.sub(rf"{_ENDING}$", "", word[0], count=1) + _ENDING

    found = []
    for name, descriptions in _listed().items():
        for description in descriptions:
            words = re.sub(r"\w{4,}", declined, re.escape(plain(description)))
            appointed = r"(?:уполномоченн\w+ )?" * description.startswith("федеральный")
            found.append((re.compile(rf"\b{appointed}{words}\b"), name, description))
    return found
