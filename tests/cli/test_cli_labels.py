"""Keys, headers and summaries beside the grid, and --cells, which names the grid."""

import re

import pytest

from cli_support import answers, refusal, run

ESRI = "ncols 2\nnrows 2\ncellsize 1\n"
# The cells of this one need 11.
HOURS = "Date,Hour,a,b\n2031-01-01,24,-4,-9\n2031-01-02,1,-6,3\n"


@pytest.mark.parametrize(
    ("content", "ranges"),
    [
        ("room_id,a,b\n412,-5,-3\n107,-2,-7\n305,-1,-1\n", {"B2:": 10, "A2:": 1}),
        ("when,gold,heat\n20240308,-5,-3\n", {"B2:": 9, "A2:": 1}),
        ("YEAR,MO,DY,a,b\n2031,1,1,-4,-9\n2031,1,2,-6,3\n", {"D2:": 11, "A2:": 1}),
        (HOURS, {"C2:": 11, "B2:": 1}),
        ("depth,a,b\n0,-4,-9\n-10,-6,3\n-25,-1,-2\n", {"B2:": 11, "A2:": 11}),
        ("deep,gold,heat\n-10,-4,-9\n-20,-6,3\n-30,-1,-2\n", {"B2:": 11, "A2:": 21}),
        (
            "station,lat,lon,Jan,Feb\nu,-33,151,-4,-9\nv,-37,144,-6,3\n",
            {"D2:": 11, "B2:": 34},
        ),
        ("item,Jan,Feb,Change\nu,-4,-9,-5\nv,-6,3,9\n", {"B2:C3": 11, "B2:": 11}),
        ("x,y,a,b\n0,0,-4,-9\n0,1,-6,3\n", {"C2:": 11, "A2:": 6}),
        ("gold,heat,x,y\n-4,-9,0,0\n-6,3,0,1\n", {"A2:B3": 11, "A2:": 11}),
        ("item,a,b\nyear,2030,2031\nu,-4,-9\nv,-6,3\n", {"B3:": 11, "B2:": 1}),
        ("item,a,b\n,2030,2031\nu,-4,-9\nv,-6,3\n", {"B3:": 11, "B2:": 1}),
        ("a,b,index\n-1,-2,7\n-3,-4,1\n", {"A2:B3": 8, "A2:": 4}),
        ("index,a,b\n-5,-1,-2\n-9,-3,-4\n", {"B2:": 8, "A2:": 13}),
        (",a,b\n-5,-1,-2\n-9,-3,-4\n", {"B2:": 8, "A2:": 13}),
        ("room,2019,2021\nhall,-5,-1\ncrypt,-7,-1\n", {"B2:": 8, "B1:": 1}),
        ("year,1,2\n2030,-4,-9\n2031,-6,3\n", {"B2:": 11, "A2:": 1}),
        ("  a  b\nRoom 12 -3 -1\nRoom 7 -1 -2\nRoom 30 -1 -2\n", {"C2:": 8, "B2:": 1}),
        ("room id gold heat\n412 -4 -9\n107 -6 3\n", {"B2:": 11, "A2:": 1}),
        ("Level 3\nhall -5\ncrypt -7\n", {"B2:": 13, "B1:": 10}),
        ("Level 3\nhall -4 -9\ncrypt -6 3\n", {"B2:": 11}),
        ("depth,a,b\nm,kWh,kWh\n-3,-4,-9\n-9,-6,3\n", {"B3:": 11, "A3:": 14}),
        ("no,yes\n-4,-1\n-7,-3\n", {"B2:": 5, "A2:": 9}),
        ("V1,V2\n7,-1\n3,-3\n", {"B2:": 5, "A2:": 1}),
        ("sun,rain\n1,2\n4,7\n", {"B2:": 1, "A2:": 1}),
        ("note,gold\n-4,-9\n-6,3\n", {"B2:": 10, "A2:": 11}),
        ("r,a,Max\nu,-4,-4\nv,-6,-6\n", {"B2:B3": 11, "B2:": 15}),
        ("Title\n-40,-1,-41\n-70,-3,-73\n", {"A2:B3": 45, "A2:": 118}),
        ("hour,a,b,Total\n7,-4,-9,-13\n8,-6,3,-3\n", {"B2:C3": 11, "A2:": 1}),
        *(
            (f"room,a,b\nhall,-5,-3\ncrypt,-1,-7\n{name},-3,-5\n", {"B2:C3": 14, "B2:": 15})
            for name in ("Mean damage", "Max", "Running total", "Closing balance")
        ),
        (
            'Plan\n\n# 2031 on\n,"the\nday",hour,a,b,note\n'
            ",Mon,7,-4,-9,ok\n\n,Tue,3,-6,3,\n",
            {"D5:E7": 11, "C5:E7": 1},
        ),
        ("sep=;\nid;year;a;b\n1;2031;-4;-9\n2;2030;-6;3\n", {"C2:": 11, "B2:": 1}),
        ("|year|a|b|\n|-|-|-|\n|2031|-4|-9|\n|2030|-6|3|\n", {"C3:": 11, "B3:": 1}),
    ],
)
def test_a_question_gives_the_range_of_each_reading(backend, content, ranges):
    assert re.findall(r"--cells ([A-Z]+\d+:\w*)", refusal(content)) == list(ranges)
    for area, answer in ranges.items():
        assert answers(content, "--cells", area) == [str(answer)]


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (",-10,0,10\np,-5,-3,-1\nq,-2,-7,-4\n", 14),
        (",a,b\n#1 north,-10,-20\nsouth,-3,-4\n", 18),
        ('name,a,b\n"x\ny",-4,-9\nz,-6,3\n', 11),
        ('"the\n\nname";"a\n# 1";b\ny;-4;-9\n"""z""\n";-6;3\n', 11),
        ('The "long way\n-4,-9\n-6,3\n', 11),
        ("day;hours;a;b\n01-01-2031;00 - 01;-4;-9\n01-01-2031;01 - 02;-6;3\n", 11),
        ("a,b,remark\n-4,-9,checked\n-6,3,open\n", 11),
        ("a,b,Notes\n-4,-9,\n-6,3,\n", 11),
        ('a,comment,b\n-4,"1,5",-9\n-6,,3\n', 11),
        ("       a  b\nroom       \nhall  -4 -9\ncrypt -6  3\n", 11),
        ("room,a,b\n,-,-\nhall,-4,-9\ncrypt,-6,3\n", 11),
        ("Week 1 Week 2\n4 -9\n6 3\n", 1),
        ("My first level\nroom q1 q2\nhall -4 -9\ncrypt -6 3\n", 11),
        ("Level 3\nroom a b\nhall -4 -9\n# pit -9 -9\ncrypt -6 3\n", 11),
        ("net 1,net 2\n-4,-9\n-6,3\n", 11),
        ("r,a,b\nMax speed,-4,-9\nMax load,-6,3\n", 11),
        ("gold\n4\n-6\n", 3),
        ("gold,heat\n5,X\n-1,4\n", 1),
        (f"{ESRI}NODATA_value 1e+20\n-1 1.0000000200408773427e+20\n-3 -4\n", 9),
        (f"{ESRI}NODATA_value 1e+15\n-1 9.99999987e+14\n-3 -4\n", 9),
        (f"{ESRI}NODATA_value -9999.9\n-1 -2\n-9999.900390625 -4\n", 8),
        (f"{ESRI}NODATA_value 2147483647\n-1 2147483600\n-3 -4\n", 2),
    ],
)
def test_a_file_that_shows_its_cells(backend, content, answer):
    assert answers(content) == [str(answer)]


def test_a_fraction_is_no_wall_where_zero_is(backend):
    content = f"{ESRI}NODATA_value 0\n-1.5 0\n-3 -4\n"
    assert answers(content, "--decimals", 1) == ["9.5"]


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ("Week 1  Week 2  Total\n-5 -3 -8\n-2 -7 -9\n", "15.00"),
        ("room,a,b,Total (kWh)\nhall,-5,-1,-6\ncrypt,-2,-1,-3\n", "8.00"),
        ("room,a,b,Net\nhall,-5.01,-1.01,-6.03\ncrypt,-2,-1,-3\n", "8.02"),
        (",0,1,Total\n0,-2,-1,-3\n1,-3,-4,-7\n", "8.00"),
        ("room,2030,2031,Total\nhall,-2,-1,-3\ncrypt,-3,-4,-7\n", "8.00"),
        ("a,Total\n-4,-4\n-6,-6\n", "11.00"),
        (
            '{"columns":["a","b"],"index":["p","q","Total"],'
            '"data":[[-5,-3],[-2,-7],[-7,-10]]}',
            "15.00",
        ),
        (r'{"columns":["a","b","\u5408\u8a08"],"data":[[-5,-3,-8],[-2,-7,-9]]}', "15.00"),
    ],
)
def test_a_total_is_left_out(backend, content, answer):
    status, out, err = run(content, "--decimals", 2)
    assert (status, out, "is a total" in err) == (0, f"{answer}\n", True)


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("hall;12;\ncrypt;-5;-3\nmoat;-2;-7\n", "", "line 1: this may be a row that lacks"),
        ("account,Jan,Feb\nrent,EUR-4,EUR-9\nfood,0,0\n", "", "line 2, column 2: 'EUR-4'"),
        ("r a b\n#1 -10 -20\nsouth -3 -4\n", "", "line 2, column 1: this may be a row"),
        ("-1 -2 -3\n# -5 -6\n-3 -4 -5\n", "--format tables", "line 2, column 1: this may"),
        ("r,a,b\nu,-40,-1\nv,-70,-3\nyht,-110,-4\n", "", "line 4: the last row sums"),
        ("r,a,b\nfirm,-110,-4\nu,-40,-1\nv,-70,-3\n", "", "line 2: the first row sums"),
        ("r,firm,east,west\nu,-110,-40,-70\nv,-4,-1,-3\n", "", "pass --cells C2: to leave"),
        ("r,a,b\nfirm,-110,-4\nu,-40,-1\nv,-70,-3\n", "", "or pass --format table or"),
        ("r,a,b,Net\nu,-5.01,-1.01,-6.04\nv,-2,-1,-3\n", "--decimals 2", "is not the sum"),
        ("a,year,b\n-4,2030,-9\n-6,2031,3\n", "", "delete it to leave it out"),
        ("year,a\n2030,-4\n# 2031,-9\n2032,-6\n", "", "pass --index to leave it out, or"),
        ("year,a,b\n2030,-4,-9\n2031,-6,3\n", "--format tables", "pass --index to leave"),
        ("year,hour,a\n2030,7,-9\n2031,3,3\n", "--index", "'hour' is named as a key"),
        ('{"columns":["year","a"],"data":[[2030,-4]]}', "", "'year' is named as a key"),
        ('{"columns":["index","a"],"data":[[-5,-4]]}', "", "'index' is named as a key"),
        ("{'columns':['gold','heat'],'data':[[7,-4]]}", "", "'gold' holds no loss"),
        ('{"grid": [[-1,-9],[-2,-3]], "walls": [[0,0],[1,0]]}', "", 'walls in it as "X"'),
        ('[{"a":-1,"b":-2}]', "", "save a frame as CSV"),
        (b"PAR1\x15\x04\x15\0", "", "Parquet file; save the grid as CSV"),
        ('"a\nb",c,d\nx,-1,o\n', "", "line 3, column 3: 'o'"),
        ('a,b\n-1,"1\n000"\n', "", "line 2, column 2"),
        ("a,note,b\n-4,ok,o\n", "", "line 2, column 3: 'o'"),
        ("a,b,note\n-4,-9,ok,7\n-6,3,ok\n-1,-1,ok\n", "", "line 3"),
    ],
)
def test_a_refusal_names_its_cause(backend, content, flags, words):
    assert words in refusal(content, *flags.split())


def test_a_loss_anywhere_in_a_column_shows_that_it_is_cells():
    assert answers("gold,heat\n" + "1,-1\n" * 300 + "-1,0\n") == ["1"]


@pytest.mark.parametrize("area", ["C2:", "c2:d3", "$C$2:$D$3", "C2:D99"])
def test_ways_to_write_a_range(backend, area):
    assert answers(HOURS, "--cells", area) == ["11"]


@pytest.mark.parametrize(
    ("content", "area"),
    [
        (
            "cap: 3\n\n# note\nx;1,5;-4;-9;\n;;;;see below\n?;?;-6;3;5\nTotal;;;\n1;2\n",
            "C4:D7",
        ),
        (
            "0 1 2\n# x -4 -9 # a remark\n# the end\n".replace("# x", "x") + "# -6 3\n",
            "B2:",
        ),
        ("1,2\n-4,-9\n# between\n-6,3\n" + "9,9\n" * 50, "A2:B4"),
        ("1,1\n" + "7," * 27 + "-4,-9\n" + "7," * 27 + "-6,3\n", "AB2:"),
    ],
)
def test_nothing_outside_the_range_is_judged(backend, content, area):
    assert answers(content, "--cells", area) == ["11"]


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        (HOURS, "C1:", "line 1, column 3: 'a' is not a number"),
        (HOURS, "C2:E3", "line 2, column 5: this row has 2 cells, but --cells C2:E3 has 3"),
        (HOURS, "E2:", "--cells E2: holds no cells"),
        (HOURS, "A9:", "holds no cells"),
        ("1,,3\n", "A1:", "line 1, column 2: this cell is empty"),
        ("1,2\n3\n", "A1:", "line 2, column 2: this row has 1 cell, but line 1 has 2"),
        (HOURS, "C2", "is no range such as B2:F20"),
        (HOURS, "D2:C3", "is no range"),
        (HOURS, "C0:", "is no range"),
        (HOURS, "C2: --index", "cannot be combined with --index"),
        (HOURS, "C2: --no-header", "cannot be combined with --no-header"),
        (HOURS, "C2: --format tables", "is for one table"),
        ("[[1, 2, 3],\n[4, 5, 6]]", "B1:B2", "is for a table"),
        (f"{ESRI}1 2\n3 4\n", "A4:", "is for a table"),
        (b"\x93NUMPY\1\0", "A1:", "is for a table"),
    ],
)
def test_a_range_that_does_not_fit(content, flags, words):
    assert words in refusal(content, "--cells", *flags.split())
