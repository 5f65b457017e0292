"""Running the model over tokens, without reading again what it has read lately."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache

_BATCH = 128
_MOST_KEPT = 16


@dataclass(frozen=True, eq=False)
class _Kept:
    tokens: list[int]
    # Each layer's keys and values.
    layers: list[tuple[Any, Any]]


class Reading:
    """One text, as far as the model has read it."""

    def __init__(self, model: Any, kept: _Kept, length: int) -> None:
        self._model = model
        self.tokens = kept.tokens[:length]
        self._cache = DynamicCache()
        for place, (keys, values) in enumerate(kept.layers if length else ()):
            self._cache.update(keys[..., :length, :], values[..., :length, :], place)

    def extend(self, tokens: Sequence[int], scored: int = 1) -> Any:
        """The next token's logits after each of the last `scored` of these."""
        while len(tokens) >= _BATCH + scored:
            self._forward(self._model.base_model, tokens[:_BATCH])
            tokens = tokens[_BATCH:]
        return self._forward(self._model, tokens, logits_to_keep=scored).logits[0]

    def cut(self, length: int) -> None:
        del self.tokens[length:]
        for layer in self._cache.layers:
            layer.keys, layer.values = layer.keys[..., :length, :], layer.values[..., :length, :]

    def kept(self) -> _Kept:
        # An interrupted batch has reached only some layers.
        self.cut(len(self.tokens))
        return _Kept(self.tokens, [(layer.keys, layer.values) for layer in self._cache.layers])

    def _forward(self, module: Any, tokens: Sequence[int], **more: int) -> Any:
        output = module(torch.tensor([tokens]), cache=self._cache, use_cache=True, **more)
        self.tokens += tokens
        return output


class Reader:
    """Not thread-safe. Keeps the latest texts, up to `capacity` tokens in all."""

    def __init__(self, model: Any, capacity: int) -> None:
        self._model = model
        self._capacity = capacity
        self._kept: list[_Kept] = []
        self._interrupt: Callable[[], None] = lambda: None
        for part in model.modules():
            if isinstance(part, torch.nn.ModuleList):
                for layer in part:
                    layer.register_forward_pre_hook(lambda *_: self._interrupt())

    @contextmanager
    def begin(self, prompt: Sequence[int], interrupt: Callable[[], None]) -> Iterator[Reading]:
        """A reading that has as much of the prompt as was kept, but never its last token.

        `interrupt` is called before each layer, and stops the model by raising.
        """
        self._interrupt = interrupt
        known = prompt[:-1]
        nearest = max(self._kept, key=lambda k: _shared(k.tokens, known), default=_Kept([], []))
        with torch.inference_mode():
            reading = Reading(self._model, nearest, _shared(nearest.tokens, known))
            try:
                yield reading
            finally:
                self._keep(reading.kept())

    def _keep(self, new: _Kept) -> None:
        kept = [old for old in self._kept if _shared(old.tokens, new.tokens) < len(old.tokens)]
        self._kept = [*kept, new][-_MOST_KEPT:]
        while sum(len(text.tokens) for text in self._kept) > self._capacity:
            del self._kept[0]


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
