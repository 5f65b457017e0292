"""What becomes of a model's reading. The scripted model only supplies the words."""

import re

import pytest

from retrieval.ranking.calibration import shipped
from retrieval.ranking.chooser import Chooser
from steering.consultation import quoting
from steering.consultation.consultant import RunFailedError
from steering.engines.engine import EngineError, Reply
from steering.engines.options import EngineOptions
from tests.runs.questions import ask
from tests.support.applications import variant_of
from tests.support.builtin import started
from tests.support.own_laws import LOSS, NOTICE

RULES = "Обязан ли смотритель опубликовать правила посещения оранжереи?"
PUBLISHES = " смотритель обязан опубликовать правила посещения."
FIRST_NOTICE = f"п. 1 {NOTICE}"


def test_yes_opens_the_answer_when_the_verifier_and_the_model_agree(app_with):
    answer = ask(app_with(thought=PUBLISHES), RULES)
    first = answer.claims[0]
    assert answer.direct and first.verified and first.citations == ("ч. 2 ст. 3 8001-ФЗ",)
    assert first.text.startswith("Да") and first.propositions[0].text == "Да"
    assert [claim.id for claim in answer.claims] == [f"c{n + 1}" for n in range(len(answer.claims))]


def test_a_yes_or_no_that_only_the_model_says_is_not_shown(app_with):
    def doubts_the_yes(prompt):
        return 0.1 if "is the answer" in prompt else 0.9

    app = app_with(thought=f"Нет,{PUBLISHES}", yes=doubts_the_yes)
    answer = ask(app, RULES)
    assert any("is the answer" in prompt for prompt in app.engine.prompts)
    assert not answer.claims[0].text.startswith(("Да", "Нет"))


def test_the_figure_is_copied_from_the_law_and_its_whole_list_follows(app_with):
    answer = ask(app_with(thought="Всего за 24 часа, и больше никому ничего."))
    first, whole = answer.claims[:2]
    assert first.text.startswith("В течение двадцати четырех часов: в случае гибели")
    assert (first.citations, whole.citations) == ((FIRST_NOTICE,), (NOTICE,))
    assert answer.direct and answer.status == "answered" and "никому" not in answer.text


@pytest.mark.parametrize(
    "said",
    [
        "Смотритель обязан уведомить ботанический совет в течение 48 часов.",
        # True of the second notice, which was not asked about.
        "Смотритель обязан уведомить ботанический совет в течение семидесяти двух часов.",
        Reply(text="Смотритель обязан уведомить ботанический совет", cut_off=True),
        "",
    ],
)
def test_a_wrong_or_unfinished_sentence_leaves_the_laws_own_words(app_with, said):
    answer = ask(app_with(thought=said))
    assert (answer.claims[0].type, answer.claims[0].citations) == ("Quote", (NOTICE,))
    assert all(claim.type == "Quote" for claim in answer.claims) and "48" not in answer.text


def test_the_model_neither_cites_nor_retells_a_definition(app_with):
    cites = " по части 2 статьи 3 смотритель обязан опубликовать правила посещения."
    assert "статьи 3" not in ask(app_with(thought=cites), RULES).claims[0].text
    app = app_with(thought="Редкое растение встречается в пяти оранжереях.")
    answer = ask(app, "Что такое редкое растение?")
    assert answer.direct and answer.claims[0].type == "Quote"
    assert not any("Ответь" in prompt for prompt in app.engine.prompts)


def test_the_models_doubt_takes_an_answer_back_to_the_nearest(app_with, monkeypatch):
    # However sure the search is, the model is asked.
    monkeypatch.setattr("steering.consultation.answering.SETTLED", 1.1)
    app = app_with(yes=0.0)
    trusting = shipped().model_copy(update={"reading": {"bias": 0, "odds": 2}})
    app.consultant._chooser = Chooser(app.reranker, trusting)
    answer = ask(app)
    assert ask(app_with()).direct and not answer.direct
    assert answer.nearest and all("directly answer" in prompt for prompt in app.engine.prompts)


def test_the_provisions_come_before_the_model_is_asked_and_no_claim_before_its_verdict(app_with):
    app, seen = app_with(thought=PUBLISHES), []
    answer = ask(app, RULES, on_event=seen.append)
    kinds = [update.type for update in seen]
    assert kinds.index("provisions_found") < kinds.index("model_called")
    assert [u.claim for u in seen if u.type == "claim_checked"] == list(answer.claims)
    first, *later = (prompt.rpartition("\n\nВопрос: ")[0] for prompt in app.engine.prompts)
    assert later and set(later) == {first}


def test_the_quotations_are_built_once(app_with, monkeypatch):
    built, build = [], quoting.quoted_in_answer
    monkeypatch.setattr(
        quoting, "quoted_in_answer", lambda *a, **k: built.append(a) or build(*a, **k)
    )
    answer = ask(app_with(thought=PUBLISHES), RULES)
    assert (len(built), answer.claims[0].type) == (1, "Assertion")


def test_when_the_built_in_model_dies_the_user_gets_the_provisions_and_the_reason(app_with):
    def die(prompt):
        raise EngineError("Сервер модели недоступен.")

    app = app_with(thought=die, yes=die)
    with pytest.raises(RunFailedError):
        ask(app)
    app.engine.managed = True
    answer = ask(app)
    assert (answer.status, answer.failure.fault) == ("needs_review", "no_reply")
    assert "Сервер модели недоступен" in answer.text and answer.claims[0].citations == (NOTICE,)


def test_a_real_server_reads_one_passage_at_a_time(own_steered, tmp_path):
    seen = []
    answer = ask(variant_of(own_steered, home=tmp_path), RULES, on_event=seen.append)
    replies = [update for update in seen if update.type == "model_replied"]
    weighed = [update.replies[0].probabilities for update in replies if update.purpose == "reading"]
    assert weighed and all(sum(shares.values()) == pytest.approx(1) for shares in weighed)
    assert replies[-1].replies[0].text and replies[-1].usage.cached_tokens
    assert answer.claims[0].citations == ("ч. 2 ст. 3 8001-ФЗ",)


@pytest.mark.optin
@pytest.mark.parametrize(
    ("question", "words"),
    [(LOSS, "двадцати четырех|24"), (RULES, "^Да")],
)
def test_the_default_model_answers_first(own_laws, default_model, tmp_path, question, words):
    app = variant_of(own_laws, home=tmp_path)
    app.engine = default_model
    answer = ask(app, question)
    assert answer.direct and answer.claims[0].type == "Assertion"
    assert re.search(words, answer.claims[0].text)


@pytest.fixture(scope="module")
def default_model(tmp_path_factory):
    with started(
        tmp_path_factory.mktemp("model"), weights=EngineOptions().weights, folder=None
    ) as model:
        yield model.engine()
