"""The program under the names lode and loded. docs/reference/moving.md lists where it differs on purpose."""

import contextlib
import json
import os
import pty
import re
import subprocess
from urllib.parse import urlencode

import pytest
from code_repo import Repo
from guidance_support import Server
from test_code_context import ITEM_KEYS, PACK_KEYS

NODE_KEYS = {"id", "repo_id", "owner_path", "kind", "name", "qname", "path", "start_line", "end_line", "signature"}
NODE_KEYS |= {"doc", "confidence", "content_hash", "rank", "extra"}
INDEX_KEYS = {"repo_id", "root", "scanned", "indexed", "skipped_unchanged", "removed", "nodes", "edges"}
INDEX_KEYS |= {"resolved_imports", "resolved_calls", "resolved_extends"}
IMPACT_KEYS = {"target", "summary", "files", "callers", "callees", "blast_radius", "incoming", "outgoing"}
REPO_KEYS = {"id", "root", "name", "indexed_at", "files", "nodes"}
QUERY = "OrderStore keep_order"


@pytest.fixture
def lode(winnow):
    winnow.binary = winnow.binary.with_name("lode")
    return winnow


def project(lode, name):
    files = {
        "shop.py": f"from stores import {name}\nfrom taxlib import levy\n\n"
        f"def place_order(item):\n    store = {name}()\n    store.keep_order(levy(item))\n",
        "stores.py": f"class {name}:\n    def keep_order(self, item):\n        return [item]\n",
    }
    return str(Repo(lode, lode.home / name).write(files).root)


@pytest.fixture
def root(lode):
    root = project(lode, "OrderStore")
    assert lode.json("index", root).keys() >= INDEX_KEYS
    return root


def check_nodes(reply):
    assert reply["ok"] and reply["results"]
    for node in reply["results"]:
        assert (
            node.keys() >= NODE_KEYS
            and not node["path"].startswith("/")
            and 1 <= node["start_line"] <= node["end_line"]
        )
    return reply["results"]


@contextlib.contextmanager
def daemon(lode, name="loded", *args):
    command = [lode.binary.with_name(name), *args, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(
        command, cwd=lode.home, env=lode.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            server = Server(process)
            assert server.banner.startswith(f"loded listening on http://127.0.0.1:{server.port} data_dir={lode.home}/")
            yield server
        finally:
            process.terminate()
            _, log = process.communicate(timeout=60)
        assert process.returncode == 0 and all("request_id" in json.loads(line) for line in log.splitlines()) and log


def test_help_names_lodes_commands_and_flags(lode):
    words = set(lode.text("--help").split())
    assert words >= {"--data-dir", "index", "status", "search", "symbol", "context", "impact", "neighbors", "serve"}
    for command in ("kuzu-sync", "embed"):
        assert command in words and "not supported" in lode.error(command)
    assert "(default: 6000)" in lode.text("context", "--help") and "--host" in lode.text("serve", "--help")
    lode.binary = lode.binary.with_name("loded")
    assert {"--host", "--port", "--data-dir", "7979)"} <= set(lode.text("--help").split())


def test_the_data_directory_follows_lodes_order_and_keeps_indexes_apart(lode):
    root = project(lode, "OrderStore")
    first, second, flag = (str(lode.home / name) for name in "abc")
    for args, env, expected in [
        ([], {"LODE_DATA_DIR": first, "KG_DATA_DIR": second}, first),
        ([], {"KG_DATA_DIR": second}, second),
        (["--data-dir", flag], {"LODE_DATA_DIR": first}, flag),
        ([], {}, str(lode.home / ".local/share/lode")),
    ]:
        assert not os.path.exists(expected) and lode.json(*args, "symbol", "OrderStore", env=env)["results"] == []
        lode.run(*args, "index", root, env=env)
        status = lode.json(*args, "status", env=env)
        assert (
            status["data_dir"] == expected
            and status["repos"][0]["root"] == root
            and status["repos"][0].keys() >= REPO_KEYS
        )


def test_replies_have_lodes_keys(lode, root):
    found = check_nodes(lode.json("search", QUERY, "--repo", root, "--limit", 5))
    assert len(found) <= 5 and not found[0]["kind"].startswith("External")
    assert {node["repo_id"] for node in found} == {lode.json("index", root)["repo_id"]}
    for query, has_stub in [("levy", True), ("stores", False)]:
        assert any(node["kind"].startswith("External") for node in check_nodes(lode.json("search", query))) == has_stub
    assert check_nodes(lode.json("symbol", "OrderStore", "--repo", root))[0]["kind"] == "Class"
    pack = lode.json("context", QUERY, "--repo", root, "--budget", 2000, "--limit", 5)
    assert pack.keys() >= PACK_KEYS and (pack["query"], pack["budget"]) == (QUERY, 2000)
    assert pack["must_read"][0].keys() >= ITEM_KEYS and len(pack["top_hits"]) <= 5
    assert pack["top_hits"][0].keys() >= {"id", "kind", "qname", "path", "lines", "confidence"}
    node_id = lode.json("symbol", "place_order")["results"][0]["id"]
    neighbors = lode.json("neighbors", node_id, "--limit", 5)
    assert neighbors["node"]["id"] == node_id and neighbors["outgoing"][0]["edge"].keys() >= {
        "kind",
        "confidence",
        "detail",
    }
    for target in ("place_order", node_id):
        impact = lode.json("impact", target, "--repo", root, "--direction", "both", "--depth", 2, "--max-nodes", 100)
        assert impact["query"] == target and impact["results"][0].keys() >= IMPACT_KEYS
        reached = [entry["node"]["lines"] for entry in impact["results"][0]["blast_radius"]["downstream"]]
        assert reached and all(1 <= start <= end for start, end in reached)


def test_a_pipe_gets_sorted_json_and_a_terminal_text(lode, root):
    piped = lode.text("search", QUERY)
    assert piped == json.dumps(json.loads(piped), indent=2, sort_keys=True) + "\n"
    assert json.loads(lode.text("context", QUERY, "--budget", 1))["budget"] == 1000
    reader, terminal = pty.openpty()
    subprocess.run([lode.binary, "symbol", "OrderStore"], stdout=terminal, env=lode.env, check=True, timeout=60)
    assert os.read(reader, 999).startswith(b"stores.py:1-3  OrderStore")
    os.close(reader)
    os.close(terminal)


def test_errors_take_lodes_forms(lode):
    assert json.loads(lode.error("index", "gone", "--json"))["ok"] is False
    assert lode.error("index", "gone").startswith("error: ")
    assert lode.error("index", "--json", status=2).startswith("error: ")
    assert lode.json("neighbors", "0" * 24) == {"ok": True, "node": None, "incoming": [], "outgoing": []}
    assert lode.json("context", "anything").keys() >= PACK_KEYS


def test_without_a_repository_every_indexed_one_is_searched(lode, root):
    other = project(lode, "InvoiceLedger")
    lode.run("index", other)
    assert len({node["repo_id"] for node in check_nodes(lode.json("symbol", "keep_order"))}) == 2
    assert len(lode.json("search", "keep_order", "--limit", 3)["results"]) == 3
    assert len(lode.json("impact", "keep_order")["results"]) == 2
    for name in ("OrderStore", "InvoiceLedger"):
        assert (
            lode.json("context", name)["must_read"][0]["name"]
            == lode.json("search", name)["results"][0]["name"]
            == name
        )
    assert lode.json("symbol", "InvoiceLedger", "--repo", root)["results"] == []


@pytest.mark.parametrize("start", [["loded"], ["lode", "serve"]], ids=" ".join)
def test_the_daemon_indexes_on_request_and_agrees_with_the_commands(lode, start):
    root = project(lode, "OrderStore")
    search = {"repo": root, "limit": 5}
    with daemon(lode, *start) as server:
        assert server.json("/health") == {"ok": True, "service": "lode"}
        assert server.open("/metrics").headers.get_content_type() == "text/plain"
        server.json("/search", search | {"query": QUERY}, status=403)
        assert server.json("/index", {"path": root}).keys() >= INDEX_KEYS
        assert server.json("/status")["repos"][0].keys() >= REPO_KEYS
        expected = lode.json("search", QUERY, "--repo", root, "--limit", 5)
        for name in ("q", "query"):
            assert server.json(f"/search?{urlencode(search | {name: QUERY})}") == expected
        assert server.json("/search", search | {"query": QUERY}) == expected and server.json("/search")["results"] == []
        assert server.json("/context", {"query": QUERY, "repo": "~/OrderStore"}) == lode.json("context", QUERY)
        assert server.json("/impact", {"target": "place_order", "depth": 2}) == lode.json(
            "impact", "place_order", "--depth", 2
        )
        (up,) = server.json("/impact?q=place_order&direction=up&depth=1&max_nodes=100")["results"]
        assert up["summary"]["direction"] == "up" and up["blast_radius"]["downstream"] == []


def test_the_daemon_gives_lodes_errors_and_goes_on(lode, root):
    with daemon(lode) as server:
        for path, body, status, message in [
            ("/missing", None, 404, "not found"),
            ("/missing", {}, 404, "not found"),
            ("/context", None, 404, "not found"),
            ("/search", b"{oops", 400, "request body:1:2.*"),
            ("/search", [], 400, "request body must be a JSON object"),
            ("/context", b"", 400, "missing required field: query"),
            ("/index", {}, 400, "missing required field: path"),
            ("/index", {"path": f"{root}/gone"}, 400, ".*/gone.*"),
            ("/search?limit=many", None, 400, "limit must be an integer"),
            ("/impact?target=x&depth=deep", None, 400, "depth must be an integer"),
            ("/impact?target=x&max_nodes=all", None, 400, "max_nodes must be an integer"),
            ("/impact?target=x&direction=left", None, 400, "direction must be 'up', 'down', or 'both'"),
            ("/impact", None, 400, "missing required query parameter: target or q"),
        ]:
            reply = server.json(path, body, status=status)
            assert reply["ok"] is False and re.fullmatch(message, reply["error"])
        assert server.json("/health")["ok"]
