"""Peak memory and CPU time of `winnow preview` on large generated files of each kind."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from common import WINNOW
from measure import Command, format_bytes, run_once

BLOCK_ROWS = 10000


def write_file(path: Path, size: int) -> int:
    """Repeats a seeded block of rows up to about `size` bytes, and returns the number of rows."""
    rng = random.Random(1)
    rows = [
        {"id": n, "user": f"user{rng.getrandbits(32)}", "state": rng.choice(["new", "paid"]), "total": rng.random()}
        for n in range(BLOCK_ROWS)
    ]
    head, between, tail = {
        ".json": ('{"rows":[', ",", "]}"),
        ".jsonl": ("", "\n", "\n"),
        ".csv": (",".join(rows[0]) + "\n", "\n", "\n"),
    }[path.suffix]
    lines = (",".join(map(str, row.values())) if path.suffix == ".csv" else json.dumps(row) for row in rows)
    block = between.join(lines)
    blocks = max(1, size // len(block))
    with path.open("w") as file:
        for number in range(blocks):
            file.write((between if number else head) + block)
        file.write(tail)
    return blocks * BLOCK_ROWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    size = parser.parse_args().megabytes * 10**6
    for extension in ("json", "jsonl", "csv"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"big.{extension}"
            rows = write_file(path, size)
            result = run_once(Command(path.name, [WINNOW, "preview", "--json", path]), watched=True)
            preview = json.loads(result.output)
            if preview["rows"] != rows:
                raise SystemExit(f"{path.name}: counted {preview['rows']} rows of {rows}")
            stored, memory = format_bytes(path.stat().st_size), format_bytes(result.memory)
            print(f"{path.name:10}{stored:>9}  {result.cpu:5.1f} s CPU  {memory} of memory")


if __name__ == "__main__":
    main()
