"""The document's own citations: repealed, gone, or not saying that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import razdel

from kg.citations.citation import Citation
from kg.citations.errors import ActNotLoadedError, NoSuchProvisionError
from kg.citations.finding import find_citations
from kg.citations.resolving import resolve
from kg.errors import BadInputError
from kg.law.force import LapseKind
from kg.law.provision import Provision
from kg.store.library import StoredShelf
from steering.checking.governing import Adviser
from steering.claims.citing import check_cited
from steering.claims.verifier import Verifier
from steering.examination.findings import Recorder
from steering.runs.records.claims import Check, Verdict
from steering.runs.records.examination import Basis, Finding, Standing
from steering.runs.records.ledger import Ledger

_LONGEST_CHECKED = 600


@dataclass(frozen=True)
class References:
    recorder: Recorder
    # With the repealed acts.
    shelf: StoredShelf
    verifier: Verifier
    adviser: Adviser

    def findings(self, place: int) -> Iterator[Finding]:
        words = self.recorder.clauses[place].words
        found = partial(self.recorder.finding, place, basis=Basis.CITATION)
        # With no act, «п. 3.1» is one of the document's own clauses.
        for citation in (c for c in find_citations(words) if c.act and c.act.definite):
            name = f"Ссылка «{citation.text}»"
            try:
                cited = self.shelf.find(partial(resolve, citation))
            except ActNotLoadedError as error:
                yield found(
                    Standing.UNDECIDED, reason=f"{name} не проверена: нет акта {error.act}."
                )
            except NoSuchProvisionError as error:
                yield found(Standing.CONFLICTS, reason=f"{name} неверна. {error}")
            except BadInputError as error:
                yield found(Standing.UNDECIDED, reason=f"{name} не проверена. {error}")
            else:
                lapses = (p.lapse(self.shelf.as_of) for p in cited)
                gone = [lapse for lapse in lapses if lapse and lapse.kind is LapseKind.REPEALED]
                # Statutes themselves cite ranges with a repealed point inside.
                if len(gone) == len(cited):
                    reason = f"{name} устарела. {gone[0].reason}"
                    yield found(Standing.CONFLICTS, reason=reason, provisions=cited)
                elif doubt := self._doubt(_sentence_of(citation, words), citation, cited):
                    yield found(
                        Standing.UNDECIDED, reason=f"{name}: {doubt[0]}", provisions=doubt[1]
                    )

    def _doubt(
        self, sentence: str, citation: Citation, cited: list[Provision]
    ) -> tuple[str, list[Provision]] | None:
        """A contract rewords freely, so silence is no fault unless another provision says it."""
        if len(sentence) > _LONGEST_CHECKED or len(find_citations(sentence)) > 1:
            return None
        scratch = Ledger(as_of=self.shelf.as_of)
        claim = check_cited(sentence, [(citation.text, lambda: cited)], self.verifier, scratch)
        checks = {p.check for p in claim.propositions if p.verdict is Verdict.CONTRADICTED}
        if checks & {Check.QUANTITY, Check.MODALITY, Check.NEGATION}:
            return f"в норме сказано иначе. {claim.reason}", cited
        governing = self.adviser.advised(claim, self.shelf, scratch).governing
        entry = scratch.get(governing.entry) if governing else None
        if governing and governing.verdict is Verdict.SUPPORTED and entry and entry.source:
            other = self.shelf.provision(entry.source.key)
            if other and other.article not in {provision.article for provision in cited}:
                return f"об этом говорит не она, а {other.citation}.", [*cited, other]
        return None


def _sentence_of(citation: Citation, text: str) -> str:
    """The splitter may take «ст.» for a sentence's end."""
    own = [s for s in razdel.sentenize(text) if s.start < citation.end and s.stop > citation.start]
    return text[own[0].start : own[-1].stop]
