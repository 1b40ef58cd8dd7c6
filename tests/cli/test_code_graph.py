"""impact, neighbors and node ids."""

import pytest

NODE_KEYS = {
    "id",
    "repo_id",
    "owner_path",
    "kind",
    "name",
    "qname",
    "path",
    "start_line",
    "end_line",
    "signature",
    "doc",
    "confidence",
    "content_hash",
    "rank",
    "extra",
}


@pytest.fixture
def chain(repo):
    return repo.write(
        {
            "low.py": "class Disk:\n    def write(self):\n        sync()\ndef sync(): pass\n",
            "mid.py": "from low import Disk\ndef save():\n    Disk().write()\n    Disk().write()\ndef guess(x):\n    x.write()\n",
            "top.py": "import mid\ndef main():\n    mid.save()\n    mid.guess(1)\ndef other():\n    mid.guess(2)\nHOOKS = [mid.save]\n",
        }
    )


def reached(result, side):
    return [(entry["node"]["name"], entry["distance"], entry["confidence"]) for entry in result["blast_radius"][side]]


def test_impact_follows_certain_edges_and_lists_guesses_without_following_them(chain):
    (result,) = chain.json("impact", "Disk.write")["results"]
    assert set(result["target"]) == NODE_KEYS
    assert [(n["edge"]["line"], n["edge"]["certain"]) for n in result["callers"]] == [(3, True), (4, True), (6, False)]
    assert reached(result, "upstream") == [
        ("save", 1, "resolved"),
        ("guess", 1, "heuristic"),
        ("main", 2, "resolved"),
        ("HOOKS", 2, "resolved"),
    ]
    assert reached(result, "downstream") == [("sync", 1, "strong")]
    assert result["files"] == ["low.py", "mid.py", "top.py"]
    assert (
        result["summary"] | {"callers": 3, "upstream": 4, "depth": None, "depth_label": "all", "truncated": False}
        == result["summary"]
    )


def test_impact_can_be_bounded(chain):
    (result,) = chain.json("impact", "Disk.write", "--depth", 1, "--direction", "up", "--neighbor-limit", 1)["results"]
    assert (len(result["callers"]), result["summary"]["callers"], result["summary"]["depth"]) == (1, 3, 1)
    assert [name for name, _, _ in reached(result, "upstream")] == ["save", "guess"] and not reached(
        result, "downstream"
    )
    assert chain.json("impact", "Disk.write", "--max-nodes", -5)["results"][0]["summary"]["truncated"]


def test_impact_as_text_keeps_certain_and_name_only_apart(chain):
    assert chain.text("impact", "Disk.write", "--direction", "up").splitlines() == [
        "## low.py:2-3  Disk.write",
        "called by (2):",
        "  mid.py:3  save | Disk().write()",
        "  mid.py:4  save | Disk().write()",
        "called by, by name only (1):",
        "  mid.py:6  guess | x.write()",
        "farther upstream (2 in 1 file):",
        "  top.py:2  main  via save",
        "  top.py:7  HOOKS  via save",
    ]


def test_impact_shows_a_function_that_is_passed_and_not_called(chain):
    assert chain.json("impact", "save")["results"][0]["mentions"] == [
        {"qname": "top.HOOKS", "path": "top.py", "line": 7}
    ]


def test_a_method_is_mentioned_even_after_a_word_of_its_name(repo):
    repo.write({"a.py": "class A:\n    def retry(self): pass\n    def go(self):\n        run(retry=self.retry)\n"})
    repo.write({"b.py": "run(retry=x.retry_later)\nrun(x.retry_later, retry)\n"})
    assert repo.json("impact", "retry")["results"][0]["mentions"] == [{"qname": "a.A.go", "path": "a.py", "line": 4}]


def test_a_class_stands_for_its_own_members_and_not_a_namesakes(repo):
    models = (f"def for_{n}(): pass\nclass {n}:\n    class Meta:\n        def m(self): for_{n}()\n" for n in "AB")
    (result,) = repo.write({"a.py": "".join(models)}).json("impact", "A.Meta")["results"]
    assert reached(result, "downstream") == [("for_A", 1, "strong")]


def test_impact_of_a_file_reaches_its_importers_importers(chain):
    upstream = chain.json("impact", "low.py")["results"][0]["blast_radius"]["upstream"]
    assert [(e["node"]["path"], e["distance"]) for e in upstream if e["scope"] == "conservative_file"] == [
        ("mid.py", 1),
        ("top.py", 2),
    ]


def test_an_id_survives_edits_above_it_and_leads_back_to_its_repository(chain, winnow):
    node_id = chain.json("symbol", "sync")["results"][0]["id"]
    chain.write({"low.py": "import os\n\ndef first(): pass\n" + (chain.root / "low.py").read_text()})
    reply = winnow.json("neighbors", node_id, cwd=winnow.home)
    assert (reply["node"]["name"], reply["node"]["start_line"]) == ("sync", 7)
    assert chain.json("impact", node_id)["results"][0]["target"]["id"] == node_id


def test_what_is_not_there_is_an_empty_success(chain):
    reply = chain.json("neighbors", "0" * 24)
    assert (reply["node"], reply["incoming"], reply["outgoing"]) == (None, [], [])
    assert chain.json("impact", "no_such_thing")["results"] == []
    assert chain.text("impact", "no_such_thing") == "Nothing is named no_such_thing.\n"


def test_an_id_stays_with_its_overload(repo):
    node_id = repo.write({"O.java": "class O {\nvoid go(int a) {}\n}\n"}).json("symbol", "go")["results"][0]["id"]
    repo.write({"O.java": "class O {\nvoid go(long a) {}\nvoid go(int a) {}\n}\n"})
    assert repo.json("neighbors", node_id)["node"]["signature"] == "void go(int a)"


def test_impact_names_the_tests_that_reach_a_symbol_and_pages_through_callers(chain):
    chain.write({"tests/test_top.py": "import mid\ndef test_save():\n    mid.save()\n"})
    (result,) = chain.json("impact", "Disk.write", "--offset", 1, "--neighbor-limit", 1)["results"]
    assert [entry["node"]["name"] for entry in result["blast_radius"]["tests"]] == ["test_save"]
    assert [n["edge"]["line"] for n in result["callers"]] == [4]


def test_neighbors_as_text_lists_both_sides_and_says_when_the_name_is_shared_or_unknown(winnow, repo):
    repo.write(
        {"a.py": "def leaf(): pass\ndef middle():\n    leaf()\ndef top():\n    middle()\n", "z.py": "def top(): pass\n"}
    )
    lines = winnow.text("neighbors", "middle", "--repo", repo.root).splitlines()
    assert lines[:3] == ["## a.py:2-3  middle", "called by (1):", "  a.py:5  top | middle()"]
    assert lines[-2:] == ["calls (1):", "  a.py:1  leaf"]
    assert "1 more with this name" in winnow.text("neighbors", "top", "--repo", repo.root)
    assert winnow.text("neighbors", "absent", "--repo", repo.root) == "No node has the id or name absent.\n"
