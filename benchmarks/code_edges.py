"""Scores winnow's call edges against what a type checker says that each call in a repository calls.

    python      jedi: `pip install jedi`, and the repository's own dependencies, for the Python that runs this
    typescript  the compiler API: `npm ci` here, or NODE_PATH to a folder that has it; REPO needs a tsconfig.json
    go          go/types: Go 1.23 or later; REPO needs a go.mod

An in-repository call is one that the checker leads to a function, method, class or top-level variable of REPO. A call
of a parameter, local variable or field has no definition to be an edge to, and is counted apart. Winnow's edges are the
incoming lists of `neighbors`. A certain edge is right when the checker has that target on that line, wrong when it
leads that name on that line to another definition or to a library, and otherwise unjudged.

A program in checkers/ prints {"checker", "files", "calls": [{"path", "line", "name", "targets", "value"}]}, with
each target as {"path", "line", "name"}. It leaves out the calls that it cannot resolve. Go's `T{}`, marked
"literal", is no call to cover, but winnow's edge for it is judged.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import WINNOW

FOLDER = Path(__file__).resolve().parent / "checkers"
CHECKERS = {
    "python": [sys.executable, str(FOLDER / "python_calls.py")],
    "typescript": ["node", str(FOLDER / "typescript_calls.mjs")],
    "go": ["go", "run", str(FOLDER / "go_calls.go")],
}
CONSTRUCTORS = ("__init__", "__new__", "constructor")
EVERY_EDGE = "100000"

Json = dict[str, Any]
Place = tuple[str, int]


@dataclass(frozen=True)
class Edge:
    written: str
    certain: bool
    path: str
    name: str
    lines: range

    def answers(self, call: Json) -> bool:
        return any(
            (target["path"], target["name"]) == (self.path, self.name) and target["line"] in self.lines
            for target in call["targets"]
        )


def checker_answer(language: str, repo: Path, cache: Path | None) -> Json:
    if cache and cache.exists():
        text = cache.read_text()
    else:
        text = subprocess.run(CHECKERS[language], cwd=repo, check=True, stdout=subprocess.PIPE, text=True).stdout
        if cache:
            cache.write_text(text)
    answer: Json = json.loads(text)
    return answer


def winnow_edges(repo: Path, files: list[str]) -> dict[Place, set[Edge]]:
    """Walks from each file down through what it defines, and keeps the calls into each."""
    edges: dict[Place, set[Edge]] = defaultdict(set)
    with tempfile.TemporaryDirectory() as data, ThreadPoolExecutor(2) as pool:
        flags = ["--repo", str(repo), "--data-dir", data, "--json"]
        subprocess.run([WINNOW, "index", *flags], check=True, stdout=subprocess.DEVNULL)

        def neighbors(node: str) -> Json:
            command = [str(WINNOW), "neighbors", node, "--limit", EVERY_EDGE, *flags]
            reply: Json = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
            if not reply["ok"]:
                print(f"no edges for {node}: {reply['error']}", file=sys.stderr)
            return reply

        level = files
        while level:
            replies = [reply for reply in pool.map(neighbors, level) if reply["ok"]]
            level = []
            for reply in replies:
                node = reply["node"]
                level += [o["node"]["id"] for o in reply["outgoing"] if o["edge"]["kind"] in ("DEFINES", "CONTAINS")]
                lines = range(node["start_line"], node["end_line"] + 1)
                for edge in (entry["edge"] for entry in reply["incoming"]):
                    # A call of a class is listed under its constructor too. The class's edge is the one scored.
                    if edge["kind"] == "CALLS" and (node["name"] not in CONSTRUCTORS or edge["detail"] == node["name"]):
                        found = Edge(edge["detail"], edge["certain"], node["path"], node["name"], lines)
                        edges[edge["path"], edge["line"]].add(found)
    return edges


def share(part: int, whole: int) -> str:
    return f"{part / whole:6.1%}  ({part} of {whole})" if whole else "none"


def report(answer: Json, edges: dict[Place, set[Edge]], show_misses: bool) -> None:
    calls: dict[Place, list[Json]] = defaultdict(list)
    for call in answer["calls"]:
        calls[call["path"], call["line"]].append(call)
    files = set(answer["files"])
    right = wrong = unjudged = guesses = total = certain = named = 0
    misses = []
    for place in sorted(place for place in calls.keys() | edges.keys() if place[0] in files):
        here, at = edges.get(place, set()), f"{place[0]}:{place[1]}"
        guesses += sum(not edge.certain for edge in here)
        # Overloads, and a declaration with its definition, are one edge.
        for written, path in sorted({(edge.written, edge.path) for edge in here if edge.certain}):
            same = [edge for edge in here if edge.certain and (edge.written, edge.path) == (written, path)]
            if any(edge.answers(call) for edge in same for call in calls[place]):
                right += 1
            elif any(call["name"] == written and not call["value"] for call in calls[place]):
                wrong += 1
                misses.append(f"wrong      {at}  {written} -> {path}:{same[0].lines[0]}")
            else:
                unjudged += 1
                misses.append(f"unjudged   {at}  {written} -> {path}:{same[0].lines[0]}")
        for call in (call for call in calls[place] if call["targets"] and not call.get("literal")):
            found = [edge.certain for edge in here if edge.answers(call)]
            total, certain, named = total + 1, certain + any(found), named + bool(found)
            if not any(found):
                target = call["targets"][0]
                kind = "name-only" if found else "missed"
                misses.append(f"{kind:10} {at}  {call['name']} -> {target['path']}:{target['line']}")
    if show_misses:
        print("\n".join(sorted(misses)))
    values = sum(call["value"] for call in answer["calls"])
    print(f"{answer['checker']}: {total} in-repository calls in {len(files)} files, and {values} calls of values")
    print(f"certain edges that are right  {share(right, right + wrong)}, and {unjudged} unjudged")
    print(f"calls with a certain edge     {share(certain, total)}")
    print(f"calls with any edge           {share(named, total)}, with {guesses} name-only edges in all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=CHECKERS)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what is wrong, unjudged, name-only or missed")
    parser.add_argument("--cache", type=Path, help="a file that keeps the checker's answer between runs")
    arguments = parser.parse_args()
    repo = arguments.repo.resolve()
    answer = checker_answer(arguments.language, repo, arguments.cache)
    report(answer, winnow_edges(repo, answer["files"]), arguments.misses)


if __name__ == "__main__":
    main()
