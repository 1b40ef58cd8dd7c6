"""The code and data routes of `winnow serve`, and what they may reach."""

import ctypes.util
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from agents_support import ORDERS, UPLOAD, connected
from guidance_support import HANG, make_skills, mock_model, serving


@pytest.fixture(autouse=True)
def _project(winnow, repo):
    repo.write({"upload.py": UPLOAD, "orders.json": ORDERS})
    winnow.cwd = repo.root


@pytest.fixture
def outside(winnow):
    folder = winnow.home / "project-private"
    folder.mkdir()
    (folder / "keys.json").write_text(ORDERS)
    (folder / "keys.py").write_text("def hidden(): pass\n")
    return folder


def test_routes_answer_as_the_commands_do_in_the_servers_project(winnow):
    with serving(winnow) as server:
        pack = server.json("/context", {"query": "retry upload"})
        assert pack == winnow.json("context", "retry upload", "--budget", 6000)
        assert (
            server.json("/context", {"query": "retry upload", "budget": "5", "limit": None, "x": 1})["budget"] == 1000
        )
        symbol = server.json("/symbol?q=next_delay")
        assert symbol == server.json("/symbol", {"name": "next_delay"}) == winnow.json("symbol", "next_delay")
        node_id = symbol["results"][0]["id"]
        assert server.json("/neighbors", {"node_id": node_id}) == winnow.json("neighbors", node_id)
        assert server.json("/select", {"paths": ["orders.json"]}) == winnow.json("select", "orders.json")
        assert server.json("/api/pack", {"query": "retry upload"})["pack"]["text"] == winnow.text(
            "context", "retry upload"
        )


def test_nothing_outside_the_roots_is_read_until_it_is_indexed_from_the_command_line(winnow, repo, outside):
    (repo.root / "link").symlink_to(outside)
    requests = [
        ("/context", {"query": "hidden", "repo": str(outside)}),
        ("/symbol?name=hidden&repo=link", None),
        ("/index", {"path": "../project-private"}),
        ("/select", {"paths": ["orders.json", "link/keys.json"]}),
        ("/select", {"paths": ["gone/../link/keys.json"]}),
        ("/select", {"paths": ["keys.json"], "cwd": str(outside)}),
        ("/api/sidecar", {"path": "~/project-private/keys.json"}),
        (f"/api/files?repo={outside}", None),
    ]
    with serving(winnow) as server:
        for path, body in requests:
            assert "outside the server's roots" in server.json(path, body, status=403)["error"]
        assert [file["name"] for file in server.json("/api/files")["files"]] == ["orders.json"]
        winnow.run("index", outside)
        for path, body in requests:
            server.json(path, body)


def test_a_client_cannot_choose_where_files_are_written(winnow, repo):
    with serving(winnow) as server:
        report = server.json("/select", {"paths": ["orders.json"], "out_dir": "out", "report_out": "upload.py"})
    assert report["out_dir"].startswith(str(winnow.data_dir)) and "def " in (repo.root / "upload.py").read_text()


def test_named_roots_replace_the_project(winnow, outside):
    with serving(winnow, "--root", outside) as server:
        assert server.json("/symbol?name=hidden")["results"][0]["path"] == "keys.py"
        server.json("/select", {"paths": ["orders.json"]}, status=403)
    assert "gone" in winnow.error("serve", "--port", 0, "--root", "gone", status=2)


def test_requests_get_ids_and_are_counted_under_a_bounded_set_of_labels(winnow):
    with serving(winnow) as server:
        assert server.open("/health", headers={"X-Request-Id": "mine-1"}).headers["x-request-id"] == "mine-1"
        assert re.fullmatch(
            "[0-9a-f]{32}", server.open("/a", headers={"X-Request-Id": "x" * 999}).headers["x-request-id"]
        )
        server.json("/b%22", status=404)
        server.json("/context", status=501, method="DELETE")
        counts = server.open("/metrics").read().decode()
    assert 'loded_requests_total{method="GET",path="/health",status="200"} 1\n' in counts
    assert 'loded_requests_total{method="GET",path="other",status="404"} 2\n' in counts
    winnow.env["LODE_FEATURE_METRICS"] = "0"
    with serving(winnow) as server:
        server.json("/metrics", status=404)


def test_the_description_lists_real_routes_and_no_local_parameter(winnow):
    with serving(winnow) as server:
        paths = server.json("/openapi.json")["paths"]
        for path, methods in paths.items():
            for method in methods:
                assert (
                    server.open(path, b"{}" if method == "post" else None).read()
                    != b'{"ok":false,"error":"not found"}\n'
                )
    schema = paths["/context"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert schema["required"] == ["query"] and schema["properties"]["budget"]["default"] == 6000
    bench = paths["/api/bench"]["post"]["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert bench["asks"]["items"]["properties"]["expected"] == bench["expected"] and bench["reword"]["type"] == "object"
    assert not re.search('"(report_out|out_dir|ghost)"', json.dumps(paths))


@pytest.mark.parametrize("flag", ["--listen", "--host"])
def test_an_address_is_an_ip_address_and_any_but_the_usual_needs_a_token(winnow, flag):
    assert "127.0.0.2: set WINNOW_TOKEN" in winnow.error("serve", "--port", 0, flag, "127.0.0.2", status=2)
    assert "IP address" in winnow.error("serve", "--port", 0, flag, "127.0.0.1:1,2", status=2)


def test_an_ipv6_address_is_refused_plainly_where_the_library_has_none(winnow):
    ipv6_feature = 8
    is_the_systems = b"libcivetweb.so" in winnow.binary.read_bytes()[:100_000]
    if not is_the_systems or ctypes.CDLL(ctypes.util.find_library("civetweb")).mg_check_feature(ipv6_feature):
        pytest.skip("this CivetWeb has IPv6")
    assert "built without IPv6" in winnow.error("serve", "--port", 0, "--listen", "::1")


def test_an_agents_host_is_no_address(winnow):
    assert "listen must be an IP address" in winnow.error("serve", "--port", 0, "--listen", "codex", status=2)


def test_a_token_is_enforced(winnow):
    winnow.env["WINNOW_TOKEN"] = "secret"
    with serving(winnow) as server:
        for given in ("", "Bearer secre", "Basic  secret"):
            server.json("/health", status=401, headers={"Authorization": given})
        assert server.json("/health", headers={"Authorization": "Bearer secret", "Host": "builder:4114"})["ok"]


def test_clients_that_edit_and_ask_at_once_always_see_their_own_edit(winnow, repo):
    def edit_and_ask(client):
        for version in range(10):
            repo.write({f"c{client}.py": f"def client_{client}():\n    return {version}\n"})
            (item, *_) = server.json("/context", {"query": f"client_{client}"})["must_read"]
            assert f"return {version}" in item["text"]

    with serving(winnow) as server, ThreadPoolExecutor(8) as pool:
        with socket.create_connection(("127.0.0.1", server.port)) as vanishing:
            vanishing.sendall(b"GET /search?q=upload HTTP/1.1\r\nHost: localhost\r\n\r\n")
        list(pool.map(edit_and_ask, range(8)))


def test_a_repository_indexed_through_mcp_stays_outside_the_roots(winnow, repo, outside):
    def index_through_mcp():
        with connected(winnow, repo.root) as mcp:
            assert "keys.py" in mcp.call("symbol", name="hidden", repo=str(outside))

    with serving(winnow) as server:
        index_through_mcp()
        server.json("/select", {"paths": [str(outside / "keys.json")]}, status=403)
        assert str(outside) not in json.dumps(server.json("/status"))
        node_id = winnow.json("symbol", "hidden", "--repo", outside)["results"][0]["id"]
        assert server.json("/neighbors", {"node_id": node_id})["node"]["name"] == "hidden"
        for index in (winnow.data_dir / "code").glob("*.sqlite*"):
            index.unlink()
        index_through_mcp()
        server.json(f"/symbol?name=hidden&repo={outside}", status=403)
        assert b"keys.py" not in server.open("/neighbors", json.dumps({"node_id": node_id}).encode()).read()


def test_a_server_with_no_project_does_not_search_what_mcp_indexed(winnow, outside):
    winnow.cwd = winnow.home
    with connected(winnow, outside) as mcp:
        mcp.call("symbol", name="hidden")
    with serving(winnow) as server:
        assert server.json("/symbol?name=hidden")["results"] == []


def raw_exchange(server, head, body=b""):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall("\r\n".join([*head, "Host: localhost", "", ""]).encode() + body)
        return client.makefile("rb").read().split(b"\r\n\r\n")


def test_chunks_expect_and_head_are_understood(winnow):
    with serving(winnow) as server:
        head = ["POST /symbol HTTP/1.1", "Transfer-Encoding: chunked", "Expect: 100-continue"]
        interim, _, body = raw_exchange(server, head, b'8\r\n{"name":\r\nd\r\n"next_delay"}\r\n0\r\n\r\n')
        assert interim == b"HTTP/1.1 100 Continue" and b"upload.py" in body
        assert b"ended early" in raw_exchange(server, head[:2], b"2\r\n{}\r\nnot a size\r\n")[1]
        headers, nothing = raw_exchange(server, ["HEAD /health HTTP/1.1"])
        assert b"Content-Length: 29\r\n" in headers and nothing == b""


def test_an_http_1_0_client_gets_neither_chunks_nor_an_interim_response(winnow):
    make_skills(winnow, {"pdf": "Reads PDF files"})
    ask = b'{"ask": "read a PDF", "trials": 2}'
    head = ["POST /api/bench HTTP/1.0", "Accept: application/x-ndjson", "Expect: 100-continue"]
    with mock_model(winnow, ['["pdf"]', HANG]), serving(winnow, "--timeout", 2, "--retries", 0) as server:
        headers, body = raw_exchange(server, [*head, f"Content-Length: {len(ask)}"], ask)
    assert b"application/x-ndjson" in headers and b"chunked" not in headers
    assert [json.loads(line) for line in body.splitlines()][-1]["ok"]
