"""Work that changes files. Each scene sets its stage afresh, and says what must hold however that work ended."""

import json
import shutil
from pathlib import Path

from agents_support import ORDERS
from guidance_support import make_skills, write_asks


class Scene:
    command = ()

    def __init__(self, winnow):
        self.winnow = winnow
        self.stage = winnow.home
        self.build()
        self.saved = shutil.copytree(self.stage, winnow.home.parent / "saved", symlinks=True)

    def put(self, files):
        for name, text in files.items():
            (self.stage / name).parent.mkdir(parents=True, exist_ok=True)
            (self.stage / name).write_text(text)

    def reset(self):
        shutil.rmtree(self.stage)
        shutil.copytree(self.saved, self.stage, symlinks=True)


class FirstIndex(Scene):
    command = ("context", "f3", "--repo", "tree")

    def build(self):
        self.put({f"tree/m{n}.py": f"from m{n + 1} import f{n + 1}\ndef f{n}(): f{n + 1}()\n" for n in range(8)})
        self.right = self.winnow.run(*self.command, "--data-dir", self.stage.parent / "fresh").stdout
        assert b"called by  m2.py:2" in self.right

    def check(self, done):
        assert done.returncode or done.stdout == self.right
        assert self.winnow.run(*self.command).stdout == self.right


class LaterIndex(FirstIndex):
    def build(self):
        self.put({"tree/m3.py": "def f3(old): pass\n", "tree/gone.py": "from m3 import f3\nf3()\n"})
        self.winnow.run(*self.command)
        (self.stage / "tree/gone.py").unlink()
        super().build()


class Select(Scene):
    command = ("select", "orders.json", "--json", "--report-out", "report.json")

    def build(self):
        self.put({"orders.json": ORDERS, "report.json": "the last report"})

    def assert_readable(self, report):
        (result,) = report["results"]
        restored = self.winnow.text("restore", result["read_path"]) if result["selected"] else ORDERS
        assert json.loads(restored) == json.loads(ORDERS)
        return result["selected"]

    def check(self, done):
        assert (self.stage / "orders.json").read_text() == ORDERS
        if done.stdout and done.returncode == 0:
            self.assert_readable(json.loads(done.stdout))
        if (self.stage / "report.json").read_text() != "the last report":
            self.winnow.run("verify", "report.json", "--check-files")
        assert self.assert_readable(json.loads(self.winnow.text(*self.command)))


class Install(Scene):
    command = ("install", "claude")
    THEIRS = {".claude.json": '{"userID": "kept", "mcpServers": {}}\n', ".claude/settings.json": '{"model": "kept"}\n'}

    def configs(self):
        files = (path for path in self.stage.rglob("*") if path.is_file() and not path.name.startswith(".winnow-"))
        return {str(Path(path).relative_to(self.stage)): path.read_text() for path in files}

    def build(self):
        self.put(self.THEIRS)
        self.winnow.run(*self.command)
        self.wired = self.configs()
        self.winnow.run(*self.command, "--remove")
        assert self.configs() == self.THEIRS != self.wired

    def check(self, done):
        now = self.configs()
        assert all(now.get(name) in (self.THEIRS.get(name), text) for name, text in self.wired.items())
        assert done.returncode or now == self.wired
        self.winnow.run(*self.command)
        assert self.configs() == self.wired


class Bench(Scene):
    command = ("bench", "--asks", "asks.md", "--model", "lexical", "--json", "--save", "baseline.jsonl")

    def build(self):
        make_skills(self.winnow, {"pdf": "Reads PDF files", "mail": "Sends mail"})
        write_asks(self.winnow, [("read this PDF", "pdf"), ("send the mail", "mail"), ("mail a PDF", "mail")])
        self.right = json.loads(self.winnow.text(*self.command))["results"]

    def check(self, done):
        assert done.returncode or json.loads(done.stdout)["results"] == self.right
        assert self.winnow.json("runs", 1)["results"] == self.right, "the earlier run is kept"
        assert self.winnow.json("runs", "baseline.jsonl")["results"] == self.right
        assert json.loads(self.winnow.text(*self.command))["results"] == self.right
        for run in self.winnow.json("runs")["runs"]:
            assert run["finished"] and self.winnow.json("runs", run["run"])["results"] == self.right


class Reword(Scene):
    command = ("reword", "pdf", "Fills in PDF forms")

    def build(self):
        make_skills(self.winnow, {"pdf": "Reads PDF files"})
        self.file = self.stage / ".claude/skills/pdf/SKILL.md"
        self.before = self.file.read_text()

    def check(self, done):
        after = self.before.replace("Reads PDF files", "Fills in PDF forms")
        assert self.file.read_text() in ((after, self.before) if done.returncode else (after,))


SCENES = [FirstIndex, LaterIndex, Select, Install, Bench, Reword]
