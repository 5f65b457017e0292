"""A seeded sample of the rules' triplets, to be read and labelled.

python -m evaluation.triplets SEED FILE... prints it as JSONL, each row with its sentences.
"""

import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ingest.convert import convert
from ingest.ontology.reading import whole_sentences
from ingest.ontology.rules import extract
from kg.citations.parsed_shelf import ParsedShelf
from kg.law.shelf import Shelf

SAMPLE_SIZE = 100


class Sampled(BaseModel):
    model_config = ConfigDict(frozen=True)

    citation: str
    subject: str
    predicate: str
    object: str
    text: str = ""

    @property
    def statement(self) -> str:
        return " | ".join((self.citation, self.subject, self.predicate, self.object))


def sample(shelf: Shelf, seed: int) -> list[Sampled]:
    """Drawn by hash, so that a change to a few triplets changes only a few of the sample."""

    def lot(triplet: Sampled) -> bytes:
        return hashlib.sha256(f"{seed} {triplet.statement}".encode()).digest()

    return sorted(_triplets(shelf), key=lot)[:SAMPLE_SIZE]


def _triplets(shelf: Shelf) -> Iterator[Sampled]:
    for edition in shelf.editions:
        articles = shelf.articles(edition)
        by_key = {provision.key: provision for article in articles for provision in article.walk()}
        for triplet in extract(articles).triplets:
            provision = by_key[triplet.provision_key]
            yield Sampled(
                citation=provision.citation,
                subject=triplet.subject,
                predicate=triplet.predicate,
                object=triplet.object,
                text=" ".join(whole_sentences(provision)),
            )


if __name__ == "__main__":
    statutes = [found.statute for name in sys.argv[2:] for found in convert(Path(name))]
    for row in sample(ParsedShelf(statutes), int(sys.argv[1])):
        print(row.model_dump_json())
