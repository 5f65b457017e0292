import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from llama_index.core.retrievers import BaseRetriever

from kg.errors import BadInputError
from retrieval.options import MAX_QUERY_CHARS, Mode
from retrieval.ranking.weights import Weights
from tests.support.applications import client_of, run

BREACH = (
    "В какой срок оператор должен уведомить уполномоченный орган о неправомерной передаче данных?"
)
MODES = [mode for mode in Mode if not mode.needs_model and mode is not Mode.BLANK]


@pytest.fixture(scope="module")
def search(laws):
    return lambda query, *more: laws.searcher.search(query, laws.library.shelf(), *more)


@pytest.fixture(scope="module")
def client(laws):
    return client_of(laws)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        (BREACH, "ч. 3.1 ст. 21 152-ФЗ"),
        ("Куда сообщить об утечке ПДн?", "ч. 3.1 ст. 21 152-ФЗ"),
        ("Что такое обезличивание персональных данных?", "п. 9 ст. 3 152-ФЗ"),
        ("ч. 2 ст. 9 152-ФЗ", "ч. 2 ст. 9 152-ФЗ"),
        ("статья 7 закона о персональных данных", "ст. 7 152-ФЗ"),
        ("Что сказано в статье 9 152-ФЗ об отзыве согласия?", "ч. 2 ст. 9 152-ФЗ"),
        ("Ответственность за нарушение требований по 149-ФЗ", "ст. 17 149-ФЗ"),
    ],
)
def test_full_puts_the_answering_provision_first(search, query, first):
    result = search(query)

    assert result.hits[0].provision.citation.endswith(first)
    assert result.closest[0].citation.endswith(first)


def test_full_gives_the_whole_list_and_the_provision_that_a_hit_refers_to(search):
    breach = search(BREACH).context.text
    repeated = search("Когда субъект вправе направить оператору повторный запрос до срока?")

    assert "двадцати четырех часов" in breach
    assert "семидесяти двух часов" in breach
    assert {"ч. 4 ст. 14 152-ФЗ", "ч. 5 ст. 14 152-ФЗ"} <= {
        passage.provision.citation for passage in repeated.context.passages
    }


def test_a_special_case_is_quoted_with_the_rule_that_opens_its_article(search):
    asked = "Когда согласие на обработку персональных данных дает законный представитель?"

    closest = search(asked, Mode.FULL, 1).closest

    assert [p.citation for p in closest] == ["ч. 6 ст. 9 152-ФЗ", "ч. 1 ст. 9 152-ФЗ"]


def test_the_first_three_hits_of_full_are_of_three_articles_whatever_k_is(search):
    three, ten = search(BREACH).hits, search(BREACH, Mode.FULL, 10).hits

    assert len({hit.provision.article for hit in three}) == 3
    assert ten[:3] == three


def test_blank_gives_nothing(search):
    result = search(BREACH, Mode.BLANK)

    assert (result.hits, result.triplets, result.context.text) == ([], [], "")


def test_chunks_ranks_by_cosine_and_adds_the_parent_and_both_neighbours(laws, search):
    (item,) = laws.library.look_up("п. 4 ч. 7 ст. 14 152-ФЗ")

    result = search(item.text, Mode.CHUNKS, 1)

    assert [(hit.provision, hit.score > 0.9) for hit in result.hits] == [(item, True)]
    (passage,) = result.context.passages
    assert set(passage.provisions) == {item, item.parent, *item.neighbours}


def test_triplets_gives_the_nearest_entity_s_relations_with_their_sources(search):
    result = search("провайдер хостинга", Mode.TRIPLETS, 1)

    assert result.triplets
    assert all("провайдер хостинга" in (r.subject, r.object) for r in result.triplets)
    assert result.triplets[0].shown in result.context.text
    assert result.hits[0].provision == result.triplets[0].provision


@pytest.mark.parametrize("mode", [Mode.WALK, Mode.PAGERANK])
def test_a_walk_reaches_what_the_nearest_provision_refers_to(laws, search, mode):
    (source,) = laws.library.look_up("ч. 6 ст. 21 152-ФЗ")
    (target,) = laws.library.look_up("ч. 4 ст. 21 152-ФЗ")

    found = [hit.provision for hit in search(source.text, mode, 30).hits]

    assert source in found[:2]
    assert target in found


@pytest.mark.parametrize("mode", MODES)
def test_each_mode_is_a_llama_index_retriever_with_k_hits_best_first(laws, search, mode):
    retriever = laws.searcher.retriever(laws.library.shelf(), mode, 4)

    nodes = retriever.retrieve(BREACH)

    assert isinstance(retriever, BaseRetriever)
    assert [n.node_id for n in nodes] == [h.provision.key for h in search(BREACH, mode, 4).hits]
    # Several of the nearest entities may come from one provision.
    assert len(nodes) == 4 or (mode is Mode.TRIPLETS and 0 < len(nodes) < 4)
    assert [n.score for n in nodes] == sorted((n.score for n in nodes), reverse=True)


@pytest.mark.parametrize("mode", MODES)
def test_a_filter_gives_k_hits_of_its_act_though_another_is_closer(client, mode):
    body = {"query": "провайдер хостинга блокирует сайт", "mode": mode, "k": 8, "acts": ["152-ФЗ"]}

    hits = client.post("/v1/search", json=body).json()["hits"]

    assert [hit["act"] for hit in hits] == ["152-ФЗ"] * 8


@pytest.mark.parametrize(
    "query",
    [
        "купля/продажа (ст. 5",
        '"залог',
        "AND",
        "???",
        "и",
        "lemmas:* \\ ^2",
        " ".join(map(str, range(1500))),
    ],
    ids=lambda query: query[:20],
)
def test_no_query_is_lucene_syntax(client, query):
    assert client.post("/v1/search", json={"query": query}).status_code == 200


def test_copied_text_is_searched_as_if_typed(search):
    copied = BREACH.replace(" ", "\u00a0").replace("уведомить", "уве\u00adдо\u0301мить")

    assert search(copied.replace("й", "и\u0306")).hits == search(BREACH).hits


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((" \u200b",), "пуст"),
        (("я" * (MAX_QUERY_CHARS + 1),), "длиннее"),
        ((BREACH, Mode.FULL, 0), "от 1 до"),
        ((BREACH, Mode.AGENT), "llm.url"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_names_its_cause(search, arguments, cause):
    with pytest.raises(BadInputError, match=cause):
        search(*arguments)


def test_sixteen_clients_get_what_one_gets(client):
    bodies = [{"query": BREACH}, {"query": "срок хранения", "k": 9}]
    bodies += [{"query": "согласие", "mode": mode} for mode in (Mode.CHUNKS, Mode.TRIPLETS)]

    def ask(body):
        return client.post("/v1/search", json=body).json()

    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(ask, bodies * 4)) == list(map(ask, bodies)) * 4


def test_with_the_reranker_off_it_is_never_called(laws):
    searcher = laws.searcher.varied(Weights(), rerank=False)
    searcher.reranker = None

    assert searcher.search(BREACH, laws.library.shelf()).hits[0].provision.article.number == "21"


def test_the_command_prints_what_the_route_returns_whatever_openai_s_variables_say(laws, client):
    printed = run(
        laws,
        *("search", BREACH, "--json"),
        PRAVOGRAPH_RETRIEVAL_K="5",
        OPENAI_API_KEY="unused",
        PYTHONHASHSEED="7",
    )

    returned = client.post("/v1/search", json={"query": BREACH, "k": 5}).json()
    assert json.loads(printed.stdout) == returned
    assert {"id", "citation", "text", "edition", "warnings", "score"} <= returned["hits"][0].keys()
    assert returned["triplets"]


@pytest.mark.parametrize(
    ("question", "citation"),
    [
        ("Что такое персональные данные?", "п. 1 ст. 3 152-ФЗ"),
        ("кто такой оператор по 152-ФЗ", "п. 2 ст. 3 152-ФЗ"),
        ("Что понимается под информацией?", "п. 1 ст. 2 149-ФЗ"),
    ],
)
def test_asking_what_a_term_means_finds_its_definition(laws, question, citation):
    shelf = laws.library.shelf()
    found = laws.searcher.search(question, shelf)
    assert found.closest[0].citation == citation
    assert laws.searcher.relevance(found, shelf).answered
