"""Times the code job beside its peers: a cold index, a second copy, warm queries, an edit, and a running server.

winnow, bare parsing and ripgrep take turns. A peer indexes once, right after them, and is stopped when it has
taken PATIENCE times as long as winnow, or two minutes if that is more. Writes growth.svg into the work folder.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

import code_peers
from code_corpora import CORPORA, Corpus
from code_growth import Point, draw
from common import ROOT, WINNOW
from measure import (
    Command,
    CommandError,
    Result,
    format_seconds,
    measure,
    memory_figure,
    print_results,
    print_table,
    run_once,
)

WARM_RUNS = 15
PEER_QUERY_RUNS = 3
SERVER_ROUNDS = 2
IDLE_SECONDS = 0.5
PEER_SECONDS_LEAST = 120
SETTLE_SECONDS = 0.03  # a time stamp newer than this is checked by content


def wait_until_idle(pid: int) -> None:
    """A new server reads ahead for a moment, while an agent is still reading its task."""
    before = None
    while before != (now := Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]):
        before = now
        time.sleep(IDLE_SECONDS)


def forget(data_dir: Path) -> None:
    shutil.rmtree(data_dir, ignore_errors=True)
    os.sync()


class Trial:
    """One corpus, and what has been measured on it."""

    def __init__(self, work: Path, corpus: Corpus) -> None:
        self.work, self.corpus = work, corpus
        self.root = corpus.fetch(work) / corpus.folder
        self.data = work / "winnow-data"
        self.cases: dict[str, list[Result]] = {}
        self.missing: dict[str, str] = {}

    def winnow(self, *arguments: str, root: Path | None = None) -> list[str | Path]:
        return [WINNOW, "--data-dir", self.data, "--repo", root or self.root, *arguments]

    def forget(self) -> None:
        forget(self.data)

    def source_bytes(self) -> int:
        """Of the files that are indexed."""
        status = json.loads(subprocess.check_output(self.winnow("status", "--json", "--limit", "1000000")))["repos"][0]
        skipped = {self.root / path for group in status["skipped"].values() for path in group["paths"]}
        return sum(path.stat().st_size for path in self.root.rglob("*") if path.is_file() and path not in skipped)

    def run_peer(self, peer: code_peers.Peer, seconds: float) -> None:
        limited = ["timeout", "--kill-after=5", f"{seconds:.0f}", *peer.index]
        try:
            self.cases["Cold index"].append(
                run_once(Command(peer.name, limited, self.root, peer.env, peer.forget), True)
            )
            if peer.query:
                query = Command(peer.name, [*peer.query, self.corpus.questions[0]], self.root, peer.env)
                self.cases["A question"] += measure([query], PEER_QUERY_RUNS)
        except CommandError as error:
            stopped = "status 124" in str(error) or "status 137" in str(error)
            self.missing[peer.name] = f"stopped after {seconds:.0f} s, its index unfinished" if stopped else str(error)
        finally:
            peer.forget()

    def time_peers(self, patience: float) -> None:
        peers, missing = code_peers.peers_for(self.work, self.root)
        self.missing |= missing
        for peer in peers:
            if self.corpus.language in peer.languages:
                self.run_peer(peer, max(patience * self.cases["Cold index"][0].wall, PEER_SECONDS_LEAST))
            else:
                self.missing[peer.name] = "it does not read this language"

    def time_cold(self, baseline: Path | None) -> Point:
        # Reads every file into the page cache.
        subprocess.run(["rg", "--quiet", "--no-ignore", "a text that no file has: \\d{99}", self.root], check=False)
        ours = Command("winnow", self.winnow("index"), prepare=self.forget)
        parsing = Command("tree-sitter alone", [ROOT / "build/parse_only", self.root])
        commands = [ours, parsing]
        theirs = self.work / "baseline-data"
        if baseline:
            indexing: list[str | Path] = [baseline, "--data-dir", theirs, "--repo", self.root, "index"]
            commands.append(Command("the baseline", indexing, prepare=lambda: forget(theirs)))
        self.cases["Cold index"] = measure(commands, self.corpus.cold_runs)
        forget(theirs)
        cold = self.cases["Cold index"][0]
        index = sum(path.stat().st_size for path in self.data.rglob("*.sqlite*"))
        return Point(self.corpus.name, self.source_bytes() / 1e6, cold.wall, cold.memory / 1e6, index / 1e6)

    def time_second_copy(self) -> None:
        copy = self.work / "second-copy"
        subprocess.run(["cp", "-R", self.root, copy], check=True)
        first = set(self.data.rglob("*.sqlite*"))

        def forget_second() -> None:
            for path in set(self.data.rglob("*.sqlite*")) - first:
                path.unlink()
            os.sync()

        try:
            second = Command("a second copy", self.winnow("index", root=copy), prepare=forget_second)
            cold = replace(self.cases["Cold index"][0], name="the first")
            self.cases["Another worktree"] = [*measure([second], self.corpus.cold_runs), cold]
        finally:
            forget_second()
            shutil.rmtree(copy)

    @contextmanager
    def editing(self) -> Iterator[Callable[[], None]]:
        path = self.root / self.corpus.edited
        original = path.read_bytes()

        def edit() -> None:
            path.write_bytes(original + f"\nedited_{time.time_ns()};\n".encode())
            time.sleep(SETTLE_SECONDS)

        try:
            yield edit
        finally:
            path.write_bytes(original)
            time.sleep(SETTLE_SECONDS)

    def time_queries(self) -> None:
        corpus = self.corpus
        with self.editing() as edit:
            word, ripgrep, question, page, edited = measure(
                [
                    Command("winnow", self.winnow("context", corpus.word), prepare=lambda: time.sleep(SETTLE_SECONDS)),
                    Command("ripgrep", ["rg", corpus.word], self.root),
                    Command("winnow", self.winnow("context", corpus.questions[0])),
                    Command("winnow", self.winnow("context", "--", corpus.pages(self.work)[0])),
                    Command("winnow, after an edit", self.winnow("context", corpus.word), prepare=edit),
                ],
                WARM_RUNS,
            )
        self.cases |= {"One word": [word, edited, ripgrep], "A question": [question], "A pasted page": [page]}

    def time_borrowing(self) -> None:
        """Whole processes, while a server runs. One that it does not answer fails."""
        word, borrow = self.corpus.word, {"WINNOW_MUST_BORROW": "1"}
        questions = itertools.cycle(self.corpus.questions)
        asking = self.winnow("context", "")

        def next_question() -> None:
            asking[-1] = next(questions)

        self.cases["A command, with a server running"] = measure(
            [
                Command("ripgrep", ["rg", word], self.root),
                Command("read, a name", self.winnow("read", word), env=borrow),
                Command("read, a range", self.winnow("read", f"{self.corpus.edited}:100-140"), env=borrow),
                Command("context, a word", self.winnow("context", word), env=borrow),
                Command("context, a question", asking, env=borrow, prepare=next_question),
            ],
            WARM_RUNS,
        )

    def time_server(self) -> list[str]:
        """Medians over MCP, from writing a request to reading its reply."""
        with subprocess.Popen(self.winnow("mcp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

            def ask(query: str) -> float:
                assert server.stdin and server.stdout
                call = {"name": "context", "arguments": {"query": query}}
                line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}) + "\n"
                started = time.perf_counter()
                server.stdin.write(line.encode())
                server.stdin.flush()
                reply = server.stdout.readline()
                seconds = time.perf_counter() - started
                if json.loads(reply)["result"]["isError"]:
                    raise SystemExit(reply.decode())
                return seconds

            ask(self.corpus.word)
            wait_until_idle(server.pid)
            medians = []
            for queries in (self.corpus.questions, self.corpus.pages(self.work)):
                first, at_once = zip(*((ask(query), ask(query)) for query in queries), strict=True)
                later = [ask(query) for _ in range(SERVER_ROUNDS) for query in queries]
                medians += [median(first), median(at_once), median(later)]
            with self.editing() as edit:
                extra = []
                for _ in range(WARM_RUNS):
                    edit()
                    extra.append(ask(self.corpus.word) - ask(self.corpus.word))
            memory = memory_figure(server.pid, "VmHWM")
            self.time_borrowing()
        return [self.corpus.name, *map(format_seconds, [*medians, median(extra)]), f"{memory / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path, help="a folder for the corpora, the peers and their indexes")
    parser.add_argument("--corpus", action="append", choices=[corpus.name for corpus in CORPORA], help="default: all")
    parser.add_argument("--patience", type=float, default=3.5, help="0 runs no peer (default: 3.5)")
    parser.add_argument("--baseline", type=Path, help="another build of winnow, whose cold index is timed too")
    args = parser.parse_args()
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    if args.patience:
        code_peers.install(work)
    points, served = [], []
    for corpus in CORPORA:
        if args.corpus and corpus.name not in args.corpus:
            continue
        trial = Trial(work, corpus)
        points.append(trial.time_cold(args.baseline and args.baseline.resolve()))
        trial.time_second_copy()
        trial.time_queries()
        served.append(trial.time_server())
        if args.patience:
            trial.time_peers(args.patience)
        print(f"## {corpus.name}: {trial.root.relative_to(work)}\n")
        print_results(trial.cases, trial.missing)
    again = ["Again at once", "Again after the others"]
    print_table(["Server", "A new question", *again, "A new page", *again, "An edit adds", "Peak memory"], served)
    print_table(
        ["Growth", "Indexed source", "Time for 1 MB", "Memory for 1 MB", "Index", "Index over source"],
        (
            [
                point.name,
                f"{point.source:,.0f} MB",
                format_seconds(point.seconds / point.source),
                f"{point.memory / point.source:.2f} MB",
                f"{point.index:,.0f} MB",
                f"{point.index / point.source:.0%}",
            ]
            for point in points
        ),
    )
    (work / "growth.svg").write_text(draw(points))


if __name__ == "__main__":
    main()
