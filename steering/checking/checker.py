"""`verify`: the user's own claim or text, checked as a run with a ledger and audit records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from pydantic import BaseModel

from kg.citations.citation import Citation
from kg.citations.resolving import look_up, resolve
from kg.errors import BadInputError, UnavailableError
from kg.law.provision import Provision
from kg.store.library import Library, StoredShelf
from steering.checking.governing import Adviser
from steering.checking.recorded import record_check
from steering.claims.citing import Cited, check_cited
from steering.claims.memo import Statement, citations_in, read_memo
from steering.claims.verifier import Verifier
from steering.consultation.findings import sources_of
from steering.runs.records.answer import Answer
from steering.runs.records.claims import Check, Claim, Verdict
from steering.runs.records.ledger import Entry, Ledger
from steering.runs.store import RunStore, require_text

MAX_TEXT_CHARS = 50_000
MAX_SENTENCES = 300
MAX_CITATIONS = 20


class Checked(BaseModel):
    """One sentence of a text, as soon as it has its verdict."""

    claim: Claim
    # The ledger entries that the claim points into.
    sources: tuple[Entry, ...]
    # How many sentences the text has.
    total: int


class Checker:
    def __init__(
        self, library: Library, verifier: Verifier, runs: RunStore, adviser: Adviser | None = None
    ) -> None:
        self._adviser = adviser
        self._library = library
        self._verifier = verifier
        self._runs = runs

    def claim(
        self, text: str, citations: Sequence[str], owner: str, as_of: date | None = None
    ) -> Answer:
        """One verdict for the whole text. With no citations given, those in the text are used."""
        _require(text, *citations)
        if len(citations) > MAX_CITATIONS:
            raise BadInputError(f"Ссылок больше {MAX_CITATIONS}: оставьте те, что нужны.")
        shelf = self._library.shelf(as_of, repealed=True)
        cited: list[Cited] = [(c, partial(shelf.find, partial(look_up, c))) for c in citations]
        cited = cited or _cited_by(citations_in(text), shelf, None)
        return record_check(
            self._runs,
            text,
            shelf,
            owner,
            lambda ledger: [self._checked(text, cited, shelf, ledger)],
        )

    def text(
        self,
        text: str,
        owner: str,
        as_of: date | None = None,
        tell: Callable[[Checked], None] = lambda checked: None,
    ) -> Answer:
        """A verdict for each sentence, against the citations that the sentence gives."""
        _require(text)
        statements = read_memo(text)
        if not statements:
            raise BadInputError("В тексте нет ни одного предложения: вставьте текст для проверки.")
        if len(statements) > MAX_SENTENCES:
            raise BadInputError(
                f"В тексте больше {MAX_SENTENCES} предложений: проверьте его по частям."
            )
        shelf = self._library.shelf(as_of, repealed=True)
        return record_check(
            self._runs,
            text,
            shelf,
            owner,
            lambda ledger: list(self._each(statements, shelf, ledger, tell)),
        )

    def _each(
        self,
        statements: Sequence[Statement],
        shelf: StoredShelf,
        ledger: Ledger,
        tell: Callable[[Checked], None],
    ) -> Iterator[Claim]:
        within = None
        for number, statement in enumerate(statements, 1):
            cited = _cited_by(statement.citations, shelf, within)
            claim = self._checked(statement.text, cited, shelf, ledger)
            if cited:
                entry = ledger.get(claim.sources[-1]) if claim.sources else None
                within = shelf.provision(entry.source.key) if entry and entry.source else None
            claim = claim.model_copy(update={"id": f"c{number}"})
            tell(Checked(claim=claim, sources=sources_of([claim], ledger), total=len(statements)))
            yield claim

    def _checked(
        self, text: str, cited: Sequence[Cited], shelf: StoredShelf, ledger: Ledger
    ) -> Claim:
        claim = check_cited(text, cited, self._verifier, ledger)
        _require_model(claim)
        if self._adviser is None:
            return claim
        # The shelf of a check has repealed acts too, which govern nothing.
        in_force = [edition for edition in shelf.editions if not edition.is_repealed(shelf.as_of)]
        return self._adviser.advised(claim, replace(shelf, editions=in_force, archive=()), ledger)


def _require_model(claim: Claim) -> None:
    """An answer is still worth showing when the entailment model is down; a check is not."""
    unchecked = [p for p in claim.propositions if p.verdict is Verdict.UNCHECKED]
    if claim.verdict is Verdict.UNCHECKED and unchecked[0].check is Check.ENTAILMENT:
        raise UnavailableError(unchecked[0].reason)


def _cited_by(
    citations: Sequence[Citation], shelf: StoredShelf, within: Provision | None
) -> list[Cited]:
    """«ч. 2 этой статьи» is a source only in a sentence that cites no article of its own."""
    whole = [c for c in citations if c.act or any(address.article for address in c.addresses)]
    place = None if whole else within
    return [
        (c.text, partial(shelf.find, partial(resolve, c, within=place)))
        for c in whole or (citations if within else ())
    ]


def _require(text: str, *others: str) -> None:
    if not text.strip():
        raise BadInputError("Текст пуст: напишите утверждение или вставьте текст для проверки.")
    if len(text) > MAX_TEXT_CHARS:
        raise BadInputError(f"Текст длиннее {MAX_TEXT_CHARS} знаков: проверьте его по частям.")
    for given in (text, *others):
        require_text(given)
