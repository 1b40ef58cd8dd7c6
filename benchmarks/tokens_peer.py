"""Counts files under o200k_base with a peer. Prints the total, then the wall and CPU seconds of the counting alone:
Python's start, loading the vocabulary and reading the files are left out."""

import argparse
import importlib
import time
from collections.abc import Callable, Sized
from pathlib import Path

from tokens_common import load_tiktoken, rank_file

ENCODING = "o200k_base"


def load(peer: str) -> Callable[[str], Sized]:
    if peer == "tiktoken":
        return load_tiktoken(ENCODING).encode_ordinary
    encode: Callable[[str], Sized] = importlib.import_module(peer).Tokenizer.from_tiktoken(rank_file(ENCODING)).encode
    return encode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["tiktoken", "gigatoken"])
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    encode = load(arguments.peer)
    texts = [path.read_bytes().decode() for path in arguments.files]
    len(encode("Anything that is set up on first use is start-up too."))
    wall, cpu = time.perf_counter(), time.process_time()
    total = sum(len(encode(text)) for text in texts)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{total}\n{wall} {cpu}")


if __name__ == "__main__":
    main()
