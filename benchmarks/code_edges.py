"""Scores winnow's edges against what a compiler says that each name in a repository means.

    python      jedi: `pip install jedi`, and the repository's own dependencies, for the Python that runs this
    typescript  the compiler API: `npm ci` here, or NODE_PATH to a folder that has it; REPO needs a tsconfig.json
    go          go/types: Go 1.24 or later; REPO needs a go.mod
    java        javac: JDK 17 or later
    rust        rust-analyzer, with the standard library's source; REPO needs a Cargo.toml
    c           clang, for C and C++: `pip install libclang`; REPO needs a compile_commands.json

A reference is a call of, or any other use of, a function, method, type, macro, constant or top-level variable of REPO;
or a method that implements or overrides another, once for each. A parameter, local variable or field has no definition
to be an edge to, and imports are left out. Winnow's edges are the incoming lists of `neighbors`.

A certain edge is right when the checker has that target on that line. It is wrong when the checker leads that name on
that line to anything else, or knows of no such implementation. Otherwise it is unjudged, as in code that the compiler
skips. Certain edges of one name on one line are judged as one.

A program in checkers/ prints {"checker", "files", "references"}. A reference has "path", "line", "name", "kind",
"targets" and "value". `kind` is "call", "use" or "implements". `targets` has each declaration as {"path", "line",
"name"}, and is empty for a library's name and for a `value`: a variable or field. Names that it cannot resolve are left
out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import WINNOW

FOLDER = Path(__file__).resolve().parent / "checkers"
CHECKERS = {
    "python": [sys.executable, str(FOLDER / "python_references.py")],
    "typescript": ["node", str(FOLDER / "typescript_references.mjs")],
    "go": ["go", "run", str(FOLDER / "go_references.go")],
    "java": ["java", str(FOLDER / "JavaReferences.java")],
    "rust": [sys.executable, str(FOLDER / "rust_references.py")],
    "c": [sys.executable, str(FOLDER / "clang_references.py")],
}
CONSTRUCTORS = ("__init__", "__new__", "constructor")
REFERENCES = ("CALLS", "USES", "EXTENDS", "HANDLES")
IMPLEMENTATIONS = ("IMPLEMENTS", "OVERRIDES")
EVERY_EDGE = 100000

Json = dict[str, Any]
Place = tuple[str, int, bool]  # a path, a line, and whether it is about implementations


@dataclass(frozen=True)
class Edge:
    written: str
    certain: bool
    path: str
    name: str
    lines: range

    def answers(self, reference: Json) -> bool:
        return any(
            (target["path"], target["name"]) == (self.path, self.name) and target["line"] in self.lines
            for target in reference["targets"]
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


def walk_nodes(repo: Path, files: list[str]) -> Iterator[tuple[Json, Json]]:
    """Each node's parent and neighbours, from each file down through what it defines."""
    with tempfile.TemporaryDirectory() as data:
        command = [str(WINNOW), "serve", "--port", "0", "--data-dir", data]
        subprocess.run([WINNOW, "index", "--repo", repo, "--data-dir", data], check=True, stdout=subprocess.DEVNULL)
        with subprocess.Popen(command, cwd=repo, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            address = next(word for word in server.stdout.readline().split() if word.startswith("http://"))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            pending: list[tuple[Json, str]] = [({}, file) for file in files]
            try:
                for parent, node in pending:
                    body = json.dumps({"node_id": node, "repo": str(repo), "limit": EVERY_EDGE}).encode()
                    reply = json.load(opener.open(address.rstrip("/") + "/neighbors", body))
                    children = [each for each in reply["outgoing"] if each["edge"]["kind"] in ("DEFINES", "CONTAINS")]
                    pending += [(reply["node"], child["node"]["id"]) for child in children]
                    yield parent, reply
            finally:
                server.terminate()


def winnow_edges(repo: Path, files: list[str]) -> dict[Place, set[Edge]]:
    edges: dict[Place, set[Edge]] = defaultdict(set)
    for parent, reply in walk_nodes(repo, files):
        node = reply["node"]
        if not parent:
            continue
        # A call of a class is listed under its constructor too. The class's edge is the one scored.
        is_named_after_class = node["kind"] == "Method" and node["qname"].endswith(f".{node['name']}.{node['name']}")
        is_constructor = node["name"] in CONSTRUCTORS or is_named_after_class
        lines = range(node["start_line"], node["end_line"] + 1)
        for edge in (entry["edge"] for entry in reply["incoming"]):
            implements = edge["kind"] in IMPLEMENTATIONS and node["kind"] != "Class"
            is_direct = node["name"] in CONSTRUCTORS and edge["detail"] == node["name"]
            if (implements or edge["kind"] in REFERENCES) and (not is_constructor or is_direct):
                found = Edge(edge["detail"], edge["certain"], node["path"], node["name"], lines)
                edges[edge["path"], edge["line"], implements].add(found)
    return edges


def judge_certain(place: Place, edges: set[Edge], references: list[Json]) -> Iterator[tuple[str, str]]:
    """A declaration and its definition are one edge."""
    for written in sorted({edge.written for edge in edges if edge.certain}):
        same = [edge for edge in edges if edge.certain and edge.written == written]
        # A method may implement several, and each is judged.
        for forms in (
            [[edge for edge in same if edge.path == path] for path in {e.path for e in same}] if place[2] else [same]
        ):
            about = f"{written} -> {forms[0].path}:{forms[0].lines[0]}"
            if any(edge.answers(reference) for edge in forms for reference in references):
                yield "right", about
            elif place[2] or any(reference["name"] == written for reference in references):
                yield "wrong", about
            else:
                yield "unjudged", about


def share(part: int, whole: int) -> str:
    return f"{part / whole:6.1%}  ({part} of {whole})" if whole else "none"


def report(answer: Json, edges: dict[Place, set[Edge]], show_misses: bool) -> None:
    references: dict[Place, list[Json]] = defaultdict(list)
    for reference in answer["references"]:
        here = references[reference["path"], reference["line"], reference["kind"] == "implements"]
        if reference not in here:
            here.append(reference)
    files = set(answer["files"])
    verdicts: Counter[str] = Counter()
    covered: dict[str, Counter[str]] = defaultdict(Counter)
    misses = []
    for place in sorted(place for place in references.keys() | edges.keys() if place[0] in files):
        found, at = edges.get(place, set()), f"{place[0]}:{place[1]}{' implements' * place[2]}"
        guesses = [edge for edge in found if not edge.certain]
        verdicts["guesses"] += len(guesses)
        verdicts["right guesses"] += sum(any(map(edge.answers, references[place])) for edge in guesses)
        for verdict, about in judge_certain(place, found, references[place]):
            verdicts[verdict] += 1
            misses += [f"{verdict:10} {at}  {about}"] * (verdict != "right")
        for reference in (reference for reference in references[place] if reference["targets"]):
            answers = [edge.certain for edge in found if edge.answers(reference)]
            for kind in (reference["kind"], "all"):
                covered[kind].update(total=1, certain=any(answers), any=bool(answers))
            if not any(answers):
                target = reference["targets"][0]
                verdict = "name-only" if answers else "missed"
                misses.append(f"{verdict:10} {at}  {reference['name']} -> {target['path']}:{target['line']}")
    if show_misses:
        print("\n".join(sorted(misses)))
    print(f"{answer['checker']}: {len(files)} files")
    print(f"name-only edges that are right {share(verdicts['right guesses'], verdicts['guesses'])}")
    right = share(verdicts["right"], verdicts["right"] + verdicts["wrong"])
    print(f"certain edges that are right {right}, and {verdicts['unjudged']} unjudged")
    for kind in ("call", "use", "implements", "all"):
        counts = covered[kind]
        certain = share(counts["certain"], counts["total"])
        print(f"{kind:10} certain {certain:26} any {share(counts['any'], counts['total'])}")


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
