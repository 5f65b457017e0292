"""llama.cpp's server, by its native routes: the OpenAI ones ignore constraints in silence."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import PureWindowsPath
from urllib.parse import urlencode

from steering.engines.engine import Batch, Message, Model, OnText, Reply, Sampling, Usage
from steering.engines.served import TokenizingEngine, choice_of, complete_batch, expecting_protocol
from steering.engines.thinking import THINK
from steering.engines.transport import Json

_BIAS = 100


class LlamaCppEngine(TokenizingEngine):
    @cached_property
    @expecting_protocol()
    def model(self) -> Model:
        props = self._transport.call(f"/props?{urlencode(self._named)}".rstrip("?"))
        # This kind of path splits at both kinds of slash.
        name = self._name or PureWindowsPath(props["model_path"]).name
        window = props["default_generation_settings"]["n_ctx"]
        return Model(name, window, reasons=self.count(THINK) == 1)

    @expecting_protocol()
    def _render(self, messages: Sequence[Message]) -> str:
        chat = {"messages": [asdict(message) for message in messages]}
        return str(self._transport.call("/apply-template", chat | self._named)["prompt"])

    @expecting_protocol()
    def complete(
        self, prompts: Sequence[str], sampling: Sampling, on_text: OnText | None = None
    ) -> Batch:
        body: Json = {
            "n_predict": sampling.max_tokens,
            "temperature": self._temperature(sampling),
            "stop": list(sampling.stop),
            # A special token is otherwise left out of the text, and would never match.
            "preserved_tokens": list(sampling.stop),
        }
        if sampling.json_schema:
            body["json_schema"] = sampling.json_schema
        texts = [""] * len(prompts)
        replies: dict[int, Reply] = {}
        usage = Usage()
        for chunk in self._generate(prompts, body):
            place = chunk["index"]
            texts[place] += chunk["content"]
            if on_text and chunk["content"]:
                on_text(place, chunk["content"])
            if chunk["stop"]:
                replies[place] = Reply(text=texts[place], cut_off=chunk["stop_type"] == "limit")
                usage += _usage(chunk)
        return Batch(complete_batch(replies, len(prompts)), usage)

    @expecting_protocol()
    def choose(self, prompts: Sequence[str], labels: Sequence[str]) -> Batch:
        # Not a grammar: the server applies one only when its first sample breaks it, and reports
        # the probabilities of whichever pass came last. An equal bias keeps the labels' ratios.
        body = {
            "n_predict": 1,
            "logit_bias": [[self._label_token(label), _BIAS] for label in labels],
            "samplers": ["temperature"],
            "temperature": 1,
            "n_probs": len(labels),
            "post_sampling_probs": True,
        }
        replies: dict[int, Reply] = {}
        usage = Usage()
        for chunk in self._generate(prompts, body):
            if chunk["stop"]:
                usage += _usage(chunk)
            else:
                top = chunk["completion_probabilities"][0]["top_probs"]
                weights = [(candidate["token"], candidate["prob"]) for candidate in top]
                replies[chunk["index"]] = choice_of(chunk["content"], weights, labels)
        return Batch(complete_batch(replies, len(prompts)), usage)

    def _generate(self, prompts: Sequence[str], body: Json) -> Iterator[Json]:
        # -1 is its word for a random seed.
        seed = -1 if self._options.seed is None else self._options.seed
        common = {"prompt": list(prompts), "seed": seed, "stream": True}
        return self._transport.stream("/completion", body | common | self._named)

    @expecting_protocol()
    def _tokens(self, text: str) -> list[int]:
        return list(self._transport.call("/tokenize", {"content": text} | self._named)["tokens"])

    @property
    def _named(self) -> Json:
        """A server with several models needs the name on every route."""
        return {"model": self._name} if self._name else {}


def _usage(result: Json) -> Usage:
    return Usage(
        prompt_tokens=result["tokens_evaluated"],
        cached_tokens=result["timings"]["cache_n"],
        completion_tokens=result["tokens_predicted"],
    )


ENGINE = LlamaCppEngine
