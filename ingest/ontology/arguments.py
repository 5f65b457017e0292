"""The subjects and objects of a verb, found by case, agreement and place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ingest.ontology import lexicon
from ingest.ontology.clauses import Chunk
from ingest.ontology.phrases import Phrase
from ingest.ontology.verbs import Verb
from ingest.ontology.words import ITEM_BREAK, Kind

_ACTION_ENDINGS = ("ние", "тие", "ция", "ка", "ость", "ача", "ита", "ата")
# A name is in the nominative, so the predicate says which role its object has.
_QUESTIONS = {"ablt": ("(чем)", "(кем)"), "datv": ("(чему)", "(кому)")}


@dataclass(frozen=True)
class Argument:
    phrase: Phrase
    place: int
    # The text says more of it than its name does.
    narrowed: bool
    # What joins an object to its verb: a preposition or the question of its case.
    link: str = ""


def subjects_before(chunks: Sequence[Chunk], verb: Verb, begin: int) -> list[Argument]:
    places = [n for n in range(begin, verb.start) if _may_be_subject(chunks, n)]
    if not places or any(_is_personal_pronoun(chunk) for chunk in chunks[begin : verb.start]):
        return []
    own_segment = max(
        (n for n in range(begin, verb.start) if chunks[n].kind is Kind.BREAK), default=begin
    )
    # After a subordinate clause a noun may still belong to it; the one nearest the verb does not.
    if any(chunk.aside for chunk in chunks[begin : places[0]]):
        places = [n for n in places if n > own_segment][:1] or places[-1:]
    subjects = _series(chunks, places[0], verb.start, "nomn")
    if len(subjects) == 1 and places[-1] == places[0]:
        return _agreeing(subjects[0], verb)
    if len(subjects) > 1 or verb.number != "sing":
        return subjects
    return _agreeing(subjects[0], verb)


def subjects_after(chunks: Sequence[Chunk], verb: Verb, stop: int) -> list[Argument]:
    if any(
        _may_be_subject(chunks, n) or _is_personal_pronoun(chunks[n]) for n in range(verb.start)
    ):
        return []
    for place in _reach(chunks, verb.end, stop):
        if (phrase := chunks[place].bare) and "nomn" in phrase.cases:
            subjects = _series(chunks, place, stop, "nomn")
            in_list = any(chunk.text == ITEM_BREAK for chunk in chunks[:place])
            return subjects if len(subjects) > 1 or in_list else _agreeing(subjects[0], verb)
    return []


def objects_of(
    chunks: Sequence[Chunk], verb: Verb, stop: int, subjects: Sequence[Argument]
) -> list[Argument]:
    if verb.main.kind is Kind.MODAL:
        return []
    prepositions = (
        {"на"} if verb.is_right else lexicon.VERB_PREPOSITIONS.get(verb.main.lemma, set())
    )
    for place in _reach(chunks, verb.end, stop):
        chunk = chunks[place]
        if chunk.phrase is None or chunk.phrase.head.has_attribute({"следующий"}):
            continue
        if (
            chunk.preposition in prepositions
            and chunk.phrase.head.lemma not in lexicon.ADVERBIAL_NOUNS
        ):
            cases = [r.case for r in chunk.phrase.head.readings if r.case != "nomn"]
            found = _series(chunks, place, stop, cases[0]) if cases else []
            return [replace(each, link=chunk.preposition) for each in found]
        if (
            verb.is_right
            and chunks[place - 1].text == ITEM_BREAK
            and chunks[place - 2].preposition == "на"
        ):
            return [replace(each, link="на") for each in _series(chunks, place, stop, "accs")]
        case = next(
            (c for c in _object_cases(verb) if chunk.bare and c in chunk.phrase.cases), None
        )
        if case is None or (case != "accs" and not _is_oblique_object(chunk.phrase, verb, case)):
            continue
        if case == "accs" and _may_be_inverted(subjects, chunk.phrase):
            return []
        return [
            replace(each, link=_link(verb, each, case))
            for each in _series(chunks, place, stop, case)
        ]
    return []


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


def _is_oblique_object(phrase: Phrase, verb: Verb, case: str) -> bool:
    if case == "datv" and verb.passive:
        return phrase.acts
    return phrase.head.lemma not in ("образ", "способ")


def _link(verb: Verb, target: Argument, case: str) -> str:
    if verb.passive and verb.main.lemma not in lexicon.INSTRUMENTAL_VERBS and case in _QUESTIONS:
        return _QUESTIONS[case][target.phrase.acts]
    return ""


def _may_be_inverted(subjects: Sequence[Argument], target: Phrase) -> bool:
    """«Руководство осуществляет совет»: both nouns look the same as subject and as object."""
    things = [s for s in subjects if not s.phrase.acts and not s.phrase.head.is_this_act]
    return bool(things) and target.acts and "nomn" in target.cases


def _reach(chunks: Sequence[Chunk], start: int, stop: int) -> list[int]:
    """The places after a verb that are surely still its own."""
    places = []
    for place in range(start, stop):
        chunk = chunks[place]
        before = next((c for c in reversed(chunks[start:place]) if not c.aside), None)
        if chunk.aside or (chunk.text == "," and chunks[place - 1].aside):
            if before and before.bare and "datv" not in before.bare.cases:
                break
        elif chunk.joins and chunk.text != "также":
            if not (place + 1 < stop and chunks[place + 1].preposition and chunk.text != ","):
                break
        elif chunk.kind in (Kind.INFINITIVE, Kind.NUMBER, Kind.NEGATION) or chunk.text in (
            "-",
            ":",
        ):
            break
        elif chunk.text in (*lexicon.POSSESSIVES, "себя", "это") and before is None:
            break
        places.append(place)
    return places


def _series(chunks: Sequence[Chunk], first: int, stop: int, case: str) -> list[Argument]:
    """The phrase at a place, and those listed with it in the same case."""
    found: list[Argument] = []
    place = first
    while place < stop and (whole := chunks[place].phrase) and (phrase := whole.read_as(case)):
        if found and not _is_listed(chunks[place], whole, found[-1].phrase, chunks[first]):
            break
        after = place + 1
        narrowed = whole.head.has_attribute(lexicon.POINTERS) or (
            after < stop and chunks[after].narrows
        )
        found.append(Argument(phrase, place, narrowed))
        place = after
        while place < stop and chunks[place].joins:
            place += 1
        if place == after:
            break
    return _with_shared_tails(found)


def _is_listed(chunk: Chunk, phrase: Phrase, previous: Phrase, first: Chunk) -> bool:
    if chunk.preposition not in ("", first.preposition):
        return False
    # After «орган власти», «и организации» may be one more genitive.
    tail_cases = {"gent"}.union(*(group.cases for link, group in previous.tail if link))
    return not (previous.tail and phrase.cases & tail_cases)


def _with_shared_tails(series: list[Argument]) -> list[Argument]:
    """In «заключение и расторжение договора» the contract belongs to both."""
    for place in reversed(range(len(series) - 1)):
        phrase, following = series[place].phrase, series[place + 1].phrase
        is_open = phrase.head.lemma.endswith(_ACTION_ENDINGS) or phrase.head.lemma in lexicon.VAGUE
        if is_open and not (phrase.tail or phrase.acts or following.acts):
            series[place] = replace(series[place], phrase=replace(phrase, tail=following.tail))
    # What follows the last of a series may restrict them all.
    return [replace(each, narrowed=each.narrowed or series[-1].narrowed) for each in series]


def _may_be_subject(chunks: Sequence[Chunk], place: int) -> bool:
    phrase = chunks[place].bare
    if phrase is None or "nomn" not in phrase.cases:
        return False
    # After a number or a lone participle the noun is counted, or governed.
    before = chunks[place - 1] if place else None
    return before is None or not (
        before.kind is Kind.NUMBER or (before.text and before.word.attributes)
    )


def _is_personal_pronoun(chunk: Chunk) -> bool:
    return chunk.text in ("он", "она", "оно", "они", "никто", "каждый", "это", "последний")


def _agreeing(subject: Argument, verb: Verb) -> list[Argument]:
    phrase = subject.phrase.read_as("nomn", verb.number)
    if phrase is None:
        return []
    gender = phrase.head.readings[0].gender
    has_gender = any(verb.finite.has(each) for each in ("masc", "femn", "neut"))
    if has_gender and gender and not verb.finite.has(gender):
        return []
    return [replace(subject, phrase=phrase)]
