"""What a provision must not be read without: the rule that it departs from, and its exceptions."""

import re

from kg.citations.spelling import fold
from kg.links import references_from
from kg.provision import Provision
from kg.shelf import Shelf
from retrieval.figures import PENALTY, gives

# A longer one is a list of cases, and its lead-in alone says nothing.
_COMPANION_CHARS = 2500
# It begins by pointing at the words before it.
_LEANS_BACK = re.compile(
    r"(?:однако|исключени|при этом|вместе с тем)"
    r"|(?:\w+ ){0,3}(?:эт(?:о|от|а|и|ом|ого|их)|так(?:ой|ое|ая|ие|ом|их)|указанн\w+) "
)


def companions(provision: Provision, shelf: Shelf) -> list[Provision]:
    """Parts of its own article, in their order."""
    parts = [part for part in provision.article.children if not part.repealed]
    own = next((part for part in parts if part in (*provision.ancestors, provision)), None)
    if own is None:
        return []
    place = parts.index(own)

    def refers(source: Provision, target: Provision) -> bool:
        cited = references_from(shelf, source.walk())
        return any(target in (*p.ancestors, p) for p in cited)

    # An article opens with its general rule, unless its parts are separate offences.
    needed = set() if gives(own.full_text, [PENALTY]) else {parts[0]}
    if place and _leans_back(own):
        needed.add(parts[place - 1])
    needed.update(part for part in parts[place + 1 : place + 2] if _leans_back(part))
    needed.update(part for part in parts if refers(provision, part) or refers(part, own))
    return [p for p in parts if p in needed and p != own and len(p.full_text) <= _COMPANION_CHARS]


def _leans_back(part: Provision) -> bool:
    return bool(_LEANS_BACK.match(fold(part.text)))
