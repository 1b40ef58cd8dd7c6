"""`winnow select --verify-report` as a whole process with no cache: beside the time that tiktoken takes only to count
the raw file, and on 5 MB against 50 MB of each kind. Fails if the two count a file differently."""

import json
import shutil
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from common import WINNOW, work_folder
from data_corpus import fetch_file
from measure import Command, Result, format_bytes, format_ratio, format_seconds, measure, print_results, print_table
from tokens_common import peer_command

RUNS = 6
GROWTH_RUNS = 4
VEGA = "vega-datasets@3.2.1"
# Every file of 1 MB or more in the evaluation set of data_savings.py.
FILES = {
    VEGA: [
        *(f"data/{name}.csv" for name in ["zipcodes", "birdstrikes", "species"]),
        *(f"data/{name}.json" for name in ["flights-20k", "platformer-terrain", "movies", "earthquakes", "football"]),
    ],
    "world-countries@5.1.0": ["countries.json"],
}


def select_command(name: str, path: Path, work: Path) -> Command:
    data_dir = work / "select-data"
    flags = ["--json", "--verify-report", "--max-bytes", str(path.stat().st_size)]
    return Command(
        name,
        [WINNOW, "select", *flags, "--data-dir", data_dir, path],
        prepare=lambda: shutil.rmtree(data_dir, ignore_errors=True),
    )


def raw_tokens(result: Result) -> int:
    """Of a file that was selected: any other decision would have left out the work of verifying."""
    selection = json.loads(result.output)["results"][0]
    if not selection["selected"]:
        sys.exit(f"{selection['source']} was not selected: {selection['decision']}")
    return int(selection["raw_tokens"])


def beside_tiktoken(path: Path, work: Path) -> list[Result]:
    commands = [select_command("winnow select, verified", path, work), peer_command("tiktoken", [path])]
    ours, theirs = measure(commands, RUNS)
    if raw_tokens(ours) != int(theirs.output):
        sys.exit(f"{path}: winnow counts {raw_tokens(ours)} tokens, and tiktoken {theirs.output}")
    return [ours, theirs]


def rows_up_to(rows: list[str], size: int) -> Iterator[str]:
    for row in cycle(rows):
        size -= len(row) + 1
        if size < 0:
            return
        yield row


def write_sized(kind: str, megabytes: int, work: Path) -> Path:
    """The rows of zipcodes.csv, or of flights-20k.json with no white space, repeated up to that size."""
    if kind == "csv":
        header, *rows = fetch_file(VEGA, "data/zipcodes.csv", work).read_text().splitlines()
        head, between, tail = header + "\n", "\n", "\n"
    else:
        flights = json.loads(fetch_file(VEGA, "data/flights-20k.json", work).read_bytes())
        rows = [json.dumps(flight, separators=(",", ":")) for flight in flights]
        head, between, tail = ("[", ",", "]") if kind == "json" else ("", "\n", "\n")
    path = work / f"rows-{megabytes}MB.{kind}"
    path.write_text(head + between.join(rows_up_to(rows, megabytes * 10**6)) + tail)
    return path


def growth_rows(kind: str, work: Path) -> Iterator[list[str]]:
    paths = [write_sized(kind, megabytes, work) for megabytes in (5, 50)]
    results = measure([select_command(path.name, path, work) for path in paths], GROWTH_RUNS)
    for path, result in zip(paths, results, strict=True):
        raw_tokens(result)
        yield [
            f"{kind.upper()}, {format_bytes(path.stat().st_size)}",
            format_seconds(result.wall),
            format_seconds(result.cpu),
            format_bytes(result.memory),
            format_ratio(result.wall, results[0].wall),
            format_ratio(result.cpu, results[0].cpu),
            format_ratio(result.memory, path.stat().st_size),
        ]


def main() -> None:
    work = work_folder(__doc__)
    paths = [fetch_file(package, member, work) for package, members in FILES.items() for member in members]
    paths.append(write_sized("jsonl", 2, work))
    print_results({f"{path.name}, {format_bytes(path.stat().st_size)}": beside_tiktoken(path, work) for path in paths})
    print_table(
        ["File", "Wall", "CPU", "Peak memory", "Wall ratio to 5 MB", "CPU ratio to 5 MB", "Memory ratio to the file"],
        [row for kind in ("json", "jsonl", "csv") for row in growth_rows(kind, work)],
    )


if __name__ == "__main__":
    main()
