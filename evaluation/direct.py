"""How often a question gets a direct answer, how often that answer is right, and how soon."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from evaluation.dialogues import Dialogue, Turn
from evaluation.estimates import mean, percentile
from evaluation.journal import Journal
from evaluation.questions import Gold
from evaluation.reports.model import Cell, Column, Report, Table
from kg.progress import Progress
from kg.russian.spelling import fold
from kg.store.library import StoredShelf
from retrieval.searcher import Searcher
from steering.claims.gist import NO, YES
from steering.consultation.consultant import Consultant
from steering.consultation.updates import ProvisionsFound
from steering.engines.engine import Engine, Message, Sampling
from steering.engines.thinking import answering, inert
from steering.runs.records.answer import Answer, Question
from steering.runs.records.claims import ClaimType
from steering.runs.store import new_id

_OWNER = "bench"
_FREE_TOKENS = 256
_COLUMNS = (
    Column("count", "вопросов", 0),
    Column("direct", "прямой ответ", plotted=True),
    Column("precision", "из них статья верна", plotted=True),
    Column("evidence", "из них слова верны"),
    Column("first", "статья верна, все ответы"),
    Column("worded", "из прямых: короткий ответ"),
    Column("yes_or_no", "да или нет верно"),
    Column("shown_seconds", "нормы, p50, с", 2),
    Column("seconds", "ответ, p50, с", 1),
)
_SPEED_COLUMNS = (
    Column("count", "вопросов", 0),
    Column("seconds", "прямой ответ, с", 1),
    Column("free_seconds", "свободный ответ, с", 1),
    Column("share", "доля", 2),
)
_NOTES = (
    "Статья верна: первое утверждение ссылается на статью из gold. Прямой ответ на вопрос без gold "
    "неверен. Слова верны: в тексте, на который оно ссылается, есть evidence.",
    "Короткий ответ: первое утверждение — не просто цитата. Да или нет: среди ответов, которые так "
    "начинаются, при answer «Да» или «Нет».",
    "Свободный ответ: тот же сервер без рассуждения и проверки, по всему контексту поиска, "
    f"до {_FREE_TOKENS} токенов.",
)


class Asked(BaseModel):
    """None where the row has nothing to compare with."""

    question: str
    # `follow_up` and `change` are the later turns of a dialogue.
    kind: str
    first_claim: str
    citation: str
    direct: bool
    right: bool
    evidence: bool | None
    worded: bool
    yes_or_no: bool | None
    shown_seconds: float
    seconds: float
    free_seconds: float | None = None


class Talk(BaseModel):
    turns: list[Asked]


@dataclass
class Interview:
    consultant: Consultant
    searcher: Searcher
    shelf: StoredShelf
    engine: Engine | None
    # So many more direct answers are also timed against a free one.
    races: int = 0

    def talk(self, dialogue: Dialogue) -> Talk:
        conversation = new_id()
        turns = enumerate(dialogue.turns)
        return Talk(turns=[self._asked(turn, conversation, place > 0) for place, turn in turns])

    def _asked(self, turn: Turn, conversation: str, is_later: bool) -> Asked:
        began, shown = time.perf_counter(), []

        def watch(update: object) -> None:
            if isinstance(update, ProvisionsFound):
                shown.append(time.perf_counter() - began)

        answer = self.consultant.ask(Question(text=turn.question), _OWNER, conversation, watch)
        seconds = time.perf_counter() - began
        first = next(iter(answer.claims), None)
        cited = [e for e in answer.sources if first and e.label in first.sources and e.source]
        articles = [Gold(act=s.act, article=s.article) for e in cited[:1] if (s := e.source)]
        said = first.propositions[0].text if first and first.propositions else ""
        is_polar = said in (YES, NO) and turn.answer in (YES, NO)
        text = fold(" ".join(entry.text for entry in cited))
        return Asked(
            question=turn.question,
            kind=("follow_up" if turn.follows else "change") if is_later else "question",
            first_claim=first.text if first else "",
            citation="; ".join(first.citations) if first else "",
            direct=answer.direct,
            right=any(article in turn.gold for article in articles),
            evidence=fold(turn.evidence) in text if turn.evidence else None,
            worded=first is not None and first.type is ClaimType.ASSERTION,
            yes_or_no=said == turn.answer if is_polar else None,
            shown_seconds=shown[0] if shown else seconds,
            seconds=seconds,
            free_seconds=self._raced(answer),
        )

    def _raced(self, answer: Answer) -> float | None:
        if not (self.engine and self.races and answer.direct):
            return None
        self.races -= 1
        began, question = time.perf_counter(), answer.question.text
        context = self.searcher.search(question, self.shelf).context.text
        request = inert(f"{context}\n\nОтветь на вопрос по этим нормам: {question}")
        prompt = answering(
            self.engine.render([Message("user", request)]), self.engine.model.reasons
        )
        self.engine.complete([prompt], Sampling(_FREE_TOKENS, greedy=True))
        return time.perf_counter() - began


def measure_direct(
    sets: Mapping[str, Sequence[Dialogue]],
    interview: Interview,
    journal: Journal[Talk],
    facts: Mapping[str, str],
    progress: Progress,
) -> Report:
    groups: dict[str, list[Asked]] = {}
    for name, dialogues in sets.items():
        for done, dialogue in enumerate(dialogues):
            progress(f"Ответы на вопросы {name}", done, len(dialogues))
            for asked in journal.result(dialogue, partial(interview.talk, dialogue)).turns:
                key = name if asked.kind == "question" else f"{name}:{asked.kind}"
                groups.setdefault(key, []).append(asked)
    everything = [asked for group in groups.values() for asked in group]
    rows = {name: _figures(group) for name, group in {**groups, "all": everything}.items()}
    tables = [Table("direct", "Прямые ответы", _COLUMNS, rows), *_speed(everything)]
    details = [{"set": name, **a.model_dump()} for name, group in groups.items() for a in group]
    return Report("direct", "Прямые ответы", tables, facts, _NOTES, details)


def _figures(rows: Sequence[Asked]) -> dict[str, Cell]:
    direct = [row for row in rows if row.direct]
    return {
        "count": len(rows),
        "direct": mean(row.direct for row in rows),
        "precision": mean(row.right for row in direct),
        "evidence": mean(row.evidence for row in direct),
        "first": mean(row.right for row in rows),
        "worded": mean(row.worded for row in direct),
        "yes_or_no": mean(row.yes_or_no for row in direct),
        "shown_seconds": percentile((row.shown_seconds for row in rows), 50),
        "seconds": percentile((row.seconds for row in rows), 50),
    }


def _speed(rows: Sequence[Asked]) -> Iterator[Table]:
    if raced := [(row.seconds, row.free_seconds) for row in rows if row.free_seconds]:
        own, free = (sum(column) / len(raced) for column in zip(*raced, strict=True))
        row = {"count": len(raced), "seconds": own, "free_seconds": free, "share": own / free}
        yield Table("speed", "Время против свободного ответа", _SPEED_COLUMNS, {"среднее": row})
