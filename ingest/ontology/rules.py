"""The ontology of one edition, by grammar alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ingest.ontology.bodies import Tagged
from ingest.ontology.mentions import add_mentions
from ingest.ontology.phrases import MAX_NAME_WORDS, THIS_ACT
from ingest.ontology.reading import in_force, whole_sentences
from ingest.ontology.statements import Statement, statements_in
from ingest.ontology.terms import Alias, aliases_in, definition_in
from ingest.ontology.words import read_words
from kg.law.provision import Provision
from kg.law.triplet import Ontology, Triplet
from kg.russian.clauses import ITEM_BREAK
from kg.russian.morphology import lemmas, plain

IS_A = "это"
IS_AMONG_OTHERS = "это, в частности,"
STANDS_FOR = "означает"
DEFINING = (IS_A, IS_AMONG_OTHERS, STANDS_FOR)


def extract(articles: Sequence[Provision]) -> Ontology:
    ontology = Ontology()
    provisions = in_force(articles)
    abbreviations: dict[str, str] = {}
    for provision in provisions:
        found = list(_read(provision, ontology))
        for alias in aliases_in(provision.text):
            found += _adopt(alias, provision, ontology)
            if alias.is_abbreviation and alias.full:
                abbreviations.setdefault(alias.short, alias.full)
        spelt_out = (_spelt_out(statement, abbreviations) for statement in found)
        ontology.triplets += dict.fromkeys(triplet_of(each, provision) for each in spelt_out)
    add_mentions(ontology, provisions)
    return ontology


def triplet_of(statement: Statement, provision: Provision) -> Triplet:
    subject, target = (_in_act(name, provision) for name in (statement.subject, statement.object))
    return Triplet(subject, statement.predicate, target, provision.key)


def _read(provision: Provision, ontology: Ontology) -> Iterator[Statement]:
    for sentence in whole_sentences(provision):
        tagged = Tagged.of(sentence)
        _, is_item, own = sentence.rpartition(ITEM_BREAK)
        # An item completes its lead-in's «устанавливает:», and inherits no other delegation.
        is_completed = bool(re.search(rf"(?:ет|ть) {ITEM_BREAK}", sentence))
        delegating = Tagged.of(own) if is_item and not is_completed else tagged
        for body in delegating.delegates():
            ontology.delegations.setdefault(provision.key, set()).add(plain(body.name))
        for said in _stated(tagged, provision, ontology):
            subject, target = tagged.named(said.subject), tagged.named(said.object)
            if subject and target not in ("", subject):
                yield Statement(subject, said.predicate, target)


def _stated(tagged: Tagged, provision: Provision, ontology: Ontology) -> Iterator[Statement]:
    sentence = tagged.text
    lead_in, _, own = sentence.rpartition(ITEM_BREAK)
    if definition := definition_in(read_words(own), lead_in, provision.article.title):
        body = tagged.body_called(definition.term)
        term = plain(body.description) if body else tagged.named(definition.term)
        if term:
            _define(term, provision, ontology)
        predicate = IS_AMONG_OTHERS if definition.is_list else IS_A
        yield from (Statement(term, predicate, genus) for genus in definition.genera)
    elif statements := list(statements_in(read_words(sentence), opens_list=sentence.endswith(":"))):
        yield from (_by_short_name(statement, sentence) for statement in statements)
    elif _lists_rules(lead_in):
        yield from statements_in(read_words(own))


def _by_short_name(statement: Statement, sentence: str) -> Statement:
    """«Владелец сайта, который … (далее - владелец агрегатора), обязан» binds only that owner."""
    for alias in aliases_in(sentence):
        if " " in alias.short and alias.short.split()[0] == statement.subject.split()[0]:
            return replace(statement, subject=alias.short)
    return statement


def _lists_rules(lead_in: str) -> bool:
    """After «следующие требования:» an item is a rule; after «если:» it only looks like one."""
    return lemmas(lead_in)[-1:] in (["требование"], ["правило"], ["особенность"])


def _adopt(alias: Alias, provision: Provision, ontology: Ontology) -> Iterator[Statement]:
    _define(alias.short, provision, ontology)
    if alias.full:
        ontology.aliases.setdefault(_in_act(alias.short, provision), _in_act(alias.full, provision))
        if len(alias.full.split()) <= MAX_NAME_WORDS:
            yield Statement(alias.short, STANDS_FOR, alias.full)


def _define(term: str, provision: Provision, ontology: Ontology) -> None:
    ontology.definitions.setdefault(provision.key, set()).add(_in_act(term, provision))


def _spelt_out(statement: Statement, abbreviations: dict[str, str]) -> Statement:
    if statement.predicate == STANDS_FOR:
        return statement
    return replace(
        statement,
        subject=abbreviations.get(statement.subject, statement.subject),
        object=abbreviations.get(statement.object, statement.object),
    )


def _in_act(name: str, provision: Provision) -> str:
    return name.replace(THIS_ACT, plain(provision.edition.act.name))
