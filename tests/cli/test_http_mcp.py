"""MCP over Streamable HTTP: through the official SDK's client, and request by request."""

import json
import subprocess

import pytest
from agents_support import ORDERS, ROOT, UPLOAD
from guidance_support import serving
from remote_support import as_zoekt, listening
from test_agents_mcp import STATELESS

BEARER = {"Authorization": "Bearer s3cret"}
MODERN = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "read"}


@pytest.fixture
def server(winnow, repo):
    repo.write({"upload.py": UPLOAD, "orders.json": ORDERS})
    winnow.env["WINNOW_TOKEN"] = "s3cret"
    with (
        listening(as_zoekt({"refund.py": "def issue_refund(): pass\n"})) as node,
        serving(winnow, "--root", repo.root, "--remote", node.url) as server,
    ):
        yield server


def official_client(winnow, server, mode, calls, token):
    words = [f"http://127.0.0.1:{server.port}/mcp", json.dumps(mode), json.dumps(calls)]
    command = ["node", ROOT / "tests/cli/mcp_client.js", *words]
    return subprocess.run(command, env=winnow.env | {"WINNOW_TOKEN": token}, capture_output=True, timeout=120)


def message(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def call(server, tool, **arguments):
    result = server.json("/mcp", message("tools/call", name=tool, arguments=arguments), headers=BEARER)["result"]
    return result["isError"], result["content"][0]["text"]


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_official_client_works_with_the_token_and_is_refused_without(winnow, repo, server, mode, version):
    calls = {
        "read": ({"targets": ["next_delay"]}, "return 2**attempt"),
        "grep": ({"pattern": "issue_refund"}, "acme/api@1a2b3c4d/refund.py"),
        "context": ({"query": "retry upload"}, "return transmit(blob, delay)"),
        "map": ({}, "retry_upload:1"),
        "query": ({"files": [str(repo.root / "orders.json")], "sql": "SELECT 6 * 7 FROM data"}, "42"),
    }
    done = official_client(winnow, server, mode, {name: each[0] for name, each in calls.items()}, "s3cret")
    assert done.returncode == 0, done.stderr.decode()
    seen = json.loads(done.stdout)
    assert seen["version"] == version and seen["progress"] > 0
    for name, (_, expected) in calls.items():
        assert not seen["results"][name]["isError"] and expected in seen["results"][name]["content"][0]["text"]
    for token in ("", "wrong"):
        refused = official_client(winnow, server, mode, {}, token)
        assert refused.returncode and not refused.stdout and b"401" in refused.stderr


def test_each_wrong_request_gets_the_status_and_code_that_the_specification_gives(server):
    read = message("tools/call", name="read", arguments={"targets": ["next_delay"]}, _meta=STATELESS)
    unknown = STATELESS | {"io.modelcontextprotocol/protocolVersion": "1999"}
    for body, headers, status, code in [
        (read, MODERN, 200, None),
        (read, MODERN | {"Mcp-Name": "=?base64?cmVhZA==?="}, 200, None),
        (read, MODERN | {"Mcp-Name": "grep"}, 400, -32020),
        (read, MODERN | {"Mcp-Method": "tools/list"}, 400, -32020),
        (read, MODERN | {"MCP-Protocol-Version": "2025-11-25"}, 400, -32020),
        (read, {}, 400, -32020),
        (message("tools/list", _meta=unknown), {"MCP-Protocol-Version": "1999"}, 400, -32022),
        (message("tools/list"), {"MCP-Protocol-Version": "1999"}, 400, -32022),
        (message("no/such", _meta=STATELESS), MODERN | {"Mcp-Method": "no/such"}, 404, -32601),
        (message("no/such"), {"MCP-Protocol-Version": "2025-11-25"}, 200, -32601),
        (b"{", {}, 400, -32700),
        ([], {}, 400, -32600),
    ]:
        assert server.json("/mcp", body, status, headers=BEARER | headers).get("error", {}).get("code") == code
    with server.open("/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}, BEARER) as accepted:
        assert (accepted.status, accepted.read()) == (202, b"")
    for method in ("GET", "DELETE"):
        with server.open("/mcp", None, BEARER, method) as refused:
            assert (refused.status, refused.headers["Allow"]) == (405, "POST")
    server.json("/mcp", read, 403, headers=BEARER | MODERN | {"Origin": "http://example.invalid"})


def test_without_a_token_the_host_must_be_this_machine(winnow, repo):
    with serving(winnow, "--root", repo.root) as server:
        assert server.json("/mcp", message("ping"))["result"] == {}
        server.json("/mcp", message("ping"), 403, headers={"Host": "example.invalid"})


def test_a_client_reads_only_under_the_roots_and_writes_nowhere(winnow, repo, server):
    outside = winnow.home / "outside"
    outside.mkdir()
    (outside / "a.json").write_text(ORDERS)
    selector = {"cwd": str(repo.root), "model": "gpt-5.5", "paths": ["orders.json"]}
    for tool, arguments in [
        ("grep", {"pattern": "customer", "repo": str(outside)}),
        ("search", {"query": "customer", "repos": [str(repo.root), str(outside)]}),
        ("read", {"targets": [str(outside / "a.json")]}),
        ("preview", {"path": str(outside / "a.json")}),
        ("query", {"files": [str(outside / "a.json")], "sql": "SELECT * FROM data"}),
        ("context_selector", selector | {"paths": ["../outside/a.json"]}),
    ]:
        failed, text = call(server, tool, **arguments)
        assert failed and "outside the" in text, text
    assert not call(server, "context_selector", **selector)[0]
    assert call(server, "context_selector", **selector, report_out="report.json")[0]
    assert not (repo.root / "report.json").exists()


def test_a_client_is_shown_no_file_of_secrets(repo, server):
    path = str(repo.write({"credentials.json": '[{"password": "hunter2"}]'}).root / "credentials.json")
    for tool, arguments in [("preview", {"path": path}), ("query", {"files": [path], "sql": "SELECT * FROM data"})]:
        failed, text = call(server, tool, **arguments)
        assert failed and "credentials.json is a file of secrets" in text


def test_a_server_outside_any_project_covers_the_remotes_alone(winnow):
    with listening(as_zoekt({"a.py": "def far(): pass\n"})) as node, serving(winnow, "--remote", node.url) as server:
        assert call(server, "read", targets=["far"]) == (False, "## acme/api@1a2b3c4d/a.py:1  far\ndef far(): pass\n")


def test_two_clients_with_one_session_name_both_get_the_code(server):
    for _ in range(2):
        assert "return transmit(blob, delay)" in call(server, "read", targets=["retry_upload"], session="abc")[1]
