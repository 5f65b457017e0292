"""The rules on the real benchmark acts."""

import json
from pathlib import Path

import pytest

from evaluation.triplets import Sampled, sample
from ingest.ontology.rules import IS_AMONG_OTHERS, extract
from ingest.ontology.statements import QUALIFIED

# Model-labelled; docs/triplets.md gives the criteria.
LABELS = Path(__file__).with_name("labelled_triplets.jsonl")
LABELLED_SEED = 7


@pytest.fixture(scope="module")
def personal_data(corpus_shelf):
    edition = next(e for e in corpus_shelf.editions if e.act.name == "152-ФЗ")
    articles = corpus_shelf.articles(edition)
    return articles, extract(articles), {p.citation: p.key for a in articles for p in a.walk()}


def test_the_sample_is_worth_reading(corpus_shelf):
    """A triplet that has no label counts as wrong: label it after a change to the rules."""
    rows = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    right = {Sampled(**row).statement for row in rows if row["label"] == "right"}
    drawn = [triplet.statement for triplet in sample(corpus_shelf, LABELLED_SEED)]
    doubtful = [statement for statement in drawn if statement not in right]
    assert len(drawn) == 100
    assert len(doubtful) <= 12, doubtful


def test_the_duty_to_report_a_breach(personal_data):
    _, ontology, keys = personal_data
    assert [
        (t.subject, t.predicate, t.object)
        for t in ontology.triplets
        if t.provision_key == keys["ч. 3.1 ст. 21 152-ФЗ"]
    ] == [("оператор", f"{QUALIFIED} обязан уведомить", "роскомнадзор")]


def test_an_operator_is_not_only_a_state_body(personal_data):
    _, ontology, keys = personal_data
    defining = [t for t in ontology.triplets if t.provision_key == keys["п. 2 ст. 3 152-ФЗ"]]
    assert [(t.predicate, t.object) for t in defining] == [
        (IS_AMONG_OTHERS, "государственный орган"),
        (IS_AMONG_OTHERS, "муниципальный орган"),
        (IS_AMONG_OTHERS, "юридическое или физическое лицо"),
    ]


def test_the_glossary_is_defined_and_mentioned(personal_data):
    _, ontology, keys = personal_data
    assert ontology.definitions[keys["п. 1 ст. 3 152-ФЗ"]] == {"персональные данные"}
    assert ontology.definitions[keys["п. 2 ст. 3 152-ФЗ"]] == {"оператор"}
    assert "оператор" in ontology.mentions[keys["ч. 3.1 ст. 21 152-ФЗ"]]


def test_a_second_reading_gives_the_same(personal_data):
    articles, ontology, _ = personal_data
    assert extract(articles) == ontology
