"""The questions of code_soak.py. Each comes with a check that owes nothing to winnow: what the client wrote itself,
`git grep`, Python's own parser, or the lines on disk. A check returns what is wrong, or ""."""

import ast
import itertools
import random
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FILES_PER_CLIENT = 6
FUNCTION_LINES_MAX = 60
MATCHES_MAX = 60


@dataclass(frozen=True)
class Question:
    tool: str
    subject: str
    check: Callable[[str], str]


def difference(found: object, wanted: object) -> str:
    return "" if found == wanted else f"found {found}, wanted {wanted}"


def git(root: Path, *words: str) -> str:
    return subprocess.check_output(["git", *words], cwd=root, text=True, errors="replace")


class OwnFiles:
    """Files that only one client changes. Each version of each has a value that no other has had."""

    def __init__(self, root: Path, client: int, rng: random.Random) -> None:
        self.root, self.rng, self.prefix = root, rng, f"soak{client}"
        self.versions = itertools.count()
        self.live: dict[int, tuple[Path, str]] = {}
        (root / f"{self.prefix}_hub.py").write_text(f"def {self.prefix}_hub(value):\n    return value\n")

    def source(self, number: int, value: str) -> str:
        return f'def {self.prefix}_caller{number}():\n    return {self.prefix}_hub("{value}")\n'

    def remove(self, number: int) -> None:
        path, _ = self.live.pop(number)
        path.unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()

    def change(self) -> tuple[int, str]:
        """Which file, and what was done."""
        number = self.rng.randrange(FILES_PER_CLIENT)
        kind = self.rng.choice(["edits", "edits", "replacements", "deletions"]) if number in self.live else "new files"
        if kind == "deletions":
            self.remove(number)
            return number, kind
        folder = self.root / f"{self.prefix}_folder{self.rng.randrange(3)}"
        path = self.live[number][0] if number in self.live else folder / f"file{number}.py"
        path.parent.mkdir(exist_ok=True)
        value = f"{self.prefix}_value{next(self.versions):07}"
        written = path.with_suffix(".new") if kind == "replacements" else path
        written.write_text(f"from {self.prefix}_hub import {self.prefix}_hub\n\n\n{self.source(number, value)}")
        if written != path:
            written.replace(path)
        self.live[number] = path, value
        return number, kind

    def question(self, number: int) -> Question:
        """One whose answer that file's change has altered."""
        values = {value for _, value in self.live.values()}
        name = f"{self.prefix}_caller{number}"

        def shown(reply: str) -> set[str]:
            return set(re.findall(rf"{self.prefix}_value\d+", reply))

        def has_all(reply: str) -> str:
            return difference(shown(reply), values) if values or "error" not in reply else "an error"

        def has_its_own(reply: str) -> str:
            if number in self.live and self.source(number, self.live[number][1]).split("\n")[1] not in reply:
                return f"{self.live[number][1]} is missing"
            return difference(shown(reply) - values, set())

        return self.rng.choice(
            [
                Question("grep", rf"{self.prefix}_value\d+", has_all),
                Question("impact", f"{self.prefix}_hub", has_all),
                Question("read", name, has_its_own),
                Question("context", name, has_its_own),
            ]
        )


class Checkout:
    """The repository's own files, as they are between one checkout and the next."""

    def __init__(self, root: Path, changed: list[str]) -> None:
        self.root = root
        self.functions: list[tuple[str, str, str]] = []
        self.matches: dict[str, set[tuple[str, int]]] = {}
        for path in changed:
            try:
                text = (root / path).read_text()
                functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
            except (OSError, SyntaxError, ValueError):
                continue
            names = [function.name for function in functions]
            for function in functions:
                lines = text.split("\n")[function.lineno - 1 : function.end_lineno]
                if names.count(function.name) == 1 and len(lines) <= FUNCTION_LINES_MAX and "_" in function.name:
                    self.functions.append((path, function.name, "\n".join(lines)))

    def grep(self, name: str) -> set[tuple[str, int]]:
        if name not in self.matches:
            found = git(self.root, "grep", "--threads=1", "-Inz", "-F", f"def {name}(").split("\n")[:-1]
            self.matches[name] = {(line.split("\0")[0], int(line.split("\0")[1])) for line in found}
        return self.matches[name]

    def check_matches(self, name: str, reply: str) -> str:
        found, path = set(), ""
        for line in reply.splitlines():
            if numbered := re.match(r"(\d+)(-\d+)?:", line):
                # A definition's range starts at its decorators.
                first, last = int(numbered[1]), -int(numbered[2] or f"-{numbered[1]}")
                inside = {place for place in self.grep(name) if place[0] == path and first <= place[1] <= last}
                found.add(min(inside, default=(path, first)))
            elif not line.startswith("in "):
                path = line
        return difference(found, self.grep(name))

    def check_lines(self, reply: str) -> str:
        """Every numbered line of a pack is that line of its file."""
        lines: list[str] = []
        checked = 0
        for line in reply.splitlines():
            if heading := re.match(r"## ([^:\s]+)", line):
                path = self.root / heading[1]
                lines = [] if heading[1].startswith("soak") else path.read_text(errors="replace").split("\n")
            elif (numbered := re.match(r"(\d+)[\t :|](.*)", line)) and lines:
                on_disk = lines[int(numbered[1]) - 1 : int(numbered[1])] or [""]
                if numbered[2].strip(" \t….")[:40] not in on_disk[0] and "[masked:" not in line:
                    return f"{path} has {on_disk[0]!r} there, not {line!r}"
                checked += 1
        return "" if checked else "no lines are shown"

    def question(self, rng: random.Random) -> Question | None:
        """About a file that the last checkout changed."""
        if not self.functions:
            return None
        path, name, source = rng.choice(self.functions)
        tool = rng.choice(["read", "grep", "context"])
        if tool == "grep" and len(self.grep(name)) <= MATCHES_MAX:
            return Question(tool, rf"def {name}\(", lambda reply: self.check_matches(name, reply))
        if tool == "context":
            return Question(tool, f"{name} {name.replace('_', ' ')}", self.check_lines)
        return Question("read", f"{path}:{name}", lambda reply: "" if source in reply else f"wanted {source}")
