"""`bench messages`: each question of a client's message, against the same question asked alone."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from pydantic import BaseModel, ConfigDict, Field

from evaluation.estimates import mean
from evaluation.journal import Journal
from evaluation.questions import Gold
from evaluation.reports.model import Cell, Column, Report, Table
from kg.progress import Progress
from kg.store.library import StoredShelf
from steering.runs.records.answer import Answer

_COLUMNS = (
    Column("count", "вопросов", 0),
    Column("split", "выделен"),
    Column("in_message", "верно в сообщении", plotted=True),
    Column("alone", "верно отдельно", plotted=True),
    Column("wrongly_direct", "неверный прямой ответ"),
)
_NOTE = (
    "Верно: первое утверждение ссылается на статью из gold, а без gold ответа нет. Если сообщение "
    "разделено не на столько вопросов, сколько в нём есть, неверны все."
)


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True)

    # Worded so that it can be understood without the message.
    alone: str = Field(min_length=1)
    gold: tuple[Gold, ...] = ()


class ClientMessage(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    message: str = Field(min_length=1)
    questions: tuple[Asked, ...] = Field(min_length=2)


class Outcome(BaseModel):
    question: str
    split: bool
    found: str
    in_message: bool
    alone: bool
    wrongly_direct: bool


class Outcomes(BaseModel):
    each: list[Outcome]


def measure_messages(
    sets: Mapping[str, Sequence[ClientMessage]],
    ask: Callable[[str], Answer],
    shelf: StoredShelf,
    journal: Journal[Outcomes],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    def is_right(answer: Answer, asked: Asked) -> bool:
        lead = [label for claim in answer.claims[:1] for label in claim.sources]
        keys = (e.source.key for e in answer.sources if e.source and e.label in lead)
        cited = map(Gold.of, shelf.provisions(keys).values())
        return any(gold in asked.gold for gold in cited) if asked.gold else bool(answer.abstention)

    def outcomes(row: ClientMessage) -> Outcomes:
        whole, each = ask(row.message), []
        is_split = len(whole.parts) == len(row.questions)
        for place, asked in enumerate(row.questions):
            own = whole.narrowed_to(whole.parts[place]) if is_split else whole
            each.append(
                Outcome(
                    question=own.question.text,
                    split=is_split,
                    found="; ".join(own.claims[0].citations) if own.claims else "",
                    in_message=is_split and is_right(own, asked),
                    alone=is_right(ask(asked.alone), asked),
                    wrongly_direct=own.direct and not is_right(own, asked),
                )
            )
        return Outcomes(each=each)

    by_set: dict[str, list[Outcome]] = {}
    for name, rows in sets.items():
        for done, row in enumerate(rows):
            progress(f"Сообщения {name}", done, len(rows))
            by_set.setdefault(name, []).extend(journal.result(row, partial(outcomes, row)).each)
    table = Table("messages", "Вопросы", _COLUMNS, {n: _figures(own) for n, own in by_set.items()})
    details = [{"set": name, **o.model_dump()} for name, own in by_set.items() for o in own]
    return Report("messages", "Сообщения клиентов", [table], facts, (_NOTE,), details)


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Cell]:
    shares = {c.key: mean(getattr(each, c.key) for each in outcomes) for c in _COLUMNS[1:]}
    return {"count": len(outcomes), **shares}
