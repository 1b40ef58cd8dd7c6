"""Has eight clients question four servers while files change, commits are checked out and servers are killed.

Three clients speak MCP on standard input, three over HTTP, and two are commands that borrow. One `mcp` and one `serve`
live for the whole run, and their memory is reported over time; the other two are killed now and then, and started
again. Each client changes files of its own and at once asks what must show the change, and asks about the files that
the last checkout changed. code_soak_truth.py checks every answer.

It runs in a clone of REPOSITORY, which must have Python files and some history. It fails on any wrong answer or error;
and in a run of ten minutes or more, if a lasting server ends with a fifth more memory than it had in the first half.
"""

import argparse
import contextlib
import os
import random
import shutil
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from code_soak_servers import Server, ServerGoneError, ask_as_command
from code_soak_truth import Checkout, OwnFiles, Question, git
from common import WINNOW
from measure import print_table

# The first to start is the first that commands ask, so that they meet its deaths.
SERVERS = ["killed mcp", "lasting mcp", "lasting serve", "killed serve"]
CLIENTS = [*SERVERS, "lasting mcp", "lasting serve", "command", "command of its own"]
# These have a data directory to themselves. A server trusts its watches only while no other process writes its index.
APART = ["lasting mcp", "command of its own"]
COMMITS = 60
PERIODS = 6
TICK_SECONDS = 0.25
GROWTH_MAX = 1.2
GROWTH_MINUTES_LEAST = 10
FAILURES_SHOWN = 10


class Soak:
    def __init__(self, root: Path, data: Path, seed: int) -> None:
        self.root, self.data, self.seed = root, data, seed
        self.commits = git(root, "rev-list", "--first-parent", f"--max-count={COMMITS}", "HEAD").split()
        self.servers = {name: self.start(name) for name in SERVERS}
        self.samples: dict[str, list[tuple[float, int]]] = {name: [] for name in SERVERS}
        self.failures: list[str] = []
        self.may_go = threading.Event()
        self.is_over = threading.Event()
        # The repository's own files are asked about only between checkouts; the clients' files at any time.
        self.turn = threading.Condition()
        self.readers = 0
        self.checkout: Checkout | None = None

    def start(self, name: str) -> Server:
        return Server(name.split()[1], self.root, self.data_of(name))

    def data_of(self, way: str) -> Path:
        return self.data / ("apart" if way in APART else "shared")

    @contextlib.contextmanager
    def between_checkouts(self) -> Iterator[Checkout | None]:
        with self.turn:
            checkout = self.checkout
            self.readers += bool(checkout)
        try:
            yield checkout
        finally:
            with self.turn:
                self.readers -= bool(checkout)
                self.turn.notify_all()

    def check_out(self, commit: str) -> None:
        with self.turn:
            self.checkout = None
            self.turn.wait_for(lambda: not self.readers)
        changed = git(self.root, "diff", "--name-only", "-z", "HEAD", commit, "--", "*.py").split("\0")[:-1]
        git(self.root, "checkout", "--quiet", "--detach", commit)
        self.checkout = Checkout(self.root, changed[:: len(changed) // 20 + 1])

    def put(self, way: str, question: Question, counts: Counter[str]) -> None:
        server = self.servers.get(way)
        try:
            if server:
                reply = server.ask(question.tool, question.subject)
            else:
                reply = ask_as_command(self.root, self.data_of(way), question.tool, question.subject, counts)
        except ServerGoneError as error:
            if server and server.was_killed:
                counts["calls lost to a kill"] += 1
            else:
                self.failures.append(f"{way}: {question.tool} {question.subject}: {error!r}")
            time.sleep(TICK_SECONDS)
            return
        counts["answers checked"] += 1
        if wrong := question.check(reply):
            self.failures.append(f"{way}: {question.tool} {question.subject}: {wrong}\n{reply}")

    def client(self, number: int) -> Counter[str]:
        rng = random.Random(f"{self.seed} {number}")
        files = OwnFiles(self.root, number, rng)
        counts: Counter[str] = Counter()
        while self.may_go.wait() and not self.is_over.is_set():
            changed, kind = files.change()
            counts[kind] += 1
            self.put(CLIENTS[number], files.question(changed), counts)
            with self.between_checkouts() as checkout:
                if question := checkout and checkout.question(rng):
                    self.put(CLIENTS[number], question, counts)
        return counts

    def upset(self, seconds: float) -> Counter[str]:
        """Checkouts and kills, in turn, while the clients are at work."""
        rng = random.Random(self.seed)
        counts: Counter[str] = Counter()
        while not self.is_over.is_set():
            self.may_go.wait()
            if counts["checkouts"] <= counts["kills"]:
                self.check_out(rng.choice(self.commits))
                counts["checkouts"] += 1
            else:
                name = rng.choice([name for name in SERVERS if name.startswith("killed")])
                self.servers[name].kill()
                self.servers[name] = self.start(name)
                counts["kills"] += 1
            self.is_over.wait(rng.uniform(0, 2 * seconds))
        return counts

    def processor_seconds(self) -> float:
        return sum(os.times()[:4]) + sum(server.processor_seconds() for server in self.servers.values())

    def pace(self, minutes: float, cores: float) -> float:
        """Gives the cores used. Clients are let go and held back together, so they still meet one another."""
        started, used_before = time.monotonic(), self.processor_seconds()
        while (elapsed := time.monotonic() - started) < 60 * minutes:
            if self.processor_seconds() - used_before <= cores * elapsed:
                self.may_go.set()
            else:
                self.may_go.clear()
            for name, server in self.servers.items():
                with contextlib.suppress(OSError, IndexError):
                    self.samples[name].append(server.holdings())
            time.sleep(TICK_SECONDS)
        return (self.processor_seconds() - used_before) / elapsed

    def run(self, minutes: float, cores: float, upset_seconds: float) -> Counter[str]:
        with ThreadPoolExecutor(len(CLIENTS) + 1) as pool:
            try:
                work = [pool.submit(self.client, number) for number in range(len(CLIENTS))]
                work.append(pool.submit(self.upset, upset_seconds))
                print(f"{minutes:g} minutes at {self.pace(minutes, cores):.2f} cores")
            finally:
                self.is_over.set()
                self.may_go.set()
            return sum((each.result() for each in work), Counter[str]())

    def report_memory(self, judges_growth: bool) -> None:
        rows = []
        for name, samples in self.samples.items():
            parts = [samples[len(samples) * n // PERIODS : len(samples) * (n + 1) // PERIODS] for n in range(PERIODS)]
            sizes = [median(size for size, _ in part) for part in parts]
            files = [median(count for _, count in part) for part in parts]
            cells = [f"{size:.0f} MB, {count:.0f} files" for size, count in zip(sizes, files, strict=True)]
            rows.append([name, *cells, f"{max(samples)[0]:.0f} MB"])
            if judges_growth and name.startswith("lasting") and sizes[-1] > GROWTH_MAX * max(sizes[: PERIODS // 2]):
                self.failures.append(f"the memory of the {name} grew")
        print_table(["Own memory and open files, medians", *(f"Part {n + 1}" for n in range(PERIODS)), "Peak"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path, metavar="REPOSITORY")
    parser.add_argument("--minutes", type=float, default=60, help="default: 60")
    parser.add_argument("--cores", type=float, default=64, help="use this many on average, such as 0.25 (default: all)")
    parser.add_argument("--upset-seconds", type=float, default=10, help="between a kill and a checkout (default: 10)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, data = Path(scratch) / "project", Path(scratch) / "data"
        git(Path(scratch), "clone", "--quiet", "--shared", str(args.repository.resolve()), str(root))
        subprocess.run([WINNOW, "index", root, "--data-dir", data / "shared"], check=True, stdout=subprocess.DEVNULL)
        shutil.copytree(data / "shared", data / "apart")
        soak = Soak(root, data, args.seed)
        try:
            counts = soak.run(args.minutes, args.cores, args.upset_seconds)
        finally:
            for server in soak.servers.values():
                server.kill()
    print(", ".join(f"{count:,} {name}" for name, count in counts.most_common()), end="\n\n")
    soak.report_memory(args.minutes >= GROWTH_MINUTES_LEAST)
    if not counts["commands that borrowed"]:
        soak.failures.append("no command borrowed")
    print(*soak.failures[:FAILURES_SHOWN], f"{len(soak.failures)} wrong answers or errors", sep="\n\n")
    raise SystemExit(bool(soak.failures))


if __name__ == "__main__":
    main()
