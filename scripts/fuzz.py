#!/usr/bin/env python3
"""Runs each built fuzzer until it has had enough CPU time since its last finding. Several copies share the work."""

import argparse
import fcntl
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "tests/fuzz"
BUILT = ROOT / "build/fuzz"
INTERRUPTED = 72  # libFuzzer's exit status


def clean_seconds(name: str) -> float:
    """The log has a line for each turn: its CPU seconds, and how it ended."""
    log = BUILT / name / "turns.log"
    total = 0.0
    for line in log.read_text().splitlines() if log.exists() else []:
        seconds, ending = line.split()
        total = total + float(seconds) if ending == "clean" else 0.0
    return total


def take_turn(name: str, seconds: int) -> bool:
    folder = BUILT / name
    command = [
        str(BUILT / f"fuzz_{name}"),
        "-max_len=2048",
        "-timeout=120",
        f"-dict={SOURCES / 'dictionaries' / name}.txt",
        f"-artifact_prefix={folder}/",
        str(folder / "corpus"),
        str(SOURCES / "cases" / name),
    ]
    to_log = (os.POSIX_SPAWN_OPEN, 2, str(folder / "output.log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    with tempfile.TemporaryDirectory(prefix="winnow-fuzz-") as scratch:
        pid = os.posix_spawn(command[0], command, os.environ | {"TMPDIR": scratch}, file_actions=[to_log])
        # libFuzzer's own limit is on wall time, which says little on a busy machine.
        resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(pid, resource.RLIMIT_CPU, (seconds, seconds + 1))
        # An interrupt goes to the fuzzer, so that its time is still logged.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os.kill(pid, signal.SIGINT))
        _, status, usage = os.wait4(pid, 0)
    code = os.waitstatus_to_exitcode(status)
    clean = code in (-signal.SIGXCPU, INTERRUPTED)
    with (folder / "turns.log").open("a") as log:
        print(f"{usage.ru_utime + usage.ru_stime:.1f} {'clean' if clean else 'finding'}", file=log)
    if code == INTERRUPTED:
        raise KeyboardInterrupt
    return clean


def fuzz(name: str, wanted: float) -> bool:
    (BUILT / name / "corpus").mkdir(parents=True, exist_ok=True)
    with (BUILT / name / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        while (owed := wanted - clean_seconds(name)) > 0:
            if not take_turn(name, int(owed) + 2):
                print(f"fuzz_{name} has a finding: see {BUILT / name / 'output.log'}", flush=True)
                return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--minutes", type=float, default=10, help="for each fuzzer; 0 only prints the totals")
    arguments = parser.parse_args()
    os.nice(19)
    try:
        ok = all([fuzz(name, 60 * arguments.minutes) for name in arguments.names])  # noqa: C419 (each must run)
    except KeyboardInterrupt:
        ok = False
    for name in arguments.names:
        print(f"{name:10} {clean_seconds(name) / 60:5.1f} CPU minutes since its last finding")
    return 0 if ok else 1


if __name__ == "__main__":
    sys.exit(main())
