"""Scores search and context on real bug reports: is the file, and the function, that the fix changed near the top?

TASKS is a JSONL file of SWE-bench tasks with repo, base_commit, query, gold_files and gold_symbols. CLONES holds a git
clone of each repository under its name; tasks whose clone or commit is missing are passed over. Each task's tree is
written to a scratch folder, so the clones are left as they are.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from code_retrieval import shown_runs
from common import ask

TOP = 5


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


def score(task: dict[str, Any], tree: Path) -> tuple[int | None, bool | None]:
    """The fixed file's rank, and whether the default pack shows a fixed function, if the fix changed one."""
    data_dir = f"{tree}.data"
    hits = json.loads(ask(tree, data_dir, task["query"], "search", "--json", "--limit", "50"))["results"]
    files = list(dict.fromkeys(hit["path"] for hit in hits))
    rank = min((files.index(path) + 1 for path in task["gold_files"] if path in files), default=None)
    fixed = [
        node
        for name in task["gold_symbols"]
        for node in json.loads(ask(tree, data_dir, name, "symbol", "--json"))["results"]
    ]
    runs = shown_runs(ask(tree, data_dir, task["query"], "context"))
    shown = any(
        path == node["path"] and node["start_line"] <= first and last <= node["end_line"]
        for node in fixed
        for path, first, last in runs
    )
    return rank, shown if task["gold_symbols"] else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, metavar="TASKS")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    args = parser.parse_args()
    tasks = [json.loads(line) for line in args.tasks.read_text().splitlines()]
    dated = []
    for task in tasks:
        name = task["repo"].partition("/")[2]
        if (time := commit_time(args.clones / name, task["base_commit"])) is not None:
            dated.append((name, time, task))
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, _, task in sorted(dated, key=lambda entry: entry[:2]):
            check_out(args.clones / name, task["base_commit"], Path(scratch) / name)
            scores.append(score(task, Path(scratch) / name))
            if (scores[-1][0] or TOP + 1) > TOP:
                print(f"not in the top {TOP}: {task['id']} {task['gold_files']}")
    print(f"{len(scores)} of {len(tasks)} tasks")
    for top in (1, TOP):
        print(f"file in the top {top}: {mean(rank is not None and rank <= top for rank, _ in scores):.1%}")
    print(f"a fixed function in the default pack: {mean(shown for _, shown in scores if shown is not None):.1%}")


if __name__ == "__main__":
    main()
