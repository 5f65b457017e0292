"""A citation is not a claim."""

from kg.citations.finding import scan
from steering.claims.references import anchored
from steering.claims.words import content, read_words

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
