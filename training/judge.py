"""Measures ranking on the public sets, through the built program. from_sets.py must have put their tasks in WORK.

Each repository is asked with the program that `fit.py --each-left-out` fitted without it. An interval holds 95% of the
results when whole repositories are drawn again at random. semble's figures are the published ones, from SETS.
"""

import argparse
import csv
import os
import random
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import mean

from outcomes import Outcome, try_task
from tasks import PROGRAM, SET_KINDS, Task, read_all_tasks, slug

DRAWS = 2000
PROBABILITY_STEPS = (0.05, 0.2, 0.4, 0.6, 0.8, 1.01)


def with_interval(outcomes: list[Outcome], value: Callable[[Outcome], float], *, by_repo: bool = False) -> str:
    """The mean over tasks, or with `by_repo` over the repositories' own means."""
    values = defaultdict(list)
    for outcome in outcomes:
        values[outcome.task.repo].append(value(outcome))
    sums = [(mean(own), 1) if by_repo else (sum(own), len(own)) for own in values.values()]

    def pooled(drawn: list[tuple[float, int]]) -> float:
        return sum(total for total, _ in drawn) / sum(count for _, count in drawn)

    rng = random.Random(0)
    draws = sorted(pooled(rng.choices(sums, k=len(sums))) for _ in range(DRAWS))
    return f"{pooled(sums):.3f} ({draws[DRAWS // 40]:.3f} to {draws[-DRAWS // 40]:.3f})"


def mean_tokens(outcomes: list[Outcome]) -> float:
    packs = "".join(outcome.pack for outcome in outcomes).encode()
    return int(subprocess.check_output([PROGRAM, "tokens", "-"], input=packs).split()[0]) / len(outcomes)


def print_reports(reports: list[Outcome]) -> None:
    print(f"{reports[0].task.kind}s: {len(reports)}, with packs of {mean_tokens(reports):.0f} tokens")
    print("  file first            ", with_interval(reports, lambda each: each.file_rank == 1))
    print("  file in five          ", with_interval(reports, lambda each: each.file_rank <= 5))
    if with_function := [each for each in reports if each.task.symbols]:
        print("  function first        ", with_interval(with_function, lambda each: each.function_rank == 1))
        print("  function in ten       ", with_interval(with_function, lambda each: each.function_rank <= 10))
        print("  function in the pack  ", with_interval(with_function, lambda each: each.recall))


def print_questions(questions: list[Outcome], sets: Path) -> None:
    print(f"questions: {len(questions)}, with packs of {mean_tokens(questions):.0f} tokens")
    print("  NDCG@10               ", with_interval(questions, lambda each: each.ndcg, by_repo=True))
    print("  recall of the pack    ", with_interval(questions, lambda each: each.recall))
    rows = list(csv.DictReader((sets / "repos.tsv").read_text().splitlines(), delimiter="\t"))
    for language in sorted({row["language"] for row in rows}):
        own = [row for row in rows if row["language"] == language]
        ours = mean(mean(each.ndcg for each in questions if each.task.repo == row["github"]) for row in own)
        peer = mean(float(row["semble_ndcg10"]) for row in own)
        print(f"  {language:12}{len(own):2} repositories: {ours:.3f}, and semble {peer:.3f}")


def has_sure_hit(outcome: Outcome) -> bool:
    return any(probability >= PROBABILITY_STEPS[-2] for probability, _ in outcome.confidences)


def print_calibration(kind: str, outcomes: list[Outcome]) -> None:
    hits = [hit for outcome in outcomes for hit in outcome.confidences]
    print(f"{kind}s: hits in a right file, by their probability")
    for low, high in pairwise(PROBABILITY_STEPS):
        if rights := [is_right for probability, is_right in hits if low <= probability < high]:
            print(f"  from {low:.2f}: {mean(rights):.3f} of {len(rights)}")


@contextmanager
def as_shallow_clones(work: Path, tasks: list[Task]) -> Iterator[None]:
    """Git takes a commit that is listed in .git/shallow to have no parent."""
    folders = {work.joinpath(*Path(task.tree).parts[:4], ".git") for task in tasks}
    try:
        for folder in folders:
            (folder / "shallow").write_text((folder / "HEAD").read_text())
        yield
    finally:
        for folder in folders:
            (folder / "shallow").unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, metavar="SETS")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--no-history", action="store_true", help="make every tree a shallow clone meanwhile")
    parser.add_argument("--program", type=Path, help="ask this one about every repository")
    args = parser.parse_args()
    work = args.work.resolve()
    tasks = [task for task in read_all_tasks(work) if task.kind in SET_KINDS]

    def run(task: Task) -> Outcome:
        return try_task(args.program or work / "programs" / slug(task.repo) / "refitted-winnow", work, task)

    by_kind = defaultdict(list)
    with as_shallow_clones(work, tasks if args.no_history else []), ThreadPoolExecutor(os.cpu_count()) as pool:
        for outcome in pool.map(run, tasks):
            by_kind[outcome.task.kind].append(outcome)

    print_reports(by_kind["python report"])
    print_reports(by_kind["other report"])
    print_questions(by_kind["question"], args.sets)
    print_calibration("question", by_kind["question"])
    print_calibration("report", by_kind["python report"] + by_kind["other report"])
    absent = by_kind["absent question"]
    print("absent questions with a hit of 0.8 or more:", with_interval(absent, has_sure_hit))
    print("called weak or unmatched")
    for kind, outcomes in by_kind.items():
        print(f"  {kind:22}", with_interval(outcomes, lambda each: each.is_weak))


if __name__ == "__main__":
    main()
