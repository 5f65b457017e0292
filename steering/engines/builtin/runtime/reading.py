"""Running the model over tokens, without reading again what it has read lately."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition
from typing import Any

import torch

from steering.engines.builtin.runtime.passes import KEY_TYPE, POLL_SECONDS, Layers, Passes, Piece

_BATCH = 128
_MOST_KEPT = 64
_FEW_TEXTS = 4


@dataclass(frozen=True, eq=False)
class _Kept:
    tokens: list[int]
    layers: Layers


class Reading:
    """One text, as far as the model has read it."""

    def __init__(self, passes: Passes, interrupt: Callable[[], None]) -> None:
        self._passes = passes
        self._interrupt = interrupt
        self.tokens: list[int] = []
        self._layers: Layers = {}
        # How many tokens it did not have to read.
        self.cached = 0

    def resume(self, kept: _Kept, length: int) -> None:
        self.tokens, self._layers, self.cached = list(kept.tokens), kept.layers, length
        self.cut(length)

    def extend(self, tokens: Sequence[int], scored: int) -> Any:
        """The next token's logits after each of the last `scored` of these."""
        piece = Piece(tokens, len(self.tokens), dict(self._layers), scored)
        logits = self._passes.read(piece, self._interrupt)
        self.tokens, self._layers = [*self.tokens, *tokens], piece.layers
        return logits

    def cut(self, length: int) -> None:
        self.tokens = self.tokens[:length]
        self._layers = {
            number: (head[:, :, :length], tail[:, :, : max(length - head.shape[2], 0)])
            for number, (head, tail) in self._layers.items()
        }

    def kept(self) -> _Kept:
        return _Kept(self.tokens, self._layers)


class Reader:
    """Safe to share between threads. The texts at work and those it keeps share one bound."""

    def __init__(self, model: Any, window: int) -> None:
        self._capacity = window * torch.float32.itemsize // KEY_TYPE.itemsize
        self._kept: list[_Kept] = []
        # The most tokens that each text at work may come to.
        self._at_work: dict[Reading, int] = {}
        # Prompts are read in turn, so that each finds what it shares with the one before.
        self._in_line: list[Reading] = []
        self._changed = Condition()
        self._passes = Passes(model, lambda: len(self._at_work))

    @property
    def is_crowded(self) -> bool:
        """A pass is then bound by arithmetic, and each further token in it costs time."""
        return len(self._at_work) > _FEW_TEXTS

    @contextmanager
    def begin(
        self, prompt: Sequence[int], more: int, interrupt: Callable[[], None]
    ) -> Iterator[Reading]:
        """A reading of all the prompt but its last few tokens, with room for `more` after it."""
        reading = Reading(self._passes, interrupt)
        try:
            self._take_turn(reading, prompt, len(prompt) + more, interrupt)
            while len(prompt) - len(reading.tokens) > _BATCH:
                reading.extend(prompt[len(reading.tokens) :][:_BATCH], 0)
            self._give_way(reading)
            with torch.inference_mode():
                yield reading
        finally:
            self._give_way(reading, is_done=True)

    def _take_turn(
        self, reading: Reading, prompt: Sequence[int], size: int, interrupt: Callable[[], None]
    ) -> None:
        def may_begin() -> bool:
            has_room = sum(self._at_work.values()) + size <= self._capacity
            return has_room and self._in_line[0] is reading

        with self._changed:
            self._in_line.append(reading)
            while not self._changed.wait_for(may_begin, POLL_SECONDS):
                interrupt()
            self._at_work[reading] = size
            shared = {kept: _shared(kept.tokens, prompt[:-1]) for kept in self._kept}
        if shared:
            reading.resume(*max(shared.items(), key=lambda pair: pair[1]))

    def _give_way(self, reading: Reading, *, is_done: bool = False) -> None:
        with self._changed:
            self._in_line = [other for other in self._in_line if other is not reading]
            if is_done:
                self._at_work.pop(reading, None)
            new = reading.kept()
            kept = [old for old in self._kept if _shared(old.tokens, new.tokens) < len(old.tokens)]
            self._kept = [*kept, new][-_MOST_KEPT:]
            room = self._capacity - sum(self._at_work.values())
            while self._kept[1:] and sum(len(text.tokens) for text in self._kept) > room:
                del self._kept[0]
            self._changed.notify_all()


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
