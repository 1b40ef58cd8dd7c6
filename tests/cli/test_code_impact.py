"""What `impact` says of interfaces, and of the occurrences of a name that the graph cannot explain."""

import pytest

STORE = """
    package ex
    type Driver interface{ Save(s string) error }
    type Sqlite struct{}
    func (d *Sqlite) Save(s string) error { return insertRow(s) }
    func insertRow(s string) error { return nil }
    func Through(d Driver) { d.Save("x") }
    func Direct(d *Sqlite) { d.Save("x") }
    func Top() { Through(nil) }
"""


def headings(repo, *args):
    return [line for line in repo.text("impact", *args).splitlines()[1:] if not line.startswith(" ")]


def reached(repo, target, side):
    (result,) = repo.json("impact", target)["results"]
    return [entry["node"]["qname"] for entry in result["blast_radius"][side]]


def test_an_interface_is_passed_through_both_ways(repo):
    repo.write({"a.go": STORE})
    assert reached(repo, "Top", "downstream") == ["a.Through", "a.Driver.Save", "a.Sqlite.Save", "a.insertRow"]
    assert reached(repo, "insertRow", "upstream") == ["a.Sqlite.Save", "a.Direct", "a.Through", "a.Top"]
    assert headings(repo, "Driver.Save", "--direction", "up", "--depth", 1) == [
        "called by (1):",
        "implemented by (1):",
        "used by, through an implementation (1):",
    ]
    assert headings(repo, "Sqlite.Save", "--direction", "up", "--depth", 1) == [
        "called by (1):",
        "called by, through its base (1):",
        "implements (1):",
    ]
    assert repo.users("Driver", "IMPLEMENTS") == ["a.go:3"]


def test_a_call_through_a_sibling_or_through_super_reaches_no_override(repo):
    classes = "class Base:\n    def run(self): pass\nclass A(Base):\n    def run(self): work()\nclass B(Base):\n"
    repo.write({"a.py": classes + "    def go(self): self.run()\n    def up(self): super().run()\ndef work(): pass\n"})
    assert repo.users("A.run") == []
    assert reached(repo, "B.go", "downstream") == reached(repo, "B.up", "downstream") == ["a.Base.run"]
    assert (
        headings(repo, "A.run", "--direction", "up")[0] == "nothing here names it, but it may run in place of its base"
    )


def test_cycles_of_bases_and_of_exports_cost_only_themselves(repo):
    repo.write({"A.java": "class A extends B { void m() {} }\nclass B extends A { void m() { n(); } void n() {} }\n"})
    repo.write(
        {"x.ts": "export * from './y';\n", "y.ts": "export * from './x';\n", "real.ts": "export function lost() {}\n"}
    )
    repo.write({"z.ts": "import { lost } from './x';\nlost();\n"})
    assert repo.users("B.n") == ["A.java:2"] and repo.users("A.m", "OVERRIDES") == ["A.java:2"]
    assert repo.users("lost") == ["z.ts:2?"]


def test_nothing_is_never_said_while_the_name_is_in_config_or_a_string(repo):
    repo.write(
        {"a.py": "class A:\n    def purge(self): pass\nclass B:\n    def purge(self): pass\nB().purge()\n# purge\n"}
    )
    repo.write({"notes.md": "purge\n"})
    assert headings(repo, "A.purge", "--direction", "up") == [
        "no calls found; its name has 1 use bound to another definition"
    ]
    repo.write({"jobs.yaml": "nightly: purge\nother: purge_all\n", "b.py": "getattr(x, 'purge')\n"})
    assert repo.text("impact", "A.purge", "--direction", "up").splitlines()[1:] == [
        "no use could be bound, but its name occurs elsewhere",
        "other lines with this word (2):",
        "  b.py:1 | getattr(x, 'purge')",
        "  jobs.yaml:1 | nightly: purge",
    ]


def test_beside_real_uses_the_unexplained_are_counted_and_can_be_listed(repo):
    repo.write({"a.py": "class A:\n    def send(self, to): pass\nA().send(1)\ndef f(x, send):\n    x.send()\n"})
    assert "other lines with this word (2):\n  2 not listed (--only mentions lists them)" in repo.text("impact", "send")
    listed = repo.text("impact", "send", "--only", "mentions").splitlines()[2:]
    assert listed == ["  a.py:4  f | def f(x, send):", "  a.py:5  f | x.send()"]
    (result,) = repo.json("impact", "send")["results"]
    assert ([m["line"] for m in result["unexplained"]], result["summary"]["unexplained"]) == ([4, 5], 2)


def test_a_file_that_only_config_names_is_not_called_unused(repo):
    repo.write({"tools/seed.js": "run();\n", "package.json": '{"scripts": {"fill": "node tools/seed.js"}}\n'})
    assert headings(repo, "tools/seed.js", "--direction", "up")[1] == "also mentioned in (1):"


def test_a_type_stands_for_its_methods_in_other_files(repo):
    repo.write(
        {"a.go": "package ex\ntype T struct{}\n", "b.go": "package ex\nfunc (t T) M() { far() }\nfunc far() {}\n"}
    )
    assert reached(repo, "T", "downstream") == ["b.far"]


@pytest.mark.parametrize(
    ("target", "definition", "user"),
    [
        ("tidy", ("core/a.ts", "export function tidy() {}"), ("b.ts", "import { tidy } from 'engine';\ntidy();")),
        ("tidy", ("core/a.py", "def tidy(): pass"), ("b.py", "from engine.a import tidy\ntidy()")),
        ("tidy", ("a.c", "static void tidy(void) {}"), ("b.c", '#include "a.c"\nvoid (*f)(void) = tidy;')),
        ("tidy", ("a.py", "def tidy(): pass"), ("crontab", "MAILTO=me\n* * * * * manage tidy")),
        ("tidy", ("a.js", "export function tidy() {}"), ("b.js", "a();\n/* later */ run('tidy');")),
        ("scopeOnSale", ("A.php", "<?php class A { function scopeOnSale($q) {} }"), ("b.php", "<?php\nA::onSale();")),
        (
            "getFullNameAttribute",
            ("A.php", "<?php class A { function getFullNameAttribute() {} }"),
            ("b.blade.php", "<p>\n{{ $user->full_name }}"),
        ),
        ("getTotal", ("A.java", "class A { int getTotal() { return 1; } }"), ("b.html", "<p>\n${cart.total}")),
        ("paid_at", ("a.sql", "create table t (paid_at date);"), ("b.py", "a()\nrun('SELECT PAID_AT FROM t')")),
        ("paid_at", ("a.sql", "create table t (paid_at date);"), ("b.ts", "a();\nshow(order.paidAt);")),
        (
            "nick_name",
            ("a.proto", "message U { string nick_name = 1; }"),
            ("b.go", "package b\nvar n = u.GetNickName()"),
        ),
        (
            ".top-bar",
            ("a.module.css", ".top-bar { top: 0 }"),
            ("b.jsx", "b();\nconst a = <p className={styles.topBar} />;"),
        ),
    ],
)
def test_a_use_that_cannot_be_bound_or_is_respelled_is_still_shown(repo, target, definition, user):
    reply = repo.write({path: text + "\n" for path, text in (definition, user)}).text(
        "impact", target, "--direction", "up"
    )
    assert f"  {user[0]}:2" in reply and "no calls found" not in reply and "nowhere" not in reply


@pytest.mark.parametrize(
    ("name", "source", "target", "reason"),
    [
        ("A.java", "class B extends Thread {}\nclass A extends B { public void run() {} }", "run", "base from outside"),
        ("a.rs", "struct A;\nimpl Drop for A { fn drop(&mut self) {} }", "drop", "base from outside"),
        ("a.py", "@task\ndef purge(): pass", "purge", "decorator"),
        ("a.py", "class A:\n    def __len__(self): pass", "__len__", "the language"),
        ("a.go", "package a\nfunc init() {}", "init", "the language"),
        ("a.py", "class A:\n    def __init__(self): pass", "__init__", "its type is made"),
        ("a.test.js", "it('adds up', () => {});", "a.test.js:1", "its runner"),
    ],
)
def test_a_sign_of_a_caller_outside_is_said(repo, name, source, target, reason):
    (line,) = headings(repo.write({name: source + "\n"}), target, "--direction", "up")
    assert line.startswith("no calls found, but ") and reason in line


def test_code_that_is_really_unused_is_called_so_and_its_prototype_is_shown(repo):
    repo.write({"a.c": "int idle(void) { return 1; }\n", "z.h": "int idle(void);\n"})
    assert repo.text("impact", "idle", "--direction", "up").splitlines()[1:] == [
        "no calls found",
        "declared in (1):",
        "  z.h:1 | int idle(void);",
    ]


def test_mentions_in_the_product_come_first_and_a_longer_name_with_hyphens_is_weak(repo):
    repo.write({"a.css": ".btn { top: 0 }\n", "big.html": '<a class="btn-large">\n'})
    repo.write({"examples/a.html": '<a class="btn">\n', "page.html": '<a class="btn">\n'})
    (result,) = repo.json("impact", ".btn")["results"]
    assert [mention["path"] for mention in result["unexplained"]] == ["page.html", "examples/a.html", "big.html"]


def test_a_file_s_name_means_the_file_before_a_definition_named_like_its_extension(repo):
    repo.write({"server.c": "int port;\n", "server/a.py": "c = 1\n"})
    assert repo.json("neighbors", "server.c")["node"]["path"] == "server.c"


def test_a_missing_file_is_not_taken_for_a_definition_named_like_its_extension(repo):
    repo.write({"net/tcp.c": "int c;\n"})
    assert repo.json("symbol", "net/udp.c")["results"] == []
    assert "no such file" in repo.winnow.error("read", "net/udp.c", cwd=repo.root)


@pytest.mark.parametrize("path", ["my store.go", "app/(shop)/[id]/store.go"])
def test_a_place_may_have_spaces_and_brackets_in_its_path(repo, path):
    repo.write({path: STORE, "store.go": "package other\n" + "func Other() {}\n" * 9})
    (result,) = repo.json("impact", f"{path}:5")["results"]
    assert (result["target"]["path"], result["target"]["name"]) == (path, "insertRow")
