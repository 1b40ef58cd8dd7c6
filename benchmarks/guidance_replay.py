"""Times `winnow replay` on 1 GB of transcripts, made by copying real ones.

Each FOLDER holds transcripts, as ~/.claude/projects and ~/.codex/sessions do. They are read as many files, then as one
long session for each folder.
"""

import argparse
import itertools
import json
import tempfile
from pathlib import Path

from common import WINNOW
from measure import Command, format_bytes, run_once

BYTES = 10**9


def report(label: str, folder: Path) -> None:
    command = Command(label, [WINNOW, "replay", "--transcripts", folder, "--json", "--data-dir", folder])
    result = run_once(command, watched=True)
    field = json.loads(result.output)["field"]
    print(f"{label}: {field['bytes'] / BYTES:.2f} GB, {field['files']} files, {field['asks']} asks:", end=" ")
    print(f"{result.wall:.2f} s, {result.cpu:.2f} s of CPU, {format_bytes(result.memory)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    folders = parser.parse_args().folders
    sources = [(n, path) for n, folder in enumerate(folders) for path in sorted(folder.rglob("*.jsonl"))]
    if not sources:
        parser.error("those folders hold no transcripts")
    for label, joined in (("many files", False), ("long sessions", True)):
        with tempfile.TemporaryDirectory() as scratch:
            written = 0
            for copy, (folder, path) in enumerate(itertools.cycle(sources)):
                if written >= BYTES:
                    break
                with open(f"{scratch}/{folder if joined else copy:08}.jsonl", "ab") as file:
                    written += file.write(path.read_bytes())
            report(label, Path(scratch))


if __name__ == "__main__":
    main()
