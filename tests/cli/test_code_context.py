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


def long_function(name, lines, word="compute"):
    return f"def {name}():\n" + "".join(f"    value{n} = {word}({n})\n" for n in range(2, lines + 1))


def headings(pack):
    return re.findall(r"^## (\S+(?:  [^(\s]\S*)?)", pack, re.M)


def test_the_best_hit_is_whole_before_any_other_gets_room(repo):
    repo.write({"a.py": long_function("reconcile", 301, "ledger")})
    repo.write({f"b{n}.py": long_function(f"reconcile_ledger{n}", 30) for n in range(5)})
    for query in ("reconcile", "the reconcile function of the ledger"):
        for budget in (3900, 20000):
            best = repo.json("context", query, "--budget", budget)["must_read"][0]
            assert (best["name"], best["detail"], best["text"].count("\n")) == ("reconcile", "full", 301)
    cut = repo.json("context", "reconcile", "--budget", 1500)
    assert cut["truncated"] and [item["detail"] for item in cut["must_read"]] == ["excerpt"]


def big_class(name, methods):
    filler = "".join(f"    def step{n}(self):\n        return {n}\n" for n in range(60))
    return f"class {name}:\n{filler}{methods}"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("parse_header quoted boundary", "Multipart.parse_header"),
        ("Cookie parse_header", "Cookie.parse_header"),
        ("Multipart parse_header boundary", "Multipart.parse_header"),
        ("Multipart close", "Multipart.close"),
        ("Multipart quoted boundary", "Multipart.parse_header"),
        ("slugify dashes", "slugify"),
    ],
)
def test_a_name_with_some_words_gives_that_definition_alone(repo, query, answer):
    header = "    def parse_header(self, line):\n        return line.{}\n    def close(self): pass\n"
    repo.write(
        {
            "multipart.py": big_class("Multipart", header.format("quoted_boundary()")),
            "cookie.py": big_class("Cookie", header.format("split()")),
            "text.py": "def slugify(title):\n    return dashes(title)\ndef underline():\n    return 'dashes boundary'\n",
        }
    )
    assert [heading.split()[1] for heading in headings(repo.text("context", query))] == [answer]


def test_the_words_choose_among_namesakes_and_the_other_is_named(repo):
    body = "".join(f"        step{n} = load({n})\n" for n in range(40))
    repo.write({"store/memo.py": "class Store:\n    def update_memo(self, memo):\n        return memo\n"})
    repo.write(
        {"api/v1/a.py": f"class Api:\n    def update_memo(self):\n{body}        raise Error('permission denied')\n"}
    )
    pack = repo.text("context", "update_memo permission")
    assert headings(pack) == ["api/v1/a.py:2-43  Api.update_memo"] and pack.endswith(
        "Store.update_memo (store/memo.py:2-3)\n"
    )


def test_an_answer_that_is_cut_says_so_and_has_all_the_room(repo):
    repo.write(FILES | {"a.py": "from upload import send\n" + long_function("lengthy", 300, "send")})
    pack = repo.text("context", "lengthy", "--budget", 500)
    shown = len(re.findall(r"^\d+ ", pack, re.M))
    assert f"cut by the budget: {300 - shown} lines (winnow read gives it whole)" in pack and "calls" not in pack


def test_every_literal_of_a_query_is_searched(repo):
    names = [f"VAR_{letter}_X" for letter in "ABCDEF"]
    repo.write({f"{name}.txt": name for name in names})
    assert repo.text("context", " ".join(names)).endswith("6 matches in 6 files\n")


def test_a_dominant_hit_ends_the_pack(repo):
    repo.write(
        {"a.py": "def work():\n    rotate(session, token)\n"}
        | {f"b{n}.py": f"def f{n}(token): pass\n" for n in range(6)}
    )
    pack = repo.text("context", "where do we rotate the session token")
    assert headings(pack) == ["a.py:1-2  work"] and "left out: " in pack


def test_trivial_callees_are_left_out(repo):
    repo.write({f"user{n}.py": "from util import log\ndef use(): log()\n" for n in range(25)})
    repo.write(
        {
            "util.py": "def log():\n    a = 1\n    return a\ndef name():\n    return 1\ndef charge():\n    a = 1\n    return a\n",
            "shop.py": "from util import log, name, charge\ndef checkout():\n    log()\n    name()\n    charge()\n",
        }
    )
    assert re.findall(r"^calls .*", repo.text("context", "checkout"), re.M) == ["calls  util.py:6  charge"]


@pytest.mark.parametrize(
    ("query", "literal"),
    [
        ("SMTP_HOST", "SMTP_HOST"),
        ("where is $SMTP_HOST used?", "SMTP_HOST"),
        ("users.created_at", "created_at"),
        ("pageSize", "pageSize"),
        ("all uses of the pinned column", "pinned"),
        ("/api/items/{id}", "/api/items/{id}"),
        (".btn-primary", "btn-primary"),
        ("rename the btn-primary class", "btn-primary"),
        ("https://api.shop.test/v2/orders", "https://api.shop.test/v2/orders"),
        ("http://localhost:8000/api/v1/items?page=2", "/api/v1/items"),
        ('"try again later"', "try again later"),
    ],
)
def test_a_literal_gets_all_its_uses_or_their_count(repo, query, literal):
    longer = re.sub(r"(\w)(\W*)$", r"\1_other\2", literal)
    kinds = ["py", "ts", "yml", "sql", "css"]
    repo.write({f"part{n}/a.{kinds[n % 5]}": f"use('{literal}')\nuse('{longer}')\n" for n in range(15)})
    pack = repo.text("context", query)
    assert (
        not pack.startswith(("Weak", "No"))
        and f"## uses of {literal}\n" in pack
        and "\n15 matches in 15 files\n" in pack
    )
    assert pack.count(f"\n1:use('{literal}')") == 15
    assert "15 matches in 15 files, " in repo.text("context", query, "--budget", 200)
    whole = repo.json("context", query)
    assert whole["uses"]["total"] == len(whole["uses"]["matches"]) == 15 and whole["must_read"]


def test_english_with_a_hyphen_is_no_literal(repo):
    repo.write({"a.py": "def trim(text):\n    'A null-safe string helper.'\n"})
    assert headings(repo.text("context", "null-safe string helpers")) == ["a.py:1-2  trim"]


@pytest.mark.parametrize("place", ["a.py:140-185", "a.py#L140-L185"])
def test_a_range_gives_that_range(repo, place):
    repo.write({"a.py": long_function("first", 150) + long_function("second", 150)})
    pack = repo.text("context", place)
    assert headings(pack) == ["a.py:140-185"]
    assert re.findall(r"^\d+", pack, re.M) == [str(n) for n in range(140, 186)]
    assert headings(repo.text("context", "a.py:10-20")) == ["a.py:10-20  first"]


def test_a_request_to_add_something_is_not_weak_for_its_new_name(repo):
    repo.write(FILES)
    assert repo.json("context", "throttle_kbps bandwidth quota for the upload")["match"] == "weak"
    pack = repo.json("context", "add a throttle_kbps bandwidth quota to the upload")
    assert pack["match"] == "good" and pack["must_read"][0]["path"] == "upload.py"
    assert repo.json("context", "add a kubernetes autoscaler")["match"] == "none"


def test_a_path_keeps_the_hits_to_it(repo):
    repo.write({"a/x.py": "def fetch(): pass\n", "b/x.py": "def fetch(): pass\n"})
    assert headings(repo.text("context", "fetch", "--path", "b")) == ["b/x.py:1  fetch"]
    assert repo.paths("fetch", "--path", "a/*.py") == {"a/x.py"}
    assert "c holds no indexed file" in repo.winnow.error("context", "fetch", "--path", "c", cwd=repo.root)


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
