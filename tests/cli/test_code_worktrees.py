"""A new index starts from one that has mostly the same files, and ends as a fresh one would."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from conftest import ROOT

FILES = {f"pkg/m{n}.py": f"from pkg.m{n + 1} import f{n + 1}\ndef f{n}(): f{n + 1}()\n" for n in range(120)}


@pytest.fixture
def second(repo):
    repo.write(FILES).commit().text("index")
    repo.git("worktree", "add", "-q", "../second")
    return repo.root.parent / "second"


def tamper(repo, sql):
    with closing(sqlite3.connect(repo.status()["index_path"])) as db:
        db.executescript(sql)


def test_a_second_worktree_answers_as_a_fresh_index_does(repo, second, tmp_path):
    (second / "pkg/m7.py").write_text("def other(): pass\n")
    (second / "pkg/m8.py").unlink()
    (second / "pkg/new.py").write_text("from pkg.m9 import f9\nf9()\n")
    for args in (["index"], ["context", "f9"], ["search", "f8 other"], ["impact", "f10"]):
        assert repo.json(*args, "--repo", second) == repo.json(
            *args, "--repo", second, "--data-dir", tmp_path / "fresh"
        )
    assert repo.users("f9") == ["pkg/m8.py:2"]


def test_a_second_worktree_starts_with_the_outlines_of_the_first(repo, second):
    repo.write({"pkg/m3.py": "only_in_the_first = 1\n"}).text("index")
    first = repo.json("status", "--repo", ".")["repos"][0]["index_path"]
    repo.text("index", second)
    counts = []
    for path in (first, repo.json("status", "--repo", second)["repos"][0]["index_path"]):
        with closing(sqlite3.connect(path)) as db:
            counts += db.execute("SELECT count(*) FROM outlines").fetchone()
    assert counts == [len(FILES) + 1] * 2


@pytest.mark.parametrize("damage", ["UPDATE outlines SET bytes = x'05ff'", "DROP TABLE blocks"])
def test_a_damaged_first_index_does_not_harm_the_second(repo, second, damage):
    tamper(repo, damage)
    assert [node["path"] for node in repo.json("symbol", "f5", "--repo", second)["results"]] == ["pkg/m5.py"]


def test_an_index_goes_once_its_folder_is_gone_and_it_is_old(winnow):
    def index(name, days_ago, keep=False):
        (winnow.home / name).mkdir()
        (winnow.home / name / "a.py").write_text("def a(): pass\n")
        winnow.run("index", name, env=winnow.preloading(ROOT / "build/faults/clock.so") | {"FAULT_DAYS_AGO": days_ago})
        if not keep:
            shutil.rmtree(winnow.home / name)

    index("old but there", "20", keep=True)
    index("old and gone", "15")
    index("lately gone", "13")
    assert len(winnow.json("status")["repos"]) == 3
    index("new", "0", keep=True)
    kept = winnow.json("status")["repos"]
    assert [repo["name"] for repo in kept] == ["new", "lately gone", "old but there"]
    assert {path.name[:16] for path in winnow.data_dir.glob("code/*.sqlite*")} == {repo["id"] for repo in kept}
