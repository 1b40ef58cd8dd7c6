"""Peak memory and CPU time of `winnow preview` on large generated files of each kind."""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from tokens_common import WINNOW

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
            with subprocess.Popen([WINNOW, "preview", "--json", path], stdout=subprocess.PIPE) as process:
                assert process.stdout is not None
                preview = json.load(process.stdout)
                usage = os.wait4(process.pid, 0)[2]
            if preview["rows"] != rows:
                raise SystemExit(f"{path.name}: counted {preview['rows']} rows of {rows}")
            # Linux reports the larger of the program's own peak and this script's size when it forked.
            print(
                f"{path.name:10}{path.stat().st_size / 1e6:6.0f} MB  {usage.ru_utime + usage.ru_stime:5.1f} s CPU  "
                f"at most {usage.ru_maxrss / 1024:.0f} MB of memory"
            )


if __name__ == "__main__":
    main()
