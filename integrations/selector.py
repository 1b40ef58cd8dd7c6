#!/usr/bin/env python3
"""context-compression's selector.py, served by winnow: the same flags, defaults, report and exit codes."""

import os
import shutil
import sys
from pathlib import Path

# Its parser takes any start of one of these that no other shares.
FLAGS = """--adapter --candidate-tier --cwd --help --include-candidates --max-bytes --min-saved-tokens
    --min-savings-ratio --model --model-provider --out-dir --preview-above-tokens --report-out --verify-report"""


def spelled_out(word: str) -> str:
    flag, equals, value = word.partition("=")
    meant = [known for known in FLAGS.split() if known.startswith(flag)]
    if not flag.startswith("--") or not meant or flag in meant:
        return word
    if len(meant) > 1:
        print(f"error: {flag} could be {' or '.join(meant)}", file=sys.stderr)
        sys.exit(2)
    return meant[0] + equals + value


built = Path(__file__).resolve().parents[1] / "build/winnow"
winnow = os.environ.get("WINNOW") or (str(built) if built.is_file() else shutil.which("winnow"))
if not winnow:
    sys.exit("error: winnow was not found: run make, put it in PATH, or set WINNOW")
defaults = ["--json", "--candidate-tier", "safe", "--out-dir", ".codex/context-cache"]
words = sys.argv[1:]
end = words.index("--") if "--" in words else len(words)
os.execvp(winnow, ["winnow", "select", *defaults, *map(spelled_out, words[:end]), *words[end:]])
