"""A citation is not a claim, and neither is the name of a thing."""

from collections.abc import Sequence

from kg.citations.finding import scan
from kg.russian.words import Word, content, read_words
from steering.claims.references import anchored

_LONGEST_TOPIC = 4
# Words that only lead to a citation, or say that there is such a provision.
_POINTING = frozenset(
    """см смотреть закон кодекс норма положение основание источник сила смысл исходить согласно
    рф российский федерация федеральный действующий действовать редакция ред гласить говорить
    говориться сказать указать указывать установить устанавливать предусмотреть предусматривать
    закрепить закреплять следовать ссылка""".split()  # noqa: SIM905
)


def is_bare(text: str) -> bool:
    """It names a provision or an act, and says nothing of it: «См. ч. 4 ст. 16 152-ФЗ»."""
    text = anchored(text)
    found = scan(text)
    places = [(c.start, c.end) for c in found.citations] + [(a.start, a.end) for a in found.acts]
    named = {at for start, end in places for at in range(start, end)}
    words = [word for word in read_words(text) if word.start not in named]
    return all(word.lemma in _POINTING for word in content(words)) and not any(
        word.text[0].isdigit() for word in words
    )


def is_topic(words: Sequence[Word]) -> bool:
    """A few words with no verb, number or dash name a thing: «персональные данные»."""
    says = (w.is_finite or w.tags & {"INFN", "NUMR"} or w.text[0] in "-:0123456789" for w in words)
    return len(words) <= _LONGEST_TOPIC and not any(says)
