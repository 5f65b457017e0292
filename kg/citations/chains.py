"""From the groups of one citation to its addresses: what belongs inside what."""

from dataclasses import dataclass, replace
from itertools import islice, product

from kg.citations.citation import DIVISIONS, Address, Level, Step
from kg.citations.groups import Group

# Lists multiply: «пункты 1, 2, … частей 1, 2, … статей 1, 2, …».
MOST_ADDRESSES = 10_000


@dataclass
class Chain:
    """Groups with no conjunction between them, as written: «пункта 1 части 2 статьи 5»."""

    groups: list[Group]
    after_comma: bool = False

    def has(self, level: Level) -> bool:
        return any(group.level is level for group in self.groups)

    @property
    def descends(self) -> bool:
        return self.groups[0].level is Level.ARTICLE and any(
            group.level.depth > Level.ARTICLE.depth for group in self.groups
        )

    @property
    def terse(self) -> bool:
        return all(group.terse for group in self.groups)

    @property
    def anchored(self) -> bool:
        return any(group.here or group.aforesaid for group in self.groups)


def addresses_of(chains: list[Chain], previous: Address | None) -> list[Address]:
    """`previous` is what «указанной статьи» points back to."""
    paths: list[list[Group]] = []
    descending = False
    for chain in _joined(chains):
        path = _outermost_first(chain)
        if chain.has(Level.ARTICLE) or chain.anchored:
            descending = chain.descends
        elif descending:
            # «ст. 5 ч. 1 и ч. 2»
            path = [g for g in paths[-1] if g.level.depth < path[0].level.depth] + path
        if not descending:
            _complete(paths, path)
        paths.append(path)
    return list(dict.fromkeys(address for path in paths for address in _expanded(path, previous)))


def _joined(chains: list[Chain]) -> list[Chain]:
    """People put commas inside one address: «ст. 21, ч. 3.1», «п. 1, ч. 2, ст. 5»."""
    joined: list[Chain] = []
    for chain in chains:
        last = joined[-1] if joined else None
        if (
            last
            and chain.after_comma
            and last.terse
            and chain.groups[0].terse
            and not any(last.has(group.level) for group in chain.groups)
            and (last.groups[0].level is Level.ARTICLE or not last.has(Level.ARTICLE))
            and not (last.has(Level.ARTICLE) and chain.anchored)
        ):
            joined[-1] = Chain(last.groups + chain.groups, last.after_comma)
        else:
            joined.append(chain)
    return joined


def _outermost_first(chain: Chain) -> list[Group]:
    groups = chain.groups
    if not chain.has(Level.POINT):
        groups = [replace(g, level=Level.POINT) if g.doubled else g for g in groups]
    depths = [group.level.depth for group in groups]
    if depths[-1] == min(depths) or chain.anchored or _under_point(groups):
        # The order of the words holds even against the ranks: «часть вторая пункта 1 статьи 5».
        return groups[::-1]
    return sorted(groups, key=lambda group: group.level.depth)


def _under_point(groups: list[Group]) -> bool:
    """«примечание к пункту 5»"""
    return groups[-1].level is Level.POINT and all(g.level is not Level.ARTICLE for g in groups)


def _complete(earlier: list[list[Group]], path: list[Group]) -> None:
    """In «пункте 1 и части 2 статьи 5» the article is the earlier member's too."""
    for before in reversed(earlier):
        if before[0].here or before[0].aforesaid:
            return
        outer = [group for group in path[:-1] if group.level.depth < before[0].level.depth]
        if not outer:
            return
        before[:0] = outer


def _expanded(path: list[Group], previous: Address | None) -> list[Address]:
    path = [group for group in path if group.level is not Level.SENTENCE]
    if any(group.level is Level.ARTICLE for group in path):
        # Articles are numbered through the whole act.
        path = [group for group in path if group.level not in DIVISIONS]
    if not path:
        return []
    head, *inner = path
    if head.aforesaid:
        levels = [step.level for step in previous.steps] if previous else []
        if not previous or head.level not in levels:
            return []
        outer = previous.steps[: levels.index(head.level) + 1]
        return [replace(a, steps=outer + a.steps) for a in _expanded(inner, None)]
    if inner and head.level is Level.ARTICLE and not head.plural:
        # The part is the nearest article's alone: «ч. 1 ст. 5, 6», «статьями 5, 6 частью первой».
        follows = head.start < inner[0].start
        nearest = head.values[-1 if follows else 0]
        others = _product([replace(head, values=[v for v in head.values if v is not nearest])])
        own = _product([replace(head, values=[nearest]), *inner])
        return others + own if follows else own + others
    return _product(path)


def _product(path: list[Group]) -> list[Address]:
    addresses = []
    for values in islice(product(*(group.values for group in path)), MOST_ADDRESSES):
        steps = (
            Step(group.level, value.number, value.last, group.here)
            for group, value in zip(path, values, strict=True)
        )
        addresses.append(Address(tuple(steps), values[-1].start, values[-1].end))
    return addresses
