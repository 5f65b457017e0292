"""The few properties of a page's styles that bear on its text."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2

Properties = dict[str, str]
_WANTED = {
    *("display", "vertical-align", "top", "bottom", "position", "white-space", "list-style-type"),
    *("text-decoration", "text-decoration-line", "text-align", "font-weight"),
    *("background", "background-color"),
}
# The official portal's classes, for a page that was saved without its style sheet.
_PORTAL = """
span.W9, span.WB { vertical-align: super }
span.WC, span.WD, span.WE, span.WF { text-decoration: line-through }
"""


class Styles:
    def __init__(self, sheets: Iterable[str]) -> None:
        self._matcher = cssselect2.Matcher()
        for sheet in (_PORTAL, *sheets):
            for rule in _rules(tinycss2.parse_stylesheet(sheet, True, True)):
                # What depends on the pointer or a checkbox is no property of the text.
                is_steady = ":" not in tinycss2.serialize(rule.prelude)
                if is_steady and (properties := _properties(rule.content)):
                    with suppress(cssselect2.SelectorError):
                        for selector in cssselect2.compile_selector_list(rule.prelude):
                            self._matcher.add_selector(selector, properties)

    def of(self, element: cssselect2.ElementWrapper) -> Properties:
        found: Properties = {}
        for *_, properties in self._matcher.match(element):
            found |= properties
        if own := element.etree_element.get("style"):
            found |= _properties(own)
        return found


def _rules(nodes: list[Any]) -> Iterator[Any]:
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and node.lower_at_keyword == "media" and node.content:
            media = {name.strip() for name in tinycss2.serialize(node.prelude).lower().split(",")}
            if media & {"screen", "all"}:
                yield from _rules(tinycss2.parse_rule_list(node.content, True, True))


def _properties(content: str | list[Any]) -> Properties:
    return {
        item.lower_name: " ".join(
            token.serialize() for token in item.value if token.type not in ("whitespace", "comment")
        ).lower()
        for item in tinycss2.parse_blocks_contents(content)
        if item.type == "declaration" and item.lower_name in _WANTED
    }
