#!/usr/bin/env python3
"""Prints the line coverage of src/ from gcov's counts. A file that no test ran counts in full."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

SHOWN = 15


def read_lines(objects: Path) -> dict[str, dict[int, bool]]:
    """A header's line has run if it ran in any file that includes it."""
    notes = [
        str(path) for path in objects.rglob("*.gcno") if path.relative_to(objects.parent).with_suffix(".c").exists()
    ]
    done = subprocess.run(["gcov", "--json-format", "--stdout", *notes], capture_output=True, text=True, check=True)
    files: dict[str, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for report in done.stdout.splitlines():
        for file in json.loads(report)["files"]:
            for line in file["lines"] if file["file"].startswith("src/") else []:
                files[file["file"]][line["line_number"]] |= line["count"] > 0
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", type=Path)
    parser.add_argument("--minimum", type=float, default=0, help="the percentage below which this fails")
    arguments = parser.parse_args()
    files = read_lines(arguments.objects)
    missed = {name: sorted(number for number, ran in lines.items() if not ran) for name, lines in files.items()}
    listing = arguments.objects.parents[1] / "missed.txt"
    listing.write_text("".join(f"{name}:{number}\n" for name in sorted(missed) for number in missed[name]))
    for name in sorted(files, key=lambda name: -len(missed[name]) / len(files[name]))[:SHOWN]:
        print(f"{1 - len(missed[name]) / len(files[name]):6.1%} of {len(files[name]):4} lines  {name}")
    total = sum(map(len, files.values()))
    percent = 100 - 100 * sum(map(len, missed.values())) / total
    print(f"{percent:5.1f}% of {total} lines in src/ ran; {listing} lists the others")
    return int(percent < arguments.minimum)


if __name__ == "__main__":
    sys.exit(main())
