"""A CPU model server: the model's code from transformers, its matrices in ONNX Runtime."""

import os

# ONNX Runtime reads this once, on import, and otherwise reports to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
