"""Scores search and context on labelled questions: NDCG@10, and recall at token budgets.

SET holds queries.jsonl and repos.tsv in the layout of semble's benchmark. CLONES holds a checkout for each repository,
under its name and at its revision; repositories that are missing there are passed over.

The last budget is the default, and "tokens" is the mean size of that pack.
The semble column has its published figures unless --semble runs it.
"weak" is the share of questions that winnow calls weak or unmatched. "foreign" is the same share for questions about
repositories in other languages, which stand for things that the repository does not have.
"""

import argparse
import csv
import importlib
import json
import math
import os
import random
import re
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from common import ask, default_budget
from tokens_common import count_tokens

BUDGETS = (500, 1000, default_budget("context"))
RUN_OF_LINES = 5
HEADING = re.compile(r"## (.+?):(\d+)(?:-(\d+))?(?:  |$)")


@dataclass
class Target:
    path: str
    start: int = 1
    end: int = 1 << 30

    def meets(self, path: str, start: int, end: int) -> bool:
        same_file = f"/{self.path}".endswith(f"/{path}") or f"/{path}".endswith(f"/{self.path}")
        return same_file and start <= self.end and end >= self.start


@dataclass
class Score:
    query: dict[str, Any]
    ndcg: float
    recalls: list[float]
    tokens: int  # of the default pack
    weak: bool
    stranger_is_weak: bool


def read_target(label: str | dict[str, Any]) -> Target:
    if isinstance(label, str):
        return Target(label)
    return Target(label["path"], label.get("start_line") or 1, label.get("end_line") or 1 << 30)


def targets_of(query: dict[str, Any]) -> list[Target]:
    return [read_target(label) for label in query["relevant"] + query["secondary"]]


def ndcg(results: list[dict[str, Any]], targets: list[Target]) -> float:
    ranks = set()
    for target in targets:
        met = [
            rank for rank, hit in enumerate(results) if target.meets(hit["path"], hit["start_line"], hit["end_line"])
        ]
        ranks.update(met[:1])
    return sum(1 / math.log2(rank + 2) for rank in ranks) / sum(
        1 / math.log2(i + 2) for i in range(min(len(targets), 10))
    )


def shown_runs(pack: str) -> list[tuple[str, int, int]]:
    """The places where a pack shows a whole definition, or enough lines in a row."""
    runs = []
    for item in re.split(r"^(?=## )", pack, flags=re.MULTILINE):
        if heading := HEADING.match(item.partition("\n")[0]):
            path, start, end = heading[1], int(heading[2]), int(heading[3] or heading[2])
            lines = {int(number) for number in re.findall(r"^(\d+)(?: |$)", item, flags=re.MULTILINE)}
            spans = [(start, end)] + [(line, line + RUN_OF_LINES - 1) for line in lines]
            runs += [(path, first, last) for first, last in spans if lines.issuperset(range(first, last + 1))]
    return runs


def score(query: dict[str, Any], stranger: str, root: Path, data_dir: str) -> Score:
    targets = targets_of(query)
    found = json.loads(ask(root, data_dir, query["query"], "search", "--json", "--limit", "10"))
    foreign = json.loads(ask(root, data_dir, stranger, "search", "--json"))
    recalls = []
    for budget in BUDGETS:
        pack = ask(root, data_dir, query["query"], "context", "--budget", str(budget))
        runs = shown_runs(pack)
        recalls.append(mean(any(target.meets(*run) for run in runs) for target in targets))
    weak, stranger_is_weak = found["match"] != "good", foreign["match"] != "good"
    return Score(query, ndcg(found["results"], targets), recalls, count_tokens(pack), weak, stranger_is_weak)


def run_semble(root: Path, queries: list[dict[str, Any]], model: str) -> float:
    index = importlib.import_module("semble").SembleIndex.from_path(root, model_path=model)
    figures = []
    for query in queries:
        chunks = [result.chunk for result in index.search(query["query"], top_k=10)]
        results = [{"path": c.file_path, "start_line": c.start_line, "end_line": c.end_line} for c in chunks]
        figures.append(ndcg(results, targets_of(query)))
    return mean(figures)


def print_row(label: str, repos: list[tuple[list[Score], float]]) -> None:
    scores = [score for own, _ in repos for score in own]
    ours = mean(mean(score.ndcg for score in own) for own, _ in repos)
    recalls = "".join(f"{mean(column):8.3f}" for column in zip(*(score.recalls for score in scores), strict=True))
    weak = mean(score.weak for score in scores)
    peer = mean(figure for _, figure in repos)
    foreign = mean(score.stranger_is_weak for score in scores)
    tokens = mean(score.tokens for score in scores)
    print(f"{label:12}{len(repos):6}{ours:8.3f}{peer:8.3f}{weak:8.1%}{foreign:9.1%}{recalls}{tokens:8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path, metavar="SET")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="list the N worst queries")
    parser.add_argument("--semble", metavar="MODEL", help="run semble, if installed, with this model2vec model")
    args = parser.parse_args()
    queries = [json.loads(line) for line in (args.set / "queries.jsonl").read_text().splitlines()]
    rng = random.Random(0)
    by_language: dict[str, list[tuple[list[Score], float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as data_dir, ThreadPoolExecutor(os.cpu_count()) as pool:
        for repo in csv.DictReader((args.set / "repos.tsv").read_text().splitlines(), delimiter="\t"):
            root = args.clones / repo["name"] / repo["root"]
            strangers = [query["query"] for query in queries if query["language"] != repo["language"]]
            if root.is_dir():
                own = [query for query in queries if query["repo"] == repo["name"]]
                jobs = [pool.submit(score, query, rng.choice(strangers), root, data_dir) for query in own]
                peer = run_semble(root, own, args.semble) if args.semble else float(repo["semble_ndcg10"])
                by_language[repo["language"]].append(([job.result() for job in jobs], peer))
    print(
        f"{'language':12}{'repos':>6}{'NDCG':>8}{'semble':>8}{'weak':>8}{'foreign':>9}"
        + "".join(f"{f'@{b}':>8}" for b in BUDGETS)
        + f"{'tokens':>8}"
    )
    for language, repos in sorted(by_language.items()):
        print_row(language, repos)
    everything = [repo for repos in by_language.values() for repo in repos]
    print_row("all", everything)
    scores = [score for own_scores, _ in everything for score in own_scores]
    for category in sorted({score.query["category"] for score in scores}):
        print(f"{category:18}{mean(score.ndcg for score in scores if score.query['category'] == category):8.3f}")
    for worst in sorted(scores, key=lambda score: score.ndcg)[: args.worst]:
        print(f"{worst.ndcg:.2f} {worst.query['repo']}: {worst.query['query']} -> {worst.query['relevant']}")


if __name__ == "__main__":
    main()
