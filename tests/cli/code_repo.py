"""A scratch repository for the code commands' tests."""

import subprocess
import textwrap

import pytest


class Repo:
    def __init__(self, winnow, root):
        self.winnow = winnow
        self.root = root
        root.mkdir(parents=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return self

    def git(self, *args):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args]
        return subprocess.run(command, cwd=self.root, env=self.winnow.env, check=True, capture_output=True).stdout

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self

    def text(self, *args, **options):
        return self.winnow.text(*args, cwd=self.root, **options)

    def json(self, *args, **options):
        return self.winnow.json(*args, cwd=self.root, **options)

    def paths(self, query, *args):
        """The files that a search finds."""
        results = self.json("search", query, "--limit", 1000, *args)["results"]
        return {node["path"] for node in results}

    def first(self, query, *args):
        return self.json("search", "-", *args, stdin=query)["results"][0]["qname"]

    def status(self):
        self.text("index")
        return self.json("status", "--repo", ".", "--limit", 100)["repos"][0]

    def users(self, target, kind="CALLS"):
        """The places that use a target, as "path:line", with a "?" after those that match by name only."""
        edges = [n["edge"] for n in self.json("neighbors", target, "--limit", 1000)["incoming"]]
        return sorted(f"{e['path']}:{e['line']}{'' if e['certain'] else '?'}" for e in edges if e["kind"] == kind)


@pytest.fixture
def repo(winnow):
    return Repo(winnow, winnow.home / "project")
