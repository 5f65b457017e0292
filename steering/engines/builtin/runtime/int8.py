"""A transformers model whose matrices are multiplied in 8-bit integers by ONNX Runtime.

On disk (format 1): the model's own configuration and tokenizer, an ONNX graph for each linear
layer, and the remaining parameters.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
import transformers
from onnx import numpy_helper
from safetensors.torch import load_file, save_file
from scipy.linalg import hadamard

from kg.progress import Progress

_REST = "rest.safetensors"
_LAYERS = "layers"
# Without VNNI a processor adds two products in 16 bits, and larger weights would overflow them.
_LARGEST_WEIGHT = 63
_LARGEST_BLOCK = 64
_ROWS_AT_ONCE = 4096

# A few of a token's components are a hundred times the rest, which would all round to zero.
# Rotating inputs and weights alike spreads them out and leaves the product as it was.
_GRAPH = """
<ir_version: 10, opset_import: ["" : 21]>
linear (float[tokens, inputs] x) => (float[tokens, outputs] y)
<float most = {127}, float one = {1}, uint8 zero = {128}, float tiny = {1e-12},
 int64[1] last = {1}>
{
    pieces = Reshape(x, blocks)
    turned_pieces = MatMul(pieces, rotation)
    shape = Shape(x)
    turned = Reshape(turned_pieces, shape)
    sizes = Abs(turned)
    largest = ReduceMax(sizes, last)
    bound = Max(largest, tiny)
    step = Div(bound, most)
    scaled = Div(turned, step)
    rounded = QuantizeLinear(scaled, one, zero)
    sums = MatMulInteger(rounded, weights, zero)
    real = Cast<to = 1>(sums)
    weighted = Mul(real, steps)
    y = Mul(weighted, step)
}
"""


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
    layers = _linear_layers(model)
    for done, (name, layer) in enumerate(layers.items(), 1):
        onnx.save(_graph(layer.weight.detach()), target / _LAYERS / f"{name}.onnx")
        layer.weight = None
        progress("Сжатие весов", done, len(layers))
    rest = dict(model.named_parameters()) | dict(model.named_buffers())
    save_file({name: value.detach().contiguous() for name, value in rest.items()}, target / _REST)


def load(folder: Path, threads: int = 1) -> Any:
    options = _session_options(threads)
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
    for name, layer in _linear_layers(model).items():
        file = folder / _LAYERS / f"{name}.onnx"
        session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        model.set_submodule(name, _Linear(session, layer.bias))
    model.generation_config = transformers.GenerationConfig.from_pretrained(folder)
    return model.eval()


class _Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, session: Any, bias: Any) -> None:
        super().__init__()
        self._session = session
        self.bias = bias

    def forward(self, x: Any) -> Any:
        (rows,) = self._session.run(None, {"x": x.reshape(-1, x.shape[-1]).numpy()})
        y = torch.from_numpy(rows).reshape(*x.shape[:-1], -1)
        return y if self.bias is None else y + self.bias


def _linear_layers(model: Any) -> dict[str, Any]:
    return {name: part for name, part in model.named_modules() if type(part) is torch.nn.Linear}


def _graph(weight: Any) -> onnx.ModelProto:
    block = math.gcd(weight.shape[1], _LARGEST_BLOCK)
    rotation = torch.from_numpy(hadamard(block) / math.sqrt(block)).float()
    rounded, steps = [], []
    for rows in weight.split(_ROWS_AT_ONCE):
        turned = (rows.float().reshape(-1, block) @ rotation).reshape(rows.shape)
        steps.append((turned.abs().amax(1) / _LARGEST_WEIGHT).clamp(min=1e-12))
        rounded.append(turned.div_(steps[-1][:, None]).round_().to(torch.int8))
    constants = {
        "blocks": np.array([-1, block], np.int64),
        "rotation": rotation.numpy(),
        "weights": torch.cat(rounded).T.contiguous().numpy(),
        "steps": torch.cat(steps).numpy(),
    }
    model = onnx.parser.parse_model(_GRAPH)
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
    return model


def _session_options(threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    # Each layer has threads of its own. A shared pool cannot be told not to spin, and spinning
    # halves the speed when anything else runs.
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    return options
