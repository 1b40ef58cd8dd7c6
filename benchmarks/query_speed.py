"""Time and memory of `winnow query` beside DuckDB on one thread: a filter and a count over large generated files.

DuckDB's time is the query's alone, without starting Python. Its memory is the whole process's.
"""

import argparse
import json
import random
from pathlib import Path

from common import WINNOW
from measure import Command, format_bytes, measure, print_results
from query_common import duckdb_command

BLOCK_ROWS = 100_000
QUERIES = {
    "count": "SELECT count(*) FROM {table}",
    "filter and count": "SELECT count(*) FROM {table} WHERE status >= 500 AND {country} = 'NO'",
    "group": "SELECT method, count(*), max(ms) FROM {table} GROUP BY method ORDER BY method",
}


def event(rng: random.Random, number: int) -> dict[str, object]:
    return {
        "id": number,
        "time": f"2024-05-{rng.randint(1, 31):02}T{rng.randint(0, 23):02}:{rng.randint(0, 59):02}:07Z",
        "method": rng.choice(["GET", "GET", "POST", "PUT"]),
        "path": f"/api/items/{rng.getrandbits(32):x}",
        "status": rng.choice([200] * 16 + [301, 404, 500, 503]),
        "ms": round(rng.expovariate(0.02), 2),
        "user": {"name": f"user{rng.getrandbits(20)}", "country": rng.choice(["NO", "DE", "US", "JP", "BR"])},
        "message": rng.choice(["ok", "served from the cache", "slow, retried twice"]),
    }


def csv_line(record: dict[str, object]) -> str:
    cells = [cell for value in record.values() for cell in (value.values() if isinstance(value, dict) else [value])]
    return ",".join(f'"{cell}"' if "," in str(cell) else str(cell) for cell in cells)


def write_file(path: Path, size: int) -> None:
    """Repeats a seeded block of rows up to at least `size` bytes."""
    rng = random.Random(1)
    records = (event(rng, number) for number in range(BLOCK_ROWS))
    is_csv = path.suffix == ".csv"
    block = "".join((csv_line(one) if is_csv else json.dumps(one, separators=(",", ":"))) + "\n" for one in records)
    with path.open("w") as file:
        file.write("id,time,method,path,status,ms,name,country,message\n" if is_csv else "")
        while file.tell() < size:
            file.write(block)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for DuckDB and for one generated file at a time")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=4)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    duckdb = duckdb_command(options.work.resolve())
    cases = {}
    for extension, country in (("jsonl", "user.country"), ("csv", "country")):
        path = options.work.resolve() / f"events.{extension}"
        write_file(path, options.megabytes * 10**6)
        for name, sql in QUERIES.items():
            ours, theirs = (sql.format(table=table, country=country) for table in ("data", f"'{path}'"))
            commands = [
                Command("DuckDB", [*duckdb, theirs], one_core=True, times_itself=True),
                Command("winnow", [WINNOW, "query", path, ours, "--json", "--timeout", "600"], one_core=True),
            ]
            peer, winnow = measure(commands, options.runs)
            if json.loads(winnow.output)["rows"] != json.loads(peer.output):
                raise SystemExit(f"{ours}: {winnow.output} differs from {peer.output}")
            cases[f"{extension}, {format_bytes(path.stat().st_size)}: {name}"] = [peer, winnow]
        path.unlink()
    print_results(cases)


if __name__ == "__main__":
    main()
