"""Has clients query a server while they edit its repository, and counts errors, stale answers and the server's memory.

Each client rewrites a file of its own, then requires the answer to show that edit. The run uses a copy of FOLDER.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from common import WINNOW
from measure import memory_figure

QUERIES = ["how are migrations applied", "parse a date", "cache key", "who closes the connection"]
PERIODS = 6
SAMPLE_SECONDS = 0.1


def post(url: str, body: dict[str, str]) -> str:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, json.dumps(body).encode(), 60) as reply:
        return str(reply.read().decode())


def client(url: str, root: Path, number: int, deadline: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    while time.monotonic() < deadline:
        counts["edits"] += 1
        line = f"return {counts['edits']:07}"
        (root / f"soak_{number}.py").write_text(f"def soak_client_{number}():\n    {line}\n")
        try:
            counts["stale"] += line not in post(f"{url}/context", {"query": f"soak_client_{number}"})
            post(f"{url}/context", {"query": QUERIES[counts["edits"] % len(QUERIES)]})
            post(f"{url}/impact", {"target": f"soak_client_{number}"})
            counts["answers"] += 3
        except OSError as error:
            counts["errors"] += 1
            print(error.read() if isinstance(error, urllib.error.HTTPError) else error)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(args.folder, Path(scratch) / "project", symlinks=True))
        winnow = [str(WINNOW), "--data-dir", f"{scratch}/data", "--json"]
        subprocess.run([*winnow, "index", str(root)], check=True, stdout=subprocess.DEVNULL)
        command = [*winnow, "serve", "--port", "0", "--root", str(root)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server, ThreadPoolExecutor(args.clients) as pool:
            try:
                assert server.stdout
                url = json.loads(server.stdout.readline())["url"]
                deadline = time.monotonic() + args.seconds
                clients = [pool.submit(client, url, root, number, deadline) for number in range(args.clients)]
                samples = []
                while time.monotonic() < deadline:
                    samples.append(memory_figure(server.pid, "VmRSS") / 1e6)
                    time.sleep(SAMPLE_SECONDS)
                totals = sum((each.result() for each in clients), Counter[str]())
                at_rest = memory_figure(server.pid, "VmRSS") / 1e6
            finally:
                server.terminate()
    print(", ".join(f"{totals[name]} {name}" for name in ("answers", "edits", "errors", "stale")))
    step = max(len(samples) // PERIODS, 1)
    periods = [median(samples[start : start + step]) for start in range(0, len(samples) - step + 1, step)]
    print(
        "resident MB, the median of each period:",
        *(f"{size:.0f}" for size in periods),
        f"(peak {max(samples):.0f}, then {at_rest:.0f} at rest)",
    )
    raise SystemExit(bool(totals["errors"] or totals["stale"]))


if __name__ == "__main__":
    main()
