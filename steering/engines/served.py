"""What the adapters of real servers share."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

from steering.engines.engine import Engine, EngineError, Interrupt, Reply, Sampling
from steering.engines.options import EngineOptions
from steering.engines.transport import Transport


class ServedEngine(Engine):
    def __init__(self, transport: Transport, name: str | None, options: EngineOptions) -> None:
        self._transport = transport
        self._name = name
        self._options = options
        self._label_tokens: dict[tuple[str, str], list[int]] = {}

    @abstractmethod
    def _tokens(self, text: str) -> list[int]:
        """Without a beginning-of-text token."""

    def count(self, prompt: str) -> int:
        return len(self._tokens(prompt))

    def for_run(self, interrupt: Interrupt) -> Self:
        engine = copy.copy(self)
        engine._transport = self._transport.for_run(interrupt)
        engine.router = self.router and self.router.for_run(interrupt)
        # The server may have been restarted with another model, and the audit log names it.
        vars(engine).pop("model", None)
        return engine

    def _label_token(self, label: str) -> int:
        key = (self.model.name, label)
        if key not in self._label_tokens:
            self._label_tokens[key] = self._tokens(label)
        if len(self._label_tokens[key]) != 1:
            raise EngineError(f"Модель пишет «{label}» не одним токеном: выберите другую модель.")
        return self._label_tokens[key][0]

    def _temperature(self, sampling: Sampling) -> float:
        return 0 if sampling.json_schema else self._options.temperature


@contextmanager
def expecting_protocol() -> Iterator[None]:
    try:
        yield
    except (KeyError, IndexError, TypeError, AttributeError) as error:
        raise EngineError(
            f"Сервер модели ответил не по протоколу ({error!r}): проверьте llm.kind и выполните "
            "pravograph doctor."
        ) from error


def complete_batch(replies: Mapping[int, Reply], size: int) -> list[Reply]:
    if set(replies) != set(range(size)):
        raise EngineError("Сервер модели оборвал ответ: проверьте его журнал и повторите запрос.")
    return [replies[place] for place in range(size)]


def choice_of(token: str, top: Iterable[tuple[str, float]], labels: Sequence[str]) -> Reply:
    """A server may accept a constraint and ignore it, so its token is checked too."""
    weights = dict.fromkeys(labels, 0.0)
    for candidate, probability in top:
        # SentencePiece tokenizers put a space before a lone letter.
        if candidate.strip() in weights:
            weights[candidate.strip()] += probability
    total = math.fsum(weights.values())
    if token.strip() not in labels or not total > 0:
        raise EngineError(
            "Сервер модели не ограничил выбор вариантами развилки или не вернул их вероятности: "
            "выполните pravograph doctor."
        )
    shares = {label: weight / total for label, weight in weights.items()}
    return Reply(text=max(labels, key=shares.__getitem__), probabilities=shares)
