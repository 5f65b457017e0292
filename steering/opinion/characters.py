"""Characters that change how the text round them is shown, and could hide or forge a verdict."""

import re

_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff"
_DIRECTION = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"


def printable(text: str) -> str:
    """The text in the order in which it was typed, with a mark for each control character."""
    return re.sub(f"[{_CONTROL}]", "\ufffd", re.sub(f"[{_DIRECTION}]", "", text))


def printable_json(document: str) -> str:
    """The same JSON value, with those characters as escapes."""
    return re.sub(f"[{_CONTROL}{_DIRECTION}]", lambda found: f"\\u{ord(found[0]):04x}", document)
