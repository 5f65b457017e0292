"""The [retrieval] and [embedding] sections of the settings."""

from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_QUERY_CHARS = 20_000
MAX_K = 100

# The default of formats 1 and 2. A store that it filled is searched by it until `reembed`.
FORMER_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ADDED_MODES = sorted(
    file.stem.removesuffix("_mode") for file in Path(__file__).parent.glob("modes/*_mode.py")
)

Precision = Literal["auto", "int8", "float32"]


class Mode(StrEnum):
    BLANK = "blank"
    CHUNKS = "chunks"
    TRIPLETS = "triplets"
    FULL = "full"
    PAPER_FULL = "paper-full"
    WALK = "walk"
    PAGERANK = "pagerank"
    CYPHER = "cypher"
    AGENT = "agent"
    # A file `modes/NAME_mode.py` adds the mode NAME: see CONTRIBUTING.md.
    vars().update({name.upper(): name for name in _ADDED_MODES})

    @property
    def needs_model(self) -> bool:
        return self in (Mode.CYPHER, Mode.AGENT)


class EmbeddingOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = Field(
        "ibm-granite/granite-embedding-97m-multilingual-r2",
        min_length=1,
        description="A sentence-transformers model: its name on Hugging Face, or a folder.",
    )
    query_prefix: str = Field("", description="Put before a question; e5 models need `query: `.")
    passage_prefix: str = Field(
        "", description="Put before a provision; e5 models need `passage: `."
    )
    device: str = Field(
        "auto", description="A torch device; `auto` is CUDA if there is one, and else the CPU."
    )
    precision: Precision = Field(
        "auto",
        description="`auto` is `int8` on an x86 processor with AVX2, and `float32` elsewhere.",
    )


class RetrievalOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    mode: Mode = Field(Mode.FULL, description="The mode of a request that names none.")
    k: int = Field(3, ge=1, le=MAX_K, description="How many hits a search returns.")
    budget: int = Field(6000, ge=200, description="The most characters in a context.")
    rerank: bool = Field(True, description="Whether `full` reorders its hits with the reranker.")
    reranker: str = Field(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        min_length=1,
        description="A cross-encoder: its name on Hugging Face, or a folder. It runs on the "
        "embedder's device, at the embedder's precision.",
    )
    rerank_pairs: int = Field(8, ge=1, le=200, description="How many hits the reranker reads.")
    walk_depth: int = Field(2, ge=1, le=5, description="How many edges `walk` goes from a hit.")
    agent_rounds: int = Field(3, ge=1, le=10, description="The most searches that `agent` makes.")
