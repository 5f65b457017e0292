"""The ontology of one edition, by grammar alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ingest.ontology.mentions import MentionFinder
from ingest.ontology.phrases import MAX_NAME_WORDS, THIS_ACT
from ingest.ontology.statements import Statement, statements_in
from ingest.ontology.terms import (
    Definition,
    aliases_in,
    dash_definition,
    is_glossary,
    verb_definition,
)
from ingest.ontology.words import ITEM_BREAK, plain, read_words, sentences
from kg.morphology import lemmas
from kg.provision import Provision
from kg.tree import UnitKind
from kg.triplet import Ontology, Triplet

IS_A = "это"
STANDS_FOR = "означает"


def extract(articles: Sequence[Provision]) -> Ontology:
    ontology = Ontology()
    abbreviations: dict[str, str] = {}
    provisions = in_force(articles)
    for provision in provisions:
        found = [*_read(provision, ontology), *_read_aliases(provision, ontology, abbreviations)]
        for statement in dict.fromkeys(found):
            subject, target = (
                abbreviations.get(name, name).replace(THIS_ACT, plain(provision.edition.act.name))
                for name in (statement.subject, statement.object)
            )
            ontology.triplets.append(Triplet(subject, statement.predicate, target, provision.key))
    add_mentions(ontology, provisions)
    return ontology


def in_force(articles: Sequence[Provision]) -> list[Provision]:
    """The provisions that have words of their own, and can state a rule."""
    return [
        provision
        for article in articles
        for provision in article.walk()
        if provision.text
        and provision.kind not in (UnitKind.TABLE, UnitKind.ROW)
        and not any(each.repealed for each in (*provision.ancestors, provision))
    ]


def add_mentions(ontology: Ontology, provisions: Sequence[Provision]) -> None:
    """A provision mentions the ends of its triplets, and the act's defined and recurring terms."""
    ends = {(t.provision_key, name) for t in ontology.triplets for name in (t.subject, t.object)}
    uses = Counter(name for _, name in ends)
    recurring = {name for name, count in uses.items() if count > 1}
    finder = MentionFinder(recurring.union(*ontology.definitions.values()))
    ontology.mentions = {p.key: names for p in provisions if (names := finder.find(p.text))}
    for key, name in sorted(ends):
        ontology.mentions.setdefault(key, set()).add(name)


def _read(provision: Provision, ontology: Ontology) -> Iterator[Statement]:
    lead_in = _lead_in(provision)
    for number, sentence in enumerate(sentences(provision.text)):
        words = read_words(sentence)
        continues = bool(lead_in) and not number
        definition: Definition | None = None
        if not continues:
            definition = dash_definition(words, in_glossary=False) or verb_definition(
                words, provision.article.title
            )
        elif is_glossary(lead_in):
            definition = dash_definition(words, in_glossary=True)
        if definition and THIS_ACT not in definition.term:
            ontology.definitions.setdefault(provision.key, set()).add(definition.term)
            if definition.genus not in ("", definition.term):
                yield Statement(definition.term, IS_A, definition.genus)
        elif not continues:
            yield from statements_in(words)
        else:
            joined = list(statements_in(read_words(f"{lead_in} {sentence}")))
            yield from joined or (statements_in(words) if _lists_rules(lead_in) else ())


def _lists_rules(lead_in: str) -> bool:
    """After «следующие требования:» an item is a rule; after «если:» it only looks like one."""
    return lemmas(lead_in)[-1:] in (["требование"], ["правило"], ["особенность"])


def _lead_in(provision: Provision) -> str:
    """The unfinished sentences that a provision continues."""
    openers = [sentences(each.text)[-1] for each in provision.lead_ins if each.text]
    # A provision may follow the list, or a finished sentence, and begin a sentence of its own.
    if not openers or openers[-1].endswith("."):
        return ""
    return " ".join(
        f"{opener.rstrip(':')} {ITEM_BREAK}" for opener in openers if not opener.endswith(".")
    )


def _read_aliases(
    provision: Provision, ontology: Ontology, abbreviations: dict[str, str]
) -> Iterator[Statement]:
    for sentence in sentences(provision.text) if "далее" in provision.text else ():
        for alias in aliases_in(sentence):
            if THIS_ACT in alias.short + alias.full:
                continue
            ontology.definitions.setdefault(provision.key, set()).add(alias.short)
            if not alias.full:
                continue
            ontology.aliases.setdefault(alias.short, alias.full)
            if alias.is_abbreviation:
                abbreviations.setdefault(alias.short, alias.full)
            elif len(alias.full.split()) <= MAX_NAME_WORDS:
                yield Statement(alias.short, STANDS_FOR, alias.full)
