"""Reading, linking and publishing procedure files."""

import jsonschema
import pytest
import yaml

from kg.citations.parsed_shelf import ParsedShelf
from kg.errors import BadInputError, ConflictError, NotFoundError
from steering.executor.state import Finished
from steering.procedures.catalog import SHIPPED
from steering.procedures.loading import dump, parse, read
from steering.procedures.model import Procedure
from steering.procedures.problems import InvalidProcedureError
from tests.support.statutes import lease

PLAIN = """
stages:
  # Срок
  - id: term
    knowledge: {cite: ч. 1 ст. 1 901-ФЗ}
    conclusion: Лодку нужно вернуть.
"""
FORK = """
stages:
  - id: fork
    question: Так?
    choices:
      - {id: yes, condition: Да, conclusion: Верно.}
      - {id: no, condition: Нет, conclusion: Неверно.}
"""


@pytest.mark.parametrize(
    ("body", "line", "said"),
    [
        ("stages:\n  - id: a\n    direktive: Проверю", 6, "direktive: такого поля нет"),
        ("stages:\n  - id: a\n    directive: А\n    words: много", 7, "целое число"),
        ("stages:\n  - id: a\n    directive: А\n    words: -1", 7, "не меньше 0"),
        ("stages:\n  - id: a b\n    directive: А", 5, "без пробелов"),
        ("stages:\n  - directive: А", 5, "id: обязательное"),
        ("stages: []", 4, "список пуст"),
        ("stages:\n  - id: a\n    directive: Итак: проверю", 6, "ошибка YAML"),
        ("stages:\n\t- id: a", 5, "только пробелы"),
        ("stages:\n  - id: a\n    directive: А\x07", 6, "управляющий символ"),
        ("stages:\n  - id: a\n    directive: А\n    directive: Б", 7, "дважды"),
        ("stages:\n  - id: a\n    knowledge:\n      query: {question}", 7, "нужны кавычки"),
        ("stages:\n  - &a {id: a, directive: А}\n  - *a", 5, "используйте use"),
        ("stages:\n  - {id: a, directive: А}\n  - {id: a, directive: Б}", 6, "занят в строке 5"),
        ("stages:\n  - {id: a, directive: А}\n  - {id: b, title: Б}", 6, "тупик"),
        (FORK.replace("Нет", "да."), 9, "повторяет условие ветви «yes»"),
        (FORK.replace("condition: Нет, ", ""), 9, "нет условия"),
        (FORK.replace("    question: Так?\n", ""), 6, "нет вопроса"),
        (FORK.rsplit("      - ", 1)[0], 7, "хотя бы две ветви"),
        (FORK + "  - {id: b, when: maybe, directive: Б}", 10, "нет такого шага"),
        ("stages:\n  - {id: a, when: b, directive: А}\n  - {id: b, directive: Б}", 5, "цикл"),
        (
            "stages:\n  - id: p\n    parallel:\n"
            "      - {id: a, directive: А}\n      - {id: b, when: a, directive: Б}",
            8,
            "нет пути",
        ),
        ("stages:\n  - {id: a, use: nothing}", 5, "«nothing»"),
        ("stages:\n  - {id: a, use: data-breach/nothing}", 5, "нет шага «nothing»"),
        ("stages:\n  - {id: a, use: test}", 5, "цикл: test → test"),
        (
            "shared:\n  - {id: x, use: y}\n  - {id: y, use: x}\nstages:\n  - {id: a, use: x}",
            8,
            "цикл: test/x → test/y → test/x",
        ),
    ],
)
def test_a_bad_procedure_is_refused_at_its_line(catalog, written, body, line, said):
    with pytest.raises(InvalidProcedureError) as refusal:
        catalog.link(written(body))
    [problem] = refusal.value.problems
    assert (problem.line, said in problem.message) == (line, True), problem
    assert f"строка {line}" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "это не процедура"),
        ("format: 2\nid: a\nnovelty: 1", "обновите"),
        ("a: " + "[" * 5000, "вложенность"),
        ("#" * 600_000, "больше 500 КБ"),
    ],
    ids=["empty", "newer", "deep", "huge"],
)
def test_what_is_no_procedure_is_named(text, said):
    with pytest.raises(InvalidProcedureError, match=said):
        parse(text)


def test_uses_cannot_multiply_without_bound(catalog, written):
    doubling = "".join(
        f"  - {{id: s{n}, parallel: [{{id: a{n}, use: s{n + 1}}}, {{id: b{n}, use: s{n + 1}}}]}}\n"
        for n in range(18)
    )
    body = f"shared:\n{doubling}  - {{id: s18, directive: А}}\nstages:\n  - {{id: x, use: s0}}"
    with pytest.raises(InvalidProcedureError, match="больше 1000 шагов"):
        catalog.link(written(body))


def test_yes_and_no_are_words_and_signs_tell_conditions_apart(written):
    body = FORK.replace("Да", "срок > 10").replace("Нет", "срок < 10")
    assert [choice.id for choice in written(body).written.stages[0].choices] == ["yes", "no"]


def test_the_hash_follows_content_and_not_layout(written, tmp_path):
    plain = written(PLAIN)
    saved_on_windows = tmp_path / "any name.yml"
    pasted = plain.text.replace(" ", "\u00a0").replace("\n", "\r\n")
    saved_on_windows.write_bytes(pasted.encode("utf-8-sig"))
    assert read(saved_on_windows).written.digest == plain.written.digest
    assert parse(dump(plain.written)).written == plain.written
    assert written(PLAIN.replace("нужно", "не нужно")).written.digest != plain.written.digest


def test_recorded_hashes_stay_valid(written):
    assert written(PLAIN).written.digest[:16] == "fe10002b561b660d"


def test_another_encoding_is_named(written, tmp_path):
    (tmp_path / "a.yaml").write_bytes(written(PLAIN).text.encode("cp1251"))
    with pytest.raises(BadInputError, match="UTF-8"):
        read(tmp_path / "a.yaml")


def test_used_steps_are_named_after_their_user_and_keep_their_conditions(catalog, written):
    file = written("""
        stages:
          - {id: leak, use: data-breach}
          - {id: then, when: leak/breach, directive: Дальше}
    """)
    linked = catalog.link(file)
    assert linked.path_to("leak/notices")[-1].when == ("leak/breach", "leak/harm-unclear")
    assert "leak/summary" not in {step.id for step in linked.walk()}
    assert file.line("leak/notices", "when") == 5


def test_an_edit_of_a_used_procedure_changes_the_users_hash(catalog, written, tmp_path):
    (tmp_path / "procedures").mkdir()
    user = written("stages:\n  - {id: a, use: inner/term}")
    digests = set()
    for body in (PLAIN, PLAIN.replace("нужно", "не нужно")):
        (tmp_path / "procedures/x.yaml").write_text(written(body, "inner").text, encoding="utf-8")
        digests.add(catalog.link(user).digest)
    assert len(digests) == 2


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.yaml")), ids=lambda path: path.stem)
def test_shipped_procedures_fit_the_schema_and_say_that_they_are_drafts(catalog, path):
    jsonschema.validate(yaml.safe_load(path.read_bytes()), Procedure.model_json_schema())
    assert "написана моделью и не проверена юристом" in catalog.link(read(path)).notice


def test_a_broken_file_hides_only_the_procedure_that_it_replaces(catalog, tmp_path):
    (tmp_path / "procedures").mkdir()
    (tmp_path / "procedures/mine.yaml").write_text("format: 1\nid: data-breach\nstages: []")
    with pytest.raises(InvalidProcedureError, match=r"mine\.yaml"):
        catalog.get("data-breach")
    assert catalog.get("consultation") in catalog.all()
    assert any("mine.yaml" in str(error) for error in catalog.errors())


def test_a_draft_runs_only_once_it_is_approved(catalog, written, shelf):
    catalog.save_draft(written(PLAIN))
    with pytest.raises(ConflictError):
        catalog.save_draft(written(FORK))
    with pytest.raises(NotFoundError, match="сначала утвердите"):
        catalog.get("test")
    with pytest.raises(NotFoundError, match="consultation"):
        catalog.get("other")
    catalog.publish(catalog.draft("test"), "Юрист: Иванова", shelf)
    assert catalog.get("test").status == "approved"
    assert "Юрист: Иванова" in catalog.get("test").notice
    assert catalog.drafts() == []


def test_approving_again_keeps_comments_and_an_edit_voids_approval(catalog, written, shelf):
    catalog.publish(written(PLAIN), "Первый", shelf)
    catalog.publish(catalog.file("test"), "Второй", shelf)
    text = catalog.file("test").text
    assert "# Срок" in text
    assert "Первый" not in text
    edited = catalog.link(parse(text.replace("нужно", "не нужно")))
    assert edited.status == "draft"
    assert "изменена после утверждения" in edited.notice


@pytest.mark.parametrize(
    ("body", "by", "said"),
    [
        (PLAIN, " ", "Назовите"),
        (PLAIN + "expert_questions: [{question: Что существенно}]", "Юрист", "вопросы к эксперту"),
        (PLAIN.replace("ст. 1", "ст. 99"), "Юрист", "99"),
    ],
)
def test_what_cannot_be_approved_is_not_published(catalog, written, shelf, body, by, said):
    with pytest.raises(BadInputError, match=said):
        catalog.publish(written(body), by, shelf)
    assert "test" not in [procedure.id for procedure in catalog.all()]


def test_a_run_says_that_the_law_changed_after_approval(catalog, written, shelf, session):
    catalog.publish(written(PLAIN), "Юрист", shelf)
    assert session("test", None).run().state.warnings == []
    outcome = session("test", None, shelf=ParsedShelf([lease("четырнадцати")])).run()
    assert isinstance(outcome, Finished)
    assert "чем загруженный: ч. 1 ст. 1 901-ФЗ" in outcome.state.warnings[0]


@pytest.mark.parametrize(
    "question",
    [
        "В какой срок оператор уведомляет уполномоченный орган о неправомерной передаче данных?",
        "У нас утекла база с телефонами клиентов, что теперь?",
        "Сайт взломали, данные пользователей похищены",
    ],
)
def test_a_procedure_is_suggested_for_its_questions(catalog, question):
    assert catalog.suggest(question).id == "data-breach"


@pytest.mark.parametrize(
    "question",
    ["Что такое персональные данные?", "В какой срок уведомить работника о сокращении?", "???"],
)
def test_nothing_is_suggested_for_other_questions(catalog, question):
    assert catalog.suggest(question) is None
