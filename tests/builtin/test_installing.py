"""From a setting to installed weights. The models are random ones of a few kilobytes."""

import os
import shutil
from types import SimpleNamespace

import psutil
import pytest
import torch
import transformers
from safetensors.torch import save_file

from kg.errors import BadInputError, UnavailableError
from kg.progress import silent
from steering.engines.builtin.installing import Installer
from steering.engines.builtin.runtime import int8
from steering.engines.builtin.to_gguf import convert
from steering.engines.options import EngineOptions
from tests.support.builtin import TINY

TOKENS = torch.arange(100, 140)[None]


@pytest.fixture
def installer(tmp_path):
    def installer(weights, **more):
        options = {"weights": str(weights), "folder": tmp_path / "модели", "runtime": "onnx"}
        return Installer(EngineOptions(**options | more), silent)

    return installer


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(TINY["weights"])


@pytest.fixture
def saved(tmp_path, tokenizer):
    def saved(kind="llama"):
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(
            kind,
            vocab_size=len(tokenizer),
            hidden_size=64,
            intermediate_size=96,
            num_hidden_layers=4,
            num_attention_heads=4,
            num_key_value_heads=2,
            head_dim=16,
            # Large enough for attention to matter.
            initializer_range=0.1,
            bos_token_id=1,
            eos_token_id=2,
            pad_token_id=0,
        )
        model = transformers.AutoModelForCausalLM.from_config(config).eval()
        for part in (model, tokenizer):
            part.save_pretrained(tmp_path / kind)
        return model, tmp_path / kind

    return saved


def likeness(model, installed):
    with torch.inference_mode():
        logits = [m(TOKENS).logits.flatten() for m in (model, int8.load(installed.weights))]
    return torch.cosine_similarity(*logits, dim=0)


@pytest.mark.parametrize("kind", ["llama", "smollm3", "qwen2", "qwen3", "granite"])
def test_a_compressed_model_computes_what_its_original_does(installer, saved, kind):
    model, folder = saved(kind)
    assert likeness(model, installer(folder).install()) > 0.99


def test_a_gguf_file_is_served_without_llama_cpp(installer, saved, tmp_path):
    model, folder = saved()
    convert(folder, tmp_path / "мои веса.gguf", silent)
    assert likeness(model, installer(tmp_path / "мои веса.gguf").install()) > 0.9


def test_the_users_own_server_is_preferred_and_takes_a_gguf_file_as_it_is(
    installer, tmp_path, monkeypatch
):
    weights = tmp_path / "model.gguf"
    weights.write_bytes(b"GGUF")
    monkeypatch.setenv("PATH", str(tmp_path))
    for program, runtime in (("ollama", "ollama"), ("llama-server", "llama.cpp")):
        with pytest.raises(BadInputError, match=program):
            installer(weights, runtime=runtime).install()
        (tmp_path / program).touch(0o700)
        found = installer(weights, runtime=None).install()
        assert (found.runtime, found.weights) == (runtime, weights)


def test_weights_that_are_replaced_are_installed_again(installer, saved):
    _, folder = saved()
    installed = installer(folder).install()
    assert installer(folder).installed() == installed
    os.utime(folder / "model.safetensors", (1, 1))
    assert installer(folder).installed() is None


@pytest.mark.parametrize(
    ("module", "name", "answer", "said"),
    [
        (psutil, "virtual_memory", {"total": 4e9, "available": 4e9}, "Мало памяти.*всего 4,0 ГБ"),
        (psutil, "virtual_memory", {"total": 16e9, "available": 1e9}, "свободно 1,0 ГБ"),
        (shutil, "disk_usage", {"free": 1e8}, "Мало места.*свободно 0,1 ГБ"),
    ],
)
def test_a_shortage_is_said_before_the_download(
    installer, tmp_path, monkeypatch, module, name, answer, said
):
    monkeypatch.setattr(module, name, lambda *_: SimpleNamespace(**answer))
    with pytest.raises(UnavailableError, match=said):
        installer(TINY["weights"]).install()
    assert list(tmp_path.rglob("*.safetensors")) == []


@pytest.mark.parametrize("weights", ["./нет.gguf", "SmolLM3", "model.gguf", __file__])
def test_what_is_no_model_is_named(installer, weights):
    with pytest.raises(BadInputError, match=r"llm\.weights"):
        installer(weights).install()


@pytest.mark.parametrize(
    "damage", [lambda file: os.truncate(file, 1000), lambda file: save_file({"x": TOKENS}, file)]
)
def test_a_damaged_model_is_named_and_leaves_nothing_installed(installer, saved, damage):
    _, folder = saved()
    damage(folder / "model.safetensors")
    with pytest.raises(UnavailableError, match="Не удалось преобразовать"):
        installer(folder).install()
    assert installer(folder).installed() is None
