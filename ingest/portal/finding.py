"""From a name to the portal's cards. Only an act's date, number or title is ever sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ingest.portal.client import Portal
from ingest.portal.replies import Card
from kg.citations.act_names import make_act, parse_act, read_name
from kg.citations.finding_acts import act_number
from kg.citations.mention import ActMention
from kg.citations.printing import described
from kg.errors import AmbiguousError, BadInputError, NotFoundError
from kg.law.act import Act, ActKind
from kg.law.known_acts import catalog, law_kind
from kg.russian.spelling import fold, title_stems

_MOST_CANDIDATES = 15
_LONGEST_TITLE_WORDS = 25
_LONGEST_REQUISITES = 500
_CODE_WORDS = ("кодекс", "основы")


@dataclass(frozen=True)
class Listed:
    act: Act
    card: Card


def may_be_listed(act: Act) -> bool:
    """The portal has no case law or letters, and a firm's own acts are not its business."""
    return bool(act.adopted) and not act.force.explains and act.kind is not ActKind.OTHER


def acts_named(name: str, loaded: Sequence[Act]) -> list[Act]:
    """What the name means without asking the portal: a code's parts, or one act, or nothing."""
    mention = read_name(name)
    if mention.known:
        return [known.act for known in mention.known]
    if mention.adopted:
        listed = []
    else:
        listed = [known.act for known in catalog().acts if mention.number and not known.repealed]
    fitting = {act.id: act for act in (*listed, *loaded) if act.adopted and mention.fit(act)}
    if len(fitting) > 1:
        raise _ambiguous(mention, [described(act) for act in fitting.values()])
    return list(fitting.values())


def search_name(portal: Portal, name: str) -> Listed:
    mention = read_name(name)
    is_titled = mention.kinds and 0 < len(mention.title.split()) <= _LONGEST_TITLE_WORDS
    if not (mention.number or is_titled):
        raise BadInputError(
            "непонятно, какой это акт: назовите его как «152-ФЗ», «ТК РФ» или "
            "«Постановление Правительства РФ от 01.11.2012 № 1119»"
        )
    title = "" if mention.number or mention.adopted else mention.title
    cards = portal.search(mention.adopted, mention.number, title)
    found = [listed for listed in map(_listed, cards) if mention.fit(listed.act)]
    if len(found) > 1:
        raise _ambiguous(mention, [described(listed.act) for listed in found])
    if not found:
        raise _absent()
    return found[0]


def search_act(portal: Portal, act: Act) -> Listed:
    # The portal prints 2300-I where others print 2300-1, so such a number is checked here.
    cards = portal.search(act.adopted, "" if act.number.endswith("-1") else act.number)
    found = [listed for listed in map(_listed, cards) if is_same(listed.act, act)]
    if len(found) > 1:
        found = [f for f in found if title_stems(f.card.title) == title_stems(act.title)] or found
    if len(found) > 1:
        names = [f"{listed.card.requisites} «{listed.card.title}»" for listed in found]
        raise AmbiguousError("на портале несколько актов с такими реквизитами", names)
    if not found:
        raise _absent()
    return replace(found[0], act=act)


def is_same(one: Act, other: Act) -> bool:
    """Publishers name an issuer in different ways, so it only has to be there or not."""
    if one.id == other.id:
        return True
    requisites = [(a.kind, a.adopted, fold(a.number), bool(a.issuer)) for a in (one, other)]
    is_titled_alike = title_stems(one.title) == title_stems(other.title)
    return requisites[0] == requisites[1] and is_titled_alike


def _listed(card: Card) -> Listed:
    number, words = act_number(card.number), fold(card.requisites or card.title)
    if words.startswith("конституция"):
        act = make_act(ActKind.CONSTITUTION, card.adopted, "", card.title)
    elif law_kind(number) is not ActKind.LAW or words.startswith(_CODE_WORDS):
        act = make_act(law_kind(number), card.adopted, number, card.title)
    else:
        act = parse_act(card.requisites[:_LONGEST_REQUISITES] or f"Акт № {number}")
        act = replace(act, adopted=card.adopted, title=card.title)
    return Listed(act, card)


def _ambiguous(mention: ActMention, names: Sequence[str]) -> AmbiguousError:
    rest = f" (показаны {_MOST_CANDIDATES} из {len(names)})" * (len(names) > _MOST_CANDIDATES)
    return AmbiguousError(
        f"под «{mention.name}» подходит несколько актов, добавьте дату принятия{rest}",
        names[:_MOST_CANDIDATES],
    )


def _absent() -> NotFoundError:
    return NotFoundError(
        "среди сводных текстов портала такого акта нет: проверьте реквизиты или загрузите его "
        "из файла"
    )
