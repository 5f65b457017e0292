"""Prompts that a retriever sends in the course of a run. Retrieval knows nothing of runs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from steering.engines.engine import Reply


@dataclass(frozen=True)
class Exchange:
    model: str
    prompts: Sequence[str]
    replies: Sequence[Reply]


_listener: ContextVar[Callable[[Exchange], None] | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Callable[[Exchange], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(exchange: Exchange) -> None:
    if listener := _listener.get():
        listener(exchange)
