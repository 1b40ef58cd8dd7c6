"""Counts every UTF-8 file under a folder with winnow and with tiktoken, and fails if any count differs."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from common import WINNOW
from tokens_common import load_tiktoken

FILES_PER_CALL = 4000


def read_texts(folder: Path) -> dict[str, str]:
    texts = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            try:
                texts[str(path)] = path.read_bytes().decode()
            except UnicodeDecodeError:
                continue
    return texts


def winnow_counts(paths: list[str], encoding: str) -> list[int]:
    counts: list[int] = []
    for start in range(0, len(paths), FILES_PER_CALL):
        command = [str(WINNOW), "tokens", "--json", "--encoding", encoding, *paths[start : start + FILES_PER_CALL]]
        reply = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        counts += [file["tokens"] for file in reply["files"]]
    return counts


def compare(texts: dict[str, str], encoding: str) -> bool:
    encode = load_tiktoken(encoding).encode_ordinary
    expected = [len(encode(text)) for text in texts.values()]
    counts = winnow_counts(list(texts), encoding)
    wrong = [path for path, got, want in zip(texts, counts, expected, strict=True) if got != want]
    megabytes = sum(len(text.encode()) for text in texts.values()) / 1e6
    print(f"{encoding}: {len(texts)} files, {megabytes:.1f} MB, {sum(expected)} tokens, {len(wrong)} differ")
    for path in wrong:
        print(f"  differs: {path}")
    return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    texts = read_texts(parser.parse_args().folder)
    if not texts:
        sys.exit("no UTF-8 file there")
    results = [compare(texts, encoding) for encoding in ("o200k_base", "cl100k_base")]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
