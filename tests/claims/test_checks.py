"""The deterministic checks alone, on a made-up act."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.errors import UnavailableError
from steering.claims.entailment import Scores
from steering.claims.options import VerifierOptions
from steering.claims.verifier import Verifier
from steering.runs.records.claims import ClaimType, Verdict
from tests.claims.support import checked, marked

RETURN = "Арендатор обязан вернуть самокат в течение трех рабочих дней со дня получения требования."
TWO_TERMS = (
    "О поломке арендатор обязан уведомить арендодателя в течение двух часов, а о краже - в "
    "течение тридцати минут."
)
EXCEPTION = "Арендодатель вправе удержать залог, если иное не предусмотрено договором."
CONSENT = "С согласия арендодателя арендатор вправе передать самокат другому лицу."
CONDITION = "Если самокат утрачен, арендатор обязан возместить его стоимость."
BAN = "Не допускается:\n1) катание по газонам;\n2) перевозка пассажиров, за исключением детей."
LIST = "Арендодатель обязан:\n1) выдать шлем;\n2) хранить сведения о поездках в течение года."


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (RETURN, "Самокат нужно вернуть не позднее 3 рабочих дней с получения требования."),
        (RETURN, "Согласно ст. 5 901-ФЗ, арендатор должен вернуть самокат за 3 рабочих дня."),
        (RETURN, "Самокат возвращают за 3 рабочих дня, а не за 5 дней."),
        (TWO_TERMS, "О краже арендатор должен сообщить в течение получаса."),
        (TWO_TERMS, "О поломке нужно сообщить за 120 минут."),
        (EXCEPTION, "По общему правилу арендодатель может удержать залог."),
        (CONSENT, "Без согласия арендодателя передать самокат другому лицу нельзя."),
        (CONDITION, "За утраченный самокат арендатор должен возместить его стоимость."),
        (BAN, "Катание по газонам запрещено."),
        (LIST, "Сведения о поездках арендодатель должен хранить не менее 12 месяцев."),
    ],
)
def test_a_faithful_rewording_passes(source, claim):
    assert checked(claim, source).verified, checked(claim, source).reason


@pytest.mark.parametrize(
    ("source", "claim", "verdict", "check", "named"),
    [
        (RETURN, "Самокат нужно вернуть за 5 рабочих дней.", "contradicted", "quantity", "трех"),
        (RETURN, "Самокат нужно вернуть за 3 дня.", "contradicted", "quantity", "рабочих"),
        (RETURN, "Самокат возвращают через 3 рабочих дня.", "contradicted", "quantity", "течение"),
        (
            RETURN,
            "Самокат возвращают за 3 рабочих дня со дня поездки.",
            "contradicted",
            "quantity",
            "получения",
        ),
        (RETURN, "Самокат возвращают не за 3 рабочих дня.", "contradicted", "negation", "трех"),
        (RETURN, "Неверно, что самокат нужно вернуть.", "not_stated", "negation", "Неверно"),
        (RETURN, "Арендатор вправе вернуть самокат.", "contradicted", "modality", "обязан"),
        (RETURN, "Арендатор нe обязан возвращать самокат.", "contradicted", "modality", "обязан"),
        (
            RETURN,
            "Арендатор н\u200bе обязан возвращать самокат.",
            "contradicted",
            "modality",
            "обязан",
        ),
        (RETURN, "Арендатор самокат не возвращает.", "contradicted", "negation", "вернуть"),
        (RETURN, "Арендодатель обязан вернуть самокат.", "not_stated", "role", "Арендатор"),
        (RETURN, "Арендатор обязан вернуть самокат в полицию.", "not_stated", "role", "полицию"),
        (RETURN, "Арендатор обязан вернуть самокат и замок.", "not_stated", "wording", "замок"),
        (RETURN, "The lessee returns the scooter in forty days.", "not_stated", "wording", "слов"),
        (RETURN, "По ст. 999 901-ФЗ арендатор возвращает самокат.", "unresolved", "source", "999"),
        (RETURN, "По ст. 5 ТК РФ арендатор возвращает самокат.", "unresolved", "source", "ТК РФ"),
        (
            RETURN,
            "Арендатор «обязан вернуть этот самый самокат».",
            "not_stated",
            "quote",
            "дословная",
        ),
        (
            TWO_TERMS,
            "О краже нужно сообщить в течение двух часов.",
            "contradicted",
            "quantity",
            "тридцати",
        ),
        (
            TWO_TERMS,
            "О поломке нужно сообщить в течение 30 минут.",
            "not_stated",
            "quantity",
            "краже",
        ),
        (EXCEPTION, "Арендодатель может удержать залог.", "not_stated", "condition", "если иное"),
        (
            EXCEPTION,
            "Арендодатель всегда может удержать залог.",
            "contradicted",
            "condition",
            "если иное",
        ),
        (
            CONSENT,
            "Обычно арендатор может передать самокат.",
            "not_stated",
            "condition",
            "согласия",
        ),
        (
            CONSENT,
            "Арендатор может передать самокат без согласия.",
            "contradicted",
            "negation",
            "согласия",
        ),
        (
            CONDITION,
            "Арендатор должен возместить стоимость самоката.",
            "not_stated",
            "condition",
            "утрачен",
        ),
        (BAN, "Катание по газонам разрешено.", "contradicted", "modality", "Не допускается"),
        (LIST, "Арендатор обязан выдать шлем.", "not_stated", "role", "Арендодатель"),
        (TWO_TERMS, "Арендодатель обязан уведомить о краже.", "contradicted", "role", "арендатор"),
    ],
)
def test_a_refusal_names_its_check_and_the_sources_words(source, claim, verdict, check, named):
    result = checked(claim, source)
    assert result.verdict == verdict
    assert next(p.check for p in result.propositions if p.verdict == verdict) == check
    assert named in result.reason


def test_a_refusal_names_the_proposition_that_failed():
    claim = checked("Арендодатель обязан выдать шлем и хранить сведения о поездках три года.", LIST)
    assert [p.verdict for p in claim.propositions] == [Verdict.UNCHECKED, Verdict.CONTRADICTED]
    assert claim.reason.startswith("«и хранить сведения о поездках три года»")
    assert marked(claim, LIST) == ["в течение года"]


def test_the_supporting_words_are_marked_in_the_lead_in_and_the_item():
    claim = checked("Арендодатель должен год хранить сведения о поездках.", LIST)
    assert marked(claim, LIST) == [
        "Арендодатель обязан:",
        "хранить сведения о поездках в течение года.",
    ]


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        (RETURN, RETURN),
        (RETURN, "«арендатор  обязан вернуть самокат в течение трёх рабочих дней»"),
        (TWO_TERMS, "О поломке арендатор обязан уведомить арендодателя в течение двух часов"),
        (TWO_TERMS, TWO_TERMS.replace(" - ", " — ")),
        (BAN, "Не допускается: […] катание по газонам"),
        (LIST, "выдать шлем"),
    ],
)
def test_a_verbatim_quote_needs_no_model(source, quote):
    def unreachable(premise, hypothesis):
        raise AssertionError

    claim = checked(quote, source, ClaimType.QUOTE, Verifier(VerifierOptions(), unreachable))
    assert claim.verified and claim.spans


@pytest.mark.parametrize("type", [ClaimType.QUOTE, ClaimType.ASSERTION])
@pytest.mark.parametrize(
    ("source", "quote", "lost"),
    [
        ("Арендатор не вправе продать самокат.", "вправе продать самокат", "не"),
        ("Арендатор не вправе продать самокат.", "Арендатор … вправе продать самокат", "не"),
        ("Перевозка пассажиров не допускается.", "«Перевозка пассажиров»", "не допускается"),
        (BAN, "«катание по газонам»", "Не допускается"),
        (BAN, "«Не допускается: … перевозка пассажиров»", "за исключением детей"),
        (EXCEPTION, "Арендодатель вправе удержать залог", "если иное"),
        (CONSENT, "арендатор вправе передать самокат другому лицу", "С согласия"),
        (CONDITION, "арендатор обязан возместить его стоимость", "Если самокат утрачен"),
        ("Плата взимается не более трех раз.", "«более трех раз»", "не"),
        ("Срок равен двадцати четырем часам.", "«четырем часам»", "двадцати"),
        ("Залог удерживается только по решению суда.", "Залог удерживается", "только"),
        ("Арендатор, нарушивший правила, платит штраф.", "Арендатор … платит штраф", "нарушивший"),
        (
            TWO_TERMS,
            "О поломке арендатор обязан уведомить … в течение тридцати минут",
            "двух часов",
        ),
    ],
)
def test_a_quote_cut_so_as_to_change_its_sense_is_refused(source, quote, lost, type):
    claim = checked(quote, source, type)
    assert claim.verdict is Verdict.NOT_STATED
    assert lost in claim.reason.partition("выпало")[2]


@pytest.mark.parametrize("quote", [RETURN.replace("трех", "3"), "датор обязан", "…", "."])
def test_what_is_not_word_for_word_is_not_a_quote(quote):
    assert checked(quote, RETURN, ClaimType.QUOTE).verdict is Verdict.NOT_STATED


def test_a_model_that_is_down_leaves_a_claim_unchecked_and_says_why():
    def down(premise, hypothesis):
        raise UnavailableError("Модель не открылась.")

    claim = checked("Самокат нужно вернуть.", RETURN, verifier=Verifier(VerifierOptions(), down))
    assert (claim.verdict, claim.reason) == (Verdict.UNCHECKED, "Модель не открылась.")


def test_the_model_reads_the_part_of_a_long_text_that_the_claim_is_about():
    premises = []

    def recording(premise, hypothesis):
        premises.append(premise)
        return Scores(1.0, 0.0)

    source = f"Арендодатель проверяет {'тормоза, руль, звонок, ' * 100}фонарь и аккумулятор. " * 2
    verifier = Verifier(VerifierOptions(), recording)
    assert checked("Арендодатель должен проверить аккумулятор.", source, verifier=verifier).verified
    assert "аккумулятор" in premises[0] and len(premises[0]) < 1000


_PIECES = [
    *f"{RETURN} {TWO_TERMS} {BAN} {CONSENT}".split(),
    *["(", ")", "«", "»", ";", ":", "-", "…", "?", "1/0", "½", "0", "ст.", "не"],
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(*[st.lists(st.sampled_from(_PIECES), max_size=14).map(" ".join) | st.text(max_size=20)] * 2)
def test_any_text_gets_a_verdict_and_spans_inside_its_source(claim, source):
    for type in ClaimType:
        result = checked(claim, source, type)
        assert result.reason
        assert all(0 <= span.start < span.end <= len(source) for span in result.spans)
