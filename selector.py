#!/usr/bin/env python3
"""context-compression's callers run "$repo_root/selector.py". This lets a checkout of winnow be that root."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).resolve().parent / "integrations/selector.py"), run_name="__main__")
