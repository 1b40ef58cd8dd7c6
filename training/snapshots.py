"""A repository at one past commit, with what winnow knows of its files."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tasks import TOOLS, Task, data_dir, git, slug, write_tree

SNAPSHOTS = 2
COMMITS_AFTER_SNAPSHOT = 800

Symbol = dict[str, Any]


@dataclass
class Snapshot:
    repo: str
    language: str
    folder: Path
    tree: str  # the folder, from WORK
    roles: dict[str, str]
    symbols: dict[str, list[Symbol]]

    def task(self, kind: str, query: str, files: list[str], symbols: list[str]) -> Task:
        return Task(kind, self.repo, self.language, self.tree, query, files, symbols)


def take_snapshot(row: dict[str, str], clone: Path, commit: str, work: Path) -> Snapshot:
    tree = f"trees/{slug(row['github'])}/{commit[:12]}/{clone.name}"
    write_tree(clone, commit, work / tree)
    lines = subprocess.check_output([TOOLS / "symbols", work / tree, data_dir(work, row["github"])]).splitlines()
    files = [json.loads(line) for line in lines]
    roles = {file["path"]: file["role"] for file in files}
    symbols = {file["path"]: file["symbols"] for file in files}
    return Snapshot(row["github"], row["language"], work / tree, tree, roles, symbols)


def windows(clone: Path, revision: str) -> list[tuple[str, str]]:
    """Each snapshot's commit, and the last of the commits that are put to it."""
    mainline = git(clone, "rev-list", "--first-parent", revision).split()
    commits_per_step = int(git(clone, "rev-list", "--count", "--no-merges", revision)) / len(mainline)
    step = min(round(COMMITS_AFTER_SNAPSHOT / commits_per_step), len(mainline) // (SNAPSHOTS + 2))
    # The second lies well back, where the project had other habits.
    ends = [0, max(step, len(mainline) // 3)]
    return [(mainline[end + step], mainline[end]) for end in ends]


def symbol_at(symbols: list[Symbol], line: int) -> Symbol:
    """The innermost."""
    return [symbol for symbol in symbols if symbol["first_line"] <= line <= symbol["end_line"]][-1]
