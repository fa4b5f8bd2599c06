"""Files as people save them: the right answer, or a message that names the cause."""

import pytest

from cli_support import answers, refusal, run

# Unless a file says otherwise, its grid is [[-1, -7, 4], [-3, 2, -6]], which needs 9.
CSV = "-1,-7,4\n-3,2,-6\n"
JSON = "[[-1,-7,4],[-3,2,-6]]"
ESRI = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
MINUS = "\N{MINUS SIGN}"

LITERALS = {
    "bare": JSON,
    "problem page": f"Input: dungeon = {JSON}\n",
    "whole example": f"Example 1:\n\nInput: dungeon = {JSON}\nOutput: 9\n"
    "Explanation: The knight's path is RIGHT -> DOWN (twice).\n",
    "code fence": f"```json\n{JSON}\n```\n",
    "service": f'{{"id": "a1", "dungeon": {JSON}}}',
    "object with other things": '{"url": "http://x/#[[", "size": [2, 3], "e": {}, '
    f'"by": [{{"n": null}}], "tags": [], "in": {{"grid": {JSON}}}, "ok": true}}',
    "Python dict": f"{{'name': 'it\\'s', 'grid': {JSON},}}",
    "JavaScript object": f"const level = {{ grid: {JSON} }};",
    "braces": "{\n  {-1, -7, 4},\n  {-3, 2, -6},\n};\n",
    "C": "/* [[0]] */\nint grid[2][3] = {{-1, -7, 4}, // first\n {-3, 2, -6}};",
    "C++": "vector<vector<int>> grid{{-1, -7, 4}, {-3, 2, -6}};",
    "Java": "int[][] grid = new int[][]{{-1, -7, 4}, {-3, 2, -6}};",
    "Java, typed": "int[][] d = new int[][]{ new int[]{-1,-7,4}, new int[]{-3,2,-6} };",
    "Java, long": "new long[][] {\n new long[] {-1L, -7L, 4L},\n {-3L, 2L, -6L}\n}",
    "Java, lists": "var d = List.of(List.of(-1, -7, 4), Arrays.asList(-3, 2, -6));",
    "Java, a test": "assertEquals(9, solve(new int[][]{{-1, -7, 4}, {-3, 2, -6}}));",
    "Rust, a test": "assert_eq!(Solution::hp(vec![vec![-1, -7, 4], vec![-3, 2, -6]]), 9);",
    "Python, a test": f"assert Solution.hp({JSON}) == 9",
    "Python, typed": f"d: list[list[int]] = {JSON}",
    "Python, at the prompt": f">>> d = np.array({JSON}, dtype='int32')",
    "NumPy, typed": f"np.array({JSON}, np.int32)",
    "Java, floats": "float[][] d = {{-1f, -7.0f, 4f}, {-3f, 2f, -6f}};",
    "C#": "int[,] d = new int[,] { {-1, -7, 4}, {-3, 2, -6} };",
    "C#, jagged": "var d = new[] { new[] {-1, -7, 4}, new List<int>() {-3, 2, -6} };",
    "C++, typed": "auto d = {std::vector<int>{-1, -7, 4}, std::vector<int>{-3, 2, -6}};",
    "Go": "d := [][]int{\n\t[]int{-1, -7, 4},\n\t[]int{-3, 2, -6},\n}\n",
    "Go, bare": "[2][3]int64{{-1, -7, 4}, {-3, 2, -6}}",
    "Rust": "let d: Vec<Vec<i32>> = vec![vec![-1, -7, 4], vec![-3, 2, -6]];",
    "Rust, bare": "vec![\n    vec![-1i64, -7, 4],\n    vec![-3, 2, -6_i64],\n]",
    "Rust, arrays": f"let mut d: [[i32; 3]; 2] = {JSON};",
    "Rust, slices": "const D: &[&[i32]] = &[&[-1, -7, 4], &[-3, 2, -6]];",
    "Swift": f"let d: [[Int]] = {JSON}",
    "Kotlin": "val d = arrayOf(intArrayOf(-1, -7, 4), intArrayOf(-3, 2, -6))",
    "PHP": "$d = array(array(-1, -7, 4), array(-3, 2, -6));",
    "MATLAB": "A = [-1 -7 4; -3 2 -6];",
    "MATLAB, with remarks": "% level [1]\nA = [-1 -7 4; % top [a]\n -3 2 -6]; % end\n",
    "MATLAB, bare": "[-1, -7, 4; -3, 2, -6]",
    "MATLAB, on lines": "A = [\n -1 -7 ...\n 4 % top\n -3 2 -6;\n];\n",
    "MATLAB, nested": "A = [[-1 -7 4]; [-3 2 -6]];",
    "Python": "# level [[3]]\ngrid = [\n    [-1, -7, +4,],  # top\n    (-3, 2, -6),\n]\n",
    "tuples": "((-1, -7, 4), (-3, 2, -6))",
    "NumPy repr": "array([[-1., -7.,  4.],\n       [-3.,  2., -6.]], dtype=float32)",
    "NumPy print": "[[-1 -7  4]\n [-3  2 -6]]\n",
    "NumPy rows": "[array([-1, -7,  4]), array([-3,  2, -6])]",
    "NumPy rows, typed": "[array([-1, -7, 4], dtype=int8),\n"
    " np.array([-3, 2, -6],\n dtype='<i4')]",
    "NumPy in a dict": f"{{'grid': array({JSON}, dtype=int32)}}",
    "NumPy numbers": "[[np.int64(-1), np.int8(-7), 4], [np.float32(-3.0), 2, -6]]",
    "problem page in Chinese": f"输入\uff1adungeon = {JSON}\n输出\uff1a9\n",
    "floats": "[[-1.0, -7e0, 0.4E+1], [-3.000, 2.0, -6.0]]",
    "strings": f'[["-1", "-7", "4"], ["{MINUS}3", "2", "-6"]]',
    "UTF-16": JSON.encode("utf-16"),
    "1252": f"\xc9t\xe9\n\xe9 = sant\xe9(\xa0{JSON})\nR\xe9ponse: 9\n".encode("cp1252"),
}
TABLES = {
    "CSV": CSV,
    "no last newline": CSV.rstrip(),
    "carriage returns": CSV.replace("\n", "\r"),
    "padded": " -1 , -7,\t4 \n-3, 2,\t-6\n",
    "quoted": '"-1","-7","4"\n"","",""\n"-3", "2","-6"\n',
    "code fence": f"```csv\n{CSV}```\n",
    "full-width digits": CSV.replace("-7", "\uff0d\uff17"),
    "a full-width point": CSV.replace("-7", "-7\uff0e0"),
    "pipes": CSV.replace(",", "|"),
    "tabs": "-1\t-7\t4\t\n-3\t2\t-6\t\n",
    "aligned": "  -1  -7   4\n  -3   2  -6\n",
    "Excel in German": "\ufeff-1;-7;4\r\n-3;2;-6\r\n;;\r\n",
    "Excel hint": "sep=;\n-1,00;-7,00;4,00\n-3,00;2,00;-6,00\n",
    "Excel title": "Level 3,,\n,,\nleft,middle,right\n" + CSV,
    "Windows-1252": ("H\xf6hle\n" + CSV).encode("cp1252"),
    "UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "accents in 1252": "\xc9t\xe9\n\xe9a,-1,-7,4\n\xe8a,-3,2,-6\n".encode("cp1252"),
    "Cyrillic in 1251": "Щит\nЯд,-1,-7,4\nщит,-3,2,-6\n".encode("cp1251"),
    "dashes in 1252": CSV.replace("-", "\N{EN DASH}").encode("cp1252"),
    "hard spaces in 1252": b"-1;\xa0-7;4\n\xa0\n-3\xa0;2;-6\n",
    "a stray byte in UTF-8": b"Level \xff\n" + CSV.replace("-", MINUS).encode(),
    "UTF-16 unmarked": CSV.encode("utf-16-le"),
    "UTF-16 big-endian": ("\ufeff" + CSV).encode("utf-16-be"),
    "UTF-32": CSV.encode("utf-32"),
    "savetxt": "-1.000e+00 -7.000e+00 4.000e+00\n-3.000e+00 2.000e+00 -6.000e+00\n",
    "savetxt fixed": "-1.000 -7.000 4.000\n-3.000 2.000 -6.000\n",
    "comments": "# [[1]]\n-1,-7,4 # top\n\n  # 5,5,5\n-3,2,-6\n#end",
    "person": "Level 3\n\n-1\t-7\t+4\n-3\t+2\t-6\n".replace("-", MINUS),
    "title with a comma": "Level 3, part 2\n-1;-7;4\n-3;2;-6\n",
    "underlined title": "My level\n========\n-1 -7 4\n-3 2 -6\n",
    "header with a wall's name": "x,y,z\n" + CSV,
    "pandas": ",0,1,2\n0,-1,-7,4\n1,-3,2,-6\n",
    "pandas with tabs": "\t0\t1\t2\n0\t-1\t-7\t4\n1\t-3\t2\t-6\n",
    "pandas printed": "   0  1  2\n0 -1 -7  4\n1 -3  2 -6\n",
    "printed with any index": "    a  b  c\n10 -1 -7  4\n20 -3  2 -6\n",
    "printed with a named index": "   a  b  c\nr         \n0 -1 -7  4\n1 -3  2 -6\n",
    "printed with columns from 1": "   1  2  3\n5 -1 -7  4\n9 -3  2 -6\n",
    "saved twice": ",Unnamed: 0,a,b,c\n0,0,-1,-7,4\n1,1,-3,2,-6\n",
    "saved thrice": ",Unnamed: 0.1,Unnamed: 0,a,b,c\n0,0,0,-1,-7,4\n1,1,1,-3,2,-6\n",
    "index reset": ",index,a,b,c\n0,10,-1,-7,4\n1,20,-3,2,-6\n",
    "header over padding tabs": "a\tb\tc\t\n-1\t-7\t4\t\n-3\t2\t-6\t\n",
    "row numbers named": "row,0,1,2\n0,-1,-7,4\n1,-3,2,-6\n",
    "pandas with any index": ",0,1,2\n10,-1,-7,4\n20,-3,2,-6\n",
    "pandas with years": ",2021,2022,2025\ntop,-1,-7,4\nlow,-3,2,-6\n",
    "Markdown with years": "|2021|2022|2025|\n|-|-|-|\n|-1|-7|4|\n|-3|2|-6|\n",
    "two lines of names": "a,b,c\nkWh,kWh,kWh\n" + CSV,
    "numbered names in 1251": "Щит 1,-1,-7,4\nЩит 2,-3,2,-6\n".encode("cp1251"),
    "ordinal header": "1st,2nd,3rd\n" + CSV,
    "named columns": ",a,b,c\n10,-1,-7,4\n20,-3,2,-6\n",
    "named index": "id,a,b,c\n7,-1,-7,4\n9,-3,2,-6\n",
    "index named #": "#,a,b,c\n1,-1,-7,4\n2,-3,2,-6\n",
    "named rows": "top,-1,-7,4\nbottom,-3,2,-6\n",
    "R's data sets": "rownames,V1,V2,V3\n1,-1,-7,4\n2,-3,2,-6\n",
    "map editor": "-1,-7,4,\n-3,2,-6\n",
    "a comma after every row": "a,b,c,\n-1,-7,4,\n-3,2,-6,\n",
    "margins": ",,,,\n,-1,-7,4,\n,-3,2,-6,\n",
    "quoted margins": '"","-1","-7","4",""\n"","-3","2","-6",""\n',
    "labels in margins": "Level 3;;;;;;\n;;;a;b;c;\n;;top;-1;-7;4;\n;;low;-3;2;-6;\n",
    "a margin of tabs": "\t-1\t-7\t4\n\t-3\t2\t-6\n",
    "Markdown": "| a | b | c |\n|---|---|---|\n| -1 | -7 | 4 |\n| -3 | 2 | -6 |\n",
    "Markdown, numbered": "| # | a | b | c |\n|-|-|-|-|\n|1|-1|-7|4|\n|2|-3|2|-6|\n",
    "Markdown, bold": "| |a|b|c|\n|-|-|-|-|\n|**up**| *-1* |-7|4|\n|low|`-3`|2|**-6**|\n",
    "rows ended by semicolons": "-1 -7 4;\n-3 2 -6;\n",
    "commas, and then a semicolon": "-1, -7, 4;\n-3, 2, -6\n",
    "Python's csv on Windows": CSV.replace("\n", "\r\r\n"),
    "boxed": "+--+--+-+\n|-1|-7|4|\n+==+==+=+\n|-3|2|-6|\n+--+--+-+\n",
    "Markdown, bare": "Level\n\na | b | c\n:-|-|-:\n-1 | -7 | 4\n-3 | 2 | -6\n",
    "Markdown, no names": "| | | |\n|-|-|-|\n|-1|-7|4|\n|-3|2|-6|\n",
    "Markdown from pandas": "| |0|1|2|\n|--:|--:|--:|--:|\n|0|-1|-7|4|\n|1|-3|2|-6|\n",
    "R": '"V1" "V2" "V3"\n"1" -1 -7 4\n"2" -3 2 -6\n',
}
CONTESTS = {
    "one": "2 3\n-1 -7 4\n-3 2 -6\n",
    "counted": "1\r\n\r\n2 3\r\n-1 -7 4 \r\n-3 2 -6",
    "a line of cells": "1\n2 3\n-1 -7 4 -3 2 -6\n",
    "a line a case": "1\n2 3 -1 -7 4 -3 2 -6\n",
    "wrapped": "2 3\n-1 -7 4 -3\n2 -6\n",
    "ended by zeros": "2 3\n-1 -7 4\n-3 2 -6\n0 0\n",
    "sizes on their own lines": "2\n3\n-1 -7 4\n-3 2 -6\n",
    "count and sizes on their own lines": "1\n2\n3\n-1 -7 4\n-3 2 -6\n",
    "titled": "Sample Input 1\n2 3\n-1 -7 4\n-3 2 -6\n",
}
RASTERS = {
    "plain": f"{ESRI}NODATA_value -9999\n -1 -7 4\n -3 2 -6\n",
    "wrapped": f"{ESRI}-1.000 -7.000\n4.000 -3.000 2.000\n-6.000",
    "titled": f"My map\n{ESRI}byteorder LSBFIRST\nNODATA 9\n-1 -7 4 -3 2 -6\n",
    "decimal commas": f"{ESRI}-1,0 -7,0 4,0\n-3,000 2,000 -6,000\n",
    "commas": f"{ESRI}-1, -7, 4\n-3,2,-6\n",
    "capitals": "NROWS\t2\r\nNCOLS\t3\r\nDX\t0,5\r\nDY\t1\r\n-1 -7 4 -3 2 -6\r\n",
}
FORMS = {"json": LITERALS, "table": TABLES, "contest": CONTESTS, "esri": RASTERS}


@pytest.mark.parametrize(
    ("form", "name"), [(form, name) for form, files in FORMS.items() for name in files]
)
def test_one_grid_saved_in_many_ways(form, name, backend):
    content = FORMS[form][name]
    assert answers(content) == ["9"]
    assert answers(content, "--format", form, "--table") == ["9", "9 10 3", "8  5 7"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{JSON}\n[[0]]\n", "9 1"),
        (f"[{JSON}, [[0]]]", "9 1"),
        (f'[{{"grid": {JSON}}}, {{"grid": [[0]]}}]', "9 1"),
        (f'{{"grid": {JSON}}}\n\ufeff{{"grid": [[0]]}}\n', "9 1"),
        (f'{{"levels": [{JSON}, [[0]]]}}', "9 1"),
        (f"a = {JSON}\nb = [[0]]", "9 1"),
        ("2\n2 3\n-1 -7 4\n-3 2 -6\n1 1\n-4\n", "9 5"),
        ("2 3\n-1 -7 4\n-3 2 -6\n1 1\n-4\n", "9 5"),
        ("1 2\n-1 -7\n1 1\n-4\n", "9 5"),
        ("2\n-1 -7\n-3 2\n", "5"),
        ("2\n-1 -7 -3 2\n", "5"),
        ("2 3 -1 -7 4 -3 2 -6\n1 1 -4\n0 0\n", "9 5"),
        ("2\n2\n-1 -7\n-3 2\n1\n-4\n", "5 5"),
        ("2\n1 1 -5 1 1 -3\n", "6 4"),
        ("-1,-7,\n-3,2,\n", "5"),
        ("range = [0; 5]\n-1 -7\n", "9"),
        (f'{{"id": 1, "grid": {JSON}, "by": "a}}"}},\n{{"grid": [[0]], "n": [1]}}', "9 1"),
        ("3\n-2 -3 3\n-5 -10 1\n10 30 -5\n", "7"),
        ("3 2\n-1 -7\n-3 2\n", "2"),
        ("2,2\n-1,-7\n-3,2\n", "3"),
        ("2\n-3\n-4\n", "6"),
        ("-4", "5"),
        ("A = [-1 -7 4];", "9"),
        ("Level 3;\n-1 -7 0\n", "9"),
        ("-1 200;-3 400\n500;-200\n", "1201"),
        ("-1 200\t-3 400\n500\t-200\n", "1201"),
        ("-1 200,-3 400\n500,-200\n", "1201"),
        ("'-4,'-9,'-2\n6,3,8\n", "5"),
        ("-1.200E+03;-7.000E+00\n", "1208"),
        ("-1,200E+03\t-7,000E+00\n", "1208"),
        ("-1,0 -200,0\n-300,0 500,0\n", "202"),
        ('"","X","V1","V2"\n"1",1,-7,-2\n"2",2,-5,-11\n"3",3,1,-3\n', "15"),
        ('{"columns":["Unnamed: 0","a","b"],"index":[0],"data":[[9,-4,-1]]}', "6"),
        ('{"data":[[9,9,-4]],"columns":["Unnamed: 0.1","Unnamed: 0",7]}', "5"),
        ("    a\n10 -4\n20 -9\n", "14"),
        ("       0  1\nhall -12 -1", "14"),
        ("day,a,b\n2024-05-01,-1,-7\n", "9"),
        ("0,1,2", "1"),
        ("-1 -7 4\nX 2 -6\n", "11"),
        ('[[-1, -7, 4], ["X", 2, -6]]', "11"),
        ("[[-1, -7, 4], [x, 2, -6]]", "11"),
        ("2 3\n-1 -7 4\nX 2 -6\n", "11"),
        ("-9007199254740993.0,0\n", "9007199254740994"),
        ("-1,0\n-9223372036854775809,X\n0,0", "9223372036854775811"),
        ("[[-1e30]]", str(10**30 + 1)),
        ("-007,0e999999999", "8"),
        ("-9.007199254740993e+15,0e999999999", "9007199254740994"),
        ("-1.000,5\n", "2"),
        ("-1.000;0.000\n", "2"),
        ("-1.000;-2.000.000\n", "2001001"),
        ("-1.000;-2,00\n", "1003"),
        ('"-1,000","-2,000.00"\n', "3001"),
        ("-1'000;-2\N{NARROW NO-BREAK SPACE}000\n", "3001"),
        ("[[-1_000, -1.000]]", "1002"),
        ("  Level\n1 -5\n2 -3\n", "1"),
        ("  Level\n-10 -50\n-20 -30\n", "61"),
        ("a,b\n0,-5\n1,-3\n", "3"),
        ("[array([-1, -7]), array([-3,  2])]", "5"),
        (f"[array({JSON}), array([[0]], dtype=int8)]", "9 1"),
        (f"{ESRI}-1 -9999 -2\n-3 -5 -4\n", "14"),
        (f"{ESRI}NODATA_value 0\n-1 -9999 -2\n0 -5 -4\n", "10007"),
        ("ncols 1\nnrows 2\ncellsize 1\n-2,0\n-3,0\n", "6"),
        (b"\x961,\x967,\x964\n3,2,6\n", "2"),
        (b"-1\xa0000;-7\n3;2\n", "1001"),
        (b"-1\x92000;-7\n3;2\n", "1001"),
        (b"-1;\xa0-7\n3\xa0;2\n", "2"),
        ("№1,№2\n-1,-7\n", "9"),
        ("index,a,b\n1st floor,-1,-7\n2024-05-01,-3,2\n", "5"),
    ],
)
def test_answers(content, expected, backend):
    assert answers(content) == expected.split()


@pytest.mark.parametrize("content", ["0 X\nx 0\n", "X,X\n1,2\n", "X\n1\n", "X"])
def test_walls_that_leave_no_route(content, backend):
    assert run(content) == (1, "no route\n", "")


@pytest.mark.parametrize("header", ["", "when;a;b\n"])
@pytest.mark.parametrize(
    "names",
    [
        ("hall", "hall"),
        ("2024-05-01", "2024-05-02"),
        ("01/05/2024", "2/5/24"),
        ("01.05.2024", "02.05.2024"),
        ("08:00", "8:30:15"),
        ("2024-05-01 08:00:00+02:00", "2024-05-01T09:00Z"),
        ("2024-05", "2024Q3"),
        ("1-May-24", "2 mai 2024"),
        ("8 am", "9PM"),
        ("1st floor", "Room 2"),
        ("x", "y"),
        ("north;hall", ";cave"),
    ],
)
def test_names_of_rows(header, names, backend):
    header = "area;" * (";" in names[0] and bool(header)) + header
    assert answers(f"{header}{names[0]};-4;-1\n{names[1]};-7;-3\n") == ["9"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{CSV}\n0,-2,0\n0,0,0\n", "9 1"),
        (f"Level 1\n\n{CSV}# next\nLevel 2\na;b\n-1;X\n-1;-1\n\n\n-4\n\n", "9 4 5"),
        (f"{CSV},,\n-5,,\n", "9 6"),
    ],
)
def test_several_tables(content, expected, backend):
    assert answers(content, "--format", "tables") == expected.split()


def test_a_rule_above_several_tables_is_not_ignored():
    assert "pass --cap" in refusal("cap: 6\n\n5,-4\n\n5,-4\n", "--format", "tables")


def test_a_fault_in_a_later_table_is_placed_in_the_file():
    assert "line 5, column 2" in refusal(f"{CSV}\n1,2\n3,o\n", "--format", "tables")


@pytest.mark.parametrize(
    ("nodata", "cell"),
    [
        ("255", "255"),
        ("-9999.0", "-9999"),
        ("0", "0.000"),
        ("-9999.5", "-9999.50"),
        ("nan", "-nan"),
        ("-3.40282346639e+038", "-3.402823e+038"),
        ("*", "*"),
        ("255", "X"),
    ],
)
def test_no_data_is_a_wall(nodata, cell, backend):
    content = f"{ESRI}NODATA_value {nodata}\n-1 {cell} -2 -3\n-5 -4\n"
    assert answers(content, "--table") == ["14", "14  X 7", "13 10 5"]


def test_a_stream_may_break_anywhere(backend):
    for content in ("2 2 3 -1 -7 4 -3 2 -6 1 1 -4", "2 3 -1\n-7 4 -3 2\n-6 1\n1 -4 0 0"):
        assert answers(content, "--format", "contest") == ["9", "5"]


@pytest.mark.parametrize("cell", ["-1", f"{MINUS}1", '"-1"', '"-1,0"'])
@pytest.mark.parametrize("separator", ", \t")
def test_a_long_row_is_read_in_pieces(cell, separator, compiled):
    row = separator.join([cell] * 40_000)
    assert answers(row) == ["40001"]
    assert "line 1, column 40001: 'o'" in refusal(f"{row}{separator}o")


def test_a_long_row_of_a_literal_is_read_in_pieces(compiled):
    row = "-1, " * 40_000
    assert answers(f"[[{row}]]") == ["40001"]
    assert "column 160003: 'o'" in refusal(f"[[{row}o]]")


def test_index_flags_take_exactly_one_column():
    assert answers("7,-1,-7,4\n5,-3,2,-6\n", "--index") == ["9"]
    assert answers("top,-1,-7,4\nlow,-3,2,-6\n", "--index") == ["9"]
    assert answers("top,-1,-7,-4\n", "--index") == ["13"]
    assert answers("id,b,c\n" + CSV, "--no-index") == ["9"]
    assert "line 1, column 1: 'a' is not" in refusal("a,1\nb,2\n", "--no-index")


def test_header_flags_take_exactly_one_line():
    assert answers("a,b,c\n" + CSV, "--header") == ["9"]
    assert answers("Level\n10,20,30\n" + CSV, "--header") == ["9"]
    assert answers("Level\n" + CSV, "--no-header") == ["9"]
    assert "line 1, column 1: 'a' is not" in refusal("a,b,c\n" + CSV, "--no-header")


@pytest.mark.parametrize(
    ("content", "line", "column", "cause"),
    [
        ("-1,-7,4o\n-3,2,-6\n", 1, 3, "'4o' is not a number"),
        ("o,-7,4\n-3,2,-6\n", 1, 1, "'o' is not a number"),
        ("-1,-7,4\no,2,-6\n", 2, 1, "'o' is not a number"),
        ("4o\n-3\n", 1, 1, "'4o' is not a number"),
        ("-o4\n-3\n", 1, 1, "'-o4' is not a number"),
        ("-1-7\n-3,2\n", 1, 1, "'-1-7' is not a number"),
        ("a,b\no,-7\n", 2, 1, "'o' is not a number"),
        ("X,4o\n1,2\n", 1, 2, "'4o' is not a number"),
        ("-1 -7 4\n-3,2,-6\n", 1, 1, "not a number"),
        ("-1,,4\n-3,2,-6\n", 1, 2, "empty"),
        (",-7,4\n-3,2,-6\n", 1, 1, "empty"),
        ("-1,-7,\n-3,2,-6\n", 1, 3, "empty"),
        ("-1\t-7\t4\n\t2\t-6\n", 2, 1, "empty"),
        ("2\t\t3\n1\t2\t3\n4\t5\t6\n", 1, 2, "empty"),
        ("a,b,c\n-1,-7,\n-3,2,\n", 2, 3, "empty"),
        ("a,b,c\n,-1,-7\n,-3,2\n", 2, 1, "empty"),
        ("-1,-7,4,\n-3,2,,\n", 2, 3, "empty"),
        ("r,a,b\ntop,-1,2\nlow,1,\n", 3, 3, "empty"),
        ("top,-1,\nmiddle,-3,2\nlow,1,1\n", 1, 3, "empty"),
        pytest.param(",1,2\n" * 100 + "5,1,2\n", 101, 1, "empty above", id="in the margin"),
        ("1,2\n#,3\n", 2, 1, "a wall is X"),
        ("| 1 | 2 | # |\n| 1 | 2 | # |\n", 1, 4, "a wall is X"),
        ("room,c1,c2\nhall,(12),(3)\ncave,5,10\nvault,1,2\n", 2, 2, "'(12)' is not"),
        ("room,c1,c2\nhall,12-,3-\ncave,5,10\n", 2, 2, "'12-' is not"),
        ("room,c1,c2\nhall,-$12,-$3\ncave,5,10\n", 2, 2, "'-$12' is not"),
        ("room,c1,c2\nhall,-12 kWh,3 kWh\ncave,5,10\n", 2, 2, "'-12 kWh' is not"),
        ("(12),(3)\n(5),(10)\n", 1, 1, "'(12)' is not"),
        ("-1o,-7o,-4o\n-3,2,-6\n", 1, 1, "'-1o' is not"),
        ("|a|b|\n|-|-|\n|lava|pit|\n|-1|-7|\n", 3, 2, "'lava' is not"),
        (",a,b,c\n0,x,o\n1,3,3,0\n", 2, 3, "'o' is not"),
        ("r1: -4, -1\nr2: 7, -3\n", 1, 1, "'r1: -4' is not"),
        ("room;a\nhall;R$ -12,00\ncave;5\n", 2, 2, "'R$ -12,00' is not"),
        ("0,-5,lava,\n-1,-2,-3,-4\n", 1, 3, "'lava' is not"),
        ("a b c\n5 pit\n-1 -2 -3\n-1 -2 -3\n", 2, 2, "'pit' is not"),
        ("-7;-3\n#N/D;-5\n-1;-1\n", 2, 1, "'#N/D' is not"),
        ("-7 -3\n#¡DIV/0! -5\n-1 -1\n", 2, 1, "is not a number"),
        ("date,a,b\n5/1,-4,-1\n5/2,-7,-3\n", 2, 1, "pass --index"),
        ("r,a,b\nhall,,\ncave,1,2\n", 2, 2, "empty"),
        ("hall,-4\ncave,-7,-3\nvault,1,2\n", 2, 3, "has 2 cells, but line 1 has 1"),
        ("1,2,3,note\n4,5,6\n", 1, 4, "'note' is not"),
        ("hall,-4,-1\n", 1, 1, "pass --index"),
        ('[["-1,000"]]', 1, 3, "not a number"),
        pytest.param("hall,1\n" * 100 + "5,1\n", 101, 1, "has names", id="among names"),
        ("2 3 -1 -7\n4 -3 2\n-6\n", 2, 4, "--format contest"),
        ("solve([[1]], 6)", 1, 14, "expected a grid"),
        ("-1 -2 -3\n-4 # -1\n", 2, 2, "a wall is X"),
        ("3 3\n1 2 3\n# 5 1\n1 2 3\n", 3, 1, "a wall is X"),
        (f"{CSV}\n1,2\n3,4\n", 4, 3, "--format tables"),
        (f"{ESRI}-1 -7 4\n-3 2\n", 2, 2, "2 rows of 3, but the file holds 5 cells"),
        (f"{ESRI}-1 -7 4\n-3 2 -6 0\n", 2, 2, "holds 7 cells"),
        (ESRI, 2, 2, "holds 0 cells"),
        (f"{ESRI}-1 -7 4\n-3 2.5 -6\n", 7, 2, "fraction"),
        (ESRI.replace("3", "0") + "1", 1, 2, "expected a size"),
        ("A = [1 2; 3];", 1, 11, "has 1 cell, but the first has 2"),
        ("A = [1 - 2; 3 4 5];", 1, 8, "'-' is not a number"),
        ("A = [1 2; 3 4]';", 1, 15, "expected a grid"),
        ("a = [1, 2,\n 3, 4]", 1, 5, "holds no grid"),
        ("[1 2\n 3 4]", 1, 1, "holds no grid"),
        ("vec![vec![0; 3]; 2]", 1, 11, "'0;' is not a number"),
        ("2\n1 1\n5\n", 1, 1, "promises 2 cases"),
        ("1 4\n1 2 3 4 5\n", 2, 5, "the size on line 1 has 4"),
        ("2 3\n1 2 3 4 5\n", 1, 1, "2 rows of 3, but the file holds 5 more numbers"),
        ("1 1\n5\n1\n", 3, 1, "ends in the middle of a size"),
        ("#,#,#\n-1,-2,-3\n", 1, 1, "a wall is X"),
        ("1 3\n1 2 3\n-4 5 6\n", 3, 1, "expected a size, but found '-4'"),
        (",0,1\n0,5,\n1,5,5\n", 2, 3, "empty"),
        ("a\tb\tc\n-1\t-7\t\n-3\t2\t\n", 2, 3, "empty"),
        (",index,a\n0,0,5\n1,1,5\n2,2,5\n5\n", 5, 3, "has 0 cells"),
        ("-1,0\n5\n", 2, 2, "has 1 cell, but line 1 has 2"),
        ("-1,-7,4\n-3\n", 2, 2, "has 1 cell, but line 1 has 3"),
        ("(1),(7)\n3,4\n", 1, 1, "'(1)' is not a number"),
        ("1-;7-\n3;4\n", 1, 1, "'1-' is not a number"),
        ("-$1,X,$7\n3,4,5\n", 1, 1, "'-$1' is not a number"),
        ("\u20141,\u20147\n3,2\n", 1, 1, "'\u20141' is not a number"),
        ("a,\u30fc1,\u30fc7\nb,3,2\n", 1, 2, "is not a number"),
        ("?1,?7\n3,2\n", 1, 1, "'?1' is not a number"),
        ("\xa55,\xa57\n3,2\n", 1, 1, "is not a number"),
        (b"\xa35,\xa37\n3,2\n", 1, 1, "'\ufffd5' is not a number"),
        (b"\x971,\x977\n3,2\n", 1, 1, "is not a number"),
        ("room,a,b\n1a,-1,-7\n2b,-3,2\n", 2, 1, "pass --index"),
        ("-1.000;5\n-3;2\n", 1, 1, "ambiguous"),
        ("-1.000 5\n-3 2\n", 1, 1, "ambiguous"),
        ('5,"-1,000"\n', 1, 2, "ambiguous"),
        ("-1,5;-7;4\n-3;2;-6\n", 1, 1, "'-1,5' is a fraction"),
        ("1.5,2.5\n1,2\n", 1, 1, "fraction"),
        ("5,1e-999999999", 1, 2, "fraction"),
        ("5,1.0000000000000000000001", 1, 2, "fraction"),
        ("5e0,1.5e0", 1, 2, "fraction"),
        ("5e0,1e-99999999999999999999", 1, 2, "fraction"),
        ("nan,nan\n1,2\n", 1, 1, "'nan' is not a number"),
        ("1,2\n#N/A,3\n", 2, 1, "'#N/A' is not a number"),
        ("1,true\n", 1, 2, "not a number"),
        ("1,\N{ARABIC-INDIC DIGIT THREE}\n", 1, 2, "not a number"),
        ('1,"2\n3,4\n', 1, 2, "not a number"),
        ("# note\n\n5,2,3\n4,5\n", 4, 3, "has 2 cells, but line 3 has 3"),
        (CSV + "Total\n", 3, 1, "'Total' is not a number"),
        ("2 3\n1 2 3\n4 5\n", 3, 3, "the size on line 1 has 3"),
        ("1\n1 1\n5\n6\n", 4, 1, "more than line 1 promises"),
        ("1 3\n1 2 3\n4 5 6\n", 3, 1, "promises 4 rows of 5"),
        ("3\n1 1\n5\n", 1, 1, "promises 3 cases, but the file holds 1"),
        ("[[1, 2],\n [3, 4.5]]", 2, 6, "'4.5' is a fraction"),
        ("[[11, 1, 1o]]", 1, 10, "'1o' is not a number"),
        ("[[1 2 o]]", 1, 7, "'o' is not a number"),
        ("[[1,,2]]", 1, 5, "empty"),
        ("[[1, 2 3]]", 1, 6, "'2 3' is not a number"),
        ("[[1, null]]", 1, 6, "'null' is not a number"),
        ("[[true]]", 1, 3, "'true' is not a number"),
        ("{{010}}", 1, 3, "octal"),
        ("[[1, 2], [3]]", 1, 10, "has 1 cell, but the first has 2"),
        ("[[1, 2], 3]", 1, 10, "expected a row"),
        ("[[1, 2], [3, 4]", 1, 16, "the end of the file"),
        ("[[1, 2}]", 1, 7, "expected ']'"),
        ("[[1, [2]]]", 1, 6, "expected a number"),
        ("[[]]", 1, 2, "no cells"),
        ("[[[1]], []]", 1, 9, "no rows"),
        ("[1, 2]", 1, 1, "holds no grid"),
        ("[]", 1, 1, "holds no grid"),
        ('{"id": 1}', 1, 1, "holds no grid"),
        ('[{"a": [[1]]}, {"b": 1}]', 1, 16, "holds no grid"),
        ('{"grid": [[1]], "walls": [[0]]}', 1, 17, "both 'grid' and 'walls'"),
        ("grid = [[1]] * 3", 1, 14, "expected a grid"),
        ("[[1]]\nnull\n[[2]]\n", 2, 1, "expected a grid"),
        ("[[1]]\n1],[2]]\n", 2, 1, "expected a grid"),
        ("[[1]] /* [[2]]", 1, 7, "expected a grid"),
        ("1,2\n3,\0", 2, 3, "NUL"),
    ],
)
def test_a_fault_is_placed_and_named(content, line, column, cause):
    message = refusal(content)
    assert message.startswith(f"dungeon: <stdin>: line {line}, column {column}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "found no grid"),
        ("\n# nothing\n,,\n", "found no grid"),
        ("Level\na,b\n", "found no grid"),
        (
            "%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 1 -5\n",
            "Matrix Market",
        ),
        ("%%MatrixMarket matrix array integer general\n1 2\n1\n-5\n", "Matrix Market"),
        ("# name: A\n# type: sparse matrix\n# nnz: 1\n1 1 -5\n", "Octave"),
        ("P2\n# by hand\n2 1\n255\n1 2\n", "Netpbm"),
        ("P2 2 1 15\n1 2\n", "Netpbm"),
        (CSV.encode("utf-16") + b"\n", "utf-16-le is damaged at byte 34"),
        (b"PK\3\4\0\0", ".xlsx"),
        (b"\x1f\x8b\x08\0", "gzip"),
    ],
)
def test_a_file_with_no_grid(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize("form", ["json", "contest", "esri", "npy"])
def test_a_forced_format_is_not_second_guessed(form):
    assert "<stdin>" in refusal(CSV, "--format", form)


def test_formatted_numbers_are_not_taken_for_names_of_rows():
    assert "index" not in refusal("a,b\n(1),4\n(3),2\n")
