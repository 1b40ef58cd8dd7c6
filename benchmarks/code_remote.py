"""Measures queries to two Zoekt nodes that share the repositories of the public question set.

SETS holds queries.jsonl and repos.tsv, and CLONES a clone of each repository as OWNER/NAME: see
docs/maintainers/training.md. WORK keeps the trees and the nodes' indexes for the next run. Run `make zoekt` first;
ripgrep must be installed.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("training", "tests/cli")]

from from_sets import question_tasks, tree_for
from outcomes import HITS, ndcg, place_of
from tasks import PROGRAM, Task, git, slug
from zoekt_nodes import ZoektNode, index_repository

NODES = 2
INDEX_FLAGS = ("-file_limit", str(4 << 20), "-max_trigram_count", "1000000")
MIB = 1 << 20
FILES_NAMED = 4
GREPS = [
    ["redirect_to"],
    ["-w", "backoff"],
    ["-i", "content-disposition"],
    ["-F", 'split(",")'],
    ["-F", "file: "],
    [r"def\s+get_\w+_name"],
    [r"\buv_(?:mutex|cond)_(?:init|destroy)\b"],
    [r"^import .* from .react.;?$"],
    [r"TODO\([a-z]+\)"],
    [r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}"],
    ["-e", "repo:", "-e", "case:yes or"],
    ["-i", "ünïcödé|größe"],
    ["-t", "go", r"ctx\.Done\(\)"],
    ["timeout"],
]


@dataclass
class Repository:
    name: str
    tree: Path
    root: str  # the folder that its questions are about


def copy_commit(tree: Path, bare: Path) -> None:
    """Zoekt cannot read a checkout that borrows its objects."""
    git(tree, "init", "--quiet", "--bare", "--template=", str(bare))
    objects = git(tree, "rev-list", "--objects", "--missing=allow-any", "--max-count=1", "HEAD")
    pack = ["git", "-C", str(tree), "pack-objects", "--quiet", "--window=0", str(bare / "objects/pack/pack")]
    subprocess.run(pack, input=objects.encode(), check=True, stdout=subprocess.DEVNULL)
    (bare / "HEAD").write_text(git(tree, "rev-parse", "HEAD"))


def prepare(sets: Path, clones: Path, work: Path) -> list[Repository]:
    repositories = []
    for number, row in enumerate(csv.DictReader((sets / "repos.tsv").read_text().splitlines(), delimiter="\t")):
        tree = work / tree_for(row["github"], row["revision"], clones, work)
        bare = work / "bare" / slug(row["github"])
        if not (bare / "indexed").exists():
            copy_commit(tree, bare)
            index_repository(bare, row["github"], work / f"node{number % NODES}", *INDEX_FLAGS)
            (bare / "indexed").touch()
        repositories.append(Repository(row["github"], tree, row["root"]))
    return repositories


class Client:
    """The built program, with its own data directory and config."""

    def __init__(self, home: Path, nodes: list[ZoektNode], settings: str = "") -> None:
        shutil.rmtree(home, ignore_errors=True)
        (home / "winnow").mkdir(parents=True)
        remotes = "".join(f'[[remote]]\nurl = "{node.url}"\n' for node in nodes)
        (home / "winnow/config.toml").write_text(f"{remotes}[zoekt]\ntimeout_ms = 60000\n{settings}\n")
        self.environment = {**os.environ, "XDG_CONFIG_HOME": str(home), "WINNOW_DATA_DIR": str(home / "data")}
        self.home = home

    def text(self, *words: str) -> str:
        return subprocess.check_output([str(PROGRAM), *words], env=self.environment).decode()

    def json(self, *words: str) -> dict[str, Any]:
        reply: dict[str, Any] = json.loads(self.text("--json", *words))
        if "missing" in reply:
            print(f"  incomplete: {words}: {reply['missing']}")
        return reply


def name_in(address: str) -> str:
    return address.removeprefix("zoekt:").rpartition("@")[0]


def ripgrep_lines(repositories: list[Repository], words: list[str]) -> set[tuple[str, str, int]]:
    lines = set()
    for repository in repositories:
        command = ["rg", "--no-config", "--no-ignore", "--hidden", "--glob=!.git", "--crlf", "--json", *words, "."]
        output = subprocess.run(command, cwd=repository.tree, capture_output=True, check=False).stdout
        for event in map(json.loads, output.splitlines()):
            if event["type"] == "match":
                path = event["data"]["path"]["text"].removeprefix("./")
                lines.add((repository.name, path, event["data"]["line_number"]))
    return lines


def measure_grep(client: Client, repositories: list[Repository]) -> None:
    print("grep: matching lines, beside ripgrep in the clones")
    for words in GREPS:
        expected = Counter(line[:2] for line in ripgrep_lines(repositories, words))
        reply = client.json("grep", "--count", "--repo", "zoekt:*", *words)
        found = Counter({(name_in(file["repo"]), file["path"]): file["count"] for file in reply["files"]})
        lost, extra = expected - found, found - expected
        print(f"  {' '.join(words):42}{expected.total():7} lines, {lost.total()} missed, {extra.total()} extra")
        for file in [*lost, *extra][:FILES_NAMED]:
            print(f"      {'/'.join(file)}")


def score(task: Task, hits: list[dict[str, Any]], root: str) -> float:
    """A hit in another repository, or outside the question's folder, is wrong."""
    start = "" if root == "." else f"{root}/"
    targets = [(start + path, first, last) for path, (first, last) in zip(task.files, task.lines, strict=True)]
    is_home = [name_in(hit["repo"]) == task.repo if "repo" in hit else True for hit in hits]
    places = [place_of(hit) if home else ("", 0, 0) for hit, home in zip(hits, is_home, strict=True)]
    return ndcg(places, targets)


def print_ndcg(title: str, tasks: list[Task], ask: Callable[[Task], float]) -> None:
    by_repository = defaultdict(list)
    for task in tasks:
        by_repository[task.repo].append(ask(task))
    print(f"  {title:52}{mean(mean(scores) for scores in by_repository.values()):.3f}", flush=True)


def measure_ranking(work: Path, nodes: list[ZoektNode], repositories: list[Repository], tasks: list[Task]) -> None:
    roots = {repository.name: repository.root for repository in repositories}
    usual = Client(work / "client", nodes)
    never_whole = Client(work / "client-never-whole", nodes, "whole_mib = 0")

    def search(client: Client, task: Task, *words: str) -> list[dict[str, Any]]:
        hits: list[dict[str, Any]] = client.json("search", "--limit", str(HITS), *words, "--", task.query)["results"]
        return hits

    def local(task: Task) -> float:
        return score(task, search(usual, task, "--repo", str(work / task.tree)), ".")

    def named(client: Client, task: Task) -> float:
        root = roots[task.repo]
        folder = [] if root == "." else ["--path", root]
        return score(task, search(client, task, "--repo", f"zoekt:{task.repo}", *folder), root)

    def unnamed(task: Task) -> float:
        return score(task, search(usual, task, "--repo", "zoekt:*"), roots[task.repo])

    print(f"NDCG@10 on {len(tasks)} questions")
    print_ndcg("a checkout", tasks, local)
    print_ndcg("the repository named", tasks, lambda task: named(usual, task))
    print_ndcg("the same, as if it were too large to fetch whole", tasks, lambda task: named(never_whole, task))
    print_ndcg("neither repository nor folder named", tasks, unnamed)


def processor_ms(nodes: list[ZoektNode]) -> tuple[float, float]:
    """What the nodes have used so far, and the commands that have ended."""
    fields = [Path(f"/proc/{node.process.pid}/stat").read_text().split() for node in nodes]
    ticks = sum(int(each[13]) + int(each[14]) for each in fields)
    return 1000 * ticks / os.sysconf("SC_CLK_TCK"), 1000 * (os.times().children_user + os.times().children_system)


def measure_packs(client: Client, nodes: list[ZoektNode], tasks: list[Task]) -> None:
    print(f"a pack over all the repositories, as a new process, on {len(tasks)} questions")
    for title in ("first asked, from an empty cache", "asked again"):
        times = []
        before = processor_ms(nodes)
        for task in tasks:
            started = time.perf_counter()
            pack = client.text("context", "--repo", "zoekt:*", "--", task.query)
            times.append(1000 * (time.perf_counter() - started))
            if "\nIncomplete: " in pack:
                print(f"  incomplete: {task.query}")
        print(f"  {title:36}median {median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms", flush=True)
        zoekt, own = ((now - then) / len(tasks) for now, then in zip(processor_ms(nodes), before, strict=True))
        print(f"      mean processor time: {zoekt:.0f} ms in the nodes, {own:.0f} ms in winnow")
        print(f"      the machine's load: {os.getloadavg()[0]:.1f}")
    print(f"  the cache then holds {folder_mib(client.home):.0f} MiB")


def folder_mib(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MIB


def describe_node(node: ZoektNode, shards: Path) -> None:
    stats = node.listing()["Stats"]
    status = dict(line.split(":", 1) for line in Path(f"/proc/{node.process.pid}/status").read_text().splitlines())
    heap, mapped = (int(status[key].split()[0]) // 1024 for key in ("RssAnon", "RssFile"))
    print(
        f"a node: {stats['Repos']} repositories, {stats['Documents']} files, {stats['ContentBytes'] / MIB:.0f} MiB of "
        f"text, {folder_mib(shards):.0f} MiB of shards; {heap} MiB of heap and {mapped} MiB of mapped files in memory"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, metavar="SETS")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--only", choices=["grep", "ranking", "packs"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth question")
    args = parser.parse_args()
    work = args.work.resolve()
    repositories = prepare(args.sets, args.clones, work)
    tasks = [task for task in question_tasks(args.sets, args.clones, work) if task.files][:: args.every]
    with ExitStack() as stack:
        nodes = [stack.enter_context(ZoektNode(work / f"node{number}")) for number in range(NODES)]
        if args.only in (None, "grep"):
            measure_grep(Client(work / "client", nodes), repositories)
        if args.only in (None, "ranking"):
            measure_ranking(work, nodes, repositories, tasks)
        if args.only in (None, "packs"):
            measure_packs(Client(work / "client", nodes), nodes, tasks)
        for number, node in enumerate(nodes):
            describe_node(node, work / f"node{number}")


if __name__ == "__main__":
    main()
