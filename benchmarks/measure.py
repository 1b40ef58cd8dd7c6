"""Runs commands in turn, round after round, so that a change in the machine's load falls on all of them alike.

    results = measure([Command("winnow", ["winnow", "index"]), Command("peer", ["peer", "index"])], runs=5)
    print_results({"Cold index": results}, missing={"other peer": "it is in no registry"})

Memory is watched in the first round only, because watching costs time. That round also warms the page cache, and its
times are used only when there is no other.
"""

import contextlib
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# A process started from Python inherits Python's peak memory as its own. One started from GNU time does not.
GNU_TIME = "/usr/bin/time"
WATCH_SECONDS = 0.05


@dataclass(frozen=True)
class Command:
    name: str
    arguments: Sequence[str | Path]
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)  # added to this process's
    prepare: Callable[[], object] | None = None  # called before each run, untimed
    one_core: bool = False
    times_itself: bool = False  # its last line of output is "WALL CPU", in seconds: for leaving a start-up out


@dataclass(frozen=True)
class Result:
    """Times are medians, in seconds. CPU time includes the children that were waited for."""

    name: str
    wall: float
    cpu: float
    memory: int  # bytes, at the peak, of the command and its children together
    output: str  # of the last run


class CommandError(Exception):
    """A command ended with a status other than 0."""


def descendants(pid: int) -> list[int]:
    children: list[int] = []
    with contextlib.suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            children += map(int, (task / "children").read_text().split())
    return [found for child in children for found in (child, *descendants(child))]


def memory_figure(pid: int, name: str, file: str = "status") -> int:
    """A line of /proc/PID/FILE, in bytes."""
    return 1024 * int(Path(f"/proc/{pid}/{file}").read_text().split(f"\n{name}:")[1].split()[0])


def proportional_bytes(pid: int) -> int:
    """Resident memory, with each shared page divided among its users, so that a sum counts it once."""
    with contextlib.suppress(OSError, IndexError):
        return memory_figure(pid, "Pss", "smaps_rollup")
    return 0


def watch_memory(pid: int, done: threading.Event, samples: list[int]) -> None:
    while not done.wait(WATCH_SECONDS):
        family = descendants(pid)
        if len(family) > 1:
            samples.append(sum(map(proportional_bytes, family)))


def start(command: Command, launcher: Sequence[str], stdout: int, stderr: int) -> subprocess.Popen[bytes]:
    cores = os.sched_getaffinity(0)
    try:
        if command.one_core:
            os.sched_setaffinity(0, {max(cores)})
        return subprocess.Popen(
            [*launcher, *command.arguments],
            cwd=command.cwd,
            env={**os.environ, **command.env},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
    finally:
        os.sched_setaffinity(0, cores)


def run_once(command: Command, watched: bool = False) -> Result:
    """One run. Its memory is 0 unless `watched`. Raises CommandError if the command fails."""
    if command.prepare:
        command.prepare()
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors, tempfile.NamedTemporaryFile() as peak:
        samples = [0]
        done = threading.Event()
        launcher = [GNU_TIME, "--format=%M", f"--output={peak.name}"] if watched else []
        started = time.perf_counter()
        process = start(command, launcher, out.fileno(), errors.fileno())
        if watched:
            threading.Thread(target=watch_memory, args=(process.pid, done, samples), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        done.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            last_words = errors.read().decode(errors="replace").strip()[-500:]
            raise CommandError(f"{command.name} ended with status {process.returncode}: {last_words}")
        output = out.read().decode(errors="replace")
        if watched:
            samples.append(1024 * int(peak.read()))
    if command.times_itself:
        output, _, times = output.rstrip().rpartition("\n")
        wall, cpu = map(float, times.split())
    return Result(command.name, wall, cpu, max(samples), output)


def measure(commands: Sequence[Command], runs: int = 5) -> list[Result]:
    """A result for each command, in their order, from `runs` rounds in all."""
    rounds = [[run_once(command, watched=number == 0) for command in commands] for number in range(runs)]
    results = []
    for first, *later in zip(*rounds, strict=True):
        timed = later or [first]
        wall, cpu = statistics.median(run.wall for run in timed), statistics.median(run.cpu for run in timed)
        results.append(Result(first.name, wall, cpu, first.memory, timed[-1].output))
    return results


def format_seconds(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.1 else 1}f} ms"


def format_bytes(count: int) -> str:
    return f"{count / 1e6:,.{0 if count >= 1e7 else 1}f} MB"


def format_ratio(value: float, base: float) -> str:
    return f"{value / base:.2f}x" if base else "-"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, followed by a blank line."""
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def print_results(cases: Mapping[str, Sequence[Result]], missing: Mapping[str, str] | None = None) -> None:
    """One table. Ratios are to each case's first result. `missing` maps each peer that was not run to the reason."""
    print_table(
        ["Case", "Program", "Wall", "CPU", "Peak memory", "Wall ratio", "CPU ratio", "Memory ratio"],
        (
            [
                case if result is results[0] else "",
                result.name,
                format_seconds(result.wall),
                format_seconds(result.cpu),
                format_bytes(result.memory),
                format_ratio(result.wall, results[0].wall),
                format_ratio(result.cpu, results[0].cpu),
                format_ratio(result.memory, results[0].memory),
            ]
            for case, results in cases.items()
            for result in results
        ),
    )
    for name, reason in (missing or {}).items():
        print(f"Not run: {name}: {reason}\n", flush=True)
