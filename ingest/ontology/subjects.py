"""The subjects of a verb, found by case, agreement and place."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ingest.ontology import lexicon
from ingest.ontology.arguments import Argument, reach_of, series_at
from ingest.ontology.chunks import Chunk
from ingest.ontology.phrases import Phrase
from ingest.ontology.verbs import Verb
from ingest.ontology.words import Kind
from kg.russian.clauses import ITEM_BREAK


def subjects_before(chunks: Sequence[Chunk], verb: Verb, begin: int) -> list[Argument]:
    span = range(begin, verb.start)
    if not span or any(_is_personal_pronoun(chunks[n]) for n in span):
        return []
    places = [n for n in span if _may_be_subject(chunks, n)]
    if not places:
        return _swallowed_subject(chunks, verb)
    # After a subordinate clause a noun may still belong to it; the one nearest the verb does not.
    if any(chunk.aside for chunk in chunks[begin : places[0]]):
        last_break = max((n for n in span if chunks[n].kind is Kind.BREAK), default=begin)
        places = [n for n in places if n > last_break][:1] or places[-1:]
    first, last = chunks[places[0]].phrase, chunks[places[-1]].phrase
    subjects = series_at(chunks, places[0], verb.start, "nomn")
    # «Решение работодатель принимает …»: an object put first.
    is_fronted = first and last and last.acts and not first.acts and not verb.passive
    if is_fronted and subjects[-1].place < places[-1]:
        subjects = series_at(chunks, places[-1], verb.start, "nomn")
    is_alone = len(subjects) == 1 and (len(places) == 1 or verb.number == "sing")
    # A name would lose whose representatives «их представители» are, and so for the rest.
    named = list(takewhile(lambda each: not _is_possessed(each.phrase), subjects))
    return _agreeing(named[0], verb) if is_alone and named else named


def subjects_after(chunks: Sequence[Chunk], verb: Verb, stop: int) -> list[Argument]:
    if any(
        _may_be_subject(chunks, n) or _is_personal_pronoun(chunks[n]) for n in range(verb.start)
    ):
        return []
    for place in reach_of(chunks, verb.end, stop):
        if (phrase := chunks[place].bare) and "nomn" in phrase.cases:
            subjects = series_at(chunks, place, stop, "nomn")
            in_list = any(chunk.text == ITEM_BREAK for chunk in chunks[:place])
            return subjects if len(subjects) > 1 or in_list else _agreeing(subjects[0], verb)
    return []


def addressees_before(chunks: Sequence[Chunk], verb: Verb) -> list[Argument]:
    """The parties in «Работодателю запрещается …»."""
    for place, chunk in enumerate(chunks[: verb.start]):
        if chunk.bare and chunk.bare.is_addressee:
            return series_at(chunks, place, verb.start, "datv")
    return []


def _may_be_subject(chunks: Sequence[Chunk], place: int) -> bool:
    phrase = chunks[place].bare
    if phrase is None or "nomn" not in phrase.cases:
        return False
    # After a number or a lone participle the noun is counted, or governed.
    before = chunks[place - 1] if place else None
    return before is None or not (
        before.kind in (Kind.NUMBER, Kind.INFINITIVE) or before.is_lone_attribute
    )


def _swallowed_subject(chunks: Sequence[Chunk], verb: Verb) -> list[Argument]:
    """In «вместо замены предмета залога стороны вправе» the parties only look like a genitive."""
    place = verb.start - 1
    phrase = chunks[place].phrase
    if not (phrase and phrase.tail and verb.finite.text.startswith(("вправе", "обязан"))):
        return []
    link, group = phrase.tail[-1]
    party = Phrase(group, (), 0, 0)
    return _agreeing(Argument(party, place, True), verb) if party.acts and not link else []


def _is_possessed(phrase: Phrase) -> bool:
    return phrase.head.words[0].text in lexicon.POSSESSIVES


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
