"""Seeded runs of the differential fuzzer."""

import pytest

pytest.importorskip("numpy")

import fuzz
from conftest import BACKENDS


@pytest.mark.native
@pytest.mark.parametrize("first", [0, 1000])
def test_random_cases(first):
    fuzz.run(range(first, first + 1000), BACKENDS)


@pytest.mark.long
@pytest.mark.native
@pytest.mark.parametrize("first", range(10_000, 110_000, 10_000))
def test_many_random_cases(first):
    fuzz.run(range(first, first + 10_000), BACKENDS)


@pytest.mark.native
@pytest.mark.parametrize("shape", [(34, 530), (530, 34), (6, 8200), (8200, 6)], ids=str)
@pytest.mark.slow
def test_random_cases_of_several_tiles(shape):
    first = shape[0] * 1000
    fuzz.run(
        range(first, first + 16), [each for each in BACKENDS if each != "python"], shape
    )


@pytest.mark.long
@pytest.mark.native
@pytest.mark.parametrize(
    "shape", [(1, 700), (300, 2), (3, 545), (290, 7), (260, 19)], ids=str
)
def test_many_long_thin_cases(shape):
    first = shape[0] * 10_000
    fuzz.run(range(first, first + 2000), BACKENDS, shape)


@pytest.mark.parametrize("call", fuzz.CALLS)
def test_the_fuzzer_notices_an_option_that_is_ignored(monkeypatch, call):
    right_call = getattr(fuzz.dungeon, call)
    monkeypatch.setattr(
        fuzz.dungeon, call, lambda *given, down=0, **options: right_call(*given, **options)
    )
    with pytest.raises(AssertionError, match=f"fails on .*: {call}"):
        fuzz.run(range(3000), BACKENDS[:1])
