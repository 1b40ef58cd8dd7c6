"""Times a cold index and warm queries on a folder, as whole processes, beside ripgrep's search for one word.

Nothing is written into FOLDER: the run that follows an edit uses a copy.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tokens_common import WINNOW

COLD_RUNS = 5
WARM_RUNS = 30
SAMPLE_SECONDS = 0.005


@dataclass
class Cost:
    wall: float
    cpu: float


def run(command: list[str], root: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=root, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def peak_megabytes(command: list[str], root: Path) -> float:
    """The sum of the peak resident memory of the process and of each worker: an upper bound on the whole."""
    peaks: dict[str, int] = {}
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                for pid in [str(process.pid), *workers]:
                    peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
            except (OSError, IndexError):
                pass  # It ended between two reads.
            time.sleep(SAMPLE_SECONDS)
    return sum(peaks.values()) * 1024 / 1e6


def report(label: str, costs: list[Cost]) -> None:
    wall, cpu = median(cost.wall for cost in costs), median(cost.cpu for cost in costs)
    print(f"{wall * 1000:9.1f}{cpu * 1000:9.1f}  {label}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--word", required=True, help="for ripgrep, and as a query; its first file is the one edited")
    parser.add_argument("--query", action="append", default=[], help="a query to time; repeatable")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(args.folder, Path(scratch) / args.folder.resolve().name, symlinks=True))
        data = Path(scratch) / "data"
        winnow = [str(WINNOW), "--repo", ".", "--data-dir", str(data)]
        os.sync()
        memory = peak_megabytes([*winnow, "index"], root)
        cold = []
        for _ in range(COLD_RUNS):
            shutil.rmtree(data)
            cold.append(run([*winnow, "index"], root))
        size = sum(path.stat().st_size for path in data.rglob("*.sqlite")) / 1e6
        print("  wall ms   CPU ms  (medians)")
        report(f"cold index: peak memory {memory:.0f} MB, index {size:.1f} MB", cold)

        commands = {f"context {query[:60]!r}": [*winnow, "context", query] for query in [args.word, *args.query]}
        commands[f"rg {args.word}"] = ["rg", args.word]
        rounds = [[run(command, root) for command in commands.values()] for _ in range(WARM_RUNS)]
        for label, costs in zip(commands, zip(*rounds, strict=True), strict=True):
            report(label, list(costs))

        matching = subprocess.check_output(["rg", "-l", "--sort=path", args.word, "."], cwd=root, text=True)
        edited = root / matching.splitlines()[0]
        after_edit = []
        for _ in range(WARM_RUNS):
            edited.write_bytes(edited.read_bytes() + b"\n")
            after_edit.append(run([*winnow, "context", args.word], root))
        report(f"context {args.word!r} after an edit", after_edit)


if __name__ == "__main__":
    main()
