"""The [verifier] section of the settings."""

from pydantic import BaseModel, ConfigDict, Field

from retrieval.options import Precision


class VerifierOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = Field(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        min_length=1,
        description="Entailment model: a Hugging Face name or a folder. Its labels must include "
        "`entailment` and `contradiction`. It is loaded when a claim first needs it.",
    )
    device: str = Field(
        "auto",
        description="Where the entailment model runs: `auto` (CUDA if present), `cpu`, `cuda:1`.",
    )
    precision: Precision = Field(
        "auto",
        description="Arithmetic of the entailment model on a CPU, as in `embedding.precision`.",
    )
    threshold: float = Field(
        0.1,
        gt=0,
        lt=1,
        description="Least probability of entailment for a claim that has passed the deterministic "
        "checks and uses the source's own words. The bar rises with the share of other words.",
    )
