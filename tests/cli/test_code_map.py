"""map gives a stranger a first look."""

import json
import random
import re
from collections import Counter

import pytest


@pytest.fixture
def cost(tiktoken_encoding):
    return lambda text: len(tiktoken_encoding("o200k_base").encode_ordinary(text))


def line_of(reply, start):
    (line,) = [line for line in reply.splitlines() if line.startswith(start)]
    return line


def rows_of(reply):
    return re.findall(r"^(\S+\.\w+)(?:  .*)?$", reply, re.MULTILINE)


@pytest.fixture
def shop(repo):
    """A small back end in Go, beside a front end with many widgets that use one another."""
    files = {
        "README.md": "# Shop\n\n[![Build](https://example.invalid/b.svg)](https://example.invalid)\n\n"
        "A store that sells **hats** to [anyone](https://example.invalid) who asks.\n",
        "go.mod": "module example.invalid/shop\n",
        "Dockerfile": 'FROM a\nCMD ["make"]\nFROM b\nENTRYPOINT ["/shop"]\nCMD ["serve"]\n',
        "cmd/shop/main.go": "package main\n\nfunc main() {}\n",
        "server/http.go": 'package server\n\nfunc Mount(mux M) {\n\tmux.HandleFunc("GET /hats", list)\n}\n',
        "scripts/release.py": "def main(): pass\n",
        "web/package.json": '{"name": "shop-web"}',
        "web/src/main.tsx": "render()\n",
        "tests/fixtures/app/package.json": "{}",
        "tests/fixtures/app/schema.sql": "create table t (id int);\n",
    }
    for n in range(12):
        files[f"store/migrations/{n:03}_step.sql"] = "create table hats (id int);\n"
        files[f"store/table{n}.go"] = f"package store\n\ntype Table{n} struct{{}}\n\nfunc Open{n}() {{}}\n"
        files[f"server/service{n}.go"] = f"package server\n\nfunc Serve{n}() {{ store.Open{n}() }}\n"
    for n in range(200):
        uses = "".join(f"import {{ Widget{k} }} from './Widget{k}'\nWidget{k}()\n" for k in (n // 4, n // 5) if k != n)
        files[f"web/src/widgets/Widget{n}.tsx"] = uses + f"export function Widget{n}() {{}}\n"
    for n in range(30):
        files[f"web/src/client/api{n}.gen.ts"] = "".join(f"export function call{n}x{k}() {{}}\n" for k in range(30))
        files[f"tests/test_{n}.py"] = "".join(f"def test_{k}(): pass\n" for k in range(30))
    return repo.write(files)


def test_a_map_says_what_the_project_is_and_where_to_start(shop):
    assert shop.text("map").splitlines()[:8] == [
        "306 files: web/ 232, tests/ 32, store/ 24, server/ 13, cmd/ 1, scripts/ 1",
        "about: Shop: A store that sells hats to anyone who asks.",
        "source: tsx 201, go 26",
        "manifests: go.mod (example.invalid/shop), web/package.json (shop-web), Dockerfile (runs /shop serve)",
        "entry points: cmd/shop/main.go:3, web/src/main.tsx",
        "routes: server/http.go",
        "schemas: store/migrations/ 12 (hats)",
        "docs: README.md",
    ]


def test_each_part_has_room_and_tests_and_generated_code_have_no_rows(shop):
    reply = shop.text("map", "--budget", 800)
    rows = Counter(path.partition("/")[0] for path in rows_of(reply))
    assert rows["store"] >= 2 and rows["server"] >= 2 and rows["store"] < rows["web"] < 0.75 * rows.total()
    assert not rows["tests"] and not [path for path in rows_of(reply) if ".gen." in path]
    assert line_of(reply, "web/src/ ").startswith("web/src/ 231: widgets/ 200, client/ 30")
    assert "migrations/ 12" in line_of(reply, "store/ ")
    assert reply.endswith(f"left out: {306 - rows.total()} less used files (raise --budget, or winnow map FOLDER)\n")


def test_a_map_as_json_has_the_same_facts(shop):
    reply = shop.json("map")
    assert reply["entry_points"][0] == {"path": "cmd/shop/main.go", "line": 3}
    assert reply["schemas"] == [{"path": "store/migrations", "files": 12, "note": "hats"}]
    assert reply["manifests"][0] == {"path": "go.mod", "note": "example.invalid/shop"}
    assert reply["folders"][0] == {"path": "web", "files": 232} and reply["truncated"]
    assert "web/src" in [part["path"] for part in reply["parts"]]
    assert reply["files"][0].keys() == {"path", "symbols", "more_symbols"}


def test_a_folder_of_tests_or_of_generated_code_can_still_be_mapped(shop):
    assert "tests/test_0.py  test_0:1" in shop.text("map", "tests")
    assert "web/src/client/api0.gen.ts  call0x0:1" in shop.text("map", "web/src/client")


def test_a_map_of_a_file_lists_its_members_and_counts_those_without_room(repo):
    repo.write({"a.py": "class Cart:\n" + "".join(f"    def step{n}(self): pass\n" for n in range(99))})
    assert repo.text("map", "a.py").endswith("Cart.step98:100\n")
    short = repo.text("map", "a.py", "--budget", 200)
    assert short.endswith(f"left out: {100 - short.count('Cart')} less used definitions (raise --budget)\n")
    assert repo.json("map", "a.py", "--budget", 200)["truncated"]


JAVA = "src/main/java/com/example/demo"
CONVENTIONS = {
    "a built bin": (
        {"package.json": '{"bin": {"hat": "./dist/run.js"}}', "src/run.ts": "go()\n"},
        "entry points: src/run.ts (hat)",
    ),
    "a Python script": (
        {
            "pyproject.toml": '[project.scripts]\nhat = "hats.run:go"\n',
            "src/hats/run.py": "import os\ndef go(): pass\n",
        },
        "entry points: src/hats/run.py:2 (hat)",
    ),
    "a Cargo bin": (
        {"Cargo.toml": '[[bin]]\npath = "hat.rs"\n', "hat.rs": "fn main() {}\n", "build.rs": "fn main() {}\n"},
        "entry points: hat.rs:1",
    ),
    "a Java package named example": (
        {"pom.xml": "<project/>", f"{JAVA}/App.java": "class App {\n  static void main(String[] a) {}\n}\n"},
        f"entry points: {JAVA}/App.java:2",
    ),
    "only scripts": ({"scripts/a.py": "def main(): pass\n", "b.txt": "b"}, "entry points: scripts/a.py:1"),
    "annotated routes": (
        {
            f"{JAVA}/Hats.java": 'class Hats {\n  @GetMapping("/hats")\n  void list() {}\n}\n',
            f"{JAVA}/Note.java": '// @GetMapping("/old")\nclass Note {}\n',
        },
        f"routes: {JAVA}/Hats.java",
    ),
    "file-based routes": (
        {f"src/app/{n}/page.tsx": "x()\n" for n in "abc"} | {f"src/app/api/{n}/route.ts": "x()\n" for n in "abc"},
        "routes: src/app/ 3, src/app/api/ 3",
    ),
    "a table of routes": (
        {"config/routes.rb": "Rails.application.routes.draw do\nend\n", "Gemfile": "gem 'rails'\n"},
        "routes: config/routes.rb",
    ),
    "models": (
        {"hats/tables.py": "class Hat(Base):\n    __tablename__ = 'hats'\n", "db/schema.prisma": "model Hat {}\n"},
        "schemas: db/schema.prisma, hats/tables.py",
    ),
    "a description": ({"package.json": '{"description": "Sells\\nhats."}', "a.js": "x()\n"}, "about: Sells hats."),
    "a README that starts with other things": (
        {"README.rst": "====\nHats\n====\n\n.. image:: a b c d e f\n\nIt sells hats\nto all who ask.\n", "a.py": "x"},
        "about: Hats: It sells hats to all who ask.",
    ),
    "a broken manifest": ({"package.json": '{"bin": [', "a.js": "x()\n"}, "manifests: package.json"),
}


@pytest.mark.parametrize("case", CONVENTIONS)
def test_a_map_knows_the_conventions_of_ecosystems(repo, case):
    files, line = CONVENTIONS[case]
    assert line in repo.write(files).text("map").splitlines()


def test_a_workspace_names_its_larger_packages_first(repo):
    for name, size in (("a", 1), ("b", 40)):
        repo.write({f"packages/{name}/package.json": json.dumps({"name": f"@hats/{name}"})})
        repo.write({f"packages/{name}/src/part{n}.ts": f"export function part{n}() {{}}\n" for n in range(size)})
    reply = repo.text("map", "--budget", 400)
    assert "manifests: packages/b/package.json (@hats/b), packages/a/package.json (@hats/a)\n" in reply
    assert "packages/ 43: b/ 41, a/ 2\n" in reply


@pytest.mark.parametrize("seed", range(3))
def test_a_map_of_any_tree_stays_within_its_budget_and_steers_no_terminal(repo, cost, seed):
    chance = random.Random(seed)

    def noise(length):
        return "".join(chance.choice(["\x1b", "[", "<", "](", "![", " ", "㐀", "x", "x"]) for _ in range(length))

    folders = ["src", "routes", "models", "migrations", "tests", ".hidden", noise(60), noise(5)]
    names = ["main.py", "package.json", "Dockerfile", "1.sql", "page.tsx", "pyproject.toml", noise(40) + ".py"]
    texts = ["def main(): pass\n", json.dumps({"name": noise(500), "bin": "../" * 9}), f"CMD {noise(300)}\n", ""]
    for _ in range(60):
        path = "/".join([*chance.choices(folders, k=chance.randint(0, 4)), chance.choice(names)])
        repo.write({path: chance.choice(texts)})
    repo.write({"README.md": f"# {noise(200)}\n\n{noise(2000)}\n"})
    for budget in (200, chance.randint(201, 900), 1500):
        text = repo.text("map", "--budget", budget)
        assert cost(text) <= budget and "\x1b" not in text and re.match(r"\d+ files", text)
        reply = repo.text("map", "--budget", budget, "--json")
        assert cost(reply) <= budget and json.loads(reply)["budget"] == budget


def test_an_empty_repository_and_a_lone_hidden_file_have_a_map(repo):
    assert repo.text("map") == "0 files\n"
    assert repo.write({".editorconfig": "root = true\n"}).text("map").startswith("1 file\n")
