"""The objects of a verb, found by the case or the preposition that it governs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ingest.ontology import lexicon
from ingest.ontology.arguments import Argument, reach_of, series_at
from ingest.ontology.chunks import Chunk
from ingest.ontology.verbs import Verb
from ingest.ontology.words import Kind
from kg.russian.clauses import ITEM_BREAK

# A name is in the nominative, so the predicate says which role its object has.
_QUESTIONS = {"ablt": ("(чем)", "(кем)"), "datv": ("(чему)", "(кому)")}


def objects_of(
    chunks: Sequence[Chunk], verb: Verb, stop: int, subjects: Sequence[Argument]
) -> list[Argument]:
    if verb.main.kind is Kind.MODAL:
        return []
    reach = reach_of(chunks, verb.end, stop)
    # In «при отчуждении собственником» the owner belongs to the deed, not to the verb.
    near = reach[: 1 + len(list(takewhile(lambda n: not _may_govern(chunks[n]), reach)))]
    for place in reach:
        if role := _role(chunks, place, verb):
            case, link = role
            if case in _QUESTIONS and not link and place not in near:
                return []
            found = series_at(chunks, place, stop, case)
            if not link and case == "accs" and _may_be_inverted(subjects, chunks[place]):
                return []
            if verb.main.lemma == "подлежать":
                # «данные подлежат уничтожению»: the deed's own object is the subject.
                found = [replace(each, narrowed=False) for each in found]
            # «не может обязывать участников голосовать» says nothing without its last verb.
            if place + 1 < stop and chunks[place + 1].kind is Kind.INFINITIVE:
                return []
            return [replace(each, link=link or _question(verb, each, case)) for each in found]
    # «обязан сообщить руководителю»: with no direct object, the addressee.
    for place in near:
        phrase = chunks[place].bare
        if phrase and phrase.is_addressee and verb.main.lemma in lexicon.TELLING_VERBS:
            return [replace(each, link="(кому)") for each in series_at(chunks, place, stop, "datv")]
    return []


def _role(chunks: Sequence[Chunk], place: int, verb: Verb) -> tuple[str, str] | None:
    """The case and the preposition with which a phrase is the verb's object."""
    phrase, preposition = chunks[place].phrase, chunks[place].preposition
    if phrase is None or phrase.head.has_attribute({"следующий"}):
        return None
    before, after = chunks[place - 1], chunks[place + 1].bare if place + 1 < len(chunks) else None
    precedes_object = after is not None and "accs" in after.cases and not verb.passive
    if phrase.acts and "datv" in phrase.cases and precedes_object:
        # «возмещает организации убытки».
        return None
    if after and "ablt" in after.cases & phrase.cases and phrase.head.words[0].is_participle:
        # «утверждается уполномоченным Правительством органом».
        return None
    if not preposition and before.is_lone_attribute and before.word.has("actv"):
        # «приносящую доходы деятельность».
        return None
    if not preposition and before.text == ITEM_BREAK and not chunks[place - 2].phrase:
        # «имеет право на:» leaves its preposition to the items.
        preposition = chunks[place - 2].preposition
    if preposition:
        governed = {"на"} if verb.is_right else lexicon.VERB_PREPOSITIONS.get(verb.main.lemma, ())
        is_adverbial = phrase.head.lemma in lexicon.ADVERBIAL_NOUNS and chunks[place].preposition
        if preposition not in governed or is_adverbial:
            return None
        cases = lexicon.PREPOSITION_CASES[preposition]
        return next(((case, preposition) for case in cases if case in phrase.cases), None)
    case = next((case for case in _object_cases(verb) if case in phrase.cases), None)
    if case is None or (case == "ablt" and phrase.head.lemma in lexicon.MANNERS):
        return None
    return None if case == "datv" and verb.passive and not phrase.acts else (case, "")


def _object_cases(verb: Verb) -> tuple[str, ...]:
    lemma = verb.main.lemma
    if lemma in lexicon.GENITIVE_VERBS:
        return ("gent", "accs")
    if lemma in lexicon.DATIVE_VERBS:
        return ("datv",)
    if verb.passive and lemma not in lexicon.INSTRUMENTAL_VERBS:
        return ("ablt", "datv")
    if lemma in lexicon.INSTRUMENTAL_VERBS and (verb.passive or lemma != "признать"):
        return ("ablt",)
    if verb.main.has("tran"):
        return ("accs", "gent") if verb.negated else ("accs",)
    return ()


def _question(verb: Verb, target: Argument, case: str) -> str:
    # «признана судом»: the court is who does it, not what the thing becomes.
    is_copula = verb.main.lemma in lexicon.INSTRUMENTAL_VERBS and target.phrase.head.lemma != "суд"
    if verb.passive and not is_copula and case in _QUESTIONS:
        return _QUESTIONS[case][target.phrase.acts]
    return ""


def _may_be_inverted(subjects: Sequence[Argument], target: Chunk) -> bool:
    """«Руководство осуществляет совет»: both nouns look the same as subject and as object."""
    things = [s for s in subjects if not s.phrase.acts and not s.phrase.head.is_this_act]
    return bool(things and target.phrase and target.phrase.acts and "nomn" in target.phrase.cases)


def _may_govern(chunk: Chunk) -> bool:
    if chunk.phrase is None:
        return bool(chunk.aside) or chunk.is_lone_attribute
    nouns = {group.lemma for group in chunk.phrase.groups} - lexicon.ADVERBIAL_NOUNS
    return any(noun.endswith(lexicon.DEED_ENDINGS) or noun in lexicon.SHORT_DEEDS for noun in nouns)
