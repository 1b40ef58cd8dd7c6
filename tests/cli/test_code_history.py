"""context --diff, eval and map."""

import json
import os
import re

import pytest

FILES = {
    "app/price.py": "def total(items):\n    return sum(items)\n\n\ndef unrelated():\n    pass\n",
    "app/cart.py": "from app.price import total\n\n\ndef checkout(items):\n    return total(items)\n",
    "tests/test_cart.py": "from app.cart import checkout\n\n\ndef test_checkout():\n    checkout([])\n",
}
TAXED = {"app/price.py": FILES["app/price.py"].replace("sum(items)", "sum(items) * TAX")}


def packed(repo, *args):
    return [(item["name"], item["why"]) for item in repo.json("context", "--diff", *args)["must_read"]]


def test_a_diff_pack_has_the_change_its_caller_and_its_test(repo):
    repo.write(FILES).commit()
    assert repo.text("context", "--diff") == "No match. No indexed file has changed.\n"
    repo.write(TAXED | {'new "file".py': "def fresh(): pass\n"})
    expected = [
        ("total", "changed"),
        ("fresh", "changed"),
        ("checkout", "calls changed code"),
        ("test_checkout", "tests changed code"),
    ]
    assert packed(repo) == expected
    repo.git("switch", "-qc", "work")
    repo.commit()
    assert packed(repo) == [] and packed(repo, "main") == expected
    assert packed(repo, "main", "--repo", "app")[0] == ("total", "changed")


@pytest.mark.parametrize("name", ["a b.py", "é\t\\.py", '\a\b\v\f\r\x01\x7f"7.py'], ids=["space", "tab", "octal"])
def test_a_diff_is_read_however_git_quotes_a_path(repo, name):
    repo.write({name: FILES["app/price.py"], "empty.py": ""}).commit().write({name: TAXED["app/price.py"]})
    (repo.root / "empty.py").unlink()
    assert packed(repo) == [("total", "changed")]
    assert repo.text("context", "--diff").startswith("Deleted: empty.py.")


def test_gits_settings_and_a_hooks_variables_change_no_answer(repo, winnow):
    repo.write(FILES).commit().write(TAXED).git("commit", "-qam", "Total in €")
    repo.write(FILES)
    expected = packed(repo)
    for setting in ["diff.noprefix=1", "diff.mnemonicPrefix=1", "color.ui=always", "i18n.logOutputEncoding=cp1252"]:
        repo.git("config", *setting.split("="))
    winnow.env |= {"GIT_DIFF_OPTS": "-u9", "GIT_OBJECT_DIRECTORY": str(winnow.home), "GIT_INDEX_FILE": "other"}
    assert packed(repo) == expected
    assert repo.json("eval")["tasks"][0]["query"] == "Total in €"


def test_history_is_read_in_a_sparse_worktree_and_passes_over_submodules(repo, winnow):
    repo.write(FILES | {"far/a.py": "def far(): pass\n"}).commit().write(TAXED).git("commit", "-qam", "Tax the total")
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},library")
        repo.git("commit", "-qm", "Move the library")
    linked = winnow.home / "linked"
    repo.git("worktree", "add", "-q", linked)
    repo.git("-C", linked, "sparse-checkout", "set", "--sparse-index", "app", "tests")
    pack = repo.json("context", "--diff", "HEAD~3", "--repo", linked)
    assert [item["name"] for item in pack["must_read"]] == ["total", "checkout", "test_checkout"]
    assert "Deleted" not in repo.text("context", "--diff", "HEAD~3", "--repo", linked)
    assert [(task["files"], task["rank"]) for task in repo.json("eval", "--repo", linked)["tasks"]] == [
        (["app/price.py"], 1)
    ]


def test_a_diff_leaves_gits_index_as_it_is(repo):
    before = (repo.write(FILES).commit().root / ".git/index").read_bytes()
    os.utime(repo.root / "app/price.py", (1, 1))
    assert repo.text("context", "--diff") == "No match. No indexed file has changed.\n"
    assert (repo.root / ".git/index").read_bytes() == before


def test_a_repository_that_git_refuses_is_reported_in_gits_words(repo, winnow):
    root = repo.write(FILES).commit().root
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "dubious ownership" in winnow.error("context", "--diff", cwd=root, env=env)


def test_history_needs_a_repository_and_a_real_revision(repo, winnow):
    repo.write(FILES)
    assert "is not in a git repository" in winnow.error("context", "--diff", cwd=repo.root)
    repo.commit()
    assert "has no commit '--output=x'" in winnow.error("context", "--diff", "--", "--output=x", cwd=repo.root)
    assert "has no recent commit that changes" in winnow.error("eval", cwd=repo.root)


def test_eval_searches_each_commits_parent_and_touches_nothing(repo, winnow):
    repo.write(FILES).commit().write(TAXED).git("commit", "-qam", "Add tax to the total")
    repo.write({"app/cart.py": FILES["app/cart.py"] + "# zeppelin\n"}).git("commit", "-qam", "Zeppelin")
    repo.write({"draft.txt": "uncommitted\n"})
    before = (repo.root / ".git/index").read_bytes()
    reply = repo.json("eval")
    assert [(task["files"], task["rank"]) for task in reply["tasks"]] == [
        (["app/cart.py"], None),
        (["app/price.py"], 1),
    ]
    assert (reply["top_1"], reply["mrr"]) == (0.5, 0.5)
    assert repo.text("eval").splitlines() == [
        "2 tasks. A right file is in the top 1: 50%, in the top 5: 50%, in the top 10: 50%. Mean reciprocal rank: 0.50",
        "Not in the top 5 (--json has every task):",
        "  Zeppelin -> app/cart.py",
    ]
    assert repo.json("eval", "--repo", "app")["tasks"][1]["rank"] == 1
    assert (repo.root / ".git/index").read_bytes() == before and repo.git("status", "--porcelain") == b"?? draft.txt\n"
    assert not list(winnow.data_dir.glob("eval-*"))


def test_history_runs_no_program_from_the_repositorys_config(repo, winnow):
    ran = winnow.home / "ran"
    repo.write(FILES | {".gitattributes": "*.py filter=spy diff=spy\n"}).commit().write(TAXED).commit().write(FILES)
    for setting in ["filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "diff.external"]:
        repo.git("config", setting, f"touch {ran}; cat")
    repo.git("config", "filter.spy.required", "true")
    hook = (
        repo.write({".git/hooks/post-index-change": f"#!/bin/sh\ntouch {ran}\n"}).root / ".git/hooks/post-index-change"
    )
    hook.chmod(0o700)
    winnow.env["GIT_CONFIG"] = os.devnull
    assert packed(repo)[0] == ("total", "changed") and repo.json("eval")["tasks"]
    assert not ran.exists()


def test_eval_takes_a_file_of_tasks(repo, winnow):
    tasks = winnow.home / "tasks.jsonl"
    tasks.write_text(json.dumps({"query": "checkout", "files": ["./app/cart.py"]}) + "\r\n\r\n", encoding="utf-8-sig")
    assert repo.write(FILES).json("eval", "--tasks", tasks)["top_1"] == 1
    tasks.write_text('\n{"query": "x"}\n')
    assert 'tasks.jsonl:2: a task needs a "query"' in winnow.error("eval", "--tasks", tasks, cwd=repo.root)
    tasks.write_text("\n\n{oops}\n")
    assert "tasks.jsonl:3:2: expected a key" in winnow.error("eval", "--tasks", tasks, cwd=repo.root)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_map_keeps_what_is_most_used_inside_its_budget(repo, tiktoken_encoding, form):
    repo.write({f"part{n}/user{n}.py": f"from zcore.engine import start\ndef use{n}(): start()\n" for n in range(150)})
    repo.write(
        {"zcore/engine.py": "def start(): pass\n" + "".join(f"def helper_number_{n}(): pass\n" for n in range(300))}
    )
    for args in (["--budget", 200], ["--budget", 700], ["zcore/engine.py", "--budget", 200]):
        output = repo.text("map", *args, *form)
        assert args[-1] * 0.7 < len(tiktoken_encoding("o200k_base").encode_ordinary(output)) <= args[-1]
        assert re.search(r"zcore/engine.py\W+(symbols\W+name\W+)?start\W+(line\W+)?1", output)


def test_a_map_of_nothing_is_an_error(repo, winnow):
    assert "nowhere holds no indexed file" in winnow.error("map", "nowhere", cwd=repo.write(FILES).root)


def test_a_diff_pack_shows_what_still_uses_removed_code(repo):
    repo.write(FILES | {".gitattributes": "*.py -diff\n"}).commit()
    repo.write({"app/price.py": "def unrelated():\n    pass\n"})
    assert packed(repo) == [("total", "removed"), ("cart.py", "uses removed code"), ("checkout", "uses removed code")]
    repo.write(FILES).git("mv", "app/price.py", "app/cost.py")
    pack = repo.text("context", "--diff")
    assert pack.startswith("Deleted: app/price.py.\n") and "1 from app.price import total" in pack
