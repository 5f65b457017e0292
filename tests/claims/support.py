"""Provisions of a made-up act, and a verifier whose entailment model believes everything."""

from datetime import date
from functools import partial

from kg.citations.resolving import look_up
from kg.law.act import Act, ActKind, Edition
from kg.law.provision import Provision
from kg.law.tree import UnitKind
from retrieval.context import Passage
from steering.claims.citing import check_cited
from steering.claims.entailment import Scores
from steering.claims.options import VerifierOptions
from steering.claims.verifier import Verifier
from steering.runs.records.claims import ClaimType, DraftClaim
from steering.runs.records.ledger import Ledger

ACT = Act(ActKind.FEDERAL_LAW, date(2020, 1, 9), "901-ФЗ", "О прокате самокатов", "901-ФЗ")

# Whatever it refuses, the deterministic checks have refused by themselves.
credulous = Verifier(VerifierOptions(), lambda premise, hypothesis: Scores(1.0, 0.0))


def passage(text, article="5", **more):
    edition = Edition(ACT, date(2024, 3, 1))
    id, citation = f"{ACT.id}/st{article}", f"ст. {article} 901-ФЗ"
    return Passage(Provision(edition, id, UnitKind.ARTICLE, article, text, 0, citation, **more))


def checked(text, source, type=ClaimType.ASSERTION, verifier=credulous):
    ledger = Ledger()
    entry = ledger.add_passage(passage(source))
    return verifier.verify([DraftClaim(type=type, text=text, sources=(entry.label,))], ledger)[0]


def cited(text, citation, shelf, verifier=credulous):
    return check_cited(text, [(citation, partial(look_up, citation, shelf))], verifier, Ledger())


def marked(claim, source):
    return [source[span.start : span.end] for span in claim.spans]
