"""One answer over several repositories."""

import json
import re
import shutil
import urllib.parse

import pytest
from agents_support import connected
from code_repo import Repo
from conftest import ROOT
from guidance_support import serving

API = {
    "billing/refunds.py": '''
        import os


        def issue_refund(order, amount):
            """Pay a refund back to the customer's card, and record the refund in the ledger."""
            gateway = os.environ["REFUND_GATEWAY_URL"]
            return record_entry(order, -amount, gateway)


        def record_entry(order, amount, gateway):
            entry = {"order": order, "amount": amount}
            entry["gateway"] = gateway
            return entry
    ''',
    "billing/invoices.py": """
        def render_invoice(order):
            # Throttling is done by the proxy, so no limit on the rate here.
            return str(order)
    """,
    "config.py": "def load_settings():\n    return {'port': 1}\n",
}
WEB = {
    "src/refundButton.ts": """
        /** The button by which a customer asks for a refund. */
        export function requestRefund(order: string) {
          return fetch(process.env.REFUND_GATEWAY_URL, { method: "POST", body: order });
        }
    """,
    "src/throttle.ts": """
        /** Throttling: limit the rate of requests with a token bucket. */
        export function limitRate(bucket: number[]) {
          const rate = bucket.length;
          return rate < 10;
        }
    """,
    "config.py": "def load_settings():\n    return {'theme': 2}\n",
}
BOTH = ("--repo", "api", "--repo", "web")


@pytest.fixture
def api(winnow):
    return Repo(winnow, winnow.home / "api").write(API)


@pytest.fixture
def web(winnow):
    return Repo(winnow, winnow.home / "web").write(WEB)


pytestmark = pytest.mark.usefixtures("api", "web")


def places(results):
    return [(result["repo"].rsplit("/", 1)[1], result["name"]) for result in results]


def test_a_question_that_spans_two_repositories_gets_both_parts(winnow):
    pack = winnow.text("context", "how does a customer get a refund", *BOTH)
    assert "## api/billing/refunds.py:4-7  issue_refund" in pack
    assert "## web/src/refundButton.ts:2-4  requestRefund" in pack
    reply = winnow.json("context", "how does a customer get a refund", *BOTH)
    assert set(places(reply["must_read"])) >= {("api", "issue_refund"), ("web", "requestRefund")}
    assert {item["path"] for item in reply["must_read"]} == {"billing/refunds.py", "src/refundButton.ts"}


@pytest.mark.parametrize("repos", [BOTH, BOTH[2:] + BOTH[:2]])
def test_a_strong_match_in_one_beats_a_passing_comment_in_the_other(winnow, repos):
    strong, weak = winnow.json("search", "throttling limit rate", *repos)["results"][:2]
    assert places([strong, weak]) == [("web", "limitRate"), ("api", "render_invoice")]
    assert strong["rank"] < 1.5 * weak["rank"] < 0


def test_scores_are_those_of_one_repository_that_holds_both(winnow):
    distinct = {f"web_{name}" if name in API else name: text for name, text in WEB.items()}
    whole = Repo(winnow, winnow.home / "whole").write(API).write(distinct)
    Repo(winnow, winnow.home / "part").write(distinct)
    for query in ("refund for a customer", "limit the rate", "issue_refund", "record an order entry"):
        together = winnow.json("search", query, "--repo", "api", "--repo", "part")["results"]
        alone = whole.json("search", query)["results"]
        assert alone and [(hit["qname"], hit["rank"]) for hit in together] == [(h["qname"], h["rank"]) for h in alone]


def test_one_repository_named_twice_answers_as_if_named_once(winnow, api):
    assert winnow.text("search", "refund", "--repo", "api", "--repo", api.root) == api.text("search", "refund")
    assert "repo" not in api.json("search", "refund")["results"][0]


@pytest.mark.parametrize("repos", [("api", "api/billing"), ("api/billing", "api")])
def test_a_repository_that_is_part_of_another_is_refused(winnow, repos):
    flags = ("--repo", repos[0], "--repo", repos[1])
    for command in ("search", "grep"):
        assert "api/billing/ is part of api/" in winnow.error(command, "refund", *flags, status=2)
    winnow.run("index", *flags)


def test_an_inner_checkout_that_the_outer_one_ignores_is_a_repository_of_its_own(winnow, api):
    api.write({".gitignore": "plugin/\n"}).commit()
    Repo(winnow, api.root / "plugin").write({"hooks.py": "def load_settings():\n    pass\n"}).commit()
    found = winnow.json("symbol", "load_settings", "--repo", "api", "--repo", "api/plugin")["results"]
    assert sorted(places(found)) == [("api", "load_settings"), ("plugin", "load_settings")]


def test_lode_searches_every_repository_even_if_one_is_part_of_another(winnow, api):
    winnow.binary = winnow.binary.with_name("lode")
    here = ("--data-dir", winnow.data_dir)
    for root in (api.root, api.root / "billing"):
        winnow.run("index", root, *here)
    assert "issue_refund" in winnow.text("search", "refund", *here)


def test_a_path_that_a_reply_prints_can_be_given_back(winnow, api):
    repos = ("--repo", ".", "--repo", "../web/")
    listed = api.text("symbol", "load_settings", *repos).splitlines()
    ours, theirs = (line.split()[0] for line in listed)
    assert (ours, theirs) == ("./config.py:1-2", "../web/config.py:1-2")
    assert "'port'" in api.text("read", ours, *repos) and "'theme'" in api.text("read", theirs, *repos)
    assert "'theme'" in api.text("read", "../web/config.py:load_settings", *repos)
    for place in ("./config.py", "../web/config.py"):
        assert api.text("context", f"{place}:2", *repos).startswith(f"## {place}:1-2  load_settings")
    assert api.text("impact", "../web/config.py:1", *repos).startswith("## ../web/config.py:1-2")
    assert "config.py is in 2 of the repositories" in winnow.error("read", "config.py", *BOTH)
    assert "limitRate" in winnow.text("read", "src/throttle.ts", *BOTH)


def test_a_filter_applies_to_each_unless_it_names_one(winnow):
    def found(*flags):
        return {name for name, _ in places(winnow.json("search", "load settings", *BOTH, *flags)["results"])}

    assert found("--path", "config.py") == {"api", "web"}
    assert found("--path", "web/config.py") == found("--path", "web") == found("--exclude-path", "api/") == {"web"}
    assert "nowhere holds no indexed file" in winnow.error("search", "settings", *BOTH, "--path", "nowhere")


def test_grep_and_a_literals_uses_cover_them_all(winnow):
    expected = [("api", "billing/refunds.py", 6), ("web", "src/refundButton.ts", 3)]
    for matches in (
        winnow.json("grep", "REFUND_GATEWAY_URL", *BOTH)["matches"],
        winnow.json("context", "REFUND_GATEWAY_URL", *BOTH)["uses"]["matches"],
    ):
        assert [(m["repo"].rsplit("/", 1)[1], m["path"], m["line"]) for m in matches] == expected
    assert winnow.text("grep", "-l", "load_settings", *BOTH).split() == ["api/config.py", "web/config.py"]
    assert winnow.text("grep", "-l", "load_settings", "web/*.py", *BOTH).split() == ["web/config.py"]
    functions = winnow.text("grep", "-W", "return ..(port|theme)", *BOTH)
    assert "## api/config.py:1-2" in functions and "## web/config.py:1-2" in functions


def test_impact_says_that_it_follows_no_edge_into_another_repository(winnow, web):
    web.write({"tools/refund.py": "from billing.refunds import issue_refund\n\nissue_refund(1, 2)\n"})
    assert "not followed: 1 file of the other repositories" in winnow.text("impact", "issue_refund", *BOTH)
    assert winnow.json("impact", "issue_refund", *BOTH)["results"][0]["summary"]["files_in_other_repos"] == 1
    targets = [result["target"] for result in winnow.json("impact", "load_settings", *BOTH)["results"]]
    assert places(targets) == [("api", "load_settings"), ("web", "load_settings")]
    assert winnow.json("neighbors", targets[1]["id"], *BOTH)["node"] == targets[1]


def test_impact_of_a_file_counts_what_uses_it_in_another_repository(winnow, web):
    target = "api/billing/refunds.py"
    assert "not followed" not in winnow.text("impact", target, *BOTH)
    web.write(
        {
            "both.py": "from billing.refunds import issue_refund\n\nissue_refund(1, 2)\n",
            "imports.py": "import billing.refunds\n",
            "calls.py": "from billing import record_entry\n\nrecord_entry(1, 2, 3)\n",
        }
    )
    assert "not followed: 3 files of the other repositories" in winnow.text("impact", target, *BOTH)
    assert winnow.json("impact", target, *BOTH)["results"][0]["summary"]["files_in_other_repos"] == 3


def test_what_is_about_one_repository_says_so(winnow):
    assert "a review takes one repository" in winnow.error("context", "--diff", *BOTH, status=2)
    assert "give a path that says which, such as api/" in winnow.error("map", *BOTH, status=2)
    assert winnow.text("map", "web/src", *BOTH) == winnow.text("map", "src", "--repo", "web").replace(
        "src/", "web/src/"
    )
    assert [repo["indexed"] for repo in winnow.json("index", *BOTH)["repos"]] == [0, 0]
    assert "missing" in winnow.error("search", "refund", *BOTH, "--repo", "missing")


def test_every_path_of_a_map_starts_with_its_repository(winnow, web):
    web.write({f"src/parts/part{n}.ts": f"export function part{n}() {{}}\n" for n in range(60)})
    web.write({"package.json": "{}"})
    text = winnow.text("map", "web", *BOTH, "--budget", 400)
    assert "manifests: web/package.json" in text and ": web/src/" in text.splitlines()[0]
    assert "\nweb/src/parts/part" in text and not re.search(r"(?<!web/)src/", text)
    assert winnow.json("map", "web/src", *BOTH)["repo"] == str(web.root)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_the_budget_holds_with_long_prefixes(winnow, tiktoken_encoding, form):
    deep = winnow.home / "/".join(["a_folder_with_a_long_name"] * 6)
    shutil.copytree(winnow.home / "web", deep)
    for command in ("context", "search", "grep", "impact"):
        reply = winnow.text(command, "refund", *BOTH, "--repo", deep, "--budget", 200, *form)
        assert len(tiktoken_encoding("o200k_base").encode(reply)) <= 200, command


def test_an_edit_or_damage_in_one_leaves_the_others_index_alone(winnow, web):
    first, second = (repo["repo_id"] for repo in winnow.json("index", *BOTH)["repos"])
    (kept,), (damaged,) = (list(winnow.data_dir.rglob(f"{name}*.sqlite")) for name in (first, second))
    before = kept.read_bytes()
    damaged.write_bytes(damaged.read_bytes()[:4096] + b"\xff" * 20000)
    web.write({"src/new.ts": "export function cancelRefund() {}\n"})
    assert places(winnow.json("symbol", "cancelRefund", *BOTH)["results"]) == [("web", "cancelRefund")]
    assert kept.read_bytes() == before


def test_files_that_keep_changing_cost_no_more_tries_for_being_in_many_repositories(winnow):
    def times_read(*names):
        flags = []
        for name in names:
            Repo(winnow, winnow.home / name).write({"restless.py": f"def fidget():\n    return '{name}'\n"})
            flags += ["--repo", name]
        reply = winnow.text("search", "fidget", *flags, env=winnow.preloading(ROOT / "build/faults/edits.so"))
        assert reply.count("restless.py") >= len(names)
        return [(winnow.home / name / "restless.py").read_text().count("# edited") for name in names]

    (alone,) = times_read("alone")
    assert alone >= 5 and times_read("one", "two", "three") == [alone] * 3


def test_over_mcp_they_are_a_list_or_those_that_the_server_was_given(winnow, api, web):
    roots = [str(api.root), str(web.root)]
    expected = winnow.text("search", "refund", "--repo", api.root, "--repo", web.root)
    with connected(winnow, api.root) as mcp:
        assert mcp.call("search", query="refund", repos=roots) == expected
        assert mcp.call("search", query="refund", repo=roots) == expected
        assert mcp.call("search", query="refund", repo=roots[1]) == web.text("search", "refund")
        refused = mcp.ask("tools/call", name="search", arguments={"query": "refund", "repo": [1]})
        assert "a string, or a list" in refused["error"]["message"]
    with connected(winnow, winnow.home, *BOTH) as mcp:
        assert mcp.call("search", query="refund") == expected
        assert mcp.call("search", query="refund", repo=roots[1]) == web.text("search", "refund")
        assert mcp.call("map") == mcp.call("map", repo=roots[0])
        # The two files have the same path and the same first line.
        assert "def load_settings" in mcp.call("read", targets=[f"{api.root}/config.py"], session="one")
        assert "def load_settings" in mcp.call("read", targets=[f"{web.root}/config.py"], session="one")
        web.write({"src/new.ts": "export function cancelRefund() {}\n"})
        assert "cancelRefund" in mcp.call("search", query="cancel a refund")


def test_over_mcp_a_repository_goes_by_the_name_that_the_server_was_given(winnow, api, web):
    api.write({"web/util.py": "def decoy():\n    pass\n"})
    web.write({"util.py": "def wanted():\n    pass\n", "rows.csv": "a,b\n1,2\n"})
    with connected(winnow, winnow.home, "--repo", "api", "--repo", "web/") as mcp:
        assert mcp.call("search", query="refund", repos=["api", "web"]) == mcp.call("search", query="refund")
        assert mcp.call("search", query="refund", repo=["web"]) == web.text("search", "refund")
        assert "issue_refund" in mcp.call("search", query="refund", repo="api/billing")
        for repo in ({}, {"repo": "web"}, {"repos": ["api", "web"]}):
            for tool, arguments in [
                ("read", {"targets": ["web/util.py"]}),
                ("read", {"targets": ["web/util.py:wanted"]}),
                ("impact", {"target": "web/util.py:1"}),
                ("context", {"query": "web/util.py:1"}),
                ("grep", {"pattern": "def ", "path": ["web"]}),
                ("grep", {"pattern": "def ", "path": ["web/*.py"]}),
                ("search", {"query": "pass", "path": ["web"]}),
                ("search", {"query": "pass", "path": ["web/*.py"]}),
                ("map", {"path": "web"}),
            ]:
                reply = mcp.call(tool, **arguments, **repo)
                assert "wanted" in reply and "decoy" not in reply, (tool, arguments, repo)
        assert "1,2" in mcp.call("preview", path="web/rows.csv").replace(" ", "")
        assert "decoy" in mcp.call("read", targets=["web/util.py"], repo="api")
        assert "decoy" in mcp.call("read", targets=["api/web/util.py"])


def test_over_mcp_the_name_of_an_only_repository_is_a_folder_in_it(winnow, api):
    api.write({"api/config.py": "def inner():\n    pass\n"})
    with connected(winnow, winnow.home, "--repo", "api") as mcp:
        assert "def inner" in mcp.call("read", targets=["api/config.py"])
        assert "def inner" in mcp.call("read", targets=["config.py"], repo="api")


def test_over_http_each_must_lie_in_the_servers_roots(winnow, api, web):
    roots = [str(api.root), str(web.root)]
    expected = winnow.json("search", "refund", *BOTH)["results"]
    query = urllib.parse.urlencode({"q": "refund", "repo": roots}, doseq=True)
    with serving(winnow, "--root", api.root, "--root", web.root) as server:
        assert server.json(f"/search?{query}")["results"] == expected
        assert server.json("/search", {"query": "refund", "repo": roots})["results"] == expected
        outside = Repo(winnow, winnow.home / "private").write({"refund.py": "refund = 1\n"})
        refused = server.json("/search", {"query": "refund", "repo": [*roots, str(outside.root)]}, status=403)
        assert "outside the server's roots" in refused["error"]


def test_an_address_with_a_scheme_is_never_taken_for_a_path(winnow, api):
    address = "package://left-pad"
    message = f"{address}: no kind of repository has such an address"
    assert message in winnow.error("search", "pad", "--repo", address, status=2)
    assert message in winnow.error("mcp", "--repo", "api", "--repo", address, status=2)
    with serving(winnow, "--root", api.root) as server:
        assert message in server.json("/search", {"query": "pad", "repo": address}, status=400)["error"]
        assert "outside the server's roots" in server.json(f"/status?repo={address}", status=403)["error"]


def test_lodes_search_of_every_repository_is_the_same_ranking(winnow, api, web):
    winnow.run("index", *BOTH)
    winnow.binary = winnow.binary.with_name("lode")
    here = ("--data-dir", winnow.data_dir)
    for root in (api.root, web.root):
        winnow.run("index", root, *here)
    every = json.loads(winnow.text("search", "throttling limit rate", "--json", *here))["results"]
    assert every == winnow.json("search", "throttling limit rate", *BOTH, *here)["results"]
    assert places(every)[0] == ("web", "limitRate") and every[0]["rank"] < 1.5 * every[1]["rank"]


def test_more_repositories_than_there_may_be_open_files(winnow):
    flags = []
    for number in range(40):
        Repo(winnow, winnow.home / f"service{number}").write({"main.py": f"def start_{number}_service():\n    pass\n"})
        flags += ["--repo", f"service{number}"]
    program = winnow.binary
    winnow.binary = "sh"
    reply = winnow.text("-c", 'ulimit -S -n 64 && exec "$@"', "sh", program, "search", "start", "--limit", 50, *flags)
    assert len(reply.splitlines()) == 40


def test_a_frame_and_a_qualifier_may_match_the_name_of_the_root(winnow):
    files = {"cart.py": "def total():\n    pass\n", "tax.py": "def rate():\n    pass\n"}
    shop, renamed = (Repo(winnow, winnow.home / name).write(files) for name in ("shop", "clone"))
    frame = 'File "/venv/site-packages/shop/cart.py", line 2'
    assert "location match" in shop.text("context", frame) and "location match" not in renamed.text("context", frame)
    assert shop.json("impact", "shop.total")["exact"] and not renamed.json("impact", "shop.total")["exact"]


@pytest.mark.parametrize("query", ["kubernetes refund", "kubernetes", "how does kubernetes scale a refund"])
def test_a_verdict_does_not_depend_on_where_the_checkout_is(winnow, api, query):
    for place in ("kubernetes/api", "kubernetes"):
        moved = Repo(winnow, winnow.home / "copies" / str(len(place)) / place).write(API)
        assert moved.text("context", query) == api.text("context", query)
        assert "kubernetes" in moved.text("context", query)
