"""Model calls as data. A track yields the calls that it waits for, so that many go as one batch."""

import re
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from kg.errors import PravographError
from steering.engines.engine import Batch, Engine, EngineError, RefusedError, Reply, Sampling
from steering.executor.faults import STEP_ERRORS
from steering.runs.records.events import ModelCalled, ModelReplied, OnEvent, Purpose, ReasoningDelta

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    purpose: Purpose
    step: str
    engine: Engine
    prompt: str
    sampling: Sampling
    # The reply is cut to this many words.
    words: int | None = None
    # A fork's: the reply is one of these.
    labels: tuple[str, ...] = ()
    # Told a JSON reply's text so far, whenever an object in it may have been closed.
    on_draft: Callable[[str], None] | None = None

    @property
    def batch_key(self) -> tuple[object, ...]:
        return self.purpose, self.engine, self.sampling.stop, self.labels


Result = Reply | EngineError
Work = Generator[list[Call], list[Result], T]


def reply_to(call: Call) -> Work[Reply]:
    [result] = yield [call]
    if isinstance(result, EngineError):
        raise result
    return result


def together(tracks: Sequence[Work[T]]) -> Work[list[T | PravographError]]:
    """Advance the tracks in step. One that fails ends with its error, and the others go on."""
    ended: dict[int, T | PravographError] = {}
    waiting: dict[int, list[Call]] = {}

    def advance(place: int, results: list[Result] | None) -> None:
        try:
            waiting[place] = tracks[place].send(results) if results else next(tracks[place])
        except StopIteration as stop:
            ended[place] = stop.value
        except STEP_ERRORS as error:
            ended[place] = error

    for place in range(len(tracks)):
        advance(place, None)
    while waiting:
        asked = dict(waiting)
        waiting.clear()
        results = iter((yield [call for calls in asked.values() for call in calls]))
        for place, calls in asked.items():
            advance(place, [next(results) for _ in calls])
    return [ended[place] for place in range(len(tracks))]


class Dispatcher:
    def __init__(self, emit: OnEvent, batched: bool) -> None:
        self._emit = emit
        self._batched = batched

    def finish(self, work: Work[T]) -> T:
        try:
            calls = next(work)
            while True:
                calls = work.send(self._results(calls))
        except StopIteration as stop:
            ending: T = stop.value
            return ending

    def _results(self, calls: list[Call]) -> list[Result]:
        batches: dict[object, list[int]] = {}
        for place, call in enumerate(calls):
            batches.setdefault(call.batch_key if self._batched else place, []).append(place)
        results: dict[int, Result] = {}
        # Forks first, while the prompts that they extend are still in the server's cache.
        for places in sorted(batches.values(), key=lambda places: not calls[places[0]].labels):
            results.update(zip(places, self._send([calls[p] for p in places]), strict=True))
        return [results[place] for place in range(len(calls))]

    def _send(self, calls: list[Call]) -> list[Result]:
        purpose, steps = calls[0].purpose, tuple(call.step for call in calls)
        prompts = tuple(call.prompt for call in calls)
        model = calls[0].engine.model.name
        self._emit(ModelCalled(purpose=purpose, model=model, steps=steps, prompts=prompts))
        started = time.perf_counter()
        try:
            batch = self._ask(calls, prompts)
        except EngineError as error:
            if isinstance(error, RefusedError) and len(calls) > 1:
                return [result for call in calls for result in self._send([call])]
            return [error] * len(calls)
        self._emit(
            ModelReplied(
                purpose=purpose,
                steps=steps,
                replies=tuple(batch.replies),
                usage=batch.usage,
                seconds=time.perf_counter() - started,
            )
        )
        return [_trimmed(r, call.words) for call, r in zip(calls, batch.replies, strict=True)]

    def _ask(self, calls: list[Call], prompts: Sequence[str]) -> Batch:
        first = calls[0]
        if first.labels:
            return first.engine.choose(prompts, first.labels)
        texts = [""] * len(calls)

        def stream(place: int, text: str) -> None:
            call, shown = calls[place], len(texts[place])
            texts[place] += text
            if call.on_draft and "}" in text:
                call.on_draft(texts[place])
            if call.purpose != "step":
                return
            if fresh := _first_words(texts[place], call.words)[shown:]:
                self._emit(ReasoningDelta(step=call.step, text=fresh))

        # A request has one limit. A prompt with a smaller budget is trimmed afterwards.
        sampling = replace(first.sampling, max_tokens=max(c.sampling.max_tokens for c in calls))
        return first.engine.complete(prompts, sampling, stream)


def _first_words(text: str, count: int | None) -> str:
    ends = [word.end() for word in re.finditer(r"\S+", text)]
    return text[: ends[count - 1]] if count and len(ends) > count else text


def _trimmed(reply: Reply, words: int | None) -> Reply:
    # The token limit may fall inside a word, and «24» must not go on as «2».
    whole = re.sub(r"\s+\w+\Z", "", reply.text) if words and reply.cut_off else reply.text
    text = _first_words(whole, words)
    return reply if text == reply.text else Reply(text=text, cut_off=True)
