"""Input that is too large, too deep or too long is refused, not attempted."""

from unittest import mock

import pytest

from cli_support import answers, refusal, spawn
from dungeon._cli.read import decoding


def test_a_text_file_over_a_gibibyte(tmp_path):
    path = tmp_path / "sparse.csv"
    with path.open("wb") as file:
        file.truncate(2**30 + 1)
    message = refusal("", path)
    path.unlink()
    assert "1 GiB" in message
    assert ".npy" in message


def test_text_of_unknown_length_is_counted_as_it_comes(monkeypatch):
    monkeypatch.setattr(decoding, "MOST_BYTES", 100)
    monkeypatch.setattr(decoding, "_CHUNK_BYTES", 16)
    monkeypatch.setattr(decoding, "os", mock.Mock(**{"fstat.return_value.st_size": 0}))
    assert answers("-1\n" * 33 + "\n") == ["34"]
    assert "1 GiB" in refusal("-1\n" * 33 + "\n\n")


@pytest.mark.parametrize(
    "content",
    ["[[[[1]]]]", "[" * 10**6, '{"a":' * 10**5, "[0," * 10**5, '{"a": [[[[1]]]]}'],
    ids=["four lists", "lists", "objects", "mixed", "inside an object"],
)
def test_nesting(content):
    assert "deeper than a list of grids" in refusal(content)


@pytest.mark.parametrize("form", ["[[0, {}]]", "0e0,{}", "1 2\n0 {}\n1 1\n0"])
@pytest.mark.parametrize(
    "number",
    [
        "1e999999999",
        "1e4000",
        "9" * 4001,
        "9" * 10**5,
        "1e" + "9" * 5000,
        "1." + "0" * 4000 + "e0",
    ],
    ids=lambda number: f"{number[:11]}-{len(number)}",
)
def test_a_number_of_too_many_digits(form, number):
    message = refusal(form.format(number), *["--format", "contest"] * ("\n" in form))
    assert "over 4,000 digits" in message
    assert len(message) < 200


def test_the_longest_numbers():
    assert answers("-" + "9" * 4000) == [str(10**4000)]
    assert answers("[[-1e3999]]", "--floor", "1e3999") == [str(2 * 10**3999)]


def test_a_lower_limit_in_the_interpreter_does_not_apply(monkeypatch):
    monkeypatch.setenv("PYTHONINTMAXSTRDIGITS", "640")
    with spawn() as child:
        out, err = child.communicate(b"-" + b"9" * 4000)
    assert (int(out), err) == (10**4000, b"")


@pytest.mark.parametrize(
    "content", ["999999999999 3\n1 2 3\n", "999999999999\n1 1\n5\n", f"1 {10**30}\n1 2 3\n"]
)
def test_a_size_line_that_promises_too_much(content):
    assert "line 1" in refusal(content)
