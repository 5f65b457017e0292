import pytest

from retrieval.context import Passage
from steering.runs.records.claims import ClaimType, DraftClaim
from steering.runs.records.ledger import Ledger
from tests.claims.support import checked, credulous

RULE = (
    "Арендодатель обязан осмотреть самокат, зарядить его аккумулятор и передать арендатору "
    "исправный шлем вместе с памяткой о правилах движения, составленной на русском языке."
)
PROVISO = "Арендатор вносит залог. Это правило не применяется к ученикам школ."
LIST = "Самокат выдается при одновременном наличии:\n1) паспорта;\n2) залога;\n3) шлема."
TYPES = [ClaimType.QUOTE, ClaimType.ASSERTION]


@pytest.mark.parametrize("type", TYPES)
@pytest.mark.parametrize("closing", ["", "."])
def test_a_long_copy_is_refused_wherever_it_is_cut(type, closing):
    start = RULE.index("памяткой")
    cuts = [RULE[:end].rstrip() + closing for end in range(start + 1, len(RULE) - 1)]
    assert [cut for cut in cuts if checked(cut, RULE, type).verified] == []
    assert checked(RULE[:-1] + closing, RULE, type).verified


@pytest.mark.parametrize("type", TYPES)
@pytest.mark.parametrize(
    ("source", "text", "how"),
    [
        (RULE, "Арендодатель обязан осмотреть само", "на полуслове"),
        (RULE, "Арендодатель обязан.", "на полуфразе"),
        (RULE, "Арендодатель обязан осмотреть", "на полуфразе"),
        (RULE, "Арендодатель обязан осмотреть самокат, зарядить его аккумулятор и", "на полуфразе"),
        (PROVISO, "Арендатор вносит залог.", "перед исключением"),
        (LIST, LIST.rpartition("\n")[0], "посреди перечня"),
        (LIST, LIST.partition("\n")[0], "на полуфразе"),
    ],
)
def test_the_reason_says_how_it_breaks_off(source, text, how, type):
    claim = checked(text, source, type)
    assert claim.verdict == "not_stated"
    assert f"оборван {how}" in claim.reason


@pytest.mark.parametrize("type", TYPES)
@pytest.mark.parametrize(
    ("source", "text"),
    [
        (RULE, "Арендодатель обязан осмотреть самокат."),
        (RULE.replace("составленной", "в том числе"), RULE.partition(", составленной")[0] + "."),
        ("Арендатор вносит залог. Залог хранится в кассе.", "Арендатор вносит залог."),
    ],
)
def test_a_clean_stop_is_no_cut(source, text, type):
    assert checked(text, source, type).verified


def test_no_real_provision_is_supported_by_its_first_256_characters(corpus_shelf):
    [edition] = [e for e in corpus_shelf.editions if e.act.name == "152-ФЗ"]
    provisions = [p for article in corpus_shelf.articles(edition) for p in article.walk()]
    long = [p for p in provisions if len(p.text) > 258]
    assert len(long) > 100
    for provision in long:
        ledger = Ledger(as_of=edition.amended)
        sources = (ledger.add_passage(Passage(provision)).label,)
        drafts = [DraftClaim(type=t, text=provision.text[:256], sources=sources) for t in TYPES]
        assert not any(claim.verified for claim in credulous.verify(drafts, ledger)), provision


@pytest.mark.parametrize(
    "text",
    [
        "ст. 5 901-ФЗ",
        "(ст. 5 901-ФЗ).",
        "См. статью 5 Федерального закона № 901-ФЗ.",
        "Согласно ст. 5 901-ФЗ",
        "Основание: ст. 5",
        "Так установлено в ст. 5 901-ФЗ.",
        "Закон.",
        "Залог арендатора (ст. 5 901-ФЗ)",
    ],
)
def test_a_bare_citation_claims_nothing(text):
    claim = checked(text, "Закон обязывает арендатора внести залог.")
    assert claim.verdict == "not_stated"
    assert "нет утверждения" in claim.reason
