"""A short seeded run of the differential fuzzer."""

import pytest

pytest.importorskip("numpy")

import fuzz


def test_random_cases(backend):
    fuzz.run(range(1000), [backend])


def test_the_fuzzer_notices_a_wrong_answer(backend, monkeypatch):
    monkeypatch.setattr("dungeon.min_health", lambda grid, **options: 1)
    with pytest.raises(AssertionError, match="fails on"):
        fuzz.run(range(50), [backend])
