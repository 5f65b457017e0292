"""A search's result as the command and the route give it."""

from datetime import date
from typing import Self

from pydantic import BaseModel

from api.schemas import ProvisionOut
from kg.law.triplet import EXTRACTED
from retrieval.options import Mode
from retrieval.result import SearchResult


class HitOut(ProvisionOut):
    score: float


class TripletOut(BaseModel):
    subject: str
    predicate: str
    object: str
    # The id and the citation of the provision that states it.
    provision: str
    citation: str
    # That a program extracted it, in words to show beside it.
    notice: str = EXTRACTED


class SearchOut(BaseModel):
    mode: Mode
    hits: list[HitOut]
    triplets: list[TripletOut]
    context: str
    # The Cypher that `cypher` ran, or the searches that `agent` chose.
    steps: list[str]

    @classmethod
    def of(cls, result: SearchResult, on: date | None) -> Self:
        triplets = [
            TripletOut(
                subject=relation.subject,
                predicate=relation.predicate,
                object=relation.object,
                provision=relation.provision.id,
                citation=relation.provision.citation,
            )
            for relation in result.triplets
        ]
        return cls(
            mode=result.mode,
            hits=[HitOut.of(hit.provision, on, score=round(hit.score, 4)) for hit in result.hits],
            triplets=triplets,
            context=result.context.text,
            steps=list(result.steps),
        )
