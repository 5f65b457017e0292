import io
from dataclasses import replace
from datetime import date

import docx
import pytest
from markdown_it import MarkdownIt

from kg.citations.act_names import parse_act
from kg.citations.resolving import look_up
from kg.law.act import Edition
from kg.store.library import StoredShelf
from steering.consultation import notices
from steering.consultation.quoting import passages_for
from steering.opinion.formats import Format, export
from steering.runs.records.answer import Question
from tests.runs.questions import ask, saying
from tests.support.own_laws import LOSS, NOTICE

HOSTILE = "# <script>x</script> [a](http://127.0.0.1/) ![b](c) **жирно** `код` &amp; \\"
CIVIL = Edition(parse_act("ГК РФ", first_article="1"), date(2024, 8, 8))


def words_of(answer, form):
    """What a reader of the file sees."""
    content = export(answer, form)
    if form is Format.DOCX:
        return "\n".join(p.text for p in docx.Document(io.BytesIO(content)).paragraphs)
    lines = [token.children for token in MarkdownIt().parse(content.decode()) if token.children]
    assert {token.type for line in lines for token in line} <= {
        "text",
        "strong_open",
        "strong_close",
    }
    return "\n".join("".join(token.content for token in line) for line in lines)


@pytest.mark.parametrize("form", Format)
def test_an_export_has_the_route_verdicts_and_editions_and_words_stay_words(app_with, form):
    app = app_with({"answer": saying(("Quote", HOSTILE)), "thought": " ДОМЫСЕЛ."})
    answer = ask(app, f"{LOSS}\x07\n1. {HOSTILE}", procedure="plant-loss")
    words = words_of(answer, form)
    assert f"\n1. {HOSTILE}\n" in words and f"\n{HOSTILE}\n" in words
    assert answer.claims[0].verdict.title_ru.upper() in words
    for expected in (
        NOTICE,
        "Что произошло с растением? →",
        "08.08.2024",
        answer.procedure.digest[:12],
    ):
        assert expected in words
    assert "ДОМЫСЕЛ" not in words


@pytest.mark.parametrize("form", Format)
def test_a_warning_reaches_the_export(app, form):
    assert "Внимание: Загруженный текст устарел" in words_of(
        ask(app, "Что требует ч. 3 ст. 8 8001-ФЗ?"), form
    )


@pytest.mark.parametrize(
    ("hits", "citations", "kept"),
    [
        # An item brings the other deadline, and a list is quoted once.
        (["п. 2 ч. 3.1 ст. 9"], ["ч. 3.1 ст. 9"], ["двадцати четырех", "семидесяти двух"]),
        (["п. 1 ч. 3.1 ст. 9", "ч. 3.1 ст. 9"], ["ч. 3.1 ст. 9"], ["семидесяти двух"]),
        # Of a long list, the item under its own citation, after the lead-in.
        (["п. 5 ч. 1 ст. 6"], ["п. 5 ч. 1 ст. 6"], ["в следующих случаях", "исполнения договора"]),
        (["п. 1 ч. 1 ст. 6", "п. 5 ч. 1 ст. 6"], ["ч. 1 ст. 6"], ["с согласия", "[…]", "договора"]),
        (["ч. 1 ст. 6"], ["ч. 1 ст. 6"], ["с согласия", "исполнения договора"]),
    ],
)
def test_a_quote_is_never_a_fragment(own_laws, hits, citations, kept):
    shelf = own_laws.library.shelf()
    passages = passages_for(
        [p for hit in hits for p in look_up(f"{hit} 8001-ФЗ", shelf)], "", date(2025, 1, 10)
    )
    assert [p.provision.citation for p in passages] == [f"{c} 8001-ФЗ" for c in citations]
    assert all(words in passages[0].text for words in kept)


def test_part_of_a_code_is_not_the_code():
    question = Question(text="Как расторгнуть договор поставки по ГК РФ и закону о рекламе?")
    said = " ".join(
        n.text for n in notices.coverage(question, StoredShelf(None, [CIVIL]), date.today(), ())
    )
    assert "ГК РФ загружен не полностью: в частях 2, 3, 4 поиск не проводился" in said
    assert "не загружены: 38-ФЗ" in said
    assert "По теме вопроса, но вне поиска: ГК РФ (часть вторая)." in said


@pytest.mark.parametrize(
    ("effective", "as_of", "today", "expected"),
    [
        (None, None, date(2024, 8, 29), "08.08.2024 (21 день назад)."),
        (None, None, date(2026, 8, 7), "(1 год 11 месяцев назад)."),
        (
            None,
            date(2024, 9, 1),
            date(2029, 10, 8),
            "(5 лет 2 месяца назад); выбрана по дате редакции",
        ),
        (
            date(2024, 9, 1),
            date(2024, 9, 1),
            date(2025, 8, 8),
            "с 01.09.2024, по этой дате и выбрана",
        ),
        (date(2024, 9, 1), None, date(2024, 8, 9), "ещё не наступил"),
    ],
)
def test_an_edition_says_its_age_and_which_date_chose_it(effective, as_of, today, expected):
    assert expected in notices.edition_used(replace(CIVIL, effective=effective), as_of, today).text
