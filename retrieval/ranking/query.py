"""A question read for searching: its words, their legal synonyms, and the law that it names."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kg.citations.act_names import find_acts
from kg.citations.citation import Citation
from kg.citations.errors import ActNotLoadedError
from kg.citations.finding import find_citations
from kg.citations.mention import ActMention
from kg.citations.resolving import resolve
from kg.citations.stated_editions import stated_editions
from kg.errors import BadInputError
from kg.law.act import Edition
from kg.law.provision import Provision, edition_key_of
from kg.russian.terms import root, stems
from kg.russian.thesaurus import legal_terms
from kg.store.library import StoredShelf
from kg.store.search import Search
from retrieval.ranking.branches import subject_acts

# These only make a sentence a question.
_ASKING = "какой каков когда где куда который чей сколько почему зачем ответь нет статья согласно"
# These say what kind of answer is wanted, and statutes use them of everything.
_FRAMING = (
    "действие предпринять сделать делать происходить процедура аспект необходимо нужно можно "
    "должен может быть являться существовать конкретный текст определенный подразумевать означать "
    "образ касаться упомянуть упоминаться роль вопрос ситуация случай отношение предъявляться "
    "регулировать регулироваться устанавливать норма закреплять РФ"
)
_READING = (
    "требовать говорить говориться гласить сказать сказано написано указано предусматривать "
    "предусмотрено содержать содержание показать процитировать привести закреплено установлено"
)
_ASKS_MEANING = re.compile(
    r"\W*(?:а\s+)?(?:(?:что|кто)\s+так(?:ое|ой|ая|ие)|что\s+(?:означает|значит|понимается\s+под)"
    r"|(?:дай(?:те)?\s+)?определение|понятие)\s+(?:термин\w*\s+|поняти\w+\s+)?(.{1,200})",
    re.IGNORECASE | re.DOTALL,
)
# «… по 152-ФЗ», «… согласно закону» say where to look.
_WHERE = "по в соответствии с согласно закон"
_FRAMING_WEIGHT = 0.3
_SYNONYM_WEIGHT = 0.8


@dataclass(frozen=True)
class Query:
    text: str
    shelf: StoredShelf
    use_lexicon: bool = True

    @cached_property
    def mentions(self) -> list[ActMention]:
        return find_acts(self.text, self.shelf.editions)

    @cached_property
    def named(self) -> list[Edition]:
        """The editions of the loaded acts that it names."""
        return list(dict.fromkeys(e for m in self.mentions for e in m.among(self.shelf.editions)))

    @cached_property
    def subjects(self) -> list[ActMention]:
        return subject_acts(self.text)

    @property
    def absent_subjects(self) -> list[str]:
        """The acts on its subject that the shelf lacks."""
        return [act.name for act in self.subjects if not act.among(self.shelf.editions)]

    def is_subject_of(self, edition: Edition) -> bool:
        return any(act.among([edition]) for act in self.subjects)

    @cached_property
    def cited(self) -> list[Provision]:
        found: list[Provision] = []
        for citation in self._citations:
            # A citation that is unknown or ambiguous leaves the question's words to search by.
            with suppress(BadInputError):
                found += resolve(citation, self.shelf)
        return list(dict.fromkeys(found or self._definitions()))

    @property
    def only_cites(self) -> bool:
        """«Что требует ст. 7?» asks for the provision itself."""
        own, _ = self.phrases[-1]
        topics = set(own) - _stems_of(_FRAMING) - _stems_of(_READING)
        return bool(self.cited and self._citations) and not topics

    @cached_property
    def term_asked(self) -> list[str]:
        """The stems of the term whose meaning it asks, if it does."""
        asked = _ASKS_MEANING.fullmatch(_blanked(self.text, self._act_spans))
        return [stem for stem in stems(asked[1]) if stem not in _stems_of(_WHERE)] if asked else []

    def _definitions(self) -> list[Provision]:
        """«Что такое оператор?» points at a definition as surely as a citation would.

        Ranking cannot find it: a defined term is the commonest word of its act.
        """
        if not (term := self.term_asked):
            return []
        # «оператор персональных данных» is the «оператор» of the act on personal data.
        editions, keys = self.shelf.by_key, []
        for name, key in Search(self.shelf).defined_terms():
            said = [stem for stem in stems(name) if stem not in _stems_of(_WHERE)]
            subject = _stems_of(editions[edition_key_of(key)].act.title)
            if said and said == term[: len(said)] and subject.issuperset(term[len(said) :]):
                keys.append((len(said), key))
        longest = max((length for length, _ in keys), default=0)
        defining = self.shelf.provisions(key for length, key in keys if length == longest).values()
        # An act defines a term first; later on it only gives a short name to some kind of it.
        first: dict[Edition, Provision] = {}
        for provision in sorted(defining, key=lambda p: p.order):
            first.setdefault(provision.edition, provision)
        return [first[edition] for edition in self.named or self.shelf.editions if edition in first]

    @property
    def _act_spans(self) -> list[tuple[int, int]]:
        acts = [(m.start, m.end) for m in self.mentions if m.among(self.shelf.editions)]
        return acts + [(stated.start, stated.end) for stated in stated_editions(self.text)]

    @cached_property
    def missing(self) -> list[str]:
        """The acts that it names and the shelf lacks; «ст. 506 ГК РФ» names the code's part two."""
        names = [m.name for m in self.mentions if not m.among(self.shelf.editions)]
        for citation in self._citations:
            if citation.act and citation.act.among(self.shelf.editions):
                with suppress(BadInputError):
                    try:
                        resolve(citation, self.shelf)
                    except ActNotLoadedError as error:
                        names.append(error.act)
        return list(dict.fromkeys(names))

    @cached_property
    def _citations(self) -> list[Citation]:
        return find_citations(self.text)

    @cached_property
    def wording(self) -> str:
        """The text less the names of loaded acts and the citations, which say where to look."""
        cited = [(c.start, c.end) for c in self._citations] if self.cited else []
        return _blanked(self.text, self._act_spans + cited)

    @cached_property
    def synonyms(self) -> list[str]:
        return legal_terms(self.text) if self.use_lexicon else []

    @cached_property
    def phrases(self) -> list[tuple[list[str], float]]:
        """Runs of stems with their weights: the legal synonyms, and last its own words."""
        own = [stem for stem in stems(self.wording) if stem not in _stems_of(_ASKING)]
        return [*((stems(term), _SYNONYM_WEIGHT) for term in self.synonyms), (own, 1.0)]

    @cached_property
    def terms(self) -> dict[str, float]:
        """Index terms with their weights."""
        return {
            term: _FRAMING_WEIGHT if stem in _stems_of(_FRAMING) else weight
            for phrase, weight in self.phrases
            for stem in phrase
            for term in (stem, root(stem))
        }


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


@lru_cache(maxsize=256)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(stems(text))
