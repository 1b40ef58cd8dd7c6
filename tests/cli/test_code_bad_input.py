"""Wrong requests get a clear error; awkward files get a counted skip and stop nothing."""

import json
import os
import shutil
import subprocess

import pytest

GOOD = {"good.py": "def fine(): pass\n"}


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["search", "x", "--repo", "nowhere"], 1, "cannot open nowhere: No such file or directory"),
        (["index", "good.py"], 1, "good.py is not a directory"),
        (["index", "~"], 1, "is your home directory, not a project"),
        (["index", "/"], 1, "/ is the root directory, not a project"),
        (["context", "  "], 2, "the query is empty"),
        (["context", "-"], 2, "the query is empty"),
        (["context"], 2, "context needs QUERY"),
        (["context", "x", "--budget", "199"], 2, "a budget of 199 tokens is too small: the least is 200"),
        (["context", "x", "--budget", "lots"], 2, "budget must be an integer (got 'lots')"),
        (["context", "x", "--budjet", "300"], 2, "unknown flag '--budjet'; did you mean '--budget'?"),
        (["serach", "x"], 2, "unknown command 'serach'; did you mean 'search'?"),
        (["impact", "x", "--direction", "left"], 2, "direction must be one of: up down both"),
        (["index", "--data-dir", "good.py/x"], 1, "choose a writable place with --data-dir"),
    ],
)
def test_a_wrong_request_names_its_cause(repo, winnow, args, status, message):
    repo.write(GOOD)
    done = winnow.run(*args, status=status, cwd=repo.root)
    assert message in done.stderr.decode() and done.stdout == b""
    reply = json.loads(winnow.error("--json", *args, status=status, cwd=repo.root))
    assert reply["ok"] is False and message in reply["error"]


def test_flags_go_before_or_after_the_command_and_a_query_may_start_with_a_dash(repo):
    repo.write(GOOD)
    assert repo.text("--limit", 1, "--repo=.", "search", "fine") == repo.text("search", "fine", "--limit", 1)
    assert "good.py" in repo.text("search", "- is this fine") and "good.py" in repo.text("search", "--", "--fine")


def test_a_home_directory_in_git_is_not_taken_for_the_project(repo, winnow):
    repo.write(GOOD).git("init", "-q", winnow.home)
    assert repo.json("index")["root"] == str(repo.root)


def test_awkward_files_are_counted_and_explained(repo):
    outside = repo.winnow.home / "outside.py"
    outside.write_text("def private_thing(): pass\n")
    repo.write(
        GOOD
        | {
            "blob.dat": b"\x00\x01\x02binary",
            "huge.txt": b"word \n" * 200_000,
            "bundle.js": b"function a(){return b};" * 1000,
            ".env": "PASSWORD=private_thing\n",
            "prod.env": "PASSWORD=private_thing\n",
            "deploy": "Bag Attributes\n-----BEGIN OPENSSH PRIVATE KEY-----\nprivate_thing\n",
            "latin.py": b"def caf\xe9(): pass\n",
            "broken.py": "def before(): pass\ndef (:\ndef after(): pass\n",
            "empty.py": "",
        }
    )
    os.symlink(".", repo.root / "loop")
    os.symlink(outside, repo.root / "link.py")
    os.mkfifo(repo.root / "pipe.py")
    status = repo.status()
    assert {reason: group["paths"] for reason, group in (status["skipped"] | status["warnings"]).items()} == {
        "binary": ["blob.dat"],
        "too_large": ["huge.txt"],
        "minified": ["bundle.js"],
        "symlink": ["link.py", "loop"],
        "special": ["pipe.py"],
        "secret": [".env", "deploy", "prod.env"],
        "invalid_utf8": ["latin.py"],
        "syntax_error": ["broken.py"],
    }
    assert "2 skipped: symbolic link (never followed)\n    link.py\n    loop\n" in repo.text("status")
    assert all(repo.json("symbol", name)["exact"] for name in ["fine", "café", "before", "after"])
    assert all(
        "huge.txt is not indexed: too large" in repo.text(command, "huge.txt") for command in ["context", "impact"]
    )
    assert repo.paths("private_thing") == set()


def test_a_directory_swapped_for_a_link_is_not_followed(repo):
    repo.write({"lib/a.py": "def inside(): pass\n"}).text("index")
    (repo.root / "lib").rename(repo.winnow.home / "moved")
    os.symlink(repo.winnow.home / "moved", repo.root / "lib")
    assert repo.paths("inside") == set()


def test_what_cannot_be_read_is_skipped_until_it_can(repo, winnow):
    repo.write(GOOD | {"locked.py": "marker = 1\n", "closed/a.py": "marker = 2\n"})
    if os.geteuid() == 0:
        # Root reads everything, unless it gives up that power.
        wrapper = winnow.home / "unprivileged"
        wrapper.write_text(
            f'#!/bin/sh\nexec {shutil.which("setpriv")} --bounding-set=-dac_override,-dac_read_search {winnow.binary} "$@"\n'
        )
        wrapper.chmod(0o700)
        winnow.binary = wrapper
    for name in ["locked.py", "closed"]:
        (repo.root / name).chmod(0)
    assert repo.status()["skipped"]["unreadable"]["paths"] == ["closed", "locked.py"]
    for name in ["locked.py", "closed"]:
        (repo.root / name).chmod(0o700)
    assert repo.paths("marker") == {"locked.py", "closed/a.py"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_file_gives_the_same_pack_however_it_was_saved(repo, save):
    source = 'def brew():\n    """Makes café – quickly."""\n    return pour()\n\ndef pour():\n    return 1\n'
    clean = repo.write({"a.py": source}).text("context", "café")
    assert "3     return pour()" in clean
    assert repo.write({"a.py": save(source)}).text("context", "-", stdin=save("café\n")) == clean


@pytest.mark.parametrize(
    ("codec", "sentence"),
    [
        ("cp1251", "Эта функция проверяет, что пользователь может изменить свой пароль и войти на сайт."),
        ("shift_jis", "この関数は、ユーザーがパスワードを変更してサイトにログインできることを確認します。"),
    ],
)
def test_a_file_in_another_code_page_is_read_as_its_text(repo, codec, sentence):
    source = f"# {sentence}\n" * 3 + 'END = "\\n"\n'
    clean = repo.write({"a.py": source}).text("grep", ".")
    assert sentence in clean and "\\n" in clean
    assert repo.write({"a.py": source.encode(codec)}).text("grep", ".") == clean
    repo.text("index")
    status = repo.text("status")
    assert "a character set that was guessed" in status and "1252" not in status
    assert repo.status()["warnings"]["invalid_utf8"]["paths"] == ["a.py"]


@pytest.mark.parametrize(
    "words",
    ["é", "the naïve reader of this line will find that it is in English – mostly", "Проверяет пароль пользователя"],
)
@pytest.mark.parametrize(("stray", "shown"), [(b"\xff", "ÿ"), (b"\xe9", "é"), (b"\x93", "“")])
def test_a_stray_byte_spoils_nothing_round_it(repo, words, stray, shown):
    repo.write({"a.txt": words.encode() + stray + words.encode()})
    assert words + shown + words in repo.text("grep", ".")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("deep.py", "x = " + "[\n" * 20_000 + "]\n" * 20_000),
        ("nested.js", "function f() {\n" * 3000 + "}\n" * 3000),
        ("chain.js", "a" + "\n.b()" * 20_000),
        ("wide.go", "package p\nvar " + ",\n".join(f"v{n}" for n in range(5000)) + " int\n"),
        ("Long.java", "import " + "A.\n" * 50_000 + "Foo;\nclass B { void f() { Foo(); } }\n"),
        ("empty.lua", 'local a = require("plugins.")\nlocal b = require("")\na.f()\n'),
        ("scopes.cc", "API_X " + "a::\n" * 50_000 + "b c;\n"),
    ],
    ids=lambda value: value[:9],
)
def test_extreme_source_is_indexed_and_answered(repo, name, source):
    repo.write(GOOD | {name: source + "\n# marker\n"})
    assert repo.paths("marker") == {name} and "parser_failed" not in repo.status()["warnings"]
    assert name in repo.text("context", name) and name in repo.text("impact", name, "--max-nodes", 20)


def test_a_terminal_gets_colour_unless_it_is_refused(repo, winnow):
    def on_terminal(env):
        pty = pytest.importorskip("pty")
        ours, theirs = pty.openpty()
        subprocess.run(
            [winnow.binary, "context", "fine"], cwd=repo.root, env=winnow.env | env, stdout=theirs, check=True
        )
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as screen:
            return screen.read(4096)

    repo.write(GOOD)
    assert on_terminal({}).startswith(b"\x1b[1;36m## good.py")
    assert on_terminal({"NO_COLOR": "1"}).startswith(b"## good.py")


def test_files_that_hold_credentials_are_never_shown(repo):
    names = [".npmrc", ".netrc", ".pypirc", "app/.htpasswd", "terraform.tfstate"]
    repo.write(dict.fromkeys([*names, "notes.txt"], "authToken=hunter2\n"))
    assert repo.paths("authToken") == {"notes.txt"}


def test_index_takes_one_repository(winnow):
    assert "once" in winnow.error("index", "a", "--repo", "b", status=2)
