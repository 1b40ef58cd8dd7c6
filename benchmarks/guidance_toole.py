"""Benches a set of tools and asks, written out as a ghost package, with fake-lexical.

    python3 benchmarks/guidance_toole.py SET [--peer CLI_MJS --ghost BIN]

SET is a folder with tools.json (an MCP tools/list reply) and asks.md. With --peer, context-control's cli.mjs is sent
the same request as winnow's server, and the two are compared trial for trial.
"""

import argparse
import http.client
import json
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from common import WINNOW
from measure import Command, format_bytes, measure

TRIALS = 8
REPEATS = 11
SCORES = ("consistency", "precision", "recall")


def write_package(tools: Path, folder: Path) -> None:
    """Each line is given under both keys, so that old and new versions of ghost read it."""
    (folder / "manifest.yml").write_text("schema: ghost.package/v1\nid: tools\n")
    for tool in json.loads(tools.read_text())["tools"]:
        line = json.dumps(tool["description"])
        (folder / f"{tool['name']}.md").write_text(f"---\nfor: {line}\ndescription: {line}\n---\nA tool.\n")


def ask_server(command: list[str], body: str) -> tuple[float, Any]:
    """Starts a server, and times its reply to one POST /api/bench."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline(), "the server did not start"
            connection = http.client.HTTPConnection("127.0.0.1", port)
            start = time.perf_counter()
            connection.request("POST", "/api/bench", body)
            reply = connection.getresponse().read()
            return time.perf_counter() - start, json.loads(reply)
        finally:
            server.terminate()


def compare(package: Path, run: Any, peer: str, ghost: str) -> bool:
    asks = [{"ask": result["ask"], "expected": result["expected"]} for result in run["results"]]
    body = json.dumps({"model": "fake-lexical", "trials": TRIALS, "asks": asks})
    flags = ["--package", str(package), "--ghost"]
    peer_seconds, theirs = ask_server(["node", peer, *flags, ghost], body)
    print(f"POST /api/bench, context-control: {peer_seconds:.2f} s")
    agreed = True
    for name, program in {"ghost": ghost, "the built-in reader": "none"}.items():
        seconds, ours = ask_server([str(WINNOW), "serve", *flags, program], body)
        pairs = list(zip(ours["results"], theirs["results"], strict=True))
        equal = sum(a == b for x, y in pairs for a, b in zip(x["trials"], y["trials"], strict=True))
        gap = max(abs(x["scores"][score] - y["scores"][score]) for x, y in pairs for score in SCORES)
        print(f"POST /api/bench, winnow with {name}: {seconds:.2f} s", end="; ")
        print(f"{equal} of {len(asks) * TRIALS} trials equal; scores differ by at most {gap:.1g}")
        agreed &= equal == len(asks) * TRIALS and ours["coverage"] == theirs["coverage"]
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--peer", help="context-control's cli.mjs")
    parser.add_argument("--ghost", default="ghost", help="the ghost program that the peer uses")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch)
        write_package(args.set / "tools.json", package)
        command = [str(WINNOW), "bench", "--package", scratch, "--asks", str(args.set / "asks.md"), "--json"]
        command += ["--ghost", "none", "--model", "fake-lexical", "--trials", str(TRIALS), "--data-dir", scratch]
        (result,) = measure([Command("winnow bench", command)], 1 + REPEATS)
        run = json.loads(result.output)
        picks = statistics.mean(len(trial) for ask in run["results"] for trial in ask["trials"])
        print(f"{run['summary']['asks']} asks x {run['coverage']['nodes']} nodes x {TRIALS} trials")
        print(f"{picks:.1f} picks per trial,", ", ".join(f"{score} {run['summary'][score]:.3f}" for score in SCORES))
        print(f"winnow bench --json, median of {REPEATS}: ", end="")
        print(f"{result.wall:.3f} s, {result.cpu:.3f} s of CPU, {format_bytes(result.memory)}")
        return 0 if not args.peer or compare(package, run, args.peer, args.ghost) else 1


if __name__ == "__main__":
    sys.exit(main())
