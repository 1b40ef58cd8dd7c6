"""Measures what an agent pays for having winnow on: a hook's time, the tool list's tokens, and a first MCP call.

Nothing is written into FOLDER.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from common import WINNOW

RUNS = 300


def time_hook(label: str, event: dict[str, object], scratch: Path, swaps: bool) -> None:
    payload = scratch / "event"
    payload.write_text(json.dumps({"cwd": str(scratch), "hook_event_name": "PostToolUse", **event}))
    walls, cpus = [], []
    for _ in range(RUNS):
        with payload.open() as stdin, tempfile.TemporaryFile() as stdout:
            actions = [(os.POSIX_SPAWN_DUP2, stdin.fileno(), 0), (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1)]
            start = time.perf_counter()
            pid = os.posix_spawn(WINNOW, ["winnow", "hook", "claude"], os.environ, file_actions=actions)
            _, status, usage = os.wait4(pid, 0)
            walls.append(time.perf_counter() - start)
            cpus.append(usage.ru_utime + usage.ru_stime)
            stdout.seek(0)
            if status or (stdout.read() != b"{}\n") != swaps:
                raise SystemExit(f"{label}: the hook did not do what is being timed")
    wall, worst, cpu = median(walls) * 1000, quantiles(walls, n=20)[-1] * 1000, median(cpus) * 1000
    print(f"hook, {label}: {wall:.1f} ms (95th percentile {worst:.1f}, CPU {cpu:.1f})")


def read_event(path: Path, text: str) -> dict[str, object]:
    path.write_text(text)
    response = {"type": "text", "file": {"content": text}}
    return {"tool_name": "Read", "tool_input": {"file_path": str(path)}, "tool_response": response}


def ask_mcp(folder: Path, method: str, params: dict[str, object]) -> tuple[str, float]:
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    start = time.perf_counter()
    line = subprocess.check_output([WINNOW, "mcp", "--repo", folder], input=request, text=True)
    if json.loads(line)["result"].get("isError"):
        raise SystemExit(line)
    return line, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--query", default="how are migrations applied")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["WINNOW_DATA_DIR"] = str(scratch / "data")
        command: dict[str, object] = {"tool_input": {"command": "git status"}, "tool_response": {"stdout": "clean"}}
        time_hook("a command that is no read", {"tool_name": "Bash", **command}, scratch, swaps=False)
        time_hook("a read of 60 KB of code", read_event(scratch / "a.py", "x = 1\n" * 10000), scratch, swaps=False)
        rows = json.dumps([{"id": n, "name": f"name-{n}", "open": n % 3 == 0} for n in range(1000)], indent=2)
        time_hook(
            f"a swap of {len(rows) // 1000} KB of JSON", read_event(scratch / "a.json", rows), scratch, swaps=True
        )

        (scratch / "tools.txt").write_text(ask_mcp(args.folder, "tools/list", {})[0])
        print(
            "the tools/list response:",
            subprocess.check_output([WINNOW, "tokens", "tools.txt"], cwd=scratch, text=True).strip(),
        )
        for label in ("first", "second"):
            _, seconds = ask_mcp(args.folder, "tools/call", {"name": "context", "arguments": {"query": args.query}})
            print(f"{label} context call: {seconds:.2f} s")


if __name__ == "__main__":
    main()
