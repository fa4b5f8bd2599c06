"""A file that can be read two ways is refused, with the flag that chooses each."""

import json
import re

import pytest

from cli_support import answers, refusal, run

CSV = "-1,-7,4\n-3,2,-6\n"
POINTS = "0,0,-1\n0,1,-7\n1,0,-3\n1,1,2\n"
CONTEST = {"--format contest": "6"}


def header(skipped, kept):
    return {"--header": skipped, "--no-header": kept}


def index(skipped, kept):
    return {"--index": skipped, "--no-index": kept}


@pytest.mark.parametrize(
    ("content", "line", "settled"),
    [
        ("1 1 -5\n", 1, {**CONTEST, "--format table": "4"}),
        ("1 1 1 -5\n", 1, CONTEST),
        ("1\n1\n-5\n", 1, CONTEST),
        ("1 1 -5\n1 1 -3\n", 1, {"--format contest": "6 4"}),
        ("1 2\n-1 -7\n0 0\n", 1, {"--format contest": "9"}),
        ("2 2\n-1 -7\n-3 2\n", 1, {"--format contest": "5", "--format table": "3"}),
        ("3 2\n-1 -7 4\n-3 2 -6\n", 1, {"--format contest": "2"}),
        (f"{CSV}\n0,-2,0\n0,0,0\n", 4, {"--format tables": "9 1", "--format table": "5"}),
        (f"{CSV}# next\n0,-2,0\n0,0,0\n", 4, {"--format tables": "9 1"}),
        ("0,1,2\n" + CSV, 1, header("9", "1")),
        ("Level\n0,1,2\n" + CSV, 2, header("9", "1")),
        ("1,2,3\n" + CSV, 1, header("9", "1")),
        ("5,6,7\n" + CSV, 1, header("9", "1")),
        ("2021,2022,2023\n-5,-9,-7\n-1,-8,-3\n", 1, header("18", "1")),
        ("2023,2022,2021\n" + CSV, 1, header("9", "1")),
        ("2021,2022,2023\n1,2,3\n", 1, header("1", "1")),
        ("2023,2024\n-4,-1\n-7,-3\n", 1, header("9", "1")),
        ("My first level\n2021 2022 2023\n" + CSV.replace(",", " "), 2, header("9", "1")),
        ("room,X\nhall,-1\ncave,-3\n", 1, {"--header": "5"}),
        ("site,2021,2022\nmill,-4,-1\nbarn,-7,-3\nTotal,-11,-4\n", 1, {}),
        ("2021,2022\nmill,-4,-1\nbarn,-7,-3\n", 2, {"--header": "9"}),
        ("t,a,b\n10,-4,-1\n20,-7,-3\n30,-1,-1\n", 2, index("10", "1")),
        (",hour,a\n0,10,-4\n1,20,-7\n2,30,-1\n", 2, {"--cells C2:": "13"}),
        ("site,year,a\nu,2021,-4\nu,2022,-7\nv,2021,-4\n", 2, {"--cells C2:": "16"}),
        ("0\n-4\n", 1, header("5", "5")),
        ("|-1|-7|4|\n|-|-|-|\n|-3|2|-6|\n", 1, header("8", "9")),
        ("site,100,200,300\nmill,-4,-1,-2\nbarn,-7,-3,-1\n", 1, header("9", "1")),
        ("room,2023,2024\nhall,-4,-1\ncrypt,-7,-3\n", 1, header("9", "1")),
        ("room,1,2\nhall,-4,-1\n", 1, {"--header": "6"}),
        ("Level 3\n-1 -7\n-3 2\n", 1, {"--header": "5"}),
        ('"1" -4 -1\n"2" -7 -3\n', 1, index("9", "8")),
        ('"7",-4,-1\n"3",-7,-3\n', 1, index("9", "1")),
        ("0,-1,-7,4\n1,-3,2,-6\n", 1, index("9", "7")),
        ("1,-4\n2,-7\n3,-9\n", 1, index("21", "4")),
        ("2020,-4\n2021,-9\n2022,-1\n", 1, index("15", "1")),
        ("turn,gold,heat\n0,-7,4\n1,2,-6\n", 2, index("10", "4")),
        ("near far\n1 -7 4\n2 2 -6\n", 2, index("10", "2")),
        ("a,b\n7,-4,-1\n3,-7,-3\n", 2, index("9", "1")),
        ("year,q1,q2\n7,-9,1\n8,-9,1\n", 2, index("10", "1")),
        ("year,cost\n2020,-4\n2021,-9\n2022,-1\n", 2, index("15", "1")),
        ("hour,a,b\n10,-4,-1\n20,-7,-3\n30,-1,-1\n", 2, index("10", "1")),
        (",year,a\n0,2020,-4\n1,2021,-9\n2,2022,-1\n", 2, {"--cells C2:": "15"}),
        (f"x,y,z\n{POINTS}", 2, {"--format table --no-index": "1"}),
        ("a,b\n-7,00,-2,00\n-5,00,-11,00\n", 2, {"--format table": "10"}),
        ('{"cap": 6, "grid": [[5,-4,-4]]}', 1, {"--cap 9": "4"}),
        ('{"rules": {"maxHealth": 9},\n"grid": [[-4]]}', 1, {"--cap 9": "5"}),
        ('{"grid": [[-4]]}\n{"floor": 0, "grid": [[-4]]}', 2, {"--floor 0": "4 4"}),
        ('{"start": 8, "grid": [[-4]]}', 1, {"--start 8": "4"}),
        ('{"start": [0, 1], "grid": [[-4, -1]]}', 1, {"--entrance 0,1": "2"}),
        ('{"exits": "left", "grid": [[-4, -1]]}', 1, {"--exit left": "5"}),
        ("cap = 9\ngrid = [[-4]]", 1, {"--cap 9": "5"}),
        (f"Level\nfloor: 0\n{CSV}", 2, {"--floor 0": "8"}),
        ("cap: 9\n1 3\n-1 -1 -1\n", 1, {"--cap 9": "4"}),
    ],
)
def test_the_refusal_names_the_flags_that_settle_it(content, line, settled, backend):
    message = refusal(content)
    assert re.match(rf"dungeon: <stdin>: line {line}[:,]", message)
    for flags, answer in settled.items():
        assert " ".join(flags.split()[: 1 + ("format" in flags)]) in message
        assert answers(content, *flags.split()) == answer.split()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("-1 -2 -3\n# -1 -3\n0 0 0\n", "line 2, column 1: this may be a row"),
        ("# # #\n-1 -2 -3\n", "a wall is X"),
        ("-1 -2 #\n-3 -4 #\n", "a wall is X"),
        ("-1, -2, #\n-3, -4, #\n", "a wall is X"),
        ('{"grid": [[-1, 9]], "nodata": 9}', "write each wall as X"),
        ('{"grid": [[-1, 9]], "walls": [{"at": 1}]}', "write each wall as X"),
        ("rows: 1\ncols: 3\nnull: 9\n-1 9 1\n", "write each wall as X"),
        ('{"grid": [[5, -4, -4]], "right": -1}', "call the library"),
        ('{"grid": [[5, -4, -4]], "scale_factor": 10}', "save the decoded cells"),
        (f"row,col,value\n{POINTS}", "coordinates"),
        ("100 210 -1\n110 210 -7\n100 200 -3\n110 200 2\n", "coordinates"),
        ("lon,lat,height\n-5,7,1\n-5,8,1\n-4,7,1\n-4,8,1\n", "coordinates"),
        ("gain,x,y\n-1,0,0\n-7,0,1\n-3,1,0\n2,1,1\n", "coordinates"),
        ("0 1 -1\n1 1 -7\n0 0 -3\n1 0 2\n", "coordinates"),
        ("1 1 -1\n2 1 -7\n1 2 -3\n2 2 2\n", "coordinates"),
        ("rows: 2\ncols: 2\n-1 -1 -1 -1\n", "1 x 4 cells, unlike what its header says"),
        ("room,a,b\nhall,-4,-1\ncrypt,-7,-3\nyhteensä,-11,-4\n", "last row sums"),
        ("a,b,yhteensä\n-40,-1,-41\n-70,-3,-73\n", "last column sums"),
        ("3\n1 1 -5\n1 1 -6\n1 1 -7\n", "one 3 x 3 grid or 3 grids"),
        (
            "room,a,b\nhall,-4,-1\ncrypt,-7,-3\nMean,-5,-2\n",
            "line 4: the row 'Mean' is not",
        ),
        ("room,a,b\nhall,-4,-1\ncrypt,-7,-3\nTotal,-9,-4\n", "'Total' is not the sum"),
        ("a,b,Total\n-4,-1,-5\n-7,-3,-11\n", "the column 'Total' is not the sum"),
        ("-7,00,-2,00\n-5,00,-11,00\n", "inside numbers"),
        ("gold,heat\n-7,50,-2,25\n-5,10,-11,75\n", "inside numbers"),
        ("hp\n-1,200\n-3,400\n", "inside numbers"),
        ("room,variable,value\nu,a,-4\nv,a,-7\nu,b,-1\nv,b,-3\n", "coordinates"),
        ("room,a,Mean\nunit,hp,hp\nhall,-4,-3\ncave,-7,-5\n", "'Mean' is not the sum"),
        ("a,b,Mean\nhall,-4,-2,-3\ncave,-7,-3,-5\n", "'Mean' is not the sum"),
        ("-1,000,5\n-3,400,7\n", "inside numbers"),
    ],
)
def test_the_refusal_says_how_to_rewrite_the_file(content, words, backend):
    assert words in refusal(content)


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
        '{"columns":["a","b","Total"],"data":[[-4,-1,-5],[-7,-3,-10]]}',
        "north,hall,-4,-1\nnorth,crypt,-7,-3\nTotal,,-11,-4\n",
    ],
)
def test_a_total_is_left_out_with_a_note(content, backend):
    status, out, err = run(content, "--json")
    assert (status, json.loads(out)) == (0, {"shape": [2, 2], "min_health": 9})
    [note] = err.splitlines()
    assert note.startswith("dungeon: <stdin>: note: line ")
    assert "is a total, and was left out" in note


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        ("1 2 3\n4 5 6\n7 8 9\n", [3, 3]),
        ("1,2,3\n4,5,6\n", [2, 3]),
        ("-3,-2\n-7,4\n", [2, 2]),
        ("-9 -8 -7\n-6 -5 -4\n", [2, 3]),
        ("10,11\n12,13\n", [2, 2]),
        ("1 2 3 4\n2 4 6 8\n3 6 9 12\n", [3, 4]),
        ("1 1 1\n1 1 1\n1 1 1\n", [3, 3]),
        ("1 1\n1 1\n1 1\n", [3, 2]),
        ("1,-2,3\n2,-2,-2\n", [2, 3]),
        ("10,20,30\n-1,-7,4\n", [2, 3]),
        ("1\n-5\n", [2, 1]),
        (f"x,y,z\n{CSV}", [2, 3]),
        ("q1,q2\n1,-4\n2,-7\n3,0\n", [3, 2]),
        ("-1 -7 4\n\n-3 2 -6\n\n0 0 0\n", [3, 3]),
        (f"{CSV}\n0,-2,0\n", [3, 3]),
        ("a,-8,2\nb,5,-2\n\nc,3,1\nd,9,4\n", [4, 2]),
        (f"# level 3\n#\n# 2 3\n{CSV}\n# end\n", [2, 3]),
        (f"Floor 3\nStart: 2024-01-01\n{CSV}", [2, 3]),
        (f"2024 budget\n{CSV}", [2, 3]),
        ("rows: 1\ncols: 3\n-1 -1 -1\n", [1, 3]),
        ("hall,-1,-1\ncrypt,-1,-1\ntower,-2,-2\n", [3, 2]),
        ("hall,X,X\ncrypt,1,1\n", [2, 2]),
        ("W,X\n-4,-1\n-7,-3\n", [2, 2]),
        (",,a,b\n0,0,-4,-1\n0,1,-7,-3\n1,0,-1,-1\n", [3, 2]),
        ("#-5,-5\n-4,-1\n", [1, 2]),
        pytest.param("note,a,b\n" + ("word " * 210 + ",-4,-1\n") * 2, [2, 2], id="long"),
        ("07,00,12\n03,45,00\n", [2, 3]),
        ('"-1,000.0",5\n"-2,000.0",5\n', [2, 2]),
        ('{"cap": null, "floor": 1, "walls": [], "start": "noon", "grid": [[0]]}', [1, 1]),
    ],
)
def test_a_file_with_one_ordinary_reading_is_answered_quietly(content, shape):
    _, out, err = run(content, "--json")
    assert (err, json.loads(out)["shape"]) == ("", shape)
