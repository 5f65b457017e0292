"""Choosing tokens: sampling, a JSON schema, stop strings, and guesses copied from the prompt."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import llguidance
import llguidance.hf
import numpy as np
import torch
from pydantic import BaseModel, Field
from tokenizers.decoders import DecodeStream

from steering.engines.builtin.runtime.reading import Reader, Reading

Json = dict[str, Any]

_LONGEST_GUESS = 7
_MATCHED_TOKENS = (4, 3, 2, 1)
_TOP_TOKENS = 40


class BadRequestError(Exception):
    """The message goes to the client."""


class Completion(BaseModel):
    """The fields of llama.cpp's `/completion` that the adapter sends."""

    prompt: list[str]
    n_predict: int = Field(ge=1)
    temperature: float = Field(0, ge=0)
    seed: int = -1
    stop: list[str] = []
    json_schema: Json | None = None
    logit_bias: list[tuple[int, float]] = []
    n_probs: int = Field(0, ge=0, le=100)
    stream: Literal[True]


class Writer:
    """Safe to share between threads."""

    def __init__(self, model: Any, tokenizer: Any, window: int) -> None:
        self.tokenizer = tokenizer
        self.window = window
        self._reader = Reader(model, window)
        ends = model.generation_config.eos_token_id
        self._ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self._size = model.get_input_embeddings().num_embeddings

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids)

    def admit(self, request: Completion) -> list[list[int]]:
        """Each prompt's tokens, if the request can be served."""
        prompts = [self.tokens(prompt) for prompt in request.prompt]
        if not all(0 < len(prompt) < self.window for prompt in prompts):
            raise BadRequestError(f"the prompt is empty or exceeds the context size, {self.window}")
        if not all(0 <= token < self._size for token, _ in request.logit_bias):
            raise BadRequestError("logit_bias names an unknown token")
        if request.json_schema and (fault := _grammar(request.json_schema)[1]):
            raise BadRequestError(f"json_schema: {fault}")
        return prompts

    def write(
        self, prompt: list[int], request: Completion, interrupt: Callable[[], None]
    ) -> Generator[Json, None, None]:
        """A chunk for each token, then one that says why the text ended."""
        most = min(request.n_predict, self.window - len(prompt))
        decoder = DecodeStream(prompt[-4:], skip_special_tokens=False)
        held, written, ending = "", 0, "limit"
        with self._reader.begin(prompt, most, interrupt) as reading:
            for token, logits in self._continuation(reading, prompt, request, most):
                written += 1
                if token in self._ends:
                    ending = "eos"
                    break
                held += decoder.step(self.tokenizer.backend_tokenizer, token) or ""
                text, held, stopped = _release(held, request.stop)
                yield {"content": text, "stop": False} | self._shares(logits, request.n_probs)
                if stopped:
                    ending = "word"
                    break
        yield {
            "content": held,
            "stop": True,
            "stop_type": ending,
            "tokens_evaluated": len(prompt),
            "tokens_predicted": written,
            "timings": {"cache_n": reading.cached},
        }

    def _continuation(
        self, reading: Reading, prompt: list[int], request: Completion, most: int
    ) -> Iterator[tuple[int, Any]]:
        """Reading eight tokens takes little longer than one, and answers repeat their sources.

        So each step also reads a guess at what follows, and keeps as much of it as the model
        would have written anyway.
        """
        pick = self._picker(request)
        text, end = list(prompt), len(prompt) + most
        guess: list[int] = []
        while True:
            rows = reading.extend([*text[len(reading.tokens) :], *guess], len(guess) + 1)
            for logits, guessed in zip(rows, [*guess, None], strict=True):
                text.append(pick(logits))
                yield text[-1], logits
                if len(text) == end:
                    return
                if text[-1] != guessed:
                    break
            reading.cut(len(text) - 1)
            guess = [] if self._reader.is_crowded else _guess(text)[: end - len(text) - 1]

    def _picker(self, request: Completion) -> Callable[[Any], int]:
        random = np.random.default_rng(None if request.seed < 0 else request.seed)
        matcher = request.json_schema and llguidance.LLMatcher(
            self._vocabulary, _grammar(request.json_schema)[0], log_level=0
        )

        def pick(logits: Any) -> int:
            for token, bias in request.logit_bias:
                logits[token] += bias
            if matcher:
                allowed = np.frombuffer(matcher.compute_logit_bias(), np.uint8)[: len(logits)] > 0
                logits[torch.from_numpy(~allowed)] = -torch.inf
            if request.temperature:
                top = (logits / request.temperature).topk(_TOP_TOKENS)
                token = int(
                    top.indices[np.argmax(top.values.numpy() + random.gumbel(size=_TOP_TOKENS))]
                )
            else:
                token = int(logits.argmax())
            if matcher:
                matcher.consume_token(token)
            return token

        return pick

    def _shares(self, logits: Any, count: int) -> Json:
        if not count:
            return {}
        top = logits.softmax(0).topk(count)
        shares = [
            {"token": self.tokenizer.decode([token]), "prob": share}
            for token, share in zip(top.indices.tolist(), top.values.tolist(), strict=True)
        ]
        return {"completion_probabilities": [{"top_probs": shares}]}

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        return llguidance.hf.from_tokenizer(self.tokenizer, n_vocab=self._size)


def _grammar(schema: Json) -> tuple[str, str]:
    """The grammar, and what is wrong with it. Free whitespace is what greedy decoding loops on."""
    spacing = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    grammar = json.dumps({"grammars": [{"json_schema": schema | {"x-guidance": spacing}}]})
    return grammar, llguidance.LLMatcher.validate_grammar(grammar)


def _guess(text: Sequence[int]) -> list[int]:
    """What followed the latest earlier occurrence of the text's ending."""
    for size in _MATCHED_TOKENS:
        ending = text[-size:]
        for end in range(len(text) - 1, size - 1, -1):
            if text[end - 1] == ending[-1] and text[end - size : end] == ending:
                return list(text[end : end + min(2 * size + 1, _LONGEST_GUESS)])
    return []


def _release(text: str, stops: Sequence[str]) -> tuple[str, str, bool]:
    """What can be sent, what may yet begin a stop string, and whether one has occurred."""
    if found := [text.index(stop) for stop in stops if stop in text]:
        return text[: min(found)], "", True
    begun = (at for at in range(len(text)) if any(stop.startswith(text[at:]) for stop in stops))
    safe = next(begun, len(text))
    return text[:safe], text[safe:], False
