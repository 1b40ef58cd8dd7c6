"""Makes training tasks from the commits and doc comments of the repositories in repositories.tsv.

CLONES holds a clone of each as OWNER/NAME. Each gives two snapshots, and the commits that follow a snapshot are put to
it: so a task sees only what came before its commit. A doc comment's first sentence is asked with that sentence erased.
"""

import argparse
import csv
import json
import os
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from commit_tasks import commit_tasks
from doc_tasks import doc_tasks, documented_symbols, heading_tasks, name_tasks, quote_tasks, test_tasks
from snapshots import take_snapshot, windows
from tasks import Task, read_tasks, slug, write_tasks

ABSENT_TASKS = 40  # of each kind, for each repository


def make_tasks(row: dict[str, str], clones: Path, work: Path) -> Path:
    name = slug(row["github"])
    out = work / "tasks" / f"{name}.jsonl"
    if out.exists():
        return out
    rng = random.Random(name)
    clone = clones / row["github"]
    tasks = []
    for number, (start, end) in enumerate(windows(clone, row["revision"])):
        snapshot = take_snapshot(row, clone, start, work)
        tasks += commit_tasks(snapshot, clone, start, end, rng)
        if number == 0:
            docs = documented_symbols(snapshot)
            tasks += quote_tasks(snapshot, rng) + doc_tasks(snapshot, docs, rng) + name_tasks(snapshot, rng)
            tasks += heading_tasks(snapshot, rng) + test_tasks(snapshot, rng)
            asked = {task.query for task in tasks}
            pairs = [(doc.symbol["name"], doc.sentence) for doc in docs if doc.sentence not in asked]
            (work / "docs" / f"{name}.json").write_text(json.dumps(pairs))
    write_tasks(out, tasks)
    print(f"{row['github']}: {len(tasks)} tasks", flush=True)
    return out


def absent_tasks(by_repo: list[list[Task]], kind: str) -> list[Task]:
    """Texts about repositories in other languages stand for things that a repository does not have."""
    rng = random.Random(0)
    pool = [task for tasks in by_repo for task in tasks if task.kind == kind]
    absent = []
    for home in (tasks[0] for tasks in by_repo if tasks):
        foreign = [task for task in pool if task.language != home.language]
        strangers = rng.sample(foreign, min(ABSENT_TASKS, len(foreign)))
        absent += [Task(f"absent {kind}", home.repo, home.language, home.tree, task.query, []) for task in strangers]
    return absent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument(
        "--repositories", type=Path, default=Path(__file__).with_name("repositories.tsv"), help="another list"
    )
    args = parser.parse_args()
    work = args.work.resolve()
    (work / "docs").mkdir(parents=True, exist_ok=True)
    rows = list(csv.DictReader(args.repositories.read_text().splitlines(), delimiter="\t"))
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(make_tasks, row, args.clones, work) for row in rows]
        by_repo = [read_tasks(job.result()) for job in jobs]
    write_tasks(work / "tasks/absent.jsonl", absent_tasks(by_repo, "doc") + absent_tasks(by_repo, "message"))


if __name__ == "__main__":
    main()
