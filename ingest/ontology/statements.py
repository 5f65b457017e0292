"""Who does what to whom, read from a main clause. An ambiguous one gives nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ingest.ontology import lexicon
from ingest.ontology.arguments import Argument
from ingest.ontology.checking import is_borne_out
from ingest.ontology.chunks import PREDICATES, Chunk, main_clause
from ingest.ontology.objects import objects_of
from ingest.ontology.phrases import THIS_ACT
from ingest.ontology.subjects import addressees_before, subjects_after, subjects_before
from ingest.ontology.verbs import Verb, verbs_of
from ingest.ontology.words import Kind, Word, read_words
from kg.russian.clauses import ITEM_BREAK

# Begins the predicate of a statement that holds only on the provision's own conditions.
QUALIFIED = "в указанных случаях"

# A verb with its subjects and objects. A subject of None is the act itself.
Relation = tuple[Verb, Sequence[Argument | None], Sequence[Argument]]


@dataclass(frozen=True)
class Statement:
    subject: str
    predicate: str
    object: str


def statements_in(words: Sequence[Word], *, opens_list: bool = False) -> Iterator[Statement]:
    """Of a lead-in joined to its item, only what the item takes part in."""
    if not any(word.kind in PREDICATES for word in words):
        return
    chunks = main_clause(words)
    item = max((n for n, chunk in enumerate(chunks) if chunk.text == ITEM_BREAK), default=-1)
    if item < 0 and any(word.text == ITEM_BREAK for word in words):
        return
    conditional = has_condition(words)
    for verb, subjects, objects in _relations(chunks, item):
        for subject, target in product(subjects, objects):
            if not is_borne_out(chunks, verb, subject, target):
                continue
            qualified = (
                conditional
                or _has_alternative(chunks, verb)
                or verb.main.lemma in lexicon.SANCTIONS
                or (subject is not None and subject.narrowed)
                or (target.narrowed and target.place < verb.start)
                or (_denies(verb) and (opens_list or _goes_on(chunks, target)))
            )
            if max(subject.place if subject else 0, target.place) > item:
                yield from _statement(subject, verb, target, qualified)


def has_condition(words: Sequence[Word]) -> bool:
    text = f" {' '.join(word.text for word in words)} "
    return any(f" {condition} " in text for condition in lexicon.CONDITIONS)


def _relations(chunks: Sequence[Chunk], item: int) -> Iterator[Relation]:
    verbs = list(verbs_of(chunks))
    subjects: list[Argument] = []
    for number, verb in enumerate(verbs):
        begin = verbs[number - 1].end if number else 0
        if _is_doubtful(chunks, verb, begin):
            subjects = []
            continue
        if not number:
            subjects = subjects_before(chunks, verb, begin)
        elif not verb.shares_modal:
            subjects = _next_subjects(chunks, verbs[number - 1], verb, subjects, item)
        # «заключать, изменять и расторгать договоры» share the last verb's object.
        last = number
        while last + 1 < len(verbs) and _adjoin(chunks, verbs[last], verbs[last + 1]):
            last += 1
        stop = verbs[last + 1].start if last + 1 < len(verbs) else len(chunks)
        if stop < len(chunks) and not _is_joined(chunks, stop):
            # The next verb has a subject of its own, which must not pass for this one's object.
            joints = [n for n in range(verbs[last].end, stop) if chunks[n].joins]
            stop = item if verb.start < item < stop else max(joints, default=stop)
        reach = replace(verb, end=verbs[last].end)
        if _is_impersonal(chunks, verb):
            if not number or verb.shares_modal:
                yield from _bans(chunks, reach, addressees_before(chunks, verbs[0]), subjects, stop)
        elif subjects:
            yield verb, subjects, objects_of(chunks, reach, stop, subjects)
        elif not number and verb.passive:
            # «Работникам предоставляется отпуск», «Сторонами являются работник и работодатель».
            inverted = subjects_after(chunks, verb, stop)
            if inverted and (chunks[0].bare or chunks[0].preposition):
                yield verb, inverted, objects_of(chunks, replace(verb, end=0), verb.start, inverted)


def _next_subjects(
    chunks: Sequence[Chunk], previous: Verb, verb: Verb, subjects: list[Argument], item: int
) -> list[Argument]:
    between = [c for c in chunks[previous.end : verb.start] if c.kind is not Kind.ADVERB]
    if previous.start < item < verb.start and not (between and between[-1].text == ITEM_BREAK):
        # An item with a subject of its own is a case or a condition, not a rule.
        return []
    if not between or not _is_joined(chunks, verb.start):
        turn = max(
            (n for n in range(previous.end, verb.start) if chunks[n].text in ("а", ";")), default=0
        )
        return subjects_before(chunks, verb, turn + 1) if turn else []
    has_clause = any(w.kind in PREDICATES for c in between for w in c.aside)
    same_number = None in (verb.number, previous.number) or verb.number == previous.number
    # «не A или B» may deny both.
    maybe_denied = previous.negated and not verb.negated and between[-1].text in ("или", "либо")
    return subjects if same_number and not has_clause and not maybe_denied else []


def _is_joined(chunks: Sequence[Chunk], place: int) -> bool:
    """Whether the verb at a place comes straight after a comma, a conjunction or a lead-in."""
    before = next((c for c in reversed(chunks[:place]) if c.kind is not Kind.ADVERB), None)
    return before is not None and (before.joins or before.text == ITEM_BREAK)


def _is_doubtful(chunks: Sequence[Chunk], verb: Verb, begin: int) -> bool:
    """Rules are in the present tense, and a «не» that is not understood may deny the verb."""
    if verb.finite.kind is Kind.FINITE and (verb.finite.has("past") or verb.finite.has("futr")):
        return True
    own = sum(word.kind is Kind.NEGATION for word in verb.words)
    negations = sum(
        chunk.kind is Kind.NEGATION and following.text not in lexicon.BOUNDS
        for chunk, following in zip(chunks[begin : verb.end], chunks[begin + 1 :], strict=False)
    )
    return negations > own


def _adjoin(chunks: Sequence[Chunk], first: Verb, second: Verb) -> bool:
    between = chunks[first.end : second.start]
    alike = first.passive == second.passive and first.main.has("tran") == second.main.has("tran")
    return alike and all(chunk.joins for chunk in between)


def _is_impersonal(chunks: Sequence[Chunk], verb: Verb) -> bool:
    lemma = verb.finite.lemma
    # «К работе допускаются лица», «споры разрешаются судом» are plain passives.
    if lemma == "допускаться" and any(chunk.preposition in ("к", "до") for chunk in chunks[:1]):
        return False
    if lemma == "разрешаться" and verb.main is verb.finite:
        return False
    return lemma in lexicon.IMPERSONAL


def _bans(
    chunks: Sequence[Chunk], verb: Verb, parties: list[Argument], deeds: list[Argument], stop: int
) -> Iterator[Relation]:
    has_infinitive = verb.main is not verb.finite
    if not parties and has_infinitive:
        yield verb, [None], objects_of(chunks, verb, stop, [])
    elif not parties:
        deeds = deeds or subjects_after(chunks, verb, stop)
        yield verb, [None], [deed for deed in deeds if not deed.phrase.acts]
    elif has_infinitive and verb.words[0].text == "запрещается":
        reworded = replace(verb, words=(*read_words("не вправе"), *verb.words[1:]))
        yield reworded, parties, objects_of(chunks, verb, stop, parties)


def _has_alternative(chunks: Sequence[Chunk], verb: Verb) -> bool:
    """Of «обязан вернуть лодку или ее стоимость» neither half is a duty by itself."""
    if verb.negated or verb.finite.lemma in ("вправе", "мочь", "иметь"):
        return False
    return any(chunk.text in ("или", "либо") for chunk in chunks[max(verb.start - 1, 0) :])


def _denies(verb: Verb) -> bool:
    return verb.negated or verb.finite.lemma in lexicon.IMPERSONAL


def _goes_on(chunks: Sequence[Chunk], target: Argument) -> bool:
    """Under a denial, any word left out makes the ban look wider than it is."""
    return target.narrowed or any(
        c.aside or (c.preposition and not c.idiom) for c in chunks if c is not chunks[target.place]
    )


def _statement(
    subject: Argument | None, verb: Verb, target: Argument, qualified: bool
) -> Iterator[Statement]:
    if subject is None:
        name = THIS_ACT
        said = " ".join(
            lexicon.IMPERSONAL[word.lemma] if word is verb.finite else word.text
            for word in verb.words
        )
    else:
        name = subject.phrase.name
        said = verb.printed(*subject.phrase.head.form)
    if name and target.phrase.name not in ("", name):
        parts = (QUALIFIED * qualified, said, verb.idiom, target.link)
        yield Statement(name, " ".join(filter(None, parts)), target.phrase.name)
