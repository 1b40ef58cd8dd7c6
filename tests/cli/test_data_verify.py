"""`winnow verify` and `winnow restore`."""

import hashlib
import json
from pathlib import Path

import pytest
from data_support import ORDERS, csv_text, select, write


@pytest.fixture
def report(winnow):
    files = {"orders.json": ORDERS, "stock.csv": csv_text(), "small.json": "[1]"}
    return winnow.json("select", *(write(winnow, name, content) for name, content in files.items()))


def rejection(winnow, report, *flags):
    done = winnow.run("verify", write(winnow, "report.json", report), *flags, status=1)
    assert done.stdout == b""
    return done.stderr.decode()


def balance(report):
    """Makes every sum agree with the counts, as a careful forger would."""
    results = report["results"]
    report["summary"]["raw_tokens"] = sum(result["raw_tokens"] for result in results)
    report["summary"]["selected_tokens"] = sum(result["selected_tokens"] for result in results)
    for part in [*results, report["summary"]]:
        part["saved_tokens"] = part["raw_tokens"] - part["selected_tokens"]
        part["savings_ratio"] = 1 - part["selected_tokens"] / part["raw_tokens"]


def replace_in(path, old, new):
    """Returns the new hash."""
    data = Path(path).read_bytes()
    assert old in data
    Path(path).write_bytes(data.replace(old, new, 1))
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def test_a_true_report_passes_from_a_file_or_standard_input(winnow, report):
    path = write(winnow, "report.json", json.dumps(report).encode("utf-16"))
    assert winnow.text("verify", path, "--check-files") == "context-selector/v1 report ok\n"
    assert winnow.json("verify", "-", "--check-files", stdin=json.dumps(report))["ok"] is True


@pytest.mark.parametrize(
    ("index", "key", "old", "new", "problem"),
    [
        (0, "source", b"100", b"101", "results[0].sha256 does not match"),
        (2, "source", b"1", b"2", "results[2].sha256 does not match"),
        (0, "read_path", b"100", b"101", "results[0].output_sha256 does not match"),
    ],
)
def test_a_changed_byte_is_caught(winnow, report, index, key, old, new, problem):
    replace_in(report["results"][index][key], old, new)
    winnow.run("verify", write(winnow, "report.json", report))
    assert problem in rejection(winnow, report, "--check-files")


@pytest.mark.parametrize(("old", "new"), [(b"100", b"101"), (b"0.0", b"0"), (b"true", b"1"), (b"JSON,", b"JSONL,")])
def test_a_changed_sidecar_is_caught_even_with_its_new_hash(winnow, report, old, new):
    result = report["results"][0]
    result["output_sha256"] = replace_in(result["read_path"], old, new)
    assert "does not decode to its source's data" in rejection(winnow, report, "--check-files")


def test_a_swapped_read_path_is_caught(winnow, report):
    orders, stock, small = report["results"]
    small["read_path"] = stock["read_path"]
    assert "results[2].read_path must equal source" in rejection(winnow, report)
    small["read_path"] = small["source"]
    orders["read_path"] = stock["read_path"]
    assert "results[0].read_path must equal output_path" in rejection(winnow, report)
    orders.update(output_path=stock["output_path"], output_sha256=stock["output_sha256"])
    assert "does not decode to its source's data" in rejection(winnow, report, "--check-files")


@pytest.mark.parametrize(
    ("index", "key"),
    [(0, "raw_tokens"), (0, "selected_tokens"), (0, "payload_tokens"), (0, "instruction_tokens"), (0, "bytes")],
)
def test_a_false_count_is_caught_even_when_the_sums_agree(winnow, report, index, key):
    true_count = report["results"][index][key]
    report["results"][index][key] += 1
    balance(report)
    winnow.run("verify", write(winnow, "report.json", report))
    assert f"results[{index}].{key} must be {true_count}" in rejection(winnow, report, "--check-files")


def test_an_estimate_cannot_pass_as_exact(winnow):
    report = winnow.json("select", write(winnow, "orders.json", ORDERS), "--model", "claude-opus-4-6")
    report["results"][0]["token_counter_label"] = "exact"
    assert "token_counter_label must be estimated" in rejection(winnow, report, "--check-files")


@pytest.mark.parametrize(
    ("place", "key", "value", "problem"),
    [
        ([], "schema_version", "v2", "report.schema_version must be context-selector/v1"),
        ([], "results", {}, "report.results must be a list"),
        ([], "results", [7], "results[0].source is required"),
        (["policy"], "candidate_tier", "wild", "policy.candidate_tier must be one of"),
        (["policy"], "max_bytes", -1, "policy.max_bytes must be a non-negative integer"),
        (["summary"], "selected_files", 3, "summary.selected_files must be 2"),
        (["summary"], "savings_ratio", 0.9, "summary.savings_ratio does not match"),
        (["results", 0], "decision", "maybe", "results[0].decision is invalid"),
        (["results", 0], "selected", False, "results[0].selected must be true exactly when"),
        (["results", 0], "saved_tokens", 1, "results[0].saved_tokens must be"),
        (["results", 0], "output_sha256", None, "results[0].output_sha256 must be a non-empty string"),
        (["results", 2], "output_path", "x", "results[2].output_path must be null"),
    ],
)
def test_a_malformed_report_is_rejected_by_its_key(winnow, report, place, key, value, problem):
    part = report
    for step in place:
        part = part[step]
    part[key] = value
    assert problem in rejection(winnow, report)


def test_a_key_given_twice_or_broken_json_is_rejected(winnow, report):
    twice = json.dumps(report).replace('"read_path":', '"read_path": "/other", "read_path":', 1)
    assert "results[0].read_path is given twice" in rejection(winnow, twice)
    assert "report.json:1:2: the text ends too early" in rejection(winnow, "{")


def test_a_missing_file_is_caught(winnow, report):
    Path(report["results"][1]["read_path"]).unlink()
    assert "No such file" in rejection(winnow, report, "--check-files")


def test_a_sidecar_with_another_programs_label_is_checked_too(winnow, tiktoken_encoding):
    report = winnow.json("select", write(winnow, "orders.json", ORDERS), "--candidate-tier", "safe")
    result = report["results"][0]
    path = Path(result["read_path"])
    result["output_sha256"] = replace_in(path, path.read_bytes().split(b"\n")[0], b"label")
    result.update(instruction_tokens=1, selected_tokens=len(tiktoken_encoding("o200k_base").encode(path.read_text())))
    del report["model_profile"]["encoding"]
    balance(report)
    winnow.run("verify", write(winnow, "report.json", report), "--check-files")


def test_restore_needs_only_the_sidecar_however_it_was_saved(winnow):
    result = select(winnow, "stock.csv", csv_text(";"))
    text = Path(result["read_path"]).read_text()
    Path(result["source"]).unlink()
    for saved in (text, text.replace("\n", "\r\n").encode("utf-16"), text + "\n"):
        assert winnow.text("restore", write(winnow, "copy", saved)) == csv_text(";")
    assert winnow.json("restore", "copy") == {"ok": True, "kind": "csv", "format": "table", "text": csv_text(";")}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("winnow/2", "winnow/3"), "copy:1:9: a later version of winnow"),
        (lambda text: text.split("\n", 1)[1], "copy:1:1: not a sidecar"),
        (lambda text: text[: text.index("105\t")], "copy:8:1: expected another row"),
        (lambda text: text.replace("101\t", ""), "copy:4:22: expected a cell for each column"),
        (lambda text: text + "1,2,3,4\n", "copy:63:1: more text after the data"),
    ],
)
def test_a_damaged_sidecar_is_refused_with_the_place(winnow, damage, message):
    text = Path(select(winnow, "orders.json", ORDERS)["read_path"]).read_text()
    write(winnow, "copy", damage(text))
    assert message in winnow.error("restore", "copy")


def test_a_sidecar_is_not_taken_for_a_broken_report(winnow):
    sidecar = Path(__file__).parent / "fixtures/stored-2/sidecar.txt"
    assert "is a sidecar, not a report: 'winnow restore'" in winnow.error("verify", sidecar)
