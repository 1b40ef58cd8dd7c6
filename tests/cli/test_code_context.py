"""Packs: what they hold, and their budget."""

import json
import random
import re
import shutil

import pytest
from conftest import ROOT

PACK_KEYS = {"ok", "query", "budget", "summary", "confidence", "notes", "must_read", "top_hits", "related"}
ITEM_KEYS = {
    "node_id",
    "kind",
    "name",
    "qname",
    "path",
    "start_line",
    "end_line",
    "signature",
    "doc",
    "why",
    "confidence",
}

FILES = {
    "upload.py": '''
        from backoff import next_delay


        def send(blob):
            """Retries a failed upload."""
            return next_delay(blob)
    ''',
    "backoff.py": "def next_delay(attempt):\n    return attempt\n",
    "sync.py": "from upload import send\n\n\ndef push_all(blobs):\n    for blob in blobs:\n        send(blob)\n",
}


def test_a_pack_has_numbered_code_its_caller_and_its_callee(repo):
    assert repo.write(FILES).text("context", "send").splitlines()[:6] == [
        "## upload.py:4-6  send  (name match)",
        "4 def send(blob):",
        '5     """Retries a failed upload."""',
        "6     return next_delay(blob)",
        "called by  sync.py:6  push_all | send(blob)",
        "calls  backoff.py:1  next_delay",
    ]


def test_a_small_answer_stays_small_and_says_what_it_left_out(repo):
    repo.write(FILES)
    pack = repo.text("context", "send", "--budget", 20000)
    assert pack == repo.text("context", "send", "--budget", 400)
    assert pack.count("## ") == 1 and "\nleft out: push_all (sync.py:4-6)" in pack


def test_json_has_lodes_keys_and_the_code(repo):
    pack = repo.write(FILES).json("context", "who retries a failed upload")
    assert set(pack) >= PACK_KEYS and not pack["truncated"]
    item = pack["must_read"][0]
    assert set(item) >= ITEM_KEYS
    assert (item["qname"], item["detail"], item["doc"]) == ("upload.send", "full", "Retries a failed upload.")
    assert item["text"].startswith("4 def send(blob):\n5 ") and item["called_by"] == "sync.py:6  push_all | send(blob)"
    assert pack["top_hits"][0] == {
        "id": item["node_id"],
        "kind": "Function",
        "qname": "upload.send",
        "path": "upload.py",
        "lines": [4, 6],
        "confidence": "exact",
    }
    assert pack["related"][0]["incoming"] == [
        {
            "edge": "CALLS",
            "kind": "Function",
            "qname": "sync.push_all",
            "path": "sync.py",
            "line": 6,
            "confidence": "resolved",
        }
    ]
    assert repo.json("context", "send", "--no-related")["related"] == []


def test_a_long_function_is_shown_round_the_line_that_matches(repo):
    body = "".join(f"    value{n} = {'reticulate_splines()' if n == 400 else n}\n" for n in range(2, 800))
    pack = repo.write({"long.py": "def work():\n" + body}).json("context", "reticulate splines", "--budget", 500)
    item = pack["must_read"][0]
    assert item["detail"] == "excerpt" and pack["truncated"]
    assert item["text"].startswith("1 def work():\n") and "\n400     value400 = reticulate_splines()\n" in item["text"]


def test_callers_that_are_not_listed_are_counted(repo):
    repo.write({"a.py": "def hub(): pass\n" + "".join(f"def user{n}(): hub()\n" for n in range(30))})
    pack = repo.text("context", "hub")
    assert pack.count("called by") + int(re.search(r"callers not shown: (\d+)", pack)[1]) == 30


def test_a_long_query_is_cut_before_anything_else(repo):
    pack = repo.write(FILES).json("context", "-", "--budget", 1500, stdin="retries a failed upload " * 2000)
    assert pack["truncated"] and 0 < len(pack["query"]) < 10_000
    assert pack["related"] and pack["top_hits"] and pack["must_read"][0]["detail"] == "full"


def test_no_line_is_shown_twice(repo):
    methods = "".join(f"    def cache_{name}(self):\n        return 'cache {name}'\n" for name in ("get", "set"))
    numbers = re.findall(
        r"^(\d+) +(?:def|return)",
        repo.write({"c.py": "class Cache:\n" + methods}).text("context", "cache get set"),
        re.M,
    )
    assert sorted(numbers) == ["2", "3", "4", "5"]


def test_control_characters_in_code_and_paths_stay_text(repo):
    pack = repo.write({"a\nb\x1b.py": "def beep():\n    return '\x1b[2J\x07'\n"}).text("context", "beep")
    assert (
        pack.splitlines()[0].startswith("## a\\x0ab\\x1b.py:1-2") and "'\\x1b[2J\\x07'" in pack and "\x1b" not in pack
    )


@pytest.mark.parametrize("form", ["text", "json"])
def test_no_pack_counts_more_than_its_budget(repo, tiktoken_encoding, form):
    shutil.copytree(ROOT / "src/base", repo.root / "base")
    deep = "/".join(["a_directory_with_a_long_name_\U0001f9ea"] * 12)
    repo.write(
        {
            f"{deep}/wide.py": f"def arena_{'x' * 300}():\n"
            + "    buffer = '𠜎𠜱 <|endoftext|> \\\" \x01'  # path error\n" * 200
        }
    )
    encoding = tiktoken_encoding("o200k_base")
    words = (
        sorted(set(re.findall(r"\w{4,}", (ROOT / "src/base/str.h").read_text())))
        + ["𠜎" * 90, '"\\\x01', "wide.py:9"] * 9
    )
    rng = random.Random(form)
    for _ in range(60):
        query = " ".join(rng.choices(words, k=rng.choice([1, 2, 4, 300])))
        budget = rng.choice([200, 201, int(200 * 100 ** rng.random())])
        output = repo.text(
            "context",
            "-",
            "--budget",
            budget,
            "--limit",
            rng.choice([1, 10, 40]),
            *(["--json"] * (form == "json")),
            stdin=query,
        )
        tokens = len(encoding.encode_ordinary(output))
        assert 0 < tokens <= budget, query
        if form == "json":
            pack = json.loads(output)
            assert set(pack) >= PACK_KEYS and pack["tokens"] == tokens
