"""Ollama, by its native routes. It has none for tokens, and no way to restrict a choice."""

import math
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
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
from steering.engines.options import EngineOptions
from steering.engines.served import ServedEngine, choice_of, expecting_protocol
from steering.engines.thinking import THINK
from steering.engines.transport import Json, Transport

_MOST_LOGPROBS = 20
_SHORTEST_PIECE = 128
_PIECE_SECONDS = 2
# Kinds of token in a GGUF file that are matched whole.
_MARKS = (3, 4)
_WORD = r"[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"


@dataclass
class _Pace:
    last_prompt: str = ""
    # Characters that the server reads in about `_PIECE_SECONDS`.
    piece: int = _SHORTEST_PIECE


class OllamaEngine(ServedEngine):
    counts_cached = False

    def __init__(self, transport: Transport, name: str | None, options: EngineOptions) -> None:
        super().__init__(transport, name, options)
        self._counters: dict[str, Callable[[str], int]] = {}
        self._pace = _Pace()

    @cached_property
    @expecting_protocol()
    def model(self) -> Model:
        name = self._name or self._transport.call("/api/tags")["models"][0]["name"]
        card = self._transport.call("/api/show", {"model": name})
        if card.get("remote_host") or re.search(r"[:-]cloud$", name):
            raise EngineError(
                f"Модель «{name}» работает в облаке Ollama, и вопросы ушли бы туда: укажите в "
                "llm.model локальную."
            )
        if name not in self._counters:
            described = self._transport.call("/api/show", {"model": name, "verbose": True})
            self._counters[name] = _counter(described["model_info"])
        info = card["model_info"]
        own = re.search(r"^num_ctx\s+(\d+)", card.get("parameters", ""), re.MULTILINE)
        longest = info[f"{info['general.architecture']}.context_length"]
        window = min(int(own[1]) if own else self._options.window, longest)
        return Model(name, window, reasons=self._counters[name](THINK) == 1)

    def count(self, prompt: str) -> int:
        return self._counters[self.model.name](prompt)

    @expecting_protocol()
    def _render(self, messages: Sequence[Message]) -> str:
        chat = {"messages": [asdict(m) for m in messages], "_debug_render_only": True}
        reply = self._transport.call("/api/chat", self._request() | chat | {"stream": False})
        return str(reply["_debug_info"]["rendered_template"])

    @expecting_protocol()
    def complete(
        self, prompts: Sequence[str], sampling: Sampling, on_text: OnText | None = None
    ) -> Batch:
        request = self._request(sampling.max_tokens, self._temperature(sampling), sampling.stop)
        replies, usage = [], Usage()
        for place, prompt in enumerate(prompts):
            text, last = "", {}
            for last in self._generate(prompt, request | {"format": sampling.json_schema}):
                text += last["response"]
                if on_text and last["response"]:
                    on_text(place, last["response"])
            if not text and not last.get("done"):
                raise EngineError("Сервер модели оборвал ответ: проверьте его журнал.")
            # It hangs up on a model that repeats one token.
            replies.append(Reply(text=text, cut_off=last.get("done_reason") != "stop"))
            usage += _usage(last)
        return Batch(replies, usage)

    @expecting_protocol()
    def choose(self, prompts: Sequence[str], labels: Sequence[str]) -> Batch:
        """A label that is not among the likeliest tokens gets no share."""
        request = self._request() | {"logprobs": True, "top_logprobs": _MOST_LOGPROBS}
        replies, usage = [], Usage()
        for prompt in prompts:
            chunks = list(self._generate(prompt, request))
            top = [
                t for c in chunks for step in c.get("logprobs", ()) for t in step["top_logprobs"]
            ]
            weights = [(candidate["token"], math.exp(candidate["logprob"])) for candidate in top]
            replies.append(choice_of(labels[0], weights, labels))
            usage += _usage(chunks[-1])
        return Batch(replies, usage)

    def _request(self, tokens: int = 1, temperature: float = 0, stop: Sequence[str] = ()) -> Json:
        options = {
            "num_ctx": self.model.window,
            "num_predict": tokens,
            "temperature": temperature,
            "stop": list(stop),
            "seed": -1 if self._options.seed is None else self._options.seed,
            # Its default steers the model away from the words of the law that it is quoting.
            "repeat_penalty": 1,
            "presence_penalty": 0,
        }
        # By default it drops the middle of an overlong prompt in silence.
        return {"model": self.model.name, "options": options, "truncate": False, "shift": False}

    def _generate(self, prompt: str, request: Json) -> Iterator[Json]:
        if self._transport.interrupt:
            self._read_in_pieces(prompt)
        self._pace.last_prompt = prompt
        return self._transport.stream("/api/generate", request | {"prompt": prompt, "raw": True})

    def _read_in_pieces(self, prompt: str) -> None:
        """It reads a prompt to the end even if the client has gone, so it is given one by parts."""
        pace = self._pace
        end = len(os.path.commonprefix([pace.last_prompt, prompt]))  # noqa: RUF071
        while (end := end + pace.piece) < len(prompt):
            pace.last_prompt, began = prompt[:end], time.monotonic()
            piece = {"prompt": pace.last_prompt, "raw": True, "stream": False}
            self._transport.call("/api/generate", self._request() | piece)
            is_quick = time.monotonic() - began < _PIECE_SECONDS
            pace.piece = pace.piece * 2 if is_quick else max(pace.piece // 2, _SHORTEST_PIECE)


def _counter(info: Json) -> Callable[[str], int]:
    """Rebuilt from the vocabulary. It splits numbers into digits, so it errs on the long side."""
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers

    if info["tokenizer.ggml.model"] != "gpt2":
        return lambda text: len(text.encode(errors="replace")) // 3 + 1
    tokens = info["tokenizer.ggml.tokens"]
    merges = [tuple(merge.split(" ")) for merge in info["tokenizer.ggml.merges"]]
    tokenizer = Tokenizer(models.BPE({token: id_ for id_, token in enumerate(tokens)}, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(_WORD), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    kinds = zip(tokens, info["tokenizer.ggml.token_type"], strict=True)
    tokenizer.add_special_tokens([token for token, kind in kinds if kind in _MARKS])
    return lambda text: len(tokenizer.encode(text.encode(errors="replace").decode()).ids)


def _usage(last: Json) -> Usage:
    return Usage(
        prompt_tokens=last.get("prompt_eval_count", 0), completion_tokens=last.get("eval_count", 0)
    )


ENGINE = OllamaEngine
