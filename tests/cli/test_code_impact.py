"""What `impact` says of interfaces, and of the occurrences of a name that the graph cannot explain."""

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
    assert headings(repo, "A.purge", "--direction", "up") == ["no calls found"]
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
