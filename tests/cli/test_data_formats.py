"""The formats that `query` and `preview` read."""

import gzip
import json
import subprocess

import pytest
from data_support import write
from data_workbooks import DATE, ELAPSED, MOMENT, MONEY, workbook

RECORDS = [{"id": n, "city": f"Århus {n % 3}", "amount": n * 407.25} for n in range(1, 9)]
TABLE = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
CSV = "".join(",".join(map(str, row)) + "\n" for row in TABLE)
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
YAML = "".join(f"- id: {n}\n  city: {city}\n  amount: {amount}\n" for n, city, amount in TABLE[1:])
SAVED = {
    "a.csv": CSV,
    "a.tsv": CSV.replace(",", "\t"),
    "excel.csv": ("Sales;;\n\n" + CSV.replace(",", ";").replace(".", ",") + "Total;;14661\n").encode("cp1252"),
    "spaced.csv": CSV.replace(",", ", "),
    "unicode.txt": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a.json": RECORDS,
    "a.har": {"log": {"version": "1.2", "pages": [{"id": "p"}], "entries": RECORDS}},
    "app.log": LINES + '{"id": 9, "ci',
    "from-jq": "".join(json.dumps(record, indent=2) + "\n" for record in RECORDS),
    "members.jsonl.gz": gzip.compress(LINES[:100].encode()) + gzip.compress(LINES[100:].encode()) + bytes(9),
    "a.yaml": YAML,
    "documents.yml": YAML.replace("- id", "---\n  id") + "---\n",
    "a.yaml.gz": gzip.compress(YAML.encode()),
    "a.xlsx": workbook({"Sales": TABLE}),
    "offset.xlsx": workbook(
        {"S": [[], [None, "Sales"], [], *([None, *row] for row in TABLE), [None, "Total", None, 14661]]}
    ),
    "groups.xlsx": workbook({"S": [["Details", None, "Values"], *TABLE[:2], [2, "Århus 2", "814.5"], *TABLE[3:]]}),
    "prose.xlsx": workbook({"S": [["Notes", "above"], ["the", None, "table"], *TABLE]}),
    "a.xlsx.gz": gzip.compress(workbook({"Sales": TABLE})),
}


def rows(winnow, name, content, sql="SELECT * FROM data", *flags):
    return winnow.json("query", write(winnow, name, content), sql, *flags)["rows"]


def run_last_line(winnow, preview, stdin=b""):
    env = winnow.env | {"PATH": f"{winnow.binary.parent}:{winnow.env['PATH']}"}
    command = ["sh", "-c", preview.splitlines()[-1]]
    return subprocess.run(
        command, cwd=winnow.cwd, env=env, input=stdin, capture_output=True, check=True
    ).stdout.decode()


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_rows_from_a_file_or_a_pipe(winnow, name):
    path = write(winnow, name, SAVED[name])
    result = winnow.json("query", path, "SELECT * FROM data")
    assert [result["columns"], *result["rows"]] == TABLE
    flags = ["--format", "csv"] if name in ("excel.csv", "spaced.csv") else []
    assert winnow.json("query", "-", "SELECT * FROM data", *flags, stdin=path.read_bytes()) == result


@pytest.mark.parametrize("name", SAVED)
def test_a_preview_of_every_format_ends_with_a_query_that_runs(winnow, name):
    preview = winnow.json("preview", write(winnow, name, SAVED[name]))
    assert (preview["rows"], preview["fields"][-1]["max"]) == (8, 3258)
    for budget in (200, 1500):
        assert "\nid,city,amount\n1,Århus 1,407.25\n" in run_last_line(
            winnow, winnow.text("preview", name, "--budget", budget)
        )


def test_the_query_of_a_preview_keeps_names_as_text(winnow):
    content = json.dumps({"it's $HOME": [{"a'; touch made; '": 1, 'b"': {"order": 2}, "select": 3}] * 9})
    preview = winnow.text("preview", "--", write(winnow, "-$(touch made) it's.json", content).name)
    assert run_last_line(winnow, preview).endswith("\n1,2,3\n") and not (winnow.cwd / "made").exists()
    assert run_last_line(winnow, winnow.text("preview", "-", stdin=content), content.encode()).endswith("\n1,2,3\n")


def test_a_table_in_another_alphabet_is_decoded(winnow):
    cities = ["東京都の新宿区です", "大阪府の大阪市です", "これは京都の表です"] * 5
    content = "".join(f"{n},{city}\n" for n, city in enumerate(cities))
    assert rows(winnow, "a.csv", ("n,city\n" + content).encode("cp932"), "SELECT city FROM data") == [
        [c] for c in cities
    ]


def test_a_pipe_that_outgrows_memory_is_read_again_from_a_file_that_leaves_no_trace(winnow):
    content = f'{{"pad": "{"x" * 1000}"}}\n' * 9000 + '{"late": 1}\n'
    options = {"stdin": content, "env": {"TMPDIR": str(winnow.cwd)}}
    assert winnow.json("query", "-", "SELECT count(*), sum(late) FROM data", **options)["rows"] == [[9001, 1]]
    assert list(winnow.cwd.iterdir()) == []


def test_lines_that_are_each_too_long_to_tell_the_format_by_are_still_lines(winnow):
    content = (json.dumps({"pad": "x" * 70000, "list": [1, 2]}) + "\n") * 3
    assert rows(winnow, "a.json", content, "SELECT count(pad) FROM data") == [[3]]
    assert winnow.json("preview", "a.json")["kind"] == "jsonl"


def test_yaml_has_its_aliases_merges_and_types_spelled_out(winnow):
    content = """
base: &base {size: 1.10, on: no, list: &list [1, two]}
extra: &extra {size: 2, flag: True}
jobs:
  - {<<: [*base, *extra], on: yes, again: *list}
  - {size: +.5, on: 007, flag: ~, list: !!str 12, again: 0x1F, hash: 52e1034, day: 2024-01-31, 7: "3"}
"""
    result = winnow.json("query", write(winnow, "a.yaml", content), "SELECT * FROM jobs")
    first, second = (dict(zip(result["columns"], row, strict=True)) for row in result["rows"])
    assert [first[key] for key in ("size", "on", "flag", "list", "again")] == [1.1, "yes", True, [1, "two"], [1, "two"]]
    assert list(second.values()) == ["007", 31, 0.5, "12", None, "52e1034", "2024-01-31", "3"]


@pytest.mark.parametrize(("from_1904", "year"), [(False, 2024), (True, 2028)])
def test_a_sheets_values_are_what_a_person_sees(winnow, from_1904, year):
    shift = from_1904  # four years and a day part the two calendars
    rich = b' t="inlineStr"><is><r><t>a_x000A_</t></r><r><t>"b"</t></r><rPh><t>hint</t></rPh></is>'
    sheet = [
        ["day", "moment", "elapsed", "money", "code", "done", "rich", "formula"],
        [
            (45322 - shift, DATE),
            (45322.75 - shift, MOMENT),
            (1.5, ELAPSED),
            (1.1, MONEY),
            "123",
            True,
            rich,
            b"><f>1+1</f><v>2</v>",
        ],
        [None, None, None, 3, None, False, None, b' t="e"><f>1/0</f><v>#DIV/0!</v>'],
    ]
    assert rows(winnow, "a.xlsx", workbook({"S": sheet}, from_1904=from_1904)) == [
        [f"{year}-01-31", f"{year}-01-31 18:00:00", "36:00:00", 1.1, "123", True, 'a\n"b"', 2],
        [None, None, None, 3, None, False, None, None],
    ]


def test_sheets_are_tables(winnow):
    sheets = {
        "Old": [["x"], [1]],
        "Cover": [["Read me"]],
        "Sales 2024": TABLE,
        "Cities": [["city", "size"], ["Århus 0", 5]],
    }
    path = write(winnow, "a.xlsx", workbook(sheets, hidden="Old"))
    result = winnow.json("query", path, "SELECT count(*) FROM data")
    assert (
        result["rows"] == [[8]] and 'the sheet "Sales 2024"; --path picks another: "Old", "Cover"' in result["notes"][0]
    )
    assert winnow.json("query", path, "SELECT sum(size) FROM sales_2024 JOIN cities USING (city)")["rows"] == [[10]]
    assert winnow.json("query", path, "SELECT x FROM data", "--path", "1")["rows"] == [[1]]
    preview = winnow.json("preview", path, "--path", "cities")
    assert (preview["kind"], preview["sheet"], preview["other_sheets"]) == ("xlsx", "Cities", list(sheets)[:3])
    assert "no sheet 'x'; it has: Old, Cover, Sales 2024, Cities" in winnow.error("preview", path, "--path", "x")


def with_sheet(xml):
    return workbook({"S": TABLE}, parts={"xl/worksheets/sheet1.xml": xml})


BAD = [
    ("a.jsonl", '{"a": 1}\n{"a" 1}\n', "a.jsonl:2:6: expected ':'"),
    ("a.json", '[{"a": 1}] x', "a.json:1:12: more text after the value"),
    ("a.csv", 'a,b\n1,"2\n', "a.csv:2:3: this quote is never closed"),
    ("a.csv.gz", gzip.compress(CSV.encode())[:-20], "a.csv.gz: the gzip data is damaged at byte"),
    ("a.yaml", "a: 1\n b: 2\n", "a.yaml:2:3: mapping values are not allowed"),
    ("a.yaml", "a: *b\n", "a.yaml:1:4: this alias has no anchor"),
    ("a.yaml", "a: &a [*a]\n", "a.yaml:1:8: this alias has no anchor"),
    ("a.yaml", "a: {<<: 1}\n", "<< takes a mapping"),
    ("a.yaml", "[" * 600, "nested more than 512 levels deep"),
    ("a.xlsx", CSV, "a.xlsx is not a whole zip file"),
    ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(99), "a.xlsx is an .xls file or has a password"),
    ("a.xlsx", with_sheet("<a><b></a>"), "a.xlsx: xl/worksheets/sheet1.xml:1:9: mismatched tag"),
    ("a.xlsx", with_sheet('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "a workbook has no DOCTYPE"),
    (
        "a.xlsx",
        with_sheet('<row r="4"><c r="B4" t="s"><v>99</v></c></row>'),
        "row 4, column 2: a string that the workbook lacks",
    ),
    ("a.xlsx", workbook({"S": []}), "a.xlsx has no sheet with values"),
    ("notes.txt", "Just words.\n", "notes.txt is not data in a known format; if it is, give the format: csv tsv"),
    ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png is binary"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=range(len(BAD)))
def test_a_bad_file_is_refused_with_the_place_and_the_cause(winnow, name, content, message):
    assert message in winnow.error("query", write(winnow, name, content), "SELECT * FROM data")
    assert message in winnow.error("preview", name)
