"""Remote repositories on two real Zoekt nodes. `make zoekt-tests` runs this, and `make test` does not."""

import http.client
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from agents_support import connected
from code_repo import Repo
from conftest import Winnow, suspend
from remote_support import configure, listening
from zoekt_nodes import ZoektNode, index_repository

API = {
    "billing/refunds.py": """
        from billing.ledger import post_entry


        def issue_refund(order):
            \"\"\"Gives a customer their money back.\"\"\"
            return post_entry(-order.total)
        """,
    "billing/ledger.py": "def post_entry(amount):\n    return amount\n",
    "billing/views.py": "from billing.refunds import issue_refund\n\n\ndef cancel(order):\n    issue_refund(order)\n",
    "billing/jobs.py": "from billing.views import cancel\n\n\ndef expire(order):\n    cancel(order)\n",
    "README.md": "# The API\n",
    "odd name (1).txt": 'say "a or b" repo:x -file:y case:no \\ back\nGröße: ٣ naïve_word\n',
    "windows.txt": b"first line\r\nsecond line\r\n",
    "logo.dat": b"refund\0\1\2",
    "huge.txt": b"refund " * 400000,
}
WEB = {
    "shop/checkout.py": "from billing.refunds import issue_refund\n\n\ndef undo_purchase(cart):\n    issue_refund(cart)\n",
    "shop/retry.go": "package shop\n\ntype Client struct{}\n\nfunc (c *Client) RetryDownload(url string) {}\n",
    "shop/Cart.java": "class Cart {\n    int totalPrice() { return 1; }\n}\n",
    "README.md": "# The shop\n",
}


class Organisation:
    """acme/api on one node, and acme/web on another."""

    def __init__(self, folder):
        self.folder = folder
        winnow = Winnow(folder)
        self.repos = {"api": Repo(winnow, folder / "api").write(API), "web": Repo(winnow, folder / "web").write(WEB)}
        self.repos["web"].commit().git("branch", "old")
        self.repos["web"].write({"README.md": "# The web shop\n"})
        self.index("api")
        self.index("web", "-branches", "HEAD,old")

    def index(self, name, *flags):
        repo = self.repos[name].commit()
        index_repository(repo.root, f"acme/{name}", self.folder / f"{name}-shards", "-disable_ctags", *flags)

    def at(self, name):
        return f"acme/{name}@{self.repos[name].git('rev-parse', 'HEAD').decode()[:8]}"

    def start(self, name):
        return ZoektNode(self.folder / f"{name}-shards")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    acme = Organisation(tmp_path_factory.mktemp("acme"))
    with acme.start("api") as api, acme.start("web") as web:
        acme.nodes = {"api": api, "web": web}
        yield acme


@pytest.fixture
def acme(winnow, running):
    configure(winnow, *(node.url for node in running.nodes.values()))
    return running


def passing_to(node, before=lambda request: None):
    """A proxy, which drops its client's connection if the node drops its own."""

    def respond(request):
        connection = http.client.HTTPConnection(node.url.removeprefix("http://"), timeout=60)
        connection.connect()
        before(request)
        connection.request("POST", request.path, request.body)
        request.reply(connection.getresponse().read())

    return respond


def test_every_command_covers_both_nodes_and_names_repository_and_commit(winnow, acme):
    api, web = acme.at("api"), acme.at("web")
    found = winnow.text("grep", "-l", "issue_refund").splitlines()
    assert found == [f"{api}/billing/refunds.py", f"{api}/billing/views.py", f"{web}/shop/checkout.py"]
    assert winnow.text("search", "who gives money back to customers").startswith(f"{api}/billing/refunds.py:4-6")
    assert winnow.text("context", "retrying downloads").startswith(f"## {web}/shop/retry.go:5  Client.RetryDownload")
    assert winnow.text("symbol", "Cart.totalPrice").startswith(f"{web}/shop/Cart.java:2")
    assert "return amount" in winnow.text("read", "post_entry")
    impact = winnow.text("impact", "issue_refund")
    assert f"{api}/billing/views.py:5  cancel" in impact and f"{api}/billing/jobs.py:4  expire  via cancel" in impact
    assert f"by name only (2):\n  {web}/shop/checkout.py:1" in impact and "Incomplete" not in impact
    traceback = (
        'Traceback (most recent call last):\n  File "/srv/app/billing/ledger.py", line 2, in post_entry\nTypeError'
    )
    assert f"## {api}/billing/ledger.py:1-2  post_entry  (location" in winnow.text("context", "-", stdin=traceback)


def test_what_a_reply_names_can_be_pasted_back(winnow, acme):
    place = winnow.text("symbol", "issue_refund").split()[0]
    file = place.rpartition(":")[0]
    for target in (place, file, f"{file}:5", f"{file}:issue_refund"):
        assert "return post_entry(-order.total)" in winnow.text("read", target), target
    assert "money back" in winnow.text("context", f"{file}:5")
    assert "views.py:5  cancel" in winnow.text("impact", f"{file}:5")
    assert "checkout.py:5" in winnow.text("impact", f"{file}:issue_refund")
    assert winnow.json("grep", "issue_refund", file.rpartition("/")[0])["total"] == 3
    assert winnow.json("grep", "nothing_has_this", file)["total"] == 0
    assert "Größe" in winnow.text("read", f"{acme.at('api')}/odd name (1).txt")
    hit = winnow.json("search", "undo purchase")["results"][0]
    assert "def undo_purchase" in winnow.text("read", hit["path"], "--repo", hit["repo"])
    assert "post_entry" in winnow.text("map", file.rpartition("/")[0])
    assert "calls post_entry" in winnow.text("trace", f"{file}:issue_refund")
    assert "no such file" in winnow.error("read", f"{acme.at('api')}/../../etc/passwd")


@pytest.mark.parametrize("settings", ["", "[zoekt]\nwhole_mib = 0\n"])
def test_repositories_are_chosen_by_name_or_pattern(winnow, acme, settings):
    configure(winnow, *(node.url for node in acme.nodes.values()), more=settings)
    for names, expected in [(["acme/web"], "web"), (["*/a*"], "api"), (["acme/api", "acme/web"], "api web")]:
        words = [word for name in names for word in ("--repo", f"zoekt:{name}")]
        for command in ("grep", "search"):
            reply = winnow.text(command, "issue_refund", *words)
            assert set(re.findall(r"acme/(\w+)@", reply)) == set(expected.split())
    assert "ledger.py" not in winnow.text(
        "search", "post entry", "--repo", "zoekt:acme/api", "--path", "billing/refunds.py"
    )
    mapped = winnow.run("map", "--repo", "zoekt:acme/web", status=1 if settings else 0)
    assert b"too large" in mapped.stderr if settings else b"undo_purchase" in mapped.stdout


PATTERNS = [
    ["-F", '"a or b" repo:x -file:y case:no \\'],
    ["-i", "GRÖßE"],
    ["(?i)ISSUE_refund"],
    [r": \d na\w+d"],
    [r"\bnaïve_word\b"],
    ["-w", "cancel"],
    ["-x", "second line"],
    ["line$"],
    ["-U", r"first line\nsecond"],
    ["-U", r"line\ssecond"],
    [r"(?<=def )post(?!_x)"],
    [r"(o)rder\).*|(t)o\2al"],
    [r"[[:upper:]][^\s]{2,4}\x20\{"],
    [r"re(?:fund|try){1}s?\b"],
    ["-v", "e"],
    ["x*"],
    ["-t", "go", "-e", "Client", "-e", "Cart"],
    ["-g", "*.{go,java}", "-g", "shop/*.py", "^[a-z]"],
    ["-g", "**/refunds.py", "-g", "README.md", "e"],
    ["The (web )?shop"],
]


@pytest.mark.parametrize("words", PATTERNS, ids=" ".join)
def test_grep_finds_what_it_finds_in_the_checkouts(winnow, acme, words):
    def lines(*repos):
        reply = winnow.json("grep", *words, "-g", "!huge.txt", *(word for repo in repos for word in ("--repo", repo)))
        assert "missing" not in reply
        return sorted((match["path"], match["line"], match["text"]) for match in reply["matches"])

    assert lines("zoekt:*") == lines(*(repo.root for repo in acme.repos.values())) != []


def test_no_match_does_not_say_that_nothing_was_searched(winnow, acme):
    assert winnow.text("grep", "zzqq") == "No match, remote repositories included.\n"
    assert winnow.text("search", "zzqq") == "No match. Nothing here is named zzqq.\n"


def test_a_file_that_the_node_passed_over_is_named(winnow, acme):
    assert "huge.txt is too large for its Zoekt node" in winnow.text("grep", "refund", "--repo", "zoekt:acme/api")


@pytest.mark.parametrize("origin", ["git@example.invalid:Acme/api.git", "https://example.invalid:8443/acme/api/", None])
def test_the_checkout_wins_over_its_remote_copy(winnow, repo, acme, origin):
    repo.git("clone", "-q", acme.repos["api"].root, ".")
    repo.git("remote", "set-url", "origin", origin or "elsewhere")
    repo.write({"billing/refunds.py": "def issue_refund(order):\n    return 'edited'\n"})
    if origin:
        repo.commit()
    found = repo.text("grep", "-l", "issue_refund").splitlines()
    assert found == ["billing/refunds.py", "billing/views.py", f"{acme.at('web')}/shop/checkout.py"]
    assert f"{acme.at('web')}/shop/checkout.py:5  undo_purchase" in repo.text("impact", "issue_refund")
    both = repo.text("read", "billing/refunds.py", f"{acme.at('api')}/billing/refunds.py")
    assert "edited" in both and "money back" in both


def test_an_answer_does_not_depend_on_what_is_cached(winnow, acme):
    first = winnow.text("search", "cancel an order", "--json")
    winnow.text("grep", "e")
    assert winnow.text("search", "cancel an order", "--json") == first


def test_queries_that_fill_one_cache_at_once_all_get_their_answers(winnow, acme):
    questions = [("search", "cancel an order"), ("grep", "refund"), ("impact", "post_entry")] * 3
    with ThreadPoolExecutor(len(questions)) as pool:
        at_once = list(pool.map(lambda words: winnow.text(*words), questions))
    assert at_once == [winnow.text(*words) for words in questions[:3]] * 3


def test_an_agent_reaches_them_over_mcp(winnow, repo, acme):
    with connected(winnow, repo.write({"a.py": "x = 1\n"}).root) as mcp:
        place = mcp.call("symbol", name="undo_purchase").split()[0]
        assert "issue_refund(cart)" in mcp.call("read", targets=[place])
        assert acme.at("api") not in mcp.call("context", query="issue a refund", repo="zoekt:acme/web")


def test_a_new_commit_costs_only_what_changed_and_the_old_one_stays_readable(winnow, tmp_path):
    acme = Organisation(tmp_path)
    old = acme.at("api")
    with listening(None) as proxy:
        configure(winnow, proxy.url)
        with acme.start("api") as node:
            proxy.respond = passing_to(node)
            assert "return amount" in winnow.text("read", "post_entry", "--repo", "zoekt:acme/api")
        acme.repos["api"].write({"billing/ledger.py": "def post_entry(amount):\n    return round(amount)\n"})
        acme.index("api")
        with acme.start("api") as node:
            proxy.respond, proxy.seen = passing_to(node), []
            assert "return round(amount)" in winnow.text("read", "post_entry", "--repo", "zoekt:acme/api")
            options = [request.question.get("Opts", {}) for request in proxy.seen]
            assert [each["MaxDocDisplayCount"] for each in options if each.get("Whole")] == [1]
            both = winnow.text("read", *(f"{at}/billing/ledger.py" for at in (old, acme.at("api"))))
            assert both.index("return amount") < both.index("return round(amount)")
            assert f"ask for {acme.at('api')}" in winnow.error("read", "acme/api@0000000/README.md")
        assert "return amount" in winnow.text("read", f"{old}/billing/ledger.py")


@pytest.mark.parametrize("stage", ["EstimateDocCount", "UseBM25Scoring", "Whole"])
def test_a_node_that_is_killed_mid_query_leaves_the_others_results(winnow, acme, stage):
    def kill_while_it_is_asked(request):
        with turn:
            if request.question["Opts"][stage] and not is_suspended.is_set():
                suspend(doomed.process)
                is_suspended.set()
                threading.Timer(0.05, doomed.kill).start()

    turn, is_suspended = threading.Lock(), threading.Event()
    with acme.start("web") as doomed, listening(passing_to(doomed, kill_while_it_is_asked)) as proxy:
        configure(winnow, acme.nodes["api"].url, proxy.url)
        pack = winnow.text("context", "issue a refund")
        assert doomed.process.wait(10) == -signal.SIGKILL
    assert pack.startswith(f"## {acme.at('api')}/billing/refunds.py") and "acme/web@" not in pack
    assert pack.splitlines()[-1].startswith(f"Incomplete: {proxy.address} did not answer")


def test_a_node_that_runs_out_of_time_answers_200_and_is_named(winnow, acme):
    def hurry(request):
        request.body = re.sub(rb'"MaxWallTime":\d+', b'"MaxWallTime":1', request.body)

    with listening(passing_to(acme.nodes["web"], hurry)) as proxy:
        configure(winnow, acme.nodes["api"].url, proxy.url)
        reply = winnow.json("grep", "issue_refund")
    assert reply["total"] == 3 and reply["missing"] == [f"{proxy.address} searched only some of its files"]
