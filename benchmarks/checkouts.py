"""Writes out a clone's past commits, and leaves the clone as it is."""

import os
import shutil
import subprocess
from pathlib import Path


def commit_time(clone: Path, commit: str) -> int | None:
    done = subprocess.run(["git", "-C", clone, "log", "-1", "--format=%ct", commit], capture_output=True, text=True)
    return int(done.stdout) if done.returncode == 0 else None


def check_out(clone: Path, commit: str, tree: Path) -> None:
    """Makes `tree` the commit's files. A partial clone may lack the largest; the rest are written all the same."""

    def git(*words: str) -> bool:
        environment = os.environ | {"GIT_INDEX_FILE": f"{tree}.index"}
        command = ["git", "-C", str(clone), "--work-tree", str(tree), *words]
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0

    tree.mkdir(exist_ok=True)
    if git("read-tree", "--reset", "-u", commit):
        return
    shutil.rmtree(tree)
    tree.mkdir()
    if not git("read-tree", commit):
        raise SystemExit(f"{clone} has no tree for {commit}")
    git("checkout-index", "--all", "--index")
