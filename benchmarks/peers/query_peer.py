"""Answers SQL with DuckDB on one thread, and prints the rows as JSON, then "WALL CPU" in seconds for the query alone.

    query_peer.py SQL [TABLE=FILE[#PART]]...

DuckDB has no reader of its own for YAML or, offline, for xlsx. PyYAML and openpyxl read those, as the named tables.
"""

import json
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any


def records_of(path: str, part: str) -> Any:
    if path.endswith(".yaml"):
        return import_module("yaml").safe_load(Path(path).read_text())[part]
    sheet, _, cells = part.partition("!")
    rows = import_module("openpyxl").load_workbook(path, read_only=True, data_only=True)[sheet]
    rows.reset_dimensions()  # some writers state them wrongly
    names, *values = ([cell.value for cell in row] for row in (rows[cells] if cells else rows.iter_rows()))
    return [dict(zip(names, row, strict=True)) for row in values]


def main() -> None:
    sql, *tables = sys.argv[1:]
    database = import_module("duckdb").connect(config={"threads": 1, "autoinstall_known_extensions": False})
    database.execute("SET enable_progress_bar = false")
    for table in tables:
        name, _, place = table.partition("=")
        path, _, part = place.partition("#")
        with tempfile.NamedTemporaryFile("w", suffix=".json") as copy:
            json.dump(records_of(path, part), copy, default=str)
            copy.flush()
            database.execute(f"CREATE TABLE {name} AS SELECT * FROM read_json(?)", [copy.name])
    wall, cpu = time.perf_counter(), time.process_time()
    rows = database.execute(sql).fetchall()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(json.dumps(rows, default=str))
    print(wall, cpu)


if __name__ == "__main__":
    main()
