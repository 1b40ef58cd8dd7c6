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
        ("a.txt", "text", "a.txt is not data in a known format"),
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


SALES = [("id", "city", "amount"), *[(str(n), f"town {n % 3}", f"{n * 407.25:.2f}") for n in range(1, 9)]]


def sales(spell=lambda amount: amount, delimiter=","):
    rows = [SALES[0], *[(*row[:2], spell(row[2])) for row in SALES[1:]]]
    return "".join(delimiter.join(row) + "\n" for row in rows)


def grouped(amount, thousands, decimal):
    return f"{float(amount):,.2f}".translate({ord(","): thousands, ord("."): decimal})


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (sales(delimiter=", "), {}),
        (sales(lambda amount: "+" + amount), {}),
        (sales(lambda amount: f'"{grouped(amount, ",", ".")}"'), {}),
        (sales(lambda amount: grouped(amount, "'", "."), ";"), {}),
        (sales(lambda amount: grouped(amount, "", ","), ";"), {"decimal_comma": True}),
        (sales(lambda amount: grouped(amount, ".", ","), ";"), {"decimal_comma": True}),
        (sales(lambda amount: grouped(amount, "\u202f", ","), "\t"), {"decimal_comma": True}),
        (sales(lambda amount: grouped(amount, "", ","), ";").replace("\n", "\r\r\n"), {"decimal_comma": True}),
        ("Details,,Values\n" + sales(), {}),
        ("Account,12345\nPeriod,2024\n\n" + sales(), {}),
        ("# logger 1, site 4\n# a,b,c\n" + sales(), {}),
        (sales().replace("\n", "\n,,EUR\n", 1), {"units_row": ",,EUR"}),
        (sales() + "Total,,14661.00\n,,\n", {"total_row": "Total,,14661.00"}),
    ],
    ids=[
        "spaces",
        "plus",
        "commas",
        "apostrophes",
        "decimal",
        "points",
        "thin",
        "spaced",
        "groups",
        "preamble",
        "comments",
        "units",
        "total",
    ],
)
def test_a_spreadsheets_numbers_and_extra_rows_give_the_same_fields(winnow, saved, said):
    preview, fields = fields_of(winnow, "a.csv", saved)
    clean, clean_fields = fields_of(winnow, "clean.csv", sales())
    assert (preview["rows"], fields) == (8, clean_fields)
    assert (fields["amount"]["min"], fields["amount"]["max"]) == (407.25, 3258)
    assert {key: preview[key] for key in preview.keys() - clean.keys()} == said


@pytest.mark.parametrize(
    ("name", "row", "last"),
    [
        ("a.csv", "0{n}.01.2024;{n},50", 8.5),
        ("a.csv", "{n},25;{n},50", 8.5),
        ("a.tsv", "Smith, John, Jr\t{n}", 8),
        ("a.csv", "a;b,c,d,{n}", 8),
    ],
)
def test_a_mark_that_is_in_every_row_is_not_taken_for_the_delimiter(winnow, name, row, last):
    preview, _ = fields_of(winnow, name, "".join(row.format(n=n) + "\n" for n in range(1, 9)))
    assert (preview["rows"], preview["fields"][-1].get("max")) == (8, last)


def test_a_row_of_totals_is_found_wherever_the_window_ends(winnow):
    for size in (262143, 262144, 262145, 524288):
        rows = (size - 100) // 4
        total = f"Total,{rows}\n"
        text = "k" * (size - 4 * rows - len(total) - 3) + ",n\n" + "a,1\n" * rows + total
        assert fields_of(winnow, "a.csv", text)[0]["rows"] == rows


def test_records_that_only_look_like_units_or_totals_are_counted(winnow):
    preview, fields = fields_of(winnow, "a.csv", "firm,n\nShell,n/a\nBP,2\nEni,3\nTotal,4\n")
    assert (preview["rows"], fields["n"]["max"]) == (4, 4)


def test_a_list_with_a_comma_does_not_change_what_points_mean(winnow):
    _, fields = fields_of(winnow, "a.tsv", "ids\tshare\n1,2\t1.234\n3\t0.5\n")
    assert (fields["share"]["max"], fields["ids"]["max_string"]) == (1.234, "1,2")


def test_codes_stay_strings_and_dates_out_of_order_say_so(winnow):
    text = winnow.text(
        "preview", write(winnow, "a.csv", "zip,day\n" + "".join(f"0{n},{n}/01/24\n" for n in range(10, 30)))
    )
    assert 'zip: string "010" to "029" in text order' in text
    assert 'day: string "10/01/24" to "29/01/24" in text order' in text


@pytest.mark.parametrize(
    ("first", "row", "has_header"),
    [
        ("7,Oslo,2.5", "{n},Rome,1.5", False),
        ("2024-01-09,start", "2024-01-1{n},stop", False),
        ("2001,Oslo", "199{n},Rome", False),
        ("Oslo,3,7", "Rome,{n},2", False),
        ("land,1990,2000", "Peru,{n},1.5", True),
        ("land,2020", "Peru,{n}", True),
        ("land,2020-01,2020-02", "Peru,{n},1.5", True),
        ("0,1,2", "{n},0,5", True),
        ("sample,400,405,410", "a,{n},0.1,0.2", True),
        ("model,128,256,512", "m,{n},7,1", True),
        ("endpoint,50,99", "/a,{n}.5,7.1", True),
        (",0", "a,{n}", True),
        ("Ann,Oslo", "Bo{n},Rome", True),
    ],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(winnow, first, row, has_header):
    preview, fields = fields_of(winnow, "a.csv", "\n".join([first, *(row.format(n=n) for n in range(5))]))
    assert preview["rows"] == 6 - has_header
    assert has_header or list(fields) == [str(n + 1) for n in range(len(fields))]


def test_json_and_json_lines_are_told_apart_whatever_the_extension(winnow):
    lines = "".join(json.dumps(order) + "\n" for order in ORDERS)
    for content, kind in ((lines, "jsonl"), (ORDERS, "json")):
        for name in ("a.json", "a.jsonl"):
            preview, _ = fields_of(winnow, name, content)
            assert (preview["kind"], preview["rows"]) == (kind, 60)


def test_one_column_of_decimal_commas_stays_one_column(winnow):
    _, fields = fields_of(winnow, "a.csv", "Betrag\n0,5\n1,5\n12,25\n")
    assert (list(fields), fields["Betrag"]["max"]) == (["Betrag"], 12.25)


def test_a_header_that_is_one_name_short_is_no_title(winnow):
    assert list(fields_of(winnow, "a.csv", "x,y\nr1,1,2\nr2,3,4\nr3,5,6\n")[1]) == ["row_name", "x", "y"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ("a41f09c 52e1034 310e745 1234567", "string"),
        ("2E5 3E1 1E4", "string"),
        ("90210 " * 60000 + "01234", "string"),
        ("100 2E5 1e-05", "number"),
    ],
    ids=["hashes", "codes", "late", "numbers"],
)
def test_a_column_of_hashes_or_codes_is_text_throughout(winnow, cells, kind):
    _, fields = fields_of(winnow, "a.csv", "id,n\n" + "".join(f"{cell},1\n" for cell in cells.split()))
    assert fields["id"]["types"] == {kind: len(cells.split())}


def test_the_budget_goes_to_the_main_records_wherever_they_stand(winnow):
    def wide(name):
        return {f"{name}_{k}": k for k in range(60)}

    entries = [{"_initiator": wide("stack"), "request": {"method": "GET", "url": f"/{n}"}} for n in range(30)]
    path = write(winnow, "a.har", {"log": {"pages": [wide("page")] * 2, "entries": entries}})
    text = winnow.text("preview", path, "--budget", 500)
    assert ".log.entries[].request.url: string" in text and ".log.pages[]." not in text
    preview = winnow.json("preview", path, "--path", "log.pages")
    assert (preview["rows"], preview["rows_path"], preview["fields"][0]["path"]) == (2, "log.pages", ".[].page_0")
