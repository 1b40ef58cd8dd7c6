"""Data that is known by its content or by --format, and `winnow shrink`."""

import gzip
import json
import subprocess

import pytest
from data_support import ORDERS, csv_text, read_exactly, read_json, restore, select, sidecar_of, write

DOCUMENT = json.dumps({"log": {"entries": ORDERS}}, indent=2)
LINES = "".join(json.dumps(order) + "\n" for order in ORDERS)
AS_JQ_PRINTS = "".join(json.dumps(order, indent=2) + "\n" for order in ORDERS)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("site.har", DOCUMENT, "json"),
        ("map.GeoJSON", DOCUMENT, "json"),
        ("response", DOCUMENT, "json"),
        ("app.log", LINES, "jsonl"),
        ("export.txt", csv_text("\t"), "tsv"),
    ],
    ids=lambda value: value[:12],
)
def test_only_the_best_tier_knows_data_by_its_content(winnow, name, text, kind):
    for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")):
        result = select(winnow, name, saved)
        assert result["kind"] == kind and read_exactly(restore(winnow, result), kind) == read_exactly(text, kind)
    assert select(winnow, name, text, "--candidate-tier", "safe")["decision"] == "unsupported_format"


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.out"])
@pytest.mark.parametrize("text", [AS_JQ_PRINTS, LINES.replace("\n", "")], ids=["indented", "one line"])
def test_concatenated_values_are_restored_a_value_to_a_line(winnow, name, text):
    result = select(winnow, name, text)
    assert "On disk: JSONL-like concatenated values, 60 values." in sidecar_of(result)
    assert read_exactly(restore(winnow, result), "jsonl") == read_exactly(LINES, "jsonl")
    assert not select(winnow, name, text, "--candidate-tier", "advanced")["selected"]


def test_a_second_value_is_found_however_long_the_first(winnow):
    text = json.dumps(ORDERS * 20, indent=2) + "\n[]\n"
    assert restore(winnow, select(winnow, "pages", text)).endswith("}]\n[]\n")


@pytest.mark.parametrize(
    ("content", "decision", "error"),
    [
        ("[2024-05-01] started\n" * 99, "unsupported_format", "the content is not plain JSON or a table"),
        (gzip.compress(LINES.encode()), "unsupported_format", "the content is not plain JSON or a table"),
        (LINES * 20 + "panic: out of memory\n", "error", "app.log:1201:1: "),
    ],
    ids=["text", "gzip", "late fault"],
)
def test_a_log_that_is_not_all_data_is_left_alone(winnow, content, decision, error):
    result = select(winnow, "app.log", content)
    assert result["decision"] == decision and error in result["error"]


def test_format_overrides_the_name_and_is_kept_for_verify_and_apart_in_the_cache(winnow):
    assert select(winnow, "rows.json", csv_text())["decision"] == "error"
    for kind in ("csv", "tsv"):
        result = select(winnow, "rows.json", csv_text(), "--format", kind, "--report-out", "report.json")
        assert result["kind"] == kind and f"On disk: {kind.upper()}" in sidecar_of(result)
        winnow.run("verify", "report.json", "--check-files")
    assert "best tier" in winnow.error("select", "rows.json", "--format", "csv", "--candidate-tier", "safe", status=2)


@pytest.mark.parametrize(
    ("text", "kind", "restored"),
    [(DOCUMENT, "json", DOCUMENT), (AS_JQ_PRINTS, "jsonl", LINES), (csv_text(), "csv", csv_text())],
    ids=["json", "values", "csv"],
)
def test_shrink_prints_a_cheaper_form_that_restores_and_stores_nothing(winnow, text, kind, restored):
    view = winnow.text("shrink", stdin=text)
    assert view.startswith("[winnow/2 table view, lossless. Source: ") and len(view) < len(text) / 2
    assert read_exactly(winnow.text("restore", "-", stdin=view), kind) == read_exactly(restored, kind)
    assert winnow.text("shrink", stdin=view) == view and not winnow.data_dir.exists()


def test_shrink_keeps_the_spelling_of_numbers_and_repeated_keys(winnow, tiktoken_encoding):
    text = "[" + ",".join(['\n    {"price": 1.10, "price": 1e3, "id": 9007199254740993}'] * 30) + "]"
    reply = winnow.json("shrink", stdin=text)
    assert read_json(winnow.text("restore", "-", stdin=reply["text"])) == read_json(text)
    encode = tiktoken_encoding("o200k_base").encode
    assert (reply["raw_tokens"], reply["tokens"]) == (len(encode(text)), len(encode(reply["text"])))


def test_shrink_passes_anything_else_on_byte_for_byte(winnow):
    others = [b"", b'{"a": 1}', b"\xef\xbb\xbfplain\r\n\x1b[0m", bytes(range(256)) * 999, gzip.compress(LINES.encode())]
    for other in [*others, DOCUMENT.encode()[:-9], (LINES * 20 + "done\n").encode()]:
        assert winnow.run("shrink", stdin=other).stdout == other
    assert winnow.json("shrink", stdin=LINES * 20 + "done\n")["note"].startswith("standard input:1201:1: ")


def test_shrink_takes_a_format_for_a_table_that_does_not_show_itself(winnow):
    text = "Stock on Monday\n" + csv_text()
    assert winnow.text("shrink", stdin=text) == text
    assert winnow.text("restore", "-", stdin=winnow.text("shrink", "--format", "csv", stdin=text)) == text


def test_shrink_does_not_wait_for_the_end_of_what_is_not_data(winnow):
    text = b"plain text\n" * 9000
    path = write(winnow, "start", text)
    with (
        subprocess.Popen(["cat", path, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as source,
        subprocess.Popen(
            [winnow.binary, "shrink"], env=winnow.env, stdin=source.stdout, stdout=subprocess.PIPE
        ) as ours,
    ):
        assert ours.stdout.read(len(text)) == text
        source.stdin.close()
        assert ours.wait(60) == 0
