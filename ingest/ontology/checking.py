"""Whether a sentence bears out a triplet that was read from it. What is in doubt is not stored.

Cases and agreement propose a subject and an object. This reads what stands around and between
them, for words that give either to another clause or that carry the sense of a name.
"""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from ingest.ontology import lexicon
from ingest.ontology.arguments import Argument
from ingest.ontology.chunks import PREDICATES, Chunk
from ingest.ontology.phrases import Group, Phrase
from ingest.ontology.verbs import Verb
from ingest.ontology.words import Kind
from kg.russian.clauses import ITEM_BREAK

# In chunks. Further from its verb, a noun has too many other words that could govern it.
_FARTHEST_SUBJECT = 24
_FARTHEST_OBJECT = 16


def is_borne_out(
    chunks: Sequence[Chunk], verb: Verb, subject: Argument | None, target: Argument
) -> bool:
    """A subject of None is the act itself."""
    if _describes(verb, subject) or _awaits_own_object(chunks, verb, target):
        return False
    if is_cut(chunks, target) or _is_anothers_object(chunks, verb, target):
        return False
    if _lacks_complement(chunks, verb, target) or _has_swallowed_object(verb, target):
        return False
    if subject is None:
        # «Запрещается эксплуатация:» bans nothing until its items say of what.
        return not (target.phrase.head.is_open and " " not in target.phrase.name)
    if verb.main.lemma in lexicon.SANCTIONS and not _is_whole_offence(chunks, verb, subject):
        return False
    # «Гражданин ограничен судом [в дееспособности]».
    is_done_to_person = subject.phrase.acts and target.link == "(кем)"
    if is_done_to_person and _goes_on_with_phrase(chunks[target.place + 1 :]):
        return False
    return not (is_cut(chunks, subject) or _is_anothers_subject(chunks, verb, subject))


def is_cut(chunks: Sequence[Chunk], argument: Argument) -> bool:
    """What the name leaves out carries its sense: «подключение [к системам]»."""
    phrase = argument.phrase
    *governors, last = phrase.groups
    following = chunks[argument.place + 1 :]
    # «приведение правил [в соответствие]».
    if phrase.head.is_deed and phrase.tail and following and following[0].idiom:
        return True
    # «за второй [и последующие случаи]».
    if any("Anum" in reading.parse.tag for reading in last.words[-1].attributes):
        return True
    if len(last.as_written()) > 1:
        # «временное направление [работников]».
        is_deed = last.is_deed and last.lemma.endswith(lexicon.SURE_DEED_ENDINGS)
        return is_deed and not governors and argument.narrowed and _goes_on_with_phrase(following)
    # «договор хранения» is whole, whatever follows; «порядок хранения» is not.
    hangs_on_last = not governors or bool(phrase.tail[-1][0]) or governors[-1].is_open
    # «средство [соответствующего] вида».
    if governors and last.lemma in lexicon.VAGUE and last.has_attribute(lexicon.DETERMINERS):
        return True
    if not hangs_on_last:
        return False
    if argument.has_lost_tail or _has_lost_complement(last, following):
        return True
    # «организация и осуществление контроля» names no party.
    member = _next_member(following)
    if last.lemma == "организация" and member and member.head.is_open:
        return True
    is_empty = last.is_deed or last.lemma in lexicon.VAGUE
    if is_empty and (argument.narrowed or (governors and _is_listed_on(last, following))):
        return True
    if governors or phrase.acts:
        return False
    return last.words[0].text in lexicon.POSSESSIVES or _shares_later_tail(phrase, following)


def _describes(verb: Verb, subject: Argument | None) -> bool:
    """«Крюк имеет трещины» is an entry in a list of faults, and no rule."""
    is_thing = subject is not None and not subject.phrase.acts
    return is_thing and verb.words == (verb.main,) and verb.main.lemma == "иметь"


def _awaits_own_object(chunks: Sequence[Chunk], verb: Verb, target: Argument) -> bool:
    """«требовать замены [в разумный срок товара]». After «подлежит» the subject is that object."""
    last = target.phrase.groups[-1]
    is_deed = last.is_deed and last.lemma.endswith(lexicon.SURE_DEED_ENDINGS)
    if not is_deed or target.phrase.tail or len(last.as_written()) > 1:
        return False
    following = chunks[target.place + 1 : target.place + 2]
    return verb.main.lemma != "подлежать" and any(not chunk.joins for chunk in following)


def _has_swallowed_object(verb: Verb, target: Argument) -> bool:
    """«привлечь к ведению реестра [оператора]»: a person's accusative looks like a genitive."""
    owners = [group for link, group in target.phrase.tail[1:] if not link]
    is_indirect = bool(target.link) and verb.main.has("tran") and not verb.passive
    return is_indirect and any(group.acts and "accs" in group.cases for group in owners)


def _goes_on_with_phrase(following: Sequence[Chunk]) -> bool:
    return bool(following and following[0].preposition and following[0].narrows)


def _has_lost_complement(last: Group, following: Sequence[Chunk]) -> bool:
    """«информация [о принятых заявителем мерах]»."""
    governed = lexicon.NOUN_PREPOSITIONS.get(last.lemma, set()) & {"о", "к", "от"}
    return bool(following) and following[0].preposition in governed


def _is_listed_on(last: Group, following: Sequence[Chunk]) -> bool:
    """«порядок сбора[, хранения и защиты сведений]»."""
    member = _next_member(following)
    return member is not None and bool(member.cases & {*last.cases, "gent"})


def _next_member(following: Sequence[Chunk]) -> Phrase | None:
    if not following or not following[0].joins:
        return None
    return next((chunk.phrase for chunk in following if not chunk.joins), None)


def _shares_later_tail(phrase: Phrase, following: Sequence[Chunk]) -> bool:
    """«должность[, фамилия и инициалы лица]». «Законом или уставом общества» has no such sense."""
    if not phrase.cases & {"nomn", "accs"} or not following or not following[0].joins:
        return False
    members = takewhile(lambda c: c.joins or (c.bare and c.bare.cases & phrase.cases), following)
    return any(c.bare and c.bare.tail and not c.bare.tail[0][0] for c in members)


def _lacks_complement(chunks: Sequence[Chunk], verb: Verb, target: Argument) -> bool:
    """«освободить комиссионера [от обязательств]», «признана судом [недействительной]»."""
    rest = list(takewhile(lambda chunk: not chunk.joins, chunks[target.place + 1 :]))
    near = [*chunks[verb.end : target.place], *rest]
    if verb.negated and any(c.phrase and c.phrase.head.lemma == "качество" for c in near):
        return True
    if not target.link.isalpha() and "от" in lexicon.VERB_PREPOSITIONS.get(verb.main.lemma, ()):
        return True
    if verb.main.lemma in lexicon.FINDING_VERBS:
        strays = (r for chunk in near if chunk.is_lone_attribute for r in chunk.word.attributes)
        return any(reading.case == "ablt" for reading in strays)
    if not rest or not target.phrase.acts or target.link or verb.passive:
        return False
    if verb.main.lemma in lexicon.DATIVE_VERBS:
        return rest[0].preposition == "в"
    return (
        rest[0].preposition in ("от", "к", "на", "в") and rest[0].narrows
    ) or "ablt" in _cases_as_written(rest[0])


def _is_whole_offence(chunks: Sequence[Chunk], verb: Verb, subject: Argument) -> bool:
    """Driving is not fined, only driving without a licence. A breach is one however it is cut."""
    head = subject.phrase.head
    if subject.phrase.tail and head.is_deed and head.lemma.startswith(("нарушение", "не")):
        return True
    others = [*chunks[: subject.place], *chunks[subject.place + 1 : verb.start]]
    # «Кража, то есть тайное хищение …» is explained, not narrowed.
    explains = bool(others) and [word.text for word in others[0].aside[:2]] == ["то", "есть"]
    is_alone = explains or all(chunk.kind is Kind.BREAK for chunk in others)
    return is_alone and not head.has_attribute(lexicon.POINTERS)


def _is_anothers_subject(chunks: Sequence[Chunk], verb: Verb, subject: Argument) -> bool:
    if subject.place > verb.start:
        # «Отягчающим признается совершение преступления [с оружием]».
        is_finding = verb.main.lemma in lexicon.FINDING_VERBS
        return is_finding and subject.narrowed and subject.phrase.head.is_deed
    # A thing has no rights or duties: it was the subject of a clause before.
    is_personal = verb.finite.text.startswith(("вправе", "обязан", "обязу"))
    if is_personal and not subject.phrase.acts and any(c.aside for c in chunks[: verb.start]):
        return True
    if not verb.shares_modal and _distance(chunks[subject.place : verb.start]) > _FARTHEST_SUBJECT:
        return True
    # «…, а лица - освобождены»: the dash repeats the words of another clause.
    if verb.finite.kind is Kind.SHORT and chunks[verb.start - 1].text == "-":
        return True
    # «на основании договора, соглашения …»: one more member of a list that is in another case.
    cases = _cases_as_written(chunks[subject.place]) - {"nomn", "accs"}
    before = list(reversed(chunks[: subject.place]))
    if not before or not before[0].joins:
        return False
    opening = next(dropwhile(lambda c: c.joins or "nomn" in _cases_as_written(c), before), None)
    if opening is None:
        return False
    if opening.aside:
        return bool(cases) and before[0].kind is Kind.CONJUNCTION
    # «Незаконные хранение, перевозка …»: the adjective is said of each.
    if opening.is_lone_attribute:
        return True
    return bool(opening.phrase and any(group.cases & cases for group in opening.phrase.groups))


def _is_anothers_object(chunks: Sequence[Chunk], verb: Verb, target: Argument) -> bool:
    between = chunks[verb.end : target.place]
    if _distance(between) > _FARTHEST_OBJECT:
        return True
    # «может его восстановить и разрешить спор»: the first verb has its object already.
    if verb.end > 1 and chunks[verb.end - 2].text in lexicon.POSSESSIVES:
        return True
    if _follows_its_noun(between, chunks[target.place]):
        return True
    # «имеет следующие неисправности: дуги отсутствуют»: the item is a clause of its own.
    is_item = any(chunk.text == ITEM_BREAK for chunk in between)
    has_own_verb = any(chunk.kind in PREDICATES for chunk in chunks[target.place :])
    if is_item and has_own_verb and "nomn" in _cases_as_written(chunks[target.place]):
        return True
    # «о неисправностях используемых [оборудования и инструментов]».
    strays = (chunk.word.attributes for chunk in between if chunk.is_lone_attribute)
    if any(not target.phrase.cases & {r.case for r in readings} for readings in strays):
        return True
    # «уведомляет об опубликовании указанных [предложения и соглашения]».
    if "gent" in _cases_as_written(chunks[target.place]) and any(
        before.phrase and before.phrase.head.is_deed and chunk.is_lone_attribute
        for before, chunk in pairwise(between)
    ):
        return True
    # «публикует в бюллетене сведения, включающие имя, название»: the object passed for a genitive.
    is_hidden = any(
        "accs" in group.cases and not group.acts
        for chunk in between
        if chunk.preposition and chunk.phrase
        for link, group in chunk.phrase.tail
        if not link
    )
    return is_hidden and "accs" in target.phrase.cases and any(chunk.aside for chunk in between)


def _follows_its_noun(between: Sequence[Chunk], target: Chunk) -> bool:
    """«по решению жильцов [в доме]», «по достижении ими [возраста]»."""
    if not between or target.phrase is None:
        return False
    last = between[-1]
    if target.preposition:
        return last.phrase is not None and target.phrase.cases & {"accs", "loct"} == {"loct"}
    is_agent = last.kind is Kind.PRONOUN or "ablt" in _cases_as_written(last)
    governor = between[-2].phrase if len(between) > 1 and between[-2].preposition else None
    is_deed = governor is not None and governor.groups[-1].lemma.endswith(lexicon.DEED_ENDINGS)
    return is_agent and is_deed and "gent" in target.phrase.cases and not target.phrase.acts


def _distance(between: Sequence[Chunk]) -> int:
    return sum(not chunk.joins for chunk in between)


def _cases_as_written(chunk: Chunk) -> set[str]:
    return chunk.bare.cases if chunk.bare else set()
