"""Checks with tiktoken that no pack counts more than its budget, over varied queries made from a folder's own text."""

import argparse
import json
import random
import re
import sys
import tempfile
from pathlib import Path

from common import ask
from tokens_common import load_tiktoken

LEAST_BUDGET, GREATEST_BUDGET = 200, 20_000


def make_query(rng: random.Random, files: list[Path]) -> str:
    """A name, a few words, a line, a page of text or a traceback frame."""
    while True:
        path = rng.choice(files)
        text = path.read_bytes().decode(errors="replace")
        words, lines = re.findall(r"\w{4,}", text), [line for line in text.splitlines() if line.strip()]
        if words and "\0" not in text:
            frame = f'File "/elsewhere/{path.parent.name}/{path.name}", line {rng.randint(1, len(lines))}'
            return rng.choice(
                [rng.choice(words), " ".join(rng.choices(words, k=5)), rng.choice(lines), text[:8000], frame]
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=int, default=200)
    args = parser.parse_args()
    encoding = load_tiktoken("o200k_base")
    rng = random.Random(0)
    files = sorted(path for path in args.folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    overruns, fullest = 0, 0.0
    with tempfile.TemporaryDirectory() as data_dir:
        for number in range(args.queries):
            query = make_query(rng, files)
            budget = round(LEAST_BUDGET * (GREATEST_BUDGET / LEAST_BUDGET) ** (number / (args.queries - 1)))
            for form in ([], ["--json"]):
                pack = ask(args.folder, data_dir, query, "context", f"--budget={budget}", *form)
                tokens = len(encoding.encode_ordinary(pack))
                if tokens > budget or (form and json.loads(pack)["tokens"] != tokens):
                    overruns += 1
                    print(f"{tokens} tokens for a budget of {budget} {form}: {query[:80]!r}")
                fullest = max(fullest, tokens / budget)
    print(
        f"{2 * args.queries} packs, {overruns} over budget or miscounted; the fullest used {fullest:.1%} of its budget"
    )
    sys.exit(overruns > 0)


if __name__ == "__main__":
    main()
