"""Reads data files keeping all that winnow promises to keep: number text, key order, duplicate keys, and quoted versus
bare empty cells. It shares no code with winnow, so the tests and the benchmarks compare with it."""

import json
import re
from typing import Any


def refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def read_json(text: str) -> Any:
    """A number is ("number", text), and an object is ("object", [(key, value), ...])."""
    return json.loads(
        text,
        parse_int=lambda digits: ("number", digits),
        parse_float=lambda digits: ("number", digits),
        parse_constant=refuse_constant,
        object_pairs_hook=lambda pairs: ("object", pairs),
    )


def read_grid(text: str, delimiter: str) -> list[list[str | None]]:
    """Rows of cells. A bare empty cell is None, and a blank line is one of those."""
    stop = re.escape(delimiter)
    cell = re.compile(rf'(?:"((?:[^"]|"")*)"|([^{stop}\r\n]*))({stop}|\r\n|\r|\n|\Z)')
    rows: list[list[str | None]] = []
    row: list[str | None] = []
    at = 0
    while at < len(text) or row:
        found = cell.match(text, at)
        assert found is not None
        row.append(found[1].replace('""', '"') if found[1] is not None else found[2] or None)
        at = found.end()
        if found[3] != delimiter:
            rows.append(row)
            row = []
    return rows


def read_exactly(text: str, kind: str, delimiter: str = "") -> Any:
    if kind == "json":
        return read_json(text)
    if kind == "jsonl":
        return [read_json(line) for line in text.split("\n") if line.strip()]
    return read_grid(text, delimiter or ("\t" if kind == "tsv" else ","))
