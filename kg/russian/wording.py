"""Telling an amendment from a publisher's typography."""

from kg.russian.spelling import fold


def wording(text: str) -> str:
    """The same whatever the quotation marks, dashes, spaces, ё and number sign."""
    return "".join(fold(text).split()).replace("№", "n")
