"""The default model itself. Opt-in, since it downloads 6 GB: `pytest -m optin tests/builtin`."""

import pytest
import torch
import transformers

from kg.progress import silent
from steering.engines.builtin.installing import Installer
from steering.engines.builtin.runtime import int8
from steering.engines.engine import Message, Sampling
from steering.engines.options import EngineOptions
from steering.engines.probe import probe
from steering.engines.thinking import answering
from tests.support.builtin import started

pytestmark = pytest.mark.optin

DEFAULT = EngineOptions(runtime="onnx")
RULE = (
    "Пользователь обязан уведомить прокатчика об утрате зонта не позднее трех рабочих дней со дня "
    "утраты, за исключением случаев, когда зонт утрачен вследствие непреодолимой силы. Прокатчик "
    "не вправе требовать плату за время, в течение которого пользователь не мог пользоваться "
    "зонтом по причинам, за которые он не отвечает."
)


def test_it_has_every_feature_and_reads_a_period_off_a_rule(tmp_path):
    with started(tmp_path, weights=DEFAULT.weights, folder=None) as model:
        engine = model.engine()
        assert [feature for feature in probe(engine) if not feature.ok] == []
        question = Message("user", f"{RULE}\n\nВ какой срок нужно сообщить об утрате зонта?")
        prompt = engine.render([Message("system", "Отвечай кратко."), question])
        reply = engine.complete([answering(prompt, True)], Sampling(40)).replies[0]
    assert prompt.startswith("<|im_start|>system\nОтвечай кратко.<|im_end|>")
    assert "рабочих дн" in reply.text


def test_eight_bits_change_its_predictions_little():
    tokens = transformers.AutoTokenizer.from_pretrained(DEFAULT.weights)(RULE, return_tensors="pt")
    compressed = int8.load(Installer(DEFAULT, silent).install().weights)
    with torch.inference_mode():
        got = compressed(tokens.input_ids).logits[0].log_softmax(-1)
        del compressed
        original = transformers.AutoModelForCausalLM.from_pretrained(DEFAULT.weights)
        wanted = original(tokens.input_ids).logits[0].float().log_softmax(-1)
    divergence = (wanted.exp() * (wanted - got)).sum(-1).mean()
    agreement = (wanted.argmax(-1) == got.argmax(-1)).float().mean()
    print(f"{len(got)} tokens: divergence {divergence:.3f} nats, same top token {agreement:.0%}")
    assert divergence < 0.05 and agreement > 0.85
