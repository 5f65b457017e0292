"""A BERT-shaped encoder arranged for a CPU: no padding, small batches, one batch a core.

In int8 each token is scaled by itself, so a text gives the same numbers in any batch. Torch's
dynamic int8 scales by the whole batch, and a vector then depends on what was loaded beside it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from threading import Barrier
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from kg.errors import BadInputError
from retrieval.options import Precision

# Few enough for a layer's activations to stay in the processor's cache.
_BATCH_TOKENS = 512
# oneDNN compiles a kernel for each shape, so batches come in few sizes.
_ROWS_STEP = 16
_MAX_WORKERS = 8

Tokens = Mapping[str, Sequence[int]]


def can_pack(model: Any) -> bool:
    config = model.config
    return bool(
        model.device.type == "cpu"
        and config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


def uses_int8(precision: Precision) -> bool:
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    possible = is_x86 and bool(torch.backends.mkldnn.is_available())
    if precision == "int8" and not possible:
        raise BadInputError(
            "Для int8 нужен процессор x86 с AVX2: укажите в настройках embedding.precision = auto."
        )
    return possible and precision != "float32"


class PackedEncoder:
    def __init__(self, model: Any, precision: Precision) -> None:
        linear = _Int8Linear if uses_int8(precision) else _FloatLinear
        self._embeddings = model.embeddings
        with torch.no_grad():
            self._layers = [
                _Layer.of(layer, linear, model.config.num_attention_heads)
                for layer in model.encoder.layer
            ]

    def encode(self, texts: Sequence[Tokens], read: Callable[[Tensor], Tensor]) -> list[Tensor]:
        """What `read` makes of each text's token states."""
        batches = list(_batches(texts))
        results: list[Tensor] = []
        # A few batches at a time, so that a question does not wait behind a whole code.
        for start in range(0, len(batches), 2 * _MAX_WORKERS):
            turn = batches[start : start + 2 * _MAX_WORKERS]
            for batch in _workers().map(lambda batch: self._encode_batch(batch, read), turn):
                results += batch
        return results

    def _encode_batch(
        self, texts: Sequence[Tokens], read: Callable[[Tensor], Tensor]
    ) -> list[Tensor]:
        lengths = [len(text["input_ids"]) for text in texts]
        with torch.inference_mode():
            states = torch.cat([self._embed(text) for text in texts])
            spare = -len(states) % _ROWS_STEP
            states = functional.pad(states, (0, 0, 0, spare))
            for layer in self._layers:
                states = layer(states, lengths, spare)
            return [read(text) for text in states.split([*lengths, spare])[:-1]]

    def _embed(self, text: Tokens) -> Tensor:
        names = ("input_ids", "token_type_ids")
        return self._embeddings(**{n: torch.tensor([text[n]]) for n in names if n in text})[0]


def _batches(texts: Sequence[Tokens]) -> Iterator[Sequence[Tokens]]:
    start = tokens = 0
    for place, text in enumerate(texts):
        if tokens and tokens + len(text["input_ids"]) > _BATCH_TOKENS:
            yield texts[start:place]
            start, tokens = place, 0
        tokens += len(text["input_ids"])
    if tokens:
        yield texts[start:]


@cache
def _workers() -> ThreadPoolExecutor:
    """Single-threaded workers: these matrices are too small for cores to share one."""
    threads = torch.get_num_threads()
    count = min(threads, _MAX_WORKERS)
    all_started = Barrier(count)

    def narrow(_: int) -> None:
        # Torch applies its process-wide count on a thread's first call, so that comes first.
        torch.get_num_threads()
        torch.set_num_threads(1)
        all_started.wait()

    workers = ThreadPoolExecutor(count, thread_name_prefix="encoder")
    list(workers.map(narrow, range(count)))
    torch.set_num_threads(threads)
    return workers


class _FloatLinear:
    def __init__(self, *parts: Any) -> None:
        self._weight = torch.cat([part.weight for part in parts])
        self._bias = torch.cat([part.bias for part in parts])

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.linear(rows, self._weight, self._bias)


class _Int8Linear:
    _ZERO = 128
    # Adding 1.5 × 2²³ rounds a float and leaves the integer in its low byte: a fast cast.
    _ROUNDING = 1.5 * 2**23 + _ZERO

    def __init__(self, *parts: Any) -> None:
        weight = torch.cat([part.weight for part in parts])
        self._bias = torch.cat([part.bias for part in parts])
        # Seven bits: without VNNI, the processor adds pairs of products in 16 bits.
        self._scales = weight.abs().amax(1).clamp_min(1e-12) / 63
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        whole = (weight / self._scales[:, None]).round().to(torch.int8)
        self._weight = torch.ops.onednn.qlinear_prepack(whole, None)

    def __call__(self, rows: Tensor) -> Tensor:
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = largest.clamp_min_(1e-12).div_(127)
        whole = (rows * scales.reciprocal()).add_(self._ROUNDING).view(torch.int32)
        product = torch.ops.onednn.qlinear_pointwise(
            whole.to(torch.uint8), 1.0, self._ZERO, self._weight, self._scales, self._zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return torch.addcmul(self._bias, product, scales, out=product)


@dataclass(frozen=True)
class _Layer:
    heads: int
    query_key_value: Callable[[Tensor], Tensor]
    merge: Callable[[Tensor], Tensor]
    merge_norm: Callable[[Tensor], Tensor]
    widen: Callable[[Tensor], Tensor]
    narrow: Callable[[Tensor], Tensor]
    narrow_norm: Callable[[Tensor], Tensor]

    @classmethod
    def of(cls, layer: Any, linear: type[_FloatLinear | _Int8Linear], heads: int) -> "_Layer":
        attention = layer.attention.self
        return cls(
            heads,
            linear(attention.query, attention.key, attention.value),
            linear(layer.attention.output.dense),
            layer.attention.output.LayerNorm,
            linear(layer.intermediate.dense),
            linear(layer.output.dense),
            layer.output.LayerNorm,
        )

    def __call__(self, states: Tensor, lengths: list[int], spare: int) -> Tensor:
        projected = self.query_key_value(states).view(1, len(states), 3, self.heads, -1)
        *texts, padding = projected.permute(2, 0, 3, 1, 4).split([*lengths, spare], dim=3)
        attended = [functional.scaled_dot_product_attention(*text) for text in texts]
        joined = torch.cat([text.transpose(1, 2) for text in (*attended, padding[2])], dim=1)
        states = self.merge_norm(self.merge(joined.view(len(states), -1)).add_(states))
        widened = torch.ops.aten.gelu_(self.widen(states))
        return self.narrow_norm(self.narrow(widened).add_(states))
