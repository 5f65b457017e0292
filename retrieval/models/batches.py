"""Texts through a model on a CPU: no padding, small batches, one batch a core."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Barrier

import torch
from torch import Tensor

# Few enough for a layer's activations to stay in the processor's cache.
_BATCH_TOKENS = 384
_MAX_WORKERS = 8

# What a tokenizer returns: for each of a model's inputs, a row of numbers a text.
Tokens = Mapping[str, Sequence[Sequence[int]]]


def run_unpadded(model: Callable[[dict[str, Tensor]], Tensor], tokens: Tokens) -> list[Tensor]:
    """The model's row for each text, in the order given."""

    def run(places: Sequence[int]) -> Tensor:
        with torch.inference_mode():
            return model({n: torch.tensor([rows[p] for p in places]) for n, rows in tokens.items()})

    batches = list(_of_equal_length(tokens["input_ids"]))
    results: dict[int, Tensor] = {}
    # A few batches at a time, so that a question does not wait behind a whole code.
    for start in range(0, len(batches), 2 * _MAX_WORKERS):
        turn = batches[start : start + 2 * _MAX_WORKERS]
        for places, rows in zip(turn, _workers().map(run, turn), strict=True):
            results.update(zip(places, rows, strict=True))
    return [results[place] for place in range(len(results))]


def _of_equal_length(texts: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    by_length = defaultdict(list)
    for place, text in enumerate(texts):
        by_length[len(text)].append(place)
    for length, places in by_length.items():
        size = max(_BATCH_TOKENS // length, 1)
        yield from (places[start : start + size] for start in range(0, len(places), size))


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
