"""How a claim points at its provision without naming it."""

import re


def anchored(text: str) -> str:
    """«ч. 2 этой статьи» as the citation grammar reads it when no citation stands before."""
    return re.sub(r"\b(?:этой(?: же)?|той же) (?=статьи)", "данной ", text)
