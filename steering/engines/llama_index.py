"""An engine behind LlamaIndex's interface, for the packages that speak no engine's protocol."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.llms import (
    CompletionResponse,
    CompletionResponseGen,
    CustomLLM,
    LLMMetadata,
)
from pydantic import PrivateAttr

from steering.engines import exchanges
from steering.engines.engine import Engine, Message, Sampling
from steering.engines.thinking import answering, inert

MAX_TOKENS = 512


class EngineLLM(CustomLLM):
    """Answers without reasoning. A reply's `additional_kwargs["cut_off"]` tells if it is whole."""

    _engine: Engine = PrivateAttr()

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def metadata(self) -> LLMMetadata:
        model = self._engine.model
        return LLMMetadata(
            model_name=model.name, context_window=model.window, num_output=MAX_TOKENS
        )

    def complete(self, prompt: str, formatted: bool = False, **kwargs: Any) -> CompletionResponse:
        return self.complete_batch([prompt], **kwargs)[0]

    def stream_complete(
        self, prompt: str, formatted: bool = False, **kwargs: Any
    ) -> CompletionResponseGen:
        """The whole reply as one piece."""
        response = self.complete(prompt, **kwargs)
        yield response.model_copy(update={"delta": response.text})

    def complete_batch(
        self,
        prompts: Sequence[str],
        *,
        json_schema: dict[str, Any] | None = None,
        max_tokens: int = MAX_TOKENS,
        system: str = "",
    ) -> list[CompletionResponse]:
        if not prompts:
            return []
        opening = [Message("system", system)] if system else []
        rendered = (self._engine.render([*opening, Message("user", inert(p))]) for p in prompts)
        model = self._engine.model
        raw = [answering(text, model.reasons) for text in rendered]
        batch = self._engine.complete(raw, Sampling(max_tokens, json_schema=json_schema))
        exchanges.report(exchanges.Exchange(model.name, raw, batch.replies))
        return [
            CompletionResponse(text=reply.text, additional_kwargs={"cut_off": reply.cut_off})
            for reply in batch.replies
        ]
