import json
from types import SimpleNamespace

import pytest
from llama_index.core.llms import CompletionResponse

from ingest.ontology.grounding import grounded
from ingest.ontology.llm import BATCH, LlmExtractor
from ingest.ontology.statements import QUALIFIED, Statement
from kg.errors import UnavailableError
from steering.engines.exchanges import listening

BAN = "Арендаторы не вправе передавать лодку субарендатору."
DUTY = "Арендатор обязан уведомить арендодателя."
IDIOM = "Гребец обязан поставить в известность капитана."
NESTED = "Капитан обязан разъяснить последствия отказа сесть и дать расписку."


@pytest.mark.parametrize(
    ("sentence", "proposed", "kept"),
    [
        (
            BAN,
            "Арендаторы | не вправе передавать | лодку",
            "арендатор | не вправе передавать | лодка",
        ),
        (BAN, "арендатор | вправе передавать | лодка", None),
        (BAN, "арендатор | передавать | лодка", None),
        (BAN, "арендатор | вправе не передавать | лодка", None),
        (BAN, "арендатор | не вправе передавать | катер", None),
        (BAN, "арендодатель | не вправе передавать | лодка", None),
        (BAN, "арендатор | не вправе продавать | лодка", None),
        (DUTY, "арендатор | не обязан уведомить | арендодатель", None),
        (DUTY, "арендатор | вправе уведомить | арендодатель", None),
        (DUTY, "арендодатель | обязан уведомить | арендатор", None),
        (IDIOM, "гребец | обязан поставить | капитан", None),
        (
            IDIOM,
            "гребец | обязан поставить в известность | капитана",
            "гребец | обязан поставить в известность | капитан",
        ),
        (NESTED, "капитан | обязан дать | расписка", None),
        (DUTY, " | обязан уведомить | ", None),
        (
            f"При аварии {DUTY.lower()}",
            "арендатор | обязан уведомить | арендодатель",
            f"арендатор | {QUALIFIED} обязан уведомить | арендодатель",
        ),
    ],
)
def test_only_what_the_provision_says_is_kept(sentence, proposed, kept):
    found = grounded(Statement(*proposed.split(" | ")), [sentence])
    assert found == (kept and Statement(*kept.split(" | ")))


class ScriptedLlm:
    def __init__(self, text, *, cut_off=False, fails_after=None, window=8192):
        self.metadata = SimpleNamespace(model_name="scripted", context_window=window)
        self.reply = CompletionResponse(text=text, additional_kwargs={"cut_off": cut_off})
        self.fails_after = fails_after
        self.batches = []

    def complete_batch(self, prompts, **_):
        if len(self.batches) == self.fails_after:
            raise UnavailableError("down")
        self.batches.append(prompts)
        return [self.reply] * len(prompts)


def reply(*objects):
    proposed = [
        {"subject": "арендатор", "predicate": "обязан вернуть", "object": o} for o in objects
    ]
    return json.dumps({"triplets": proposed}, ensure_ascii=False)


def test_an_item_is_asked_about_with_its_lead_in(article, tmp_path):
    articles, llm = (
        article("Арендатор обязан:", "вернуть лодку."),
        ScriptedLlm(reply("лодку", "кот")),
    )
    [triplet] = LlmExtractor(llm, tmp_path).extract(articles).triplets
    assert llm.batches[0][-1].endswith("Арендатор обязан: вернуть лодку.")
    assert (triplet.object, triplet.provision_key[-4:]) == ("лодка", "/1/1")


def test_an_interrupted_extraction_goes_on_from_its_cache(article, tmp_path):
    articles = article("Арендатор обязан:", *(f"вернуть лодку {n};" for n in range(BATCH + 3)))
    with pytest.raises(UnavailableError):
        LlmExtractor(ScriptedLlm(reply("лодка"), fails_after=1), tmp_path).extract(articles)
    next(tmp_path.rglob("*.json")).write_text('{"trip')
    llm = ScriptedLlm(reply("лодка"))
    ontology = LlmExtractor(llm, tmp_path).extract(articles)
    assert list(map(len, llm.batches)) == [5]
    assert len(ontology.triplets) == BATCH + 3


def test_a_reply_that_is_cut_off_keeps_its_whole_triplets(article, tmp_path):
    llm = ScriptedLlm(reply("лодка", "весла")[:-6], cut_off=True)
    ontology = LlmExtractor(llm, tmp_path).extract(
        article("Арендатор обязан вернуть лодку и весла.")
    )
    assert [triplet.object for triplet in ontology.triplets] == ["лодка"]


def test_a_server_that_ignores_the_schema_is_an_error(article, tmp_path):
    with pytest.raises(UnavailableError, match="не по схеме"):
        LlmExtractor(ScriptedLlm("Конечно! Вот триплеты:"), tmp_path).extract(article(DUTY))


def test_a_provision_longer_than_the_window_is_reported(article, tmp_path):
    llm, steps = ScriptedLlm(reply(), window=700), []
    LlmExtractor(llm, tmp_path).extract(article(DUTY), lambda step, *_: steps.append(step))
    assert not llm.batches
    assert steps[-1].endswith("длиннее окна модели: 1")


def test_a_real_server_keeps_to_the_schema_and_is_asked_once(own_steered, article, tmp_path):
    articles = article("Арендатор обязан вернуть лодку.")
    heard = []
    with listening(heard.append):
        ontology = LlmExtractor(own_steered.llm, tmp_path, max_tokens=80).extract(articles)
    [[reply]] = (exchange.replies for exchange in heard)
    assert "".join(reply.text.split()).startswith('{"triplets":[')
    [cached] = tmp_path.rglob("*.json")
    assert "triplets" in json.loads(cached.read_text(encoding="utf-8"))
    assert ontology.entities <= {"арендатор", "лодка"}
    down = ScriptedLlm("", fails_after=0)
    down.metadata = own_steered.llm.metadata
    assert LlmExtractor(down, tmp_path, max_tokens=80).extract(articles) == ontology
