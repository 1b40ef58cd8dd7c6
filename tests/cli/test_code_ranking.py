"""The fitted ranking: what it knows of files, words, reports and history, and how sure it says it is."""

import ast
import random
import re
import sysconfig
from pathlib import Path
from statistics import mean

import pytest
from code_repo import Repo

RETRY = 'def retry_upload(blob):\n    """Send the blob again after a timeout."""\n    return blob\n'
BODY = "\nWhen I send a file to the server and it is slow, then it will be lost, and that is not what we had before.\n"


def hits(repo, query, *args):
    return repo.json("search", "-", "--explain", "--limit", 200, *args, stdin=query)["results"]


def features_by_path(repo, query):
    return {hit["path"]: hit["features"] for hit in reversed(hits(repo, query))}


def kinds_of(features):
    kinds = ("test", "example", "paperwork", "vendored", "generated")
    return " ".join(kind for kind in kinds if features[f"is_{kind}"])


def test_a_file_is_known_by_its_ecosystems_conventions(repo):
    expected = {
        "src/main/java/com/example/demo/Shop.java": "",
        "app/com/example/Cart.kt": "",
        "api/v1/orders.go": "",
        "src/dist/normal.rs": "",
        "modules/es.math.min.js": "",
        "src/locale/format.js": "",
        "Tests/ShopKit/Cart.swift": "test",
        "App.Tests/Cart.cs": "test",
        "src/test/java/com/example/Helper.java": "test",
        "src/androidTest/kotlin/Helper.kt": "test",
        "Examples/Cart.swift": "example",
        "dist/shop.js": "generated",
        "Forms/Main.Designer.cs": "generated",
        "deps/zlib/inflate.c": "vendored",
        ".github/ISSUE_TEMPLATE/bug.md": "paperwork",
        ".github/issue_template.md": "paperwork",
        "CHANGELOG.md": "paperwork",
    }
    found = features_by_path(repo.write(dict.fromkeys(expected, "// marmalade\n")), "marmalade")
    assert {path: kinds_of(features) for path, features in found.items()} == expected
    assert all(found[path]["marked_down"] == 0 for path, kinds in expected.items() if not kinds)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_gitattributes_overrule_the_conventions(repo, ending):
    expected = {
        "client/api.py": "generated",
        "client/by_hand.py": "",
        "client/deep/kept.py": "",
        "copied/a.py": "vendored",
        "vendor/ours.py": "",
        "site/page.py": "example",
    }
    rules = [
        "client/** linguist-generated=true",
        "# client/api.py -linguist-generated",
        "client/by_hand.py\tlinguist-generated=false",
        "copied/* text linguist-vendored",
        "vendor/** -linguist-vendored",
        "/site/** linguist-documentation",
    ]
    repo.write(dict.fromkeys(expected, "# marmalade\n"))
    repo.write(
        {".gitattributes": ending.join(rules).encode(), "client/deep/.gitattributes": "*.py !linguist-generated"}
    )
    assert {path: kinds_of(each) for path, each in features_by_path(repo, "marmalade").items()} == expected


def test_a_small_minified_file_is_still_skipped_for_its_name_and_its_line(repo):
    repo.write({"a.min.js": "var marmalade=1;" + "a=b(c);" * 60, "b.js": "var marmalade = 1;\n"})
    assert repo.paths("marmalade") == {"b.js"}


def test_sources_come_before_the_single_file_that_joins_them(repo):
    def part(topic):
        return "".join(
            f"int {topic}_{n}(int token) {{\n    token++;\n{'    token--;' * n}\n    return token;\n}}\n"
            for n in range(25)
        )

    parts = {f"lib/{topic}.c": part(topic) for topic in ("scan", "parse", "print")}
    repo.write(parts | {"all.c": "".join(parts.values())})
    found = hits(repo, "scan a token, parse the token and print it")
    assert {hit["path"] for hit in found[:3]} == parts.keys()
    assert {hit["path"] for hit in found if hit["features"]["is_generated"]} == {"all.c"}


def test_a_reports_template_and_environment_are_not_evidence(repo):
    template = (
        "### Describe the bug\n<!-- Attach a screenshot -->\n- [x] I searched the tracker\n**Workaround**\n"
        "Expected behavior:\nOS: Debian\nnumpy: 1.26.4\nscipy : None\nattrs==21.2.0\n"
    )
    noise = "# describe screenshot tracker workaround behavior debian numpy scipy attrs\n"
    repo.write({"upload.py": RETRY, "noise.py": noise, ".github/ISSUE_TEMPLATE.md": template})
    assert {hit["path"] for hit in hits(repo, f"Upload is not retried\n{template}{BODY}")} == {"upload.py"}
    assert hits(repo, "numpy: 1.26.4")[0]["path"] in ("noise.py", ".github/ISSUE_TEMPLATE.md")


def test_a_frame_in_a_narrated_report_is_evidence_and_alone_it_is_the_answer(repo):
    repo.write({"upload/retry.py": RETRY, "main.py": "def main():\n    start()\n"})
    frame = 'File "main.py", line 2, in main'
    assert repo.first(f"retry_upload sends no blob again after a timeout{BODY}{frame}") == "upload.retry.retry_upload"
    assert repo.first(f"retry_upload sends no blob again after a timeout\n{frame}") == "main.main"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("slug", "slugify"),
        ("where is the slug made for a title", "slugify"),
        ("directory statistics", "dir_stats"),
        ("how is loading done", "loader"),
    ],
)
def test_a_word_finds_the_form_that_code_gives_it(repo, query, name):
    names = ("slugify", "dir_stats", "loader", "other")
    repo.write({f"m{n}.py": f"def {each}(title):\n    # slug, directory\n    pass\n" for n, each in enumerate(names)})
    repo.write(
        {
            "m2.py": "def loader(title):\n    pass  # loading\n",
            "m3.py": "def other(title):\n    pass  # slug, loading\n",
        }
    )
    assert hits(repo, query)[0]["name"] == name


def test_a_noun_finds_its_verb(repo):
    repo.write({"a.py": "# Take a payment, with a comment.\n", "pay.py": "x = 1\n", "com.py": "x = 1\n"})
    assert repo.paths("payments") == {"a.py", "pay.py"} and repo.paths("comment") == {"a.py"}


def test_the_start_of_a_word_is_no_full_match_for_a_name(repo):
    methods = {"head": "pass", "diff": "pass", "merge": "return headers + different"}
    repo.write({"http.py": "".join(f"def {name}(self):\n    {body}\n" for name, body in methods.items())})
    found = {hit["name"]: hit["features"]["name_covered"] for hit in hits(repo, "combine different headers")}
    assert next(iter(found)) == "merge" and "head" not in found and found.get("diff", 0) < 0.5


@pytest.mark.parametrize("query", ["배송비", "배송비가", "배송비 계산", "积分到期", "会员积分 提醒"])
def test_korean_and_chinese_are_found_inside_longer_runs(repo, query):
    repo.write({"a.py": 'def stock():\n    """매일 밤 재고를 조사한다 仓库库存夜间盘点任务"""\n'})
    repo.write({"b.py": 'def wanted():\n    """배송비를 무게로 계산한다 会员积分到期提醒短信"""\n'})
    reply = repo.json("search", query)
    assert (reply["match"], reply["results"][0]["name"]) == ("good", "wanted")


def commit_to(repo, path, message):
    with (repo.root / path).open("a") as file:
        file.write("\n")
    repo.git("commit", "-qam", message)


@pytest.fixture
def with_history(repo):
    """Two files that only their commits tell apart."""
    repo.write({"app/a.py": RETRY, "app/b.py": RETRY, "app/notes.txt": ""}).commit()
    for number in range(30):
        commit_to(repo, "app/notes.txt", f"Note {number}")
    commit_to(repo, "app/b.py", "Keep the blob when the proxy drops the connection")
    return repo


LOST_BLOB = "the blob is lost when the proxy drops the connection"


def leader(repo, *args):
    best = hits(repo, LOST_BLOB, *args)[0]
    return best["path"], best["features"]["similar_commits"] > 0


def test_a_commit_that_reads_like_the_query_favours_its_files(with_history):
    assert leader(with_history) == ("app/b.py", True)
    assert leader(with_history, "--repo", "app") == ("b.py", True)


def test_history_follows_head(with_history):
    repo = with_history
    assert leader(repo) == ("app/b.py", True)
    repo.git("switch", "-q", "--detach", "HEAD~")
    assert leader(repo) == ("app/a.py", False)
    repo.git("switch", "-q", "main")
    repo.git("pack-refs", "--all")
    assert leader(repo) == ("app/b.py", True)
    for _ in range(3):
        commit_to(repo, "app/a.py", "The blob is lost when a proxy drops its connection")
    assert leader(repo) == ("app/a.py", True)


def test_a_shallow_clone_has_no_history_until_it_is_deepened(with_history, winnow):
    clone = Repo(winnow, winnow.home / "clone")
    clone.git("clone", "-q", "--depth=1", with_history.root.as_uri(), ".")
    assert leader(clone) == ("app/a.py", False)
    both = hits(clone, LOST_BLOB, "--repo", ".", "--repo", with_history.root)
    assert not any(hit["features"]["similar_commits"] for hit in both)
    clone.git("fetch", "-q", "--unshallow")
    assert leader(clone) == ("app/b.py", True)


def test_kept_commits_need_no_git_and_are_read_again_when_damaged(with_history, winnow):
    expected = hits(with_history, LOST_BLOB)
    (kept,) = winnow.data_dir.rglob("*-commits")
    whole = kept.read_bytes()
    assert with_history.json("search", LOST_BLOB, env={"PATH": ""})["results"][0]["path"] == "app/b.py"
    for damaged in (b"", whole[:-1], whole[:60] + b"\xff" + whole[61:], b"\x02" + whole[1:]):
        kept.write_bytes(damaged)
        assert hits(with_history, LOST_BLOB) == expected and kept.read_bytes() == whole


def test_eval_sees_only_the_history_before_each_commit(with_history):
    assert with_history.json("eval", "--commits", 1)["tasks"][0]["rank"] == 2
    commit_to(with_history, "app/b.py", "Keep the blob when the proxy drops the connection again")
    assert with_history.json("eval", "--commits", 1)["tasks"][0]["rank"] == 1


def test_twins_share_the_probability_that_one_alone_would_have(repo):
    query = "send the blob again after a timeout"
    repo.write({"a.py": RETRY, "other.py": "def other():\n    return timeout\n"})
    alone = hits(repo, query)[0]["probability"]
    first, second = (hit["probability"] for hit in hits(repo.write({"b.py": RETRY}), query)[:2])
    assert alone > 0.8 and first == second < 0.7


def without_docstrings(package, repo):
    """Copies a pinned package of the tests, and gives each first line that it erased, with its file."""
    tasks = []
    home = Path(sysconfig.get_path("purelib"))
    for file in sorted((home / package).rglob("*.py")):
        tree = ast.parse(file.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and (doc := ast.get_docstring(node)):
                node.body[0] = ast.Pass()
                sentence = re.split(r"\.\s|\n\n", doc)[0].replace("\n", " ")
                tasks.append((sentence, str(file.relative_to(home))))
        repo.write({file.relative_to(home): ast.unparse(tree).encode()})
    return [task for task in tasks if 5 <= len(task[0].split()) <= 25]


def test_retrieval_does_not_fall(repo):
    """No fit has seen these packages. The floors lie a little under today's 0.63, 0.68 and 0.15."""
    tasks = [
        task for package in ("urllib3", "pluggy", "hatchling", "pathspec") for task in without_docstrings(package, repo)
    ]
    ranks, sure, weak = [], [], []
    for query, path in random.Random(0).sample(tasks, 120):
        reply = repo.json("search", "-", stdin=query)
        paths = [*dict.fromkeys(hit["path"] for hit in reply["results"])]
        ranks.append(1 / (paths.index(path) + 1) if path in paths else 0)
        sure += [hit["path"] == path for hit in reply["results"] if hit["probability"] >= 0.6]
        weak.append(reply["match"] != "good")
    absent = ["render a triangle mesh with a vertex shader", "how are invoices taxed", "chess move generation"]
    assert [repo.json("search", query)["match"] for query in absent].count("good") == 0
    assert mean(ranks) >= 0.6 and mean(sure) >= 0.6 and mean(weak) <= 0.2


@pytest.mark.parametrize(
    "line",
    [
        "System.InvalidOperationException: ledger was sealed twice",
        "ValueError: 1.5 means the ledger was sealed twice",
        "**The ledger was sealed twice today**",
    ],
)
def test_an_error_in_a_report_is_not_taken_for_its_template(repo, line):
    repo.write(
        {
            "a.py": 'def close():\n    raise Fault("ledger was sealed twice")\n',
            "b.py": "def other():\n    return fault\n",
        }
    )
    assert repo.first(f"A fault\n{line}") == "a.close"


@pytest.mark.parametrize("query", ["where is find defined", "who calls find", "logic"])
def test_a_query_of_nothing_but_words_of_asking_is_looked_for(repo, query):
    assert repo.write({"a.py": "def find():\n    return logic\n", "b.py": RETRY}).first(query) == "a.find"


def test_the_deepest_of_many_frames_leads(repo):
    repo.write({f"m{n}.py": f"def step{n}():\n    {'raise_division_error' if n < 60 else 'x'}()\n" for n in range(61)})
    frames = "".join(f'  File "m{n}.py", line 2, in step{n}\n' for n in range(61))
    assert repo.first(f"Traceback (most recent call last):\n{frames}division error", "--limit", 3) == "m60.step60"


def test_a_longer_list_changes_no_probability(repo):
    repo.write({f"m{n}.py": f"def step{n}():\n    return blob{' + blob' * (n % 7)}\n" for n in range(70)})
    short, long = (repo.json("search", "return the blob", "--limit", limit)["results"][0] for limit in (1, 70))
    assert short == long


@pytest.mark.parametrize("query", ["tests for the uptime calculator", "where is the uptime calculator tested"])
def test_a_request_for_tests_gets_them_first(repo, query):
    repo.write({"server/uptime_calculator.py": "class UptimeCalculator:\n    pass\n"})
    repo.write({"tests/test_uptime_calculator.py": "def test_flat():\n    UptimeCalculator()\n"})
    assert hits(repo, query)[0]["path"] == "tests/test_uptime_calculator.py"
    assert hits(repo, "the uptime calculator")[0]["path"] == "server/uptime_calculator.py"


def test_the_whole_of_a_message_beats_a_part_of_it(repo):
    repo.write({"attachment/memo.py": 'def memo_exists():\n    fail("the attachment memo no longer fits")\n'})
    repo.write({"other.py": 'def link():\n    fail("the attachment memo no longer exists")\n'})
    assert repo.first("the attachment memo no longer exists") == "other.link"


def test_history_is_read_once_git_is_there(with_history):
    assert with_history.json("search", LOST_BLOB, env={"PATH": ""})["results"][0]["path"] == "app/a.py"
    assert leader(with_history) == ("app/b.py", True)


def test_a_named_functions_body_comes_before_its_declaration(repo):
    header = "/* Saves a ledger. Who saves a ledger must lock it. */\nint ledger_save(int ledger);\n"
    repo.write({"ledger.h": header, "deep/down/other.c": "int ledger_save(int x) { return x; }\n"})
    found = [hit["path"] for hit in hits(repo, "who calls ledger_save") if hit["name"] == "ledger_save"]
    assert found == ["deep/down/other.c", "ledger.h"]
