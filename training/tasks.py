"""A task is a query, the tree that it is put to, and the right answer. WORK holds them, with their trees."""

import json
import os
import subprocess
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("WINNOW", ROOT / "build/winnow"))
TOOLS = PROGRAM.parent / "training"

# These come from the public sets, whose figures are reported. Any other kind is made from a repository's history.
SET_KINDS = ("question", "absent question", "python report", "other report", "absent report")


@dataclass
class Task:
    kind: str
    repo: str  # owner/name: a fit leaves out whole repositories
    language: str
    tree: str  # the folder that is searched, from WORK
    query: str
    files: list[str]  # none when the thing asked about is absent
    symbols: list[str] = field(default_factory=list)  # as path::Class.method
    lines: list[list[int]] = field(default_factory=list)  # if any, the first and last in each of `files`
    borrowed_from: str = ""  # the repository that an absent thing's query is really about


def write_tasks(path: Path, tasks: Iterable[Task]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(asdict(task)) + "\n" for task in tasks))


def read_tasks(path: Path) -> list[Task]:
    return [Task(**json.loads(line)) for line in path.read_text().splitlines()]


def read_all_tasks(work: Path) -> list[Task]:
    return [task for path in sorted((work / "tasks").iterdir()) for task in read_tasks(path)]


def slug(repo: str) -> str:
    return repo.replace("/", "+")


def data_dir(work: Path, repo: str) -> Path:
    """One for each repository, so that its trees seed one another's indexes."""
    return work / "indexes" / slug(repo)


def git(folder: Path, *words: str, check: bool = True) -> str:
    done = subprocess.run(["git", "-C", folder, *words], capture_output=True, check=check)
    return done.stdout.decode(errors="replace")


def write_tree(clone: Path, commit: str, tree: Path) -> None:
    """A checkout of `commit` that borrows the clone's objects. Its history ends there, so a task sees no later one."""
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    tree.mkdir(parents=True, exist_ok=True)
    git(tree, "init", "--quiet", "--template=")
    (tree / ".git/objects/info/alternates").write_text(objects)
    (tree / ".git/HEAD").write_text(git(clone, "rev-parse", commit))
    git(tree, "read-tree", "HEAD")
    # A partial clone may lack the largest files. The rest are written all the same.
    git(tree, "checkout-index", "--all", "--force", check=False)
