"""What the tests of the data commands share."""

import json
import sys
from pathlib import Path

from conftest import ROOT

sys.path.insert(0, str(ROOT / "benchmarks"))
from data_reader import read_exactly, read_json  # noqa: E402

__all__ = [
    "ANY_SAVING",
    "ORDERS",
    "TIERS",
    "csv_text",
    "read_exactly",
    "read_json",
    "restore",
    "select",
    "sidecar_of",
    "write",
]

TIERS = ["safe", "advanced", "experimental", "best"]
ANY_SAVING = ["--min-savings-ratio", "0", "--min-saved-tokens", "0"]
ORDERS = [
    {"id": 100 + n, "customer": f"customer {n * 7 % 13}", "total": n * 3.25, "paid": n % 3 == 0} for n in range(60)
]


def write(winnow, name, content):
    """Bytes and text are written as they are, and anything else as indented JSON."""
    if not isinstance(content, bytes | str):
        content = json.dumps(content, indent=2)
    path = winnow.cwd / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def csv_text(delimiter=",", header=("region", "warehouse", "item", "count")):
    """Sorted rows, which a table can shorten."""
    rows = [[f"Northern district {n // 20}", f"Warehouse number {n // 20}", f"item{n}", str(n * 7)] for n in range(60)]
    return "".join(delimiter.join(row) + "\n" for row in [header, *rows])


def select(winnow, name, content, *flags, **options):
    """The verified result for one new file."""
    return winnow.json("select", write(winnow, name, content), "--verify-report", *flags, **options)["results"][0]


def sidecar_of(result):
    assert result["decision"] == "selected", result
    return Path(result["read_path"]).read_bytes().decode()


def restore(winnow, result):
    assert result["decision"] == "selected", result
    return winnow.text("restore", result["read_path"])
