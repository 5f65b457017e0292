"""Benchmark questions written by the chat model from the user's own acts."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import zip_longest
from pathlib import Path

from llama_index.core.llms import LLM
from pydantic import BaseModel, ConfigDict, Field

from evaluation.journal import Journal
from evaluation.questions import Gold, GoldQuestion
from ingest.ontology.reading import in_force
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.progress import Progress, silent
from kg.russian.morphology import lemmas, words
from retrieval.context import Passage
from retrieval.modes.structured import ask_for

# A model that writes nothing usable must not be asked about a whole code.
TRIES_PER_QUESTION = 3
_PASSAGE_CHARS = range(80, 1200)
# «Что сказано в этой статье?» means nothing to one who does not see the passage.
_POINTS_AT_PASSAGE = re.compile(
    r"\b(?:эт|данн|настоящ|указанн|приведенн)\w+ (?:текст|отрыв|фрагмент|стать|пункт|част|норм|"
    r"положени|определени)|\b(?:в|согласно) (?:тексте?у?|отрывк\w)\W*$"
)
_PROMPT = """\
Напиши по-русски один вопрос (question), который задал бы человек и на который отвечает эта норма, \
и краткий ответ (answer) её словами. Вопрос должен быть понятен без нормы: не ссылайся на неё \
и не называй номер статьи.

Акт: {act}
Норма: {passage}"""


class Flaw(StrEnum):
    CUT_OFF = "ответ модели оборван"
    NOT_RUSSIAN = "не по-русски"
    NOT_ASKED = "не вопрос"
    COPIED = "повторяет норму или задание"
    UNRELATED = "не о норме"
    NEEDS_PASSAGE = "непонятен без нормы"
    REPEATED = "уже был"


class _Pair(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str = Field(min_length=10, max_length=200)
    answer: str = Field(max_length=300)


class Written(BaseModel):
    """What the model wrote for one provision; nothing if it was cut off."""

    question: str = ""
    answer: str = ""


@dataclass
class Generated:
    questions: list[GoldQuestion] = field(default_factory=list)
    rejected: Counter[Flaw] = field(default_factory=Counter)


def generate(
    shelf: Shelf,
    llm: LLM,
    count: int,
    seed: int,
    journal: Journal[Written],
    progress: Progress = silent,
) -> Generated:
    generated = Generated()
    seen: set[tuple[str, ...]] = set()
    for provision in list(_drawn(shelf, seed))[: count * TRIES_PER_QUESTION]:
        progress("Вопросы", len(generated.questions), count)
        passage = Passage(provision).text
        prompt = _PROMPT.format(act=provision.edition.act.title, passage=passage)
        written = journal.result(prompt, partial(_write, llm, prompt))
        key = tuple(lemmas(written.question))
        if flaw := _flaw(written.question, passage) or (Flaw.REPEATED if key in seen else None):
            generated.rejected[flaw] += 1
            continue
        seen.add(key)
        generated.questions.append(
            GoldQuestion(
                id=provision.id,
                question=written.question,
                gold=(Gold.of(provision),),
                evidence=provision.text,
                # A reference answer that the law does not bear out would reward wrong answers.
                answer=written.answer if _is_taken_from(written.answer, passage) else passage,
            )
        )
        if len(generated.questions) == count:
            break
    return generated


def save(questions: Sequence[GoldQuestion], path: Path) -> None:
    try:
        path.write_text("".join(f"{q.model_dump_json()}\n" for q in questions), encoding="utf-8")
    except OSError as error:
        raise BadInputError(f"{path}: файл не записан ({error.strerror}).") from error


def _drawn(shelf: Shelf, seed: int) -> Iterator[Provision]:
    """The acts take turns, so that a long code does not crowd out a short law."""
    by_act: list[Sequence[Provision]] = []
    for edition in shelf.editions:
        fit = [p for p in in_force(shelf.articles(edition)) if _is_fit(p)]
        by_act.append(random.Random(seed).sample(fit, len(fit)))
    return (provision for turn in zip_longest(*by_act) for provision in turn if provision)


def _is_fit(provision: Provision) -> bool:
    # Gold is an article's number, which a preamble lacks.
    return bool(provision.article.number) and len(Passage(provision).text) in _PASSAGE_CHARS


def _write(llm: LLM, prompt: str) -> Written:
    pair = ask_for(_Pair, llm, prompt)
    if pair is None:
        return Written()
    return Written(question=" ".join(pair.question.split()), answer=" ".join(pair.answer.split()))


def _flaw(question: str, passage: str) -> Flaw | None:
    if not question:
        return Flaw.CUT_OFF
    if len(re.findall("[а-яё]", question.lower())) < len(question) / 2:
        return Flaw.NOT_RUSSIAN
    if not question.endswith("?"):
        return Flaw.NOT_ASKED
    spelt = " ".join(words(question))
    if spelt in " ".join(words(_PROMPT + passage)):
        return Flaw.COPIED
    if _POINTS_AT_PASSAGE.search(spelt):
        return Flaw.NEEDS_PASSAGE
    shared = set(lemmas(question)) & set(lemmas(passage))
    return None if any(len(lemma) > 3 for lemma in shared) else Flaw.UNRELATED


def _is_taken_from(answer: str, passage: str) -> bool:
    return bool(lemmas(answer)) and set(lemmas(answer)) <= set(lemmas(passage))
