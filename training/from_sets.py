"""Turns the public evaluation sets into tasks, each with a tree of its own commit.

SETS holds queries.jsonl, repos.tsv, issues.jsonl and issues-other.jsonl: see docs/maintainers/training.md. CLONES holds
a clone of each repository as OWNER/NAME.
"""

import argparse
import csv
import json
import random
from pathlib import Path
from typing import Any

from tasks import Task, git, slug, write_tasks, write_tree

ABSENT_PER_QUESTION = 2
ANY_LINE = 1 << 30


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def tree_for(repo: str, revision: str, clones: Path, work: Path) -> str:
    """Under the repository's own name, which a traceback may use."""
    commit = git(clones / repo, "rev-parse", revision).strip()
    tree = f"trees/{slug(repo)}/{commit[:12]}/{repo.partition('/')[2]}"
    if not (work / tree).exists():
        write_tree(clones / repo, commit, work / tree)
    return tree


def labelled_files(labels: list[Any], files: list[str]) -> list[str]:
    """A label may be longer or shorter than the path from the folder that is searched."""
    paths = []
    for label in (label if isinstance(label, str) else label["path"] for label in labels):
        met = [path for path in files if f"/{label}".endswith(f"/{path}") or f"/{path}".endswith(f"/{label}")]
        paths.append(max(met, key=lambda path: (len(path) <= len(label), len(path)), default=label))
    return paths


def labelled_lines(label: Any) -> list[int]:
    place = {} if isinstance(label, str) else label
    return [place.get("start_line") or 1, place.get("end_line") or ANY_LINE]


def question_tasks(sets: Path, clones: Path, work: Path) -> list[Task]:
    rng = random.Random(0)
    questions = read_lines(sets / "queries.jsonl")
    rows = list(csv.DictReader((sets / "repos.tsv").read_text().splitlines(), delimiter="\t"))
    repos = {row["name"]: row["github"] for row in rows}
    tasks = []
    for row in rows:
        repo, language = row["github"], row["language"]
        tree = str(Path(tree_for(repo, row["revision"], clones, work), row["root"]))
        files = git(work / tree, "ls-files").splitlines()
        strangers = [question for question in questions if question["language"] != language]
        for question in (question for question in questions if question["repo"] == row["name"]):
            labels = question["relevant"] + question["secondary"]
            answer, lines = labelled_files(labels, files), [labelled_lines(label) for label in labels]
            tasks.append(Task("question", repo, language, tree, question["query"], answer, lines=lines))
            for other in rng.sample(strangers, ABSENT_PER_QUESTION):
                tasks.append(
                    Task(
                        "absent question", repo, language, tree, other["query"], [], borrowed_from=repos[other["repo"]]
                    )
                )
    return tasks


def report_tasks(path: Path, kind: str, clones: Path, work: Path) -> list[Task]:
    tasks = []
    for report in read_lines(path):
        tree = tree_for(report["repo"], report["base_commit"], clones, work)
        language = report.get("language", "python")
        answer = report["gold_files"], report.get("gold_symbols", [])
        tasks.append(Task(kind, report["repo"], language, tree, report["query"], *answer))
    return tasks


def absent_reports(reports: list[Task]) -> list[Task]:
    rng = random.Random(0)
    absent = []
    for home in reports:
        stranger = rng.choice([task for task in reports if task.language != home.language])
        absent.append(
            Task("absent report", home.repo, home.language, home.tree, stranger.query, [], borrowed_from=stranger.repo)
        )
    return absent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, metavar="SETS")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("work", type=Path, metavar="WORK")
    args = parser.parse_args()
    sets, clones, work = args.sets, args.clones, args.work.resolve()
    write_tasks(work / "tasks/questions.jsonl", question_tasks(sets, clones, work))
    reports = report_tasks(sets / "issues.jsonl", "python report", clones, work)
    reports += report_tasks(sets / "issues-other.jsonl", "other report", clones, work)
    write_tasks(work / "tasks/reports.jsonl", reports + absent_reports(reports))


if __name__ == "__main__":
    main()
