"""A transformers model whose matrices are multiplied in 8-bit integers by ONNX Runtime.

On disk (format 1): the model's own configuration and tokenizer, an ONNX graph for each linear
layer, and the remaining parameters.
"""

from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from safetensors.torch import load_file, save_file

from kg.progress import Progress
from retrieval.models.int8 import Int8Linear, graph_of, linear_layers

_REST = "rest.safetensors"
_LAYERS = "layers"
_LARGEST_BLOCK = 64


def compress(source: Path, target: Path, progress: Progress) -> None:
    """`source` is a folder with a hub's model, or a GGUF file."""
    folder, gguf = (source, {}) if source.is_dir() else (source.parent, {"gguf_file": source.name})
    opening = gguf | {"trust_remote_code": False}
    transformers.logging.disable_progress_bar()
    progress("Чтение весов")
    dtype = torch.bfloat16 if gguf else "auto"
    model, report = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype=dtype, output_loading_info=True, **opening
    )
    # The library fills what is missing with random numbers.
    if report["missing_keys"]:
        raise ValueError(f"в них нет {min(report['missing_keys'])}")
    (target / _LAYERS).mkdir(parents=True)
    transformers.AutoTokenizer.from_pretrained(folder, **opening).save_pretrained(target)
    model.config.save_pretrained(target)
    model.generation_config.save_pretrained(target)
    layers = linear_layers(model)
    for done, (name, layer) in enumerate(layers.items(), 1):
        onnx.save(
            graph_of(layer.weight.detach(), _LARGEST_BLOCK), target / _LAYERS / f"{name}.onnx"
        )
        layer.weight = None
        progress("Сжатие весов", done, len(layers))
    rest = dict(model.named_parameters()) | dict(model.named_buffers())
    save_file({name: value.detach().contiguous() for name, value in rest.items()}, target / _REST)


def load(folder: Path, threads: int = 1) -> Any:
    config = transformers.AutoConfig.from_pretrained(folder)
    with torch.device("meta"):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.float32)
    embeddings = model.get_input_embeddings()
    # The file is mapped, so only the rows of tokens that occur are ever in memory.
    embeddings.register_forward_hook(lambda _module, _tokens, rows: rows.float())
    for name, value in load_file(folder / _REST).items():
        owner, _, field = name.rpartition(".")
        module = model.get_submodule(owner)
        if value.is_floating_point() and module is not embeddings:
            value = value.float()
        is_parameter = isinstance(getattr(module, field), torch.nn.Parameter)
        setattr(module, field, torch.nn.Parameter(value, False) if is_parameter else value)
    for name, layer in linear_layers(model).items():
        file = folder / _LAYERS / f"{name}.onnx"
        model.set_submodule(name, Int8Linear(file, layer.bias, threads))
    model.generation_config = transformers.GenerationConfig.from_pretrained(folder)
    return model.eval()
