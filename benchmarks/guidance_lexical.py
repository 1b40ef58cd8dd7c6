"""Ranks a set of tools for each ask with the `lexical` selector.

    python3 benchmarks/guidance_lexical.py SET [--rest all_clean_data.csv]

SET is a folder with tools.json and asks.md. With --rest, ToolE's whole table of queries, the queries that are not in
the set are ranked too, less the repeated ones and those that have two different labels.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from common import WINNOW


def bench(tools: Path, asks: Path, scratch: str) -> Any:
    flags = ["--package", str(tools), "--asks", str(asks), "--model", "lexical", "--json", "--data-dir", scratch]
    run = json.loads(subprocess.check_output([str(WINNOW), "bench", *flags]))
    summary = run["summary"]
    figures = (
        f"{key} {e['value']:.1%} ({e['low']:.1%} to {e['high']:.1%})"
        for key, e in summary["intervals"].items()
        if "top" in key
    )
    silent = summary["counts"]["empty"] / summary["asks"]
    print(f"{summary['asks']} asks: {', '.join(figures)}; {silent:.1%} picked nothing")
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--rest", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = bench(args.set / "tools.json", args.set / "asks.md", scratch)
        if not args.rest:
            return
        labels: dict[str, set[str]] = defaultdict(set)
        with args.rest.open(newline="") as table:
            for query, tool in list(csv.reader(table))[1:]:
                labels[" ".join(query.split())].add(tool)
        for result in run["results"]:
            labels.pop(" ".join(result["ask"].split()), None)
        rest = Path(scratch) / "rest.md"
        rest.write_text(
            "".join(f"## Ask\n{query}\nexpect: {min(tools)}\n" for query, tools in labels.items() if len(tools) == 1)
        )
        bench(args.set / "tools.json", rest, scratch)


if __name__ == "__main__":
    main()
