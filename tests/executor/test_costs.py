"""The cost benchmarks count what was really asked of the engine."""

import pytest

from evaluation.routing import measure_routing, measure_tracks
from kg.errors import BadInputError
from kg.progress import silent
from steering.executor.executor import Executor
from steering.procedures.options import ProcedureOptions
from tests.executor.scripted import ScriptedEngine


def measured(measure, engine, catalog, shelf):
    executor = Executor(engine, None, catalog, ProcedureOptions())
    return list(measure(executor, shelf, 1, silent).tables[0].rows.values())


def test_forks_are_counted_within_the_run_and_beside_a_direct_answer(laws, catalog):
    engine = ScriptedEngine()
    whole, forks, direct = measured(measure_routing, engine, catalog, laws.library.shelf())
    assert (whole["calls"], forks["calls"], direct["calls"]) == (10, 4, 2)
    assert forks["completion_tokens"] == 4
    assert whole["prompt_tokens"] + direct["prompt_tokens"] == sum(map(len, engine.all_prompts))


def test_the_same_four_tracks_go_at_once_and_in_turn(laws, catalog):
    engine = ScriptedEngine()
    in_turn, at_once = measured(measure_tracks, engine, catalog, laws.library.shelf())
    assert [len(batch) for batch in engine.batches] == [4, 1, 1, 1, 1]
    assert in_turn["prompt_tokens"] == at_once["prompt_tokens"]


@pytest.mark.parametrize(("engine", "said"), [(None, "llm.url"), (ScriptedEngine(), "152-ФЗ")])
def test_nothing_is_measured_without_a_model_or_the_law(catalog, shelf, engine, said):
    with pytest.raises(BadInputError, match=said):
        measured(measure_tracks, engine, catalog, shelf)
