"""The code and data routes of `winnow serve`, and what they may reach."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from agents_support import ORDERS, UPLOAD, connected
from guidance_support import serving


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
    assert not re.search('"(report_out|out_dir|ghost)"', json.dumps(paths))


def test_another_address_needs_a_token_and_a_token_is_enforced(winnow):
    assert "WINNOW_TOKEN" in winnow.error("serve", "--port", 0, "--host", "0.0.0.0", status=2)
    assert "IP address" in winnow.error("serve", "--port", 0, "--host", "127.0.0.1:1,2", status=2)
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
