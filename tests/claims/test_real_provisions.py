"""The deterministic checks alone, on the benchmark acts."""

import random
import re

import pytest

from evaluation.claims_sets import read_sets
from retrieval.context import Passage
from steering.claims.sentences import rules_of
from steering.runs.records.ledger import Ledger
from tests.claims.support import cited


def test_no_hostile_claim_needs_the_entailment_model_to_be_refused(sets, corpus_shelf):
    rows = read_sets([sets / "hostile.jsonl"]).claims["hostile"]
    wrong = [
        r.claim for r in rows if cited(r.claim, r.citation, corpus_shelf).verified != r.supported
    ]
    assert wrong == []


@pytest.fixture(scope="module")
def sentences(corpus_shelf):
    articles = (a for edition in corpus_shelf.editions for a in corpus_shelf.articles(edition))
    leaves = [p for a in articles for p in a.walk() if p.text and not (p.children or p.lead_ins)]
    random.Random(7).shuffle(leaves)
    return [p for p in leaves if not p.repealed and len(p.text) < 500]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        (r"(?<!не )\bобязан[аоы]?\b", "вправе"),
        (r"(?<!не )\bвправе\b", "обязан"),
        (r"\bне (?=вправе|может|допуска|явля)", ""),
        (r"(?<!не )\b(?=(?:обязан|вправе|подлежит)\b)", "не "),
        ("не более", "не менее"),
        ("не позднее", "не ранее"),
        ("рабочих дней", "календарных дней"),
        (r"(?<=течение )(?:трех|десяти|шести)", "девяти"),
    ],
)
def test_a_statutes_own_sentence_with_one_word_turned_is_refused(was, now, sentences, corpus_shelf):
    tried = 0
    for provision in (p for p in sentences if re.search(was, p.text)):
        rules = rules_of(Ledger().add_passage(Passage(provision)))
        sentence = next(rule.text for rule in rules if re.search(was, rule.text))
        assert cited(sentence, provision.citation, corpus_shelf).verified, sentence
        turned = re.sub(was, now, sentence, count=1)
        assert not cited(turned, provision.citation, corpus_shelf).verified, turned
        if (tried := tried + 1) == 20:
            break
    assert tried >= 10
