"""Files that can be read two ways get the likelier reading, and a warning."""

import json

import pytest

from cli_support import answers, run, warned

CSV = "-1,-7,4\n-3,2,-6\n"
POINTS = "0,0,-1\n0,1,-7\n1,0,-3\n1,1,2\n"
CONTEST = {"--format contest": "6"}


@pytest.mark.parametrize(
    ("content", "likelier", "line", "settled"),
    [
        ("1 1 -5\n", "4", 1, {**CONTEST, "--format table": "4"}),
        ("1 1 1 -5\n", "3", 1, CONTEST),
        ("1\n1\n-5\n", "4", 1, CONTEST),
        ("1 1 -5\n1 1 -3\n", "1", 1, {"--format contest": "6 4"}),
        ("1 2\n-1 -7\n0 0\n", "1", 1, {"--format contest": "9"}),
        ("3 2\n-1 -7 4\n-3 2 -6\n", "2", 1, {"--format contest": "2"}),
        (f"{CSV}\n0,-2,0\n0,0,0\n", "5", 4, {"--format tables": "9 1"}),
        ("-1 -7 4\n\n0 -2 0\n", "4", 3, {"--format tables": "9 3"}),
        (f"{CSV}# next\n0,-2,0\n", "5", 4, {"--format tables": "9 3"}),
        ('"1" -4 -1\n"2" -7 -3\n', "8", 1, {"--no-header": "8"}),
        ('"7",-4,-1\n"3",-7,-3\n', "1", 1, {"--no-header": "1"}),
        ("1,-4\n2,-7\n3,-9\n", "4", 1, {"--no-header": "4"}),
        ("year,q1,q2\n7,-9,1\n8,-9,1\n", "1", 2, {"--header": "1"}),
        ("year,cost\n2020,-4\n2021,-9\n2022,-1\n", "1", 2, {"--header": "1"}),
        ("year,sun,rain\n2020,-4,1\n2021,-9,1\n2022,-1,1\n", "1", 2, {"--header": "1"}),
        ("2020,-4\n2021,-9\n2022,-1\n", "1", 1, {"--no-header": "1"}),
        (f"1,2,3\n{CSV}", "1", 1, {"--header": "9", "--no-header": "1"}),
        (f"5,6,7\n{CSV}", "1", 1, {"--header": "9", "--no-header": "1"}),
        ("2023,2024\n-4,-1\n-7,-3\n", "1", 1, {"--header": "9", "--no-header": "1"}),
        ("room,2023,2024\nhall,-4,-1\ncrypt,-7,-3\n", "1", 1, {"--header": "9"}),
        ("room,1,2\nhall,-4,-1\n", "1", 1, {"--header": "6"}),
        ('{"grid": [[5,-4,-4]], "cap": 9}', "4", 1, {"--cap 9": "4"}),
        ('{"rules": {"maxHealth": 9},\n"grid": [[-4]]}', "5", 1, {"--cap 9": "5"}),
        ('{"grid": [[-4]]}\n{"floor": 0, "grid": [[-4]]}', "5 5", 2, {"--floor 0": "4 4"}),
        ('{"start": 8, "grid": [[-4]]}', "5", 1, {"--start 8": "4"}),
        ('{"start": [0, 1], "grid": [[-4, -1]]}', "6", 1, {"--entrance 0,1": "2"}),
        ('{"exits": "left", "grid": [[-4, -1]]}', "6", 1, {"--exit left": "5"}),
        ("cap = 9\ngrid = [[-4]]", "5", 1, {"--cap 9": "5"}),
        (f"Level\nfloor: 0\n{CSV}", "9", 2, {"--floor 0": "8"}),
        ("cap: 9\n1 3\n-1 -1 -1\n", "4", 1, {"--cap 9": "4"}),
    ],
)
def test_a_warning_names_the_flags_that_silence_it(
    content, likelier, line, settled, backend
):
    printed, message = warned(content)
    assert printed == likelier.split()
    assert f"warning: line {line}: " in message
    for flags, answer in settled.items():
        assert (flags if "format" in flags else flags.split()[0]) in message
        assert answers(content, *flags.split()) == answer.split()


@pytest.mark.parametrize(
    ("content", "likelier", "words"),
    [
        ("-1 -2 -3\n# -5 -1\n-2 -1 -1\n", "6", "line 2: what follows # was skipped"),
        ("# # #\n-1 -2 -3\n", "7", "a wall is X"),
        ("-1 -2 #\n-3 -4 #\n", "8", "a wall is X"),
        ('{"grid": [[-1, 9]], "nodata": 9}', "2", "write each wall as X"),
        ("rows: 1\ncols: 3\nnull: 9\n-1 9 1\n", "2", "write each wall as X"),
        (f"x,y,z\n{POINTS}", "1", "coordinates"),
        (f"row,col,value\n{POINTS}", "1", "coordinates"),
        ("100 210 -1\n110 210 -7\n100 200 -3\n110 200 2\n", "1", "coordinates"),
        ("rows: 2\ncols: 2\n-1 -1 -1 -1\n", "5", "1 x 4 cells, but its header says 2 x 2"),
        ("room,a,b\nhall,-4,-1\ncrypt,-7,-3\nyhteensä,-11,-4\n", "13", "sums the others"),
        ('{"grid": [[-1, 9]], "walls": [{"at": 1}]}', "2", "write each wall as X"),
        ("lon,lat,height\n-5,7,1\n-5,8,1\n-4,7,1\n-4,8,1\n", "6", "coordinates"),
        ("gain,x,y\n-1,0,0\n-7,0,1\n-3,1,0\n2,1,1\n", "2", "coordinates"),
        ("0 1 -1\n1 1 -7\n0 0 -3\n1 0 2\n", "1", "coordinates"),
        ("a,b,yhteensä\n-40,-1,-41\n-70,-3,-73\n", "118", "last column sums"),
        ('{"grid": [[5, -4, -4]], "right": -1}', "4", "call the library"),
        ("1 1 -1\n2 1 -7\n1 2 -3\n2 2 2\n", "1", "coordinates"),
        ("3\n1 1 -5\n1 1 -6\n1 1 -7\n", "4", "may be 3 grids"),
        (
            "room,a,b\nhall,-4,-1\ncrypt,-7,-3\nMean,-5,-2\n",
            "11",
            "'Mean' was read as cells",
        ),
        ("room,a,b\nhall,-4,-1\ncrypt,-7,-3\nTotal,-9,-4\n", "13", "'Total' was read as"),
    ],
)
def test_a_warning_says_how_to_rewrite_the_file(content, likelier, words, backend):
    printed, message = warned(content)
    assert printed == [likelier]
    assert words in message


@pytest.mark.parametrize(
    "content",
    [
        "room,a,b\nhall,-4,-1\ncrypt,-7,-3\nTotal,-11,-4\n",
        "Summe;-11;-4\nHalle;-4;-1\nGruft;-7;-3\n",
        "room,a,b\nhall,-4,-1\ncrypt,-7,-3\nTotal damage,-11,-4\n",
        "r,a,b\nhall,-4,-1\nSubtotal,-4,-1\ncrypt,-7,-3\nSubtotal,-7,-3\n合計,-11,-4\n",
        "|r|a|b|\n|-|-|-|\n|hall|-4|-1|\n|crypt|-7|-3|\n|**Total**|**-11**|**-4**|\n",
        "a,b,sum\n-4,-1,-5\n-7,-3,-10\n",
        ",a,b,All\n0,-4,-1,-5\n1,-7,-3,-10\nAll,-11,-4,-15\n",
        "|room|a|b|\n|-|-|-|\n|hall|-4|-1|\n|crypt|X|-3|\n|Grand total:|-4|-4|\n",
    ],
)
def test_a_total_is_left_out(content, backend):
    printed, message = warned(content, "--json")
    assert json.loads(*printed) == {"shape": [2, 2], "min_health": 9}
    assert "is a total, and was left out" in message


def test_a_file_gets_one_line_for_all_its_doubts():
    printed, message = warned('{"cap": 6, "floor": 0, "grid": [[0]]}\n' * 3)
    assert printed == ["1"] * 3
    assert message.count("--cap") == message.count("--floor") == 1


def test_a_warning_keeps_the_status():
    status, out, err = run("X 1\n1 1\n\n1 1\n")
    assert (status, out) == (1, "no route\n")
    assert "--format tables" in err


@pytest.mark.parametrize(
    "content",
    [
        "1 2 3\n4 5 6\n7 8 9\n",
        "1,2,3\n3,2,1\n",
        "-3,-2\n-7,4\n",
        "-9 -8 -7\n-6 -5 -4\n",
        "10,11\n12,13\n",
        "1 2 3 4\n2 4 6 8\n3 6 9 12\n",
        "1 1 1\n1 1 1\n1 1 1\n",
        "1 1\n1 1\n1 1\n",
        "1,-2,3\n2,-2,-2\n",
        "1\n-5\n",
        f"x,y,z\n{CSV}",
        "c1,c2\n1,-4\n2,-7\n3,0\n",
        "-1 -7 4\n\n-3 2 -6\n\n0 0 0\n",
        f"# level 3\n#\n# 2 3\n{CSV}\n# end\n",
        f"Floor 3\nStart: 2024-01-01\n{CSV}",
        "fire,total_damage,gold\n-4,-4,1\n-1,-1,2\n",
        "gold,total_damage\n5,-4\n7,-1\n",
        "rows: 1\ncols: 3\n-1 -1 -1\n",
        "hall,1,1\ncrypt,1,1\ntower,2,2\n",
        '"-1,000.0",5\n"-2,000.0",5\n',
        '{"cap": null, "floor": 1, "walls": [], "start": "noon", "grid": [[0]]}',
    ],
)
def test_a_clean_file_gets_no_warning(content):
    assert len(answers(content)) == 1
