"""A sentence with each body's description cut down to a noun and a tag, which grammar can read."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from ingest.ontology.words import inflected
from kg.law.bodies import Body, bodies_in
from kg.russian.morphology import parses, plain

_HEAD = re.compile(r"\b(?:орган|инспекци|банк|президент)\w*|^правительств\w+")
_TAGGED = re.compile(r"([а-я]+) (qq[a-z])\b")
# «в порядке, установленном», «определяется», «могут быть установлены», and then the body.
_SET_BY = re.compile(
    r"(?:устан[ао]вл|определ|утвержд)(?:енн?|иваем|[яа]ем|ива[ею]тся|[яа][ею]тся|иваться|[яа]ться)"
    r"\w* (?:\w+о |также )?(?:(?:федеральными законами|законом) (?:и|или) )?(?P<bodies>"
    r"(?:\w+(?:ом|ей) qq\w(?:,? (?:и|или|совместно с) |, )?)+)"
)
_SETS = re.compile(
    r"(?:орган|банк|президент|правительство) (qq\w)\b[^;]*?\b"
    r"(?:устанавлива|определя|утвержда)(?:ет|ть) (?:¶ )?(?:\w+ )?"
    r"(?:поряд|правил|требован|переч|уровн|форм|услов|особенност|критери|состав|случа|срок|положен)"
)


@dataclass(frozen=True)
class Tagged:
    text: str
    bodies: dict[str, Body]

    @classmethod
    def of(cls, sentence: str) -> "Tagged":
        bodies = {f"qq{c}": b for c, b in zip(ascii_lowercase, bodies_in(sentence), strict=False)}
        for tag, body in reversed(bodies.items()):
            if head := _HEAD.search(plain(sentence[body.start : body.end])):
                sentence = f"{sentence[: body.start]}{head[0]} {tag}{sentence[body.end :]}"
        return cls(sentence, bodies)

    def named(self, name: str) -> str:
        """An entity's name with the body's own in place of the tag; empty if that is too long."""
        if body := self.body_called(name):
            return plain(body.name)
        inside = [self.bodies.get(match[2]) for match in _TAGGED.finditer(name)]
        if any(body is None or " орган " in body.name for body in inside):
            return ""
        return _TAGGED.sub(lambda m: _in_case_of(m[1], plain(self.bodies[m[2]].name)), name)

    def body_called(self, name: str) -> Body | None:
        match = _TAGGED.match(name)
        return self.bodies.get(match[2]) if match else None

    def delegates(self) -> list[Body]:
        """The bodies that the sentence leaves some rule to."""
        said = plain(self.text)
        agents = (_TAGGED.findall(match["bodies"]) for match in _SET_BY.finditer(said))
        tags = [*(tag for listed in agents for _, tag in listed), *_SETS.findall(said)]
        return [self.bodies[tag] for tag in dict.fromkeys(tags) if tag in self.bodies]


def _in_case_of(head: str, name: str) -> str:
    first, space, rest = name.partition(" ")
    noun = next((p for p in parses(first) if "nomn" in p.tag), None)
    return inflected(noun, parses(head)[0].tag.case) + space + rest if noun else name
