#!/usr/bin/env python3
"""context-compression's selector.py, served by winnow: the same flags, defaults, report and exit codes."""

import os
import shutil
import sys
from pathlib import Path

built = Path(__file__).resolve().parents[1] / "build/winnow"
winnow = os.environ.get("WINNOW") or (str(built) if built.is_file() else shutil.which("winnow"))
if not winnow:
    sys.exit("error: winnow was not found: run make, put it in PATH, or set WINNOW")
defaults = ["--json", "--candidate-tier", "safe", "--out-dir", ".codex/context-cache"]
os.execvp(winnow, ["winnow", "select", *defaults, *sys.argv[1:]])
