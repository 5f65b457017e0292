"""What the adapters of real servers share."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

from steering.engines.engine import Engine, EngineError, Interrupt, Message, Reply, Sampling
from steering.engines.options import EngineOptions
from steering.engines.transport import Transport

# Without it SmolLM3's template adds today's date, which ends the cached prefix every midnight,
# and up to 200 tokens of its own instructions.
_OVERRIDE = "/system_override"
_HARMONY = "<|start|>assistant"


class ServedEngine(Engine):
    def __init__(self, transport: Transport, name: str | None, options: EngineOptions) -> None:
        self._transport = transport
        self._name = name
        self._options = options
        self._obeys_override: dict[str, bool] = {}

    @abstractmethod
    def _render(self, messages: Sequence[Message]) -> str: ...

    def render(self, messages: Sequence[Message]) -> str:
        """With no words but the messages', where the template can be told to add none."""
        name = self.model.name
        if name not in self._obeys_override:
            tried = self._render([Message("system", _OVERRIDE), Message("user", "?")])
            if _HARMONY in tried:
                raise EngineError(
                    f"Модель {name} пишет в формате harmony (gpt-oss), который не поддерживается: "
                    "выберите другую модель."
                )
            self._obeys_override[name] = _OVERRIDE not in tried
        if self._obeys_override[name]:
            system = "".join(m.content for m in messages if m.role == "system")
            turns = (message for message in messages if message.role != "system")
            messages = [Message("system", f"{system} {_OVERRIDE}"), *turns]
        return self._render(messages)

    def interrupted_by(self, interrupt: Interrupt) -> Self:
        engine = copy.copy(self)
        engine._transport = self._transport.for_run(interrupt)
        return engine

    def for_run(self, interrupt: Interrupt) -> Self:
        engine = self.interrupted_by(interrupt)
        engine.router = self.router and self.router.for_run(interrupt)
        # The server may have been restarted with another model, and the audit log names it.
        vars(engine).pop("model", None)
        return engine

    def _temperature(self, sampling: Sampling) -> float:
        return 0 if sampling.greedy or sampling.json_schema else self._options.temperature


class TokenizingEngine(ServedEngine):
    """Of a server that gives out its tokenizer."""

    def __init__(self, transport: Transport, name: str | None, options: EngineOptions) -> None:
        super().__init__(transport, name, options)
        self._label_tokens: dict[tuple[str, str], list[int]] = {}

    @abstractmethod
    def _tokens(self, text: str) -> list[int]:
        """Without a beginning-of-text token."""

    def count(self, prompt: str) -> int:
        return len(self._tokens(prompt))

    def _label_token(self, label: str) -> int:
        key = (self.model.name, label)
        if key not in self._label_tokens:
            self._label_tokens[key] = self._tokens(label)
        if len(self._label_tokens[key]) != 1:
            raise EngineError(f"Модель пишет «{label}» не одним токеном: выберите другую модель.")
        return self._label_tokens[key][0]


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
