"""A linear layer multiplied in 8-bit integers by ONNX Runtime. It fits any architecture.

Each token is scaled by itself, so a text gives the same numbers in any batch. The libraries' own
dynamic int8 scales by the whole input, which costs a ModernBERT 4% of its cosine.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import numpy_helper
from scipy.linalg import hadamard

from retrieval.options import Precision

# Without VNNI a processor adds two products in 16 bits, and larger weights would overflow them.
_LARGEST_WEIGHT = 63
_ROWS_AT_ONCE = 4096
_ENCODER_BLOCK = 16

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


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, graph: Path | bytes, bias: Any, threads: int = 1) -> None:
        super().__init__()
        options = _session_options(threads)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.bias = bias

    def forward(self, x: Any) -> Any:
        (rows,) = self._session.run(None, {"x": x.reshape(-1, x.shape[-1]).numpy()})
        y = torch.from_numpy(rows).reshape(*x.shape[:-1], -1)
        return y if self.bias is None else y.add_(self.bias)


def uses_int8(precision: Precision) -> bool:
    """It has been measured on x86 alone."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return precision == "int8" or (precision == "auto" and is_x86)


def set_precision(network: Any, precision: Precision) -> None:
    network.eval()
    if uses_int8(precision):
        for name, layer in linear_layers(network).items():
            graph = graph_of(layer.weight.detach(), _ENCODER_BLOCK).SerializeToString()
            network.set_submodule(name, Int8Linear(graph, layer.bias))


def linear_layers(model: Any) -> dict[str, Any]:
    return {name: part for name, part in model.named_modules() if type(part) is torch.nn.Linear}


def graph_of(weight: Any, largest_block: int) -> onnx.ModelProto:
    """A larger block of rotation rounds more finely, and takes longer."""
    block = math.gcd(weight.shape[1], largest_block)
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
