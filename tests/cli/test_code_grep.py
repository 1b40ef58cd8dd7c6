"""grep: every match, as ripgrep finds them, and what is shown when they are too many."""

import json
import random
import re
import shutil
import subprocess

import pytest
from agents_support import connected
from conftest import ROOT

FILES = {
    "app/upload.py": """
        from app.backoff import next_delay


        class Uploader:
            def send(self, blob):
                for attempt in range(3):
                    wait = next_delay(attempt)
                return blob
    """,
    "app/backoff.py": "def next_delay(attempt):\n    return 2**attempt\n",
    "tests/test_backoff.py": "def test_grows():\n    assert next_delay(2) > next_delay(1)\n",
    "README.md": "# Uploads\n\nSee next_delay.\n",
    "web/form.ts": "export const NextDelay = 'é€ --json -h';\n",
}


@pytest.fixture
def project(repo):
    return repo.write(FILES)


def places(repo, *args, **options):
    reply = repo.json("grep", *args, **options)
    return sorted(f"{match['path']}:{match['line']}" for match in reply["matches"])


def test_matches_are_grouped_unindented_and_placed_with_definitions_and_source_first(project):
    assert project.text("grep", "next_delay").splitlines() == [
        "app/backoff.py",
        "1-2:def next_delay(attempt):",
        "app/upload.py",
        "1:from app.backoff import next_delay",
        "in Uploader.send 5-8",
        "7:wait = next_delay(attempt)",
        "tests/test_backoff.py",
        "2:assert next_delay(2) > next_delay(1)",
        "README.md",
        "3:See next_delay.",
        "5 matches in 4 files",
    ]


def test_json_has_every_line_as_it_is(project):
    reply = project.json("grep", "wait =")
    assert (reply["total"], reply["truncated"]) == (1, False)
    assert reply["matches"] == [{"path": "app/upload.py", "line": 7, "text": "            wait = next_delay(attempt)"}]


def test_one_file_needs_no_heading_and_surrounding_lines_keep_their_shape(project):
    assert project.text("grep", "-A1", "-B", "1", "for attempt", "app/upload.py").splitlines() == [
        "in Uploader.send 5-8",
        "5-def send(self, blob):",
        "6:    for attempt in range(3):",
        "7-        wait = next_delay(attempt)",
    ]
    assert project.text("grep", "-H", "wait", "app/upload.py").startswith("app/upload.py\n")
    assert [line["line"] for line in project.json("grep", "-C1", "for attempt")["context"]] == [5, 7]


def test_methods_of_one_name_are_told_apart(repo):
    repo.write({"a.py": "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n"})
    assert repo.text("grep", "def run", "a.py") == "2:def run(self): pass  (in A)\n4:def run(self): pass  (in B)\n"


def test_function_context_gives_whole_functions_and_then_the_other_matches(project):
    function = "## app/backoff.py:1-2  next_delay\ndef next_delay(attempt):\n    return 2**attempt\n"
    assert project.text("grep", "-W", r"2\*\*") == function
    text = project.text("grep", "-W", "next_delay")
    assert text.startswith(function + "## app/upload.py:5-8  Uploader.send\n    def send(self, blob):\n")
    assert text.partition("## other matches\n")[2].splitlines() == [
        "app/upload.py",
        "1:from app.backoff import next_delay",
        "tests/test_backoff.py",
        "2:assert next_delay(2) > next_delay(1)",
        "README.md",
        "3:See next_delay.",
        "5 matches in 4 files",
    ]


def test_function_context_gives_a_long_function_round_its_match_unless_its_name_matched(repo):
    source = "def lengthy():\n" + "".join(f"    v{n} = {n}\n" for n in range(2, 61))
    repo.write({"a.py": source})
    lines = repo.text("grep", "-W", "v30").splitlines()
    assert (lines[0], lines[1], lines[-1]) == ("## a.py:22-38  (in lengthy 1-60)", "    v22 = 22", "    v38 = 38")
    assert repo.text("grep", "-W", "def lengthy").endswith(source)
    struct = "struct Opts {\n    #[arg(short)]\n    threads: u32,\n}\n"
    assert repo.write({"cli.rs": struct}).text("grep", "-W", "threads") == f"## cli.rs:1-4  Opts\n{struct}"


def test_tests_inside_a_source_file_come_after_its_code(repo):
    tests = "".join(f"    fn case{n}() {{\n        connect();\n    }}\n" for n in range(3))
    repo.write({"src/lib.rs": f"mod tests {{\n{tests}}}\nfn open() {{\n    connect();\n}}\n"})
    assert re.findall("^## .*", repo.text("grep", "-W", "connect"), re.M) == [
        "## src/lib.rs:12-14  open",
        "## other matches",
    ]


def test_lists_of_files(project):
    assert project.text("grep", "-l", "next_delay", "app", "README.md") == "app/backoff.py\napp/upload.py\nREADME.md\n"
    assert project.text("grep", "-c", "attempt") == "app/backoff.py:2\napp/upload.py:2\n"
    assert project.text("grep", "--files", "-g", "*.{md,ts}") == "web/form.ts\nREADME.md\n"
    assert project.text("grep", "--files", "tests") == "tests/test_backoff.py\n"
    assert project.json("grep", "-c", "wait")["files"] == [{"path": "app/upload.py", "count": 1}]


@pytest.mark.parametrize("flags", [["-e", "--json"], ["-e", "-h"], ["-Fe", "-h"], ["--regexp=-h"], ["--", "-h"]])
def test_a_pattern_may_look_like_a_flag(project, flags):
    assert project.text("grep", *flags).startswith("web/form.ts\n1:export")


PATTERNS = [
    *[[text] for text in (r"arena", r"\bStr\b|size_t|^#if", r"\w+_free\(", r"^$", r"^\s*}$", r"\s+$", r"[^;]*;$")],
    *[[text] for text in (r"\)\s+\{", r"\Astatic", r"if \((len|!text|at)", r"(?i)ERROR_(SET|INPUT)", r"x*", r"É|\w€")],
    *[[text] for text in (r"arenas?,", r"[[:upper:]xyz]_MAX", r"(a|e){1,100}rr", r"size_t|\w+\.len\b", r"\x41rena")],
    ["-i", "straße|STR_none|é"],
    ["-S", "str_none"],
    ["-S", "Str_none|Buf"],
    ["-S", r"\Wbuf\W"],
    ["-w", "len"],
    ["-w", "-F", "text.len"],
    ["-F", "-e", "(Str){", "-e", "[i]"],
    ["-x", "#endif"],
    ["-v", "e"],
    ["-m2", "return"],
    ["-U", r"\{\n\s+return"],
    ["-U", r"(?s)typedef struct \{.*?\}"],
    ["-U", r"^\n"],
    ["-t", "c", "-T", "h", "bool"],
    ["-g", "*.h", "-g", "!str*", "bool"],
    ["-g", "!base", "."],
    ["-g", "base/**/*.{c,txt}", "."],
    ["-rn", "include", "base/str.c", "base/buf.h"],
]


def test_it_finds_the_lines_that_ripgrep_finds(repo):
    shutil.copytree(ROOT / "src/base", repo.root / "base")
    repo.write({"odd.txt": "é€\nÉ STRAßE \n\n\nlast {", "empty.txt": "", "long.txt": "é" * 3000 + " arena\n"})
    for words in PATTERNS:
        theirs = [word.replace("-rn", "-n") for word in words]
        command = ["rg", "--no-config", "-Hn", "--no-heading", *theirs]
        rows = subprocess.run(command, cwd=repo.root, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
        reply = repo.json("grep", *words)
        ours = [f"{match['path']}:{match['line']}:{match['text']}" for match in reply["matches"]]
        assert ours and sorted(ours) == sorted(rows.split("\n")[:-1]), words
        assert reply["total"] == len(ours) and not reply["truncated"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_matches(repo, save):
    source = "def café():\n    return 'thé'\n"
    clean = repo.write({"a.py": source}).text("grep", "^def|é'$")
    assert repo.write({"a.py": save(source)}).text("grep", "^def|é'$") == clean and "2:return" in clean


def test_what_the_index_skips_is_searched_and_secrets_are_only_counted(repo):
    repo.write(
        {
            "big.log": "filler\n" * 200_000 + "TOKEN here\n",
            "app.min.js": "x=1;" * 5000 + "TOKEN=2;" + "y=1;" * 5000,
            ".github/ci.yml": "env: TOKEN\n",
            ".env": "TOKEN=hunter2\n",
            "deploy.txt": "-----BEGIN RSA PRIVATE KEY-----\nTOKEN hunter2\n",
            "blob.dat": b"\0TOKEN",
        }
    )
    text, reply = repo.text("grep", "-C3", "TOKEN"), repo.json("grep", "-C3", "TOKEN")
    assert "200001:TOKEN here" in text and re.search(r"^1:….{75}TOKEN=2;.{217}…$", text, re.M)
    assert ".env (1, not shown: it may hold secrets)" in text and "hunter2" not in text + json.dumps(reply)
    assert reply["total"] == 5 and {file["path"] for file in reply["files"] if "secret" in file} == {
        ".env",
        "deploy.txt",
    }
    assert "hunter2" not in repo.text("grep", "", ".env")
    assert ".github/ci.yml:1" not in places(repo, "--no-hidden", "TOKEN")


def test_ignored_files_are_searched_when_asked_for_or_named(repo):
    repo.write({".gitignore": "out/\n", "a.py": "needle\n"}).commit()
    repo.write(dict.fromkeys(["out/a.js", "node_modules/x/i.js", ".git/note"], "needle\n"))
    (repo.root / "out/link").symlink_to(repo.root / "a.py")
    assert places(repo, "needle") == ["a.py:1"]
    assert places(repo, "needle", "--no-ignore") == ["a.py:1", "node_modules/x/i.js:1", "out/a.js:1"]
    assert places(repo, "needle", "out", "node_modules/x/i.js") == ["node_modules/x/i.js:1", "out/a.js:1"]


def test_paths_are_from_the_root_or_from_here_and_may_be_globs(project):
    project.commit()
    inside = {"cwd": project.root / "app"}
    for path, count in [
        (".", 3),
        ("backoff.py", 1),
        ("app/backoff.py", 1),
        ("../tests", 1),
        ("**/test_*.py", 1),
        ("./b*.py", 1),
        ("../t*/*", 1),
        (f"{project.root}/*.md", 1),
    ]:
        assert project.winnow.json("grep", "next_delay", path, **inside)["total"] == count, path
    assert project.winnow.json("grep", "next_delay", ".", "--repo", project.root)["total"] == 5


def test_an_edit_is_seen_at_once(project):
    project.text("grep", "wait")
    project.write({"app/upload.py": "x = 1\n\ndef moved():\n    wait = 1\n"})
    assert project.text("grep", "wait") == "app/upload.py\nin moved 3-4\n4:wait = 1\n"


def flood(repo):
    functions = "".join(f"def step{n}():\n    common({n})\n    common(0)\n" for n in range(12))
    repo.write({f"app/part{n:02}.py": functions for n in range(40)})
    repo.write({f"tests/test_{n:02}.py": functions for n in range(40)})
    return repo.write({"zoo/z.py": functions + "def last():\n    rare()\n", "tests/test_z.py": "only_in_tests()\n"})


def test_a_flood_folds_fairly_and_gives_the_true_total(repo):
    text = flood(repo).text("grep", "common|rare|only_in_tests|absent")
    assert "38:rare()" in text and "1:only_in_tests()" in text
    assert re.search(r"^(also )?at step\d+:\d+ \+1", text, re.M) and re.search(r"^app/part\d+.py \(24\)$", text, re.M)
    assert "1946 matches in 82 files (common 1944, rare 1, only_in_tests 1, absent 0)" in text
    assert text.endswith("Narrow it, or raise --budget.\n")
    whole = repo.text("grep", "common|rare", "--budget", 100_000)
    assert len(re.findall(r"^\d+:", whole, re.M)) == 1945 and whole.endswith("\n1945 matches in 81 files\n")


def test_a_folded_definition_counts_all_its_matches(repo):
    repo.write({"a.py": "def first():\n" + "    needle()\n" * 2000})
    assert "\nalso at first:" in (text := repo.text("grep", "needle"))
    assert text.count(":needle()") + 1 + int(re.search(r" \+(\d+)", text)[1]) == 2000


def test_source_is_whole_before_tests_get_more_than_a_count(repo):
    repo.write({"a.py": "".join(f"needle({n})\n" for n in range(30)), "tests/test_a.py": "needle(1)\n" * 500})
    text = repo.text("grep", "needle")
    assert text.count(":needle(") == 30 and "\ntests/test_a.py (500)\n530 matches in 2 files, 30 shown." in text


def test_no_reply_is_over_its_budget_and_every_match_is_accounted_for(repo, tiktoken_encoding):
    deep = "/".join(["a_directory_with_a_long_name_\U0001f9ea"] * 12)
    flood(repo).write({f"{deep}/w.py": f"def common_{'x' * 300}():\n" + "    s = '𠜎𠜱 \x01 common'\n" * 90})
    encoding, rng = tiktoken_encoding("o200k_base"), random.Random(1)
    patterns = ["common", "rare|def", "|".join(f"𠜎{n}" * 9 for n in range(30)) + "|step", "𠜱", "nothing"]
    for _ in range(50):
        budget = rng.choice([200, int(200 * 40 ** rng.random())])
        flags = rng.choice([[], [], ["-C2"], ["-A200"], ["-l"], ["-c"], ["-v"], [deep]])
        words = ["grep", rng.choice(patterns), *flags]
        text, reply = repo.text(*words, "--budget", budget), repo.text(*words, "--budget", budget, "--json")
        assert max(len(encoding.encode_ordinary(out)) for out in (text, reply)) <= budget, words
        assert len(encoding.encode_ordinary(repo.text(*words, "-W", "--budget", budget))) <= budget, words
        cut, whole = json.loads(reply), repo.json(*words)
        assert cut["total"] == whole["total"] and cut["truncated"] == (cut != whole), words
        if not {"-l", "-c"} & set(flags) and len(re.findall(r"^\d+(?:-\d+)?:", text, re.M)) < whole["total"]:
            assert f"\n{whole['total']} matches" in f"\n{text}", words


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["a(b"], 1, "bad pattern 'a(b': missing closing parenthesis, at character 3"),
        (["-e", "fine", "-e", "[z-a]"], 1, "bad pattern '[z-a]': range out of order"),
        (["-rZ", "x"], 2, "unknown flag '-Z' in '-rZ'"),
        (["--no-ignor", "x"], 2, "did you mean '--no-ignore'?"),
        (["-A", "x", "y"], 2, "-A must be an integer (got 'x')"),
        (["-A", "-1", "y"], 2, "--after-context must not be negative"),
        (["x", "-g"], 2, "-g needs a value"),
        (["-t", "cobol", "x"], 2, "unknown file type 'cobol'"),
        ([], 2, "grep needs PATTERN"),
        (["x", "nowhere"], 1, "nowhere: no such file or folder"),
        (["x", "*.cobol"], 1, "*.cobol: no such file or folder"),
        (["x", "../outside.txt"], 1, "../outside.txt is outside the repository"),
        (["x", "escape"], 1, "escape is outside the repository"),
        (["x", ".git/config"], 1, "is version control's own"),
        (["x", "blob.dat"], 1, "blob.dat is binary"),
        (["(a+)+$"], 1, "the pattern '(a+)+$' backtracks too much, and was stopped in slow.txt"),
    ],
)
def test_bad_input_gets_a_clear_error(project, words, status, said):
    project.write({"blob.dat": b"\0x", "slow.txt": "a" * 60 + "!\n", "../outside.txt": "x\n"}).commit()
    (project.root / "escape").symlink_to(project.root.parent / "outside.txt")
    assert said in project.winnow.error("grep", *words, status=status, cwd=project.root)


def test_a_pattern_that_is_slow_at_every_place_is_stopped_too(repo):
    repo.write({"line.txt": "ab " * 300_000 + "\n"})
    assert "backtracks too much" in repo.winnow.error("grep", r"(\w).*\1\d", cwd=repo.root)


def test_a_bundle_that_is_too_slow_costs_only_itself(repo):
    repo.write({"app.min.js": "function a(e){return e};" * 100_000, "a.js": "function load(user) {}\n"})
    assert repo.text("grep", "function.*user") == "a.js\n1:function load(user) {}\n"
    text = repo.text("grep", "function.*[sz]e", status=1)
    assert text.startswith("a.js\n1:function load(user) {}\nnot searched: the pattern") and "app.min.js" in text


def test_flags_of_habit_change_nothing_and_piped_text_is_not_silently_ignored(project):
    habits = ["-rnNE", "--no-heading", "--color=never", "--sort", "path", "-M", 200, "--hidden"]
    assert project.text("grep", *habits, "wait") == project.text("grep", "wait")
    assert places(project, "next_delay", "--max-depth", 1) == ["README.md:3"]
    assert b"not what was piped in" in project.winnow.run("grep", "wait", stdin="wait", cwd=project.root).stderr


def test_one_bad_path_does_not_spoil_the_others(project):
    text = project.text("grep", "wait", "nowhere", "app", status=1)
    assert "7:wait = " in text and text.endswith("not searched: nowhere: no such file or folder in the repository\n")


def test_no_match_is_no_error_and_names_a_likely_slip(project):
    assert project.text("grep", "absent") == "No match in 5 files.\n"
    assert "write a|b" in project.text("grep", r"wait\|blob")
    assert "--multiline" in project.text("grep", r"blob\):\n")


@pytest.mark.parametrize("data_dir", [".", ".winnow"])
def test_a_data_directory_in_the_tree_is_never_searched(project, data_dir):
    before = project.commit().json("grep", "--files", "--no-ignore")["files"]
    assert project.json("grep", "--files", "--no-ignore", "--data-dir", data_dir)["files"] == before


def test_a_pattern_is_not_cut_at_a_nul(repo, winnow):
    repo.write({"a.txt": "alpha\nbeta\n"})
    with connected(winnow, repo.root) as server:
        assert "beta" in server.call("grep", pattern="beta", word_regexp=True)
        assert "a.txt" not in server.call("grep", pattern="alpha\0x", word_regexp=True)
        assert "a.txt" not in server.call("grep", pattern=".", regexp=["alpha\0x", "gamma"])


def test_a_path_that_is_at_the_root_and_here_gets_a_note_within_the_budget(repo, tiktoken_encoding):
    repo.write({"README.md": "root words\n" * 500, "sub/README.md": "inner\n", "only.md": "root\n"}).commit()
    note = "Took the root's README.md; this folder's is ./README.md\n"

    def here(*words):
        return repo.winnow.text(*words, "--budget", 200, cwd=repo.root / "sub")

    for words in (["grep", "inner", "README.md"], ["grep", "root", "README.md"], ["read", "README.md:1-500"]):
        text = here(*words)
        assert text.endswith(note) and len(tiktoken_encoding("o200k_base").encode(text)) <= 200
        assert "Took" not in here(*words, "--json") + repo.text(*words)
    assert "Took" not in here("read", "./README.md", "only.md")
    assert here("grep", "-l", "root", "README.md") == "README.md\n"
