from datetime import date

import pytest

from ingest.convert import convert
from ingest.refreshing import refreshed
from kg.citations.numbering import articles_of, edition_of
from kg.law.tree import Caution, CautionKind
from tests.reading.trees import TITLE, provisions
from tests.support.statutes import lease

FRONT = "---\npravograph: 1\nact: 901-ФЗ\nkind: fz\nedition: 2024-01-10\n---\n\n# О прокате\n\n"
BODY = "Статья 1. Имя\nТекст."
MARCH, EVE = date(2031, 3, 1), date(2031, 2, 28)


@pytest.fixture
def typed(tmp_path):
    def converted(body):
        path = tmp_path / "act.md"
        path.write_text(FRONT + body, encoding="utf-8")
        return provisions(convert(path)[0].statute)

    return converted


@pytest.mark.parametrize(
    "words",
    [
        "Утратил силу.",
        "утратила силу",
        "*Утратила силу.*",
        "Исключена.",
        "Утратил силу с 1 марта 2023 года. - Федеральный закон от 01.02.2023 № 7-ФЗ.",
        "(утратило силу)",
        "Лодки сдаются. (утратило силу)",
        "Лодки сдаются (Утратила силу).",
        "Лодки сдаются. _(утратило силу)_",
        "Лодки сдаются. **(утратило силу)** <!-- с. 2 -->",
        "Лодки сдаются. *утратило силу*",
        "Лодки сдаются. Утратила силу.",
        "(утратила силу) Лодки сдаются.",
        r"Лодки сдаются. \_(утратило силу)\_",
    ],
)
def test_a_repeal_is_read_however_it_is_typed(typed, words):
    found = typed(f"### Статья 1\n\n- **ч. 1** Плоты сдаются.\n\n- **ч. 2** {words}\n")
    assert (found["st1/1"].repealed, found["st1/2"].repealed) == (False, True)
    assert found["st1/2"].text.rstrip(".") in ("", "Лодки сдаются")


@pytest.mark.parametrize(
    "heading",
    [". Утратила силу.", " (утратила силу)", ". Лодки (утратила силу)", "\n\nУтратила силу."],
)
def test_an_article_is_repealed_in_the_same_ways(typed, heading):
    assert typed(f"### Статья 1{heading}\n")["st1"].repealed


@pytest.mark.parametrize(
    "words",
    [
        "Договор утратил силу.",
        "Утратил силу договор, который не продлен сторонами до конца года.",
        "Исключено участие посредников.",
    ],
)
def test_the_laws_own_words_are_no_repeal(typed, words):
    part = typed(f"### Статья 1\n\n- **ч. 1** {words}\n")["st1/1"]
    assert (part.repealed, part.text) == (False, words)


@pytest.mark.parametrize(
    "mark",
    ["(утратило силу с 01.03.2031)", "\n\n  > С 01.03.2031 часть излагается в новой редакции."],
)
def test_typed_words_with_a_day_are_the_law_until_it(typed, mark):
    part = typed(f"### Статья 1\n\n- **ч. 1** Лодки сдаются. {mark}\n")["st1/1"]
    assert (part.text, part.lapse(EVE)) == ("Лодки сдаются.", None)
    assert part.lapse(MARCH)


@pytest.mark.parametrize(
    "note", ["Утратил силу с 01.03.2031.", "Действие документа приостановлено с 01.03.2031."]
)
def test_a_note_typed_under_the_title_binds_the_act(typed, note):
    article = typed(f"> {note}\n\n### Статья 1\n\nЛодки сдаются.\n")["st1"]
    assert (bool(article.lapse(EVE)), bool(article.lapse(MARCH))) == (False, True)


def test_a_publishers_note_tells_when_the_act_begins(read):
    note = "КонсультантПлюс: примечание.\nНачало действия документа - 01.03.2031."
    [article] = articles_of(read(f"{TITLE}\n{note}\n{BODY}")[0].statute)
    assert (article.lapse(EVE).kind, article.lapse(MARCH)) == ("not_yet", None)


@pytest.mark.parametrize(
    "line",
    [
        "Утратил силу с 1 марта 2031 года - Федеральный закон от 01.03.2030 № 7-ФЗ",
        "Утратил силу - Федеральный закон от 01.03.2031 № 7-ФЗ",
        "КонсультантПлюс: примечание.\nДокумент утрачивает силу с 01.03.2031.",
        "КонсультантПлюс: примечание.\nСрок действия документа ограничен 1 марта 2031 года.",
        "ГАРАНТ:\nЗаконом N 7-ФЗ настоящий закон признан утратившим силу с 1 марта 2031 г.",
    ],
)
def test_an_acts_repeal_has_a_day(read, line):
    statute = read(f"{TITLE}\n{line}\n{BODY}")[0].statute
    edition, [article] = edition_of(statute), articles_of(statute)
    assert (edition.is_repealed(EVE), edition.is_repealed(MARCH)) == (False, True)
    assert article.lapse(EVE) is None
    assert "01.03.2031" in article.warnings(EVE)[0]


@pytest.mark.parametrize(("printed", "effective"), [("01.03.2031", MARCH), ("01.03.2021", None)])
def test_the_day_of_effect_is_taken_from_the_file(read, printed, effective):
    text = f"{TITLE}\n(с изм. и доп., вступ. в силу с {printed})\n{BODY}"
    assert read(text)[0].statute.effective == effective


def noted(text, kind=CautionKind.SUSPENSION, **more):
    statute = lease(**more)
    statute.articles[0].children[0].cautions.append(Caution(kind, text))
    return statute


def test_a_fresh_copy_adds_its_marks_and_erases_none():
    stored = noted("Действие приостановлено до 01.03.2031.", effective=date(2024, 3, 1))
    known = edition_of(stored), articles_of(stored)
    assert refreshed(lease(), *known) is None
    assert refreshed(noted("Ч. 1 не применяется до 1 марта 2031 г."), *known) is None
    ruling = noted("См. Постановление КС РФ от 01.02.2025 N 1-П.", CautionKind.COURT_RULING)
    assert len(refreshed(ruling, *known).articles[0].children[0].cautions) == 2
    repealed = refreshed(lease(repealed=True), *known)
    assert (repealed.repealed, repealed.effective) == (True, stored.effective)
    assert repealed.articles == stored.articles
