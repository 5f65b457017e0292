"""Text-to-Cypher and the agent on a real graph. The scripted model fixes only their choices."""

import re

import pytest

from kg.console.prompt_examples import BY_TITLE, EXAMPLES
from kg.errors import UnavailableError
from retrieval.modes.agent import AgentRetriever
from retrieval.modes.cypher import CypherRetriever, UnusableQueryError
from retrieval.options import Mode

DEFINITION = "MATCH (p:Provision)-[:DEFINES]->(:Entity {name: 'редкое растение'}) RETURN p"
DELETION = "MATCH (p:Provision) DETACH DELETE p"
LOSS = "уведомить ботанический совет о гибели растения"


def cited(found):
    return [hit.provision.citation for hit in found.hits]


def cypher(laws, llm, **shelf):
    return CypherRetriever(laws.library.shelf(**shelf), 3, laws.console, llm)


def agent(laws, llm, rounds=3):
    shelf = laws.library.shelf()
    retrievers = {m: laws.searcher.retriever(shelf, m) for m in (Mode.CHUNKS, Mode.TRIPLETS)}
    return AgentRetriever(shelf, 3, llm, retrievers | {Mode.CYPHER: cypher(laws, llm)}, rounds)


@pytest.mark.parametrize("query", EXAMPLES.values(), ids=range(len(EXAMPLES)))
def test_each_example_finds_provisions_and_is_shown(laws, scripted, query):
    found = cypher(laws, scripted({"cypher": query})).find("вопрос")
    assert found.hits
    assert found.steps[0] == query


def test_a_write_is_refused_and_the_model_is_told_why(own_laws, scripted):
    llm = scripted({"cypher": DELETION}, {"cypher": DEFINITION})
    found = cypher(own_laws, llm).find("Что такое редкое растение?")
    assert cited(found) == ["п. 1 ст. 2 8001-ФЗ"]
    assert found.steps[0].startswith(f"Не выполнен: {DELETION}")
    assert found.steps[0] in llm.prompts[1]


def test_queries_that_do_not_run_are_not_an_empty_result(own_laws, scripted):
    with pytest.raises(UnusableQueryError, match="MATCH \\(p"):
        cypher(own_laws, scripted(None, {"cypher": "MATCH (p"})).find("вопрос")


def test_a_query_that_finds_nothing_is_followed_by_one_on_the_titles(laws, scripted):
    nothing, by_title = DEFINITION, BY_TITLE["Кто имеет доступ к информации?"]
    llm = scripted({"cypher": nothing}, {"cypher": by_title})
    found = cypher(laws, llm).find("вопрос")
    assert "ст. 8 149-ФЗ" in cited(found)
    assert found.steps[::2] == (nothing, by_title)
    assert ["toLower(p.title)" in prompt for prompt in llm.prompts] == [False, True]
    # A second try that does not run leaves the first one's honest nothing.
    assert not cypher(laws, scripted({"cypher": nothing}, None, None)).find("вопрос").hits


def test_a_query_cannot_reach_past_the_acts_asked_for(own_laws, scripted):
    found = cypher(own_laws, scripted(*[{"cypher": DEFINITION}] * 2), acts=["8002-ФЗ"]).find(
        "вопрос"
    )
    assert not found.hits
    assert re.fullmatch(r"Строк: [1-9]; положений загруженных редакций: 0\.", found.steps[-1])


def test_the_agent_joins_its_searches_and_stops_when_it_has_enough(own_laws, scripted):
    llm = scripted(
        {"tool": "chunks", "query": LOSS},
        {"tool": "cypher", "query": "определение"},
        {"cypher": DEFINITION},
        {"tool": "finish", "query": ""},
    )
    found = agent(own_laws, llm, rounds=5).find("Что делать при гибели?")
    first = own_laws.searcher.search(LOSS, own_laws.library.shelf(), Mode.CHUNKS).hits[0].provision
    assert set(cited(found)[:2]) == {first.citation, "п. 1 ст. 2 8001-ФЗ"}
    assert DEFINITION in found.steps
    assert "finish" not in llm.prompts[0]
    assert first.citation in llm.prompts[1]


def test_the_agent_is_bounded_and_does_not_repeat_itself(own_laws, scripted):
    endless = scripted(*({"tool": "triplets", "query": f"смотритель {n}"} for n in range(9)))
    assert agent(own_laws, endless, rounds=2).find("вопрос").triplets
    assert len(endless.prompts) == 2
    stuck = scripted(*[{"tool": "chunks", "query": LOSS}] * 9)
    assert len(agent(own_laws, stuck, rounds=5).find("вопрос").steps) == 1


def test_the_agent_goes_on_after_an_unusable_query(own_laws, scripted):
    llm = scripted({"tool": "cypher", "query": "а"}, None, None, {"tool": "chunks", "query": LOSS})
    found = agent(own_laws, llm, rounds=2).find("вопрос")
    assert found.hits
    assert "не составила" in found.steps[0]


def test_a_tool_that_was_not_offered_is_the_servers_fault(own_laws, scripted):
    with pytest.raises(UnavailableError, match="не по схеме"):
        agent(own_laws, scripted({"tool": "finish", "query": ""})).find("вопрос")


def test_a_real_server_picks_an_offered_tool(own_steered):
    shelf = own_steered.library.shelf()
    chunks = {Mode.CHUNKS: own_steered.searcher.retriever(shelf, Mode.CHUNKS)}
    found = AgentRetriever(shelf, 3, own_steered.llm, chunks, 1).find("Кто такой смотритель?")
    assert found.hits
    assert found.steps[0].startswith("chunks: «")
