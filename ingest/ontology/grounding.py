"""Whether a provision's words bear out a triplet that a model proposed."""

from collections.abc import Sequence

from ingest.ontology.chunks import PREDICATES, main_clause
from ingest.ontology.mentions import stems
from ingest.ontology.phrases import MAX_NAME_WORDS, entity_name
from ingest.ontology.statements import QUALIFIED, Statement, has_condition, statements_in
from ingest.ontology.verbs import verbs_of
from ingest.ontology.words import Kind, Word, read_words
from kg.law.bodies import bodies_in
from kg.russian.morphology import plain


def grounded(proposed: Statement, sentences: Sequence[str]) -> Statement | None:
    """The triplet under its entities' names, if one sentence holds all of it."""
    subject, target = entity_name(proposed.subject), entity_name(proposed.object)
    predicate = read_words(proposed.predicate)
    if subject == target or not all(map(_is_name, (subject, target))):
        return None
    for sentence in sentences:
        text, words = stems(sentence), read_words(sentence)
        has_terms = all(_contains(text, stems(name)) for name in (subject, target))
        if has_terms and _is_said(predicate, words) and not _is_swapped(subject, target, words):
            said = " ".join(word.text for word in predicate)
            said = f"{QUALIFIED} {said}" if has_condition(words) else said
            return Statement(_identified(subject, sentence), said, _identified(target, sentence))
    return None


def _identified(name: str, sentence: str) -> str:
    """A model gives the first words of a body's description."""
    own = stems(name)
    meant = {b.name for b in bodies_in(sentence) if stems(b.description)[: len(own)] == own}
    return plain(meant.pop()) if len(meant) == 1 else name


def _is_name(name: str) -> bool:
    words = read_words(name)
    return 0 < len(words) <= MAX_NAME_WORDS and any(word.nouns for word in words)


def _contains(text: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return any(text[start : start + len(part)] == part for start in range(len(text)))


def _is_said(predicate: Sequence[Word], words: Sequence[Word]) -> bool:
    """Its words are the sentence's; it has not lost or gained a «не», a modal or an idiom."""
    proposed = [word.lemma for word in predicate]
    verbs = [word for word in predicate if word.kind in (*PREDICATES, Kind.INFINITIVE)]
    if not verbs or not set(proposed) <= {word.lemma for word in words}:
        return False
    core = [word.lemma for word in predicate if word in verbs or word.kind is Kind.NEGATION]
    said = " ".join(word.text for word in predicate)
    return any(
        core == [word.lemma for word in verb.words if word.kind is not Kind.NOMINAL]
        and verb.idiom in said
        for verb in verbs_of(main_clause(words))
    )


def _is_swapped(subject: str, target: str, words: Sequence[Word]) -> bool:
    read = {(statement.subject, statement.object) for statement in statements_in(words)}
    return (target, subject) in read and (subject, target) not in read
