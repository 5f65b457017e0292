"""Which provision of one edition became which of another. Numbers are only a hint."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.law.provision import Provision
from kg.russian.spelling import fold, stem
from kg.russian.wording import wording

Pair = tuple[Provision | None, Provision | None]

# Texts that share less than this are a removal and an addition, not one rewording.
_REWORDED = 0.45
# Out of its own list, a provision must be nearly what it was.
_MOVED = 0.7
_LEAST_MOVED_WORDS = 6
# Of parallel items that all resemble each other, each keeps its number.
_SAME_NUMBER = 0.15
# A provision is compared only with a few that share its rarer words, which keeps this linear.
_COMMON = 12
_RIVALS = 5
_WORD = re.compile(r"[^\W_]+")
_DEFINED = re.compile(r"([^.:;]{3,120}?) - ")


@dataclass(frozen=True)
class _Profile:
    own: frozenset[Hashable]
    whole: frozenset[Hashable]
    # An article's title, or the term that a glossary's item defines.
    head: frozenset[str]

    @classmethod
    def of(cls, provision: Provision) -> "_Profile":
        own = _features(f"{provision.title} {provision.text}")
        whole = own | _features(provision.full_text) if provision.children else own
        defined = _DEFINED.match(fold(provision.text))
        head = provision.title or (defined[1] if defined else "")
        return cls(own, whole, frozenset(_stems(head)))

    def likeness(self, other: "_Profile") -> float:
        shared = _dice(self.whole, other.whole)
        if self.head and other.head:
            return (shared + _dice(self.head, other.head) ** 2) / 2
        return max(shared, _dice(self.own, other.own))


def paired(old: Sequence[Provision], new: Sequence[Provision]) -> list[Pair]:
    """Two lists of siblings and all that they contain, in the newer one's order."""
    pairs = list(_descend(old, new))
    gone = [before for before, after in pairs if before and not after and _is_long(before)]
    come = [after for before, after in pairs if after and not before and _is_long(after)]
    matching = _Matching(gone, come)
    matching.by_key(lambda provision: wording(provision.text))
    matching.by_likeness(_MOVED)
    moved = set(matching.found.values())
    return [
        (before or (after and matching.found.get(after)), after)
        for before, after in pairs
        if after or before not in moved
    ]


def predecessors(old: Sequence[Provision], new: Sequence[Provision]) -> dict[Provision, Provision]:
    """For each of the newer siblings that has one, the older."""
    matching = _Matching(old, new)
    for text in (_whole_wording, _own_wording):
        matching.by_key(lambda p, text=text: (words := text(p)) and (_place(p), words))
        matching.by_key(text)
    matching.by_likeness(_REWORDED)
    matching.by_key(_place, _is_rewritten)
    return matching.found


def _descend(old: Sequence[Provision], new: Sequence[Provision]) -> Iterator[Pair]:
    found = predecessors(old, new)
    kept = set(found.values())
    # What is gone stands after the sibling that it used to follow.
    following: dict[Provision | None, list[Pair]] = defaultdict(list)
    last = None
    for sibling in old:
        if sibling in kept:
            last = sibling
        else:
            following[last].append((sibling, None))
    pairs = following.pop(None, [])
    for sibling in new:
        pairs += [(found.get(sibling), sibling), *following.pop(found.get(sibling), ())]
    for before, after in pairs:
        yield before, after
        below = before.children if before else (), after.children if after else ()
        if any(below):
            yield from _descend(*below)


class _Matching:
    """Each step pairs some of what the steps before it have left."""

    def __init__(self, old: Sequence[Provision], new: Sequence[Provision]) -> None:
        self._old, self._new = old, new
        self.found: dict[Provision, Provision] = {}

    def by_key(
        self,
        key: Callable[..., Hashable],
        allows: Callable[[Provision, Provision], bool] = lambda before, after: True,
    ) -> None:
        waiting: dict[Hashable, deque[Provision]] = defaultdict(deque)
        for before in self._old:
            if value := key(before):
                waiting[value].append(before)
        for after in self._new if waiting else ():
            if (same := waiting.get(key(after))) and allows(same[0], after):
                self.found[after] = same.popleft()
        self._narrow()

    def by_likeness(self, least: float) -> None:
        if not (self._old and self._new):
            return
        profiles = [_Profile.of(before) for before in self._old]
        places = {_place(before): n for n, before in enumerate(self._old)}
        holders = defaultdict(list)
        for n, profile in enumerate(profiles):
            for feature in profile.whole:
                holders[feature].append(n)
        scored = []
        for m, after in enumerate(self._new):
            profile, in_place = _Profile.of(after), places.get(_place(after))
            lists = (holders.get(feature, ()) for feature in profile.whole)
            shared = Counter(n for held in lists if len(held) <= _COMMON for n in held)
            rivals = sorted(shared, key=lambda n: (-shared[n] / len(profiles[n].whole), n))
            for n in {*rivals[:_RIVALS], *([] if in_place is None else [in_place])}:
                if (likeness := profiles[n].likeness(profile)) >= least:
                    scored.append((-likeness - _SAME_NUMBER * (n == in_place), m, n))
        taken = set()
        for _, m, n in sorted(scored):
            if n not in taken and self._new[m] not in self.found:
                taken.add(n)
                self.found[self._new[m]] = self._old[n]
        self._narrow()

    def _narrow(self) -> None:
        taken = set(self.found.values())
        self._old = [before for before in self._old if before not in taken]
        self._new = [after for after in self._new if after not in self.found]


def _is_rewritten(before: Provision, after: Provision) -> bool:
    """Of two that have only their number in common."""
    if not (before.text and after.text) or before.parent is None:
        return True
    was, now = _Profile.of(before), _Profile.of(after)
    if was.head and now.head:
        return was.head == now.head
    return not after.positional


def _place(provision: Provision) -> str:
    return provision.id.rpartition("/")[2]


def _own_wording(provision: Provision) -> str:
    return wording(provision.title + provision.text)


def _whole_wording(provision: Provision) -> str:
    return wording(provision.title + provision.full_text)


def _is_long(provision: Provision) -> bool:
    return len(provision.text.split()) >= _LEAST_MOVED_WORDS


def _stems(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(fold(text))]


def _features(text: str) -> frozenset[Hashable]:
    stems = _stems(text)
    return frozenset((*stems, *pairwise(stems)))


def _dice(one: frozenset[Hashable], other: frozenset[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0
