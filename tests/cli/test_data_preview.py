"""`winnow preview`."""

import json
import random

import pytest
from data_generate import Generator
from data_support import ORDERS, csv_text, write


def fields_of(winnow, name, content):
    preview = winnow.json("preview", write(winnow, name, content), "--budget", 20000)
    return preview, {field.pop("path"): field for field in preview["fields"]}


def test_a_preview_says_that_it_is_lossy_and_gives_shape_ranges_and_samples(winnow):
    lines = winnow.text("preview", write(winnow, "orders.json", {"orders": ORDERS})).splitlines()
    assert lines[0].startswith("[winnow/1 preview of orders.json: LOSSY")
    assert ".orders: array of 60" in lines
    assert ".orders[].total: number 0.0 to 191.75; 60 distinct" in lines
    assert ".orders[].paid: boolean; all: false (40), true (20)" in lines
    assert "[8] " + json.dumps(ORDERS[8], separators=(",", ":")) in lines


def test_types_absences_and_exact_extremes_are_counted(winnow):
    text = '{"v": 9007199254740993}\n{"v": 9007199254740992}\n{"v": null}\n{"v": "x"}\n{"w": [1, 2]}\n'
    preview, fields = fields_of(winnow, "a.jsonl", text)
    assert (preview["rows"], preview["lossless"]) == (5, False)
    assert fields[".[].v"]["types"] == {"number": 2, "null": 1, "string": 1}
    assert [fields[".[].v"][key] for key in ("min", "max", "absent")] == [9007199254740992, 9007199254740993, 1]
    assert fields[".[].w"]["max_length"] == 2


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_a_spreadsheets_empty_rows_are_not_records(winnow, name, delimiter):
    text = 'id,city\n1,Paris\n,\n  \n,Rome\n"",""\n,\n'.replace(",", delimiter)
    preview, fields = fields_of(winnow, name, text)
    assert (preview["rows"], fields["city"]["types"]["string"]) == (3, 2)


def test_a_common_value_among_many_has_an_honest_lower_bound(winnow):
    _, fields = fields_of(winnow, "a.json", ["usual" if n % 4 == 0 else f"v{n}" for n in range(4000)])
    (common,) = fields[".[]"]["common"]
    assert common["value"] == "usual" and 900 <= common["at_least"] <= 1000
    assert "distinct" not in fields[".[]"]


def test_a_map_is_summarised_as_one_kind_of_record(winnow):
    preview, fields = fields_of(winnow, "a.json", {f"user{n}": {"age": n} for n in range(500)})
    assert (preview["rows"], list(fields)) == (500, [".*.age"])
    assert (fields[".*.age"]["min"], fields[".*.age"]["max"], fields[".*.age"]["types"]) == (0, 499, {"number": 500})


@pytest.mark.parametrize(
    "saved",
    [
        csv_text(";"),
        "sep=|\n" + csv_text("|"),
        "Stock\n\n" + csv_text() + "\n",
        csv_text().replace("\n", "\r\n").encode("utf-16"),
        csv_text().encode("utf-8-sig"),
    ],
    ids=["semicolons", "sep", "title", "UTF-16", "BOM"],
)
def test_a_grid_as_people_save_it_gives_the_same_fields(winnow, saved):
    preview, fields = fields_of(winnow, "A.CSV", saved)
    assert (preview["rows"], fields) == (60, fields_of(winnow, "clean.csv", csv_text())[1])
    assert (fields["count"]["min"], fields["count"]["max"]) == (0, 413)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_files_larger_than_the_window_are_read_to_the_end(winnow, codec):
    rows = [{"n": n * 1001, "text": '😀 "quoted"\n' * (n % 3)} for n in range(60000)]
    whole = json.dumps({"blob": 'x"' * 600000, "deep": {"rows": rows}, "last": 1}, ensure_ascii=False)
    preview, fields = fields_of(winnow, "big.json", whole.encode(codec))
    assert (preview["rows"], preview["rows_path"]) == (60000, ".deep.rows[]")
    assert (fields[".deep.rows[].n"]["max"], fields[".deep.rows[].text"]["distinct"]) == (59999 * 1001, 3)
    assert fields[".blob"]["types"] == {"string": 1} and ".last" in fields
    grid = "n,text\r\n" + "".join('{},"{}"\r\n'.format(row["n"], row["text"].replace('"', '""')) for row in rows)
    preview, fields = fields_of(winnow, "big.csv", grid.encode(codec))
    assert (preview["rows"], fields["n"]["max"], fields["text"]["distinct"]) == (60000, 59999 * 1001, 2)


@pytest.mark.parametrize("budget", [200, 500])
def test_the_budget_is_hard(winnow, tiktoken_encoding, budget):
    for seed in range(25):
        kind, text = Generator(random.Random(seed)).file()
        path = write(winnow, f"a.{kind}", text)
        for flags in ([], ["--json"]):
            output = winnow.text("preview", path, "--budget", budget, *flags)
            assert len(tiktoken_encoding("o200k_base").encode_ordinary(output)) <= budget
        assert json.loads(output)["ok"]


def test_what_does_not_fit_is_said_to_be_left_out(winnow):
    path = write(winnow, "wide.json", [{f"field_{k}": k for k in range(200)}] * 3)
    assert "more fields\n" in winnow.text("preview", path, "--budget", 300)
    assert winnow.json("preview", path, "--budget", 300)["truncated"] is True


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[" + "1,\n" * 700000 + "]", "a.json:700001:1: expected a value"),
        ("a.json", "[" + "1," * 700000 + "1 2]", "a.json:1:1400004: expected ',' or ']'"),
        ("a.json", "[" + "1," * 700000, "a.json:1:1400002: the text ends too early"),
        ("a.jsonl", '{"a": 1}\n{"a" 1}\n', "a.jsonl:2:6: expected ':'"),
        ("a.jsonl", '{"a": 1}\n{"a" 1}', "a.jsonl:2:6: expected ':'"),
        ("a.jsonl", '{"a": 1}\n{"a": \n{"a": 1}', "a.jsonl:3:9: the text ends too early"),
        ("a.jsonl", '{"a": 1', "a.jsonl:1:8: the text ends too early"),
        ("a.csv", 'a,b\n1,"2\n', "a.csv:2:3: this quote is never closed"),
        ("a.csv", "", "a.csv:1:1: the file is empty"),
        ("a.txt", "text", "only .csv, .json, .jsonl, .ndjson and .tsv"),
    ],
    ids=range(10),
)
def test_a_malformed_file_is_refused_with_the_place(winnow, name, content, message):
    assert message in winnow.error("preview", write(winnow, name, content))


def test_a_log_torn_at_any_byte_of_its_last_line_is_previewed_without_that_line(winnow):
    last = '{"n": -1.5e+3, "ok": false, "text": "é中\\u00e9\\n", "list": [null, {}]}'.encode()
    whole = winnow.json("preview", write(winnow, "log.jsonl", '{"n": 1}\n{"n": 2}\n'))
    assert "torn_last_line" not in whole
    for length in range(1, len(last)):
        path = write(winnow, "log.jsonl", b'{"n": 1}\n{"n": 2}\n' + last[:length])
        assert winnow.json("preview", path) == {**whole, "bytes": 18 + length, "torn_last_line": True}
    assert "2 lines (and a last one that is cut short)" in winnow.text("preview", path)


@pytest.mark.parametrize("last", ['{"text": "' + "x" * 3000000, '{"list": [' + "1," * 1500000], ids=["string", "list"])
def test_a_torn_last_line_may_be_longer_than_the_window(winnow, last):
    preview = winnow.json("preview", write(winnow, "log.ndjson", '{"n": 1}\n' * 200000 + last))
    assert (preview["kind"], preview["torn_last_line"]) == ("jsonl", True)
    assert "200000 lines" in winnow.text("preview", "log.ndjson")


def test_devices_urls_and_tiny_budgets_are_refused(winnow):
    assert "not a regular file" in winnow.error("preview", "/dev/null")
    assert "is a URL" in winnow.error("preview", "file:///a.json")
    assert "at least 200" in winnow.error("preview", "a.json", "--budget", 10, status=2)
