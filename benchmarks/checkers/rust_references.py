"""Prints each name in the workspace of the current directory with what rust-analyzer says that it means.

code_edges.py has the format. rust-analyzer writes an index in SCIP, a protobuf, of which a few fields are read here.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

INDEX_DOCUMENTS, DOCUMENT_PATH, DOCUMENT_OCCURRENCES, RANGE, SYMBOL, ROLES = 2, 1, 2, 1, 2, 3
DEFINITION_ROLE = 1
KEYWORDS = r"\b(fn|mod|struct|enum|union|trait|type|const|static|mut|macro_rules!) +$"

Json = dict[str, Any]


def take_number(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while True:
        number |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return number, at


def fields_of(message: bytes) -> dict[int, list[Any]]:
    """SCIP has only numbers and strings of bytes."""
    fields: dict[int, list[Any]] = defaultdict(list)
    at = 0
    while at < len(message):
        tag, at = take_number(message, at)
        number, at = take_number(message, at)
        is_bytes = tag & 7 == 2
        fields[tag >> 3].append(message[at : at + number] if is_bytes else number)
        at += number if is_bytes else 0
    return fields


def numbers_in(packed: bytes) -> Iterator[int]:
    at = 0
    while at < len(packed):
        number, at = take_number(packed, at)
        yield number


def occurrences_in(path: str, occurrences: list[bytes]) -> Iterator[Json]:
    """Leaves out imports, comments and `Self`."""
    text = Path(path).read_text()
    lines = re.sub(r"(?m)^\s*(pub(\(.*\))? )?use [^;]*;", lambda use: "\n" * use[0].count("\n"), text).split("\n")
    for fields in map(fields_of, occurrences):
        line, start, *_, end = numbers_in(fields[RANGE][0])
        before, name, after = (lines[line].encode()[a:b].decode() for a, b in [(0, start), (start, end), (end, None)])
        if not name.isidentifier() or name in ("self", "Self") or before.lstrip().startswith("//"):
            continue
        defines = any(roles & DEFINITION_ROLE for roles in fields[ROLES])
        yield {
            "place": {"path": path, "line": line + 1, "name": name},
            "symbol": fields[SYMBOL][0].decode(),
            "defines": defines,
            "is_item": defines and bool(re.search(KEYWORDS, before)) and not (before.endswith("mod ") and after == ";"),
            "kind": "call" if re.match(r"(::<.*>)?\(|!", after) else "use",
        }


def main() -> None:
    version = subprocess.run(["rust-analyzer", "--version"], capture_output=True, text=True, check=True).stdout
    with tempfile.NamedTemporaryFile() as index:
        subprocess.run(["rust-analyzer", "scip", ".", "--output", index.name], check=True, stdout=sys.stderr)
        documents = [fields_of(each) for each in fields_of(Path(index.name).read_bytes())[INDEX_DOCUMENTS]]
    files = {each[DOCUMENT_PATH][0].decode(): each[DOCUMENT_OCCURRENCES] for each in documents}
    found = [each for path, occurrences in files.items() for each in occurrences_in(path, occurrences)]
    ours = {each["symbol"] for each in found if each["defines"]}
    items: dict[str, list[Json]] = defaultdict(list)
    for each in found:
        if each["is_item"] and not each["symbol"].startswith("local "):
            items[each["symbol"]].append(each["place"])
    names_on: dict[tuple[str, str], set[str]] = defaultdict(set)
    references = []
    for each in (each for each in found if not each["defines"]):
        targets = items.get(each["symbol"], [])
        names_on[each["place"]["path"], each["place"]["name"]].add(each["symbol"])
        is_value = each["symbol"] in ours and not targets
        references.append({**each["place"], "kind": each["kind"], "targets": targets, "value": is_value})
    # A method's symbol spells out the trait of its block, and the file has a reference to that trait.
    for symbol, places in list(items.items()):
        method = re.search(r"impl#\[.*\]\[`?(\w+)[^\]]*\](\w+\(\)\.)$", symbol)
        if not method:
            continue
        for place in places:
            traits = names_on[place["path"], method[1]]
            targets = [target for trait in traits for target in items.get(trait + method[2], [])]
            references.append({**place, "kind": "implements", "targets": targets, "value": False})
    print(json.dumps({"checker": version.strip(), "files": list(files), "references": references}))


if __name__ == "__main__":
    main()
