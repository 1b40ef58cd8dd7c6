"""Times `winnow grep` beside ripgrep and Zoekt, on Django and Linux, each as a whole process.

winnow is timed with no index, alone with its index, and borrowing from a running `winnow mcp`. Zoekt's node runs
beside it, and is asked by curl for every match; `make zoekt` installs it. WORK keeps both indexes for the next run.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/cli"))

from code_corpora import fetch_django, fetch_linux
from common import WINNOW, work_folder
from measure import Command, format_ratio, format_seconds, measure, print_table
from zoekt_nodes import PROGRAMS, ZoektNode

RUNS = {"Django": 15, "Linux": 6}
NAMES = {
    "Django": ("rotate_token", "get_formset", "can_delete", "InlineModelAdmin"),
    "Linux": ("copy_process", "oom_kill_process", "futex_wake", "dentry_kill"),
}
PARTS = {"Django": ("TATE_TOK", r"\w+_queryset\(", "self"), "Linux": ("PY_PROCES", r"\w+_usercopy\(", "struct")}
# Large enough for every file that the others search.
ZOEKT_LIMITS = ("-file_limit", str(32 << 20), "-max_trigram_count", "1000000")


def named_patterns(tree: str) -> dict[str, str]:
    """Those that an index can narrow. Zoekt is asked only these."""
    names = "|".join(NAMES[tree])
    return {
        "A rare name": NAMES[tree][0],
        "Part of it, in either case": f"(?i){PARTS[tree][0]}",
        "Four names": names,
        "The same, as whole words": rf"\b({names})\b",
        "A literal after a repeat": PARTS[tree][1],
    }


def open_patterns(tree: str) -> dict[str, str]:
    return {
        "No literal": r"[A-Z]{5}\d",
        "Repeats": r"\w+\s+\w+\s+\d{4}",
        "A negated class": r"[^ ]{200}",
        "A flood": PARTS[tree][2],
    }


def zoekt_shards(work: Path, root: Path) -> Path:
    shards = work / f"zoekt-{root.name}"
    if not (shards / "done").exists():
        command = [str(PROGRAMS / "zoekt-index"), "-index", str(shards), "-disable_ctags", *ZOEKT_LIMITS, str(root)]
        subprocess.run(command, check=True, capture_output=True)
        (shards / "done").touch()
    return shards


def ask_zoekt(node: ZoektNode, pattern: str) -> Command:
    case = "no" if pattern.startswith("(?i)") else "yes"
    quoted = re.sub(r'(["\\])', r"\\\1", pattern.removeprefix("(?i)"))
    body = json.dumps({"Q": f'case:{case} content:"{quoted}"'})
    return Command("Zoekt", ["curl", "--silent", "--fail", "--noproxy", "*", "-d", body, f"{node.url}/api/search"])


@contextmanager
def serving(winnow: list[str | Path], root: Path) -> Iterator[None]:
    with subprocess.Popen([*winnow, "mcp"], cwd=root, stdin=subprocess.PIPE):
        yield


def time_tree(work: Path, tree: str, root: Path) -> list[list[str]]:
    winnow: list[str | Path] = [WINNOW, "--data-dir", work / "winnow-data"]
    subprocess.run([*winnow, "index"], cwd=root, check=True, capture_output=True)
    rows = []
    with ZoektNode(zoekt_shards(work, root)) as node, serving(winnow, root):
        for name, pattern in (named_patterns(tree) | open_patterns(tree)).items():
            commands = [
                Command("ripgrep", ["rg", "--line-number", pattern, "."], root),
                Command("no index", [WINNOW, "--data-dir", work / "no-index", "grep", pattern], root),
                Command("alone", [*winnow, "grep", pattern], root, {"WINNOW_NO_BORROW": "1"}),
                Command("borrowing", [*winnow, "grep", pattern], root, {"WINNOW_MUST_BORROW": "1"}),
            ]
            if name in named_patterns(tree):
                commands.append(ask_zoekt(node, pattern))
            is_slow = tree == "Linux" and name in open_patterns(tree)
            ripgrep, *others = measure(commands, RUNS[tree] // 2 if is_slow else RUNS[tree])
            if len({result.output for result in others[:3]}) > 1:
                raise SystemExit(f"winnow's three replies to {pattern} differ")
            if others[3:] and not json.loads(others[3].output)["Result"]["MatchCount"]:
                raise SystemExit(f"Zoekt found nothing for {pattern}")
            cells = [f"{format_seconds(other.wall)} ({format_ratio(other.wall, ripgrep.wall)})" for other in others]
            rows.append([name, f"`{pattern.replace('|', ' or ')}`", format_seconds(ripgrep.wall), *cells, ""][:7])
    return rows


def main() -> None:
    work = work_folder(__doc__)
    for tree, fetch in (("Django", fetch_django), ("Linux", fetch_linux)):
        header = [tree, "Pattern", "ripgrep", "winnow, no index", "Indexed", "With a server", "Zoekt"]
        print_table(header, time_tree(work, tree, fetch(work)))


if __name__ == "__main__":
    main()
