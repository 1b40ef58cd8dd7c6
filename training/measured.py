"""Tasks with the features of their candidates, as measure.c gives them."""

import io
import json
import pickle
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tasks import TOOLS, Task, data_dir, slug

INPUTS_PER_FEATURE = 2


@dataclass
class Feature:
    """See src/code/search/stages/features.h."""

    name: str
    level: str
    direction: int
    is_relative: bool
    part: str


@dataclass
class Choice:
    """Some rivals, of which the right ones should come first."""

    task: Task
    inputs: NDArray[np.float32]  # a row for each
    is_right: NDArray[np.bool_]


@dataclass
class Measured:
    is_long: bool
    files: Choice
    hits: list[Choice]  # within each right file


@cache
def features() -> list[Feature]:
    rows = [line.split() for line in subprocess.check_output([TOOLS / "measure"], text=True).splitlines()]
    return [Feature(name, level, int(way), relative == "1", part) for name, level, way, relative, part in rows]


def read_measured(output: io.BytesIO, task: Task) -> Measured | None:
    """None when nothing has a word of the query."""
    width = INPUTS_PER_FEATURE * len(features())

    def read_rows(count: int) -> NDArray[np.float32]:
        return np.frombuffer(output.read(4 * width * count), np.float32).reshape(count, width)

    candidates = json.loads(output.readline())
    rows, hits = [], []
    for file in candidates:
        rows.append(read_rows(1))
        if labels := file.get("hits"):
            is_right = np.array([f"{file['path']}::{label}" in task.symbols for label in labels])
            hits.append(Choice(task, read_rows(len(labels)), is_right))
    if not candidates:
        return None
    files = Choice(task, np.concatenate(rows), np.array([file["path"] in task.files for file in candidates]))
    return Measured(candidates[0]["is_long"], files, hits)


def measure_tree(work: Path, tasks: list[Task]) -> list[Measured]:
    """The tasks must share a tree."""
    fields = [field for task in tasks for field in (task.query.replace("\0", " "), "\n".join(task.files))]
    command = [TOOLS / "measure", work / tasks[0].tree, data_dir(work, tasks[0].repo)]
    output = io.BytesIO(subprocess.check_output(command, input="\0".join([*fields, ""]).encode(errors="replace")))
    return [measured for task in tasks if (measured := read_measured(output, task))]


def write_measured(work: Path, repo: str, measured: list[Measured]) -> None:
    (work / "measured").mkdir(exist_ok=True)
    (work / "measured" / f"{slug(repo)}.pickle").write_bytes(pickle.dumps(measured))


def read_all_measured(work: Path) -> list[Measured]:
    return [each for path in sorted((work / "measured").iterdir()) for each in pickle.loads(path.read_bytes())]
