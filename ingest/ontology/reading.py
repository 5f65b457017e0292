"""What an extractor reads: the provisions in force, as whole sentences."""

from collections.abc import Sequence

from razdel import sentenize

from kg.law.provision import Provision
from kg.law.tree import UnitKind
from kg.russian.clauses import ITEM_BREAK


def in_force(articles: Sequence[Provision]) -> list[Provision]:
    """The provisions that have words of their own, and can state a rule."""
    return [
        provision
        for article in articles
        for provision in article.walk()
        if provision.text
        and provision.kind not in (UnitKind.TABLE, UnitKind.ROW)
        and not provision.is_gone
    ]


def whole_sentences(provision: Provision) -> list[str]:
    """An item's first sentence begins in its lead-ins, each of which ends with `ITEM_BREAK`."""
    first, *others = _sentences(provision.text)
    openers = [_sentences(each.text)[-1] for each in provision.lead_ins if each.text]
    begun: list[str] = []
    for opener in openers:
        # Numbered items may also follow a finished sentence.
        begun = [] if opener.endswith(".") else [*begun, opener.rstrip(":"), ITEM_BREAK]
    return [" ".join([*begun, first]), *others]


def _sentences(text: str) -> list[str]:
    spoken = text.replace(ITEM_BREAK, " ")
    return [sentence.text for sentence in sentenize(spoken)] or [""]
