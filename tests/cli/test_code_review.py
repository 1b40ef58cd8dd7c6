"""context --diff: the lines that it shows, the files that it names, and the states of git that it must get right."""

import json
import os
import random
import re
import time

import pytest
from agents_support import connected
from code_repo import Repo
from guidance_support import serving

NOTHING = "No match. No indexed file has changed.\n"
CHECK = "        if not user.is_admin:\n            raise PermissionError(user)\n"
ADMIN = f"""class Admin:
    def list_users(self):
        return []

    def delete_user(self, user, name):
        log(name)
{CHECK}        return self.store.drop(name)
"""
FILES = {
    "app/admin.py": ADMIN,
    "app/views.py": "from app.admin import Admin\n\n\ndef remove(user):\n    Admin().delete_user(user, 'x')\n",
    "tests/test_views.py": "from app.views import remove\n\n\ndef test_remove():\n    remove(None)\n",
}
UNCHECKED = {"app/admin.py": ADMIN.replace(CHECK, "")}
REMOVED_CHECK = "-        if not user.is_admin:\n-            raise PermissionError(user)\n"


def review(repo, *args):
    return repo.text("context", "--diff", *args)


def files_of(repo, *args):
    reply = repo.json("context", "--diff", "--budget", 100000, *args)
    return {file["path"]: (file["status"], file["added"], file["removed"]) for file in reply["files"]}


def orphans_of(repo, *args):
    items = repo.json("context", "--diff", "--budget", 100000, *args)["must_read"]
    found = [(item["path"], item["text"]) for item in items if item["why"] == "uses removed code"]
    return [f"{path}:{line.split()[0]}" for path, text in found for line in text.splitlines()]


def touch(repo, *names):
    for name in names:
        os.utime(repo.root / name, (1, 1))


def test_a_deleted_check_is_shown_under_its_definition_with_its_caller_and_test(repo):
    repo.write(FILES).commit().write(UNCHECKED)
    assert review(repo) == (
        "## app/admin.py:5-7  Admin.delete_user  (changed)\n"
        "@@ 6\n"
        "         log(name)\n"
        f"{REMOVED_CHECK}"
        "         return self.store.drop(name)\n"
        "\n"
        "called by  app/views.py:5  remove | Admin().delete_user(user, 'x')\n"
        "tested by  tests/test_views.py:5  test_remove | remove(None)\n"
        "1 file changed, +0 -2.\n"
    )
    assert "called by" not in review(repo, "--no-related")


def test_the_json_keeps_a_packs_keys_and_adds_the_files(repo, tiktoken_encoding):
    repo.write(FILES).commit().write(UNCHECKED)
    text = repo.text("context", "--diff", "--json")
    reply, pack = json.loads(text), repo.json("context", "Admin.delete_user")
    assert reply.keys() >= pack.keys() and reply["tokens"] == len(tiktoken_encoding("o200k_base").encode(text))
    for key in ["must_read", "top_hits", "related"]:
        assert reply[key][0].keys() == pack[key][0].keys()
    assert REMOVED_CHECK in reply["must_read"][0]["text"] and not reply["truncated"]
    assert reply["must_read"][0]["node_id"] == pack["must_read"][0]["node_id"]
    assert reply["files"] == [{"path": "app/admin.py", "status": "modified", "added": 0, "removed": 2, "shown": "all"}]
    limited = repo.json("context", "--diff", "--limit", 1)
    assert len(limited["must_read"]) == 1 and limited["truncated"]


def test_the_page_gets_the_same_text_in_parts(repo, winnow):
    repo.write(FILES).commit().write(UNCHECKED).text("index")
    with serving(winnow) as server:
        reply = server.json("/api/pack", {"diff": True, "repo": str(repo.root)})
        pack = server.json("/api/pack", {"query": "delete_user", "repo": str(repo.root)})
    assert reply["pack"]["text"] == review(repo) and REMOVED_CHECK in reply["items"][0]["code"]["text"]
    assert reply.keys() >= pack.keys()
    assert pack["items"][0].keys() - reply["items"][0].keys() == {"related", "unlisted_callers"}


def test_a_change_across_definitions_gives_each_its_own_lines(repo):
    repo.write(
        {"a.py": "def one():\n    return 1\ndef two(a):\n    return a\n\n\ndef three():\n    return 3\n"}
    ).commit()
    repo.write({"a.py": "def one():\n    return 11\ndef two(a, b):\n    return a\n"})
    assert review(repo) == (
        "## a.py:1-2  one  (changed)\n def one():\n-    return 1\n+    return 11\n"
        "## a.py:3-4  two  (changed)\n-def two(a):\n+def two(a, b):\n     return a\n"
        "## a.py:7-8  three  (removed)\n-\n-\n-def three():\n-    return 3\n"
        "\n1 file changed, +2 -6.\n"
    )


def test_a_new_or_deleted_file_is_shown_whole_under_one_heading(repo):
    repo.write(FILES).commit().write({"app/new.py": "import os\n\n\ndef a():\n    pass\n\n\ndef b():\n    pass\n"})
    (repo.root / "app/admin.py").unlink()
    text = review(repo)
    assert "## app/admin.py:1-9  Admin  (deleted)\n" + re.sub(r"(?m)^(?=.|\n)", "-", ADMIN) in text
    assert "## app/new.py:1-9  (new file)\n+import os\n+\n+\n+def a():\n+    pass\n+\n+\n+def b():\n" in text
    assert "## app/views.py:1-5  (uses removed code)\n1 from app.admin import Admin\n" in text


def test_the_counts_are_gits_and_the_lines_rebuild_the_file(repo):
    rng = random.Random(3)
    lines = ["", "}", "    a += 1;", "    b();", "    return a;", *(f"int f{n}(void) {{" for n in range(6))]
    before = {f"f{n}.{'c' if n % 2 else 'txt'}": rng.choices(lines, k=rng.randrange(1, 70)) for n in range(120)}
    after = {name: list(text) for name, text in before.items()}
    for text in after.values():
        for _ in range(rng.randrange(1, 9)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.randrange(5)] = rng.choices(lines, k=rng.randrange(5))

    def encoded(texts):
        return {name: "".join(line + "\n" for line in text).encode() for name, text in texts.items()}

    repo.write(encoded(before)).commit().write(encoded(after))
    counts = [line.split("\t") for line in repo.git("diff", "--minimal", "--numstat").decode().splitlines()]
    assert files_of(repo) == {name: ("modified", int(added), int(removed)) for added, removed, name in counts}
    items = repo.json("context", "--diff", "--budget", 10**6, "--no-related")["must_read"]
    for name, old in before.items():
        shown = [item for item in items if item["path"] == name and item["why"] in ("changed", "removed")]
        rows = [row for item in shown for row in item["text"].splitlines()]
        added, removed = ([row[1:] for row in rows if row[0] == mark] for mark in "+-")
        assert sorted(old + added) == sorted(after[name] + removed), name
        for item in (item for item in shown if item["why"] == "changed"):
            number = item["start_line"]
            for row in item["text"].splitlines():
                if row[0] == "@":
                    number = int(row[3:])
                elif row[0] != "-":
                    assert after[name][number - 1] == row[1:], name
                    number += 1


def test_thousands_of_shuffled_lines_are_compared(repo):
    lines = [f"line {n}\n" for n in range(20000)]
    repo.write({"a.txt": "".join(lines)}).commit()
    random.Random(1).shuffle(lines)
    status, added, removed = files_of(repo.write({"a.txt": "".join(lines)}))["a.txt"]
    assert status == "modified" and 19000 < added == removed < 20000


def test_every_kind_of_changed_file_is_named(repo):
    prose = "".join(f"Sentence number {n}.\n" for n in range(20))
    large = "a line of a large file\n" * 60000
    names = {"run.sh": "true\n", "logo.png": b"\0old", "old.md": prose, "icon.bin": b"\0icon", "large.txt": large}
    repo.write(names | {"kept.txt": "same\n", "end.txt": "last\n"}).commit()
    repo.write({"logo.png": b"\0new", "large.txt": large + "more\n", "empty.txt": "", "end.txt": "last"})
    repo.write({"new.md": prose + "One more.\n", "huge.log": b"x" * (17 << 20)})
    (repo.root / "old.md").unlink()
    (repo.root / "run.sh").chmod(0o755)
    (repo.root / "link").symlink_to("../outside")
    repo.write({"../outside": "confidential\n"}).git("mv", "icon.bin", "moved.bin")
    repo.git("rm", "-q", "--cached", "kept.txt")
    text = review(repo)
    for line in [
        "run.sh  (now executable)",
        "logo.png  (binary)",
        "moved.bin  (renamed from icon.bin; binary)",
        "empty.txt  (new file)",
        "end.txt  (only its line ends or encoding)",
        "huge.log  (new file; too large to compare)",
        "## link:1  (new file; symbolic link)\n+../outside",
        "(changed; renamed from old.md)\n Sentence number 19.\n+One more.",
        " a line of a large file\n+more",
    ]:
        assert line + "\n" in text
    assert text.endswith("9 files changed, +3 -0.\n") and "kept.txt" not in text and "confidential" not in text


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_secret_file_is_named_and_its_lines_are_never_shown(repo, form):
    key = "-----BEGIN RSA PRIVATE KEY-----\nhunter1\n-----END RSA PRIVATE KEY-----\n"
    moved = "".join(f"KEY{n}=hunter{n}\n" for n in range(9))
    repo.write({".env": "A=hunter2\n", "gone/.env": "B=hunter3\n", "was_a_key": key, "prod.env": moved}).commit()
    repo.write({".env": "A=hunter4\n", "was_a_key": "no more\n", "id_rsa": "hunter5\n", "notes": moved + "C=hunter\n"})
    for name in ["gone/.env", "prod.env"]:
        (repo.root / name).unlink()
    text = review(repo, *form)
    assert "hunter" not in text and text.count("may hold secrets") == 5
    assert files_of(repo)["gone/.env"] == ("deleted", 0, 1)


def large_change(repo, count):
    def version(value):
        body = "".join(f"    step_{n} = {value + n}\n" for n in range(12))
        return {f"pkg{n % 3}/sub/module_{n}.py": f"def work{n}():\n{body}" for n in range(count)} | {
            "tests/test_it.py": f"def test_it():\n    assert {value}\n",
            "package-lock.json": "".join(f'"entry{n}": {value},\n' for n in range(200)),
        }

    return repo.write(FILES | version(100)).commit().write(UNCHECKED | version(200))


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("count", [12, 400])
def test_every_budget_holds_and_every_file_is_named_or_counted(repo, tiktoken_encoding, form, count):
    large_change(repo, count)
    for budget in [200, 231, 350, 600, 1000, 3000, 9000]:
        text = review(repo, "--budget", budget, *form)
        assert len(tiktoken_encoding("o200k_base").encode(text)) <= budget
        if form:
            reply = json.loads(text)
            assert len(reply["files"]) + sum(folder["files"] for folder in reply["folders"]) == count + 3
        else:
            named = set(re.findall(r"(?m)^(?:## )?([\w/-]+\.(?:py|json))[: ]", text))
            assert len(named) + sum(map(int, re.findall(r"\((\d+) files?\)", text))) == count + 3
            assert budget < 600 or REMOVED_CHECK in text


def test_source_comes_before_tests_and_generated_files_and_each_hint_gets_the_rest(repo):
    text = review(large_change(repo, 12), "--budget", 1000)
    assert "tests/test_it.py  +1 -1\npackage-lock.json  +200 -200\n" in text and "--path FILE or --budget" in text
    assert "+    assert 200" in review(repo, "--budget", 1000, "--path", "tests/test_it.py")
    text = review(repo, "--budget", re.search(r"--budget (\d+)", text)[1])
    assert "## also changed\npackage-lock.json  +200 -200\n" in text and "Left out: 400 lines of 1 file;" in text
    text = review(repo, "--budget", re.search(r"--budget (\d+)", text)[1])
    assert '+"entry199": 200' in text and "Left out" not in text
    assert "called by  app/views.py:5" in review(repo, "--path", "app/admin.py")
    assert review(repo, "--path", "nowhere") == "No match. No file at that path has changed.\n"
    assert "app/" not in review(repo, "--exclude-path", "app")


@pytest.mark.parametrize("name", ["users.json", "tests/users.csv", "users.dat"])
def test_raw_data_does_not_crowd_out_callers(repo, name):
    large_change(repo, 0)
    repo.write({name: "[\n" + "".join(f'{{"id": {n}, "name": "user {n}"}},\n' for n in range(3000)) + "{}]\n"})
    text = review(repo)
    assert "called by  app/views.py:5" in text and REMOVED_CHECK in text
    assert ('"user 1"' in text) == name.endswith(".dat")
    assert '"user 1"' in review(repo, "--path", name)


def test_a_tool_call_gets_hints_in_its_own_words_and_the_whole_review_each_time(repo, winnow):
    large_change(repo, 12)
    with connected(winnow, repo.root) as mcp:
        first, second = (mcp.call("context", diff=True, budget=1000, session="s") for _ in range(2))
    assert first == second and REMOVED_CHECK in first and re.search(r"use path=\[FILE\] or budget=\d+", first)


def test_only_real_uses_of_a_removed_name_are_reported(repo):
    store = "MAX_ROWS = 5\n\n\ndef loads(text):\n    pass\n\n\nclass Store:\n    def get(self):\n        pass\n\n"
    rest = "    def first(self):\n        return self.get()[:MAX_ROWS]\n"
    users = {
        "app/uses.py": "from app.store import MAX_ROWS, Store\n\nlimit = MAX_ROWS\nStore().get()\n",
        "app/other.py": "from json import loads\n\n\ndef read(text, table):\n    return table.get(loads(text))\n",
        "app/module.py": "from app import store\n\nrows = store.MAX_ROWS\nother = settings.MAX_ROWS\n",
        "web/page.js": "const rows = MAX_ROWS;\n",
    }
    repo.write(users | {"app/store.py": store + rest}).commit().write({"app/store.py": "class Store:\n" + rest})
    assert orphans_of(repo) == ["app/module.py:3", "app/store.py:3", "app/uses.py:1", "app/uses.py:3", "app/uses.py:4"]


def test_a_definition_that_moved_within_its_package_has_no_orphans(repo):
    helper = "func parseLimit() int { return 1 }\n"
    repo.write({"a.go": f"package p\n\nfunc A() {{}}\n{helper}", "b.go": "package p\n\nfunc B() { parseLimit() }\n"})
    repo.commit().write({"a.go": "package p\n\nfunc A() {}\n"})
    assert orphans_of(repo) == ["b.go:3"]
    assert orphans_of(repo.write({"c.go": f"package p\n\n{helper}"})) == []


def test_a_field_named_after_a_renamed_type_is_no_use_of_it(repo):
    text = (
        "package p\n\ntype {0} struct{{ Client *s3.Client }}\n\nfunc (c *{0}) GetObject() {{ c.Client.GetObject() }}\n"
    )
    repo.write({"a.go": text.format("Client")}).commit()
    assert orphans_of(repo.write({"a.go": text.format("Driver")})) == []


def test_a_go_import_breaks_only_with_the_last_file_of_its_package(repo):
    files = {"auth/auth.go": "package auth\n", "auth/token.go": "package auth\n", "go.mod": "module example.com/m\n"}
    repo.write(files | {"main.go": 'package main\n\nimport _ "example.com/m/auth"\n'}).commit()
    (repo.root / "auth/auth.go").unlink()
    assert orphans_of(repo) == []
    (repo.root / "auth/token.go").unlink()
    assert orphans_of(repo) == ["main.go:3"]


def test_before_the_first_commit_every_file_is_new(repo):
    repo.write(FILES).git("init", "-q")
    repo.git("add", "app/admin.py")
    assert files_of(repo) == {name: ("added", text.count("\n"), 0) for name, text in FILES.items()}
    assert "has no commit 'main'" in repo.winnow.error("context", "--diff", "main", cwd=repo.root)


def test_a_revision_is_compared_from_where_the_branches_parted(repo, winnow):
    repo.write(FILES).commit().git("branch", "work")
    repo.write({"later.py": "x = 1\n"}).commit().git("switch", "-q", "work")
    repo.write(UNCHECKED).commit()
    assert files_of(repo, "main") == {"app/admin.py": ("modified", 0, 2)}
    assert "name one revision" in winnow.error("context", "--diff", "main...HEAD", cwd=repo.root)
    repo.git("checkout", "-q", "--orphan", "apart")
    repo.commit()
    assert "no commit in common" in winnow.error("context", "--diff", "main", cwd=repo.root)


def test_a_subfolder_has_only_its_own_changes(repo):
    repo.write(FILES).commit().write(UNCHECKED | {"app/new.py": "x = 1\n", "tests/test_views.py": ""})
    touch(repo, "app/views.py")
    assert files_of(repo, "--repo", "app") == {"admin.py": ("modified", 0, 2), "new.py": ("added", 1, 0)}


def test_a_conflict_is_shown_as_it_stands_in_the_file(repo):
    repo.write({"a.txt": "base\n"}).commit().git("branch", "other")
    repo.write({"a.txt": "ours\n"}).commit().git("switch", "-q", "other")
    repo.write({"a.txt": "theirs\n"}).commit()
    with pytest.raises(Exception, match="merge"):
        repo.git("merge", "main")
    assert "+<<<<<<< HEAD\n theirs\n+=======\n+ours\n" in review(repo)


def test_a_submodule_is_reviewed_from_inside_and_from_its_superproject(repo, winnow):
    library = Repo(winnow, winnow.home / "library").write(FILES).commit()
    repo.write({"main.py": "x = 1\n"}).commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    assert "lib  (new file; submodule)\n" in review(repo)
    assert review(repo.commit()) == NOTHING
    repo.write({"lib/app/admin.py": UNCHECKED["app/admin.py"], "lib/new.py": "y = 2\n"})
    inner = {"lib/app/admin.py": ("modified", 0, 2), "lib/new.py": ("added", 1, 0)}
    assert files_of(repo) == inner
    inside = winnow.text("context", "--diff", cwd=repo.root / "lib/app")
    assert "## app/admin.py:5-7  Admin.delete_user" in inside and REMOVED_CHECK in inside
    repo.git("-C", "lib", "commit", "-qam", "Drop the check")
    old, new = (repo.git("-C", "lib", "rev-parse", name).decode()[:7] for name in ["HEAD~", "HEAD"])
    text = review(repo)
    assert f"lib  (submodule, moved from {old} to {new})\n" in text and REMOVED_CHECK in text
    repo.commit().git("submodule", "deinit", "--force", "lib")
    assert review(repo) == NOTHING and "its old commit is not here to compare" in review(repo, "HEAD~")


def test_no_filter_of_a_submodule_is_run(repo, winnow):
    inner = Repo(winnow, repo.root / "lib").write(FILES | {".gitattributes": "* filter=spy\n"}).commit()
    repo.commit()
    inner.git("config", "filter.spy.clean", f"touch {winnow.home}/ran; cat")
    touch(inner.write(UNCHECKED), "app/views.py")
    assert REMOVED_CHECK in review(repo) and not (winnow.home / "ran").exists()


@pytest.mark.parametrize("pattern", [["--cone", "app"], ["--sparse-index", "app"], ["--no-cone", "/app/"]])
def test_a_sparse_checkout_invents_no_removal(repo, pattern):
    far = "def far_helper(a):\n    return a\n"
    user = "from far.tools import far_helper\n\n\ndef use():\n    far_helper(1)\n"
    repo.write(FILES | {"far/tools.py": far, "app/user.py": user}).commit()
    repo.write({"far/tools.py": far.replace("(a)", "(a, b=0)")}).commit().git("sparse-checkout", "set", *pattern)
    assert not (repo.root / "far").exists() and review(repo) == NOTHING
    assert review(repo, "HEAD~") == (
        "## far/tools.py:1-2  far_helper  (changed)\n-def far_helper(a):\n+def far_helper(a, b=0):\n     return a\n"
        "\n1 file changed, +1 -1.\n"
    )


def test_a_partial_clone_names_what_it_lacks_and_fetches_nothing(repo, winnow):
    repo.write(FILES | {"far/a.py": "a = 1\n"}).commit().write({"far/a.py": "a = 2\n"}).commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = winnow.home / "clone"
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.root.as_uri(), clone)
    repo.git("-C", clone, "sparse-checkout", "set", "app")
    (clone / "app/admin.py").write_text(UNCHECKED["app/admin.py"])
    text = review(repo, "HEAD~", "--repo", clone)
    assert "far/a.py  (not fetched into this clone)\n" in text and REMOVED_CHECK in text


@pytest.mark.parametrize("clean", ["tr a-z A-Z", "sed /log/d", "gzip -n"])
def test_a_clean_filter_invents_no_change(repo, clean):
    repo.write({".gitattributes": "admin.py filter=mask\n"}).commit().git("config", "filter.mask.clean", clean)
    repo.write(FILES)
    time.sleep(0.03)
    assert review(repo.commit()) == NOTHING
    touch(repo, "app/admin.py")
    assert files_of(repo) == {} and "only git diff can run the filter to compare: app/admin.py." in review(repo)
    text = review(repo.write(UNCHECKED))
    assert text.startswith("## changed\napp/admin.py  (filter mask is not run") and "log" not in text.lower()


def test_an_edit_is_shown_where_the_filter_leaves_the_file_alone(repo):
    repo.write({".gitattributes": "*.py filter=mask\n"}).commit().git("config", "filter.mask.clean", "sed /TOKEN/d")
    text = review(repo.write(FILES).commit().write(UNCHECKED))
    assert REMOVED_CHECK in text and "(changed; filter mask is not run" in text


def test_a_file_kept_by_lfs_is_compared_with_its_pointer(repo):
    pointer = (
        r"""printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 6\n' $(sha256sum | cut -c-64)"""
    )
    repo.write({".gitattributes": "*.dat filter=lfs\n"}).commit().git("config", "filter.lfs.clean", pointer)
    touch(repo.write({"a.dat": "first\n"}).commit(), "a.dat")
    assert review(repo) == NOTHING
    expected = "## changed\na.dat  (kept by git-lfs)\n\n1 file changed, +0 -0.\n"
    assert review(repo.write({"a.dat": "other\n"})) == expected == review(repo.commit(), "HEAD~")


@pytest.mark.parametrize(
    ("attributes", "autocrlf", "encode"),
    [
        ("", "true", lambda text: text.replace("\n", "\r\n").encode()),
        ("", "false", lambda text: text.replace("\n", "\r\n").encode()),
        ("*.py text eol=crlf", "false", lambda text: text.replace("\n", "\r\n").encode()),
        ("*.py ident", "false", lambda text: text.replace("$Id$", f"$Id: {'a' * 40} $").encode()),
        ("*.py working-tree-encoding=UTF-16", "false", lambda text: text.encode("utf-16")),
        ("*.py working-tree-encoding=SHIFT-JIS", "false", lambda text: text.encode("shift-jis")),
        ("", "false", lambda text: text.encode("utf-16")),
    ],
    ids=["autocrlf", "crlf", "eol", "ident", "utf-16 by attribute", "shift-jis", "utf-16"],
)
def test_a_conversion_or_an_encoding_hides_no_change_and_invents_none(repo, attributes, autocrlf, encode):
    repo.write({".gitattributes": attributes}).commit().git("config", "core.autocrlf", autocrlf)
    text = ADMIN + "# $Id$ 管理\n"
    touch(repo.write({"admin.py": encode(text)}).commit(), "admin.py")
    assert review(repo) == NOTHING
    shown = review(repo.write({"admin.py": encode(text.replace(CHECK, ""))}))
    assert shown.startswith("## admin.py:5-7  Admin.delete_user  (changed)\n") and REMOVED_CHECK in shown
    assert shown.endswith("1 file changed, +0 -2.\n")


def test_new_line_ends_are_noted_and_do_not_bury_the_edit(repo):
    repo.write(FILES).commit().write({"app/admin.py": UNCHECKED["app/admin.py"].replace("\n", "\r\n").encode()})
    assert "(changed; line ends now CRLF)" in review(repo) and files_of(repo) == {"app/admin.py": ("modified", 0, 2)}


def test_text_stays_text(repo):
    repo.write({"a\x1b[2J\n.txt": "plain\n"}).commit().write(
        {"a\x1b[2J\n.txt": "plain \n\x1b[31m" + "x " * 2000 + "\n"}
    )
    text = review(repo)
    assert "\x1b" not in text and "-plain\n+plain \n+\\x1b[31mx x" in text and "… (2005 more bytes)\n" in text


def test_product_code_that_uses_what_was_removed_comes_before_its_tests(repo):
    use = "from lib import gone\ngone()\n"
    repo.write({"lib.py": "def gone(): pass\ndef kept(): pass\n", "a_test.py": use, "z.py": use}).commit()
    text = repo.write({"lib.py": "def kept(): pass\n"}).text("context", "--diff")
    assert text.index("z.py") < text.index("a_test.py")
