"""The routes that give the page a command's reply, and what they keep from it."""

import gzip
import json
import time

import pytest
from agents_support import ORDERS, UPLOAD
from guidance_support import serving

SECRET = '{"password": "hunter2-hunter2"}'
PRIVATE_KEY = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 4 + "\n-----END PRIVATE KEY-----\n"


@pytest.fixture(autouse=True)
def _project(winnow, repo):
    repo.write({"upload.py": UPLOAD, "orders.json": ORDERS})
    winnow.cwd = repo.root


def test_each_gives_its_commands_json_or_its_text_with_the_cost(winnow):
    count = "SELECT count(*) FROM data"
    calls = {
        ("read", "next_delay"): {"targets": ["next_delay"]},
        ("grep", "delay"): {"pattern": "delay"},
        ("map",): {},
        ("impact", "next_delay"): {"target": "next_delay"},
        ("trace", "upload.py"): {"from": "upload.py"},
        ("query", "orders.json", count): {"files": ["orders.json"], "sql": count},
    }
    with serving(winnow) as server:
        for words, body in calls.items():
            assert server.json(f"/api/{words[0]}", body) == winnow.json(*words)
            assert server.json(f"/api/{words[0]}", {**body, "as_text": True})["text"] == winnow.text(*words)
        read = server.json("/api/read", {"targets": ["next_delay"], "as_text": True})
        assert "parenthesis" in server.json("/api/grep", {"pattern": "("}, 400)["error"]
        routes = server.json("/openapi.json")["paths"].values()
    (winnow.home / "read.txt").write_bytes(read["text"].encode())
    assert winnow.text("tokens", winnow.home / "read.txt").split()[0] == str(read["tokens"])
    ids = [method["operationId"] for route in routes for method in route.values()]
    assert len(ids) == len(set(ids))


def test_a_preview_ends_with_a_request_that_runs(winnow):
    with serving(winnow) as server:
        preview = server.json("/api/preview", {"path": "orders.json"})
        assert preview["rows"] == len(json.loads(ORDERS))
        assert server.json("/api/query", json.loads(preview["query"].removeprefix("query ")))["row_count"] == 5


def test_none_leaves_the_roots_or_shows_a_file_of_secrets(winnow, repo):
    outside = winnow.home / "outside"
    outside.mkdir()
    (outside / "notes.json").write_text(SECRET)
    account = json.dumps({"password": "hunter2", "private_key": PRIVATE_KEY})
    repo.write({"credentials.json": SECRET, "secrets.json.gz": gzip.compress(SECRET.encode()), "account.json": account})
    with serving(winnow) as server:
        for path in ["credentials.json", "secrets.json.gz", "account.json", "../outside/notes.json"]:
            server.json("/api/preview", {"path": path}, 403)
            server.json("/api/sidecar", {"path": path}, 403)
            for route in ("/api/query", "/query"):
                server.json(route, {"files": ["orders.json", path], "sql": "SELECT 1"}, 403)
            for route, body in {"read": {"targets": [path]}, "grep": {"pattern": "password", "path": [path]}}.items():
                for as_text in (False, True):
                    with server.open(f"/api/{route}", {**body, "as_text": as_text}) as response:
                        assert b"hunter2" not in response.read()
        for route in ["read", "grep", "map", "impact", "trace"]:
            server.json(f"/api/{route}", {"repo": str(outside)}, 403)


def test_gain_counts_only_the_files_under_the_roots(winnow, repo):
    saving = {"version": 1, "time": int(time.time()), "raw_tokens": 100, "tokens": 40, "delivered": True}
    sources = [(repo.root / "orders.json").resolve().as_posix(), (winnow.home / "private.json").as_posix()]
    data = winnow.home / "savings"
    data.mkdir()
    (data / "savings.jsonl").write_text("".join(json.dumps({**saving, "source": path}) + "\n" for path in sources))
    assert winnow.json("gain", "--data-dir", data)["total"]["saved_tokens"] == 120
    with serving(winnow, "--data-dir", data) as server:
        gain = server.json("/api/gain", {})
    assert (gain["total"]["saved_tokens"], [row["source"] for row in gain["files"]]) == (60, sources[:1])


def test_packed_files_are_listed_on_request(winnow, repo):
    repo.write({"old.csv.gz": gzip.compress(b"a\n1\n"), "book.xlsx": b"PK"})
    with serving(winnow) as server:
        names = [
            {file["name"] for file in server.json(f"/api/files{query}")["files"]} for query in ("", "?packed=true")
        ]
    assert names == [{"orders.json"}, {"orders.json", "old.csv.gz", "book.xlsx"}]
