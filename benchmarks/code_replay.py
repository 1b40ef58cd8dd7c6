"""Replays the searches that real agents made through `winnow grep`, beside ripgrep.

RUNS is a JSONL file of runs, each with repo, base_commit, source, steps and edited. Only the steps that are searches
and are marked "same" are replayed. CLONES holds a git clone of each repository under its name; runs whose clone or
commit is missing are passed over.

For each agent it prints the tokens that it was shown, and what the same searches cost now. "points" is the share of the
searches that hit a Python function which the agent later edited, whose reply gives a line of that function. "cut" is
the same for `rg --heading` cut to winnow's budget. Every line and total that winnow prints is checked against ripgrep.
"""

import argparse
import ast
import json
import os
import re
import subprocess
import tempfile
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from checkouts import check_out, commit_time
from common import WINNOW, default_budget
from tokens_common import count_tokens

Step = dict[str, Any]
Lines = dict[tuple[str, int], str]
Function = tuple[str, int, int]

SHOWN_LINE = re.compile(r"(\d+)(?:-\d+)?:(.*?)(?:  \(in [^()]*\))?")
FOLDED_LINE = re.compile(r"(?:also )?at (.*)")
TOTAL_LINE = re.compile(r"(\d+) match(?:es)?\b.*")


def arguments_of(step: Step) -> list[str]:
    """The flags that both programs take."""
    words = ["-e", step["pattern"]]
    for key, flag in (("ignore_case", "-i"), ("multiline", "-U")):
        words += [flag] if step.get(key) else []
    words += [] if step["regex"] else ["-F"]
    for glob in step["include"]:
        words += ["-g", glob]
    return [*words, "--", *step["paths"]]


def display_flags(step: Step) -> list[str]:
    if step["names_only"]:
        return ["-l"]
    if "after" in step or "before" in step:
        return ["-A", str(step.get("after", 0)), "-B", str(step.get("before", 0))]
    return ["-C", str(step["context"])]


def run(tree: Path, *command: str | Path) -> str:
    environment = os.environ | {"WINNOW_DATA_DIR": f"{tree}.data"}
    done = subprocess.run(command, cwd=tree, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    return done.stdout.decode(errors="replace")


def ripgrep_lines(tree: Path, step: Step) -> Lines:
    lines = {}
    for row in run(tree, "rg", "--no-require-git", "-Hn0", "--no-heading", *arguments_of(step)).split("\n"):
        if found := re.fullmatch(r"(.*?)\0(\d+):(.*)", row, re.DOTALL):
            lines[os.path.normpath(found[1]), int(found[2])] = found[3].removesuffix("\r")
    return lines


def winnow_lines(tree: Path, step: Step) -> Lines:
    reply = json.loads(run(tree, WINNOW, "grep", "--json", *arguments_of(step)) or "{}")
    return {(match["path"], match["line"]): match["text"] for match in reply.get("matches", [])}


def differences(tree: Path, theirs: Lines, ours: Lines) -> set[str]:
    """Each kind of difference between the two. All but "unexplained" are meant, and are in docs/reference/grep.md."""
    kinds = set()
    for place in theirs.keys() | ours.keys():
        if theirs.get(place) == ours.get(place):
            continue
        if place not in theirs and "/." in f"/{place[0]}":
            kinds.add("hidden files")
        elif place not in theirs and b"\0" in (tree / place[0]).read_bytes():
            kinds.add("a late NUL")
        elif "\ufffd" in theirs.get(place, "") and place in ours:
            kinds.add("text that is not UTF-8")
        else:
            kinds.add("unexplained")
    return kinds


def edited_functions(tree: Path, edits: list[dict[str, Any]]) -> set[Function]:
    """The innermost function round each end of each edit."""
    functions = set()
    for edit in edits:
        try:
            module = ast.parse((tree / edit["path"]).read_bytes())
        except (OSError, SyntaxError, ValueError):
            continue
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
        spans = [(node.lineno, node.end_lineno or 0) for node in ast.walk(module) if isinstance(node, kinds)]
        for line in (edit["start"], edit["end"]):
            if holders := [span for span in spans if span[0] <= line <= span[1]]:
                functions.add((edit["path"], *max(holders)))
    return functions


def read_reply(text: str, lines: Lines, only_path: str) -> tuple[set[tuple[str, int]], int]:
    """The places that a text reply gives, and how many of its statements are false."""
    paths = {path for path, _ in lines}
    path, places, false = only_path, set(), 0
    for row in text.split("\n"):
        if (heading := re.sub(r" \(\d+\)$", "", row)) in paths:
            path = heading
        elif shown := SHOWN_LINE.fullmatch(row):
            places.add((path, int(shown[1])))
            start = re.split(r"\\x|\\u|  \(in ", shown[2].strip("…").strip())[0]
            false += start not in lines.get((path, int(shown[1])), "\0")
        elif folded := FOLDED_LINE.fullmatch(row):
            named = {(path, int(number)) for number in re.findall(r"(?:^|[ :])(\d+)(?: \+\d+)?(?=, |$)", folded[1])}
            places |= named
            false += len(named - lines.keys())
        elif total := TOTAL_LINE.fullmatch(row):
            false += int(total[1]) != len(lines)
    return places, false


def cut_to_budget(lines: Lines, budget: int) -> set[tuple[str, int]]:
    """The places in the start of `rg --heading --sort path`."""
    places: set[tuple[str, int]] = set()
    last_path = ""
    for path, number in sorted(lines):
        budget -= count_tokens(f"{number}:{lines[path, number]}\n" + (f"\n{path}\n" if path != last_path else ""))
        last_path = path
        if budget < 0:
            break
        places.add((path, number))
    return places


def points_to(places: set[tuple[str, int]], functions: set[Function]) -> bool:
    return any(path == file and first <= line <= last for path, line in places for file, first, last in functions)


def replay(tree: Path, step: Step, functions: set[Function], budget: int) -> Counter[str]:
    theirs, ours = ripgrep_lines(tree, step), winnow_lines(tree, step)
    text = run(tree, WINNOW, "grep", *display_flags(step), *arguments_of(step))
    whole = run(tree, "rg", "--no-require-git", "-n", "--heading", *display_flags(step), *arguments_of(step))
    counts = Counter(searches=1, shown=step["tokens"], winnow=count_tokens(text), heading=count_tokens(whole))
    kinds = differences(tree, theirs, ours)
    counts.update(kinds)
    if "unexplained" in kinds:
        print(f"differs from ripgrep in {tree.name}: {arguments_of(step)}: {sorted(theirs.keys() ^ ours.keys())[:3]}")
    if step["names_only"]:
        return counts
    places, counts["false"] = read_reply(text, ours, os.path.normpath(step["paths"][0]))
    if points_to(set(theirs), functions):
        counts.update(hits=1, points=points_to(places, functions))
        counts.update(cut=points_to(cut_to_budget(theirs, budget), functions))
    return counts


def print_table(by_source: dict[str, Counter[str]]) -> None:
    print(f"{'':28}{'searches':>9}{'shown':>10}{'--heading':>10}{'winnow':>10}{'share':>7}{'hits':>6}", end="")
    print(f"{'points':>8}{'cut':>7}")
    everything = sum(by_source.values(), Counter[str]())
    for source, row in [*sorted(by_source.items()), ("all", everything)]:
        hits = max(row["hits"], 1)
        print(f"{source:28}{row['searches']:9}{row['shown']:10}{row['heading']:10}{row['winnow']:10}", end="")
        print(f"{row['winnow'] / row['shown']:7.1%}{row['hits']:6}{row['points'] / hits:8.1%}{row['cut'] / hits:7.1%}")
    for kind in ("hidden files", "a late NUL", "text that is not UTF-8", "unexplained"):
        print(f"searches that differ from ripgrep, {kind}: {everything[kind]}")
    print(f"false lines and totals: {everything['false']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=Path, metavar="RUNS")
    parser.add_argument("clones", type=Path, metavar="CLONES")
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # of old escapes in the files that are parsed
    by_commit = defaultdict(list)
    for entry in map(json.loads, args.runs.read_text().splitlines()):
        by_commit[entry["repo"].partition("/")[2], entry["base_commit"]].append(entry)
    dated = [(name, commit_time(args.clones / name, commit), commit) for name, commit in by_commit]
    by_source: dict[str, Counter[str]] = defaultdict(Counter)
    budget = default_budget("grep")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, _, commit in sorted(entry for entry in dated if entry[1] is not None):
            tree = Path(scratch) / name
            check_out(args.clones / name, commit, tree)
            for entry in by_commit[name, commit]:
                functions = edited_functions(tree, entry["edited"])
                steps = [step for step in entry["steps"] if step["kind"] == "search" and step["replay"] == "same"]
                for job in [pool.submit(replay, tree, step, functions, budget) for step in steps]:
                    by_source[entry["source"]].update(job.result())
    print_table(by_source)


if __name__ == "__main__":
    main()
