"""What steering needs of a model server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from kg.errors import UnavailableError

# Called with a prompt's place in the batch and its next piece of text.
OnText = Callable[[int, str], None]
# Called often while a server is awaited; it stops the wait by raising.
Interrupt = Callable[[], None]


class EngineError(UnavailableError):
    """The model server is down, silent, or broke the protocol."""


class RefusedError(EngineError):
    """The server is up and refuses this request. One bad prompt refuses its whole batch."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Model:
    name: str
    # Tokens of prompt and reply together.
    window: int
    # Whether it was trained to think inside <think>.
    reasons: bool


@dataclass(frozen=True)
class Sampling:
    max_tokens: int
    stop: tuple[str, ...] = ()
    json_schema: dict[str, Any] | None = None
    # Always the likeliest token. A reply under a schema is greedy anyway.
    greedy: bool = False


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True)

    # Without the stop string.
    text: str
    # The token limit ended it.
    cut_off: bool = False
    # Of a choice: each label's share. They add up to 1.
    probabilities: dict[str, float] = {}


class Usage(BaseModel):
    model_config = ConfigDict(frozen=True)

    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
        )


@dataclass(frozen=True)
class Batch:
    replies: list[Reply]
    usage: Usage


class Engine(ABC):
    """Thread-safe. Nothing is asked of the server before the first call."""

    # A separate small model that takes the forks.
    router: "Engine | None" = None
    # Whether the server is the built-in one, which is started again if it dies.
    managed: bool = False
    # Whether `Usage.cached_tokens` means anything.
    counts_cached: bool = True

    @property
    @abstractmethod
    def model(self) -> Model: ...

    @abstractmethod
    def render(self, messages: Sequence[Message]) -> str:
        """The chat template's text, up to where the assistant speaks."""

    @abstractmethod
    def count(self, prompt: str) -> int:
        """The prompt's length in tokens."""

    @abstractmethod
    def complete(
        self, prompts: Sequence[str], sampling: Sampling, on_text: OnText | None = None
    ) -> Batch:
        """Continue raw prompts, all in one request."""

    @abstractmethod
    def choose(self, prompts: Sequence[str], labels: Sequence[str]) -> Batch:
        """One token for each prompt, which is one of the labels, with their probabilities."""

    def for_run(self, interrupt: Interrupt) -> Self:
        """This engine, kept to one replica so that the run's prompts stay in its cache."""
        return self
