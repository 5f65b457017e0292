"""The two ways in which `bench answers` gets an answer: as the product does, and as the paper."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.answers import Answered, Score, Scorer, article_name
from evaluation.questions import GoldQuestion
from kg.store.library import StoredShelf
from retrieval.options import Mode
from retrieval.searcher import Searcher
from steering.claims.gate import admit
from steering.consultation.consultant import Consultant
from steering.engines.llama_index import EngineLLM
from steering.runs.records import answer as consultation
from steering.runs.records.claims import Claim, Draft
from steering.runs.records.events import ForkPaused, ModelReplied

_OWNER = "bench"
_MOST_PAUSES = 8
_FREE_TOKENS = 128
_FREE_SYSTEM = (
    "Ты помощник по праву Российской Федерации. Отвечай по-русски, точно и ясно, одним-двумя "
    "предложениями. Если дан контекст и он относится к вопросу, опирайся на него."
)


@dataclass(frozen=True)
class Free:
    """The context and the question in one prompt, and the reply as it comes."""

    searcher: Searcher
    llm: EngineLLM
    shelf: StoredShelf
    scorer: Scorer

    def answered(self, question: GoldQuestion, mode: Mode) -> Answered:
        began = time.perf_counter()
        context = self.searcher.search(question.question, self.shelf, mode).context.text
        prompt = f"Контекст:\n{context}\n\n" * bool(context) + f"Вопрос: {question.question}"
        text = self.llm.complete(prompt, system=_FREE_SYSTEM, max_tokens=_FREE_TOKENS).text.strip()
        seconds = time.perf_counter() - began
        draft = self.scorer.score(question, text, self.scorer.named_in(text))
        return Answered(question=question.id, draft=draft, seconds=seconds)


@dataclass(frozen=True)
class Checked:
    consultant: Consultant
    scorer: Scorer

    def __post_init__(self) -> None:
        """The modes are compared by their contexts, so the model must see each one whole."""
        self.consultant.reads_one_by_one = False

    def answered(self, question: GoldQuestion, mode: Mode) -> Answered:
        replies: list[ModelReplied] = []

        def keep_answer(event: object) -> None:
            if isinstance(event, ModelReplied) and event.purpose == "answer":
                replies.append(event)

        began = time.perf_counter()
        asked = consultation.Question(text=question.question, mode=mode)
        answer = first = self.consultant.ask(asked, _OWNER, on_event=keep_answer)
        for _ in range(_MOST_PAUSES):
            if option := _likeliest_option(answer):
                answer = self.consultant.resume(answer.run_id, _OWNER, option, on_event=keep_answer)
        seconds = time.perf_counter() - began
        claims = _models_own(answer, replies)
        return Answered(
            question=question.id,
            draft=self._score(question, claims, answer),
            verified=self._score(question, [c for c in claims if c.verified], answer),
            abstained=answer.status is consultation.Status.ABSTAINED,
            asked=first.status is consultation.Status.NEEDS_INPUT,
            refused=answer.failure is not None,
            seconds=seconds,
        )

    def _score(
        self, question: GoldQuestion, claims: Sequence[Claim], answer: consultation.Answer
    ) -> Score:
        labels = {label for claim in claims for label in claim.sources}
        sources = (entry.source for entry in answer.sources if entry.label in labels)
        cited = {article_name(source.act, source.article) for source in sources if source}
        for claim in claims:
            # With no ledger to cite, a model names articles in its text.
            cited.update(() if claim.sources else self.scorer.named_in(claim.text))
        return self.scorer.score(question, " ".join(claim.text for claim in claims), cited)


def _likeliest_option(answer: consultation.Answer) -> str | None:
    forks = (event for event in answer.trace if isinstance(event, ForkPaused))
    offered = [option for fork in forks for option in fork.options if option.id in answer.options]
    return max(offered, key=lambda option: option.probability or 0).id if offered else None


def _models_own(answer: consultation.Answer, replies: Sequence[ModelReplied]) -> list[Claim]:
    """They come first in an answer; the program's own quotes follow them."""
    if not replies:
        return []
    reply = replies[-1].replies[0]
    draft = admit(reply.text, reply.cut_off)
    return list(answer.claims[: len(draft.claims)]) if isinstance(draft, Draft) else []
