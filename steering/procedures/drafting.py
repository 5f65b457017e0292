"""A candidate procedure from a written regulation.

The model only says which sentences are alternatives, and words their conditions. Each conclusion
is the regulation's own sentence, and whatever calls for judgement is left to the expert.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import razdel
from pydantic import BaseModel, Field, ValidationError

from kg.citations.finding import find_citations
from kg.errors import BadInputError
from kg.progress import Progress, silent
from kg.russian.morphology import lemmas
from kg.russian.words import read_words
from steering.procedures.model import FORMAT, ExpertQuestion, Knowledge, Procedure, Step

if TYPE_CHECKING:
    from steering.engines.llama_index import EngineLLM

MAX_CHARACTERS = 60_000
_BATCH = 8
_BRANCHES = 6
_HEADING_WORDS = 6

_EVALUATIVE = re.compile(
    r"\b(?:не)?(?:существенн|значительн|разумн|надлежащ|достаточн|уважительн|груб|добросовестн"
    r"|серь[её]зн|чрезмерн|соразмерн|систематическ|длительн|своевременн|кратчайш|крупн"
    r"|обоснованн|целесообразн|подозрительн|критическ|критичн)\w*(?:[ \t]+\w+)?"
    r"|\b(?:при|по\s+мере|в\s+случае)\s+необходимости|\bпо\s+(?:своему\s+)?усмотрению",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(r"\b(?:если|когда|при|иначе|случа(?:е|ях))\b", re.IGNORECASE)

_PROMPT = """\
Это абзац регламента, предложения пронумерованы.

{numbered}

Если дальнейшие действия здесь зависят от условия, сформулируй вопрос, который нужно решить \
(question), и перечисли ветви (branches): номер предложения и его условие словами регламента. \
Не придумывай ветвей. Если выбора нет, оставь branches пустым. В term выпиши оценочное понятие, \
которого регламент не определяет, или оставь поле пустым."""


class _Branch(BaseModel):
    sentence: int
    condition: str = Field(max_length=200)


class _Reading(BaseModel):
    question: str = Field(max_length=200)
    branches: list[_Branch] = Field(max_length=_BRANCHES)
    term: str = Field(max_length=60)


@dataclass(frozen=True)
class _Paragraph:
    id: str
    sentences: Sequence[str]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def draft(
    paragraphs: Sequence[str],
    procedure_id: str,
    title: str,
    llm: "EngineLLM",
    progress: Progress = silent,
    max_tokens: int = 400,
) -> Procedure:
    if sum(map(len, paragraphs)) > MAX_CHARACTERS:
        raise BadInputError(f"Регламент длиннее {MAX_CHARACTERS} знаков: разделите его на части.")
    units = list(_units(paragraphs))
    if not units:
        raise BadInputError("В регламенте нет ни одного предложения с правилом.")
    readings = _read([u for u in units if _CONDITIONAL.search(u.text)], llm, progress, max_tokens)
    stages, questions = [], []
    for unit in units:
        stage, asked = _stage(unit, readings.get(unit.id))
        stages.append(stage)
        questions += asked
    citations = (citation for unit in units for citation in find_citations(unit.text))
    return Procedure(
        format=FORMAT,
        id=procedure_id,
        title=title,
        written_by="model",
        acts=tuple(dict.fromkeys(c.act.name for c in citations if c.act and c.addresses)),
        expert_questions=tuple(questions),
        stages=tuple(stages),
    )


def _units(paragraphs: Sequence[str]) -> Iterator[_Paragraph]:
    """A list stays with the sentence that opens it. A heading states no rule, and is no step."""
    joined: list[str] = []
    for text in filter(None, map(str.strip, paragraphs)):
        if joined and joined[-1].endswith((":", ";", ",")):
            joined[-1] += f" {text}"
        else:
            joined.append(text)
    for number, text in enumerate(filter(_is_rule, joined), 1):
        body = re.sub(r"^(?:\d+(?:\.\d+)*[.)]|[-•*])\s+", "", text)
        yield _Paragraph(f"step-{number}", [found.text for found in razdel.sentenize(body)])


def _is_rule(text: str) -> bool:
    is_long = len(text.split()) > _HEADING_WORDS
    return is_long or text.endswith((".", ";", "!")) or bool(_CONDITIONAL.search(text))


def _read(
    units: Sequence[_Paragraph], llm: "EngineLLM", progress: Progress, max_tokens: int
) -> dict[str, _Reading]:
    """A reply that is cut off or malformed is left out, and the expert is asked instead."""
    readings = {}
    schema = _Reading.model_json_schema()
    for start in range(0, len(units), _BATCH):
        progress("Разбор регламента", start, len(units))
        batch = units[start : start + _BATCH]
        numbered = ("\n".join(f"{n}. {s}" for n, s in enumerate(u.sentences, 1)) for u in batch)
        prompts = [_PROMPT.format(numbered=text) for text in numbered]
        replies = llm.complete_batch(prompts, json_schema=schema, max_tokens=max_tokens)
        for unit, reply in zip(batch, replies, strict=True):
            with suppress(ValidationError):
                readings[unit.id] = _Reading.model_validate_json(reply.text)
    return readings


def _stage(unit: _Paragraph, reading: _Reading | None) -> tuple[Step, list[ExpertQuestion]]:
    questions = list(_evaluative(unit, _term_of(reading) if reading else ""))
    # With one alternative undefined, the others cannot be told from it either.
    undefined = any(_CONDITIONAL.search(question.source) for question in questions)
    choices = _choices(unit, reading) if reading and not undefined else []
    if not choices or not reading or not reading.question.strip():
        if _CONDITIONAL.search(unit.text) and not undefined:
            asked = f"В шаге {unit.id} есть условие, но ветви не выделены. Нужна ли развилка?"
            questions.append(ExpertQuestion(question=asked, source=unit.text))
        return _rule(unit.id, unit.text), questions
    used = [choice.conclusion for choice in choices]
    rest = [sentence for sentence in unit.sentences if sentence not in used]
    asked = f"В шаге {unit.id} это условие не стало ветвью. Нужна ли она?"
    questions += [ExpertQuestion(question=asked, source=s) for s in rest if _CONDITIONAL.search(s)]
    fork = Step(
        id=unit.id,
        directive="Проверю, какое из условий регламента выполняется. Известно, что",
        knowledge=_knowledge(unit.text),
        conclusion=" ".join(rest),
        question=reading.question,
        source=" ".join(sentence for sentence in unit.sentences if sentence in used),
        choices=tuple(choices),
    )
    return fork, questions


def _term_of(reading: _Reading) -> str:
    """A small model names any phrase. Only a quality that a condition turns on needs judgement."""
    term = reading.term.strip()
    is_quality = any(word.tags & {"ADJF", "ADVB", "PRTF"} for word in read_words(term))
    decides = any(term.lower() in branch.condition.lower() for branch in reading.branches)
    return term if is_quality and decides else ""


def _evaluative(unit: _Paragraph, named: str) -> Iterator[ExpertQuestion]:
    for sentence in unit.sentences:
        terms = [found[0] for found in _EVALUATIVE.finditer(sentence)]
        if not terms and named and named.lower() in sentence.lower():
            terms = [named]
        for term in terms:
            asked = f"По каким признакам определять «{term}» в шаге {unit.id}?"
            yield ExpertQuestion(question=asked, term=term, source=sentence)


def _choices(unit: _Paragraph, reading: _Reading) -> list[Step]:
    """Nothing, unless every branch stands in the sentence that it names."""
    branches = reading.branches
    if len({tuple(lemmas(branch.condition)) for branch in branches}) < len(branches):
        return []
    choices = []
    for number, branch in enumerate(branches, 1):
        if not 1 <= branch.sentence <= len(unit.sentences):
            return []
        sentence = unit.sentences[branch.sentence - 1]
        if not _is_worded_from(branch.condition, sentence):
            return []
        choices.append(_rule(f"{unit.id}.{number}", sentence, branch.condition))
    if len(choices) == 1:
        otherwise = "Условие не выполняется, и это правило регламента не применяется."
        choices.append(
            Step(id=f"{unit.id}.2", condition="Это условие не выполняется", conclusion=otherwise)
        )
    return choices


def _is_worded_from(condition: str, sentence: str) -> bool:
    """An unbroken run of the sentence's words, not cut off from a «не» before it."""
    wanted, words = lemmas(condition), lemmas(sentence)
    return len(wanted) > 1 and any(
        words[start : start + len(wanted)] == wanted and words[start - 1 : start] != ["не"]
        for start in range(len(words))
    )


def _rule(step_id: str, text: str, condition: str = "") -> Step:
    cite = _knowledge(text).cite
    return Step(id=step_id, condition=condition, knowledge=Knowledge(cite=cite), conclusion=text)


def _knowledge(text: str) -> Knowledge:
    """A citation that names no act is of the regulation itself."""
    cited = (c.text for c in find_citations(text) if c.act and c.addresses)
    return Knowledge(text=text, cite=tuple(cited))
