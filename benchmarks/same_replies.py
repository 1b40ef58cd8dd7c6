"""Checks that a change which should alter no reply alters none: two builds answer the same few hundred calls.

The calls are made from the inputs themselves: a repository's own names, files and commit subjects. The first build's
replies are kept in WORK, so a second comparison runs only the new build. Exits with 1 if a reply differs.
"""

import argparse
import difflib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import WINNOW

SOURCE_ENDINGS = {".c", ".go", ".java", ".js", ".py", ".rb", ".rs", ".ts", ".tsx"}
DATA_ENDINGS = {".csv", ".json", ".jsonl", ".tsv"}
DATA_FILES_MAX = 24
DIFF_LINES_SHOWN = 12
DEFINITION = re.compile(r"^\s*(?:pub )?(?:def|class|func|fn|function|struct|int|void) (\w{5,})", re.MULTILINE)
# What differs between two runs of one build.
TIMES = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*Z?|\b\d+(?:\.\d+)? ?m?s\b|(?:_ms|_at|_time|seconds)\": ?[\d.e-]+"
)


@dataclass(frozen=True)
class Call:
    folder: str
    words: tuple[str, ...]  # the first is the program's name: winnow, or an old tool's

    def __str__(self) -> str:
        return f"{Path(self.folder).name}: {' '.join(self.words)}"


def in_both_forms(folder: Path, *words: str) -> Iterator[Call]:
    yield Call(str(folder), ("winnow", *words))
    yield Call(str(folder), ("winnow", *words, "--json"))


def questions_about(root: Path, names: list[str], chance: random.Random) -> list[str]:
    """Commit subjects, or where there is no history, a few names as words."""
    log = subprocess.run(["git", "log", "-200", "--format=%s"], cwd=root, capture_output=True, text=True, check=False)
    subjects = [line for line in log.stdout.splitlines() if line[:1].isalpha()]
    subjects += [" ".join(chance.sample(names, 3)).replace("_", " ") for _ in range(20)]
    return chance.sample(subjects, 8)


def code_calls(root: Path) -> Iterator[Call]:
    chance = random.Random(root.name)
    sources = sorted(path for path in root.rglob("*") if path.suffix in SOURCE_ENDINGS and path.is_file())
    sources = chance.sample(sources, min(len(sources), 60))
    names = sorted({name for path in sources for name in DEFINITION.findall(path.read_text(errors="replace"))})
    paths = [str(path.relative_to(root)) for path in sources]
    for question in questions_about(root, names, chance):
        yield from in_both_forms(root, "context", question)
        yield from in_both_forms(root, "search", question, "--limit", "30")
        yield Call(str(root), ("winnow", "context", question, "--from-path", chance.choice(paths), "--budget", "900"))
    for name in chance.sample(names, 4):
        for command in ("context", "symbol", "impact", "neighbors", "read", "grep"):
            yield from in_both_forms(root, command, name)
        yield Call(str(root), ("lode", "context", name, "--json"))
        yield Call(str(root), ("winnow", "search", f"where is {name} tested", "--explain"))
    for path in paths[:3]:
        yield from in_both_forms(root, "context", f'File "{path}", line 20, in main\nValueError: no such thing')
        yield Call(str(root), ("winnow", "search", names[0], "--exclude-path", str(Path(path).parent)))
        yield Call(str(root), ("winnow", "read", path))
        yield Call(str(root), ("winnow", "map", path))
    yield from in_both_forms(root, "context", "zebra quagga okapi")
    yield from in_both_forms(root, "grep", "-W", "|".join(names[:3]))
    yield from in_both_forms(root, "map")
    if (root / ".git").exists():
        yield from in_both_forms(root, "context", "--diff", "HEAD~3")
        yield Call(str(root), ("winnow", "eval", "--commits", "5"))


def data_calls(folder: Path) -> Iterator[Call]:
    files = sorted(path.name for path in folder.iterdir() if path.suffix in DATA_ENDINGS)
    for name in files[:: max(1, len(files) // DATA_FILES_MAX)]:
        yield Call(str(folder), ("winnow", "select", name, "--include-candidates", "--json"))
        yield Call(str(folder), ("winnow", "select", name, "--candidate-tier", "safe"))
        yield Call(str(folder), ("winnow", "preview", name))
        yield Call(str(folder), ("winnow", "tokens", name))


def guidance_calls(folder: Path) -> Iterator[Call]:
    package = ("--package", ".", "--ghost", "none")
    yield from in_both_forms(folder, "catalog", *package)
    for host in ("claude-code", "codex", "codex-described", "cursor"):
        yield from in_both_forms(folder, "catalog", *package, "--host", host, "--context-window", "20000")
    yield Call(str(folder), ("winnow", "catalog", *package, "--prompt", "make a slide deck"))
    if (folder / "asks.md").exists():
        yield from in_both_forms(folder, "bench", *package, "--asks", "asks.md", "--fresh")
        yield from in_both_forms(folder, "replay", *package)


def replies_of(program: Path, calls: list[Call], work: Path) -> list[str]:
    """Both builds run under one path and with one empty home, since replies name both."""
    scratch = work / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    (scratch / "home").mkdir(parents=True)
    shutil.copy(program, scratch / "winnow")
    (scratch / "lode").symlink_to("winnow")
    environment = {"PATH": os.environ["PATH"], "HOME": str(scratch / "home")}
    replies = []
    for call in calls:
        command = [str(scratch / call.words[0]), *call.words[1:]]
        done = subprocess.run(
            command, cwd=call.folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        reply = (done.stdout + done.stderr).decode(errors="backslashreplace")
        replies.append(TIMES.sub("TIME", f"exit {done.returncode}\n{reply}"))
    return replies


def recorded_replies(program: Path, calls: list[Call], work: Path) -> list[str]:
    record = work / "before.json"
    identity = [str(program), program.stat().st_mtime, [str(call) for call in calls]]
    if not record.exists() or json.loads(record.read_text())["identity"] != identity:
        record.write_text(json.dumps({"identity": identity, "replies": replies_of(program, calls, work)}))
    replies: list[str] = json.loads(record.read_text())["replies"]
    return replies


def print_difference(call: Call, before: str, after: str) -> None:
    print(f"\n{call}")
    old, new = (reply.replace('",', '",\n').splitlines() for reply in (before, after))
    for line in list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:][:DIFF_LINES_SHOWN]:
        print(f"    {line[:200]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path, help="the earlier build; the later is build/winnow, or $WINNOW")
    parser.add_argument("work", type=Path, help="a folder for the recorded replies")
    parser.add_argument("--repos", type=Path, nargs="*", default=[], help="checkouts")
    parser.add_argument("--data", type=Path, nargs="*", default=[], help="folders of data files")
    parser.add_argument("--catalogs", type=Path, nargs="*", default=[], help="folders of skills, or ghost packages")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)

    calls = [call for root in options.repos for call in code_calls(root.resolve())]
    calls += [call for folder in options.data for call in data_calls(folder.resolve())]
    calls += [call for folder in options.catalogs for call in guidance_calls(folder.resolve())]
    before = recorded_replies(options.before.resolve(), calls, work)
    after = replies_of(WINNOW, calls, work)

    differing = [(call, old, new) for call, old, new in zip(calls, before, after, strict=True) if old != new]
    for difference in differing:
        print_difference(*difference)
    errors = sum(not reply.startswith("exit 0") for reply in before)
    print(f"\n{len(differing)} of {len(calls)} replies differ; {errors} of the recorded ones are errors")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
