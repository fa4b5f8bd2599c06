"""What a name says about its column. The command and the library both rest on this."""

import pytest

from dungeon._names import is_key, is_one_series, is_total, series_in, summary_words


@pytest.mark.parametrize(
    "name",
    [
        "id",
        "room_id",
        "roomId",
        "Room No.",
        "YEAR",
        "MO",
        "Depth (m)",
        "time [s]",
        "row_nr",
    ],
)
def test_keys(name):
    assert is_key(name)


@pytest.mark.parametrize(
    "name", ["grid", "acid", "Monday", "day 1", "cost per hour", "kWh/day", "piano", ""]
)
def test_names_that_only_end_like_keys(name):
    assert not is_key(name)


@pytest.mark.parametrize(
    ("name", "words", "is_just_a_total"),
    [
        ("Total", {"total"}, True),
        ("Total (kWh)", {"total"}, True),
        ("total_kwh", {"total"}, True),
        ("Grand total:", {"total"}, True),
        ("Subtotal", {"subtotal"}, True),
        ("All", {"all"}, True),
        ("合計", {"合計"}, True),
        ("Total damage", {"total"}, False),
        ("netBalance", {"net", "balance"}, False),
        ("Min", {"min"}, False),
        ("Wait (min)", set(), False),
        ("All saints", set(), False),
        ("summer", set(), False),
        ("magnet", set(), False),
    ],
)
def test_summaries(name, words, is_just_a_total):
    assert (summary_words(name), is_total(name)) == (words, is_just_a_total)


@pytest.mark.parametrize(
    "names",
    [
        "a,b",
        "c,a,b",
        "a,b,d",
        "Y,Z,AA,AB",
        "Mode A,Mode B",
        "colA,colB",
        "q1,q2,Q10",
        "Jan,February,Mär,Sept.",
        "Mo,Tu,We",
        "Jan 2031,Feb 2031",
        "-10,0,2.5",
        "2031-01-31,2031-02-01",
        "11 am,12 pm",
        "1st,2nd",
        "08:00,8:30:15",
    ],
)
def test_one_series(names):
    assert is_one_series(names.split(","))


@pytest.mark.parametrize(
    ("names", "series"),
    [
        ("x,y,a,b", [[0, 1], [2, 3]]),
        ("item,Jan,Feb,Change", [[1, 2]]),
        ("id1,id2,q1,q2", [[0, 1], [2, 3]]),
        ("V1,V2", []),
        ("level_0,level_1", []),
        ("column_0,column_1", []),
        ("sun,rain", []),
        ("kWh,kWh", []),
        ("YEAR,MO,DY", []),
        ("a", []),
    ],
)
def test_other_names(names, series):
    assert series_in(names.split(",")) == series
    assert not is_one_series(names.split(","))
