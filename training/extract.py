"""Has winnow measure each task's candidates, and keeps their features in WORK. Run it again when a feature changes."""

import argparse
import os
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measured import measure_tree, write_measured
from tasks import Task, read_all_tasks


def measure_repo(work: Path, tasks: list[Task]) -> None:
    by_tree = defaultdict(list)
    for task in tasks:
        by_tree[task.tree].append(task)
    write_measured(work, tasks[0].repo, [each for own in by_tree.values() for each in measure_tree(work, own)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK")
    work = parser.parse_args().work.resolve()
    by_repo = defaultdict(list)
    for task in read_all_tasks(work):
        by_repo[task.repo].append(task)
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for job in [pool.submit(measure_repo, work, tasks) for tasks in by_repo.values()]:
            job.result()


if __name__ == "__main__":
    main()
