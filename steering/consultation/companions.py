"""What a provision must not be read without: the rule that it departs from, and its exceptions."""

import re
from collections.abc import Callable, Iterable

from kg.law.provision import Provision
from kg.russian.spelling import fold
from retrieval.ranking.figures import PENALTY, gives
from retrieval.ranking.parts import sets_a_case

# What a provision's own words refer to.
Targets = Callable[[Provision], list[Provision]]

# A longer one is a list of cases, and its lead-in alone says nothing.
_COMPANION_CHARS = 2500
# It begins by pointing at the words before it.
_LEANS_BACK = re.compile(
    r"(?:однако|исключени|при этом|вместе с тем)"
    r"|(?:\w+ ){0,3}(?:эт(?:о|от|а|и|ом|ого|их)|так(?:ой|ое|ая|ие|ом|их)|указанн\w+) "
)
_BAN = re.compile(r"\b(?:не допуска|запреща|не вправе|не имеет права)")


def rules_behind(provision: Provision, targets: Targets) -> list[Provision]:
    """The parts of its article that it may be an exception to."""
    parts, own = _parts_around(provision)
    if own is None:
        return []
    place = parts.index(own)
    cited = [p for unit in (*provision.ancestors, *provision.walk()) for p in targets(unit)]
    needed = {part for part in parts if any(part in (*p.ancestors, p) for p in cited)}
    # An article opens with its general rule, unless it goes case by case or offence by offence.
    if not (sets_a_case(parts[0]) or gives(own.full_text, [PENALTY])):
        needed.add(parts[0])
    if place and _leans_back(own):
        needed.add(parts[place - 1])
    return _short(part for part in parts if part in needed and part != own)


def exceptions_to(provision: Provision, targets: Targets) -> list[Provision]:
    """The parts of its article that refer to it, qualify it straight after, or forbid something."""
    parts, own = _parts_around(provision)
    if own is None:
        return []
    line, following = {*provision.ancestors[1:], *provision.walk()}, parts[parts.index(own) + 1 :]

    def qualifies(part: Provision) -> bool:
        if gives(part.full_text, [PENALTY]):
            return False
        is_rider = [part] == following[:1] and _leans_back(part)
        refers = any(target in line for unit in part.walk() for target in targets(unit))
        return is_rider or refers or bool(_BAN.match(fold(part.text)))

    return _short(part for part in parts if part != own and qualifies(part))


def forbids(part: Provision) -> bool:
    return bool(_BAN.search(fold(part.text)))


def _parts_around(provision: Provision) -> tuple[list[Provision], Provision | None]:
    """Its article's parts, and the one that it stands in."""
    # The абзацы of an explanation are an argument, not a rule and its exceptions.
    is_law = not provision.edition.act.force.explains
    parts = [part for part in provision.article.children if is_law and not part.repealed]
    return parts, next((part for part in parts if part in (*provision.ancestors, provision)), None)


def _leans_back(part: Provision) -> bool:
    return bool(_LEANS_BACK.match(fold(part.text)))


def _short(parts: Iterable[Provision]) -> list[Provision]:
    return [part for part in parts if len(part.full_text) <= _COMPANION_CHARS]
