"""The servers of code_soak.py, and the three ways of asking: MCP on standard input, HTTP, and a command."""

import contextlib
import http.client
import itertools
import json
import os
import subprocess
import threading
import urllib.request
from collections import Counter
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from common import WINNOW
from measure import memory_figure

PATIENCE_SECONDS = 300
# Each tool's first argument, which a command takes without a flag.
SUBJECTS = {"read": "targets", "grep": "pattern", "context": "query", "impact": "target"}
BUDGET = 4000


class ServerGoneError(Exception):
    """The server ended before it answered."""


def arguments_of(tool: str, subject: str) -> dict[str, Any]:
    return {SUBJECTS[tool]: [subject] if tool == "read" else subject, "budget": BUDGET}


def call_of(number: int, tool: str, subject: str) -> bytes:
    params = {"name": tool, "arguments": arguments_of(tool, subject)}
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}).encode()


class Server:
    """One life of `winnow mcp` or `winnow serve`. Any thread may ask it."""

    def __init__(self, command: str, root: Path, data: Path) -> None:
        flags = ["--port", "0", "--json"] if command == "serve" else []
        self.process = subprocess.Popen(
            [WINNOW, command, "--data-dir", data, *flags], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdout
        self.was_killed = False
        self.numbers = itertools.count()
        self.waiting: dict[int, Future[bytes]] = {}
        self.lock = threading.Lock()
        self.url = json.loads(self.process.stdout.readline())["url"] if command == "serve" else None
        if not self.url:
            threading.Thread(target=self.read_replies, daemon=True).start()

    def read_replies(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.endswith(b"\n"):
                self.waiting.pop(json.loads(line)["id"]).set_result(line)
        self.process.wait()
        with self.lock:
            for reply in self.waiting.values():
                reply.set_exception(ServerGoneError())

    def over_stdio(self, tool: str, subject: str) -> bytes:
        assert self.process.stdin
        reply: Future[bytes] = Future()
        with self.lock:
            if self.process.poll() is not None:
                raise ServerGoneError
            number = next(self.numbers)
            self.waiting[number] = reply
            os.write(self.process.stdin.fileno(), call_of(number, tool, subject) + b"\n")
        return reply.result(PATIENCE_SECONDS)

    def post(self, route: str, body: bytes) -> bytes:
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        request = urllib.request.Request(f"{self.url}{route}", body, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, None, PATIENCE_SECONDS
        ) as reply:
            return bytes(reply.read())

    def ask(self, tool: str, subject: str) -> str:
        try:
            reply = self.post("/mcp", call_of(1, tool, subject)) if self.url else self.over_stdio(tool, subject)
            return str(json.loads(reply)["result"]["content"][0]["text"])
        except (OSError, http.client.HTTPException, json.JSONDecodeError) as error:
            raise ServerGoneError(error) from error

    def kill(self) -> None:
        self.was_killed = True
        self.process.kill()
        self.process.wait()

    def processor_seconds(self) -> float:
        """With that of the children that it has waited for."""
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
            return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        return 0

    def holdings(self) -> tuple[float, int]:
        """Its own memory in MB, without the files that it maps; and its open descriptors."""
        pid = self.process.pid
        return memory_figure(pid, "RssAnon") / 1e6, len(list(Path(f"/proc/{pid}/fd").iterdir()))


def ask_as_command(root: Path, data: Path, tool: str, subject: str, counts: Counter[str]) -> str:
    """It is first made to borrow, so that the report can say how many did."""

    def run(env: dict[str, str]) -> str:
        command = [str(WINNOW), tool, "--data-dir", str(data), "--budget", str(BUDGET), "--", subject]
        done = subprocess.run(
            command, cwd=root, env=os.environ | env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if done.returncode not in (0, 1):
            raise ServerGoneError(f"a command ended with status {done.returncode}: {done.stderr}")
        return done.stdout + done.stderr

    reply = run({"WINNOW_MUST_BORROW": "1"})
    if "WINNOW_MUST_BORROW" not in reply:
        counts["commands that borrowed"] += 1
        return reply
    counts["commands that no server took at first"] += 1
    return run({})
