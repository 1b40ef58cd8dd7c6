"""Puts one task to a built program, and scores its list and its default pack."""

import json
import math
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from tasks import Task, data_dir

HITS = 40
NDCG_HITS = 10
RUN_OF_LINES = 5
NOT_FOUND = 1 << 30
HEADING = re.compile(r"## (.+?):(\d+)(?:-(\d+))?(?:  |$)")

# A path, with a first and a last line.
Place = tuple[str, int, int]


@dataclass
class Outcome:
    task: Task
    is_weak: bool
    file_rank: int = NOT_FOUND  # of the first right one, among distinct files
    function_rank: int = NOT_FOUND  # among hits
    ndcg: float = 0
    recall: float = 0  # of the default pack; for a report, whether it shows any fixed function
    pack: str = ""
    confidences: tuple[tuple[float, bool], ...] = ()  # each hit's probability, and whether its file is right


def ask(program: Path, work: Path, task: Task, subject: str, *words: str) -> str:
    places = ["--repo", str(work / task.tree), "--data-dir", str(data_dir(work, task.repo))]
    return subprocess.check_output([program, *words, "-", *places], input=subject.encode()).decode()


def place_of(hit: dict[str, Any]) -> Place:
    return hit["path"], hit["start_line"], hit["end_line"]


def overlap(one: Place, other: Place) -> bool:
    return one[0] == other[0] and one[1] <= other[2] and one[2] >= other[1]


def is_within(inner: Place, outer: Place) -> bool:
    return inner[0] == outer[0] and outer[1] <= inner[1] and inner[2] <= outer[2]


def first_rank(are_right: list[bool]) -> int:
    return are_right.index(True) + 1 if True in are_right else NOT_FOUND


def ndcg(hits: list[Place], targets: list[Place]) -> float:
    ranks = {first_rank([overlap(hit, target) for hit in hits[:NDCG_HITS]]) for target in targets} - {NOT_FOUND}
    ideal = range(1, min(len(targets), NDCG_HITS) + 1)
    return sum(1 / math.log2(rank + 1) for rank in ranks) / sum(1 / math.log2(rank + 1) for rank in ideal)


def shown_runs(pack: str) -> list[Place]:
    """The places where a pack shows a whole definition, or enough lines in a row."""
    runs = []
    for item in re.split(r"^(?=## )", pack, flags=re.MULTILINE):
        if heading := HEADING.match(item.partition("\n")[0]):
            path, start, end = heading[1], int(heading[2]), int(heading[3] or heading[2])
            lines = {int(number) for number in re.findall(r"^(\d+)(?: |$)", item, flags=re.MULTILINE)}
            spans = [(start, end)] + [(line, line + RUN_OF_LINES - 1) for line in lines]
            runs += [(path, first, last) for first, last in spans if lines.issuperset(range(first, last + 1))]
    return runs


def try_task(program: Path, work: Path, task: Task) -> Outcome:
    reply = json.loads(ask(program, work, task, task.query, "search", "--json", "--limit", str(HITS)))
    outcome = Outcome(task, is_weak=reply["match"] != "good")
    outcome.confidences = tuple((hit.get("probability", 0), hit["path"] in task.files) for hit in reply["results"])
    if not task.files:
        return outcome

    hits = [place_of(hit) for hit in reply["results"]]
    outcome.file_rank = first_rank([path in task.files for path in dict.fromkeys(hit[0] for hit in hits)])
    outcome.pack = ask(program, work, task, task.query, "context")
    runs = shown_runs(outcome.pack)
    if task.lines:
        targets = [(path, first, last) for path, (first, last) in zip(task.files, task.lines, strict=True)]
        outcome.ndcg = ndcg(hits, targets)
        outcome.recall = mean(any(overlap(run, target) for run in runs) for target in targets)
    if task.symbols:
        replies = [json.loads(ask(program, work, task, name, "symbol", "--json")) for name in task.symbols]
        fixed = [place_of(node) for reply in replies for node in reply["results"]]
        outcome.function_rank = first_rank([any(is_within(hit, function) for function in fixed) for hit in hits])
        outcome.recall = any(is_within(run, function) for run in runs for function in fixed)
    return outcome
