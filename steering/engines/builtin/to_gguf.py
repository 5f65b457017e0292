"""A hub's safetensors as one quantised GGUF file, a few megabytes in memory at a time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf import TokenType
from numpy.typing import NDArray
from safetensors import safe_open

from kg.errors import UnavailableError
from kg.progress import Progress

_ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
}
# These rotate neighbouring components of a head, where the hub's code rotates its two halves.
_INTERLEAVED = (gguf.MODEL_ARCH.LLAMA, gguf.MODEL_ARCH.SMOLLM3)
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# A GGUF file cannot hold a tokenizer's first step. It names one that the runtime has built in.
_SPLITTERS = {
    _WORDS.replace("DIGITS", r"\p{N}{1,3}"): "llama-bpe",
    _WORDS.replace("DIGITS", r"\p{N}"): "qwen2",
    "Digits": "smollm",
    "ByteLevel": "gpt-2",
}
_ADVICE = 'укажите в llm.weights файл GGUF или задайте llm.runtime = "onnx".'


@dataclass(frozen=True)
class _Tensor:
    file: Path
    source: str
    name: str
    shape: tuple[int, ...]

    @property
    def kind(self) -> Kind:
        if len(self.shape) == 1:
            return Kind.F32
        # The vocabulary's matrices lose most from rounding.
        return Kind.Q8_0 if self.name in ("token_embd.weight", "output.weight") else Kind.Q4_0


def is_convertible(config: dict[str, Any]) -> bool:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    is_plain = rope.get("rope_type", rope.get("type", "default")) == "default"
    is_known = config.get("model_type") in _ARCHITECTURES
    return is_known and is_plain and "quantization_config" not in config


def convert(folder: Path, target: Path, progress: Progress) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    architecture = _ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    try:
        _describe(writer, config)
        _add_vocabulary(writer, folder, config["vocab_size"])
        tensors = list(_tensors(folder, architecture, config["num_hidden_layers"]))
        for tensor in tensors:
            size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind)))
            writer.add_tensor_info(
                tensor.name, tensor.shape, np.dtype(np.float32), size, tensor.kind
            )
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        heads = {
            "attn_q": config["num_attention_heads"],
            "attn_k": config.get("num_key_value_heads", config["num_attention_heads"]),
        }
        for done, tensor in enumerate(tensors, 1):
            rows = _quantised(tensor)
            if architecture in _INTERLEAVED and (count := heads.get(tensor.name.split(".")[-2])):
                halves = rows.reshape(count, 2, -1, *rows.shape[1:])
                rows = halves.swapaxes(1, 2).reshape(rows.shape)
            writer.write_tensor_data(rows)
            progress("Сжатие весов", done, len(tensors))
    finally:
        writer.close()


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    head = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    first = tokenizer["pre_tokenizer"] or {}
    steps = first.get("pretokenizers") or [first]
    splitter = _SPLITTERS.get(steps[0].get("pattern", {}).get("Regex") or steps[0].get("type"))
    if splitter is None or steps[-1]["type"] != "ByteLevel":
        raise UnavailableError(f"Словарь этой модели Pravograph не преобразует: {_ADVICE}")
    known = {id_: (text, TokenType.NORMAL) for text, id_ in tokenizer["model"]["vocab"].items()}
    for token in tokenizer["added_tokens"]:
        kind = TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED
        known[token["id"]] = (token["content"], kind)
    tokens = [known.get(id_, (f"[PAD{id_}]", TokenType.UNUSED)) for id_ in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    special = gguf.SpecialVocab(folder, load_merges=True)
    # The chat template writes this token itself, if the model wants one.
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def _tensors(folder: Path, architecture: gguf.MODEL_ARCH, layers: int) -> Iterator[_Tensor]:
    names = gguf.get_tensor_name_map(architecture, layers)
    for file in sorted(folder.glob("model*.safetensors")):
        with safe_open(file, "pt") as weights:
            for source in weights.keys():  # noqa: SIM118
                name = names.get_name(source, try_suffixes=(".weight", ".bias"))
                if name is None:
                    raise UnavailableError(f"В весах модели незнакомая часть {source}: {_ADVICE}")
                yield _Tensor(file, source, name, tuple(weights.get_slice(source).get_shape()))


def _quantised(tensor: _Tensor) -> NDArray[Any]:
    step = 1024
    with safe_open(tensor.file, "pt") as weights:
        rows = weights.get_slice(tensor.source)
        return np.concatenate(
            [
                gguf.quantize(rows[start : start + step].float().numpy(), tensor.kind)
                for start in range(0, tensor.shape[0], step)
            ]
        )
