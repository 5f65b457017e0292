"""The subjects and objects of a verb, found by case, agreement and place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ingest.ontology import lexicon
from ingest.ontology.clauses import Chunk
from ingest.ontology.phrases import Phrase
from ingest.ontology.verbs import Verb
from ingest.ontology.words import ITEM_BREAK, Kind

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
    # A genitive that the phrase could not take in: «по обязательствам [созданных ими лиц]».
    has_lost_tail: bool = False

    @property
    def name(self) -> str:
        """Empty where what is left out carries the sense: «подключение [к системам]»."""
        link, last = self.phrase.tail[-1] if self.phrase.tail else ("", self.phrase.head)
        stands_alone = len(last.words) == 1 and bool(link or not self.phrase.tail)
        is_cut = self.has_lost_tail or (self.narrowed and last.is_deed)
        return "" if stands_alone and is_cut else self.phrase.name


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
    subjects = _series(chunks, places[0], verb.start, "nomn")
    # «Решение работодатель принимает …»: an object put first.
    is_fronted = first and last and last.acts and not first.acts and not verb.passive
    if is_fronted and subjects[-1].place < places[-1]:
        subjects = _series(chunks, places[-1], verb.start, "nomn")
    is_alone = len(subjects) == 1 and (len(places) == 1 or verb.number == "sing")
    # A name would lose whose representatives «их представители» are, and so for the rest.
    named = list(takewhile(lambda each: not _is_possessed(each.phrase), subjects))
    return _agreeing(named[0], verb) if is_alone and named else named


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


def addressees_before(chunks: Sequence[Chunk], verb: Verb) -> list[Argument]:
    """The parties in «Работодателю запрещается …»."""
    for place, chunk in enumerate(chunks[: verb.start]):
        if chunk.bare and chunk.bare.is_addressee:
            return _series(chunks, place, verb.start, "datv")
    return []


def objects_of(
    chunks: Sequence[Chunk], verb: Verb, stop: int, subjects: Sequence[Argument]
) -> list[Argument]:
    if verb.main.kind is Kind.MODAL:
        return []
    reach = _reach(chunks, verb.end, stop)
    # In «при отчуждении собственником» the owner belongs to the deed, not to the verb.
    near = reach[: 1 + len(list(takewhile(lambda n: not _may_govern(chunks[n]), reach)))]
    for place in reach:
        if role := _role(chunks, place, verb):
            case, link = role
            if case in _QUESTIONS and not link and place not in near:
                return []
            found = _series(chunks, place, stop, case)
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
        if phrase and phrase.is_addressee and verb.main.has("tran"):
            return [replace(each, link="(кому)") for each in _series(chunks, place, stop, "datv")]
    return []


def _role(chunks: Sequence[Chunk], place: int, verb: Verb) -> tuple[str, str] | None:
    """The case and the preposition with which a phrase is the verb's object."""
    phrase, preposition = chunks[place].phrase, chunks[place].preposition
    if phrase is None or phrase.head.has_attribute({"следующий"}):
        return None
    before, after = chunks[place - 1], chunks[place + 1].bare if place + 1 < len(chunks) else None
    if (
        phrase.acts
        and "datv" in phrase.cases
        and after
        and "accs" in after.cases
        and not verb.passive
    ):
        # «возмещает организации убытки».
        return None
    if not preposition and _is_lone_attribute(before) and before.word.has("actv"):
        # «приносящую доходы деятельность».
        return None
    if not preposition and before.text == ITEM_BREAK and not chunks[place - 2].phrase:
        # «имеет право на:» leaves its preposition to the items.
        preposition = chunks[place - 2].preposition
    if preposition:
        governed = {"на"} if verb.is_right else lexicon.VERB_PREPOSITIONS.get(verb.main.lemma, ())
        is_adverbial = phrase.head.lemma in lexicon.ADVERBIAL_NOUNS and chunks[place].preposition
        cases = [
            case for case in lexicon.PREPOSITION_CASES.get(preposition, ()) if case in phrase.cases
        ]
        return (
            (cases[0], preposition)
            if preposition in governed and cases and not is_adverbial
            else None
        )
    case = next((case for case in _object_cases(verb) if case in phrase.cases), None)
    if case is None or (case == "ablt" and phrase.head.lemma in ("образ", "способ")):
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


def _reach(chunks: Sequence[Chunk], start: int, stop: int) -> list[int]:
    """The places after a verb that are surely still its own."""
    places = []
    for place in range(start, stop):
        chunk = chunks[place]
        before = next((c for c in reversed(chunks[start:place]) if not c.aside), None)
        if chunk.aside or (chunk.text == "," and chunks[place - 1].aside):
            if before and before.bare and "datv" not in before.bare.cases:
                break
        elif chunk.text == ITEM_BREAK:
            if not _awaits_items(chunks[start:place]):
                break
        elif chunk.joins and chunk.text != "также":
            if not (place + 1 < stop and chunks[place + 1].preposition and chunk.text != ","):
                break
        elif (
            chunk.kind in (Kind.INFINITIVE, Kind.NUMBER, Kind.NEGATION)
            or chunk.text
            in (
                "-",
                ":",
            )
            or (chunk.text in (*lexicon.POSSESSIVES, "себя", "это") and before is None)
        ):
            break
        places.append(place)
    return places


def _awaits_items(rest: Sequence[Chunk]) -> bool:
    """Whether items continue the verb itself, given the words between it and the colon."""
    last = next((chunk for chunk in reversed(rest) if not chunk.aside and not chunk.joins), None)
    if last is None or last.phrase is None:
        return True
    if last.preposition:
        return last.phrase.head.lemma not in lexicon.LISTING_NOUNS
    return "datv" in last.phrase.cases or last.phrase.head.has_attribute({"следующий"})


def _may_govern(chunk: Chunk) -> bool:
    if chunk.phrase is None:
        return bool(chunk.aside) or _is_lone_attribute(chunk)
    groups = [chunk.phrase.head, *(group for _, group in chunk.phrase.tail)]
    nouns = {group.lemma for group in groups} - lexicon.ADVERBIAL_NOUNS
    return any(noun.endswith(lexicon.DEED_ENDINGS) for noun in nouns)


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
        lost = after < stop and _is_lone_attribute(chunks[after])
        is_genitive = lost and any(r.case == "gent" for r in chunks[after].word.attributes)
        found.append(
            Argument(phrase, place, narrowed, has_lost_tail=is_genitive and not phrase.acts)
        )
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
        is_bare = len(phrase.head.words) == 1 and not phrase.tail
        if not (is_bare and following.tail and _is_open(phrase)):
            continue
        # Not so in «форма, требования к размещению» or «наименование и место нахождения».
        link, first = following.tail[0]
        is_term = following.head.lemma in ("место", "время") or first.lemma in lexicon.DEEDS
        if _is_open(following) and not link and not is_term:
            series[place] = replace(series[place], phrase=replace(phrase, tail=following.tail))
        else:
            series[place] = replace(series[place], has_lost_tail=True)
    # What follows the last of a series may restrict them all.
    return [replace(each, narrowed=each.narrowed or series[-1].narrowed) for each in series]


def _is_open(phrase: Phrase) -> bool:
    return not phrase.acts and (phrase.head.is_deed or phrase.head.lemma in lexicon.VAGUE)


def _may_be_subject(chunks: Sequence[Chunk], place: int) -> bool:
    phrase = chunks[place].bare
    if phrase is None or "nomn" not in phrase.cases:
        return False
    # After a number or a lone participle the noun is counted, or governed.
    before = chunks[place - 1] if place else None
    return before is None or not (
        before.kind in (Kind.NUMBER, Kind.INFINITIVE) or _is_lone_attribute(before)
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


def _is_lone_attribute(chunk: Chunk) -> bool:
    return bool(chunk.text and chunk.word.attributes)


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
