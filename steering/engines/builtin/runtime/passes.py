"""One pass of the model over the next tokens of several texts at once.

Writing a token is bound by reading the weights from memory, so a second text adds little to it.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import torch
from transformers import AttentionInterface

POLL_SECONDS = 0.1
# Without these instructions 16-bit products are several times slower than 32-bit ones.
KEY_TYPE = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32

_LONGEST_TAIL = 64

# Each layer's keys and values, stacked, by its number. They are replaced, never changed in place,
# so the last few tokens' are kept apart: adding one must not copy them all.
Layers = dict[int, tuple[Any, Any]]


@dataclass
class Piece:
    tokens: Sequence[int]
    # How many tokens of its text are before it; `layers` holds those, and gains these.
    start: int
    layers: Layers
    # After so many of its last tokens the next token's logits are wanted.
    scored: int
    logits: Future[Any] = field(default_factory=Future)
    is_abandoned: bool = False


class Passes:
    def __init__(self, model: Any, expected: Callable[[], int]) -> None:
        """`expected` says how many texts are about to bring a piece."""
        AttentionInterface.register("pieces", _attend)
        model.set_attn_implementation("pieces")
        self._model = model
        self._expected = expected
        self._waiting: SimpleQueue[Piece] = SimpleQueue()
        Thread(target=self._work, daemon=True).start()

    def read(self, piece: Piece, interrupt: Callable[[], None]) -> Any:
        """`interrupt` is called while it waits, and stops it by raising."""
        interrupt()
        self._waiting.put(piece)
        try:
            while not wait([piece.logits], POLL_SECONDS).done:
                interrupt()
        finally:
            piece.is_abandoned = True
            wait([piece.logits])
        return piece.logits.result()

    def _work(self) -> None:
        while True:
            pieces = self._gathered()
            try:
                for piece, logits in zip(pieces, self._pass(pieces), strict=True):
                    piece.logits.set_result(logits)
            except Exception as error:
                for piece in pieces:
                    piece.logits.set_exception(error)

    def _gathered(self) -> list[Piece]:
        pieces = [self._waiting.get()]
        while len(pieces) < self._expected():
            try:
                pieces.append(self._waiting.get(timeout=POLL_SECONDS / 2))
            except Empty:
                break
        return pieces

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _pass(self, pieces: Sequence[Piece]) -> Any:
        tokens: list[int] = []
        places: list[int] = []
        scored: list[int] = []
        for piece in pieces:
            tokens += piece.tokens
            places += range(piece.start, piece.start + len(piece.tokens))
            scored += range(len(tokens) - piece.scored, len(tokens))
        given = {"position_ids": torch.tensor([places]), "use_cache": False, "pieces": pieces}
        if not scored:
            self._model.base_model(torch.tensor([tokens]), **given)
            return [None] * len(pieces)
        output = self._model(torch.tensor([tokens]), logits_to_keep=torch.tensor(scored), **given)
        return output.logits[0].split([piece.scored for piece in pieces])


def _attend(
    module: Any,
    queries: Any,
    keys: Any,
    values: Any,
    _mask: None,
    *,
    pieces: Sequence[Piece],
    scaling: float,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Any, None]:
    """Each piece attends to its own text alone."""
    if all(piece.is_abandoned for piece in pieces):
        raise CancelledError
    sizes = [len(piece.tokens) for piece in pieces]
    asked = (queries * scaling)[0].to(KEY_TYPE).split(sizes, 1)
    added = torch.cat((keys, values)).to(KEY_TYPE).split(sizes, 2)
    outputs = []
    for piece, asking, own in zip(pieces, asked, added, strict=True):
        head, tail = piece.layers.get(module.layer_idx, [own[:, :, :0]] * 2)
        tail = torch.cat((tail, own), 2)
        if tail.shape[2] > _LONGEST_TAIL:
            head, tail = torch.cat((head, tail), 2), own[:, :, :0]
        piece.layers[module.layer_idx] = head, tail
        parts = [part for part in (head, tail) if part.numel()]
        heads, size, width = asking.shape
        # The heads that share their keys are multiplied as one matrix.
        grouped = asking.reshape(own.shape[1], -1, width)
        scores = torch.cat([grouped @ known.mT for known, _ in parts], 2).view(heads, size, -1)
        scores[..., piece.start :] += torch.full((size, size), -torch.inf).triu(1)
        if sliding_window:
            scores += torch.full(scores.shape[1:], -torch.inf).tril(piece.start - sliding_window)
        shares = scores.softmax(-1).view(*grouped.shape[:2], -1)
        each = zip(shares.split([part.shape[2] for part in parts], 2), parts, strict=True)
        told = torch.stack([share @ part[1] for share, part in each]).sum(0)
        outputs.append(told.view(heads, size, -1))
    return torch.cat(outputs, 1).transpose(0, 1)[None].float(), None
