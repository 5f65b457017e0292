"""Making a finding. Each provision in it is first written to the run's ledger."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.documents import Clause
from kg.law.provision import Provision
from retrieval.context import Passage
from steering.runs.records.examination import Basis, Finding, Law, Standing
from steering.runs.records.ledger import Ledger


@dataclass(frozen=True)
class Recorder:
    clauses: Sequence[Clause]
    ledger: Ledger

    def finding(
        self,
        place: int | None,
        verdict: Standing,
        basis: Basis,
        reason: str,
        provisions: Sequence[Provision] = (),
        item: str = "",
    ) -> Finding:
        clause = None if place is None else self.clauses[place]
        return Finding(
            clause=clause.label if clause else "",
            text=clause.text if clause else "",
            verdict=verdict,
            citations=[provision.citation for provision in provisions],
            reason=reason,
            provisions=list(map(self._law, provisions)),
            basis=basis,
            item=item,
            place=place,
        )

    def _law(self, provision: Provision) -> Law:
        entry = self.ledger.add_passage(Passage(provision))
        return Law(
            entry=entry.label,
            key=provision.key,
            citation=provision.citation,
            edition=provision.edition.amended,
            text=entry.text,
            warnings=tuple(provision.warnings(self.ledger.as_of)),
        )
