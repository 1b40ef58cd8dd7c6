"""read: definitions, ranges and files, exactly."""

import json
import random
import re
import time

import pytest

SEND = '    @retry\n    def send(self, blob):  \n\t\n        return "' + "x" * 500 + '\x0c"\n'
FILES = {
    "app/upload.py": (
        "import os\n\n\nclass Uploader:\n    limit = 3\n\n" + SEND + "\n\nclass Eager(Uploader):\n    pass\n"
    ).encode(),
    "app/mail.py": "class Mailer:\n    def send(self, letter):\n        return letter\n",
    "app/backoff.py": "# Doubles.\ndef next_delay(attempt):\n    return 2**attempt\n",
    "tests/test_backoff.py": "def next_delay(attempt):\n    return 0\n",
    "notes.txt": "one\ntwo\nthree",
}


@pytest.fixture
def project(repo):
    return repo.write(FILES)


def long_function(name, lines):
    return f"def {name}():\n" + "".join(f"    value{n} = compute({n})\n" for n in range(2, lines + 1))


def test_several_targets_come_exact_and_whole_in_the_order_asked(project):
    assert project.text("read", "Uploader.send", "notes.txt:2-3", "app/mail.py") == (
        f"## app/upload.py:7-10  Uploader.send\n{SEND}"
        "## notes.txt:2-3\ntwo\nthree\n"
        f"## app/mail.py:1-3\n{FILES['app/mail.py']}"
    )


@pytest.mark.parametrize(
    "target",
    [
        "app/upload.py:send",
        "app/upload.py::Uploader::send",
        "upload.py:10",
        "./app/upload.py:8:5",
        "app/upload.py#L7-L10",
    ],
)
def test_the_ways_to_name_one_definition(project, target):
    (result,) = project.json("read", target)["results"]
    assert (result["path"], result["start_line"], result["end_line"]) == ("app/upload.py", 7, 10)
    assert (result["status"], result["text"]) == ("whole", SEND)


def test_lines_are_numbered_only_on_request(project):
    assert project.text("read", "-n", "Mailer.send").splitlines()[1:] == [
        "2     def send(self, letter):",
        "3         return letter",
    ]


def test_no_line_comes_twice(project):
    text = project.text("read", "Uploader.send", "Uploader", "Uploader")
    assert text.count(SEND) == 1 and text.count("(within another passage here)") == 2


def test_overlapping_targets_are_paid_for_once(repo):
    source = long_function("big", 301)
    text = repo.write({"o.py": source}).text("read", "o.py:10-300", "o.py:1-301", "big")
    assert source in text and text.count("value200 =") == 1 and "not shown" not in text


def test_many_targets_get_bodies_before_headings(repo):
    repo.write({"a.py": "".join(f"def f{n}():\n    return {n}\n" for n in range(400))})
    text = repo.text("read", *(f"f{n}" for n in range(400)), "--budget", 2000)
    assert text.count("    return") > 70 and "not shown" not in text
    assert f"not read: the last {400 - text.count('## ')} of 400" in text


def test_a_function_is_whole_where_a_macro_misleads_the_grammar(repo):
    source = "int parse(int s)\n{\n    MY_TRY\n    {\n        go(s);\n    }\n    MY_CATCH(Error&)\n    {\n        stop();\n    }\n\n    return s;\n}\n"
    inside = "".join(f"    {line}" if line.strip() else line for line in source.splitlines(True))
    repo.write({"a.hpp": f"class A\n{{\n{inside}\n    int after() {{ return 1; }}\n}};\n"})
    assert repo.text("read", "parse").endswith(inside)


def test_many_declarations_are_listed(repo):
    repo.write({f"{n}.thrift": "struct memo_tab {\n  1: i32 id\n}\n" for n in range(5)})
    lines = repo.text("read", "memo_tab").splitlines()
    assert lines[0] == "## 0.thrift:1-3  (5 declare this name: read one's range)" and lines[4:] == ["## 4.thrift:1-3"]


def test_brief_keeps_what_only_looks_like_a_comment(repo):
    source = 'def page():\n    x = 1\n    return """\n# Title\n# Second\n"""\n'
    assert repo.write({"a.py": source}).text("read", "-b", "page").endswith(source)


def test_the_end_of_a_path_is_enough(repo):
    repo.write({"a/x.txt": "one\n", "b/x.txt": "two\n"})
    assert repo.text("read", "x.txt:1-1") == "## a/x.txt:1\none\n## b/x.txt:1\ntwo\n"
    assert repo.text("read", "x.txt").splitlines()[1:] == ["a/x.txt:1", "b/x.txt:1"]
    assert repo.text("grep", "o", "x.txt") == "a/x.txt\n1:one\nb/x.txt\n1:two\n"


def test_ranges(project):
    assert (
        project.text("read", "notes.txt:1-1,3-")
        == "## notes.txt:1\none\n## notes.txt:3  (the file ends there)\nthree\n"
    )
    assert project.text("read", "app/upload.py:1").startswith("## app/upload.py:1-11\nimport os\n")
    assert project.write({"empty.py": ""}).text("read", "empty.py") == "## empty.py  (empty)\n"


def test_an_ambiguous_name_lists_its_candidates_and_shows_a_few_short_ones(project):
    text = project.text("read", "send")
    assert text.startswith("## app/mail.py:2-3  Mailer.send  (2 have this name, and all follow)") and text.endswith(
        SEND
    )
    assert [found["name"] for found in project.json("read", "send")["results"][0]["candidates"]] == [
        "Mailer.send",
        "Uploader.send",
    ]
    assert project.write({"app/v1/sms.py": long_function("send", 70)}).text("read", "send").splitlines() == [
        "## send  (3 have this name: read one as path:line)",
        "app/mail.py:2-3  Mailer.send",
        "app/upload.py:7-10  Uploader.send",
        "app/v1/sms.py:1-70  send",
    ]


def test_a_definition_that_no_grammar_sees_is_found_by_its_text(repo):
    repo.write(
        {
            "schema.zmodel": "model Team {\n  id Int\n}\n\nmodel User {\n  id Int\n\n  team Team\n}\nenum Role {}\n",
            "src/lib.rs": "feature! {\n    pub trait Filter<S> {\n        fn enabled(&self);\n    }\n}\n",
            "tests/it.rs": "enum Filter {}\n",
            "plugin.js": "export default (proto) => {\n  proto.shift = function () {\n    return 1\n  }\n}\n",
        }
    )
    assert repo.text("read", "Filter").startswith("## src/lib.rs:2-4")
    assert re.findall("^## .*", repo.text("read", "User", "lib.rs:Filter", "proto.shift"), re.M) == [
        "## schema.zmodel:5-9  (found by its text)",
        "## src/lib.rs:2-4  (found by its text)",
        "## plugin.js:2-4  proto.shift",
    ]


def test_a_namesake_in_a_test_is_no_rival_and_the_comment_above_comes_too(project):
    text = project.text("read", "next_delay")
    assert text == f"## app/backoff.py:1-3  next_delay  (also at tests/test_backoff.py:1-2)\n{FILES['app/backoff.py']}"


def test_overloads_come_together_and_a_constructor_is_not_its_class(repo):
    repo.write({"Job.java": "class Job {\n  Job() {}\n  void run() {}\n  void run(int n) {}\n}\n"})
    assert [result["start_line"] for result in repo.json("read", "run", "Job", "Job.Job")["results"]] == [3, 4, 1, 2]


def test_an_inherited_method_is_found_in_its_base(project):
    assert project.text("read", "Eager.send").startswith("## app/upload.py:7-10  Uploader.send  (inherited)\n")


@pytest.mark.parametrize(
    ("target", "nearest"),
    [
        ("next_dealy", "next_delay"),
        ("Uploader.sned", "Uploader.send"),
        ("delay", "next_delay"),
        ("app/mail.py:sent", "Mailer.send"),
    ],
)
def test_a_missing_name_lists_the_nearest(project, target, nearest):
    (result,) = project.json("read", target)["results"]
    assert result["status"] == "missing" and result["candidates"][0]["name"] == nearest
    assert f"  {nearest}\n" in project.text("read", target)


def test_near_and_partial_names_are_found_in_a_repository_too_large_to_read_whole(repo):
    repo.write({f"registers{i}.h": "".join(f"#define R{i}_{j} 1\n" for j in range(31_000)) for i in range(4)})
    repo.write({f"other{i}.py": "x = 1\n" for i in range(70)})
    repo.write({"jobs/sched.py": "def schedule():\n    pass\n", "b.py": "def receive_packet_list():\n    pass\n"})
    repo.write({"c.py": "class Mailer:\n    def deliver(self):\n        pass\n"})
    repo.write({"config/routes.rb": "Rails.application.routes.draw do\n  resources :photos\nend\n"})
    repo.write({"a.scss": ".card {\n  &__title { top: 0; }\n}\n", "a.js": "module.exports = function () {};\n"})
    time.sleep(0.05)  # a file that has only just changed gets no n-gram filter
    meant = dict.fromkeys(["shedule", "scheduule", "scxedule", "shcedule", "Timer.schedule", "schedu"], "schedule")
    meant |= {"recv_packet_list": "receive_packet_list", "Mailer.dlivr": "Mailer.deliver"}
    results = repo.json("read", *meant)["results"]
    assert [result["candidates"][0]["name"] for result in results] == list(meant.values())
    for part, name in {
        "ve_packet": "receive_packet_list",
        "mailer.deli": "deliver",
        "jobs.sched.sche": "schedule",
    }.items():
        assert [result["name"] for result in repo.json("symbol", part)["results"]] == [name]
    for part, path in {"DELETE /phot": "config/routes.rb", "card__tit": "a.scss", "defaul": "a.js"}.items():
        assert [result["path"] for result in repo.json("symbol", part)["results"]] == [path]


def test_a_long_function_is_whole_by_default_and_says_what_a_budget_cuts(repo):
    source = long_function("lengthy", 301)
    assert repo.write({"a.py": source}).text("read", "lengthy") == f"## a.py:1-301  lengthy\n{source}"
    cut = repo.text("read", "lengthy", "--budget", 300)
    rest = re.search(r"\.\.\. not shown: (\S+)", cut)[1]
    assert "(part of 1-301)" in cut
    assert "".join(cut.splitlines(True)[1:-1] + repo.text("read", rest).splitlines(True)[1:]) == source
    assert "value250 =" in repo.text("read", "a.py:250", "--budget", 300)


def test_a_long_file_or_class_comes_as_an_outline_with_ranges(repo):
    methods = "".join("    " + line for n in range(20) for line in long_function(f"step{n}", 20).splitlines(True))
    repo.write({"a.py": "class Big(Base):\n" + methods + "def after(): pass\n"})
    assert repo.text("read", "Big").splitlines()[1:4] == ["class Big(Base)", "2-21 step0", "22-41 step1"]
    lines = repo.text("read", "a.py").splitlines()
    assert "(outline" in lines[0] and lines[1:3] == ["1-401 Big", " 2-21 step0"] and lines[-1] == "402 after"
    assert repo.text("read", "Big", "--budget", 9000).endswith(methods)
    assert repo.json("read", "Big")["results"][0]["text"].endswith(methods)
    cut = repo.json("read", "Big", "--budget", 1000)
    assert cut["truncated"] and cut["results"][0]["outline"][1]["name"] == "Big.step1"


def test_brief_folds_comments_and_no_code(repo):
    doc = '    """Sums.\n\n    All of it.\n    """\n'
    repo.write(
        {
            "a.py": f"# Above.\ndef total():\n{doc}    a = 1\n    # One.\n    b = 2\n    # Two\n    # lines.\n    return 1\n"
        }
    )
    repo.write({"a.c": "int sum(int *p) {\n  /* a\n     b\n     c */ go();\n  *p = 1;\n  *p = 2;\n  // d\n  // e\n}\n"})
    assert doc in repo.text("read", "total")
    assert repo.text("read", "total", "sum", "-b") == (
        "## a.py:2-12  total\ndef total():\n... 4 comment lines\n    a = 1\n    # One.\n    b = 2\n"
        "... 2 comment lines\n    return 1\n"
        "## a.c:1-9  sum\nint sum(int *p) {\n... 2 comment lines\n     c */ go();\n  *p = 1;\n  *p = 2;\n"
        "... 2 comment lines\n}\n"
    )


def test_a_file_that_is_not_indexed_can_be_read_and_a_notebook_is_as_on_disk(repo):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": ["def plot():\n", "    pass\n"]}]}, indent=1)
    repo.write(
        {".gitignore": "out/\n", "out/a.js": "built\n", "big.log": "x\n" * 600_000 + "end\n", "n.ipynb": notebook}
    )
    assert repo.text("read", "out/a.js", "big.log:600001-600001") == "## out/a.js:1\nbuilt\n## big.log:600001\nend\n"
    assert repo.json("read", "plot")["results"][0]["text"] in notebook


@pytest.mark.parametrize("save", [lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16")])
def test_a_file_as_people_save_it_reads_the_same(repo, save):
    source = "def café():\n    return 'thé'\n"
    assert repo.write({"a.py": save(source)}).text("read", "café") == f"## a.py:1-2  café\n{source}"


BAD_TARGETS = {
    "notes.txt:9-12": "notes.txt: line 9 is past the end of the file, which has 3 lines",
    "notes.txt:99999999999999999999": "is past the end of the file",
    "notes.txt:3-2": "notes.txt:3-2: the range ends before it starts",
    "notes.txt:0": "lines are numbered from 1",
    "blob.dat": "blob.dat is binary",
    ".env:1": ".env may hold secrets",
    "alias.txt": ".env may hold secrets",
    "../outside.py": "../outside.py is outside the repository",
    "escape.py:1-1": "escape.py is outside the repository",
    "lib/mail.py": "lib/mail.py: no such file or folder in the repository; did you mean app/mail.py?",
    "app/uploads.py:1-5": "did you mean app/upload.py?",
    "app/": "app/ is a folder: winnow map outlines one",
}


def test_each_bad_target_gets_a_clear_error_and_spoils_no_other(project):
    project.write({"blob.dat": b"\0", ".env": "KEY=hunter2\n", "../outside.py": "hunter2\n"})
    (project.root / "escape.py").symlink_to(project.root.parent / "outside.py")
    (project.root / "alias.txt").symlink_to(".env")
    for target, said in BAD_TARGETS.items():
        assert said in project.winnow.error("read", target, cwd=project.root)
    text = project.text("read", *BAD_TARGETS, "Mailer.send", status=1)
    assert all(said in text for said in BAD_TARGETS.values())
    assert text.endswith("return letter\n") and "hunter2" not in text


def test_no_reply_is_over_its_budget_and_what_is_called_whole_is(repo, tiktoken_encoding):
    deep = "/".join(["a_directory_with_a_long_name_\U0001f9ea"] * 12)
    source = "".join(long_function(f"f{n}", 2 + n * 7) for n in range(30))
    repo.write({"a.py": source, f"{deep}/w.py": f"def wide(): '{'𠜎' * 900}'\ndef f1(): pass\n"})
    targets = [f"f{n}" for n in range(30)] + ["a.py", "a.py:5-900", "wide", "f1", "f1x", "𠜎" * 200]
    encoding, rng = tiktoken_encoding("o200k_base"), random.Random(2)
    for _ in range(40):
        budget = rng.choice([200, int(200 * 50 ** rng.random())])
        words = ["read", *rng.choices(targets, k=rng.choice([1, 3, 60])), "--budget", budget]
        text, reply = repo.text(*words), repo.text(*words, "--json")
        assert max(len(encoding.encode_ordinary(out)) for out in (text, reply)) <= budget, words
        for result in json.loads(reply)["results"]:
            if result.get("path") == "a.py" and result["text"]:
                lines = source.splitlines(True)[result["start_line"] - 1 : result["end_line"]]
                assert result["text"] == "".join(lines)
                assert (result["status"] == "whole") == (len(lines) == result["total_lines"])
