"""The agent mode: the model picks a retriever and a query, round by round, until it has enough."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from llama_index.core.llms import LLM
from pydantic import BaseModel, ConfigDict, Field, create_model

from kg.store.library import StoredShelf
from retrieval.context import Passage
from retrieval.modes.base import ProvisionRetriever, Retrieved
from retrieval.modes.cypher import UnusableQueryError
from retrieval.modes.structured import ask_for
from retrieval.options import Mode

FINISH = "finish"
_SEEN_HITS = 3
_SEEN_CHARS = 300
# The constant of reciprocal rank fusion. It is small, so that each search's first hit stands out.
_FUSION = 2

_PURPOSES = {
    Mode.FULL: "по словам и смыслу; подходит почти всегда",
    Mode.CHUNKS: "только по смыслу",
    Mode.TRIPLETS: "по понятиям: кто что обязан или вправе делать",
    Mode.WALK: "с переходом по ссылкам найденных норм",
    Mode.PAGERANK: "нормы, теснее всего связанные с найденными",
    Mode.CYPHER: "по структуре: определения, ссылки на статью",
}
_PROMPT = """\
Ты ищешь нормы закона для ответа на вопрос. Выбери способ поиска (tool) и напиши запрос (query) \
словами закона. Не повторяй сделанный поиск.
{tools}

Вопрос: {question}
{history}"""


class _Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    tool: str
    query: str = Field(max_length=200)


@dataclass(frozen=True)
class _Round:
    mode: Mode
    query: str
    found: Retrieved

    @property
    def step(self) -> str:
        cited = "; ".join(hit.provision.citation for hit in self.found.hits[:_SEEN_HITS])
        return f"{self.mode}: «{self.query}» → {cited or 'ничего'}"

    @property
    def seen(self) -> str:
        passages = (Passage(hit.provision).shown for hit in self.found.hits[:_SEEN_HITS])
        return "\n".join([f"Поиск {self.step}", *(text[:_SEEN_CHARS] for text in passages)])


class AgentRetriever(ProvisionRetriever):
    def __init__(
        self,
        shelf: StoredShelf,
        k: int,
        llm: LLM,
        retrievers: Mapping[Mode, ProvisionRetriever],
        rounds: int,
    ) -> None:
        super().__init__(shelf, k)
        self._llm = llm
        self._retrievers = retrievers
        self._rounds = rounds

    def find(self, query: str) -> Retrieved:
        rounds: list[_Round] = []
        steps: list[str] = []
        offered = [mode for mode in _PURPOSES if mode in self._retrievers]
        for _ in range(self._rounds):
            choice = self._choose(query, offered, rounds)
            if choice is None or choice.tool == FINISH:
                break
            mode, asked = Mode(choice.tool), " ".join(choice.query.split()) or query
            if any((done.mode, done.query) == (mode, asked) for done in rounds):
                break
            try:
                rounds.append(_Round(mode, asked, self._retrievers[mode].find(asked)))
                steps += [rounds[-1].step, *rounds[-1].found.steps]
            except UnusableQueryError as failure:
                offered.remove(mode)
                steps.append(f"{mode}: «{asked}» → {failure}")
        if not rounds:
            raise UnusableQueryError("Модель не провела ни одного поиска: выберите режим full.")
        triplets = dict.fromkeys(each for done in rounds for each in done.found.triplets)
        return Retrieved(self.hits_of(_fused(rounds)), list(triplets), tuple(steps))

    def _choose(
        self, question: str, offered: Sequence[Mode], rounds: Sequence[_Round]
    ) -> _Choice | None:
        tools = {mode.value: _PURPOSES[mode] for mode in offered}
        if rounds:
            tools[FINISH] = "найденного достаточно; query оставь пустым"
        prompt = _PROMPT.format(
            tools="\n".join(f"- {name}: {purpose}" for name, purpose in tools.items()),
            question=question,
            history="\n\n".join(done.seen for done in rounds),
        )
        offered_names: Any = Literal[tuple(tools)]
        shape = create_model("Choice", __base__=_Choice, tool=(offered_names, ...))
        return ask_for(shape, self._llm, prompt)


def _fused(rounds: Sequence[_Round]) -> Mapping[str, float]:
    """By rank, since the modes score on different scales."""
    scores: defaultdict[str, float] = defaultdict(float)
    for done in rounds:
        for rank, hit in enumerate(done.found.hits):
            scores[hit.provision.key] += 1 / (_FUSION + rank)
    return scores
