"""Compares what `winnow context --diff` and `git diff` cost for a repository's recent commits.

Each commit is checked out in a temporary clone, and reviewed with a budget that holds everything.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import WINNOW


def run(clone: Path, *command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.check_output(command, cwd=clone, input=stdin)


def count_tokens(clone: Path, text: bytes) -> int:
    return int(run(clone, WINNOW, "tokens", "-", stdin=text).split()[0])


def measure(clone: Path, commit: str) -> tuple[int, int]:
    """What git and winnow print, in tokens."""
    run(clone, "git", "checkout", "-q", commit)
    review = [str(WINNOW), "context", "--diff", "HEAD~", "--budget", "10000000", "--data-dir", f"{clone}.data"]
    files = json.loads(run(clone, *review, "--json"))["files"]
    named = {file[key] for file in files for key in ("path", "old_path") if key in file}
    changed = run(clone, "git", "diff", "--name-only", "--no-renames", "-z", "HEAD~").decode().split("\0")[:-1]
    if named != set(changed):
        raise SystemExit(f"{commit}: git and winnow disagree about {sorted(named ^ set(changed))}")
    return count_tokens(clone, run(clone, "git", "diff", "HEAD~")), count_tokens(clone, run(clone, *review))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        clone = Path(work, "clone")
        run(Path(work), "git", "clone", "-q", "--shared", arguments.repository.resolve(), clone)
        commits = run(clone, "git", "rev-list", "--no-merges", "--min-parents=1", f"-{arguments.commits}", "HEAD")
        costs = [measure(clone, commit) for commit in commits.decode().split()]
    theirs, ours = (sum(column) for column in zip(*costs, strict=True))
    median = statistics.median(own / git for git, own in costs if git)
    print(f"up to {commits.decode()[:9]}: git diff {theirs:,}, context --diff {ours:,}, median ratio {median:.2f}")


if __name__ == "__main__":
    main()
