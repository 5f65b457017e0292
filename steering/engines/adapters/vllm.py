"""vLLM's server: its tokenizer routes and raw completions."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property

from steering.engines.engine import (
    Batch,
    EngineError,
    Message,
    Model,
    OnText,
    Reply,
    Sampling,
    Usage,
)
from steering.engines.grammar import grammar_of
from steering.engines.served import TokenizingEngine, choice_of, complete_batch, expecting_protocol
from steering.engines.thinking import THINK
from steering.engines.transport import Json


class VllmEngine(TokenizingEngine):
    @cached_property
    @expecting_protocol()
    def model(self) -> Model:
        served = [card["id"] for card in self._transport.call("/v1/models")["data"]]
        name = self._name or served[0]
        if name not in served:
            raise EngineError(
                f"На сервере нет модели «{name}»: укажите в настройках одну из {', '.join(served)}."
            )
        tag = self._tokenize(name, THINK)
        return Model(name, tag["max_model_len"], reasons=len(tag["tokens"]) == 1)

    @expecting_protocol()
    def _render(self, messages: Sequence[Message]) -> str:
        chat = {"model": self.model.name, "messages": [asdict(message) for message in messages]}
        tokens = self._transport.call("/tokenize", chat)["tokens"]
        text = self._transport.call("/detokenize", {"model": self.model.name, "tokens": tokens})
        return str(text["prompt"])

    @expecting_protocol()
    def complete(
        self, prompts: Sequence[str], sampling: Sampling, on_text: OnText | None = None
    ) -> Batch:
        body = self._request(prompts) | {
            "max_tokens": sampling.max_tokens,
            "temperature": self._temperature(sampling),
            "seed": self._options.seed,
            "stop": list(sampling.stop),
            # Some tokenizers class </think> as special, and then it would never match.
            "skip_special_tokens": False,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if sampling.json_schema:
            body["structured_outputs"] = {"grammar": grammar_of(sampling.json_schema)}
        texts = [""] * len(prompts)
        replies: dict[int, Reply] = {}
        usage = Usage()
        for chunk in self._transport.stream("/v1/completions", body):
            usage = _usage(chunk["usage"]) if chunk.get("usage") else usage
            for choice in chunk["choices"]:
                place, ending = choice["index"], choice.get("finish_reason")
                texts[place] += choice["text"]
                if on_text and choice["text"]:
                    on_text(place, choice["text"])
                if ending in ("stop", "length"):
                    replies[place] = Reply(text=texts[place], cut_off=ending == "length")
        return Batch(complete_batch(replies, len(prompts)), usage)

    @expecting_protocol()
    def choose(self, prompts: Sequence[str], labels: Sequence[str]) -> Batch:
        # Not `structured_outputs`: a server with a reasoning parser skips it inside <think>.
        ids = [self._label_token(label) for label in labels]
        constraint = {"allowed_token_ids": ids, "logprob_token_ids": ids, "logprobs": len(ids)}
        body = self._request(prompts) | constraint | {"max_tokens": 1, "temperature": 0}
        response = self._transport.call("/v1/completions", body)
        replies = {}
        for choice in response["choices"]:
            top = choice["logprobs"]["top_logprobs"][0]
            weights = [(token, math.exp(logprob)) for token, logprob in top.items()]
            replies[choice["index"]] = choice_of(choice["text"], weights, labels)
        return Batch(complete_batch(replies, len(prompts)), _usage(response["usage"]))

    @expecting_protocol()
    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenize(self.model.name, text)["tokens"])

    def _tokenize(self, model: str, text: str) -> Json:
        body = {"model": model, "prompt": text, "add_special_tokens": False}
        return self._transport.call("/tokenize", body)

    def _request(self, prompts: Sequence[str]) -> Json:
        # A rendered prompt already has its beginning-of-text token.
        return {"model": self.model.name, "prompt": list(prompts), "add_special_tokens": False}


def _usage(usage: Json) -> Usage:
    return Usage(
        prompt_tokens=usage["prompt_tokens"],
        cached_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
        completion_tokens=usage["completion_tokens"],
    )


ENGINE = VllmEngine
