"""A procedure's words are read as typed, or its author is told why not."""

import pytest

from kg.errors import BadInputError
from steering.procedures.catalog import SHIPPED, Catalog
from steering.procedures.loading import dump, parse, read
from steering.procedures.problems import InvalidProcedureError


def procedure(step):
    return parse(f"format: 1\nid: own\ntitle: Своя\nstages:\n  - id: a # шаг #1\n    {step}\n")


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("conclusion: По договору #5 срок не продлевается.", "«#5 срок не продлевается.»"),
        ("conclusion: По договору # 5 срок не продлевается.", "«# 5 срок"),
        ("conclusion: По договору #А-5 срок не продлевается.", "«#А-5 срок"),
        ("conclusion: См. дог. #5", "«#5»"),
        ("conclusion: По договору\n      #5 срок не продлевается.", "«#5 срок"),
        ("directive: А\n    conclusion: #5 не продлевается.", "«#5 не"),
        ("directive: А\n    knowledge:\n      text: Приказ #7 отменён", "«#7 отменён»"),
        ("directive: А\nexamples:\n  - Договор #5 истёк", "«#5 истёк»"),
        ("conclusion: !NB срок истёк", "«!NB»"),
        ("conclusion: ! Срок истёк", "«!»"),
        ("conclusion: &Co не отвечает", "«&Co»"),
        ('conclusion: "Файл в C:\\temp\\new"', "в одинарные"),
        ('conclusion: "Файл в C:\\Users"', "в одинарные"),
        ("directive: А\n    knowledge: {text: Срок истёк, но его продлят}", "«но его продлят»"),
    ],
)
def test_words_that_yaml_would_drop_are_an_error(step, said):
    with pytest.raises(InvalidProcedureError) as refusal:
        procedure(step)
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("step", "conclusion"),
    [
        ('conclusion: "По договору #5" #6', "По договору #5"),
        ("conclusion: >\n      По договору #5\n      #6", "По договору #5 #6"),
        ("conclusion: По договору №5 и C#", "По договору №5 и C#"),
        ("conclusion: Срок истёк. # уточнить", "Срок истёк."),
        ("conclusion: Срок истёк  # 2 варианта", "Срок истёк"),
        ("conclusion: Срок истёк\n    #2 вариант\n    words: 5 #6", "Срок истёк"),
        ("conclusion: Срок истёк\n      # уточнить", "Срок истёк"),
    ],
)
def test_quoted_text_and_plain_comments_stay_as_they_are(step, conclusion):
    file = procedure(step)
    assert (file.written.stages[0].conclusion, file.doubts) == (conclusion, ())
    assert parse(dump(file.written)).written == file.written


def test_a_comment_that_may_be_text_is_pointed_out():
    (doubt,) = procedure("conclusion: Знак # обязателен").doubts
    assert (doubt.line, "«# обязателен»" in doubt.message) == (6, True)
    assert [path for path in SHIPPED.glob("*.yaml") if read(path).doubts] == []


def test_a_named_folder_that_is_missing_or_unreadable_is_an_error(tmp_path):
    assert Catalog(tmp_path / "none").all()
    named = Catalog(tmp_path / "none", must_exist=True)
    for use in (named.all, named.paths, named.errors, lambda: named.get("consultation")):
        with pytest.raises(BadInputError, match=r"none нет.*procedures\.directory"):
            use()
    (tmp_path / "none").touch()
    with pytest.raises(BadInputError, match="не читается"):
        named.all()
