from tests.compatibility import surface


def test_nothing_released_is_gone_and_all_that_is_new_is_recorded():
    current, recorded = surface.current(), surface.recorded()
    assert sorted(recorded - current) == [], "programs rely on these"
    assert sorted(current - recorded) == [], "run `python -m tests.compatibility.surface`"
