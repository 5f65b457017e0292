"""Sums and rates as people type and print them."""

import re
from decimal import Decimal

from kg.errors import BadInputError

_TYPED = re.compile(r"(-?(?:\d{1,3}(?:\s\d{3})+|\d+)(?:[.,]\d\d?)?)\s*(?:%|₽|р\w*\.?)?")


def read_number(text: str) -> Decimal:
    """«1,500» is refused: it is one and a half to some, and fifteen hundred to others."""
    typed = _TYPED.fullmatch(text.strip())
    if typed is None:
        raise BadInputError(f"Не понято число «{text}»: напишите, например, 89 990 или 1500,50.")
    return Decimal("".join(typed[1].split()).replace(",", "."))


def roubles(amount: Decimal) -> str:
    return f"{amount:,.2f}".replace(",", " ").replace(".", ",")


def decimal_words(number: Decimal) -> str:
    return f"{number.normalize():f}".replace(".", ",")
