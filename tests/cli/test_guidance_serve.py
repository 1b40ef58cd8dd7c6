"""The server: context-control's routes, streaming, and what it refuses."""

import json
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from guidance_support import (
    HANG,
    NODES,
    install_ghost,
    make_package,
    mock_model,
    node,
    serving,
    wait_for,
    without_ghost,
    write,
)

STREAM = {"Accept": "application/x-ndjson"}


@pytest.fixture(autouse=True)
def _package(winnow):
    without_ghost(winnow)
    make_package(winnow, files={".events": '{"ts":"t","event":"pull","ids":[]}\n'})
    write(winnow.cwd, {"asks.md": "## Ask 4 — t\nA modal\nexpect: rule.motion\ndiscount: x\n"})


def unstamped(run):
    return run | {"summary": run["summary"] | {"run": None, "created": None}}


def test_each_route_has_context_controls_shape(winnow):
    with serving(winnow, "--asks", "asks.md") as server:
        menu = server.json("/api/menu")
        assert {"kind", "source", "contract", "next", "coverage", "nodes"} <= menu.keys()
        assert (
            menu["nodes"][0].items()
            >= {"id": "rule.color", "kind": "rule", "for": "Choosing colors", "concrete": False}.items()
        )
        assert server.json("/api/pull?id=rule%2Ecolor")["nodes"][0]["body"] == "Body."
        assert server.json("/api/models")["models"] == ["fake-lexical", "lexical"]
        asks = server.json("/api/asks")["asks"]
        assert asks == [
            {"n": 4, "title": "t", "ask": "A modal", "expected": ["rule.motion"], "poison": [], "discount": ["x"]}
        ]
        assert server.json("/api/tape")["sessions"][0]["gather"] is None
        run = server.json("/api/bench", {"asks": asks})
        assert (
            unstamped(run)
            == unstamped(winnow.json("bench", "--asks", "asks.md"))
            == unstamped(server.json("/api/bench", {}))
        )
        assert run["results"][0]["trials"] == [["rule.motion"]] * 5
        (single,) = server.json("/api/bench", {"ask": "A modal", "poison": ["rule.motion"], "trials": "2"})["results"]
        assert (single["expected"], single["scores"]) == (None, {"consistency": 1, "poisonRate": 1})


def test_the_page_is_served_with_a_policy_that_allows_only_its_own_files(winnow):
    with serving(winnow) as server:
        for path, media in [("/", "text/html"), ("/index.html", "text/html"), ("/main.js", "text/javascript")]:
            with server.open(path) as response:
                assert response.headers.get_content_type() == media and response.read()
                assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/api/pull", None, 400, "id"),
        ("/api/pull?id=rule.colr", None, 404, "'rule.color'"),
        ("/api/bench", None, 404, "not found"),
        ("/../asks.md", None, 404, "not found"),
        ("/api/bench", b"{oops", 400, "request body:1:2"),
        ("/api/bench", b'{"x":' + b"[" * 100000, 400, "request body:1"),
        ("/api/bench", [], 400, "must be a JSON object"),
        ("/api/bench", {"ask": "x", "trials": 51}, 400, "trials must be an integer from 1 to 50"),
        ("/api/bench", {"ask": "x", "trials": 1.5}, 400, "trials must be an integer"),
        ("/api/bench", {"ask": "x", "model": "gpt"}, 400, "unknown model"),
        ("/api/bench", {"asks": [{"ask": "x"}, 7]}, 400, "asks[1]: an ask must be some text"),
        ("/api/bench", {"ask": "x", "expected": "rule.color"}, 400, "expected must be a list"),
        ("/api/bench", {"ask": "x", "expected": ["nope"]}, 400, "unknown node id 'nope'"),
        ("/api/bench", {"asks": "asks.md"}, 400, "asks must be a list"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_gets_its_error_and_the_server_goes_on(winnow, path, body, status, message):
    with serving(winnow) as server:
        assert message in server.json(path, body, status=status)["error"]
        assert server.json("/api/models")["ok"]


def test_an_oversized_or_abandoned_body_harms_nothing(winnow):
    with serving(winnow) as server:
        assert "16 MiB" in server.json("/api/bench", b"", status=413, headers={"Content-Length": "99999999"})["error"]
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            client.sendall(b"POST /api/bench HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{")
        assert server.json("/api/models")["ok"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example:4114"},
        {"Host": ""},
        {"Origin": "https://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused_before_any_work(winnow, headers):
    with mock_model(winnow, ["[]"]) as model, serving(winnow) as server:
        for path, body, method in [
            ("/", None, "GET"),
            ("/api/bench", {"ask": "x"}, "POST"),
            ("/api/bench", None, "OPTIONS"),
        ]:
            assert "refused" in server.json(path, body, status=403, headers=headers, method=method)["error"]
    assert not model.requests


def test_its_own_origin_is_accepted_also_through_a_tunnel(winnow):
    with serving(winnow) as server:
        assert server.json("/api/models", headers={"Host": "localhost:9", "Origin": "http://localhost:9"})["ok"]


def test_a_client_cannot_choose_the_program_or_the_files(winnow):
    ghost = install_ghost(winnow)
    (winnow.cwd / "asks.md").rename(winnow.cwd / "other.md")
    with serving(winnow, "--ghost", "none") as server:
        assert server.json(f"/api/menu?ghost={ghost}&package=elsewhere")["reader"] == "built-in"
        assert server.json("/api/asks?asks=other.md")["asks"] == []
        assert server.json("/api/bench", {"ask": "x", "ghost": str(ghost)})["summary"]["reader"] == "built-in"


def test_edits_show_without_a_restart(winnow):
    with serving(winnow, "--asks", "later.md") as server:
        assert server.json("/api/asks") == {"ok": True, "file": "later.md", "found": False, "asks": []}
        write(winnow.cwd, {"later.md": "## Ask 1 — t\nx\nexpect: added\n"})
        assert "later.md:3: unknown node id 'added'" in server.json("/api/asks", status=500)["error"]
        write(winnow.cwd, {".ghost/added.md": node("New")})
        assert server.json("/api/asks")["asks"][0]["expected"] == ["added"]


def test_results_stream_before_the_run_ends(winnow):
    release = threading.Event()

    def script(prompt):
        return '["rule.color"]' if "Task: quick" in prompt or release.wait(30) else HANG

    with mock_model(winnow, script), serving(winnow) as server:
        assert server.json("/api/models")["models"] == ["openai-compatible", "fake-lexical", "lexical"]
        with server.open("/api/bench", {"asks": [{"ask": "slow"}, {"ask": "quick"}], "trials": 1}, STREAM) as response:
            update = next(update for update in map(json.loads, response) if update["results"])
            release.set()
            *_, last = map(json.loads, response)
    assert update["partial"] and [result["index"] for result in update["results"]] == [1]
    assert last["ok"] and [result["trials"] for result in last["results"]] == [[["rule.color"]]] * 2


def test_hanging_up_on_a_stream_sends_no_more_trials(winnow):
    with mock_model(winnow, lambda _: time.sleep(0.1) or "[]") as model, serving(winnow, "--concurrency", 1) as server:
        with server.open("/api/bench", {"ask": "x", "trials": 50}, STREAM) as response:
            response.readline()
        sent = -1
        while sent != len(model.requests):
            sent = len(model.requests)
            time.sleep(1)
    assert sent < 50


def test_stopping_the_server_answers_the_run_under_way(winnow):
    with mock_model(winnow, ["[]", HANG]) as model, ThreadPoolExecutor() as pool:
        with serving(winnow, "--concurrency", 1) as server:
            reply = pool.submit(server.json, "/api/bench", {"ask": "x"})
            wait_for(lambda: len(model.requests) == 2)
        assert reply.result()["summary"]["counts"] == {
            "answered": 0,
            "empty": 1,
            "unparsed": 0,
            "failed": 0,
            "skipped": 4,
        }


def test_many_clients_at_once_get_the_same_answer(winnow):
    with serving(winnow, "--asks", "asks.md") as server, ThreadPoolExecutor(24) as pool:
        runs = list(pool.map(lambda _: server.json("/api/bench", {}), range(96)))
    assert sorted(run["summary"]["run"] for run in runs) == list(range(1, 97))
    assert list(map(unstamped, runs)) == [unstamped(winnow.json("bench", "--asks", "asks.md"))] * 96


def test_a_busy_port_is_explained(winnow):
    with serving(winnow) as server:
        assert f"port {server.port} is already in use" in winnow.error("serve", "--port", server.port)


def test_settings_that_could_never_work_are_refused_at_the_start(winnow):
    for flags in [("--port", 65536), ("--package", "gone"), ("--ghost", "gone"), ("--retries", -1)]:
        assert flags[0].strip("-") in winnow.error("serve", "--port", 0, *flags, status=2)


def test_winnow_serves_without_a_package_but_context_control_does_not(winnow):
    old_name = winnow.binary.with_name("context-control")
    with serving(winnow, program=old_name) as server:
        assert server.banner == f"context-control: http://127.0.0.1:{server.port}  (package: {winnow.cwd}/.ghost)\n"
        assert len(server.json("/api/menu")["nodes"]) == len(NODES)
    winnow.cwd = winnow.home / "empty"
    winnow.cwd.mkdir()
    with serving(winnow) as server:
        assert "no ghost package at" in server.json("/api/menu", status=404)["error"]
    refused = subprocess.run([old_name], cwd=winnow.cwd, env=winnow.env, capture_output=True, text=True, timeout=30)
    assert refused.returncode == 2 and "no ghost package at" in refused.stderr
    assert "Try 'context-control --help'" in refused.stderr
