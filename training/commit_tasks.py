"""Tasks from commits: the message is the query, and what it changed is the answer."""

import random
import re
from pathlib import Path

from snapshots import Snapshot, symbol_at
from tasks import Task, git

COMMIT_TASKS = 150  # for each snapshot
FILES_CHANGED_MAX = 8
ANSWER_FILES_MAX = 4
LONG_MESSAGE_WORDS = 25
EXAMPLE_LINES_MIN, EXAMPLE_LINES_MAX = 3, 25
# Few requests are only about settings, tests or documents, though many commits are.
SHARE_KEPT_OF_CONFIG, SHARE_KEPT_OF_OTHERS = 0.5, 0.15
SHARE_KEEPING_PREFIX = 0.2
SHARE_ALSO_BARE = 0.3

CHORE = re.compile(
    r"\b(typos?|bump|release|version|lint|linter|format|formatting|whitespace|style|spelling|revert|merge|changelog|"
    r"copyright|warnings?|clean ?up|review|feedback|comments?|wip|dependabot|translat\w+|unused|refactor\w*)\b",
    re.IGNORECASE,
)
TRAILER = re.compile(r"^\s*([\w-]+-(by|id):|(fixes|closes|refs|resolves|see|cr):? *(#|gh-|http)).*$", re.I | re.M)
TICKET = re.compile(r"\(?(?:#|gh-)\d+\)?", re.IGNORECASE)
PREFIX = re.compile(r"^(\[[^]]*\]|[\w./(),!-]+:)\s+")
TEST_SCAFFOLD = re.compile(r"^\+\+\+|test|^\+\s*(it|describe|context)\b|^\+\s*(#|//|/?\*)", re.IGNORECASE)
ASSERTION = re.compile(r"\b(self\.)?(assert|expect|should|require\.|check)\w*", re.IGNORECASE)
HUNK = re.compile(r"@@ -(\d+)")


def changed_symbols(snapshot: Snapshot, clone: Path, commit: str, path: str) -> set[str]:
    """The file may have moved on since the snapshot, so each changed place is found by the text of a line there."""
    lines = [line.strip() for line in (snapshot.folder / path).read_text(errors="replace").split("\n")]
    symbols = snapshot.symbols[path]
    labels = set()
    for hunk in git(clone, "show", "--format=", "-U1", commit, "--", path, check=False).split("\n@@")[1:]:
        heading, *body = hunk.split("\n")
        near = int(HUNK.findall(f"@@{heading}")[0])
        anchors = [line for line in body if line.startswith("-")] or [line for line in body if line.startswith(" ")]
        for anchor in (line[1:].strip() for line in anchors[:5]):
            places = [number for number, line in enumerate(lines, 1) if line == anchor]
            if len(anchor) >= 8 and places and min(places) <= symbols[0]["end_line"]:
                symbol = symbol_at(symbols, min(places, key=lambda number: abs(number - near)))
                if not symbol["is_test"]:
                    labels.add(f"{path}::{symbol['label']}")
                break
    # Lines outside any definition have no label. Beside a changed definition, they are mostly its imports.
    return labels - {f"{path}::"} or labels


def reproduction(snapshot: Snapshot, clone: Path, commit: str, changed: list[str]) -> str:
    """What the commit added to a test. Like the example in a report, it calls the product from outside."""
    tests = [path for path in changed if snapshot.roles.get(path) == "test"]
    patch = git(clone, "show", "--format=", "-U0", commit, "--", *tests, check=False) if tests else ""
    added = [line[1:] for line in patch.splitlines() if line.startswith("+") and not TEST_SCAFFOLD.search(line)]
    lines = [ASSERTION.sub("", line) for line in added if line.strip()][:EXAMPLE_LINES_MAX]
    return "\n".join(["```", *lines, "```"]) if len(lines) >= EXAMPLE_LINES_MIN else ""


def as_query(message: str, rng: random.Random) -> str:
    """A prefix such as "parser:" names the answer, which people who ask seldom can."""
    text = TICKET.sub("", TRAILER.sub("", message)).strip()
    return text if rng.random() < SHARE_KEEPING_PREFIX else PREFIX.sub("", PREFIX.sub("", text))


def answer_files(snapshot: Snapshot, changed: list[str], rng: random.Random) -> list[str]:
    present = [path for path in changed if snapshot.roles.get(path, "generated") != "generated"]
    product = [path for path in present if snapshot.roles[path] in ("source", "config")]
    if any(snapshot.roles[path] == "source" for path in product):
        return product
    share_kept = SHARE_KEPT_OF_CONFIG if product else SHARE_KEPT_OF_OTHERS
    return (product or present) if len(present) == len(changed) and rng.random() < share_kept else []


def commit_tasks(snapshot: Snapshot, clone: Path, start: str, end: str, rng: random.Random) -> list[Task]:
    since = int(git(clone, "log", "-1", "--format=%ct", start))
    fields = "--format=%x00%x00%H%x00%ct%x00 %B"
    log = git(clone, "log", "-z", "--no-merges", "--no-renames", "--name-only", fields, f"{start}..{end}")
    usable = []
    for record in re.split(r"\0\0(?=[0-9a-f]{40}\0)", log)[1:]:
        commit, time, message, *paths = record.split("\0")
        changed = [path.strip("\n") for path in paths if path]
        query = as_query(message, rng)
        subject = query.partition("\n")[0]
        files = answer_files(snapshot, changed, rng)
        is_focused = len(changed) <= FILES_CHANGED_MAX and 0 < len(files) <= ANSWER_FILES_MAX
        if int(time) >= since and is_focused and len(subject.split()) >= 3 and not CHORE.search(subject):
            is_long = len(query.split()) >= LONG_MESSAGE_WORDS
            has_test = any(snapshot.roles.get(path) == "test" for path in changed)
            usable.append((-is_long - has_test, rng.random(), commit, query if is_long else subject, changed, files))

    # Those that can make a long query are the scarcer, so they go first.
    tasks = []
    for _, _, commit, query, changed, files in sorted(usable)[:COMMIT_TASKS]:
        sources = [path for path in files if snapshot.roles[path] == "source"]
        symbols = sorted(label for path in sources for label in changed_symbols(snapshot, clone, commit, path))
        subject = query.partition("\n")[0]
        example = reproduction(snapshot, clone, commit, changed) if sources else ""
        if example:
            tasks.append(snapshot.task("message with example", f"{query}\n{example}", files, symbols))
        elif query != subject:
            tasks.append(snapshot.task("message", query, files, symbols))
        if query == subject and (not example or rng.random() < SHARE_ALSO_BARE):
            tasks.append(snapshot.task("subject", subject, files, symbols))
    return tasks
